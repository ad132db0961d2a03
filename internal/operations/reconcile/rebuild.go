package reconcile

import (
	"context"
	"math"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// rebuildRests keeps a rebuild to half of the time.
const rebuildRests = 1

// Rebuild queues a refill of one campaign or, for 0, of all, with the options that details has set.
func (s *Service) Rebuild(ctx context.Context, actor string, campaign fitness.CampaignID, details *pb.RebuildDetails) (jobs.Job, error) {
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
	return s.Queue.Submit(ctx, rebuildSpec(actor, campaign, details))
}

func rebuildSpec(actor string, campaign fitness.CampaignID, details *pb.RebuildDetails) jobs.Spec {
	chosen := &pb.RebuildDetails{FullSpeed: details.GetFullSpeed()}
	for _, d := range destinations {
		if len(details.GetDestinations()) == 0 || slices.Contains(details.GetDestinations(), pb.Destination(d)) {
			chosen.Destinations = append(chosen.Destinations, pb.Destination(d))
		}
	}
	return jobs.Spec{Kind: KindRebuild, Details: chosen, Creator: actor, Campaign: campaign, QueueKey: line}
}

// PlanRefill prepares a restored catalog, which no server is using, for an empty ClickHouse: no
// report is published until the first server to start has refilled its campaign.
func PlanRefill(ctx context.Context, catalog *store.Catalog, actor string) error {
	queue := jobs.New(catalog, jobs.Options{})
	New(Options{Queue: queue})
	open, err := catalog.OpenJobs(ctx)
	if err != nil {
		return err
	}
	// What these have done so far was done to the ClickHouse that is gone.
	details := &pb.RebuildDetails{Destinations: []pb.Destination{pb.Destination_DESTINATION_ANALYTICS}, FullSpeed: true}
	for _, job := range open {
		if job.Line != line {
			continue
		}
		if job.Kind == KindRebuild {
			details.Destinations = nil // the views may have been half refilled too
		}
		if _, err := catalog.ChangeJob(ctx, job.ID, func(job *jobs.Job) error { job.State = store.JobQueued; return nil }); err != nil {
			return err
		}
		if _, err := queue.Cancel(ctx, job.ID); err != nil {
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

// refill is one worker's part of a rebuild. It writes to the destinations as a relay would, which is
// as safe as any other replay, and leaves the outbox to the writes that are going on.
type refill struct {
	*Service
	run      *jobs.Run
	details  pb.RebuildDetails
	position refillPosition
	pacer    *pacer
}

type refillPosition struct {
	// Campaign is the one in progress. Those with a higher id are done.
	Campaign fitness.CampaignID `json:"campaign"`
	After    fitness.CardID     `json:"after"`
	// Revisions adds up those of the campaign's scorecards that ClickHouse has taken, as a snapshot does.
	Revisions int64 `json:"revisions"`
}

// weight is what a scorecard adds to a snapshot's sum of revisions.
func weight(card *fitness.Scorecard) int64 { return min(card.Revision, math.MaxUint32) }

func (r *refill) fills(d store.Destination) bool {
	return slices.Contains(r.details.GetDestinations(), pb.Destination(d))
}

func (s *Service) runRebuild(ctx context.Context, run *jobs.Run) (err error) {
	r := &refill{Service: s, run: run, position: refillPosition{Campaign: math.MaxInt32}}
	if err := run.Load(&r.details, &r.position); err != nil {
		return err
	}
	campaigns := []fitness.CampaignID{run.Job.Campaign}
	if run.Job.Campaign == 0 {
		if campaigns, err = s.Catalog.CampaignIDs(ctx); err != nil {
			return err
		}
	}
	total := len(campaigns)
	campaigns = slices.DeleteFunc(campaigns, func(id fitness.CampaignID) bool { return id > r.position.Campaign })
	if err := r.prepare(ctx, campaigns); err != nil {
		return err
	}
	r.pacer = newPacer(!r.details.GetFullSpeed(), rebuildRests)
	for i, campaign := range slices.Backward(campaigns) {
		if campaign != r.position.Campaign {
			r.position = refillPosition{Campaign: campaign}
		}
		if err := run.Save(ctx, jobs.Update{Stage: "copying", Done: int64(total - i - 1), Total: int64(total), Checkpoint: r.position}); err != nil {
			return err
		}
		if err := r.copyCampaign(ctx); err != nil {
			return explainDamage(err, campaign)
		}
	}
	return run.Save(ctx, jobs.Update{Done: int64(total)})
}

func (r *refill) prepare(ctx context.Context, campaigns []fitness.CampaignID) error {
	if r.fills(store.CampaignView) || r.fills(store.StudentView) {
		m, err := r.Router.Reload(ctx)
		if err != nil {
			return err
		}
		for _, view := range m.AllViews() {
			if err := view.Recreate(ctx, m.ShardMap); err != nil {
				return err
			}
		}
	}
	if r.fills(store.Analytics) {
		return holdReports(ctx, r.Catalog, campaigns)
	}
	return nil
}

func (r *refill) copyCampaign(ctx context.Context) error {
	campaign := r.position.Campaign
	for page, err := range r.Ledger.Scan(ctx, campaign, r.position.After) {
		if err != nil {
			return err
		}
		for _, d := range r.details.GetDestinations() {
			if err := r.put(ctx, store.Destination(d), page); err != nil {
				return err
			}
		}
		r.position.After = page[len(page)-1].ID
		r.details.Scorecards += int64(len(page))
		if err := r.run.Save(ctx, jobs.Update{Details: &r.details, Checkpoint: r.position}); err != nil {
			return err
		}
		if err := r.pacer.rest(ctx); err != nil {
			return err
		}
	}
	if r.fills(store.Analytics) {
		return r.Reports.Release(ctx, campaign, r.position.Revisions)
	}
	return nil
}

func (r *refill) put(ctx context.Context, d store.Destination, cards []fitness.Scorecard) (err error) {
	if d != store.Analytics {
		err = r.Router.PutInView(ctx, d, cards)
	} else if err = r.Analytics.Insert(ctx, cards); err == nil {
		for i := range cards {
			r.position.Revisions += weight(&cards[i])
		}
	}
	if !apperr.IsKind(err, apperr.Invalid) {
		return err
	}
	// The destination refuses one of them. The relay finds which, parks it, and delivers the rest.
	ids := make([]fitness.CardID, len(cards))
	for i := range cards {
		ids[i] = cards[i].ID
	}
	if err := r.republish(ctx, r.run.Job, ids, nil); err != nil {
		return err
	}
	return r.Ledger.AwaitDelivery(ctx, r.position.Campaign, d)
}
