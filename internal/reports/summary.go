package reports

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// maxSummaryRows lets a summary be one message. It has no pages, so that its totals always belong to its rows.
const maxSummaryRows = 10_000

// Summary is a table of a region or a school, for the authority above it.
type Summary struct {
	Campaign fitness.Campaign
	Snapshot Snapshot
	// Coverage is the filter, with the caller's own region or school where the filter leaves that open.
	Coverage fitness.Placement
	// Partial is true if the caller's scope may leave out part of Coverage.
	Partial bool
	// By is what each row is. ByRegion stands for subregions.
	By    analytics.Dimensions
	Rows  []SummaryRow
	Total SummaryRow
	// Schools has the school of each row, and that of Coverage.
	Schools map[fitness.SchoolID]fitness.School
	// MinGroupSize is the fewest students that a group must have for the caller to see it. 0 means no minimum.
	MinGroupSize int64
}

// SummaryRow counts a group's scorecards, and has the figures of their total scores. A withheld row has only zeros.
type SummaryRow struct {
	CompletionRow
	Totals Figures
}

// Summary returns a row for each group, and their total. by is one of ByRegion, BySchool, ByGrade and ByClass, or 0 for
// the level below what the summary covers.
func (s *Service) Summary(
	ctx context.Context, caller scope.Scope, campaign fitness.CampaignID, filter fitness.Placement, by analytics.Dimensions,
) (*Summary, error) {
	ctx, done, err := s.Admit(ctx, caller)
	if err != nil {
		return nil, err
	}
	defer done()
	v, err := s.viewOf(ctx, caller, filter)
	if err != nil {
		return nil, err
	}
	summary := &Summary{MinGroupSize: s.minGroupSizeFor(v, v.filter)}
	summary.Coverage, summary.Partial = v.coverage()
	if by == analytics.ByClass && summary.Coverage.School == 0 {
		return nil, apperr.InvalidField("group_by", "a summary by class needs a single school")
	}
	if summary.Campaign, err = s.catalog.Campaign(ctx, campaign); err != nil {
		return nil, err
	}
	if summary.Snapshot, err = s.snapshot(ctx, campaign, 0); err != nil {
		return nil, err
	}
	schools, err := s.expectedSchools(ctx, v, campaign, summary.Coverage)
	if err != nil {
		return nil, err
	}
	subregions := v.subregionRows()
	regions := regionsOf(schools, subregions)
	summary.By = cmp.Or(by, defaultSummaryRows(summary.Coverage, len(regions)))

	var expected []fitness.Placement
	switch v.query.GroupBy = WithImplied(summary.By); summary.By {
	case analytics.ByRegion:
		v.query.RegionRows, expected = subregions, regions
	case analytics.BySchool:
		v.query.GroupBy, expected = analytics.ByRegion|analytics.BySchool, schools
	}
	if err := s.readSummary(ctx, summary, v); err != nil {
		return nil, err
	}
	if len(summary.Rows) == 0 && len(schools) == 0 {
		if err := s.checkCoverageExists(ctx, v, summary.Coverage); err != nil {
			return nil, err
		}
	}
	if summary.addEmptyRows(expected); len(summary.Rows) > maxSummaryRows {
		return nil, apperr.Errorf(apperr.Exhausted, apperr.ReasonLimit,
			"a summary can have at most %d rows; choose a smaller region, or group by subregion", maxSummaryRows)
	}
	return summary, s.nameAndSortRows(ctx, summary)
}

func defaultSummaryRows(coverage fitness.Placement, regions int) analytics.Dimensions {
	switch {
	case coverage.School != 0:
		return analytics.ByGrade
	case regions > 1:
		return analytics.ByRegion
	}
	return analytics.BySchool
}

// readSummary fills in the groups that have scorecards, and their total.
func (s *Service) readSummary(ctx context.Context, summary *Summary, v *view) error {
	counts, err := s.completionRows(ctx, &summary.Snapshot, v, 0)
	if err != nil {
		return err
	}
	totals := map[fitness.Placement]Figures{}
	err = s.readResults(ctx, &summary.Snapshot, analytics.ResultQuery{Query: v.query, Item: fitness.TotalItem}, func(group analytics.ResultGroup) {
		totals[group.Placement] = Figures{group.Sums}
	})
	if err != nil {
		return err
	}
	withheld, err := s.withheldInSummary(ctx, summary, v)
	if err != nil {
		return err
	}
	total := &summary.Total
	for _, count := range counts {
		row := SummaryRow{count, totals[count.Placement]}
		total.add(&row.CompletionRow)
		total.Totals.add(&row.Totals)
		row.withholdIf(withheld[count.Placement])
		summary.Rows = append(summary.Rows, row)
	}
	ungrouped := *v
	ungrouped.query.GroupBy = 0
	withheld, err = s.withheldInSummary(ctx, summary, &ungrouped)
	total.withholdIf(len(withheld) > 0)
	return err
}

// withheldInSummary returns each group that the completion report or the report of total scores withholds. So a summary shows
// nothing that they do not.
func (s *Service) withheldInSummary(ctx context.Context, summary *Summary, v *view) (map[fitness.Placement]bool, error) {
	all := map[fitness.Placement]bool{}
	for _, item := range []fitness.ItemID{enrolment, fitness.TotalItem} {
		withheld, err := s.withheldGroups(ctx, &summary.Snapshot, v, item, summary.MinGroupSize, nil)
		if err != nil {
			return nil, err
		}
		maps.Copy(all, withheld)
	}
	return all, nil
}

func (r *SummaryRow) withholdIf(withheld bool) {
	if r.Withheld = withheld; withheld {
		*r = SummaryRow{CompletionRow: r.hideIfWithheld()}
	}
}

// addEmptyRows adds a row of zeros for each expected region or school that has no row.
func (s *Summary) addEmptyRows(expected []fitness.Placement) {
	// A school's scorecards can be under a region that it has left.
	identity := func(p fitness.Placement) fitness.Placement { return groupBy(s.By, p) }
	present := map[fitness.Placement]bool{}
	for _, row := range s.Rows {
		present[identity(row.Placement)] = true
	}
	for _, group := range expected {
		if !present[identity(group)] {
			var row SummaryRow
			row.Placement = group
			s.Rows = append(s.Rows, row)
		}
	}
}

func (s *Service) nameAndSortRows(ctx context.Context, summary *Summary) (err error) {
	ids := []fitness.SchoolID{summary.Coverage.School}
	for _, row := range summary.Rows {
		ids = append(ids, row.School)
	}
	if summary.Schools, err = s.catalog.SchoolsByID(ctx, slices.Compact(ids)); err != nil {
		return err
	}
	// Grades and classes are already in order, and have one school.
	slices.SortStableFunc(summary.Rows, func(a, b SummaryRow) int {
		return cmp.Or(cmp.Compare(summary.Schools[a.School].Code, summary.Schools[b.School].Code), cmp.Compare(a.Region, b.Region))
	})
	return nil
}
