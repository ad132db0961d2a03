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
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

const (
	// A comparison saves a checkpoint after this many scorecards or this many suspects, whichever comes first.
	stepCards    = 20_000
	stepSuspects = 4000
	// keptDifferences limits how many differences a job lists. The job still counts all of them.
	keptDifferences = 10_000
	differenceList  = "differences"
	// outageRetries is how many times a job is retried during an outage before it fails. The retries take
	// about two seconds in total.
	outageRetries = 3
	// scheduledRestRatio makes a scheduled comparison work for a quarter of the time.
	scheduledRestRatio = 3
)

// Reconcile queues a job that compares a campaign's copies with the shards. details contains the job's options.
func (s *Service) Reconcile(ctx context.Context, caller scope.Scope, campaign fitness.CampaignID, details *pb.ReconcileDetails) (jobs.Job, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return jobs.Job{}, err
	}
	if _, err := s.Catalog.Campaign(ctx, campaign); err != nil {
		return jobs.Job{}, err
	}
	return s.Queue.Submit(ctx, jobs.Spec{
		Kind: kindReconcile, Details: details, Creator: caller.Actor(), Campaign: campaign, QueueKey: queueKey, Unique: details.GetScheduled(),
	})
}

// PlanRepair queues a repair of every campaign's copies, newest campaign first. No server may be using the catalog.
func PlanRepair(ctx context.Context, catalog restoredCatalog, actor string) error {
	s := New(Options{Catalog: catalog, Queue: jobs.New(catalog, jobs.Options{})})
	campaigns, err := catalog.CampaignIDs(ctx)
	for i := len(campaigns) - 1; i >= 0 && err == nil; i-- {
		_, err = s.Reconcile(ctx, scope.System(actor), campaigns[i], &pb.ReconcileDetails{Repair: true})
	}
	return err
}

// Differences returns up to limit of the differences that a job has listed, starting at index from.
func (s *Service) Differences(ctx context.Context, caller scope.Scope, id, from int64, limit int) ([]*pb.Difference, error) {
	job, err := s.Queue.Get(ctx, caller, id)
	if err != nil {
		return nil, err
	}
	if job.Kind != kindReconcile {
		return nil, apperr.InvalidField("job_id", "is not a reconciliation")
	}
	listed, err := jobs.Messages[pb.Difference](ctx, s.Queue, job, differenceList, from, limit)
	if err != nil {
		return nil, err
	}
	return listed, s.addNames(ctx, listed)
}

// comparison is one worker's run of a reconcile job.
type comparison struct {
	*Service
	run        *jobs.Run
	campaign   fitness.CampaignID
	details    pb.ReconcileDetails
	checkpoint comparisonCheckpoint
	pacer      *pacer
	// suspects are the scorecards that have differed since the last checkpoint. unsaved counts all scorecards since then.
	suspects []fitness.CardID
	unsaved  int
	// visited are the live scorecards whose identities have yet to be compared with the catalog.
	visited, wrongIdentities []fitness.Scorecard
}

// comparisonCheckpoint is where a comparison resumes. Its JSON is a stored format.
type comparisonCheckpoint struct {
	After fitness.CardID `json:"after"`
	// Changes is the campaign's count of report changes when the comparison began.
	Changes int64 `json:"changes"`
	// Revisions is the sum of the revisions compared so far. ClickHouse could lose those scorecards afterwards, so a
	// report is released only for a snapshot that reaches this sum.
	Revisions int64 `json:"revisions"`
}

func (s *Service) runReconcile(ctx context.Context, run *jobs.Run) error {
	c := &comparison{Service: s, run: run, campaign: run.Job.Campaign}
	if err := run.Load(&c.details, &c.checkpoint); err != nil {
		return err
	}
	err := explainDamage(c.compareAll(ctx), c.campaign)
	// Do not wait out a long outage. An operator is waiting for the answer, and the schedule queues another job anyway.
	if outage, ok := errors.AsType[*apperr.Error](err); ok && outage.Kind == apperr.Unavailable && run.Job.Retries >= outageRetries {
		return apperr.Errorf(apperr.Precondition, outage.Reason, "the campaign could not be compared: %s", outage.Message)
	}
	return err
}

func (c *comparison) compareAll(ctx context.Context) error {
	if err := c.checkDestinations(ctx); err != nil {
		return err
	}
	// A job that discards parked events always restarts from the beginning. An event may have been parked after an
	// earlier attempt compared its scorecards.
	var parked parkedIDs
	if c.checkpoint.After == 0 || c.details.GetDiscardParked() {
		var err error
		if parked, err = c.begin(ctx); err != nil {
			return err
		}
	}
	c.pacer = newPacer(c.details.GetScheduled(), scheduledRestRatio)
	for ended := false; !ended; {
		var err error
		if ended, err = c.scan(ctx, c.campaign, c.checkpoint.After, func(row *joinedRow) error { return c.visit(ctx, row) }); err != nil {
			return err
		}
	}
	if err := c.endStep(ctx); err != nil {
		return err
	}
	return c.finish(ctx, parked)
}

// begin resets the comparison to the first scorecard, and returns the parked events that it may discard at the end.
func (c *comparison) begin(ctx context.Context) (parkedIDs, error) {
	state, err := c.Catalog.ReportState(ctx, c.campaign)
	c.checkpoint = comparisonCheckpoint{Changes: state.Changes}
	c.details.Scorecards, c.details.Results, c.details.Found, c.details.Left, c.details.Counts = 0, 0, 0, 0, nil
	if err != nil || !c.details.GetDiscardParked() {
		return nil, err
	}
	// Wait first, because the relay may be about to park another event.
	if err := c.awaitDelivery(ctx, c.campaign); err != nil {
		return nil, err
	}
	return listParkedIDs(ctx, c.Router.Map().AllShards(), c.campaign)
}

func (c *comparison) visit(ctx context.Context, row *joinedRow) error {
	if row.source.Revision != 0 {
		c.checkpoint.Revisions += cappedRevision(row.source)
		c.details.Scorecards++
		c.details.Results += int64(len(row.source.Results))
	}
	if row.source.Live() {
		c.visited = append(c.visited, *row.source)
	}
	if len(c.visited) == identityBatch {
		if err := c.compareIdentities(ctx); err != nil {
			return err
		}
	}
	if !row.allMatch() {
		c.suspects = append(c.suspects, row.id)
	}
	c.checkpoint.After = row.id
	c.unsaved++
	if c.unsaved < stepCards && len(c.suspects)+len(c.wrongIdentities) < stepSuspects {
		return nil
	}
	if err := c.endStep(ctx); err != nil {
		return err
	}
	return c.pacer.rest(ctx)
}

// endStep confirms the suspects, repairs them if the job asks for that, and saves a checkpoint.
func (c *comparison) endStep(ctx context.Context) error {
	found, err := c.confirm(ctx, c.suspects)
	if err != nil {
		return err
	}
	left := found
	if c.details.GetRepair() {
		if err := c.republish(ctx, c.run.Job, found.cards, found.wrongCopies); err != nil {
			return err
		}
		if left, err = c.confirm(ctx, found.cards); err != nil {
			return err
		}
	}
	identitiesFound, identitiesLeft, err := c.identityDifferences(ctx)
	if err != nil {
		return err
	}
	update := jobs.Update{Stage: "comparing", Done: c.details.GetScorecards(), Details: &c.details, Checkpoint: c.checkpoint}
	for _, difference := range slices.Concat(found.differences, identitiesFound) {
		if number := c.details.GetFound(); number < keptDifferences {
			entry, err := proto.Marshal(difference)
			if err != nil {
				return err
			}
			// A difference has only ids and versions, which an erasure keeps.
			update.Entries = append(update.Entries, jobs.Entry{Name: differenceList, Number: number, Body: entry, Mentions: jobs.NoStudent()})
		}
		c.details.Found++
		c.countOf(difference).Found++
	}
	for _, difference := range slices.Concat(left.differences, identitiesLeft) {
		c.details.Left++
		c.countOf(difference).Left++
	}
	c.suspects, c.unsaved = nil, 0
	return c.run.Save(ctx, update)
}

func (c *comparison) countOf(d *pb.Difference) *pb.DifferenceCount {
	i, found := slices.BinarySearchFunc(c.details.GetCounts(), d, func(count *pb.DifferenceCount, d *pb.Difference) int {
		return cmp.Or(cmp.Compare(count.GetDestination(), d.GetDestination()), cmp.Compare(count.GetClass(), d.GetClass()))
	})
	if !found {
		c.details.Counts = slices.Insert(c.details.Counts, i, &pb.DifferenceCount{Destination: d.GetDestination(), Class: d.GetClass()})
	}
	return c.details.GetCounts()[i]
}

// isClean reports whether a destination has no differences left.
func (c *comparison) isClean(d store.Destination) bool {
	return !slices.ContainsFunc(c.details.GetCounts(), func(count *pb.DifferenceCount) bool {
		return count.GetDestination() == pb.Destination(d) && count.GetLeft() > 0
	})
}

// finish discards the parked events that are not needed, releases the report if ClickHouse is correct, and records the result.
func (c *comparison) finish(ctx context.Context, parked parkedIDs) error {
	discarded, err := parked.discard(ctx, c.isClean)
	c.details.DiscardedEvents += discarded
	if err != nil {
		return err
	}
	state, err := c.Catalog.ReportState(ctx, c.campaign)
	switch {
	case err != nil:
	case c.isClean(store.Analytics) && (state.Short() || state.Held()):
		err = c.Reports.ResumePublishing(ctx, c.campaign, c.checkpoint.Revisions)
	// The report shows the number of parked events. A repair needs no such call, because its events make the report due.
	case discarded > 0:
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
		Campaign: c.campaign, Job: c.run.Job.ID, Changes: c.checkpoint.Changes, Ended: time.Now(),
		Found: c.details.GetFound(), Left: c.details.GetLeft(),
	})
}
