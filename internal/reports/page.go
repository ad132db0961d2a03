package reports

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// Position is where a page starts. The zero Position is the start of the published snapshot.
type Position struct {
	Serial int64
	Offset uint32
}

// Request selects one page of a campaign's report.
type Request struct {
	Campaign fitness.CampaignID
	// Filter selects the scorecards that match all of its non-zero fields.
	Filter   fitness.Placement
	From     Position
	PageSize int
}

// Page is one page of a report.
type Page[Row any] struct {
	Snapshot Snapshot
	Rows     []Row
	// Schools has the current code and name of each row's school.
	Schools map[fitness.SchoolID]fitness.School
	// Next is nil on the last page.
	Next *Position
	// MinGroupSize is the fewest students that a group must have for the caller to see it. 0 means no minimum.
	MinGroupSize int64
}

// startPage returns an empty page, and the query for all of the report's groups within the caller's scope.
func startPage[Row any](ctx context.Context, s *Service, caller scope.Scope, req Request, groupBy analytics.Dimensions) (*Page[Row], analytics.Query, error) {
	query, err := s.scopedQuery(ctx, caller, req.Filter)
	if err != nil {
		return nil, analytics.Query{}, err
	}
	query.GroupBy = WithImplied(groupBy)
	snapshot, err := s.snapshot(ctx, req.Campaign, req.From.Serial)
	return &Page[Row]{Snapshot: snapshot, MinGroupSize: s.minGroupSizeFor(caller)}, query, err
}

// scopedQuery narrows a filter to the caller's school or region, and leaves out hidden schools. It refuses a filter for
// any other school or region.
func (s *Service) scopedQuery(ctx context.Context, caller scope.Scope, filter fitness.Placement) (_ analytics.Query, err error) {
	if filter.Region, err = s.catalog.RegionSpelling(ctx, filter.Region); err != nil {
		return analytics.Query{}, err
	}
	if filter.Region, filter.School, err = caller.RegionAndSchoolFilter(scope.ReadReports, filter.Region, filter.School); err != nil {
		return analytics.Query{}, err
	}
	hidden, err := s.catalog.HiddenSchools(ctx)
	return analytics.Query{Filter: filter, WithoutSchools: hidden}, err
}

// minGroupSizeFor returns the fewest students that a group must have for the caller to see it. It returns 0 for a
// caller who may list the scorecards anyway.
func (s *Service) minGroupSizeFor(caller scope.Scope) int64 {
	if caller.Require(scope.ListRecords) == nil {
		return 0
	}
	return s.minGroupSize
}

// finishPage cuts the rows to the page size, sets the next position, and looks up the rows' schools.
func finishPage[Row any](ctx context.Context, catalog lookups, page *Page[Row], req Request, schoolOf func(Row) fitness.SchoolID) (err error) {
	if len(page.Rows) > req.PageSize {
		page.Rows, page.Next = page.Rows[:req.PageSize], &Position{page.Snapshot.Serial, req.From.Offset + uint32(req.PageSize)}
	}
	ids := slices.DeleteFunc(lists.Map(page.Rows, schoolOf), func(id fitness.SchoolID) bool { return id == 0 })
	page.Schools, err = catalog.SchoolsByID(ctx, slices.Compact(ids))
	return err
}
