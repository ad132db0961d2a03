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
	Merges        bool
	AccessChanges []fitness.AccessChange
	// Job is nil in a dry run.
	Job *jobs.Job
}

// Rename queues the renaming of a region.
func (s *Service) Rename(ctx context.Context, caller scope.Scope, r Renaming) (plan RenamePlan, err error) {
	err = apperr.First(caller.Require(scope.ManageSchools), requireName("region", r.Region), requireName("new_name", r.NewName), checkReason(r.Reason))
	if err != nil {
		return plan, err
	}
	d, err := s.catalog.RegionDirectory(ctx)
	if err != nil {
		return plan, err
	}
	if plan, err = planRename(caller, d, r); err != nil || r.DryRun {
		return plan, err
	}
	if plan.Merges && !r.Merge {
		return plan, regionError(apperr.Exists, "REGION_EXISTS", "there is already a region %q; ask to merge the two if they are the same", plan.NewName)
	}
	var limits *jobs.Limits
	if caller.CheckAll(scope.ManageSchools) != nil {
		// The limits let an officer follow their job. An earlier renaming could take these names out of their scope.
		limits = &jobs.Limits{Grants: caller.GrantsWith(scope.ManageSchools)}
		open, err := s.catalog.OpenJobs(ctx)
		if err := apperr.First(err, checkNoRenaming(open)); err != nil {
			return plan, err
		}
	}
	details := &pb.RegionRenameDetails{Region: plan.Region.Name, NewName: plan.NewName, Reason: r.Reason, NameWasFree: !plan.Merges}
	job, err := s.queue.Submit(ctx, jobs.Spec{
		Kind: renameKind, Details: details,
		Creator: caller.Actor(), CreatorID: caller.ID(), Title: plan.NewName, QueueKey: queueKey, Limits: limits,
	})
	plan.Job = &job
	return plan, err
}

func planRename(caller scope.Scope, d *fitness.RegionDirectory, r Renaming) (RenamePlan, error) {
	region, err := findManaged(caller, d, r.Region)
	if err != nil {
		return RenamePlan{}, err
	}
	// Look for the new name only among the other regions, so that a renaming can change just the case of this one.
	others := slices.DeleteFunc(slices.Clone(d.Names), func(name string) bool { return name == region.Name })
	plan := RenamePlan{Region: region, NewName: fitness.RegionSpelling(others, r.NewName)}
	plan.Merges = slices.Contains(others, plan.NewName)
	switch {
	case plan.NewName == region.Name:
		err = apperr.InvalidField("new_name", "is the region's name already")
	case plan.Merges && checkManages(caller, d, region.Parent, plan.NewName) != nil:
		err = regionError(apperr.Exists, "REGION_EXISTS", "there is already a region %q", plan.NewName)
	case !plan.Merges && !strings.EqualFold(plan.NewName, region.Name):
		err = checkNameUnclaimed(caller, d.Region(plan.NewName))
	}
	if err != nil {
		return RenamePlan{}, err
	}
	after, err := d.Tree.Renamed(region.Name, plan.NewName, plan.Merges)
	if err == nil {
		plan.AccessChanges = d.AccessChanges(after, region.Name, plan.NewName)
	}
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
		if err := s.catalog.RenameRegion(ctx, details.GetRegion(), details.GetNewName(), !details.GetNameWasFree()); err != nil {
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
