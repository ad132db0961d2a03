package reports

import (
	"cmp"
	"context"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// Grouping selects how a report groups results into rows.
type Grouping struct {
	By     analytics.Dimensions
	ByItem bool
	// Subregions makes a grouping by region have a row for each region at one level of the tree, with all that is within it.
	Subregions bool
	// Item is the code of the only item to report. If it is empty and ByItem is false, the report covers only the total
	// score.
	Item string
	// Distribution asks for each row's Distribution.
	Distribution bool
}

// WithImplied adds school and grade to a grouping by class, because a class name is unique only within those.
func WithImplied(dimensions analytics.Dimensions) analytics.Dimensions {
	if dimensions&analytics.ByClass != 0 {
		dimensions |= analytics.BySchool | analytics.ByGrade
	}
	return dimensions
}

// Row has the figures of one item in one group.
type Row struct {
	fitness.Placement
	Item string
	// Figures is nil if the group is withheld, which protects the privacy of small groups.
	Figures *Figures
	// Distribution is set only if the request asked for it, and the group has scores and is not withheld.
	Distribution *Distribution
}

// Report returns a page of a campaign's figures within the caller's scope.
func (s *Service) Report(ctx context.Context, caller scope.Scope, req Request, grouping Grouping) (*Page[Row], error) {
	ctx, done, err := s.Admit(ctx, caller)
	if err != nil {
		return nil, err
	}
	defer done()
	page, v, err := startPage[Row](ctx, s, caller, req, grouping)
	if err != nil {
		return nil, err
	}
	query := analytics.ResultQuery{Query: v.query, Distribution: grouping.Distribution}
	query.Offset, query.Limit = int(req.From.Offset), req.PageSize+1
	if grouping.Item != "" || !grouping.ByItem {
		if query.Item, err = s.itemID(ctx, cmp.Or(grouping.Item, fitness.TotalCode)); err != nil {
			return nil, err
		}
	}
	var groups []analytics.ResultGroup
	if err := s.readResults(ctx, &page.Snapshot, query, func(group analytics.ResultGroup) { groups = append(groups, group) }); err != nil {
		return nil, err
	}
	placements := lists.Map(groups, func(group analytics.ResultGroup) fitness.Placement { return group.Placement })
	withheld := map[fitness.ItemID]map[fitness.Placement]bool{}
	for _, group := range groups {
		if _, isKnown := withheld[group.Item]; !isKnown {
			if withheld[group.Item], err = s.withheldGroups(ctx, &page.Snapshot, v, group.Item, page.MinGroupSize, placements); err != nil {
				return nil, err
			}
		}
		row := Row{Placement: group.Placement}
		if row.Item, err = s.itemCode(ctx, group.Item); err != nil {
			return nil, err
		}
		if !withheld[group.Item][group.Placement] {
			row.Figures = &Figures{group.Sums}
			if grouping.Distribution && row.Figures.Scored() > 0 {
				row.Distribution = distributionOf(&group, row.Figures.Scored())
			}
		}
		page.Rows = append(page.Rows, row)
	}
	return page, finishPage(ctx, s.catalog, page, req, func(row Row) fitness.SchoolID { return row.School })
}
