package reports

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// Position is where a page starts. The zero Position is the start of the published snapshot.
type Position struct {
	Serial int64
	Offset uint32
	// View is a checksum of the grants and the nesting of regions that the offset was counted under.
	View uint32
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

	viewChecksum uint32
}

// startPage returns an empty page, and the view whose query selects all of the report's groups within the caller's scope.
func startPage[Row any](ctx context.Context, s *Service, caller scope.Scope, req Request, grouping Grouping) (*Page[Row], *view, error) {
	v, err := s.viewOf(ctx, caller, req.Filter)
	if err != nil {
		return nil, nil, err
	}
	v.query.GroupBy = WithImplied(grouping.By)
	if grouping.Subregions {
		v.query.RegionRows = v.subregionRows()
	}
	page := &Page[Row]{MinGroupSize: s.minGroupSizeFor(v, v.filter)}
	if page.viewChecksum, err = v.checksum(); err != nil {
		return nil, nil, err
	}
	if req.From != (Position{}) && req.From.View != page.viewChecksum {
		return nil, nil, apperr.Errorf(apperr.Conflict, "SNAPSHOT_EXPIRED", "the regions or your access have changed since this report began; start again from the first page")
	}
	page.Snapshot, err = s.snapshot(ctx, req.Campaign, req.From.Serial)
	return page, v, err
}

// finishPage cuts the rows to the page size, sets the next position, and looks up the rows' schools.
func finishPage[Row any](ctx context.Context, catalog lookups, page *Page[Row], req Request, schoolOf func(Row) fitness.SchoolID) (err error) {
	if len(page.Rows) > req.PageSize {
		page.Rows, page.Next = page.Rows[:req.PageSize], &Position{page.Snapshot.Serial, req.From.Offset + uint32(req.PageSize), page.viewChecksum}
	}
	ids := slices.DeleteFunc(lists.Map(page.Rows, schoolOf), func(id fitness.SchoolID) bool { return id == 0 })
	page.Schools, err = catalog.SchoolsByID(ctx, slices.Compact(ids))
	return err
}
