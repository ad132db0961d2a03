package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
)

var confirmationsTable = newTable("confirmations", 3, "card_id, job_id, job_created_at, revision, confirmed_at, row_fields, items")

func saveConfirmations(ctx context.Context, tx session, confirmations []fitness.Confirmation, now time.Time) error {
	// Inserting in key order touches each index page once.
	slices.SortFunc(confirmations, func(a, b fitness.Confirmation) int { return cmp.Compare(a.Card, b.Card) })
	rows := make([][]any, len(confirmations))
	for i, c := range confirmations {
		items := make([]byte, len(c.Items))
		for j, item := range c.Items {
			items[j] = byte(item)
		}
		rows[i] = []any{c.Card, c.Job.ID, c.Job.Created, c.Revision, toMicros(now), c.Fields, items}
	}
	return tx.upsert(ctx, confirmationsTable, "", rows...)
}

// Confirmations returns the confirmations of these scorecards, in no particular order. ids must not be empty.
func (s *Shard) Confirmations(ctx context.Context, ids []fitness.CardID) ([]fitness.Confirmation, error) {
	var confirmations []fitness.Confirmation
	var c fitness.Confirmation
	var items sql.RawBytes
	keys := whereIn(s.read(), "card_id", ids)
	err := s.read().eachRow(ctx, []any{&c.Card, &c.Job.ID, &c.Job.Created, &c.Revision, timeScanner{&c.Time}, &c.Fields, &items}, func() error {
		c.Items = make([]fitness.ItemID, len(items))
		for i, item := range items {
			c.Items[i] = fitness.ItemID(item)
		}
		confirmations = append(confirmations, c)
		return nil
	}, "SELECT "+confirmationsTable.columnList()+" FROM "+s.withIndex("confirmations", "PRIMARY")+keys.String(), keys.args...)
	return confirmations, err
}
