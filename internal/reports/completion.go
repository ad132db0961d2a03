package reports

import (
	"context"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// CompletionRow counts the scorecards of one group. The counts of a withheld group are zero.
type CompletionRow struct {
	analytics.CompletionGroup
	Withheld bool
}

// Enrolled is the number of scorecards.
func (r *CompletionRow) Enrolled() int64 { return r.Complete + r.Incomplete + r.Absent + r.Exempt }

// Rate is the share of scorecards that have nothing left to record.
func (r *CompletionRow) Rate() *float64 { return ratio(r.Enrolled()-r.Incomplete, r.Enrolled()) }

// Completion returns a page of a campaign's scorecard counts within the caller's scope.
func (s *Service) Completion(ctx context.Context, caller scope.Scope, req Request, grouping Grouping) (*Page[CompletionRow], error) {
	if grouping.ByItem {
		return nil, apperr.InvalidField("group_by", "completion counts whole scorecards, so it cannot be grouped by item")
	}
	page, v, err := startPage[CompletionRow](ctx, s, caller, req, grouping)
	if err != nil {
		return nil, err
	}
	query := v.query
	var sizes []sizedGroup
	if page.MinGroupSize > 0 {
		err := s.readCompletion(ctx, &page.Snapshot, query, func(group analytics.CompletionGroup) {
			enrolled := (&CompletionRow{CompletionGroup: group}).Enrolled()
			sizes = append(sizes, sizedGroup{groupKey{Placement: group.Placement}, groupSize{students: enrolled, measured: enrolled}})
		})
		if err != nil {
			return nil, err
		}
	}
	hidden := withhold(sizes, query.GroupBy, page.MinGroupSize)

	query.Offset, query.Limit = int(req.From.Offset), req.PageSize+1
	err = s.readCompletion(ctx, &page.Snapshot, query, func(group analytics.CompletionGroup) {
		withheld := page.MinGroupSize > 0 && hidden[query.Offset+len(page.Rows)]
		if withheld {
			group = analytics.CompletionGroup{Placement: group.Placement}
		}
		page.Rows = append(page.Rows, CompletionRow{group, withheld})
	})
	if err != nil {
		return nil, err
	}
	return page, finishPage(ctx, s.catalog, page, req, func(row CompletionRow) fitness.SchoolID { return row.School })
}
