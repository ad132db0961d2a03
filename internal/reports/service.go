// Package reports takes scorecards from the outbox to an administrator's report: it delivers them to
// ClickHouse, keeps each campaign's snapshot fresh, and answers from snapshots within a caller's scope.
//
// The catalog holds a counter for each campaign. A delivery raises it after the insert and before
// its event is deleted, and a snapshot records the reading that it started from, so a change during
// a rebuild leaves the campaign due. Reading a report touches only the catalog and ClickHouse.
package reports

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/shardrouter"
)

// Warehouse is what reports need of ClickHouse. [analytics.DB] is one, and describes each call.
type Warehouse interface {
	Ping(ctx context.Context) error
	Insert(ctx context.Context, cards []fitness.Scorecard) error
	Purge(ctx context.Context, student fitness.StudentID) ([]fitness.CampaignID, error)
	BuildSnapshot(ctx context.Context, id analytics.SnapshotID) (analytics.Snapshot, error)
	Snapshots(ctx context.Context) ([]analytics.SnapshotID, error)
	DropSnapshot(ctx context.Context, id analytics.SnapshotID) error
	Results(ctx context.Context, s analytics.Snapshot, q analytics.ResultQuery, visit func(analytics.ResultGroup)) error
	Completion(ctx context.Context, s analytics.Snapshot, q analytics.Query, visit func(analytics.CompletionGroup)) error
}

// Options are what a Service works with.
type Options struct {
	Catalog   Catalog
	Router    *shardrouter.Router
	Warehouse Warehouse
	// MinGroupSize is the number of students under which a group is withheld from analysts.
	MinGroupSize int
	// InsertInterval is the least time between two small inserts, if not the default.
	InsertInterval time.Duration
}

// Service is one server's part in reporting. It is safe for concurrent use.
type Service struct {
	catalog      Catalog
	router       *shardrouter.Router
	warehouse    Warehouse
	minGroupSize int64

	// wake tells this server's refresher, if it has the lease, that a counter has risen.
	wake    chan struct{}
	inserts insertQueue
	items   atomic.Pointer[itemCodes]
}

// New returns a Service. Snapshots are built only while some server calls [Service.Run].
func New(o Options) *Service {
	return &Service{
		catalog: o.Catalog, router: o.Router, warehouse: o.Warehouse, minGroupSize: int64(o.MinGroupSize),
		wake: make(chan struct{}, 1), inserts: insertQueue{interval: cmp.Or(o.InsertInterval, defaultInsertInterval)},
	}
}

// MarkDue has a campaign's snapshot rebuilt. Call it after parking or replaying one of its events.
func (s *Service) MarkDue(ctx context.Context, campaign fitness.CampaignID) error {
	defer s.wakeRefresher()
	return s.catalog.CountReportChanges(ctx, map[fitness.CampaignID]int64{campaign: 1})
}

// Release lets a report that was withheld be published again, once ClickHouse has this sum of the campaign's revisions.
func (s *Service) Release(ctx context.Context, campaign fitness.CampaignID, revisions int64) error {
	defer s.wakeRefresher()
	return s.catalog.ReleaseReport(ctx, campaign, revisions)
}

func (s *Service) wakeRefresher() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}
