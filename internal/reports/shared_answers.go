package reports

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/analytics"
)

// Dashboards ask the same few things of each snapshot, and a trend asks again about campaigns that have not changed. So
// callers share the answers of small queries. An answer depends only on its snapshot and query, and is never stale.
const (
	answerCacheSize = 2000
	answerCacheTTL  = time.Minute
	// maxSharedGroups is the most groups that callers who ask at once share, and maxKeptGroups the most that are kept for later.
	maxSharedGroups = 1001
	maxKeptGroups   = 64
)

func newAnswerCache[Group any](l *limiter) *queryCache[[]Group] {
	cache := newQueryCache[[]Group](answerCacheSize, answerCacheTTL, l)
	cache.keep = func(groups []Group) bool { return len(groups) <= maxKeptGroups }
	return cache
}

// hasFewGroups reports whether a query's answer is small, whatever the size of the campaign.
func hasFewGroups(q analytics.Query) bool {
	return q.GroupBy == 0 || q.Limit > 0 && q.Limit <= maxSharedGroups
}

// sharedResults is [Warehouse.Results]. visit must not change a group's slices.
func (s *Service) sharedResults(ctx context.Context, snapshot *Snapshot, q analytics.ResultQuery, visit func(analytics.ResultGroup)) error {
	read := func(ctx context.Context, visit func(analytics.ResultGroup)) error {
		return s.warehouse.Results(ctx, snapshot.inWarehouse(), q, visit)
	}
	// Each distribution lists all its scores.
	if manyDistributions := q.Distribution && (q.GroupBy != 0 || q.Item == 0); manyDistributions || !hasFewGroups(q.Query) {
		return s.InTurn(ctx, func(ctx context.Context) error { return read(ctx, visit) })
	}
	return share(ctx, s.results, snapshot, q, read, visit)
}

// sharedCompletion is [Warehouse.Completion].
func (s *Service) sharedCompletion(ctx context.Context, snapshot *Snapshot, q analytics.Query, visit func(analytics.CompletionGroup)) error {
	read := func(ctx context.Context, visit func(analytics.CompletionGroup)) error {
		return s.warehouse.Completion(ctx, snapshot.inWarehouse(), q, visit)
	}
	if !hasFewGroups(q) {
		return s.InTurn(ctx, func(ctx context.Context) error { return read(ctx, visit) })
	}
	return share(ctx, s.completions, snapshot, q, read, visit)
}

func share[Group any](
	ctx context.Context, cache *queryCache[[]Group], snapshot *Snapshot, query any, read func(context.Context, func(Group)) error, visit func(Group),
) error {
	// A refresh that changed nothing has the same base and layout, and so shares its answers too.
	key := []any{baseOf(&snapshot.ReportSnapshot), snapshot.Layout, query}
	groups, err := cache.get(ctx, key, func(ctx context.Context) (groups []Group, err error) {
		err = read(ctx, func(group Group) { groups = append(groups, group) })
		return groups, err
	})
	if err != nil {
		return err
	}
	for _, group := range groups {
		visit(group)
	}
	return nil
}
