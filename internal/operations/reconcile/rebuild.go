package reconcile

import (
	"context"
	"math"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// rebuildRestRatio makes a rebuild work for half of the time.
const rebuildRestRatio = 1

// Rebuild queues a job that refills destinations from the shards. A campaign of 0 means every campaign.
func (s *Service) Rebuild(ctx context.Context, caller scope.Scope, campaign fitness.CampaignID, details *pb.RebuildDetails) (jobs.Job, error) {
	if err := caller.Require(scope.Administer); err != nil {
		return jobs.Job{}, err
	}
	for _, d := range details.GetDestinations() {
		if !slices.Contains(destinations, store.Destination(d)) {
			return jobs.Job{}, apperr.InvalidField("destinations", "%v is not a destination", d)
		}
	}
	if campaign != 0 {
		if _, err := s.Catalog.Campaign(ctx, campaign); err != nil {
			return jobs.Job{}, err
		}
	}
	return s.Queue.Submit(ctx, rebuildSpec(caller.Actor(), campaign, details))
}

func rebuildSpec(actor string, campaign fitness.CampaignID, details *pb.RebuildDetails) jobs.Spec {
	chosen := &pb.RebuildDetails{FullSpeed: details.GetFullSpeed()}
	for _, d := range destinations {
		if len(details.GetDestinations()) == 0 || slices.Contains(details.GetDestinations(), pb.Destination(d)) {
			chosen.Destinations = append(chosen.Destinations, pb.Destination(d))
		}
	}
	return jobs.Spec{Kind: kindRebuild, Details: chosen, Creator: actor, Campaign: campaign, QueueKey: queueKey}
}

type restoredCatalog interface {
	Catalog
	jobs.Catalog
}

// PlanRefill prepares a restored catalog for an empty ClickHouse. It queues a rebuild, and holds back each campaign's
// report until the rebuild has refilled that campaign. No server may be using the catalog.
func PlanRefill(ctx context.Context, catalog restoredCatalog, actor string) error {
	queue := jobs.New(catalog, jobs.Options{})
	New(Options{Queue: queue}) // registers the kinds of job
	open, err := catalog.OpenJobs(ctx)
	if err != nil {
		return err
	}
	// Cancel unfinished comparisons and rebuilds, because their progress refers to the old ClickHouse.
	details := &pb.RebuildDetails{Destinations: []pb.Destination{pb.Destination_DESTINATION_ANALYTICS}, FullSpeed: true}
	for _, job := range open {
		if job.Line != queueKey {
			continue
		}
		if job.Kind == kindRebuild {
			details.Destinations = nil // rebuild every destination, because the views may be half refilled too
		}
		// No worker is running the job. Mark it as queued, so that Cancel ends it without waiting for a worker.
		if _, err := catalog.ChangeJob(ctx, job.ID, func(job *jobs.Job) error { job.State = store.JobQueued; return nil }); err != nil {
			return err
		}
		if _, err := queue.Cancel(ctx, scope.System(actor), job.ID); err != nil {
			return err
		}
	}
	campaigns, err := catalog.CampaignIDs(ctx)
	if err == nil {
		err = holdReports(ctx, catalog, campaigns)
	}
	if err == nil {
		_, err = queue.Submit(ctx, rebuildSpec(actor, 0, details))
	}
	return err
}

func holdReports(ctx context.Context, catalog Catalog, campaigns []fitness.CampaignID) error {
	for _, campaign := range campaigns {
		if err := catalog.HoldReport(ctx, campaign); err != nil {
			return err
		}
	}
	return nil
}

// rebuild is one worker's run of a rebuild job. It writes straight to the destinations, as the relay does. That is as
// safe as replaying events, and keeps the outbox free for current writes.
type rebuild struct {
	*Service
	run        *jobs.Run
	details    pb.RebuildDetails
	checkpoint rebuildCheckpoint
	pacer      *pacer
}

// rebuildCheckpoint is where a rebuild resumes. Its JSON is a stored format.
type rebuildCheckpoint struct {
	// Campaign is the campaign in progress. Campaigns with a higher id are done.
	Campaign fitness.CampaignID `json:"campaign"`
	After    fitness.CardID     `json:"after"`
	// Revisions is the sum of the revisions of the campaign's scorecards that ClickHouse has accepted so far.
	Revisions int64 `json:"revisions"`
}

// cappedRevision is the amount that a scorecard adds to analytics.Snapshot.Revisions.
func cappedRevision(card *fitness.Scorecard) int64 { return min(card.Revision, math.MaxUint32) }

func (r *rebuild) includes(d store.Destination) bool {
	return slices.Contains(r.details.GetDestinations(), pb.Destination(d))
}

func (s *Service) runRebuild(ctx context.Context, run *jobs.Run) (err error) {
	r := &rebuild{Service: s, run: run, checkpoint: rebuildCheckpoint{Campaign: math.MaxInt32}}
	if err := run.Load(&r.details, &r.checkpoint); err != nil {
		return err
	}
	if run.Job.Campaign == 0 && r.checkpoint.Campaign == math.MaxInt32 && r.includes(store.Analytics) {
		if err := s.takeOverLosses(ctx); err != nil {
			return err
		}
	}
	campaigns := []fitness.CampaignID{run.Job.Campaign}
	if run.Job.Campaign == 0 {
		if campaigns, err = s.Catalog.CampaignIDs(ctx); err != nil {
			return err
		}
	}
	total := len(campaigns)
	campaigns = slices.DeleteFunc(campaigns, func(id fitness.CampaignID) bool { return id > r.checkpoint.Campaign })
	if err := r.prepare(ctx, campaigns); err != nil {
		return err
	}
	r.pacer = newPacer(!r.details.GetFullSpeed(), rebuildRestRatio)
	for i, campaign := range slices.Backward(campaigns) {
		if campaign != r.checkpoint.Campaign {
			r.checkpoint = rebuildCheckpoint{Campaign: campaign}
		}
		if err := run.Save(ctx, jobs.Update{Stage: "copying", Done: int64(total - i - 1), Total: int64(total), Checkpoint: r.checkpoint}); err != nil {
			return err
		}
		if err := r.copyCampaign(ctx); err != nil {
			return explainDamage(err, campaign)
		}
	}
	return run.Save(ctx, jobs.Update{Done: int64(total)})
}

func (r *rebuild) prepare(ctx context.Context, campaigns []fitness.CampaignID) error {
	if r.includes(store.CampaignView) || r.includes(store.StudentView) {
		m, err := r.Router.Reload(ctx)
		if err != nil {
			return err
		}
		for _, view := range m.AllViews() {
			if view, err = r.Router.MendView(ctx, view); err != nil {
				return err
			}
			if err := r.finishRefill(ctx, view); err != nil {
				return err
			}
		}
	}
	if r.includes(store.Analytics) {
		return holdReports(ctx, r.Catalog, campaigns)
	}
	return nil
}

func (r *rebuild) copyCampaign(ctx context.Context) error {
	campaign := r.checkpoint.Campaign
	for page, err := range r.Ledger.Scan(ctx, readerScope, campaign, r.checkpoint.After) {
		if err != nil {
			return err
		}
		for _, d := range r.details.GetDestinations() {
			if err := r.put(ctx, store.Destination(d), page); err != nil {
				return err
			}
		}
		r.checkpoint.After = page[len(page)-1].ID
		r.details.Scorecards += int64(len(page))
		if err := r.run.Save(ctx, jobs.Update{Details: &r.details, Checkpoint: r.checkpoint}); err != nil {
			return err
		}
		if err := r.pacer.rest(ctx); err != nil {
			return err
		}
	}
	if r.includes(store.Analytics) {
		return r.Reports.ResumePublishing(ctx, campaign, r.checkpoint.Revisions)
	}
	return nil
}

func (r *rebuild) put(ctx context.Context, d store.Destination, cards []fitness.Scorecard) (err error) {
	if d != store.Analytics {
		err = r.Router.PutInView(ctx, d, cards)
	} else if err = r.Analytics.Insert(ctx, cards); err == nil {
		for i := range cards {
			r.checkpoint.Revisions += cappedRevision(&cards[i])
		}
	}
	if !apperr.IsKind(err, apperr.Invalid) {
		return err
	}
	return r.sendThroughOutbox(ctx, r.run.Job, d, cards)
}

// sendThroughOutbox delivers a page that has a scorecard which the destination refuses. The relay parks that scorecard,
// and delivers the rest.
func (s *Service) sendThroughOutbox(ctx context.Context, job jobs.Job, d store.Destination, cards []fitness.Scorecard) error {
	ids := make([]fitness.CardID, len(cards))
	for i := range cards {
		ids[i] = cards[i].ID
	}
	if err := s.republish(ctx, job, ids, nil); err != nil {
		return err
	}
	return s.Ledger.AwaitDelivery(ctx, ids[0].Campaign(), d)
}
