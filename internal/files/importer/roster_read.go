package importer

import (
	"context"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/roster"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

const (
	// maxEarlierCampaigns is how many campaigns are searched for a school's earlier rosters.
	maxEarlierCampaigns = 60
	// maxRosterStudents limits the students of all of an import's rosters, which are kept in memory.
	maxRosterStudents = 1_000_000
	rosterPageSize    = 2000
)

var errRosterTooLarge = apperr.Errorf(apperr.Invalid, "ROSTER_TOO_LARGE",
	"the file needs the rosters of more than %d students; split it, or give every row a number, a sex and a grade", maxRosterStudents)

// placingCampaigns returns the import's campaign, and then the earlier ones that may place a student, newest first.
// A spot check has the roster of the campaign that it checks, and lends its own to no other.
func (j *importJob) placingCampaigns(ctx context.Context) ([]fitness.Campaign, error) {
	current, err := j.catalog.Campaign(ctx, j.run.Job.Campaign)
	if err == nil && current.IsSpotCheck() {
		current, err = j.catalog.Campaign(ctx, current.SpotCheckOf)
	}
	if err != nil {
		return nil, err
	}
	earlier, err := j.catalog.Campaigns(ctx, current, maxEarlierCampaigns)
	if err != nil {
		return nil, err
	}
	campaigns := []fitness.Campaign{current}
	for _, c := range earlier {
		if !c.IsSpotCheck() && c.Date < current.Date && current.Date.AcademicYear()-c.Date.AcademicYear() <= roster.MaxYearsBack {
			campaigns = append(campaigns, c)
		}
	}
	return campaigns, nil
}

// rosterCampaigns is placingCampaigns, and waits until the campaign view shows their earlier writes.
func (j *importJob) rosterCampaigns(ctx context.Context) ([]fitness.Campaign, error) {
	campaigns, err := j.placingCampaigns(ctx)
	if err != nil {
		return nil, err
	}
	return campaigns, jobs.Await(ctx, "the views", func(ctx context.Context) error {
		for _, c := range campaigns {
			if err := j.ledger.AwaitDelivery(ctx, c.ID, store.CampaignView); err != nil {
				return err
			}
		}
		return nil
	})
}

// newRosterBuilder returns a builder with up to limit students of a school, or else errRosterTooLarge.
func (j *importJob) newRosterBuilder(ctx context.Context, school fitness.SchoolID, campaign fitness.Campaign, limit int) (*roster.Builder, error) {
	b := roster.NewBuilder(campaign, j.std)
	for after, more := fitness.StudentID(0), true; more; {
		page, err := j.catalog.Students(ctx, fitness.Student{School: school}, after, rosterPageSize)
		if err != nil {
			return nil, err
		}
		for _, student := range page {
			b.AddStudent(student)
			after = student.ID
		}
		if more = len(page) == rosterPageSize; b.Len() > limit {
			return nil, errRosterTooLarge
		}
	}
	return b, nil
}

// readRoster returns up to limit students of a school, or else errRosterTooLarge. Every query uses an index of schools.
func (j *importJob) readRoster(ctx context.Context, school fitness.SchoolID, campaigns []fitness.Campaign, limit int) ([]roster.Student, error) {
	b, err := j.newRosterBuilder(ctx, school, campaigns[0], limit)
	if err != nil {
		return nil, err
	}
	for _, campaign := range campaigns {
		for _, tombstones := range []bool{false, true} {
			filter := store.CampaignFilter{Campaign: campaign.ID, School: school, Tombstones: tombstones}
			if err := j.forEachScorecard(ctx, filter, func(card *fitness.Scorecard) { b.AddScorecard(campaign, card) }); err != nil {
				return nil, err
			}
		}
	}
	return b.Students(), nil
}

func (j *importJob) forEachScorecard(ctx context.Context, filter store.CampaignFilter, visit func(*fitness.Scorecard)) error {
	query := ledger.CampaignQuery{CampaignFilter: filter, Limit: rosterPageSize}
	for after := fitness.CardID(0); ; {
		page, err := j.ledger.Scorecards(ctx, scope.System(j.run.Job.Creator), query, after)
		for i := range page {
			visit(&page[i])
			after = page[i].ID
		}
		if err != nil || len(page) < rosterPageSize {
			return err
		}
	}
}
