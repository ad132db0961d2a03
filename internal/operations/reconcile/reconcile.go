// Package reconcile fixes the differences between the shards and their copies that the outbox cannot fix.
// It compares the views and ClickHouse with the shards record by record, repairs what differs, refills a
// copy that was lost, and replays parked events.
//
// A comparison reads every database in key order, without a consistent snapshot. A scorecard that differs
// during that scan is therefore only a suspect. It is reported as a difference if it still differs after
// the pending events have been delivered.
package reconcile

import (
	"context"
	"errors"
	"iter"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

// The kinds of job. They share a queue key and so run one at a time, because comparing a copy during its
// refill would be pointless.
const (
	kindReconcile = "reconcile"
	kindRebuild   = "rebuild"

	queueKey = "copies"
)

var destinations = []store.Destination{store.CampaignView, store.StudentView, store.Analytics}

// readerScope lets a comparison or a rebuild read every scorecard.
var readerScope = scope.System("reconciler")

// Analytics is what a Service uses of ClickHouse. analytics.DB implements it, and documents each method.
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
	SchoolsByID(ctx context.Context, ids []fitness.SchoolID) (map[fitness.SchoolID]fitness.School, error)
	Items(ctx context.Context) (map[fitness.ItemID]*fitness.Item, error)
	ReportState(ctx context.Context, campaign fitness.CampaignID) (store.ReportState, error)
	DueReports(ctx context.Context) ([]store.ReportState, error)
	OpenJobs(ctx context.Context) ([]store.Job, error)
	HoldReport(ctx context.Context, campaign fitness.CampaignID) error
	UnreconciledReports(ctx context.Context) ([]store.ReportState, error)
	Reconciliations(ctx context.Context) ([]store.Reconciliation, error)
	PutReconciliation(ctx context.Context, r store.Reconciliation) error
}

// Ledger is what a Service uses of ledger.Ledger.
type Ledger interface {
	Commit(ctx context.Context, w *ledger.Write) ([]ledger.Outcome, error)
	Cards(ctx context.Context, caller scope.Scope, ids []fitness.CardID) (map[fitness.CardID]fitness.Scorecard, error)
	Scan(ctx context.Context, caller scope.Scope, campaign fitness.CampaignID, after fitness.CardID) iter.Seq2[[]fitness.Scorecard, error]
	Backlog(ctx context.Context, campaign fitness.CampaignID, destinations ...store.Destination) (store.Backlog, error)
	AwaitDelivery(ctx context.Context, campaign fitness.CampaignID, destinations ...store.Destination) error
}

// Reports is what a Service uses of reports.Service.
type Reports interface {
	MarkDue(ctx context.Context, campaign fitness.CampaignID) error
	ResumePublishing(ctx context.Context, campaign fitness.CampaignID, revisions int64) error
}

// Options are a Service's dependencies.
type Options struct {
	Catalog   Catalog
	Router    *shardrouter.Router
	Ledger    Ledger
	Analytics Analytics
	Reports   Reports
	Queue     *jobs.Queue
	// Identities compares the names and numbers on the shards with the catalog's.
	Identities Identities
	// Losses is nil for a cluster, which replaces its own lost tables.
	Losses LossLog
}

// Service reconciles, repairs and rebuilds.
type Service struct{ Options }

// New returns a Service, and registers its kinds of job.
func New(o Options) *Service {
	s := &Service{o}
	o.Queue.Register(jobs.Kind{Name: kindReconcile, Run: s.runReconcile})
	o.Queue.Register(jobs.Kind{Name: kindRebuild, Run: s.runRebuild})
	return s
}

// explainDamage turns the error for a corrupt scorecard on a shard into instructions for the operator. No copy can repair a shard.
func explainDamage(err error, campaign fitness.CampaignID) error {
	if errors.Is(err, fitness.ErrCorrupt) {
		return apperr.Errorf(apperr.Precondition, "SHARD_DAMAGED",
			"a shard holds a scorecard of campaign %d that cannot be read; restore that shard from a backup", campaign)
	}
	return err
}
