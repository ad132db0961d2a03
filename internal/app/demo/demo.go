// Package demo fills a deployment with made-up schools and students.
package demo

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/app"
	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// Scope is the scope in which the demo is written.
var Scope = scope.System("demo")

const (
	years = 4
	// thisYear is the index of the newest year.
	thisYear = years - 1
)

// requestID lets a write that is sent again, after an interrupted load, return its first outcome.
const requestID = "demo"

var errForeignData = errors.New("this deployment has data of its own; give the demo another --data directory")

// schoolProfile describes a made-up school. advantage shifts its students' results, in standard deviations.
type schoolProfile struct {
	fitness.School
	firstGrade, lastGrade fitness.Grade
	advantage             float64
	// stage is how far the school has come in the newest campaign.
	stage stage
}

// These are indexes of schoolProfiles.
const (
	// teachersSchool is the school of the demo's accounts. It stays open to writes.
	teachersSchool = 0
	// returnedSchool has made its results up.
	returnedSchool = 3
)

var schoolProfiles = []schoolProfile{
	{fitness.School{Code: "DEMO-1", Name: "Riverside Middle School", Region: "North"}, 7, 9, 0.1, inProgress},
	{fitness.School{Code: "DEMO-2", Name: "Hilltop Primary School", Region: "North"}, 1, 6, 0.25, approved},
	{fitness.School{Code: "DEMO-3", Name: "Pine Valley High School", Region: "North"}, 10, 12, -0.15, submitted},
	{fitness.School{Code: "DEMO-4", Name: "Harbour Middle School", Region: "South"}, 7, 9, -0.3, returned},
	{fitness.School{Code: "DEMO-5", Name: "Lakeview Primary School", Region: "South"}, 1, 6, -0.05, notStarted},
	{fitness.School{Code: "DEMO-6", Name: "Orchard High School", Region: "South"}, 10, 12, 0.3, approved},
}

// Sample names a campaign, a school and a student that are good examples to show first.
type Sample struct {
	// Campaign is the newest campaign that is not a spot check.
	Campaign fitness.CampaignID
	School   fitness.School
	// Student has several years of results at that school.
	Student fitness.StudentID
}

// Load writes the demo data through the normal write path, and waits until the views show it. It resumes an interrupted
// load, leaves a finished one as its users have changed it, and refuses a deployment that has other data.
func Load(ctx context.Context, a *app.App) (Sample, error) {
	ctx = fitness.WithOrigin(ctx, fitness.Origin{Actor: Scope.Actor()})
	schools, err := loadSchools(ctx, a.Catalog)
	if err != nil {
		return Sample{}, err
	}
	l := &loader{App: a, schools: schools}
	finished, err := l.isFinished(ctx)
	if err == nil && !finished {
		err = l.load(ctx)
	}
	if err != nil {
		return Sample{}, err
	}
	if err := a.Ledger.AwaitDelivery(ctx, 0, store.CampaignView, store.StudentView); err != nil {
		return Sample{}, err
	}
	return pickSample(ctx, a.Ledger, campaignOf(thisYear), schools[teachersSchool])
}

// loader writes the demo. Each of its steps can be repeated.
type loader struct {
	*app.App
	// schools are in the order of schoolProfiles.
	schools []fitness.School
}

func (l *loader) load(ctx context.Context) error {
	for year := range years {
		if err := l.loadYear(ctx, year); err != nil {
			return err
		}
	}
	for _, step := range []func(context.Context) error{l.loadSpotCheck, l.loadSubmissions, l.addPendingWork} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// isFinished looks for the import that is the last step of a load. An earlier release's demo has none, and is known by a
// newest campaign that was not promoted.
func (l *loader) isFinished(ctx context.Context) (bool, error) {
	newest, err := l.Campaigns.Get(ctx, Scope, campaignOf(thisYear))
	if apperr.IsKind(err, apperr.NotFound) {
		return false, nil
	}
	if err != nil || newest.PromotedFrom == 0 {
		return true, err
	}
	imports, err := l.Jobs.List(ctx, Scope, jobs.Job{Kind: importer.Kind, School: l.schools[teachersSchool].ID}, 0, 1)
	return len(imports) > 0, err
}

// pickSample picks the median student of the top grade, who has earlier results and room to improve.
func pickSample(ctx context.Context, l *ledger.Ledger, campaign fitness.CampaignID, school fitness.School) (Sample, error) {
	filter := store.CampaignFilter{Campaign: campaign, School: school.ID, Grade: schoolProfiles[teachersSchool].lastGrade}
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
		return nil, errForeignData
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
