package store

import (
	"context"
	"database/sql"
	"reflect"

	"github.com/fitledger/fitledger/internal/fitness"
)

// Copy is a scorecard as it is stored in a destination. Its ID and Revision come from the row's columns, not from the
// encoded body.
type Copy struct {
	fitness.Scorecard
	// Unreadable is set if the body cannot be decoded or belongs to another scorecard. Only ID and Revision are then
	// valid.
	Unreadable bool
	// Misfiled is set if the row's revision or filter columns disagree with its body.
	Misfiled bool
}

// ScanCopies returns up to limit of a campaign's rows whose id is above after, including tombstones and damaged rows,
// in key order. During a move, the result may include rows that the view shard does not own.
func (v *View) ScanCopies(ctx context.Context, d Destination, campaign fitness.CampaignID, after fitness.CardID, limit int) ([]Copy, error) {
	return v.queryCopies(ctx, d, campaignRange(campaign, after), limit)
}

// Copies returns the rows with these ids, in key order. ids must not be empty. It returns ErrNotOwner unless the view
// shard owns every id after the read.
func (v *View) Copies(ctx context.Context, d Destination, ids []fitness.CardID) ([]Copy, error) {
	copies, err := v.queryCopies(ctx, d, whereIn(v.read(), "id", ids), len(ids))
	if err != nil {
		return nil, err
	}
	state, err := v.readState(ctx, v.read(), "")
	if err == nil && !state.owned.hasAll(d, ids) {
		err = ErrNotOwner
	}
	return copies, v.explain(ctx, err)
}

// viewBaseColumns counts the columns that both view tables start with. The remaining columns are for filtering.
const viewBaseColumns = 3 // id, revision, body

func (v *View) queryCopies(ctx context.Context, d Destination, keys *conditions, limit int) ([]Copy, error) {
	if err := v.checkFilled(ctx); err != nil {
		return nil, err
	}
	t := viewTables[d]
	var id, revision int64
	var body sql.RawBytes
	filters := make([]any, len(t.columns)-viewBaseColumns)
	targets := []any{&id, &revision, &body}
	for i := range filters {
		targets = append(targets, &filters[i])
	}
	copies := make([]Copy, 0, limit)
	err := v.read().eachRow(ctx, targets, func() error {
		card, err := fitness.DecodeCard(body)
		row := Copy{Unreadable: err != nil || card.ID != fitness.CardID(id)}
		if !row.Unreadable {
			row.Scorecard, row.Misfiled = card, card.Revision != revision
			for i, written := range viewRow(d, &card)[viewBaseColumns:] {
				row.Misfiled = row.Misfiled || !sameColumn(written, filters[i])
			}
		}
		row.ID, row.Revision = fitness.CardID(id), revision
		copies = append(copies, row)
		return nil
	}, "SELECT "+t.columnList()+" FROM "+v.withIndex(t.name, "PRIMARY")+keys.String()+" ORDER BY id LIMIT ?", keys.argsWith(limit)...)
	return copies, v.explain(ctx, err)
}

// sameColumn reports whether a string or integer that the store writes equals the value that a driver read.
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

// Settle scores the copy's scorecard and advances its versions.
//
// Deprecated: Call ScoreAndVersion.
func (c *Copy) Settle(before *fitness.Scorecard, std *fitness.Standard) (changed bool) {
	return c.ScoreAndVersion(before, std)
}
