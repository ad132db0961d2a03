package importer

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/panics"
	"github.com/fitledger/fitledger/internal/platform/wait"
)

const (
	// BatchRows is how many rows go to the shards at once, and so how often an import saves its place.
	BatchRows = 1000
	// MaxViewBacklog is how many scorecards of a campaign may await the two views, together, before its imports pause.
	MaxViewBacklog = 20 * BatchRows

	backlogPoll = 25 * time.Millisecond
	// batchGrace lets the batch in hand finish when the job is stopped, so that the counts say what was written.
	batchGrace = 2 * time.Second
	// maxMatchAge makes a batch that has had to wait look its students up again.
	maxMatchAge = time.Second
)

// fileBatch is some consecutive rows of the file, rejected ones included.
type fileBatch struct {
	rows []*intake.Row
	// first counts the sound rows before it. The ledger knows a row that is sent again by that position.
	first int

	matched   *matchedBatch
	matchedAt time.Time
}

// writeRows reads the next batch while the last one commits. Batches commit in order, so that of two rows that
// turn out to name one student the first stands.
func (j *importJob) writeRows(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	batches, done := make(chan fileBatch), j.at.Rows
	group.Go(panics.Recovering(func() error {
		defer close(batches)
		return readBatches(ctx, j.file, done, batches)
	}))
	group.Go(panics.Recovering(func() error { return j.writeBatches(ctx, batches) }))
	return group.Wait()
}

// writeBatches adds the next batch's students while a batch commits, for as long as a file holds only new ones.
// Any other batch is looked up on its turn, because the batch before it, or an erasure, may change its students.
func (j *importJob) writeBatches(ctx context.Context, batches <-chan fileBatch) error {
	for next := <-batches; next.rows != nil; {
		b := next
		if err := apperr.First(ctx.Err(), j.pace(ctx)); err != nil {
			return err
		}
		if b.matched == nil || !b.matched.onlyNewStudents() || time.Since(b.matchedAt) > maxMatchAge {
			if err := j.match(ctx, &b); err != nil {
				return err
			}
		}
		var both errgroup.Group
		both.Go(panics.Recovering(func() error { return j.writeBatch(ctx, b) }))
		both.Go(panics.Recovering(func() error {
			if next = <-batches; next.rows == nil || !b.matched.onlyNewStudents() {
				return nil
			}
			return j.match(ctx, &next)
		}))
		if err := both.Wait(); err != nil {
			return err
		}
	}
	return nil
}

// readBatches sends the rows of a file after the first done of them.
func readBatches(ctx context.Context, file *intake.File, done int, batches chan<- fileBatch) error {
	var next fileBatch
	send := func() error {
		select {
		case batches <- next:
			next = fileBatch{}
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	seen, sound := 0, 0
	for row, err := range file.Rows() {
		if err = apperr.First(err, ctx.Err()); err != nil {
			return err
		}
		if seen++; seen > done {
			if next.rows == nil {
				next = fileBatch{rows: make([]*intake.Row, 0, BatchRows), first: sound}
			}
			next.rows = append(next.rows, row)
		}
		if !row.Rejected() {
			sound++
		}
		if len(next.rows) == BatchRows {
			if err := send(); err != nil {
				return err
			}
		}
	}
	if next.rows == nil {
		return nil
	}
	return send()
}

// pace holds an import back while the views lag. ClickHouse has no say: it delays reports and nothing else.
func (j *importJob) pace(ctx context.Context) error {
	if j.opts.GetDryRun() {
		return nil
	}
	return jobs.Await(ctx, "the views", func(ctx context.Context) error {
		return wait.Until(ctx, backlogPoll, backlogPoll, func() (bool, error) {
			backlog, err := j.ledger.Backlog(ctx, j.run.Job.Campaign, views...)
			return backlog.Cards < MaxViewBacklog, err
		})
	})
}

func (j *importJob) match(ctx context.Context, b *fileBatch) (err error) {
	job := &j.run.Job
	request := Batch{
		Scope:    scope.System(job.Creator),
		Campaign: job.Campaign,
		School:   j.school,
		Reason:   fmt.Sprintf("import job %d", job.ID),
		// A catalog that was restored from a backup gives out a job's id again, but not its time.
		RequestID: fmt.Sprintf("import:%d:%d", job.ID, job.Created.UnixMicro()),
		FirstRow:  b.first,
		Rows:      make([]fitness.Enrolment, 0, len(b.rows)),
		Overwrite: j.opts.GetOverwrite(),
		DryRun:    j.opts.GetDryRun(),
	}
	for _, row := range b.rows {
		if !row.Rejected() {
			request.Rows = append(request.Rows, row.Enrolment)
		}
	}
	b.matched, err = j.matchBatch(ctx, request)
	b.matchedAt = time.Now()
	return err
}

func (j *importJob) writeBatch(stopped context.Context, b fileBatch) error {
	ctx, cancel := context.WithCancel(context.WithoutCancel(stopped))
	defer cancel()
	defer context.AfterFunc(stopped, func() { time.AfterFunc(batchGrace, cancel) })()

	outcomes, err := j.commitBatch(ctx, b.matched)
	if err != nil {
		return err
	}
	if err := j.tally(b.rows, outcomes); err != nil {
		return err
	}
	return j.save(ctx, jobs.Update{})
}
