// Package regions keeps the tree of regions, renames regions, and corrects a school's region in past campaigns.
//
// A correction first changes the catalog, which records each school's region for each campaign. It then makes the
// shards enforce that, so that no write can store the old region any more. Only then does it rewrite the scorecards.
package regions

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/students"
	"github.com/fitledger/fitledger/store"
)

const (
	correctionKind = "region_correction"
	renameKind     = "region_rename"
	// queueKey makes all changes of regions run one at a time, in order.
	queueKey = "regions"
	// cardsPerBatch keeps each transaction short, since teachers may be writing too.
	cardsPerBatch = 500
)

// Catalog is what this package needs from the catalog.
type Catalog interface {
	Campaign(ctx context.Context, id fitness.CampaignID) (fitness.Campaign, error)
	CampaignsWithHidden(ctx context.Context, after fitness.Campaign, limit int) ([]fitness.Campaign, error)
	SchoolWithHidden(ctx context.Context, id fitness.SchoolID) (fitness.School, error)
	RegionDirectory(ctx context.Context) (*fitness.RegionDirectory, error)
	PlaceRegion(ctx context.Context, check store.RegionCheck) error
	DeleteRegion(ctx context.Context, check store.RegionCheck) error
	OpenJobs(ctx context.Context) ([]store.Job, error)
	RegionSpelling(ctx context.Context, name string) (string, error)
	RenameRegion(ctx context.Context, from, to string, mayJoin bool) error
}

// Service changes regions, and runs the jobs that carry a change to the scorecards.
type Service struct {
	catalog  Catalog
	ledger   *ledger.Ledger
	students *students.Service
	queue    *jobs.Queue
}

// New returns a Service, and registers its kinds of job.
func New(catalog Catalog, l *ledger.Ledger, st *students.Service, queue *jobs.Queue) *Service {
	s := &Service{catalog, l, st, queue}
	queue.Register(jobs.Kind{Name: correctionKind, Run: s.runCorrection, MustFinish: true})
	queue.Register(jobs.Kind{Name: renameKind, Run: s.runRename, MustFinish: true})
	return s
}

// rewrite gives a new region to those of cards for which isWrong is true, and returns how many it changed. isWrong is
// asked again when each scorecard is locked.
func (s *Service) rewrite(ctx context.Context, cards []fitness.Scorecard, isWrong func(*fitness.Scorecard) bool, region string) (changed int64, err error) {
	var edits []ledger.Edit
	for i := range cards {
		if !isWrong(&cards[i]) {
			continue
		}
		edits = append(edits, ledger.Edit{Student: cards[i].ID.Student(), Apply: func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
			if isWrong(card) {
				card.Region = region
			}
			return nil, nil
		}})
	}
	origin := fitness.OriginOf(ctx)
	for batch := range slices.Chunk(edits, cardsPerBatch) {
		outcomes, err := s.ledger.Commit(ctx, &ledger.Write{
			Scope: scope.System(origin.Actor), Campaign: cards[0].ID.Campaign(), Cause: fitness.BySchoolChange, Reason: origin.Reason,
			IgnoreLock: true, Edits: batch,
		})
		if err != nil {
			return changed, err
		}
		for i := range outcomes { // an edit is refused only if its student has just been erased
			if outcomes[i].Changed {
				changed++
			}
		}
	}
	return changed, nil
}

// enforce makes the shards enforce a campaign's regions. It returns false if the campaign has been deleted.
func (s *Service) enforce(ctx context.Context, system scope.Scope, campaign fitness.CampaignID) (exists bool, err error) {
	err = s.ledger.EnforceRegions(ctx, system, campaign)
	if apperr.IsKind(err, apperr.NotFound) {
		return false, nil
	}
	return err == nil, err
}
