package store

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
)

// Reconciliation is the outcome of the latest run that compared the whole of a campaign.
type Reconciliation struct {
	Campaign fitness.CampaignID
	Job      int64
	// Changes is the value of ReportState.Changes when the run began.
	Changes int64
	Ended   time.Time
	// Found counts the differences that the run found, and Left counts those that it did not repair.
	Found, Left int64
}

var reconciliationsTable = newTable("reconciliations", 1, "campaign_id, job_id, changes, ended_at, differences_found, differences_left")

// PutReconciliation records a run, unless a later job has already recorded a run for the same campaign.
func (c *Catalog) PutReconciliation(ctx context.Context, r Reconciliation) error {
	return c.write().upsert(ctx, reconciliationsTable, "job_id", []any{r.Campaign, r.Job, r.Changes, toMicros(r.Ended), r.Found, r.Left})
}

// Reconciliations returns the latest run of each campaign that has had one.
func (c *Catalog) Reconciliations(ctx context.Context) ([]Reconciliation, error) {
	return queryAll(ctx, c.read(), func(r *Reconciliation) []any {
		return []any{&r.Campaign, &r.Job, &r.Changes, timeScanner{&r.Ended}, &r.Found, &r.Left}
	}, "SELECT "+reconciliationsTable.columnList()+" FROM reconciliations ORDER BY campaign_id")
}

// UnreconciledReports returns the report state of each campaign that needs reconciling: it has never been reconciled,
// has changed since its latest run, or still has differences.
func (c *Catalog) UnreconciledReports(ctx context.Context) ([]ReportState, error) {
	return queryAll(ctx, c.read(), (*ReportState).fields, selectReportStates+` s WHERE NOT EXISTS (SELECT 1 FROM reconciliations r
		WHERE r.campaign_id = s.campaign_id AND r.changes = s.changes AND r.differences_left = 0) ORDER BY campaign_id`)
}
