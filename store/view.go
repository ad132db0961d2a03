package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
)

// View is a view shard. It holds part of the campaign view and part of the student view.
type View struct{ *member }

// OpenView returns a view shard. It connects on first use.
func OpenView(dsn string, membership Membership) (*View, error) {
	const gate = 2
	m, err := openMember(viewRole, gate, dsn, membership)
	if err != nil {
		return nil, err
	}
	return &View{m}, nil
}

var viewTables = map[Destination]table{
	CampaignView: newTable("campaign_view", 1, "id, revision, body, completion, school_id, grade, class_name, search_text"),
	StudentView:  newTable("student_view", 1, "id, revision, body, completion, school_id, student_id, campaign_date"),
}

func viewRow(d Destination, c *fitness.Scorecard) []any {
	if d == StudentView {
		return []any{c.ID, c.Revision, encodeCard(c), c.Completion, c.School, c.ID.Student(), c.Date}
	}
	searchText := strings.ToLower(c.Name + "\n" + c.NationalNo + "\n" + c.LocalNo)
	return []any{c.ID, c.Revision, encodeCard(c), c.Completion, c.School, c.Grade, c.Class, searchText}
}

// Put stores scorecards in a view, in any order and with any repeats. An older
// revision never replaces a newer one. An equal one does, which repairs a damaged row.
func (v *View) Put(ctx context.Context, d Destination, cards []*fitness.Scorecard) error {
	cards = slices.Clone(cards)
	slices.SortFunc(cards, func(a, b *fitness.Scorecard) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(b.Revision, a.Revision))
	})
	cards = slices.CompactFunc(cards, func(a, b *fitness.Scorecard) bool { return a.ID == b.ID })
	ids, rows := make([]fitness.CardID, len(cards)), make([][]any, len(cards))
	for i, card := range cards {
		ids[i], rows[i] = card.ID, viewRow(d, card)
	}
	return v.change(ctx, d, ids, func(ctx context.Context, tx session) error { return tx.upsert(ctx, viewTables[d], "revision", rows...) })
}

// change runs a transaction that changes these scorecards' rows, if the view shard owns them all.
func (v *View) change(ctx context.Context, d Destination, ids []fitness.CardID, work func(context.Context, session) error) error {
	return v.transact(ctx, func(ctx context.Context, tx session) error {
		state, err := v.passGate(ctx, tx, false)
		if err != nil {
			return err
		}
		if !state.owned.hasAll(d, ids) {
			return ErrNotOwner
		}
		if err := work(ctx, tx); err != nil {
			return err
		}
		return v.noteChanges(ctx, tx, state, d, ids)
	})
}

// eachOwned is each for a view's query whose first column is NULL. It fails with ErrNotOwner unless owns
// accepts what the view shard owned, which the same statement reads. Its rows may come in any order.
// blanks has a constant for each of the query's other columns.
func (s session) eachOwned(
	ctx context.Context, owns func(*holding) bool, blanks string, targets []any, visit func() error, query string, args ...any,
) error {
	var stored sql.RawBytes
	var owned holding
	err := s.each(ctx, append([]any{&stored}, targets...), func() error {
		if len(stored) > 0 {
			return owned.Scan([]byte(stored))
		}
		return visit()
	}, "SELECT owned, "+blanks+" FROM view_state WHERE singleton = 1 UNION ALL "+s.operand(query), args...)
	if err == nil && !owns(&owned) {
		return ErrNotOwner
	}
	return err
}

// Revisions returns the revision that a view holds of each of these scorecards, if any.
func (v *View) Revisions(ctx context.Context, d Destination, ids []fitness.CardID) (map[fitness.CardID]int64, error) {
	revisions := make(map[fitness.CardID]int64, len(ids))
	var id fitness.CardID
	var revision int64
	keys := among(v.read(), "id", ids)
	return revisions, v.read().eachOwned(ctx, func(owned *holding) bool { return owned.hasAll(d, ids) },
		"0, 0", []any{&id, &revision}, func() error { revisions[id] = revision; return nil },
		"SELECT NULL, id, revision FROM "+viewTables[d].name+keys.String(), keys.args...)
}
