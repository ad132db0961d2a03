package reconcile

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

const (
	// A step ends, with a checkpoint, after this many scorecards or this many suspects.
	stepCards    = 20_000
	stepSuspects = 4000
	// keptDifferences bounds a run's list. Its counts have no bound.
	keptDifferences = 10_000
	differenceList  = "differences"
	// outageRetries is how often a run waits for a database, about two seconds in all, before it fails.
	outageRetries = 3
	// scheduledRests keeps a scheduled run to a quarter of the time.
	scheduledRests = 3
)

// Reconcile queues a comparison of a campaign, with the options that details has set.
func (s *Service) Reconcile(ctx context.Context, actor string, campaign fitness.CampaignID, details *pb.ReconcileDetails) (jobs.Job, error) {
	if _, err := s.Catalog.Campaign(ctx, campaign); err != nil {
		return jobs.Job{}, err
	}
	return s.Queue.Submit(ctx, jobs.Spec{
		Kind: KindReconcile, Details: details, Creator: actor, Campaign: campaign, QueueKey: line, Unique: details.GetScheduled(),
	})
}

// Differences returns up to limit of those that a run has kept, from a number on.
func (s *Service) Differences(ctx context.Context, id, from int64, limit int) ([]*pb.Difference, error) {
	job, err := s.Queue.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	if job.Kind != KindReconcile {
		return nil, apperr.InvalidField("job_id", "is not a reconciliation")
	}
	entries, err := s.Queue.Entries(ctx, job, differenceList, from, limit)
	list := make([]*pb.Difference, len(entries))
	for i, entry := range entries {
		list[i] = new(pb.Difference)
		err = errors.Join(err, proto.Unmarshal(entry, list[i]))
	}
	return list, err
}

// comparison is one worker's part of a reconciliation.
type comparison struct {
	*Service
	run      *jobs.Run
	campaign fitness.CampaignID
	details  pb.ReconcileDetails
	position comparePosition
	pacer    *pacer
	// suspects and unsaved are of the step in progress.
	suspects []fitness.CardID
	unsaved  int
}

type comparePosition struct {
	After fitness.CardID `json:"after"`
	// Changes is the report's counter as the run began.
	Changes int64 `json:"changes"`
	// Revisions adds up those compared so far. ClickHouse may have lost them since, so a report must still find them.
	Revisions int64 `json:"revisions"`
}

func (s *Service) runReconcile(ctx context.Context, run *jobs.Run) error {
	c := &comparison{Service: s, run: run, campaign: run.Job.Campaign}
	if err := run.Load(&c.details, &c.position); err != nil {
		return err
	}
	err := explainDamage(c.complete(ctx), c.campaign)
	// Whoever asked is waiting for an answer, and the schedule asks again by itself.
	if outage, ok := errors.AsType[*apperr.Error](err); ok && outage.Kind == apperr.Unavailable && run.Job.Retries >= outageRetries {
		return apperr.Errorf(apperr.Precondition, outage.Reason, "the campaign could not be compared: %s", outage.Message)
	}
	return err
}

func (c *comparison) complete(ctx context.Context) error {
	if err := c.checkDestinations(ctx); err != nil {
		return err
	}
	// A run that was resumed has not compared its first part since these were parked.
	var parked parkedIDs
	if c.position.After == 0 || c.details.GetDiscardParked() {
		var err error
		if parked, err = c.begin(ctx); err != nil {
			return err
		}
	}
	c.pacer = newPacer(c.details.GetScheduled(), scheduledRests)
	for ended := false; !ended; {
		var err error
		if ended, err = c.scan(ctx, c.campaign, c.position.After, func(l *lineup) error { return c.visit(ctx, l) }); err != nil {
			return err
		}
	}
	if err := c.endStep(ctx); err != nil {
		return err
	}
	return c.conclude(ctx, parked)
}

// begin starts from the first scorecard, and returns the parked events that the run may discard.
func (c *comparison) begin(ctx context.Context) (parkedIDs, error) {
	state, err := c.Catalog.ReportState(ctx, c.campaign)
	c.position = comparePosition{Changes: state.Changes}
	c.details.Scorecards, c.details.Results, c.details.Found, c.details.Left, c.details.Counts = 0, 0, 0, 0, nil
	if err != nil || !c.details.GetDiscardParked() {
		return nil, err
	}
	if err := c.awaitDelivery(ctx, c.campaign); err != nil { // a bad event may not have been parked yet
		return nil, err
	}
	return parkedAmong(ctx, c.Router.Map().AllShards(), c.campaign)
}

func (c *comparison) visit(ctx context.Context, l *lineup) error {
	if l.source.Revision != 0 {
		c.position.Revisions += weight(l.source)
		c.details.Scorecards++
		c.details.Results += int64(len(l.source.Results))
	}
	if !l.agrees() {
		c.suspects = append(c.suspects, l.id)
	}
	c.position.After = l.id
	if c.unsaved++; c.unsaved < stepCards && len(c.suspects) < stepSuspects {
		return nil
	}
	if err := c.endStep(ctx); err != nil {
		return err
	}
	return c.pacer.rest(ctx)
}

// endStep decides the suspects, repairs them if asked, and saves the position.
func (c *comparison) endStep(ctx context.Context) error {
	found, err := c.confirm(ctx, c.suspects)
	if err != nil {
		return err
	}
	left := found
	if c.details.GetRepair() {
		if err := c.republish(ctx, c.run.Job, found.cards, found.wrong); err != nil {
			return err
		}
		if left, err = c.confirm(ctx, found.cards); err != nil {
			return err
		}
	}
	update := jobs.Update{Stage: "comparing", Done: c.details.GetScorecards(), Details: &c.details, Checkpoint: c.position}
	for _, difference := range found.differences {
		if number := c.details.GetFound(); number < keptDifferences {
			entry, err := proto.Marshal(difference)
			if err != nil {
				return err
			}
			update.Entries = append(update.Entries, jobs.Entry{Name: differenceList, Number: number, Body: entry})
		}
		c.details.Found++
		c.countOf(difference).Found++
	}
	for _, difference := range left.differences {
		c.details.Left++
		c.countOf(difference).Left++
	}
	c.suspects, c.unsaved = nil, 0
	return c.run.Save(ctx, update)
}

func (c *comparison) countOf(d *pb.Difference) *pb.DifferenceCount {
	at, found := slices.BinarySearchFunc(c.details.GetCounts(), d, func(count *pb.DifferenceCount, d *pb.Difference) int {
		return cmp.Or(cmp.Compare(count.GetDestination(), d.GetDestination()), cmp.Compare(count.GetClass(), d.GetClass()))
	})
	if !found {
		c.details.Counts = slices.Insert(c.details.Counts, at, &pb.DifferenceCount{Destination: d.GetDestination(), Class: d.GetClass()})
	}
	return c.details.GetCounts()[at]
}

func (c *comparison) clean(d store.Destination) bool {
	return !slices.ContainsFunc(c.details.GetCounts(), func(count *pb.DifferenceCount) bool {
		return count.GetDestination() == pb.Destination(d) && count.GetLeft() > 0
	})
}

// conclude acts on what a whole comparison has shown, and records it.
func (c *comparison) conclude(ctx context.Context, parked parkedIDs) error {
	discarded, err := parked.discard(ctx, c.clean)
	if c.details.DiscardedEvents += discarded; err != nil {
		return err
	}
	state, err := c.Catalog.ReportState(ctx, c.campaign)
	switch {
	case err != nil:
	case c.clean(store.Analytics) && (state.Short() || state.Held()):
		err = c.Reports.Release(ctx, c.campaign, c.position.Revisions)
	case discarded > 0: // the report counts parked events; a repair's own events make it due as they arrive
		err = c.Reports.MarkDue(ctx, c.campaign)
	}
	if err != nil {
		return err
	}
	if c.details.GetFound() > 0 {
		slog.WarnContext(ctx, "copies differed from the shards",
			"job", c.run.Job.ID, "campaign", c.campaign, "found", c.details.GetFound(), "left", c.details.GetLeft())
	}
	if err := c.run.Save(ctx, jobs.Update{Details: &c.details}); err != nil {
		return err
	}
	return c.Catalog.PutReconciliation(ctx, store.Reconciliation{
		Campaign: c.campaign, Job: c.run.Job.ID, Changes: c.position.Changes, Ended: time.Now(),
		Found: c.details.GetFound(), Left: c.details.GetLeft(),
	})
}
