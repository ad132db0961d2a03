package reports

import (
	"context"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
)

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

// minComparisonSize returns the fewest students that the figures of a region or the campaign may reveal. It applies to teachers
// too, because those figures include other schools.
func (s *Service) minComparisonSize(v *view) int64 {
	if v.caller.CheckAll(scope.ListRecords) == nil {
		return 0
	}
	return s.minGroupSize
}

// withheldRanks has the schools, regions and campaign total of a ranking that the snapshot withholds.
type withheldRanks struct {
	// schools is keyed by region and school, and regions by region alone.
	schools, regions map[fitness.Placement]bool
	campaign         bool
}

func (s *Service) withheldInRanking(
	ctx context.Context, snapshot *Snapshot, v *view, query analytics.ResultQuery, schools []SchoolRank,
) (withheldRanks, error) {
	if s.minComparisonSize(v) == 0 || len(schools) == 0 {
		return withheldRanks{}, nil
	}
	pattern, err := s.pattern(ctx, snapshot, v, query.Item)
	ranked := make(map[fitness.Placement]bool, len(schools))
	for _, school := range schools {
		ranked[school.Placement] = true
	}
	by := func(dimensions analytics.Dimensions) map[fitness.Placement]bool {
		return pattern.Withheld(func(p fitness.Placement) (fitness.Placement, bool) {
			return groupBy(dimensions, p), matches(&query.Query, p) && ranked[groupIn(&query.Query, p)]
		})
	}
	return withheldRanks{by(query.GroupBy), by(analytics.ByRegion), len(by(0)) > 0}, err
}

// addComparisons sets each visible school's RegionFigures, and returns the campaign's figures. It omits a withheld total. Teachers
// and officers see their own schools whole, so it also omits a total if subtracting those would leave too few students.
func addComparisons(visible []SchoolRank, regions map[string]*Figures, campaign *Figures, minSize int64, withheld withheldRanks) *Figures {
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
		if regionSize := regions[region].size(); regionSize.minus(shown).tooSmall(minSize) || withheld.regions[fitness.Placement{Region: region}] {
			delete(regions, region)
		} else {
			shown = regionSize
		}
		remainder = remainder.minus(shown)
	}
	for i := range visible {
		visible[i].RegionFigures = regions[visible[i].Region]
	}
	if campaign.Scored() == 0 || remainder.tooSmall(minSize) || withheld.campaign {
		return nil
	}
	return campaign
}

// groupSize counts the students behind a group's figures. The mean is based on the measured students, and the rates are
// based on the scored students.
type groupSize struct{ students, measured, scored int64 }

func (f *Figures) size() groupSize {
	return groupSize{students: f.Measured + f.Zeros + f.Absent + f.Exempt + f.Deferred, measured: f.Measured, scored: f.Scored()}
}

func (s groupSize) plus(other groupSize) groupSize {
	return groupSize{s.students + other.students, s.measured + other.measured, s.scored + other.scored}
}

func (s groupSize) minus(other groupSize) groupSize {
	return groupSize{s.students - other.students, s.measured - other.measured, s.scored - other.scored}
}

// tooSmall reports whether any figure of the group would be based on fewer than minSize students.
func (s groupSize) tooSmall(minSize int64) bool {
	return s.students > 0 && (s.measured < minSize || s.scored > 0 && s.scored < minSize)
}
