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
	*Page[Standing]
	// RankedSchools is how many schools of the campaign are ranked.
	RankedSchools int
	// Campaign is nil if it would give a small group away, or there are no scores.
	Campaign *Figures
}

// Standing is one school's place in a ranking.
type Standing struct {
	// Placement has the school and its region.
	fitness.Placement
	// Figures is nil if the school is withheld. It then has no ranks.
	Figures          *Figures
	Rank, RegionRank int
	// RegionSchools is how many schools of the region are ranked.
	RegionSchools int
	// RegionFigures is nil if it would give a small group away.
	RegionFigures *Figures
}

// Ranking ranks every school that has scores for an item, and returns those that the caller may see.
// The filter's grade and sex choose the students; its region and school choose only the rows.
func (s *Service) Ranking(ctx context.Context, caller scope.Scope, r Request, item string, metric Metric) (*Ranking, error) {
	if r.Filter.Class != "" {
		return nil, apperr.InvalidField("filter.class_name", "schools cannot be ranked by one class")
	}
	page, shown, err := begin[Standing](ctx, s, caller, r, analytics.ByRegion|analytics.BySchool)
	if err != nil {
		return nil, err
	}
	query := analytics.ResultQuery{Query: shown}
	query.Filter.Region, query.Filter.School = "", 0
	if query.Item, err = s.itemID(ctx, item); err != nil {
		return nil, err
	}
	var schools []Standing
	err = s.results(ctx, &page.Snapshot, query, func(group analytics.ResultGroup) {
		if figures := (&Figures{group.Sums}); figures.Scored() > 0 {
			schools = append(schools, Standing{Placement: group.Placement, Figures: figures})
		}
	})
	if err != nil {
		return nil, err
	}

	ranking := &Ranking{Page: page}
	regions, campaign := totals(schools)
	hideSmallSchools(schools, page.MinGroupSize)
	ranking.RankedSchools = rank(schools, metric)
	schools = slices.DeleteFunc(schools, func(school Standing) bool {
		return caller.Check(scope.ReadReports, scope.Owner{Region: school.Region, School: school.School}) != nil
	})
	least := s.minGroupSize // a teacher, too, sees other schools only in aggregates
	if caller.CheckAll(scope.ListRecords) == nil {
		least = 0
	}
	ranking.Campaign = compare(schools, regions, campaign, least)
	schools = keepMatching(schools, shown.Filter)
	page.Rows = schools[min(int(r.From.Offset), len(schools)):]
	return ranking, finishPage(ctx, s.catalog, page, r, func(row Standing) fitness.SchoolID { return row.School })
}

func totals(schools []Standing) (regions map[string]*Figures, campaign *Figures) {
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

// hideSmallSchools withholds just what a report by region and school would.
func hideSmallSchools(schools []Standing, least int64) {
	sizes := make([]sizedGroup, len(schools))
	for i, school := range schools {
		sizes[i] = sizedGroup{groupKey{Placement: school.Placement}, school.Figures.size()}
	}
	for i, hidden := range withhold(sizes, analytics.ByRegion|analytics.BySchool, least) {
		if hidden {
			schools[i].Figures = nil
		}
	}
}

// rank sorts and numbers the schools, and returns how many are ranked. Those that are withheld take
// no place, since a gap would tell where they stand.
func rank(schools []Standing, metric Metric) int {
	value := func(school *Standing) float64 {
		if school.Figures == nil {
			return -1
		}
		return *metric(school.Figures)
	}
	slices.SortStableFunc(schools, func(a, b Standing) int { return cmp.Compare(value(&b), value(&a)) })
	var campaign ladder
	regions := map[string]ladder{}
	for i := 0; i < len(schools) && schools[i].Figures != nil; i++ {
		school := &schools[i]
		campaign = campaign.with(value(school))
		regions[school.Region] = regions[school.Region].with(value(school))
		school.Rank, school.RegionRank = campaign.rank, regions[school.Region].rank
	}
	for i := range schools {
		schools[i].RegionSchools = regions[schools[i].Region].count
	}
	return campaign.count
}

// ladder hands out ranks to falling values: 1, 2, 2, 4.
type ladder struct {
	count, rank int
	last        float64
}

func (l ladder) with(value float64) ladder {
	if l.count++; l.rank == 0 || value != l.last {
		l.rank, l.last = l.count, value
	}
	return l
}

func keepMatching(schools []Standing, filter fitness.Placement) []Standing {
	return slices.DeleteFunc(schools, func(school Standing) bool {
		return filter.Region != "" && school.Region != filter.Region || filter.School != 0 && school.School != filter.School
	})
}

// compare gives each school its region's figures, and returns the campaign's. It leaves out any from
// which the caller could subtract all else that they see, and be left with a group that is too small.
func compare(visible []Standing, regions map[string]*Figures, campaign *Figures, least int64) *Figures {
	known := map[string]size{}
	for _, school := range visible {
		var shown size
		if school.Figures != nil {
			shown = school.Figures.size()
		}
		known[school.Region] = known[school.Region].plus(shown)
	}
	rest := campaign.size()
	for region, shown := range known {
		if whole := regions[region].size(); whole.minus(shown).tooSmall(least) {
			delete(regions, region)
		} else {
			shown = whole
		}
		rest = rest.minus(shown)
	}
	for i := range visible {
		visible[i].RegionFigures = regions[visible[i].Region]
	}
	if campaign.Scored() == 0 || rest.tooSmall(least) {
		return nil
	}
	return campaign
}
