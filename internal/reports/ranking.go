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

	ranking := &Ranking{Page: page}
	regions, campaign := regionAndCampaignTotals(schools)
	hideSmallSchools(schools, page.MinGroupSize)
	ranking.RankedSchools = assignRanks(schools, metric)
	schools = slices.DeleteFunc(schools, func(school SchoolRank) bool {
		return v.caller.Check(scope.ReadReports, scope.Owner{Region: school.Region, School: school.School}) != nil
	})
	minSize := s.minGroupSize // applies to teachers too, because these totals include other schools
	if caller.CheckAll(scope.ListRecords) == nil {
		minSize = 0
	}
	// A teacher of some classes could subtract them from a total, and be left with another class.
	if !v.limitedToClasses() {
		ranking.Campaign = addComparisons(schools, regions, campaign, minSize)
	}
	schools = keepMatching(schools, v)
	page.Rows = schools[min(int(req.From.Offset), len(schools)):]
	if err := finishPage(ctx, s.catalog, page, req, func(row SchoolRank) fitness.SchoolID { return row.School }); err != nil {
		return nil, err
	}
	return ranking, s.addCompletion(ctx, page, v.query)
}

func (s *Service) addCompletion(ctx context.Context, page *Page[SchoolRank], query analytics.Query) error {
	rows, err := s.allCompletion(ctx, &page.Snapshot, query, page.MinGroupSize)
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

func regionAndCampaignTotals(schools []SchoolRank) (regions map[string]*Figures, campaign *Figures) {
	regions, campaign = map[string]*Figures{}, new(Figures)
	for _, school := range schools {
		if regions[school.Region] == nil {
			regions[school.Region] = new(Figures)
		}
		regions[school.Region].add(school.Figures)
		campaign.add(school.Figures)
	}
	return regions, campaign
}

// hideSmallSchools withholds the same schools as a report grouped by region and school.
func hideSmallSchools(schools []SchoolRank, minSize int64) {
	sizes := make([]sizedGroup, len(schools))
	for i, school := range schools {
		sizes[i] = sizedGroup{groupKey{Placement: school.Placement}, school.Figures.size()}
	}
	for i, hidden := range withhold(sizes, analytics.ByRegion|analytics.BySchool, minSize) {
		if hidden {
			schools[i].Figures = nil
		}
	}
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

// addComparisons sets each visible school's RegionFigures, and returns the campaign's figures. It omits a total if
// subtracting the other visible figures from that total would reveal a group that is too small.
func addComparisons(visible []SchoolRank, regions map[string]*Figures, campaign *Figures, minSize int64) *Figures {
	visibleByRegion := map[string]groupSize{}
	for _, school := range visible {
		var shown groupSize
		if school.Figures != nil {
			shown = school.Figures.size()
		}
		visibleByRegion[school.Region] = visibleByRegion[school.Region].plus(shown)
	}
	remainder := campaign.size()
	for region, shown := range visibleByRegion {
		if regionSize := regions[region].size(); regionSize.minus(shown).tooSmall(minSize) {
			delete(regions, region)
		} else {
			shown = regionSize
		}
		remainder = remainder.minus(shown)
	}
	for i := range visible {
		visible[i].RegionFigures = regions[visible[i].Region]
	}
	if campaign.Scored() == 0 || remainder.tooSmall(minSize) {
		return nil
	}
	return campaign
}
