package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// ReportState says whether a campaign's report is due. Changes is a counter that only rises, and
// Covered, Awaited and ShortAt are readings of it.
type ReportState struct {
	Campaign fitness.CampaignID
	Changes  int64
	// Covered is where the published snapshot started from.
	Covered int64
	// Awaited is what a caller is waiting for a snapshot to cover.
	Awaited int64
	// ShortAt is where the last rebuild started from that found scorecards missing.
	ShortAt int64
	// Revisions is the least sum of revisions that a complete snapshot can have.
	Revisions int64
	// Published is the serial of the published snapshot, or 0.
	Published int64
	// DueSince is about when the oldest change that is not covered arrived. It is zero if there is none.
	DueSince time.Time
}

// Due reports whether there are changes that the published snapshot may lack.
func (s ReportState) Due() bool { return s.Changes > s.Covered }

// Short reports whether ClickHouse lacks scorecards that it once held, so that nothing can be published.
func (s ReportState) Short() bool { return s.ShortAt > s.Covered }

// ReportSnapshot records a snapshot that was published.
type ReportSnapshot struct {
	Campaign fitness.CampaignID
	Serial   int64
	// Changes is the campaign's counter as it was before the snapshot was built.
	Changes           int64
	Cells             int64
	Standards, Bands  []string
	Parked            int64
	Refreshed, Cutoff time.Time
	// Retired is when a later snapshot took its place, or zero.
	Retired time.Time
}

var (
	reportStatesTable    = newTable("report_states", 1, "campaign_id, changes, covered, awaited, short_at, revisions, published, due_since")
	reportSnapshotsTable = newTable("report_snapshots", 2,
		"campaign_id, serial_no, changes, cells, standards, bands, parked, refreshed_at, cutoff_at, retired_at")
	selectReportStates    = "SELECT " + reportStatesTable.list() + " FROM report_states"
	selectReportSnapshots = "SELECT " + reportSnapshotsTable.list() + " FROM report_snapshots"
)

func (s *ReportState) fields() []any {
	return []any{&s.Campaign, &s.Changes, &s.Covered, &s.Awaited, &s.ShortAt, &s.Revisions, &s.Published, intoTime{&s.DueSince}}
}

func (s *ReportSnapshot) fields() []any {
	return []any{
		&s.Campaign, &s.Serial, &s.Changes, &s.Cells,
		intoNames{&s.Standards},
		intoNames{&s.Bands},
		&s.Parked,
		intoTime{&s.Refreshed},
		intoTime{&s.Cutoff},
		intoTime{&s.Retired},
	}
}

// intoNames is a scan target for a list of names stored as JSON.
type intoNames struct{ names *[]string }

// Scan implements sql.Scanner.
func (n intoNames) Scan(value any) error {
	var stored sql.Null[[]byte]
	*n.names = nil
	return apperr.First(stored.Scan(value), json.Unmarshal(stored.V, n.names))
}

// CountReportChanges raises the counter of each campaign by its number.
func (c *Catalog) CountReportChanges(ctx context.Context, changes map[fitness.CampaignID]int64) error {
	return c.transact(ctx, func(ctx context.Context, tx session) error {
		for _, campaign := range slices.Sorted(maps.Keys(changes)) {
			if err := countReportChanges(ctx, tx, campaign, changes[campaign]); err != nil {
				return err
			}
		}
		return nil
	})
}

func countReportChanges(ctx context.Context, tx session, campaign fitness.CampaignID, n int64) error {
	now := micros(time.Now())
	found, err := tx.exec(ctx,
		"UPDATE report_states SET changes = changes + ?, due_since = COALESCE(NULLIF(due_since, 0), ?) WHERE campaign_id = ?", n, now, campaign)
	if err != nil || found > 0 {
		return err
	}
	return retryOnDuplicate(tx.insert(ctx, reportStatesTable, []any{campaign, n, 0, 0, 0, 0, 0, now}))
}

// AwaitReport makes a campaign due at once, and returns the reading of its counter to wait for.
func (c *Catalog) AwaitReport(ctx context.Context, campaign fitness.CampaignID) (awaited int64, err error) {
	err = c.transact(ctx, func(ctx context.Context, tx session) error {
		if err := countReportChanges(ctx, tx, campaign, 1); err != nil {
			return err
		}
		if err := tx.run(ctx, "UPDATE report_states SET awaited = changes WHERE campaign_id = ?", campaign); err != nil {
			return err
		}
		_, err := tx.row(ctx, []any{&awaited}, "SELECT awaited FROM report_states WHERE campaign_id = ?", campaign)
		return err
	})
	return awaited, err
}

// MarkReportShort records that a rebuild that started from this state found scorecards missing.
func (c *Catalog) MarkReportShort(ctx context.Context, from ReportState) error {
	return c.write().run(ctx, "UPDATE report_states SET short_at = ? WHERE campaign_id = ? AND published = ? AND revisions = ? AND short_at < ?",
		from.Changes, from.Campaign, from.Published, from.Revisions, from.Changes)
}

// ReportState returns a campaign's state, which is all zero if it has never changed.
func (c *Catalog) ReportState(ctx context.Context, campaign fitness.CampaignID) (ReportState, error) {
	state := ReportState{Campaign: campaign}
	_, err := c.read().row(ctx, state.fields(), selectReportStates+" WHERE campaign_id = ?", campaign)
	return state, err
}

// DueReports returns the state of every campaign whose report is due, longest waiting first.
func (c *Catalog) DueReports(ctx context.Context) ([]ReportState, error) {
	return collect(ctx, c.read(), (*ReportState).fields, selectReportStates+" WHERE changes > covered ORDER BY due_since")
}

// PublishReport makes a snapshot the campaign's current one, unless another has been published
// since the state from which it was built, or a rebuild now asks for more revisions.
// Changes that arrived after started leave the campaign due.
func (c *Catalog) PublishReport(ctx context.Context, from ReportState, started time.Time, s ReportSnapshot, revisions int64) (published bool, err error) {
	standards, _ := json.Marshal(s.Standards) // lists of strings always encode
	bands, _ := json.Marshal(s.Bands)
	err = c.transact(ctx, func(ctx context.Context, tx session) error {
		swapped, err := tx.exec(ctx, `UPDATE report_states SET published = ?, covered = ?, revisions = ?, due_since = ?
			WHERE campaign_id = ? AND published = ? AND revisions <= ?`,
			s.Serial, from.Changes, revisions, micros(started), from.Campaign, from.Published, revisions)
		if published = swapped > 0; err != nil || !published {
			return err
		}
		if err := tx.run(ctx, "UPDATE report_states SET due_since = 0 WHERE campaign_id = ? AND changes = covered", from.Campaign); err != nil {
			return err
		}
		err = tx.run(ctx, "UPDATE report_snapshots SET retired_at = ? WHERE campaign_id = ? AND serial_no = ?", micros(s.Refreshed), from.Campaign, from.Published)
		if err != nil {
			return err
		}
		return tx.insert(ctx, reportSnapshotsTable,
			[]any{from.Campaign, s.Serial, from.Changes, s.Cells, standards, bands, s.Parked, micros(s.Refreshed), micros(s.Cutoff), 0})
	})
	return published, err
}

// AdvanceReportCutoff moves a snapshot's cutoff forward, provided that no change has been counted since it was built.
func (c *Catalog) AdvanceReportCutoff(ctx context.Context, s ReportSnapshot, cutoff time.Time) error {
	return c.write().run(ctx, `UPDATE report_snapshots SET cutoff_at = ? WHERE campaign_id = ? AND serial_no = ? AND cutoff_at < ?
		AND changes = (SELECT changes FROM report_states WHERE campaign_id = ?)`, micros(cutoff), s.Campaign, s.Serial, micros(cutoff), s.Campaign)
}

// ReportSnapshot returns the record of a snapshot, if it is still kept.
func (c *Catalog) ReportSnapshot(ctx context.Context, campaign fitness.CampaignID, serial int64) (s ReportSnapshot, found bool, err error) {
	found, err = c.read().row(ctx, s.fields(), selectReportSnapshots+" WHERE campaign_id = ? AND serial_no = ?", campaign, serial)
	return s, found, err
}

// ReportSnapshots returns the record of every snapshot that is kept.
func (c *Catalog) ReportSnapshots(ctx context.Context) ([]ReportSnapshot, error) {
	return collect(ctx, c.read(), (*ReportSnapshot).fields, selectReportSnapshots)
}

// UnsettledReports returns the published snapshots that are not due, yet whose cutoff is before their refresh time.
func (c *Catalog) UnsettledReports(ctx context.Context) ([]ReportSnapshot, error) {
	return collect(ctx, c.read(), (*ReportSnapshot).fields, selectReportSnapshots+` WHERE retired_at = 0 AND cutoff_at < refreshed_at
		AND campaign_id IN (SELECT campaign_id FROM report_states WHERE changes = covered)`)
}

// ForgetReportSnapshots deletes the records of a campaign's snapshots that were retired, up to a serial.
func (c *Catalog) ForgetReportSnapshots(ctx context.Context, campaign fitness.CampaignID, through int64) error {
	return c.write().run(ctx, "DELETE FROM report_snapshots WHERE campaign_id = ? AND serial_no <= ? AND retired_at != 0", campaign, through)
}
