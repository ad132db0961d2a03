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

// site is a made-up school. Its edge shifts its students' results, in standard deviations.
type site struct {
	fitness.School
	first, last fitness.Grade
	edge        float64
}

var sites = []site{
	{fitness.School{Code: "DEMO-1", Name: "Riverside Middle School", Region: "North"}, 7, 9, 0.1},
	{fitness.School{Code: "DEMO-2", Name: "Hilltop Primary School", Region: "North"}, 1, 6, 0.25},
	{fitness.School{Code: "DEMO-3", Name: "Pine Valley High School", Region: "North"}, 10, 12, -0.15},
	{fitness.School{Code: "DEMO-4", Name: "Harbour Middle School", Region: "South"}, 7, 9, -0.3},
	{fitness.School{Code: "DEMO-5", Name: "Lakeview Primary School", Region: "South"}, 1, 6, -0.05},
	{fitness.School{Code: "DEMO-6", Name: "Orchard High School", Region: "South"}, 10, 12, 0.3},
}

// Tour is where to start looking.
type Tour struct {
	// Campaign is the newest.
	Campaign fitness.CampaignID
	School   fitness.School
	// Student has several years of results at that school.
	Student fitness.StudentID
}

// Load writes the demo through the ordinary write path, and waits until the views show it.
// It finishes a load that was cut short, and refuses a deployment that has other data.
func Load(ctx context.Context, a *app.App) (Tour, error) {
	schools, err := loadSchools(ctx, a.Catalog)
	if err != nil {
		return Tour{}, err
	}
	campaigns, err := loadCampaigns(ctx, a.Campaigns)
	if err != nil {
		return Tour{}, err
	}
	for year, campaign := range campaigns {
		for i, school := range schools {
			_, err := a.Importer.WriteBatch(ctx, importer.Batch{
				Scope: Scope, Campaign: campaign.ID, School: school, RequestID: "demo", Rows: roster(i, year),
			})
			if apperr.ReasonOf(err) == fitness.ReasonCampaignLocked {
				break // someone has been trying things out
			}
			if err != nil {
				return Tour{}, err
			}
		}
	}
	if err := a.Ledger.AwaitDelivery(ctx, 0, store.CampaignView, store.StudentView); err != nil {
		return Tour{}, err
	}
	return planTour(ctx, a.Ledger, campaigns[years-1].ID, schools[0])
}

// planTour picks a middling student of the top grade, who has a history and room to improve.
func planTour(ctx context.Context, l *ledger.Ledger, campaign fitness.CampaignID, school fitness.School) (Tour, error) {
	filter := store.CampaignFilter{Campaign: campaign, School: school.ID, Grade: sites[0].last}
	cards, err := l.Scorecards(ctx, Scope, ledger.CampaignQuery{CampaignFilter: filter, Limit: classSize}, 0)
	if err != nil || len(cards) == 0 {
		return Tour{}, apperr.First(err, errors.New("the demo's students are gone; give it another --data directory"))
	}
	slices.SortFunc(cards, func(a, b fitness.Scorecard) int {
		return cmp.Compare(a.Result(fitness.TotalItem).Value, b.Result(fitness.TotalItem).Value)
	})
	return Tour{Campaign: campaign, School: school, Student: cards[len(cards)/2].ID.Student()}, nil
}

func loadSchools(ctx context.Context, catalog *store.Catalog) ([]fitness.School, error) {
	first, err := catalog.Schools(ctx, fitness.School{}, 0, 1)
	if err != nil {
		return nil, err
	}
	campaigns, err := catalog.CampaignIDs(ctx)
	if err != nil {
		return nil, err
	}
	if isDemo := len(first) > 0 && first[0].Code == sites[0].Code; !isDemo && len(first)+len(campaigns) > 0 {
		return nil, errors.New("this deployment has data of its own; give the demo another --data directory")
	}
	schools := make([]fitness.School, len(sites))
	for i, site := range sites {
		if schools[i], err = catalog.SchoolByCode(ctx, site.Code); apperr.IsKind(err, apperr.NotFound) {
			schools[i], err = catalog.AddSchool(ctx, site.School)
		}
		if err != nil {
			return nil, err
		}
	}
	return schools, nil
}

// loadCampaigns returns one for each year, oldest first. They are the deployment's first campaigns.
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
