package backfill

import (
	"context"

	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

const (
	// BatchLines is how many lines are written at once. A resumed job must cut the same batches to find their outcomes.
	BatchLines = 5000
	// maxViewBacklog is how many scorecards may await the views before a backfill pauses.
	maxViewBacklog = 20_000
	maxSchoolsHeld = 10_000
)

var views = []store.Destination{store.CampaignView, store.StudentView}

// run is one worker's turn at a backfill.
type run struct {
	*Service
	job      *jobs.Run
	scope    scope.Scope
	details  pb.BackfillDetails
	at       checkpoint
	campaign fitness.Campaign
	std      *fitness.Standard
	schools  map[string]fitness.School
}

type checkpoint struct {
	// Total is 0 until the file has been read to its end.
	Total    int64 `json:"total"`
	Lines    int64 `json:"lines"`
	Problems int64 `json:"problems"`
}

func (s *Service) run(ctx context.Context, job *jobs.Run) (err error) {
	r := &run{Service: s, job: job, scope: scope.System(job.Job.Creator), schools: map[string]fitness.School{}}
	if err := job.Load(&r.details, &r.at); err != nil {
		return err
	}
	if r.campaign, r.std, err = s.ledger.Campaign(ctx, job.Job.Campaign); err != nil {
		return err
	}
	if r.at.Total == 0 || r.at.Lines < r.at.Total {
		if err := r.writeFile(ctx); err != nil {
			if p := intake.FileProblem(err); p != nil {
				return apperr.Errorf(apperr.Invalid, p.Code, "%s", p.Message)
			}
			return err
		}
	}
	if err := job.Save(ctx, jobs.Update{Stage: "publishing"}); err != nil {
		return err
	}
	return r.awaitViews(ctx)
}

func (r *run) writeFile(ctx context.Context) error {
	input, err := r.job.OpenInput(ctx)
	if err != nil {
		return err
	}
	defer input.Close()
	book, err := sheet.Read(input, input.Size(), sheet.Options{
		Encoding: r.details.GetOptions().GetEncoding(), Limits: sheet.Limits{FileBytes: MaxFileBytes, Rows: maxLines + 1},
	})
	if err != nil {
		return err
	}
	if len(book.Sheets()) != 1 {
		return badFile("expected a CSV file, or a workbook of one sheet")
	}
	if r.at.Total == 0 {
		if err := r.countLines(ctx, book); err != nil {
			return err
		}
	}
	var batch []*line
	var position int64
	return eachLine(ctx, book, func(h *header, row sheet.Row) error {
		if position++; position <= r.at.Lines {
			return nil
		}
		if batch = append(batch, h.read(row, r.std)); len(batch) < BatchLines && position < r.at.Total {
			return nil
		}
		lines := batch
		batch = nil
		return r.writeBatch(ctx, lines)
	})
}

// countLines reads the file to its end, so that one that is damaged writes nothing.
func (r *run) countLines(ctx context.Context, book *sheet.Book) error {
	if err := r.job.Save(ctx, jobs.Update{Stage: "reading"}); err != nil {
		return err
	}
	if err := eachLine(ctx, book, func(*header, sheet.Row) error { r.at.Total++; return nil }); err != nil {
		return err
	}
	if r.at.Total == 0 {
		return badFile("the file has no lines under its header")
	}
	return r.job.Save(ctx, jobs.Update{Stage: "writing", Total: r.at.Total, Checkpoint: r.at})
}

func eachLine(ctx context.Context, book *sheet.Book, visit func(*header, sheet.Row) error) error {
	var h *header
	for row, err := range book.Rows(0) {
		switch err = apperr.First(err, ctx.Err()); {
		case err != nil:
		case h == nil:
			h, err = readHeader(row)
		default:
			err = visit(h, row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *run) writeBatch(ctx context.Context, lines []*line) error {
	backlog, err := r.ledger.Backlog(ctx, r.campaign.ID, views...)
	if err == nil && backlog.Cards >= maxViewBacklog {
		err = r.awaitViews(ctx)
	}
	if err == nil {
		err = r.write(ctx, lines)
	}
	if err != nil {
		return err
	}
	update := jobs.Update{Details: &r.details}
	for _, l := range lines {
		if !r.tally(l) || r.at.Problems == maxProblems {
			continue
		}
		body, err := proto.Marshal(r.problemOf(l))
		if err != nil {
			return err
		}
		update.Entries = append(update.Entries, jobs.Entry{Name: ProblemList, Number: r.at.Problems, Body: body})
		r.at.Problems++
	}
	r.at.Lines += int64(len(lines))
	update.Done, update.Checkpoint = r.at.Lines, r.at
	return r.job.Save(ctx, update)
}

// tally counts a line, and reports whether it is a problem.
func (r *run) tally(l *line) bool {
	switch {
	case l.verdict == applied:
		r.details.LinesApplied++
	case l.verdict == unchanged:
		r.details.LinesUnchanged++
	case l.verdict == skipped:
		r.details.LinesSkipped++
	case l.verdict.isConflict():
		r.details.LinesInConflict++
	default:
		r.details.LinesRejected++
	}
	return l.verdict >= rejected
}

func (r *run) problemOf(l *line) *pb.BackfillProblem {
	wording := wordings[l.verdict]
	p := &pb.BackfillProblem{Line: int32(l.number), Conflict: l.verdict.isConflict(), Code: wording.code, Message: wording.message}
	if l.fault != nil {
		p.Code, p.Message = l.fault.Reason, l.fault.Message
	}
	if l.student != 0 {
		p.DataId, p.StoredVersion = int64(fitness.NewCardID(r.campaign.ID, l.student).Result(l.Item)), l.stored
	}
	return p
}

func (r *run) awaitViews(ctx context.Context) error {
	return jobs.Await(ctx, "the views", func(ctx context.Context) error { return r.ledger.AwaitDelivery(ctx, r.campaign.ID, views...) })
}
