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

// Cards returns the latest version of each scorecard in ids that exists, without its Identity. The ids must belong to
// one campaign. ClickHouse's limit on the length of a query allows about 20,000 of them.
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
		query := fmt.Sprintf(lookUpScorecards, db.scorecardsTable())
		return db.forEachRow(ctx, query, []any{int32(ids[0].Campaign()), students}, []any{&row}, func() error {
			card, err := decodeRow(row)
			cards = append(cards, card)
			return err
		})
	})
	return cards, err
}

// Empty reports whether ClickHouse has no scorecards. The marker is not one.
func (db *DB) Empty(ctx context.Context) (empty bool, err error) {
	err = db.run(ctx, callTimeout, func(ctx context.Context) error {
		campaigns, err := queryColumn[int32](ctx, db, "SELECT campaign FROM "+db.scorecardsTable()+" WHERE campaign != 0 LIMIT 1")
		empty = len(campaigns) == 0
		return err
	})
	return empty, err
}
