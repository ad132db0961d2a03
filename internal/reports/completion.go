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

// hideIfWithheld returns the row as the caller may see it.
func (r *CompletionRow) hideIfWithheld() CompletionRow {
	if r.Withheld {
		return CompletionRow{analytics.CompletionGroup{Placement: r.Placement}, true}
	}
	return *r
}

// completionRows returns the groups of a view, and marks those to withhold. It leaves their counts in place.
func (s *Service) completionRows(ctx context.Context, snapshot *Snapshot, v *view, minSize int64) (rows []CompletionRow, _ error) {
	var groups []fitness.Placement
	err := s.readCompletion(ctx, snapshot, v.query, func(group analytics.CompletionGroup) {
		rows, groups = append(rows, CompletionRow{CompletionGroup: group}), append(groups, group.Placement)
	})
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	withheld, err := s.withheldGroups(ctx, snapshot, v, enrolment, minSize, groups)
	for i := range rows {
		rows[i].Withheld = withheld[groups[i]]
	}
	return rows, err
}

// Completion returns a page of a campaign's scorecard counts within the caller's scope.
func (s *Service) Completion(ctx context.Context, caller scope.Scope, req Request, grouping Grouping) (*Page[CompletionRow], error) {
	ctx, done, err := s.Admit(ctx, caller)
	if err != nil {
		return nil, err
	}
	defer done()
	if grouping.ByItem {
		return nil, apperr.InvalidField("group_by", "completion counts whole scorecards, so it cannot be grouped by item")
	}
	page, v, err := startPage[CompletionRow](ctx, s, caller, req, grouping)
	if err != nil {
		return nil, err
	}
	v.query.Offset, v.query.Limit = int(req.From.Offset), req.PageSize+1
	rows, err := s.completionRows(ctx, &page.Snapshot, v, page.MinGroupSize)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		page.Rows = append(page.Rows, row.hideIfWithheld())
	}
	return page, finishPage(ctx, s.catalog, page, req, func(row CompletionRow) fitness.SchoolID { return row.School })
}
