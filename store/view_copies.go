package store

import (
	"context"
	"database/sql"
	"fmt"
	"reflect"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Copy is a scorecard as a destination holds it. Its id and revision are those that guard the row.
type Copy struct {
	fitness.Scorecard
	// Unreadable is set if the body is not this row's scorecard. Only the id and revision are then known.
	Unreadable bool
	// Misfiled is set if the columns that pages filter by disagree with the body.
	Misfiled bool
}

// ScanCopies returns up to limit of a campaign's rows after an id, tombstones and damaged ones
// included, in key order. While a bucket moves, they include rows that the view shard does not own.
func (v *View) ScanCopies(ctx context.Context, d Destination, campaign fitness.CampaignID, after fitness.CardID, limit int) ([]Copy, error) {
	return v.copies(ctx, d, campaignRange(campaign, after), limit)
}

// Copies returns the rows that exist among ids, which may not be empty, in key order.
// It fails with ErrNotOwner unless the view shard still owns them all afterwards.
func (v *View) Copies(ctx context.Context, d Destination, ids []fitness.CardID) ([]Copy, error) {
	copies, err := v.copies(ctx, d, among(v.read(), "id", ids), len(ids))
	if err != nil {
		return nil, err
	}
	state, err := v.readState(ctx, v.read(), "")
	if err == nil && !state.owned.hasAll(d, ids) {
		err = ErrNotOwner
	}
	return copies, err
}

// A view's table starts with these columns, and the rest are for filters.
const viewHeading = 3 // id, revision, body

func (v *View) copies(ctx context.Context, d Destination, keys *conditions, limit int) ([]Copy, error) {
	t := viewTables[d]
	var id, revision int64
	var body sql.RawBytes
	filters := make([]any, len(t.columns)-viewHeading)
	targets := []any{&id, &revision, &body}
	for i := range filters {
		targets = append(targets, &filters[i])
	}
	copies := make([]Copy, 0, limit)
	err := v.read().each(ctx, targets, func() error {
		card, err := fitness.DecodeCard(body)
		held := Copy{Unreadable: err != nil || card.ID != fitness.CardID(id)}
		if !held.Unreadable {
			held.Scorecard, held.Misfiled = card, card.Revision != revision
			for i, written := range viewRow(d, &card)[viewHeading:] {
				held.Misfiled = held.Misfiled || !sameColumn(written, filters[i])
			}
		}
		held.ID, held.Revision = fitness.CardID(id), revision
		copies = append(copies, held)
		return nil
	}, "SELECT "+t.list()+" FROM "+v.using(t.name, "PRIMARY")+keys.String()+" ORDER BY id LIMIT ?", keys.with(limit)...)
	return copies, err
}

// sameColumn compares a text or an integer of any type with what a driver read.
func sameColumn(written, read any) bool {
	switch read := read.(type) {
	case int64:
		value := reflect.ValueOf(written)
		return (value.CanInt() && value.Int() == read) || (value.CanUint() && int64(value.Uint()) == read)
	case []byte:
		return written == string(read)
	}
	return written == read
}

const reasonViewLost = "VIEW_TABLES_LOST"

// Recreate sets up whatever the view shard has lost of its tables, and its identity if that went with them.
func (v *View) Recreate(ctx context.Context, m *ShardMap) error {
	err := v.Intact(ctx)
	if apperr.ReasonOf(err) != reasonViewLost {
		return err
	}
	if err := v.migrateAgain(ctx); err != nil {
		return fmt.Errorf("recreate the tables: %w", err)
	}
	claimant := *v.member
	claimant.membership.Claim = &fitness.BucketSet{}
	if err := v.retryTransaction(ctx, claimant.checkIdentity); err != nil {
		return err
	}
	return v.Follow(ctx, m)
}

// Intact reports whether the view shard answers, and has its tables and its identity.
func (v *View) Intact(ctx context.Context) error {
	_, err := v.Owned(ctx)
	for _, t := range viewTables {
		if err == nil {
			_, err = collect(ctx, v.read(), itself[int64], "SELECT id FROM "+t.name+" WHERE id = 0")
		}
	}
	if err == nil || apperr.ReasonOf(err) != "" || ctx.Err() != nil {
		return err
	}
	return &apperr.Error{
		Kind: apperr.Precondition, Reason: reasonViewLost, Cause: err,
		Message: "the tables of " + v.name + " cannot be read; if they are gone, `fitledger rebuild` sets them up again in a database that exists",
	}
}

// migrateAgain runs every migration, whatever the record says has been run.
func (d *database) migrateAgain(ctx context.Context) error {
	if err := d.migrate(ctx); err != nil {
		return err
	}
	migrations, err := d.migrations()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, prepareTimeout)
	defer cancel()
	tx, err := d.writer.BeginTx(ctx, nil)
	if err != nil {
		return d.explain(ctx, err)
	}
	defer func() { _ = tx.Rollback() }()
	for _, migration := range migrations {
		if err := migration.UpFnContext(ctx, tx); err != nil {
			return d.explain(ctx, err)
		}
	}
	return d.explain(ctx, tx.Commit())
}
