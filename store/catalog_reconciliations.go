package store

import (
	"context"
	"math"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
)

// Reconciliation is the outcome of the latest run that compared the whole of a campaign.
type Reconciliation struct {
	Campaign fitness.CampaignID
	Job      int64
	// Changes is the counter of the campaign's ReportState as the run began.
	Changes     int64
	Ended       time.Time
	Found, Left int64
}

var reconciliationsTable = newTable("reconciliations", 1, "campaign_id, job_id, changes, ended_at, differences_found, differences_left")

// PutReconciliation records a run, unless a later job has recorded one of that campaign.
func (c *Catalog) PutReconciliation(ctx context.Context, r Reconciliation) error {
	return c.write().upsert(ctx, reconciliationsTable, "job_id", []any{r.Campaign, r.Job, r.Changes, micros(r.Ended), r.Found, r.Left})
}

// Reconciliations returns the latest run of each campaign that has had one.
func (c *Catalog) Reconciliations(ctx context.Context) ([]Reconciliation, error) {
	return collect(ctx, c.read(), func(r *Reconciliation) []any {
		return []any{&r.Campaign, &r.Job, &r.Changes, intoTime{&r.Ended}, &r.Found, &r.Left}
	}, "SELECT "+reconciliationsTable.list()+" FROM reconciliations ORDER BY campaign_id")
}

// UnreconciledReports returns the state of each campaign that has changed since its latest run, or had differences left by it.
func (c *Catalog) UnreconciledReports(ctx context.Context) ([]ReportState, error) {
	return collect(ctx, c.read(), (*ReportState).fields, selectReportStates+` s WHERE NOT EXISTS (SELECT 1 FROM reconciliations r
		WHERE r.campaign_id = s.campaign_id AND r.changes = s.changes AND r.differences_left = 0) ORDER BY campaign_id`)
}

// heldRevisions is a sum of revisions that no snapshot reaches.
const heldRevisions = math.MaxInt64

// Held reports whether the campaign's report waits for a rebuild to end.
func (s ReportState) Held() bool { return s.Revisions == heldRevisions }

// HoldReport keeps any snapshot of a campaign from being published, one that is being built included.
func (c *Catalog) HoldReport(ctx context.Context, campaign fitness.CampaignID) error {
	return c.ReleaseReport(ctx, campaign, heldRevisions)
}

// ReleaseReport makes a campaign due, and lets a snapshot be published that has at least this sum of revisions.
func (c *Catalog) ReleaseReport(ctx context.Context, campaign fitness.CampaignID, revisions int64) error {
	return c.transact(ctx, func(ctx context.Context, tx session) error {
		if err := countReportChanges(ctx, tx, campaign, 1); err != nil {
			return err
		}
		return tx.run(ctx, "UPDATE report_states SET revisions = ?, short_at = 0 WHERE campaign_id = ?", revisions, campaign)
	})
}
