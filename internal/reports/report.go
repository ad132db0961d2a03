package reports

import (
	"cmp"
	"context"
	"slices"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// Position is where a page starts. The zero Position is the start of the published snapshot.
type Position struct {
	Serial int64
	Offset uint32
}

// Request asks for one page about one campaign.
type Request struct {
	Campaign fitness.CampaignID
	// Filter keeps the scorecards that match each of its fields that is set.
	Filter   fitness.Placement
	From     Position
	PageSize int
}

// Page is one page of a report.
type Page[Row any] struct {
	Snapshot Snapshot
	Rows     []Row
	// Schools has the code and name that each row's school has today.
	Schools map[fitness.SchoolID]fitness.School
	// Next is nil on the last page.
	Next *Position
	// MinGroupSize is the size under which groups are withheld from the caller, or 0.
	MinGroupSize int64
}

// Grouping says how a report divides results.
type Grouping struct {
	By     analytics.Dimensions
	ByItem bool
	// Item is the code of the only item to report. Without it, a report that is not by item is about the total.
	Item string
	// Distribution asks for each row's Distribution.
	Distribution bool
}

// WithImplied adds the dimensions without which a class's name identifies no class.
func WithImplied(dimensions analytics.Dimensions) analytics.Dimensions {
	if dimensions&analytics.ByClass != 0 {
		dimensions |= analytics.BySchool | analytics.ByGrade
	}
	return dimensions
}

// Row is one item in one group.
type Row struct {
	fitness.Placement
	Item string
	// Figures is nil if the group is withheld.
	Figures *Figures
	// Distribution is set if it was asked for, and the group has scores to show.
	Distribution *Distribution
}

// Report returns a page of a campaign's figures, as far as the caller may see them.
func (s *Service) Report(ctx context.Context, caller scope.Scope, r Request, g Grouping) (*Page[Row], error) {
	page, all, err := begin[Row](ctx, s, caller, r, g.By)
	if err != nil {
		return nil, err
	}
	query := analytics.ResultQuery{Query: all}
	if g.Item != "" || !g.ByItem {
		if query.Item, err = s.itemID(ctx, cmp.Or(g.Item, fitness.TotalCode)); err != nil {
			return nil, err
		}
	}
	var sizes []sizedGroup
	if page.MinGroupSize > 0 {
		// What is withheld depends on every group, and not on how the report is paged.
		err := s.results(ctx, &page.Snapshot, query, func(group analytics.ResultGroup) {
			sizes = append(sizes, sizedGroup{groupKey{group.Placement, group.Item}, (&Figures{group.Sums}).size()})
		})
		if err != nil {
			return nil, err
		}
	}
	hidden := withhold(sizes, all.GroupBy, page.MinGroupSize)

	query.Offset, query.Limit, query.Distribution = int(r.From.Offset), r.PageSize+1, g.Distribution
	var items []fitness.ItemID
	err = s.results(ctx, &page.Snapshot, query, func(group analytics.ResultGroup) {
		row := Row{Placement: group.Placement}
		if page.MinGroupSize == 0 || !hidden[query.Offset+len(page.Rows)] {
			row.Figures = &Figures{group.Sums}
			if g.Distribution && row.Figures.Scored() > 0 {
				row.Distribution = distributionOf(&group, row.Figures.Scored())
			}
		}
		page.Rows, items = append(page.Rows, row), append(items, group.Item)
	})
	if err == nil {
		err = finishPage(ctx, s.catalog, page, r, func(row Row) fitness.SchoolID { return row.School })
	}
	for i := 0; i < len(page.Rows) && err == nil; i++ {
		page.Rows[i].Item, err = s.itemCode(ctx, items[i])
	}
	return page, err
}

// CompletionRow counts the scorecards of one group. If it is withheld, the counts are zero.
type CompletionRow struct {
	analytics.CompletionGroup
	Withheld bool
}

// Enrolled is the number of scorecards.
func (r *CompletionRow) Enrolled() int64 { return r.Complete + r.Incomplete + r.Absent + r.Exempt }

// Rate is the share of scorecards that have nothing left to record.
func (r *CompletionRow) Rate() *float64 { return ratio(r.Enrolled()-r.Incomplete, r.Enrolled()) }

// Completion returns a page of a campaign's completion, as far as the caller may see it.
func (s *Service) Completion(ctx context.Context, caller scope.Scope, r Request, g Grouping) (*Page[CompletionRow], error) {
	if g.ByItem {
		return nil, apperr.InvalidField("group_by", "completion counts whole scorecards, so it cannot be grouped by item")
	}
	page, query, err := begin[CompletionRow](ctx, s, caller, r, g.By)
	if err != nil {
		return nil, err
	}
	var sizes []sizedGroup
	if page.MinGroupSize > 0 {
		err := s.completion(ctx, &page.Snapshot, query, func(group analytics.CompletionGroup) {
			enrolled := (&CompletionRow{CompletionGroup: group}).Enrolled()
			sizes = append(sizes, sizedGroup{groupKey{Placement: group.Placement}, size{students: enrolled, measured: enrolled}})
		})
		if err != nil {
			return nil, err
		}
	}
	hidden := withhold(sizes, query.GroupBy, page.MinGroupSize)

	query.Offset, query.Limit = int(r.From.Offset), r.PageSize+1
	err = s.completion(ctx, &page.Snapshot, query, func(group analytics.CompletionGroup) {
		withheld := page.MinGroupSize > 0 && hidden[query.Offset+len(page.Rows)]
		if withheld {
			group = analytics.CompletionGroup{Placement: group.Placement}
		}
		page.Rows = append(page.Rows, CompletionRow{group, withheld})
	})
	if err != nil {
		return nil, err
	}
	return page, finishPage(ctx, s.catalog, page, r, func(row CompletionRow) fitness.SchoolID { return row.School })
}

// begin returns an empty page, and the query for all of the report's groups within the caller's scope.
func begin[Row any](ctx context.Context, s *Service, caller scope.Scope, r Request, by analytics.Dimensions) (*Page[Row], analytics.Query, error) {
	filter, err := scoped(caller, r.Filter)
	if err != nil {
		return nil, analytics.Query{}, err
	}
	snapshot, err := s.snapshot(ctx, r.Campaign, r.From.Serial)
	return &Page[Row]{Snapshot: snapshot, MinGroupSize: s.minGroupSizeFor(caller)}, analytics.Query{GroupBy: WithImplied(by), Filter: filter}, err
}

// scoped narrows a filter to the caller's school or region, and refuses a filter that names another.
func scoped(caller scope.Scope, filter fitness.Placement) (_ fitness.Placement, err error) {
	filter.Region, filter.School, err = caller.RegionAndSchoolFilter(scope.ReadReports, filter.Region, filter.School)
	return filter, err
}

// minGroupSizeFor returns the size under which groups in the caller's scope are withheld, or 0.
// Nothing is withheld from a caller who can list the scorecards that their reports count.
func (s *Service) minGroupSizeFor(caller scope.Scope) int64 {
	if caller.Require(scope.ListRecords) == nil {
		return 0
	}
	return s.minGroupSize
}

// finishPage drops the rows beyond the page's size, and looks up the schools of those that remain.
func finishPage[Row any](ctx context.Context, catalog directory, page *Page[Row], r Request, schoolOf func(Row) fitness.SchoolID) (err error) {
	if len(page.Rows) > r.PageSize {
		page.Rows, page.Next = page.Rows[:r.PageSize], &Position{page.Snapshot.Serial, r.From.Offset + uint32(r.PageSize)}
	}
	ids := slices.DeleteFunc(lists.Map(page.Rows, schoolOf), func(id fitness.SchoolID) bool { return id == 0 })
	page.Schools, err = catalog.SchoolsByID(ctx, slices.Compact(ids))
	return err
}
