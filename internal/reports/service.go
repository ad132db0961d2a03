// Package reports carries scorecards from the outbox to a report, in three steps. [Service.Deliver] inserts them into
// ClickHouse. [Service.RunRefresher] publishes a new snapshot of each changed campaign. [Service.Report] and the
// other reads query that snapshot within the caller's scope, and use only the catalog and ClickHouse.
//
// The catalog has a change counter for each campaign. A delivery increments the counter after the insert, and before
// the event is deleted. A snapshot records the counter's value at the start of its refresh, and a campaign is "due" while
// the counter is higher. A change during a refresh therefore leaves the campaign due. The catalog also logs which scorecards
// each increment stands for, so that a refresh can extend the last snapshot with only those.
package reports

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/reports/withholding"
	"github.com/fitledger/fitledger/shardrouter"
)

// Warehouse is the ClickHouse server or cluster that reports use. [analytics.DB] documents each method.
type Warehouse interface {
	Ping(ctx context.Context) error
	Insert(ctx context.Context, cards []fitness.Scorecard) error
	Purge(ctx context.Context, student fitness.StudentID) ([]fitness.CampaignID, error)
	BuildSnapshot(ctx context.Context, id analytics.SnapshotID) (analytics.Snapshot, error)
	CompactSnapshot(ctx context.Context, id analytics.SnapshotID) (analytics.Snapshot, error)
	ExtendSnapshot(ctx context.Context, s analytics.Snapshot, changed map[fitness.StudentID]int64) (analytics.Snapshot, error)
	Snapshots(ctx context.Context) ([]analytics.SnapshotID, error)
	DropSnapshot(ctx context.Context, id analytics.SnapshotID) error
	Results(ctx context.Context, s analytics.Snapshot, q analytics.ResultQuery, visit func(analytics.ResultGroup)) error
	GroupsWithResults(ctx context.Context, s analytics.Snapshot, q analytics.Query, visit func(fitness.Placement)) error
	Completion(ctx context.Context, s analytics.Snapshot, q analytics.Query, visit func(analytics.CompletionGroup)) error
}

// Options configure a Service.
type Options struct {
	Catalog   Catalog
	Router    *shardrouter.Router
	Warehouse Warehouse
	// MinGroupSize is the fewest students that a group must have for an analyst to see its figures.
	MinGroupSize int
	// InsertInterval is the minimum time between two small inserts. Zero selects the default.
	InsertInterval time.Duration
	// Limits bound the callers of reports. The zero value selects [DefaultLimits].
	Limits Limits
	// Integrity is nil for a cluster, which replaces its own damaged tables.
	Integrity Integrity
}

// Service delivers scorecards to ClickHouse, refreshes snapshots and reads reports. It is safe for concurrent use.
type Service struct {
	catalog      Catalog
	router       *shardrouter.Router
	warehouse    Warehouse
	minGroupSize int64
	integrity    Integrity
	limiter      *limiter

	// wake tells the refresher, if it runs on this server, that a change counter has increased.
	wake    chan struct{}
	inserts insertBatcher
	items   atomic.Pointer[itemCodes]
	grades  *queryCache[gradeAverages]

	results     *queryCache[[]analytics.ResultGroup]
	completions *queryCache[[]analytics.CompletionGroup]
	patterns    *queryCache[withholding.Pattern]
	// pings lets all the callers of AwaitSnapshot share one check that ClickHouse is up.
	pings *queryCache[any]
}

// New returns a Service. Snapshots are built only while some server calls [Service.RunRefresher].
func New(o Options) *Service {
	l := newLimiter(cmp.Or(o.Limits, DefaultLimits()))
	return &Service{
		integrity: o.Integrity, limiter: l, pings: newQueryCache[any](1, 0, nil),
		catalog: o.Catalog, router: o.Router, warehouse: o.Warehouse, minGroupSize: int64(o.MinGroupSize),
		wake: make(chan struct{}, 1), inserts: insertBatcher{interval: cmp.Or(o.InsertInterval, defaultInsertInterval)},
		grades:  newQueryCache[gradeAverages](gradeCacheSize, gradeCacheTTL, l),
		results: newAnswerCache[analytics.ResultGroup](l), completions: newAnswerCache[analytics.CompletionGroup](l),
		patterns: newQueryCache[withholding.Pattern](patternCacheSize, patternCacheTTL, l),
	}
}

// MarkDue schedules a full build of a campaign's snapshot. Call it after parking or replaying an event of the campaign.
func (s *Service) MarkDue(ctx context.Context, campaign fitness.CampaignID) error {
	defer s.wakeRefresher()
	return s.catalog.CountReportChanges(ctx, map[fitness.CampaignID]int64{campaign: 1})
}

// ResumePublishing allows a campaign's snapshots to be published again after a rebuild or repair job. The revisions of
// the next snapshot's scorecards must add up to at least revisions.
func (s *Service) ResumePublishing(ctx context.Context, campaign fitness.CampaignID, revisions int64) error {
	defer s.wakeRefresher()
	return s.catalog.ReleaseReport(ctx, campaign, revisions)
}

func (s *Service) wakeRefresher() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}
