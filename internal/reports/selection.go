package reports

import (
	"cmp"
	"context"
	"slices"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/reports/withholding"
)

// Selection applies a report's scope, filter, grouping and withholding to scorecards in memory. It is for a report that is
// not read from a snapshot.
type Selection struct {
	// MinGroupSize is the fewest students that a group must have for the caller to see it. 0 means no minimum.
	MinGroupSize int64

	query         analytics.Query
	regionParents map[string]string
}

// Select refuses a filter for a region, school or class that is outside the caller's scope.
func (s *Service) Select(ctx context.Context, caller scope.Scope, filter fitness.Placement, grouping Grouping) (*Selection, error) {
	v, err := s.viewOf(ctx, caller, filter)
	if err != nil {
		return nil, err
	}
	v.query.GroupBy = WithImplied(grouping.By)
	if grouping.Subregions {
		v.query.RegionRows = v.subregionRows()
	}
	return &Selection{MinGroupSize: s.minGroupSizeFor(v, v.filter), query: v.query, regionParents: v.regions.Parents}, nil
}

// Schools returns the only schools whose scorecards can be selected, or nil if any school's can.
func (s *Selection) Schools() (schools []fitness.SchoolID) {
	if school := s.query.Filter.School; school != 0 {
		return []fitness.SchoolID{school}
	}
	for _, area := range s.query.Within {
		if area.School == 0 {
			return nil
		}
		schools = append(schools, area.School)
	}
	slices.Sort(schools)
	return slices.Compact(schools)
}

// Includes reports whether a scorecard with this placement matches the filter and is in the caller's scope.
func (s *Selection) Includes(p fitness.Placement) bool { return matches(&s.query, p) }

// GroupOf returns the group of a scorecard with this placement. It has only the dimensions that are grouped by.
func (s *Selection) GroupOf(p fitness.Placement) fitness.Placement { return groupIn(&s.query, p) }

// Withheld returns the groups to hide from the caller. cells must be all of one item's cells in the campaign, whether or
// not they are selected, by class and always in the same order.
func (s *Selection) Withheld(cells []withholding.Cell) map[fitness.Placement]bool {
	cells = slices.DeleteFunc(slices.Clone(cells), func(c withholding.Cell) bool { return slices.Contains(s.query.WithoutSchools, c.School) })
	return withheldIn(&s.query, withholding.Decide(cells, &fitness.RegionTree{Parents: s.regionParents}, s.MinGroupSize).WithClasses(cells))
}

// matches reports whether a query reads the scorecards with this placement.
func matches(q *analytics.Query, p fitness.Placement) bool {
	inArea := func(area fitness.Area) bool {
		return slices.Contains(area.Regions, p.Region) || area.School == p.School && (area.Grade == 0 || area.Grade == p.Grade && area.Class == p.Class)
	}
	matching := fitness.Placement{
		Region: p.Region, School: cmp.Or(q.Filter.School, p.School),
		Grade: cmp.Or(q.Filter.Grade, p.Grade), Class: p.Class, Sex: cmp.Or(q.Filter.Sex, p.Sex),
	}
	if class, ok := q.Filter.SelectedClass(); ok {
		matching.Class = class
	}
	return p == matching && !slices.Contains(q.WithoutSchools, p.School) &&
		(len(q.Regions) == 0 || slices.Contains(q.Regions, p.Region)) && (len(q.Within) == 0 || slices.ContainsFunc(q.Within, inArea))
}

// groupIn returns the row of a query's answer that has the scorecards with this placement.
func groupIn(q *analytics.Query, p fitness.Placement) fitness.Placement {
	p.Region = cmp.Or(q.RegionRows[p.Region], p.Region)
	return groupBy(q.GroupBy, p)
}

// withheldIn returns the rows of a query's answer that a pattern withholds.
func withheldIn(q *analytics.Query, pattern withholding.Pattern) map[fitness.Placement]bool {
	return pattern.Withheld(func(p fitness.Placement) (fitness.Placement, bool) { return groupIn(q, p), matches(q, p) })
}

// groupBy returns a placement that has only the given dimensions.
func groupBy(dimensions analytics.Dimensions, p fitness.Placement) fitness.Placement {
	return fitness.Placement{
		Region: zeroUnlessGrouped(dimensions&analytics.ByRegion, p.Region), School: zeroUnlessGrouped(dimensions&analytics.BySchool, p.School),
		Grade: zeroUnlessGrouped(dimensions&analytics.ByGrade, p.Grade), Class: zeroUnlessGrouped(dimensions&analytics.ByClass, p.Class),
		Sex: zeroUnlessGrouped(dimensions&analytics.BySex, p.Sex),
	}
}

func zeroUnlessGrouped[T any](dimension analytics.Dimensions, value T) (kept T) {
	if dimension != 0 {
		kept = value
	}
	return kept
}
