package store

import (
	"context"
	"maps"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// transferCards is how many scorecards one transaction of a move copies or deletes.
const transferCards = 500

// cardTables lists the tables whose rows go with a scorecard. Each starts with the scorecard's id.
var cardTables = map[Destination][]table{
	authoritative: {scorecardsTable, historyTable, requestsTable},
	CampaignView:  {viewTables[CampaignView]},
	StudentView:   {viewTables[StudentView]},
}

// Transfer does the SQL of one move, between databases of any engines. Each of its transactions
// is fenced: once a later one has worked on a database, it fails there with ErrFenced.
type Transfer struct {
	from, to *member
	rows     holding
	epoch    int64
	phase    Phase
	layouts  map[string]layout
}

// NewTransfer returns the transfer for a map's Move. It is fenced by the map's version.
func NewTransfer(m *ShardMap, from, to MemberDB) *Transfer {
	return &Transfer{
		from: from.common(), to: to.common(), rows: m.TierOf(m.Move.From).holdingOf(m.Move.takes),
		epoch: m.Version, phase: m.Move.Phase, layouts: map[string]layout{},
	}
}

func (t *Transfer) fenced(ctx context.Context, on *member, work func(context.Context, session) error) error {
	return on.transact(ctx, func(ctx context.Context, tx session) error {
		fence := newTable(on.role+"_fence", 1, "singleton, epoch")
		if err := tx.upsert(ctx, fence, "epoch", []any{1, t.epoch}); err != nil {
			return err
		}
		var newest int64
		if _, err := tx.row(ctx, []any{&newest}, "SELECT epoch FROM "+fence.name+" WHERE singleton = 1"); err != nil {
			return err
		}
		if newest != t.epoch {
			return ErrFenced
		}
		return work(ctx, tx)
	})
}

// fence stops every earlier transfer on a database, even if this one turns out to have no rows for it.
func (t *Transfer) fence(ctx context.Context, on *member) error {
	return t.fenced(ctx, on, func(context.Context, session) error { return nil })
}

// CopyAll copies every moving row, and returns the number of scorecards. The source must
// follow the map already, so that it notes what changes meanwhile.
func (t *Transfer) CopyAll(ctx context.Context) (cards int64, err error) {
	// On the source too, where an earlier transfer could delete this one's notes.
	if err := apperr.First(t.fence(ctx, t.to), t.fence(ctx, t.from)); err != nil {
		return 0, err
	}
	err = t.from.eachChunk(ctx, t.rows, func(d Destination, ids []fitness.CardID) error {
		cards += int64(len(ids))
		return t.copy(ctx, d, ids)
	})
	return cards, err
}

// copy makes the target's rows of these scorecards the source's, which covers rows that were deleted too.
// The reads share no snapshot and need none: a write between them has the scorecard copied again.
func (t *Transfer) copy(ctx context.Context, d Destination, ids []fitness.CardID) (err error) {
	tables := cardTables[d]
	rows := make([][][]any, len(tables))
	for i, table := range tables {
		l, known := t.layouts[table.name]
		if !known {
			if l, err = t.from.layoutOf(ctx, table.name); err != nil {
				return err
			}
			t.layouts[table.name] = l
		}
		keys := among(t.from.read(), table.columns[0], ids)
		err := l.eachRow(ctx, t.from.read(), func(row []any, _ int) error { rows[i] = append(rows[i], row); return nil },
			"SELECT "+l.list()+" FROM "+table.name+keys.String(), keys.args...)
		if err != nil {
			return err
		}
	}
	return t.fenced(ctx, t.to, func(ctx context.Context, tx session) error {
		err := deleteCards(ctx, tx, d, ids)
		for i := 0; i < len(tables) && err == nil; i++ {
			err = tx.insert(ctx, t.layouts[tables[i].name].table, rows[i]...)
		}
		return err
	})
}

func deleteCards(ctx context.Context, tx session, d Destination, ids []fitness.CardID) error {
	for _, table := range cardTables[d] {
		keys := among(tx, table.columns[0], ids)
		if err := tx.run(ctx, tx.deleteFrom(table.name)+keys.String(), keys.args...); err != nil {
			return err
		}
	}
	return nil
}

// notedChange is a row of a member's table of changes.
type notedChange struct {
	id          int64
	destination Destination
	card        fitness.CardID
}

func (t *Transfer) changes(ctx context.Context, after int64) ([]notedChange, error) {
	return collect(ctx, t.from.read(), func(c *notedChange) []any { return []any{&c.id, &c.destination, &c.card} },
		"SELECT id, destination, card_id FROM "+t.from.changesTable.name+" WHERE id > ? ORDER BY id LIMIT ?", after, transferCards)
}

func (t *Transfer) copyChanged(ctx context.Context, changes []notedChange) error {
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

// forget deletes exactly these notes. As in the outbox, one with a lower id may still commit.
func (t *Transfer) forget(ctx context.Context, changes []notedChange) error {
	if len(changes) == 0 {
		return nil
	}
	ids := make([]int64, len(changes))
	for i, c := range changes {
		ids[i] = c.id
	}
	return t.fenced(ctx, t.from, func(ctx context.Context, tx session) error {
		keys := among(tx, "id", ids)
		return tx.run(ctx, tx.deleteFrom(t.from.changesTable.name)+keys.String(), keys.args...)
	})
}

// CatchUp copies some of the scorecards that have changed, and returns how many changes that was.
func (t *Transfer) CatchUp(ctx context.Context) (int, error) {
	changes, err := t.changes(ctx, 0)
	if err == nil {
		err = t.copyChanged(ctx, changes)
	}
	if err == nil {
		err = t.forget(ctx, changes)
	}
	return len(changes), err
}

// Finish copies the last changes, once the source has stopped taking any. It leaves their notes to Clean.
func (t *Transfer) Finish(ctx context.Context) error {
	for after := int64(0); ; {
		changes, err := t.changes(ctx, after)
		if err == nil {
			err = t.copyChanged(ctx, changes)
		}
		if err != nil || len(changes) < transferCards {
			return err
		}
		after = changes[len(changes)-1].id
	}
}

// Clean deletes the rows from whichever side of a decided move does not own them, and the notes of changes.
func (t *Transfer) Clean(ctx context.Context) error {
	loser := map[Phase]*member{Switched: t.from, Undone: t.to}[t.phase]
	if err := t.fence(ctx, loser); err != nil {
		return err
	}
	err := loser.eachChunk(ctx, t.rows, func(d Destination, ids []fitness.CardID) error {
		return t.fenced(ctx, loser, func(ctx context.Context, tx session) error { return deleteCards(ctx, tx, d, ids) })
	})
	for more := true; more && err == nil; {
		var changes []notedChange
		if changes, err = t.changes(ctx, 0); err == nil {
			more, err = len(changes) == transferCards, t.forget(ctx, changes)
		}
	}
	return err
}
