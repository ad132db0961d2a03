package reports

import (
	"cmp"
	"context"
	"slices"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Metric is a figure that schools can be ranked by, such as [Figures.PassRate].
type Metric func(*Figures) *float64

// Ranking is a page of schools, best first.
type Ranking struct {
	*Page[SchoolRank]
	// RankedSchools is the number of ranked schools in the whole campaign.
	RankedSchools int
	// Campaign has the whole campaign's figures. It is nil if there are no scores, or if it would reveal a small group.
	Campaign *Figures
}

// SchoolRank is one school's row in a ranking.
type SchoolRank struct {
	// Placement has the school and its region.
	fitness.Placement
	// Figures is nil if the school is withheld. A withheld school has no ranks.
	Figures          *Figures
	Rank, RegionRank int
	// RegionSchools is the number of ranked schools in the region.
	RegionSchools int
	// RegionFigures is nil if it would reveal a small group.
	RegionFigures *Figures
	// Completion has no counts if the school is withheld, here or in the completion report.
	Completion CompletionRow
}

// Ranking ranks every school that has scores for an item, and returns the schools that the caller may see. The filter's
// grade and sex select which students count. Its region and school select which rows are returned, and do not affect
// the ranks.
func (s *Service) Ranking(ctx context.Context, caller scope.Scope, req Request, item string, metric Metric) (*Ranking, error) {
	ctx, done, err := s.Admit(ctx, caller)
	if err != nil {
		return nil, err
	}
	defer done()
	if req.Filter.Class != "" {
		return nil, apperr.InvalidField("filter.class_name", "schools cannot be ranked by one class")
	}
	page, v, err := startPage[SchoolRank](ctx, s, caller, req, Grouping{By: analytics.ByRegion | analytics.BySchool})
	if err != nil {
		return nil, err
	}
	// The comparisons depend on every school that the caller may see, so the filter cannot lower the minimum.
	page.MinGroupSize = s.minGroupSizeFor(v, fitness.Placement{})
	query := analytics.ResultQuery{Query: v.query}
	query.Regions, query.Within, query.Filter.School = nil, nil, 0
	if query.Item, err = s.itemID(ctx, item); err != nil {
		return nil, err
	}
	var schools []SchoolRank
	err = s.readResults(ctx, &page.Snapshot, query, func(group analytics.ResultGroup) {
		if figures := (&Figures{group.Sums}); figures.Scored() > 0 {
			schools = append(schools, SchoolRank{Placement: group.Placement, Figures: figures})
		}
	})
	if err != nil {
		return nil, err
	}
	withheld, err := s.withheldInRanking(ctx, &page.Snapshot, v, query, schools)
	if err != nil {
		return nil, err
	}

	ranking := &Ranking{Page: page}
	regions, campaign := regionAndCampaignTotals(schools)
	for i := range schools {
		if page.MinGroupSize > 0 && withheld.schools[schools[i].Placement] {
			schools[i].Figures = nil
		}
	}
	ranking.RankedSchools = assignRanks(schools, metric)
	schools = slices.DeleteFunc(schools, func(school SchoolRank) bool {
		return v.caller.Check(scope.ReadReports, scope.Owner{Region: school.Region, School: school.School}) != nil
	})
	// A teacher of some classes could subtract them from a total, and be left with another class.
	if !v.limitedToClasses() {
		ranking.Campaign = addComparisons(schools, regions, campaign, s.minComparisonSize(v), withheld)
	}
	schools = keepMatching(schools, v)
	page.Rows = schools[min(int(req.From.Offset), len(schools)):]
	if err := finishPage(ctx, s.catalog, page, req, func(row SchoolRank) fitness.SchoolID { return row.School }); err != nil {
		return nil, err
	}
	return ranking, s.addCompletion(ctx, page, v)
}

func (s *Service) addCompletion(ctx context.Context, page *Page[SchoolRank], v *view) error {
	rows, err := s.completionRows(ctx, &page.Snapshot, v, page.MinGroupSize)
	bySchool := make(map[fitness.Placement]CompletionRow, len(rows))
	for _, row := range rows {
		bySchool[row.Placement] = row.hideIfWithheld()
	}
	for i, school := range page.Rows {
		if school.Figures != nil {
			page.Rows[i].Completion = bySchool[school.Placement]
		}
	}
	return err
}

// assignRanks sorts and ranks the schools, and returns how many are ranked. Withheld schools are skipped, because a gap
// in the ranks would reveal their position.
func assignRanks(schools []SchoolRank, metric Metric) int {
	value := func(school *SchoolRank) float64 {
		if school.Figures == nil {
			return -1
		}
		return *metric(school.Figures)
	}
	slices.SortStableFunc(schools, func(a, b SchoolRank) int { return cmp.Compare(value(&b), value(&a)) })
	var campaign rankCounter
	regions := map[string]rankCounter{}
	for i := 0; i < len(schools) && schools[i].Figures != nil; i++ {
		school := &schools[i]
		campaign = campaign.next(value(school))
		regions[school.Region] = regions[school.Region].next(value(school))
		school.Rank, school.RegionRank = campaign.rank, regions[school.Region].rank
	}
	for i := range schools {
		schools[i].RegionSchools = regions[schools[i].Region].count
	}
	return campaign.count
}

// rankCounter ranks values that arrive in descending order. Equal values share a rank, as in 1, 2, 2, 4.
type rankCounter struct {
	count, rank int
	last        float64
}

func (c rankCounter) next(value float64) rankCounter {
	if c.count++; c.rank == 0 || value != c.last {
		c.rank, c.last = c.count, value
	}
	return c
}

func keepMatching(schools []SchoolRank, v *view) []SchoolRank {
	return slices.DeleteFunc(schools, func(school SchoolRank) bool {
		return v.filter.Region != "" && !v.regions.Contains(v.filter.Region, school.Region) || v.filter.School != 0 && school.School != v.filter.School
	})
}
