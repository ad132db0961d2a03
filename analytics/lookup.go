package analytics

import (
	"context"
	"fmt"

	"github.com/fitledger/fitledger/internal/fitness"
)

const lookUpScorecards = `SELECT formatRow('RowBinary', ` + scorecardColumns + `)
FROM %s FINAL
WHERE campaign = $1 AND student IN $2
ORDER BY student`

// Cards is [DB.Scan] for those that exist among ids, which are of one campaign. ClickHouse's limit
// on the length of a query leaves room for 20,000.
func (db *DB) Cards(ctx context.Context, ids []fitness.CardID) ([]fitness.Scorecard, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	students := make([]int32, len(ids))
	for i, id := range ids {
		students[i] = int32(id.Student())
	}
	var cards []fitness.Scorecard
	err := db.run(ctx, callTimeout, func(ctx context.Context) error {
		var row string
		return db.each(ctx, fmt.Sprintf(lookUpScorecards, db.scorecards()), []any{int32(ids[0].Campaign()), students}, []any{&row}, func() error {
			card, err := decodeRow(row)
			cards = append(cards, card)
			return err
		})
	})
	return cards, err
}

// Empty reports whether ClickHouse holds no scorecard at all.
func (db *DB) Empty(ctx context.Context) (empty bool, err error) {
	err = db.run(ctx, callTimeout, func(ctx context.Context) error {
		some, err := column[int32](ctx, db, "SELECT campaign FROM "+db.scorecards()+" LIMIT 1")
		empty = len(some) == 0
		return err
	})
	return empty, err
}
