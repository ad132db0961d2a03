package reports

import (
	"context"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// LowCompletionPercent is the completion rate below which a group is marked. The students who are still to test may differ
// from the others, so such a group's figures are not comparable.
const LowCompletionPercent = 90

// CompletionRow counts the scorecards of one group. The counts of a withheld group are zero.
type CompletionRow struct {
	analytics.CompletionGroup
	Withheld bool
}

// Enrolled is the number of scorecards.
func (r *CompletionRow) Enrolled() int64 { return r.finished() + r.Incomplete + r.Deferred }

// finished is the number of scorecards that have nothing left to record.
func (r *CompletionRow) finished() int64 { return r.Complete + r.Absent + r.Exempt }

// Rate is the share of scorecards that have nothing left to record.
func (r *CompletionRow) Rate() *float64 { return ratio(r.finished(), r.Enrolled()) }

// Low reports whether Rate is below LowCompletionPercent.
func (r *CompletionRow) Low() bool { return 100*r.finished() < LowCompletionPercent*r.Enrolled() }

func (r *CompletionRow) add(other *CompletionRow) {
	r.Complete, r.Incomplete = r.Complete+other.Complete, r.Incomplete+other.Incomplete
	r.Absent, r.Exempt, r.Deferred = r.Absent+other.Absent, r.Exempt+other.Exempt, r.Deferred+other.Deferred
}

func (r *CompletionRow) size() groupSize {
	return groupSize{students: r.Enrolled(), measured: r.Enrolled()}
}

// hideIfWithheld returns the row as the caller may see it.
func (r *CompletionRow) hideIfWithheld() CompletionRow {
	if r.Withheld {
		return CompletionRow{analytics.CompletionGroup{Placement: r.Placement}, true}
	}
	return *r
}

// allCompletion returns every group of a query, and marks those to withhold. It leaves their counts in place.
func (s *Service) allCompletion(ctx context.Context, snapshot *Snapshot, query analytics.Query, minSize int64) (rows []CompletionRow, err error) {
	var sizes []sizedGroup
	err = s.readCompletion(ctx, snapshot, query, func(group analytics.CompletionGroup) {
		row := CompletionRow{CompletionGroup: group}
		rows, sizes = append(rows, row), append(sizes, sizedGroup{groupKey{Placement: group.Placement}, row.size()})
	})
	for i, withheld := range withhold(sizes, query.GroupBy, minSize) {
		rows[i].Withheld = withheld
	}
	return rows, err
}

// Completion returns a page of a campaign's scorecard counts within the caller's scope.
func (s *Service) Completion(ctx context.Context, caller scope.Scope, req Request, grouping Grouping) (*Page[CompletionRow], error) {
	if grouping.ByItem {
		return nil, apperr.InvalidField("group_by", "completion counts whole scorecards, so it cannot be grouped by item")
	}
	page, v, err := startPage[CompletionRow](ctx, s, caller, req, grouping)
	if err != nil {
		return nil, err
	}
	if page.MinGroupSize > 0 {
		// Measure every group, not only this page's, so that paging cannot change which groups are withheld.
		var all []CompletionRow
		all, err = s.allCompletion(ctx, &page.Snapshot, v.query, page.MinGroupSize)
		for i := int(req.From.Offset); i < len(all) && len(page.Rows) <= req.PageSize; i++ {
			page.Rows = append(page.Rows, all[i].hideIfWithheld())
		}
	} else {
		query := v.query
		query.Offset, query.Limit = int(req.From.Offset), req.PageSize+1
		err = s.readCompletion(ctx, &page.Snapshot, query, func(group analytics.CompletionGroup) {
			page.Rows = append(page.Rows, CompletionRow{CompletionGroup: group})
		})
	}
	if err != nil {
		return nil, err
	}
	return page, finishPage(ctx, s.catalog, page, req, func(row CompletionRow) fitness.SchoolID { return row.School })
}
