package importer

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// refusalList is the stored name of the list of rows that were refused while being matched or written. It has one entry
// for each batch with such rows. Reading the file again finds every other rejected row, so a resumed import needs only
// this list to write the error workbook.
const refusalList = "refusals"

// refusal is a refused row. It is a stored format: an entry of refusalList is a JSON array of refusals.
type refusal struct {
	Row     int               `json:"row"` // counted from 0 across all sheets
	Reason  string            `json:"reason"`
	Message string            `json:"message"`
	Params  map[string]string `json:"params,omitempty"`
	// Student is set if another school has the row's student, so that the school can request a transfer.
	Student *heldStudent `json:"student,omitempty"`
	// Duplicate is set if the row repeats a number under another name, and the roster cannot tell which row is right.
	Duplicate bool `json:"duplicate,omitempty"`
}

func (r *refusal) reject(row *intake.Row) {
	if r.Duplicate && row.Disputed() {
		row.RejectDuplicate()
	} else {
		row.Reject(r.Reason, r.Message, r.Params)
	}
}

// writeErrorWorkbook reads the file again, and writes the rows that were rejected in this run or an earlier one.
func (j *importJob) writeErrorWorkbook(ctx context.Context) error {
	if j.details.GetRowsRejected() == 0 {
		return nil
	}
	mentions := jobs.NoStudent()
	write := func(w io.Writer) error {
		workbook := j.file.NewErrorWorkbook(w)
		var refusals []refusal
		var entriesLoaded int64
		position := 0
		for row, err := range j.rows() {
			if err == nil && len(refusals) == 0 && entriesLoaded < j.checkpoint.Refusals {
				refusals, err = j.loadRefusals(ctx, entriesLoaded)
				entriesLoaded++
			}
			if err = apperr.First(err, ctx.Err()); err != nil {
				return err
			}
			if len(refusals) > 0 && refusals[0].Row == position {
				refusals[0].reject(row)
				refusals = refusals[1:]
			}
			position++
			if _, isOtherClass := otherClassProblem(row); isOtherClass || !row.Rejected() {
				continue
			}
			mentions = j.withRowMentions(mentions, row)
			if err := workbook.Add(row); err != nil {
				return err
			}
		}
		j.details.HasErrorWorkbook = workbook.Rows() > 0
		return workbook.Close()
	}
	return j.run.WriteFile(ctx, errorWorkbookFile, func(w io.Writer) (jobs.Mentions, error) {
		err := write(w)
		return mentions, err
	})
}

func (j *importJob) loadRefusals(ctx context.Context, entry int64) (refusals []refusal, _ error) {
	entries, err := j.queue.Entries(ctx, j.run.Job, refusalList, entry, 1)
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, fmt.Errorf("entry %d of the refused rows is missing", entry)
	}
	return refusals, json.Unmarshal(entries[0], &refusals)
}
