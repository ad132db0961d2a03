package store

import (
	"context"
	"maps"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// transferBatchSize is the number of scorecards that a move copies or deletes in one transaction.
const transferBatchSize = 500

// cardTables lists the tables whose rows move with a scorecard. The first column of each is the scorecard's id.
var cardTables = map[Destination][]table{
	authoritativeRows: {scorecardsTable, historyTable, confirmationsTable, requestsTable},
	CampaignView:      {viewTables[CampaignView]},
	StudentView:       {viewTables[StudentView]},
}

// Transfer copies and deletes the rows of one move. The two databases may use different engines.
//
// Every transaction checks a fencing token. Once a newer Transfer has written to a database, this one fails there with
// ErrFenced.
type Transfer struct {
	from, to *member
	rows     rowSet
	epoch    int64
	phase    Phase
	schemas  map[string]tableSchema
	// views has both members, if they are view shards.
	views []*View
}

// NewTransfer returns the transfer for m.Move. The map's version is its fencing token.
func NewTransfer(m *ShardMap, from, to MemberDB) *Transfer {
	t := &Transfer{
		from: from.base(), to: to.base(), rows: m.TierOf(m.Move.From).selectRows(m.Move.includes),
		epoch: m.Version, phase: m.Move.Phase, schemas: map[string]tableSchema{},
	}
	for _, db := range []MemberDB{from, to} {
		if view, isView := db.(*View); isView {
			t.views = append(t.views, view)
		}
	}
	return t
}

// checkFilled fails if either member is a view shard that lacks rows, because the copy would then be incomplete.
func (t *Transfer) checkFilled(ctx context.Context) error {
	for _, view := range t.views {
		if err := view.checkFilled(ctx); err != nil {
			return err
		}
	}
	return nil
}

// transactFenced runs work in a transaction, unless a newer transfer has written to the database.
func (t *Transfer) transactFenced(ctx context.Context, db *member, work func(context.Context, session) error) error {
	defer db.changed.Store(true)
	defer func() {
		for _, view := range t.views {
			view.written.Store(true)
		}
	}()
	return db.transact(ctx, func(ctx context.Context, tx session) error {
		fence := newTable(db.role+"_fence", 1, "singleton, epoch")
		if err := tx.upsert(ctx, fence, "epoch", []any{1, t.epoch}); err != nil {
			return err
		}
		var newest int64
		if _, err := tx.queryRow(ctx, []any{&newest}, "SELECT epoch FROM "+fence.name+" WHERE singleton = 1"); err != nil {
			return err
		}
		if newest != t.epoch {
			return ErrFenced
		}
		return work(ctx, tx)
	})
}

// raiseFence stops every older transfer on a database, even if this transfer has no rows to write there.
func (t *Transfer) raiseFence(ctx context.Context, db *member) error {
	return t.transactFenced(ctx, db, func(context.Context, session) error { return nil })
}

// CopyAll copies every moving row, and returns the number of scorecards. Call Follow on the source first, so that it
// logs the changes that happen during the copy.
func (t *Transfer) CopyAll(ctx context.Context) (cards int64, err error) {
	if err := t.checkFilled(ctx); err != nil {
		return 0, err
	}
	// The source is fenced too, because an older transfer could delete change log entries that this transfer needs.
	if err := apperr.First(t.raiseFence(ctx, t.to), t.raiseFence(ctx, t.from)); err != nil {
		return 0, err
	}
	err = t.from.eachIDBatch(ctx, t.rows, func(d Destination, ids []fitness.CardID) error {
		cards += int64(len(ids))
		return t.copy(ctx, d, ids)
	})
	return cards, err
}

// copy replaces the target's rows for these scorecards with the source's, so deletions are copied too. The reads need
// no common snapshot: a write between them is logged, and the scorecard is copied again.
func (t *Transfer) copy(ctx context.Context, d Destination, ids []fitness.CardID) (err error) {
	tables := cardTables[d]
	rows := make([][][]any, len(tables))
	for i, table := range tables {
		schema, known := t.schemas[table.name]
		if !known {
			if schema, err = t.from.readSchema(ctx, table.name); err != nil {
				return err
			}
			t.schemas[table.name] = schema
		}
		keys := whereIn(t.from.read(), table.columns[0], ids)
		err := schema.scanRows(ctx, t.from.read(), func(row []any, _ int) error { rows[i] = append(rows[i], row); return nil },
			"SELECT "+schema.columnList()+" FROM "+table.name+keys.String(), keys.args...)
		if err != nil {
			return err
		}
	}
	return t.transactFenced(ctx, t.to, func(ctx context.Context, tx session) error {
		err := deleteCards(ctx, tx, d, ids)
		for i := 0; i < len(tables) && err == nil; i++ {
			err = tx.insert(ctx, t.schemas[tables[i].name].table, rows[i]...)
		}
		return err
	})
}

func deleteCards(ctx context.Context, tx session, d Destination, ids []fitness.CardID) error {
	for _, table := range cardTables[d] {
		keys := whereIn(tx, table.columns[0], ids)
		if err := tx.run(ctx, tx.deleteFrom(table.name)+keys.String(), keys.args...); err != nil {
			return err
		}
	}
	return nil
}

// loggedChange is an entry of a member's change log.
type loggedChange struct {
	id          int64
	destination Destination
	card        fitness.CardID
}

func (t *Transfer) readChangeLog(ctx context.Context, after int64) ([]loggedChange, error) {
	return queryAll(ctx, t.from.read(), func(c *loggedChange) []any { return []any{&c.id, &c.destination, &c.card} },
		"SELECT id, destination, card_id FROM "+t.from.changeLogTable.name+" WHERE id > ? ORDER BY id LIMIT ?", after, transferBatchSize)
}

func (t *Transfer) copyChanged(ctx context.Context, changes []loggedChange) error {
	changed := map[Destination][]fitness.CardID{}
	for _, c := range changes {
		if t.rows.has(c.destination, c.card) {
			changed[c.destination] = append(changed[c.destination], c.card)
		}
	}
	for _, d := range slices.Sorted(maps.Keys(changed)) {
		if err := t.copy(ctx, d, distinct(changed[d], func(id fitness.CardID) fitness.CardID { return id })); err != nil {
			return err
		}
	}
	return nil
}

// deleteFromChangeLog deletes entries by id and not by range, because an entry with a lower id may commit later.
func (t *Transfer) deleteFromChangeLog(ctx context.Context, changes []loggedChange) error {
	if len(changes) == 0 {
		return nil
	}
	ids := make([]int64, len(changes))
	for i, c := range changes {
		ids[i] = c.id
	}
	return t.transactFenced(ctx, t.from, func(ctx context.Context, tx session) error {
		keys := whereIn(tx, "id", ids)
		return tx.run(ctx, tx.deleteFrom(t.from.changeLogTable.name)+keys.String(), keys.args...)
	})
}

// CatchUp copies the scorecards in one batch of the change log, and returns the number of entries in the batch.
func (t *Transfer) CatchUp(ctx context.Context) (int, error) {
	changes, err := t.readChangeLog(ctx, 0)
	if err == nil {
		err = t.copyChanged(ctx, changes)
	}
	if err == nil {
		err = t.deleteFromChangeLog(ctx, changes)
	}
	return len(changes), err
}

// Finish copies the remaining changes. Call it after the source has stopped accepting writes to the moving rows. It
// leaves the change log for Clean to delete.
func (t *Transfer) Finish(ctx context.Context) error {
	for after := int64(0); ; {
		changes, err := t.readChangeLog(ctx, after)
		if err == nil {
			err = t.copyChanged(ctx, changes)
		}
		if err != nil {
			return err
		}
		if len(changes) < transferBatchSize {
			return t.checkFilled(ctx)
		}
		after = changes[len(changes)-1].id
	}
}

// Clean ends a move that has switched or been undone. It deletes the moving rows from the database that does not own
// them, and empties the change log.
func (t *Transfer) Clean(ctx context.Context) error {
	nonOwner := map[Phase]*member{Switched: t.from, Undone: t.to}[t.phase]
	if err := t.raiseFence(ctx, nonOwner); err != nil {
		return err
	}
	err := nonOwner.eachIDBatch(ctx, t.rows, func(d Destination, ids []fitness.CardID) error {
		return t.transactFenced(ctx, nonOwner, func(ctx context.Context, tx session) error { return deleteCards(ctx, tx, d, ids) })
	})
	for more := true; more && err == nil; {
		var changes []loggedChange
		if changes, err = t.readChangeLog(ctx, 0); err == nil {
			more, err = len(changes) == transferBatchSize, t.deleteFromChangeLog(ctx, changes)
		}
	}
	return err
}
