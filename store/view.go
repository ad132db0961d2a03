package store

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
)

// View is a view shard. It holds part of the campaign view and part of the student view.
type View struct{ *member }

// OpenView returns a view shard. It connects on first use.
func OpenView(dsn string, membership Membership) (*View, error) {
	const gate = 2
	m, err := openMember("view", gate, dsn, membership)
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

// ViewBucket returns the bucket of a scorecard's row in a view: its campaign's, or its student's.
func ViewBucket(d Destination, id fitness.CardID) fitness.Bucket {
	if d == StudentView {
		return fitness.BucketOf(int64(id.Student()))
	}
	return fitness.BucketOf(int64(id.Campaign()))
}

// Put stores scorecards in a view, in any order and with any repeats. An older
// revision never replaces a newer one. An equal one does, which repairs a damaged row.
func (v *View) Put(ctx context.Context, d Destination, cards []*fitness.Scorecard) error {
	cards = slices.Clone(cards)
	slices.SortFunc(cards, func(a, b *fitness.Scorecard) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(b.Revision, a.Revision))
	})
	cards = slices.CompactFunc(cards, func(a, b *fitness.Scorecard) bool { return a.ID == b.ID })
	rows := make([][]any, len(cards))
	for i, card := range cards {
		rows[i] = viewRow(d, card)
	}
	return v.transact(ctx, func(ctx context.Context, tx session) error {
		owned, err := v.passGate(ctx, tx, false)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(cards, func(c *fitness.Scorecard) bool { return !owned.Has(ViewBucket(d, c.ID)) }) {
			return ErrNotOwner
		}
		return tx.upsert(ctx, viewTables[d], "revision", rows...)
	})
}

// Revisions returns the revision that a view holds of each of these scorecards, if any.
func (v *View) Revisions(ctx context.Context, d Destination, ids []fitness.CardID) (map[fitness.CardID]int64, error) {
	revisions := make(map[fitness.CardID]int64, len(ids))
	var id fitness.CardID
	var revision int64
	keys := among(v.read(), "id", ids)
	return revisions, v.read().each(ctx, []any{&id, &revision}, func() error { revisions[id] = revision; return nil },
		"SELECT id, revision FROM "+viewTables[d].name+keys.String(), keys.args...)
}
