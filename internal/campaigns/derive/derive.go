// Package derive creates the campaigns that are made from another. A promoted campaign carries the other's rosters into
// a later year, and a spot check draws a sample of them. A job fills the new campaign's rosters, and its dry run is the
// preview. Neither kind changes the source campaign or any student, so deleting the new campaign takes everything back.
package derive

import (
	"cmp"
	"context"

	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/campaigns"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Catalog is what this package needs from the catalog.
type Catalog interface {
	Campaign(ctx context.Context, id fitness.CampaignID) (fitness.Campaign, error)
	Standard(ctx context.Context, ref string) (*fitness.Standard, error)
	StudentsByID(ctx context.Context, ids []fitness.StudentID) ([]fitness.Student, error)
	School(ctx context.Context, id fitness.SchoolID) (fitness.School, error)
	Schools(ctx context.Context, filter fitness.School, after fitness.SchoolID, limit int) ([]fitness.School, error)
	SchoolsByID(ctx context.Context, ids []fitness.SchoolID) (map[fitness.SchoolID]fitness.School, error)
	RegionExists(ctx context.Context, name string) (bool, error)
	RegionSpelling(ctx context.Context, name string) (string, error)
	RegionTree(ctx context.Context) (*fitness.RegionTree, error)
}

// Service creates campaigns, and runs the jobs that fill their rosters.
type Service struct {
	catalog   Catalog
	campaigns *campaigns.Service
	ledger    *ledger.Ledger
	queue     *jobs.Queue

	// Tests make batches smaller, and act just before and after a batch's commit.
	cardsPerBatch             int
	beforeCommit, afterCommit func() error
}

// New returns a Service, and registers its kinds of job.
func New(catalog Catalog, c *campaigns.Service, l *ledger.Ledger, queue *jobs.Queue) *Service {
	nothing := func() error { return nil }
	s := &Service{catalog: catalog, campaigns: c, ledger: l, queue: queue, cardsPerBatch: cardsPerBatch, beforeCommit: nothing, afterCommit: nothing}
	queue.Register(jobs.Kind{Name: promotionKind, Run: s.runPromotion, FillsRosters: true})
	queue.Register(jobs.Kind{Name: spotCheckKind, Run: s.runSampling, FillsRosters: true})
	return s
}

// Create adds a campaign. If the campaign has a source, rosterJob is the id of the job that fills its rosters, or that
// counts them in a dry run. sample is for a spot check, and may be nil.
//
// The campaign is stored before its job is queued. After an error in between, a repeat with the same request id queues it.
func (s *Service) Create(ctx context.Context, caller scope.Scope, c campaigns.Creation, sample *pb.Sample) (_ fitness.Campaign, rosterJob int64, _ error) {
	if err := apperr.First(caller.Require(scope.Administer), checkOneSource(c, sample)); err != nil {
		return fitness.Campaign{}, 0, err
	}
	if c.PromotedFrom == 0 && c.SpotCheckOf == 0 {
		campaign, err := s.campaigns.CreateOnce(ctx, caller, c)
		return campaign, 0, err
	}
	source, err := s.sourceOf(ctx, c)
	if err == nil && c.SpotCheckOf != 0 {
		sample, err = s.normalizeSample(ctx, sample)
		c.SampleSeed = seedOf(sample)
	}
	if err != nil {
		return fitness.Campaign{}, 0, err
	}
	c.Standard = cmp.Or(c.Standard, source.Standard)
	campaign, err := s.campaigns.CreateOnce(ctx, caller, c)
	if err != nil {
		return campaign, 0, err
	}
	spec := jobs.Spec{Creator: caller.Actor(), CreatorID: caller.ID(), Title: campaign.Name, Campaign: campaign.ID}
	if !c.DryRun {
		spec.RequestID = c.RequestID
	}
	spec.Kind, spec.Details = jobOf(source, campaign, sample, c.DryRun)
	job, err := s.queue.Submit(ctx, spec)
	return campaign, job.ID, err
}

func checkOneSource(c campaigns.Creation, sample *pb.Sample) error {
	switch {
	case c.PromotedFrom != 0 && c.SpotCheckOf != 0:
		return apperr.InvalidField("spot_check_of_id", "cannot be given with promote_from_id")
	case c.SpotCheckOf == 0 && proto.Size(sample) > 0:
		return apperr.InvalidField("sample", "is only for a spot check")
	}
	return nil
}

func (s *Service) sourceOf(ctx context.Context, c campaigns.Creation) (fitness.Campaign, error) {
	source, err := s.catalog.Campaign(ctx, cmp.Or(c.PromotedFrom, c.SpotCheckOf))
	if err := apperr.First(err, source.CheckActive(), source.CheckNotSpotCheck()); err != nil {
		return source, err
	}
	if c.Date < source.Date {
		return source, apperr.FieldError("DATE_BEFORE_SOURCE", "date", "cannot be before %s, the date of campaign %d", source.Date, source.ID)
	}
	return source, nil
}

// jobOf returns the kind and the details of the job that fills a campaign from its source.
func jobOf(source, campaign fitness.Campaign, sample *pb.Sample, dryRun bool) (kind string, details proto.Message) {
	if !campaign.IsSpotCheck() {
		years := campaign.Date.AcademicYear() - source.Date.AcademicYear()
		return promotionKind, &pb.PromotionDetails{SourceCampaignId: int32(source.ID), Years: int32(years), Standard: campaign.Standard, DryRun: dryRun}
	}
	if sample.Seed == nil { // a repeated request gets the seed that the first one chose
		sample.Seed = &campaign.SampleSeed
	}
	return spotCheckKind, &pb.SpotCheckDetails{SourceCampaignId: int32(source.ID), Sample: sample, Standard: campaign.Standard, DryRun: dryRun}
}
