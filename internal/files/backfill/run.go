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
	// BatchLines is how many lines are written at once. It must not change, because a resumed job finds its stored
	// outcomes only if it forms the same batches.
	BatchLines = 5000
	// maxViewBacklog is the number of undelivered scorecards at which a backfill pauses.
	maxViewBacklog   = 20_000
	maxCachedSchools = 10_000
)

var views = []store.Destination{store.CampaignView, store.StudentView}

// run is the state of one run of a backfill job.
type run struct {
	*Service
	job         *jobs.Run
	scope       scope.Scope
	details     pb.BackfillDetails
	checkpoint  checkpoint
	campaign    fitness.Campaign
	std         *fitness.Standard
	schoolCache map[string]fitness.School
	// mayRepeat is set during a resumed run's first batch, which an earlier run may have written.
	mayRepeat bool
}

// checkpoint says where a backfill resumes. It is a stored format.
type checkpoint struct {
	// Total is the number of lines in the file. It is 0 until the file has been read to its end.
	Total int64 `json:"total"`
	// Lines counts the lines whose outcome is saved.
	Lines int64 `json:"lines"`
	// Problems is the length of the job's ProblemList.
	Problems int64 `json:"problems"`
}

func (s *Service) run(ctx context.Context, job *jobs.Run) (err error) {
	r := &run{Service: s, job: job, scope: scope.System(job.Job.Creator), schoolCache: map[string]fitness.School{}, mayRepeat: job.Job.Fence > 1}
	if err := job.Load(&r.details, &r.checkpoint); err != nil {
		return err
	}
	if r.campaign, r.std, err = s.ledger.Campaign(ctx, job.Job.Campaign); err != nil {
		return err
	}
	if r.checkpoint.Total == 0 || r.checkpoint.Lines < r.checkpoint.Total {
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
	if r.checkpoint.Total == 0 {
		if err := r.countLines(ctx, book); err != nil {
			return err
		}
	}
	var batch []*line
	var position int64
	return eachLine(ctx, book, func(h *header, row sheet.Row) error {
		if position++; position <= r.checkpoint.Lines {
			return nil
		}
		if batch = append(batch, h.parseLine(row, r.std)); len(batch) < BatchLines && position < r.checkpoint.Total {
			return nil
		}
		lines := batch
		batch = nil
		return r.writeBatch(ctx, lines)
	})
}

// countLines reads the whole file before anything is written, so that a damaged file writes nothing.
func (r *run) countLines(ctx context.Context, book *sheet.Book) error {
	if err := r.job.Save(ctx, jobs.Update{Stage: "reading"}); err != nil {
		return err
	}
	if err := eachLine(ctx, book, func(*header, sheet.Row) error { r.checkpoint.Total++; return nil }); err != nil {
		return err
	}
	if r.checkpoint.Total == 0 {
		return badFile("the file has no lines under its header")
	}
	return r.job.Save(ctx, jobs.Update{Stage: "writing", Total: r.checkpoint.Total, Checkpoint: r.checkpoint})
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

// writeBatch writes the lines, and saves their counts and problems with a checkpoint.
func (r *run) writeBatch(ctx context.Context, lines []*line) error {
	backlog, err := r.ledger.Backlog(ctx, r.campaign.ID, views...)
	if err == nil && backlog.Cards >= maxViewBacklog {
		err = r.awaitViews(ctx)
	}
	if err == nil {
		err = r.matchLines(ctx, lines)
	}
	if err == nil {
		err = r.commit(ctx, lines)
	}
	if err != nil {
		return err
	}
	update := jobs.Update{Details: &r.details}
	for _, l := range lines {
		if !r.countOutcome(l) || r.checkpoint.Problems == maxProblems {
			continue
		}
		body, err := proto.Marshal(r.problemOf(l))
		if err != nil {
			return err
		}
		update.Entries = append(update.Entries, jobs.Entry{Name: ProblemList, Number: r.checkpoint.Problems, Body: body, Mentions: l.mentions()})
		r.checkpoint.Problems++
	}
	r.checkpoint.Lines += int64(len(lines))
	update.Done, update.Checkpoint = r.checkpoint.Lines, r.checkpoint
	return r.job.Save(ctx, update)
}

// mentions returns the student whom the line is about, for erasure.
func (l *line) mentions() jobs.Mentions {
	if l.student != 0 {
		return jobs.NoStudent().Student(l.student)
	}
	return jobs.NoStudent().Row(l.School, l.Identity)
}

// countOutcome adds a line to the job's counts, and reports whether the line is a problem.
func (r *run) countOutcome(l *line) bool {
	switch {
	case l.outcome == applied:
		r.details.LinesApplied++
	case l.outcome == unchanged:
		r.details.LinesUnchanged++
	case l.outcome == skipped:
		r.details.LinesSkipped++
	case l.outcome.isConflict():
		r.details.LinesInConflict++
	default:
		r.details.LinesRejected++
	}
	return l.outcome >= rejected
}

func (r *run) problemOf(l *line) *pb.BackfillProblem {
	text := problemTexts[l.outcome]
	p := &pb.BackfillProblem{Line: int32(l.number), Conflict: l.outcome.isConflict(), Code: text.code, Message: text.message}
	if l.rejection != nil {
		p.Code, p.Message = l.rejection.Reason, l.rejection.Message
	}
	if l.student != 0 {
		p.DataId, p.StoredVersion = int64(fitness.NewCardID(r.campaign.ID, l.student).Result(l.Item)), l.storedVersion
	}
	return p
}

func (r *run) awaitViews(ctx context.Context) error {
	return jobs.AwaitViews(ctx, r.ledger, r.campaign.ID)
}
