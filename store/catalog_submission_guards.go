package store

import (
	"cmp"
	"context"
	"strconv"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// A scorecard takes its standard and its region from the catalog, and a hidden campaign or school is in no report. So these
// checks are the catalog's part of G17. Each runs under a lock that ChangeSubmission takes too.

func whereClosed() *conditions {
	return where("state IN (?, ?, ?)", string(fitness.SubmissionClosing), string(fitness.SubmissionSubmitted), string(fitness.SubmissionApproved))
}

// CheckNoSchoolClosed returns an error if any school is closed in the campaign.
func (c *Catalog) CheckNoSchoolClosed(ctx context.Context, campaign fitness.CampaignID) error {
	return checkNoSchoolClosed(ctx, c.read(), campaign)
}

func checkNoSchoolClosed(ctx context.Context, s session, campaign fitness.CampaignID) error {
	var count int
	match := whereClosed().and("campaign_id = ?", campaign)
	if _, err := s.queryRow(ctx, []any{&count}, "SELECT COUNT(*) FROM submissions"+match.String(), match.args...); err != nil || count == 0 {
		return err
	}
	err := apperr.Errorf(apperr.Precondition, "SCHOOLS_SUBMITTED",
		"campaign %d has schools that are submitted or approved (%d in all); return their submissions first", campaign, count)
	err.Metadata = map[string]string{"campaign_id": strconv.Itoa(int(campaign)), "count": strconv.Itoa(count)}
	return err
}

// checkCampaignChange refuses to rescore or hide a campaign that has a closed school.
func checkCampaignChange(ctx context.Context, tx session, before, after *fitness.Campaign) error {
	if after.Standard == before.Standard && after.State <= before.State {
		return nil
	}
	return checkNoSchoolClosed(ctx, tx, before.ID)
}

// CheckClosedNowhere returns an error if the school is closed in any campaign.
func (c *Catalog) CheckClosedNowhere(ctx context.Context, school fitness.SchoolID) error {
	return checkClosedNowhere(ctx, c.read(), school)
}

func checkClosedNowhere(ctx context.Context, s session, school fitness.SchoolID) error {
	closed, err := submissionsWhere(ctx, s, whereClosed().and("school_id = ?", school))
	if err != nil || len(closed) == 0 {
		return err
	}
	return fitness.SchoolSubmitted(closed[0].Campaign, school)
}

// checkRegionChange refuses to give a school another region in a campaign in which it has submitted scorecards. The campaigns
// in kept do not change.
func checkRegionChange(ctx context.Context, tx session, id fitness.SchoolID, region string, kept map[fitness.CampaignID]string) error {
	closed, err := submissionsWhere(ctx, tx, whereClosed().and("school_id = ?", id))
	if err != nil || len(closed) == 0 {
		return err
	}
	school, err := schoolByID(ctx, tx, id, "")
	for _, submission := range closed {
		if _, keeps := kept[submission.Campaign]; keeps || submission.State.HandedIn() && submission.Scorecards == 0 {
			continue
		}
		current := school.Region
		_, readErr := tx.queryRow(ctx, []any{&current}, "SELECT region FROM campaign_regions WHERE campaign_id = ? AND school_id = ?", submission.Campaign, id)
		if err = cmp.Or(err, readErr); err == nil && current != region {
			return fitness.SchoolSubmitted(submission.Campaign, id)
		}
	}
	return err
}
