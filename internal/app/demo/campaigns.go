package demo

import (
	"context"
	"fmt"
	"slices"
	"time"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/campaigns"
	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/store"
)

// The demo starts in an empty deployment, so its campaigns have the ids from 1 up.
func campaignOf(year int) fitness.CampaignID { return fitness.CampaignID(year + 1) }

const spotCheckID fitness.CampaignID = years + 1

const sampleSize = 12

func dateIn(year int, month time.Month, day int) fitness.Date {
	return fitness.DateOf(time.Date(fitness.DateOf(time.Now()).AcademicYear()-(thisYear-year), month, day, 0, 0, 0, 0, time.UTC))
}

// loadYear creates a year's campaign, and writes the results of each school that has started.
func (l *loader) loadYear(ctx context.Context, year int) error {
	date := dateIn(year, time.October, 15)
	creation := campaigns.Creation{Name: fmt.Sprintf("Autumn %d", date.AcademicYear()), Date: date, Standard: "cn-2014-vision"}
	if year == thisYear {
		creation.PromotedFrom, creation.Deadline = campaignOf(year-1), dateIn(year, time.December, 15)
	}
	std, err := l.ensureCampaign(ctx, campaignOf(year), creation, nil)
	if err != nil {
		return err
	}
	for school, profile := range schoolProfiles {
		if year == thisYear && profile.stage == notStarted {
			continue
		}
		students := roster(school, year)
		outcomes, err := l.write(ctx, campaignOf(year), school, lists.Map(students, func(s student) fitness.Enrolment { return s.reported(std) }))
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(students, student.hasLeft); i >= 0 {
			request := ledger.Request{Scope: Scope, Campaign: campaignOf(year), Reason: "The family has moved abroad.", ID: requestID + "-leaver"}
			if _, err := l.Ledger.MarkLeaver(ctx, request, outcomes[i].Student, 0); err != nil {
				return err
			}
		}
	}
	return nil
}

// loadSpotCheck draws a sample of the schools that have finished testing, and retests it.
func (l *loader) loadSpotCheck(ctx context.Context) error {
	date := dateIn(thisYear, time.November, 20)
	creation := campaigns.Creation{Name: fmt.Sprintf("Spot check %d", date.AcademicYear()), Date: date, SpotCheckOf: campaignOf(thisYear)}
	sample := &pb.Sample{Size: sampleSize, Seed: new(uint32(7))}
	for school, profile := range schoolProfiles {
		if profile.stage >= submitted {
			sample.SchoolIds = append(sample.SchoolIds, int32(l.schools[school].ID))
		}
	}
	std, err := l.ensureCampaign(ctx, spotCheckID, creation, sample)
	if err != nil {
		return err
	}
	drawn, err := l.Ledger.Scorecards(ctx, Scope, ledger.CampaignQuery{
		CampaignFilter: store.CampaignFilter{Campaign: spotCheckID}, Limit: sampleSize * len(schoolProfiles),
	}, 0)
	if err != nil {
		return err
	}
	for school := range schoolProfiles {
		var rows []fitness.Enrolment
		for _, s := range roster(school, thisYear) {
			if slices.ContainsFunc(drawn, func(card fitness.Scorecard) bool { return card.NationalNo == s.NationalNo }) {
				rows = append(rows, s.retested(std))
			}
		}
		if _, err := l.write(ctx, spotCheckID, school, rows); err != nil {
			return err
		}
	}
	return nil
}

// ensureCampaign creates a campaign, waits for its rosters, and returns its standard. The request id makes a repeat create
// nothing but a job that the first call did not get to queue.
func (l *loader) ensureCampaign(ctx context.Context, id fitness.CampaignID, c campaigns.Creation, sample *pb.Sample) (*fitness.Standard, error) {
	c.RequestID = fmt.Sprint(requestID, "-campaign-", id)
	campaign, job, err := l.Deriver.Create(ctx, Scope, c, sample)
	if err == nil && campaign.ID != id {
		err = errForeignData
	}
	if err == nil && job != 0 {
		err = l.awaitJob(ctx, job)
	}
	if err != nil {
		return nil, err
	}
	return l.Campaigns.Standard(ctx, Scope, campaign.Standard)
}

func (l *loader) awaitJob(ctx context.Context, id int64) error {
	return l.Jobs.Watch(ctx, Scope, id, func(job jobs.Job) error {
		if job.State == store.JobFailed {
			return fmt.Errorf("the demo's job %d failed", job.ID)
		}
		return nil
	})
}

// write sends a school's rows. A school that an interrupted load has already submitted refuses them, which does no harm.
func (l *loader) write(ctx context.Context, campaign fitness.CampaignID, school int, rows []fitness.Enrolment) ([]importer.RowOutcome, error) {
	if len(rows) == 0 {
		return nil, nil
	}
	return l.Importer.WriteBatch(ctx, importer.Batch{Scope: Scope, Campaign: campaign, School: l.schools[school], RequestID: requestID, Rows: rows})
}
