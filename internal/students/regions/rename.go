package regions

import (
	"cmp"
	"context"
	"slices"
	"strings"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// Renaming asks to rename a region.
type Renaming struct {
	Region, NewName string
	// Merge allows NewName to be another existing region.
	Merge  bool
	DryRun bool
	Reason string
}

// RenamePlan says what a renaming will change.
type RenamePlan struct {
	Region  fitness.Region
	NewName string
	// Merges is set if another region already has the new name.
	Merges bool
	// Job is nil in a dry run.
	Job *jobs.Job
}

// Rename queues the renaming of a region.
func (s *Service) Rename(ctx context.Context, caller scope.Scope, r Renaming) (plan RenamePlan, err error) {
	err = apperr.First(caller.Require(scope.Administer),
		fitness.RequireText("region", strings.TrimSpace(r.Region), fitness.MaxNameLength),
		fitness.RequireText("new_name", strings.TrimSpace(r.NewName), fitness.MaxNameLength),
		fitness.CheckText("reason", r.Reason, fitness.MaxNoteLength),
	)
	if err != nil {
		return plan, err
	}
	regions, err := s.catalog.Regions(ctx)
	if err != nil {
		return plan, err
	}
	names := lists.Map(regions, func(region fitness.Region) string { return region.Name })
	index := slices.Index(names, fitness.RegionSpelling(names, r.Region))
	if index < 0 {
		return plan, regionError(apperr.NotFound, "REGION_NOT_FOUND", "there is no region %q", r.Region)
	}
	// Look for the new name only among the other regions, so that a renaming can change just the case of this one.
	others := slices.Delete(names, index, index+1)
	plan = RenamePlan{Region: regions[index], NewName: fitness.RegionSpelling(others, r.NewName)}
	plan.Merges = slices.Contains(others, plan.NewName)
	switch {
	case plan.NewName == plan.Region.Name:
		return plan, apperr.InvalidField("new_name", "is the region's name already")
	case r.DryRun:
		return plan, nil
	case plan.Merges && !r.Merge:
		return plan, regionError(apperr.Exists, "REGION_EXISTS", "there is already a region %q; ask to merge the two if they are the same", plan.NewName)
	}
	job, err := s.queue.Submit(ctx, jobs.Spec{
		Kind: renameKind, Details: &pb.RegionRenameDetails{Region: plan.Region.Name, NewName: plan.NewName, Reason: r.Reason},
		Creator: caller.Actor(), Title: plan.NewName, QueueKey: queueKey,
	})
	plan.Job = &job
	return plan, err
}

func regionError(kind apperr.Kind, reason, format, region string) error {
	err := apperr.Errorf(kind, reason, format, region)
	err.Metadata = map[string]string{"region": region}
	return err
}

// renameCheckpoint is where a renaming resumes. Its JSON is a stored format.
type renameCheckpoint struct {
	CatalogRenamed bool `json:"catalog_renamed"`
	// After is the last scorecard that was checked. Campaigns are checked in order of id.
	After fitness.CardID `json:"after"`
}

// runRename scans whole campaigns, because a scorecard may have the region although its school has since left it.
func (s *Service) runRename(ctx context.Context, run *jobs.Run) error {
	var details pb.RegionRenameDetails
	var checkpoint renameCheckpoint
	if err := run.Load(&details, &checkpoint); err != nil {
		return err
	}
	ctx = fitness.WithReason(ctx, details.GetReason())
	// Save fails if another worker has taken over the job. That stops a stale worker from undoing a later renaming.
	if err := run.Save(ctx, jobs.Update{Stage: "renaming"}); err != nil {
		return err
	}
	if !checkpoint.CatalogRenamed {
		if err := s.catalog.RenameRegion(ctx, details.GetRegion(), details.GetNewName()); err != nil {
			return err
		}
		checkpoint.CatalogRenamed = true
		if err := run.Save(ctx, jobs.Update{Checkpoint: checkpoint}); err != nil {
			return err
		}
	}
	campaigns, err := s.catalog.CampaignsWithHidden(ctx, fitness.Campaign{}, int(fitness.MaxCampaignID))
	if err != nil {
		return err
	}
	slices.SortFunc(campaigns, func(a, b fitness.Campaign) int { return cmp.Compare(a.ID, b.ID) })
	for _, campaign := range campaigns {
		if campaign.ID < checkpoint.After.Campaign() {
			continue
		}
		if err := s.renameInCampaign(ctx, run, campaign.ID, &details, &checkpoint); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) renameInCampaign(
	ctx context.Context, run *jobs.Run, campaign fitness.CampaignID, details *pb.RegionRenameDetails, checkpoint *renameCheckpoint,
) error {
	system := scope.System(run.Job.Creator)
	if exists, err := s.enforce(ctx, system, campaign); !exists {
		return err
	}
	hasOldName := func(card *fitness.Scorecard) bool { return card.Region == details.GetRegion() }
	for page, err := range s.ledger.Scan(ctx, system, campaign, checkpoint.After) {
		if err != nil {
			return err
		}
		changed, err := s.rewrite(ctx, page, hasOldName, details.GetNewName())
		if err != nil {
			return err
		}
		details.Scorecards += changed
		checkpoint.After = page[len(page)-1].ID
		if err := run.Save(ctx, jobs.Update{Done: details.GetScorecards(), Details: details, Checkpoint: checkpoint}); err != nil {
			return err
		}
		if err := jobs.AwaitViews(ctx, s.ledger, campaign); err != nil {
			return err
		}
	}
	return nil
}
