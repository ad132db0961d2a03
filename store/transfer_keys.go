package store

import (
	"context"
	"database/sql"
	"math"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

// eachChunk visits the ids of the scorecards that a member has among some rows, up to transferCards at a time.
// It reads only those rows' keys, so that a move costs what it moves, and not what stays.
func (m *member) eachChunk(ctx context.Context, rows holding, visit func(Destination, []fitness.CardID) error) error {
	finders := map[Destination]keyFinder{CampaignView: m.campaignKeys, StudentView: m.studentKeys}
	if m.role == shardRole {
		finders = map[Destination]keyFinder{authoritative: m.bucketKeys}
	}
	for d, find := range finders {
		var chunk []fitness.CardID
		err := find(ctx, rows, func(ids []fitness.CardID) error {
			chunk = append(chunk, slices.DeleteFunc(ids, func(id fitness.CardID) bool { return !rows.has(d, id) })...)
			for ; len(chunk) >= transferCards; chunk = chunk[transferCards:] {
				if err := visit(d, chunk[:transferCards]); err != nil {
					return err
				}
			}
			return nil
		})
		if err == nil && len(chunk) > 0 {
			err = visit(d, chunk)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// keyFinder passes on the ids of some rows, and perhaps of others.
type keyFinder func(ctx context.Context, rows holding, found func([]fitness.CardID) error) error

// pageKeys passes on the ids that a condition selects, in pages.
func (m *member) pageKeys(ctx context.Context, source string, among func(after fitness.CardID) *conditions, found func([]fitness.CardID) error) error {
	const page = 2000
	for after := fitness.CardID(0); ; {
		keys := among(after)
		ids, err := collect(ctx, m.read(), itself[fitness.CardID], "SELECT id FROM "+source+keys.String()+" ORDER BY id LIMIT ?", keys.with(page)...)
		if err != nil || len(ids) == 0 {
			return err
		}
		after = ids[len(ids)-1]
		if err := found(ids); err != nil || len(ids) < page {
			return err
		}
	}
}

func (m *member) bucketKeys(ctx context.Context, rows holding, found func([]fitness.CardID) error) error {
	for bucket := range fitness.Bucket(fitness.Buckets) {
		if !rows.buckets.Has(bucket) {
			continue
		}
		err := m.pageKeys(ctx, m.using("scorecards", "scorecards_by_bucket"),
			func(after fitness.CardID) *conditions { return where("bucket = ? AND id > ?", bucket, after) }, found)
		if err != nil {
			return err
		}
	}
	return nil
}

// campaignKeys steps from one campaign to the next, with one index probe for each that stays.
func (m *member) campaignKeys(ctx context.Context, rows holding, found func([]fitness.CardID) error) error {
	for end := fitness.CardID(0); ; {
		var first sql.Null[fitness.CardID]
		if _, err := m.read().row(ctx, []any{&first}, "SELECT MIN(id) FROM campaign_view WHERE id > ?", end); err != nil || !first.Valid {
			return err
		}
		campaign := first.V.Campaign()
		if _, end = campaign.CardRange(); rows.parts(campaign) == 0 {
			continue
		}
		err := m.pageKeys(ctx, m.using("campaign_view", "PRIMARY"), func(after fitness.CardID) *conditions { return campaignRange(campaign, after) }, found)
		if err != nil {
			return err
		}
	}
}

// studentKeys works out which student ids fall in the buckets, which spares every write an index by bucket.
func (m *member) studentKeys(ctx context.Context, rows holding, found func([]fitness.CardID) error) error {
	if rows.buckets == (fitness.BucketSet{}) {
		return nil
	}
	source := m.using("student_view", "student_view_by_student")
	for next := int64(0); next <= math.MaxInt32; {
		var first sql.Null[int64]
		if _, err := m.read().row(ctx, []any{&first}, "SELECT MIN(student_id) FROM "+source+" WHERE student_id >= ?", next); err != nil || !first.Valid {
			return err
		}
		var students []int64
		for next = first.V; len(students) < transferCards; next++ {
			if rows.buckets.Has(fitness.BucketOf(next)) {
				students = append(students, next)
			}
		}
		keys := among(m.read(), "student_id", students)
		ids, err := collect(ctx, m.read(), itself[fitness.CardID], "SELECT id FROM "+source+keys.String(), keys.args...)
		if err == nil {
			err = found(ids)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
