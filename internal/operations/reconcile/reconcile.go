// Package reconcile keeps the views and ClickHouse true to the shards where the outbox cannot: it
// compares them record by record, repairs what differs, and refills a copy that was lost.
//
// A comparison reads every database in key order, with no snapshot, so what differs there is only a
// suspect. It becomes a difference if it still differs once the pending events have been delivered.
package reconcile

import (
	"context"
	"errors"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

// The kinds of job. They share one line, since a copy that is being refilled is not worth comparing.
const (
	KindReconcile = "reconcile"
	KindRebuild   = "rebuild"

	line = "copies"
)

var destinations = []store.Destination{store.CampaignView, store.StudentView, store.Analytics}

// Analytics is what reconciling needs of ClickHouse. analytics.DB is one, and describes each call.
type Analytics interface {
	Ping(ctx context.Context) error
	Insert(ctx context.Context, cards []fitness.Scorecard) error
	Scan(ctx context.Context, campaign fitness.CampaignID, after fitness.CardID, limit int) ([]fitness.Scorecard, error)
	Cards(ctx context.Context, ids []fitness.CardID) ([]fitness.Scorecard, error)
}

// Catalog is what a Service uses of store.Catalog.
type Catalog interface {
	Campaign(ctx context.Context, id fitness.CampaignID) (fitness.Campaign, error)
	CampaignIDs(ctx context.Context) ([]fitness.CampaignID, error)
	StudentsByID(ctx context.Context, ids []fitness.StudentID) ([]fitness.Student, error)
	ReportState(ctx context.Context, campaign fitness.CampaignID) (store.ReportState, error)
	HoldReport(ctx context.Context, campaign fitness.CampaignID) error
	UnreconciledReports(ctx context.Context) ([]store.ReportState, error)
	Reconciliations(ctx context.Context) ([]store.Reconciliation, error)
	PutReconciliation(ctx context.Context, r store.Reconciliation) error
}

// Reports is what a Service uses of reports.Service.
type Reports interface {
	MarkDue(ctx context.Context, campaign fitness.CampaignID) error
	Release(ctx context.Context, campaign fitness.CampaignID, revisions int64) error
}

// Options are what a Service works with.
type Options struct {
	Catalog   Catalog
	Router    *shardrouter.Router
	Ledger    *ledger.Ledger
	Analytics Analytics
	Reports   Reports
	Queue     *jobs.Queue
}

// Service reconciles, repairs and rebuilds.
type Service struct{ Options }

// New returns a Service, and registers its kinds of job.
func New(o Options) *Service {
	s := &Service{o}
	o.Queue.Register(jobs.Kind{Name: KindReconcile, Run: s.runReconcile})
	o.Queue.Register(jobs.Kind{Name: KindRebuild, Run: s.runRebuild})
	return s
}

// explainDamage names the one fault that no copy can mend.
func explainDamage(err error, campaign fitness.CampaignID) error {
	if errors.Is(err, fitness.ErrCorrupt) {
		return apperr.Errorf(apperr.Precondition, "SHARD_DAMAGED",
			"a shard holds a scorecard of campaign %d that cannot be read; restore that shard from a backup", campaign)
	}
	return err
}

// pacer leaves time to other work.
type pacer struct {
	// rests is how many times as long as it has worked it rests.
	rests   int
	resumed time.Time
}

func newPacer(paced bool, rests int) *pacer {
	if !paced {
		rests = 0
	}
	return &pacer{rests, time.Now()}
}

func (p *pacer) rest(ctx context.Context) error {
	const longest = 2 * time.Second // a step that took longer was waiting, not working
	err := wait.Sleep(ctx, min(time.Since(p.resumed)*time.Duration(p.rests), longest))
	p.resumed = time.Now()
	return err
}
