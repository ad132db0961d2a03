package importer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// MaxProblems is how many problems of each severity are listed. All are counted, and the error workbook has every rejected row.
const MaxProblems = 10_000

// refusalList has an entry for each batch of which the ledger refused rows. Reading the file again finds
// every other rejection, so this is all that the error workbook needs after a resumption.
const refusalList = "refusals"

type refusal struct {
	Row     int    `json:"row"` // counted from 0 over all sheets
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// describeFile lists the sheets, and the problems that concern no single row.
func (j *importJob) describeFile() error {
	for i, sheet := range j.file.Sheets {
		body, err := proto.Marshal(sheetProto(sheet))
		if err != nil {
			return err
		}
		j.entries = append(j.entries, jobs.Entry{Name: SheetList, Number: int64(i), Body: body})
		if sheet.State == intake.SheetRejected {
			j.details.SheetsRejected++
		}
	}
	return j.report(lists.Map(j.file.Problems, problemProto)...)
}

// tally counts a batch's rows and lists their problems. outcomes are those of the rows that were not already rejected.
func (j *importJob) tally(rows []*intake.Row, outcomes []RowOutcome) error {
	var refusals []refusal
	for _, row := range rows {
		var outcome RowOutcome
		if !row.Rejected() {
			outcome, outcomes = outcomes[0], outcomes[1:]
		}
		if refused, ok := errors.AsType[*apperr.Error](outcome.Err); ok {
			row.Reject(refused.Reason, refused.Message)
			refusals = append(refusals, refusal{j.at.Rows, refused.Reason, refused.Message})
		} else if outcome.Err != nil {
			return outcome.Err
		}
		j.count(row, outcome.Merge)
		if err := j.report(slices.Concat(lists.Map(row.Problems, problemProto), renamed(row, outcome), j.kept(row, outcome.Merge))...); err != nil {
			return err
		}
		j.at.Rows++
	}
	if refusals == nil {
		return nil
	}
	body, err := json.Marshal(refusals)
	j.entries = append(j.entries, jobs.Entry{Name: refusalList, Number: j.at.Refusals, Body: body})
	j.at.Refusals++
	return err
}

func (j *importJob) count(row *intake.Row, merge fitness.Merge) {
	d := j.details
	if row.Rejected() {
		d.RowsRejected++
		return
	}
	if d.RowsAccepted++; merge.Enrolled {
		d.StudentsEnrolled++
	}
	d.ResultsCreated += int32(merge.Created)
	d.ResultsChanged += int32(merge.Changed)
	d.ResultsUnchanged += int32(merge.Unchanged)
	d.ResultsKept += int32(len(merge.Kept))
}

func renamed(row *intake.Row, outcome RowOutcome) []*pb.ImportProblem {
	if outcome.FormerName == "" {
		return nil
	}
	return []*pb.ImportProblem{problemProto(intake.Problem{
		Code: "STUDENT_RENAMED", Warning: true, Sheet: row.Sheet, Row: row.Line, Params: map[string]string{"name": outcome.FormerName},
		Message: fmt.Sprintf("this number's student was named %q until now; check that the number is not mistyped", outcome.FormerName),
	})}
}

// kept says what a person's corrections kept a row from changing.
func (j *importJob) kept(row *intake.Row, merge fitness.Merge) (notices []*pb.ImportProblem) {
	add := func(code, message string, params map[string]string) {
		notice := problemProto(intake.Problem{Code: code, Message: message, Params: params, Option: "overwrite", Sheet: row.Sheet, Row: row.Line})
		notice.Severity = pb.ProblemSeverity_PROBLEM_SEVERITY_KEPT
		notices = append(notices, notice)
	}
	if merge.KeptRemoval {
		add("KEPT_REMOVAL", "the student was taken off the roster by hand, and stays off", nil)
		return notices
	}
	if merge.KeptPlacement {
		add("KEPT_PLACEMENT", "the grade, class or sex was corrected by hand, and stays as it is", nil)
	}
	for _, id := range merge.Kept {
		if item := j.std.Item(id); item != nil {
			add("KEPT_RESULT", item.Code+" was entered, corrected or deleted by hand, and stays as it is", map[string]string{"item": item.Code})
		}
	}
	return notices
}

func (j *importJob) report(problems ...*pb.ImportProblem) error {
	for _, p := range problems {
		count := &j.details.ErrorCount
		switch p.GetSeverity() {
		case pb.ProblemSeverity_PROBLEM_SEVERITY_WARNING:
			count = &j.details.WarningCount
		case pb.ProblemSeverity_PROBLEM_SEVERITY_KEPT:
			count = &j.details.KeptCount
		default:
		}
		if *count++; *count > MaxProblems {
			continue
		}
		body, err := proto.Marshal(p)
		if err != nil {
			return err
		}
		j.entries = append(j.entries, jobs.Entry{Name: ProblemList, Number: j.at.Problems, Body: body})
		j.at.Problems++
	}
	return nil
}

// writeErrorWorkbook passes over the rows once more, for those that were rejected in this run or an earlier one.
func (j *importJob) writeErrorWorkbook(ctx context.Context) error {
	if j.details.GetRowsRejected() == 0 {
		return nil
	}
	return j.run.WriteFile(ctx, errorWorkbookFile, func(w io.Writer) error {
		workbook := j.file.NewErrorWorkbook(w)
		var refusals []refusal
		var loaded int64
		position := 0
		for row, err := range j.file.Rows() {
			if err == nil && len(refusals) == 0 && loaded < j.at.Refusals {
				refusals, err = j.loadRefusals(ctx, loaded)
				loaded++
			}
			if err = apperr.First(err, ctx.Err()); err != nil {
				return err
			}
			if len(refusals) > 0 && refusals[0].Row == position {
				row.Reject(refusals[0].Reason, refusals[0].Message)
				refusals = refusals[1:]
			}
			if position++; !row.Rejected() {
				continue
			}
			if err := workbook.Add(row); err != nil {
				return err
			}
		}
		j.details.HasErrorWorkbook = workbook.Rows() > 0
		return workbook.Close()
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

func problemProto(p intake.Problem) *pb.ImportProblem {
	severity := pb.ProblemSeverity_PROBLEM_SEVERITY_ERROR
	if p.Warning {
		severity = pb.ProblemSeverity_PROBLEM_SEVERITY_WARNING
	}
	return &pb.ImportProblem{
		Severity: severity, Code: p.Code, Params: p.Params, Message: p.Message, Option: strings.ReplaceAll(p.Option, "-", "_"),
		Sheet: p.Sheet, Row: int32(p.Row), Column: p.Column, Header: p.Header, Value: p.Value,
	}
}

func sheetProto(s intake.Sheet) *pb.ImportSheet {
	column := func(c intake.Column) *pb.ImportColumn {
		return &pb.ImportColumn{Name: c.Name, Header: c.Header, Field: c.Field, Items: c.Items, Form: c.Form, Ignored: c.Ignored}
	}
	table := func(t intake.Table) *pb.ImportTable {
		return &pb.ImportTable{HeaderRow: int32(t.HeaderRow), RowCount: int32(t.Rows), Columns: lists.Map(t.Columns, column)}
	}
	return &pb.ImportSheet{
		Name: s.Name, State: s.State, RowCount: int32(s.Rows), SkippedRowCount: int32(s.Skipped),
		SkippedRows: lists.Map(s.SkippedRows, func(row int) int32 { return int32(row) }), Tables: lists.Map(s.Tables, table),
	}
}
