// Package demo fills a deployment with made-up schools and students.
package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/app"
	"github.com/fitledger/fitledger/internal/campaigns"
	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// Scope is the scope in which the demo is written.
var Scope = scope.System("demo")

const years = 4

// schoolProfile describes a made-up school. advantage shifts its students' results, in standard deviations.
type schoolProfile struct {
	fitness.School
	firstGrade, lastGrade fitness.Grade
	advantage             float64
}

var schoolProfiles = []schoolProfile{
	{fitness.School{Code: "DEMO-1", Name: "Riverside Middle School", Region: "North"}, 7, 9, 0.1},
	{fitness.School{Code: "DEMO-2", Name: "Hilltop Primary School", Region: "North"}, 1, 6, 0.25},
	{fitness.School{Code: "DEMO-3", Name: "Pine Valley High School", Region: "North"}, 10, 12, -0.15},
	{fitness.School{Code: "DEMO-4", Name: "Harbour Middle School", Region: "South"}, 7, 9, -0.3},
	{fitness.School{Code: "DEMO-5", Name: "Lakeview Primary School", Region: "South"}, 1, 6, -0.05},
	{fitness.School{Code: "DEMO-6", Name: "Orchard High School", Region: "South"}, 10, 12, 0.3},
}

// Sample names a campaign, a school and a student that are good examples to show first.
type Sample struct {
	// Campaign is the newest campaign.
	Campaign fitness.CampaignID
	School   fitness.School
	// Student has several years of results at that school.
	Student fitness.StudentID
}

// Load writes the demo data through the normal write path, and waits until the views show it. It resumes an interrupted
// load, and refuses a deployment that has other data.
func Load(ctx context.Context, a *app.App) (Sample, error) {
	ctx = fitness.WithOrigin(ctx, fitness.Origin{Actor: Scope.Actor()})
	schools, err := loadSchools(ctx, a.Catalog)
	if err != nil {
		return Sample{}, err
	}
	campaigns, err := loadCampaigns(ctx, a.Campaigns)
	if err != nil {
		return Sample{}, err
	}
	for year, campaign := range campaigns {
		for i, school := range schools {
			_, err := a.Importer.WriteBatch(ctx, importer.Batch{
				Scope: Scope, Campaign: campaign.ID, School: school, RequestID: "demo", Rows: roster(i, year),
			})
			if apperr.ReasonOf(err) == fitness.ReasonCampaignLocked || campaign.State == fitness.StateHidden {
				break // a user of the demo has locked or hidden this campaign
			}
			if err != nil {
				return Sample{}, err
			}
		}
	}
	if newest := campaigns[years-1]; ledger.CheckOpen(newest) == nil {
		if err := addPendingWork(ctx, a, newest.ID, schools); err != nil {
			return Sample{}, err
		}
	}
	if err := a.Ledger.AwaitDelivery(ctx, 0, store.CampaignView, store.StudentView); err != nil {
		return Sample{}, err
	}
	return pickSample(ctx, a.Ledger, campaigns[years-1].ID, schools[0])
}

// pickSample picks the median student of the top grade, who has earlier results and room to improve.
func pickSample(ctx context.Context, l *ledger.Ledger, campaign fitness.CampaignID, school fitness.School) (Sample, error) {
	filter := store.CampaignFilter{Campaign: campaign, School: school.ID, Grade: schoolProfiles[0].lastGrade}
	cards, err := l.Scorecards(ctx, Scope, ledger.CampaignQuery{CampaignFilter: filter, Limit: classSize}, 0)
	if err != nil || len(cards) == 0 {
		return Sample{}, apperr.First(err, errors.New("the demo's students are gone; give it another --data directory"))
	}
	slices.SortFunc(cards, func(a, b fitness.Scorecard) int {
		return cmp.Compare(a.Result(fitness.TotalItem).Value, b.Result(fitness.TotalItem).Value)
	})
	return Sample{Campaign: campaign, School: school, Student: cards[len(cards)/2].ID.Student()}, nil
}

func loadSchools(ctx context.Context, catalog *store.Catalog) ([]fitness.School, error) {
	first, err := catalog.Schools(ctx, fitness.School{State: fitness.StateHidden}, 0, 1)
	if err != nil {
		return nil, err
	}
	campaigns, err := catalog.CampaignIDs(ctx)
	if err != nil {
		return nil, err
	}
	if isDemo := len(first) > 0 && first[0].Code == schoolProfiles[0].Code; !isDemo && len(first)+len(campaigns) > 0 {
		return nil, errors.New("this deployment has data of its own; give the demo another --data directory")
	}
	if len(first) == 0 {
		if err := addRegions(ctx, catalog); err != nil {
			return nil, err
		}
	}
	schools := make([]fitness.School, len(schoolProfiles))
	for i, profile := range schoolProfiles {
		if schools[i], err = catalog.SchoolByCode(ctx, profile.Code); apperr.IsKind(err, apperr.NotFound) {
			schools[i], err = catalog.AddSchool(ctx, profile.School)
		}
		if err != nil && apperr.ReasonOf(err) != fitness.ReasonSchoolHidden {
			return nil, err
		}
	}
	return schools, nil
}

// City is the region that contains the regions of all the demo's schools.
const City = "Demo City"

func addRegions(ctx context.Context, catalog *store.Catalog) error {
	for _, profile := range schoolProfiles {
		err := catalog.PlaceRegion(ctx, func(*fitness.RegionDirectory, []store.Job) (fitness.Region, error) {
			return fitness.Region{Name: profile.Region, Parent: City}, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// loadCampaigns returns a campaign for each year, oldest first, and creates any that are missing. Their ids start at 1.
func loadCampaigns(ctx context.Context, service *campaigns.Service) ([]fitness.Campaign, error) {
	loaded := make([]fitness.Campaign, years)
	for i := range loaded {
		var err error
		if loaded[i], err = service.Get(ctx, Scope, fitness.CampaignID(i+1)); apperr.IsKind(err, apperr.NotFound) {
			year := fitness.DateOf(time.Now()).AcademicYear() - (years - 1 - i)
			date := fitness.DateOf(time.Date(year, time.October, 15, 0, 0, 0, 0, time.UTC))
			loaded[i], err = service.Create(ctx, Scope, fmt.Sprintf("Autumn %d", year), date, "")
		}
		if err != nil {
			return nil, err
		}
	}
	return loaded, nil
}
