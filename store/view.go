package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/fitledger/fitledger/internal/fitness"
)

// View is a view shard. It stores some rows of the campaign view and some rows of the student view.
type View struct {
	*member
	// watermark is the highest one that this server knows the view shard to have reached.
	watermark atomic.Int64
	// written is set if the watermark has not advanced since this server's last write.
	written atomic.Bool
	// unreadableRow is set once a read has found a damaged row in a SQLite file.
	unreadableRow atomic.Bool
}

// OpenView returns a view shard. It connects on first use.
func OpenView(dsn string, membership Membership) (*View, error) {
	const lockID = 2 // a shard and a view can share a database, so their ids differ
	m, err := openMember(viewRole, lockID, dsn, membership)
	if err != nil {
		return nil, err
	}
	v := &View{member: m}
	v.verify = v.setUp
	v.written.Store(true) // the last server may have been killed right after a write
	return v, nil
}

var viewTables = map[Destination]table{
	CampaignView: newTable("campaign_view", 1, "id, revision, body, completion, school_id, grade, class_name, search_text"),
	StudentView:  newTable("student_view", 1, "id, revision, body, completion, school_id, student_id, campaign_date"),
}

func viewRow(d Destination, c *fitness.Scorecard) []any {
	if d == StudentView {
		return []any{c.ID, c.Revision, encodeCard(c), c.Completion, c.School, c.ID.Student(), c.Date}
	}
	return []any{c.ID, c.Revision, encodeCard(c), c.Completion, c.School, c.Grade, c.Class, searchText(c)}
}

func searchText(c *fitness.Scorecard) string {
	return strings.ToLower(c.Name + "\n" + c.NationalNo + "\n" + c.LocalNo)
}

// Put stores scorecards in a view. They may arrive in any order and more than once. A scorecard replaces the stored row
// if its revision is higher or equal, so sending it again repairs a damaged row.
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
	return v.transactIfOwned(ctx, d, ids, func(ctx context.Context, tx session) error { return tx.upsert(ctx, viewTables[d], "revision", rows...) })
}

// transactIfOwned runs work in a transaction that changes these scorecards' rows. It returns ErrNotOwner unless the
// view shard owns them all.
func (v *View) transactIfOwned(ctx context.Context, d Destination, ids []fitness.CardID, work func(context.Context, session) error) error {
	defer v.written.Store(true)
	return v.explain(ctx, v.transact(ctx, func(ctx context.Context, tx session) error {
		state, err := v.lockState(ctx, tx, false)
		if err != nil {
			return err
		}
		if !state.owned.hasAll(d, ids) {
			return ErrNotOwner
		}
		if err := work(ctx, tx); err != nil {
			return err
		}
		return v.logChanges(ctx, tx, state, d, ids)
	}))
}

// eachOwnedRow is eachRow with an ownership check. It adds the view shard's state row to the query with UNION ALL, so
// that ownership and data come from one snapshot. It returns ErrNotOwner unless owns accepts the rows that the shard
// owned. The state row is left out if the view shard is refilling or is an older copy, and the read then fails.
//
// The query's first column must be NULL, which marks a row as data. padding lists a constant for each other column, to
// fill the state row. The union may change the order of the rows.
func (v *View) eachOwnedRow(
	ctx context.Context, s session, owns func(*rowSet) bool, padding string, targets []any, visit func() error, query string, args ...any,
) error {
	if fault := v.fault.Load(); fault != nil {
		return v.lost(fault)
	}
	var stored sql.RawBytes
	var owned rowSet
	var filled bool
	err := s.eachRow(ctx, append([]any{&stored}, targets...), func() error {
		if len(stored) > 0 {
			filled = true
			return owned.Scan([]byte(stored))
		}
		return visit()
	}, "SELECT owned, "+padding+stateAndProgress+" AND refill_id = 0 UNION ALL "+s.unionOperand(query), append([]any{v.watermark.Load()}, args...)...)
	switch {
	case err != nil:
		return v.explain(ctx, err)
	case !filled:
		return v.refilling(nil)
	case !owns(&owned):
		return ErrNotOwner
	}
	return nil
}

// Revisions returns the view's revision of each of these scorecards. It skips scorecards that the view lacks.
func (v *View) Revisions(ctx context.Context, d Destination, ids []fitness.CardID) (map[fitness.CardID]int64, error) {
	revisions := make(map[fitness.CardID]int64, len(ids))
	var id fitness.CardID
	var revision int64
	keys := whereIn(v.read(), "id", ids)
	return revisions, v.eachOwnedRow(ctx, v.read(), func(owned *rowSet) bool { return owned.hasAll(d, ids) },
		"0, 0", []any{&id, &revision}, func() error { revisions[id] = revision; return nil },
		"SELECT NULL, id, revision FROM "+viewTables[d].name+keys.String(), keys.args...)
}
