package reports

import (
	"context"
	"slices"
	"time"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/reports/withholding"
)

// A pattern depends only on its snapshot, item and regions, so it is never stale. A dashboard needs one for each item and each
// campaign of its trend, and a province's can take a few megabytes.
const (
	patternCacheSize = 48
	patternCacheTTL  = time.Hour
)

// enrolment stands for the scorecards themselves, where an item is expected. The completion report counts those.
const enrolment fitness.ItemID = 0

const byEverythingButClass = analytics.ByRegion | analytics.BySchool | analytics.ByGrade | analytics.BySex

// withheldGroups returns the groups of a view whose figures of an item are hidden from a caller who may not see groups under
// minSize. rows are the groups that will be looked up, or nil for any.
func (s *Service) withheldGroups(
	ctx context.Context, snapshot *Snapshot, v *view, item fitness.ItemID, minSize int64, rows []fitness.Placement,
) (map[fitness.Placement]bool, error) {
	if minSize == 0 {
		return nil, nil //nolint:nilnil // an empty set
	}
	pattern, err := s.pattern(ctx, snapshot, v, item)
	if err != nil {
		return nil, err
	}
	if v.query.NeedsClasses() {
		cells, err := s.readCells(ctx, snapshot, wholeGradesOf(v.query, rows), item)
		if err != nil {
			return nil, err
		}
		pattern = pattern.WithClasses(cells)
	}
	return withheldIn(&v.query, pattern), nil
}

// pattern decides what to withhold of an item, from the whole snapshot. Neither the caller nor the filter affects it.
func (s *Service) pattern(ctx context.Context, snapshot *Snapshot, v *view, item fitness.ItemID) (withholding.Pattern, error) {
	query := analytics.Query{GroupBy: byEverythingButClass, WithoutSchools: v.query.WithoutSchools}
	key := []any{baseOf(&snapshot.ReportSnapshot), snapshot.Layout, item, query, v.regions.Parents}
	return s.patterns.get(ctx, key, func(ctx context.Context) (withholding.Pattern, error) {
		cells, err := s.readCells(ctx, snapshot, query, item)
		return withholding.Decide(cells, v.regions, s.minGroupSize), err
	})
}

// wholeGradesOf returns a query for every class and sex of the grades that a query's rows have any part of.
func wholeGradesOf(query analytics.Query, rows []fitness.Placement) analytics.Query {
	whole := analytics.Query{
		GroupBy: byEverythingButClass | analytics.ByClass, Filter: fitness.Placement{School: query.Filter.School, Grade: query.Filter.Grade},
		Regions: query.Regions, WithoutSchools: query.WithoutSchools,
		Within: lists.Map(query.Within, func(a fitness.Area) fitness.Area { return fitness.Area{Regions: a.Regions, School: a.School} }),
	}
	schools := slices.Compact(lists.Map(rows, func(p fitness.Placement) fitness.SchoolID { return p.School }))
	if query.GroupBy&analytics.BySchool != 0 && len(schools) > 0 && len(schools) <= maxNamedSchools {
		whole.Within = areasOf(schools)
	}
	return whole
}

func (s *Service) readCells(ctx context.Context, snapshot *Snapshot, query analytics.Query, item fitness.ItemID) (cells []withholding.Cell, err error) {
	if item == enrolment {
		err = s.readCompletion(ctx, snapshot, query, func(group analytics.CompletionGroup) {
			cells = append(cells, withholding.Cell{Placement: group.Placement, Size: (&CompletionRow{CompletionGroup: group}).Enrolled()})
		})
	} else {
		err = s.readResults(ctx, snapshot, analytics.ResultQuery{Query: query, Item: item}, func(group analytics.ResultGroup) {
			cells = append(cells, cellOf(group))
		})
	}
	return cells, err
}

// cellOf sizes a group by its mean or its rates, whichever is based on fewer students.
func cellOf(group analytics.ResultGroup) withholding.Cell {
	if scored := (&Figures{group.Sums}).Scored(); scored > 0 {
		return withholding.Cell{Placement: group.Placement, Size: min(group.Measured, scored)}
	}
	return withholding.Cell{Placement: group.Placement, Size: group.Measured, Unscored: group.Measured > 0}
}
