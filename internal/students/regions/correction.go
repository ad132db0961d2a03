package regions

import (
	"context"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/students"
)

const maxChosenCampaigns = 1000

// Correction asks to correct a school's region.
type Correction struct {
	School fitness.SchoolID
	Region string
	// Campaigns are those to correct. AllCampaigns adds every campaign in which the school has scorecards.
	Campaigns    []fitness.CampaignID
	AllCampaigns bool
	DryRun       bool
	Reason       string
}

// CorrectionPlan says what a correction will change.
type CorrectionPlan struct {
	Region string
	// Campaigns are all those in which the school has scorecards.
	Campaigns []students.SchoolCampaign
	// Scorecards counts those in the chosen campaigns that have another region.
	Scorecards int64
	// Job is nil in a dry run.
	Job *jobs.Job
}

// Correct queues the correction of a school's region.
func (s *Service) Correct(ctx context.Context, caller scope.Scope, c Correction) (plan CorrectionPlan, err error) {
	if err := apperr.First(caller.Require(scope.Administer), fitness.CheckText("reason", c.Reason, fitness.MaxNoteLength)); err != nil {
		return plan, err
	}
	school, err := s.catalog.SchoolWithHidden(ctx, c.School)
	if err := apperr.First(err, s.checkCampaigns(ctx, c.Campaigns)); err != nil {
		return plan, err
	}
	if plan.Region, err = s.catalog.RegionSpelling(ctx, c.Region); err != nil {
		return plan, err
	}
	if plan.Campaigns, err = s.students.SchoolCampaigns(ctx, caller, c.School); err != nil {
		return plan, err
	}
	chosen := slices.Clone(c.Campaigns)
	for _, campaign := range plan.Campaigns {
		if !c.AllCampaigns && !slices.Contains(c.Campaigns, campaign.ID) {
			continue
		}
		wrong := campaign.Scorecards - campaign.ByRegion[plan.Region]
		if wrong > 0 {
			if err := s.ledger.CheckSchoolsOpen(ctx, campaign.ID, c.School); err != nil {
				return plan, err
			}
		}
		chosen, plan.Scorecards = append(chosen, campaign.ID), plan.Scorecards+wrong
	}
	if c.DryRun {
		return plan, nil
	}
	slices.Sort(chosen)
	details := &pb.RegionCorrectionDetails{
		SchoolId: int32(c.School), Region: plan.Region, Reason: c.Reason,
		CampaignIds: lists.Map(slices.Compact(chosen), func(id fitness.CampaignID) int32 { return int32(id) }),
	}
	job, err := s.queue.Submit(ctx, jobs.Spec{Kind: correctionKind, Details: details, Creator: caller.Actor(), Title: school.Code, QueueKey: queueKey})
	plan.Job = &job
	return plan, err
}

func (s *Service) checkCampaigns(ctx context.Context, ids []fitness.CampaignID) error {
	if len(ids) > maxChosenCampaigns {
		return apperr.InvalidField("campaign_ids", "may name at most %d campaigns", maxChosenCampaigns)
	}
	for _, id := range ids {
		campaign, err := s.catalog.Campaign(ctx, id)
		if err := apperr.First(err, campaign.CheckExists()); err != nil {
			return err
		}
	}
	return nil
}

// runCorrection needs no checkpoint. It is one school's work, and a second run skips the scorecards that are right.
func (s *Service) runCorrection(ctx context.Context, run *jobs.Run) error {
	var details pb.RegionCorrectionDetails
	if err := run.Load(&details, nil); err != nil {
		return err
	}
	ctx = fitness.WithReason(ctx, details.GetReason())
	system, school := scope.System(run.Job.Creator), fitness.SchoolID(details.GetSchoolId())
	chosen := lists.Map(details.GetCampaignIds(), func(id int32) fitness.CampaignID { return fitness.CampaignID(id) })
	// Save fails if another worker has taken over the job. That stops a stale worker from undoing a later correction.
	if err := run.Save(ctx, jobs.Update{Stage: "correcting"}); err != nil {
		return err
	}
	if err := s.students.SetSchoolRegion(ctx, system, school, details.GetRegion(), chosen); err != nil {
		return err
	}
	isWrong := func(card *fitness.Scorecard) bool { return card.School == school && card.Region != details.GetRegion() }
	correctPage := func(cards []fitness.Scorecard) error {
		changed, err := s.rewrite(ctx, cards, isWrong, details.GetRegion())
		details.Scorecards += changed
		return apperr.First(err, run.Save(ctx, jobs.Update{Done: details.GetScorecards(), Details: &details}))
	}
	for _, campaign := range chosen {
		exists, err := s.enforce(ctx, system, campaign)
		if exists {
			err = s.students.ForEachSchoolPage(ctx, system, campaign, school, correctPage)
		}
		if err != nil {
			return err
		}
		if err := jobs.AwaitViews(ctx, s.ledger, campaign); err != nil {
			return err
		}
	}
	return nil
}
