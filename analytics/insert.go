package analytics

import (
	"context"
	"crypto/rand"
	"math"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const (
	reasonBadScorecard = "UNSTORABLE_SCORECARD"
	secondsPerDay      = 24 * 60 * 60
)

// scorecardColumns is the order in which appendCards writes and decodeRow reads.
const scorecardColumns = `campaign, student, revision, date, school, region, grade, class, sex,
	placed_by_hand, standard, presence, completion, results.item, results.version, results.status,
	results.source, results.value, results.score, results.bonus, results.level, results.band`

// Insert durably stores versions of scorecards, without their Identity. The highest revision of a
// scorecard counts, and of equal ones the last inserted, so any of them may be sent again.
//
// The error is of kind [apperr.Invalid] only if one of the scorecards caused it.
func (db *DB) Insert(ctx context.Context, cards []fitness.Scorecard) error {
	if len(cards) == 0 {
		return nil
	}
	for i := range cards {
		if err := checkStorable(&cards[i]); err != nil {
			return err
		}
	}
	return db.run(ctx, callTimeout, func(ctx context.Context) error {
		ctx = clickhouse.Context(ctx, clickhouse.WithSettings(clickhouse.Settings{
			"async_insert": 0,
			// A repair sends identical rows on purpose. A fresh token defeats deduplication on every server version.
			"insert_deduplication_token":      rand.Text(),
			"max_partitions_per_insert_block": 0,
		}))
		batch, err := db.conn.PrepareBatch(ctx, "INSERT INTO "+db.scorecards()+" ("+scorecardColumns+")")
		if err != nil {
			return err
		}
		defer batch.Close()
		if err := appendCards(batch, cards); err != nil {
			return err
		}
		if err = batch.Send(); hasCode(err, badRowCodes...) {
			return &apperr.Error{Kind: apperr.Invalid, Reason: reasonBadScorecard, Message: "ClickHouse refused a scorecard", Cause: err}
		}
		return err
	})
}

// checkStorable refuses what ClickHouse would silently store as something else.
func checkStorable(c *fitness.Scorecard) error {
	day := c.Date.Time()
	switch days := day.Unix() / secondsPerDay; {
	case c.ID <= 0 || fitness.DataID(c.ID).Item() != 0 || c.Revision <= 0:
		return apperr.Errorf(apperr.Invalid, reasonBadScorecard, "scorecard %d at revision %d is impossible", c.ID, c.Revision)
	case fitness.DateOf(day) != c.Date || days < 0 || days > math.MaxUint16:
		return apperr.Errorf(apperr.Invalid, reasonBadScorecard, "scorecard %d has the impossible date %d", c.ID, c.Date)
	}
	return nil
}

func appendCards(batch driver.Batch, cards []fitness.Scorecard) error {
	type card = fitness.Scorecard
	type result = fitness.Result
	w := columnWriter{batch: batch, cards: cards}
	scalars(&w, func(c *card) int32 { return int32(c.ID.Campaign()) })
	scalars(&w, func(c *card) int32 { return int32(c.ID.Student()) })
	scalars(&w, func(c *card) uint64 { return uint64(c.Revision) })
	scalars(&w, func(c *card) time.Time { return c.Date.Time() })
	scalars(&w, func(c *card) int32 { return int32(c.School) })
	scalars(&w, func(c *card) string { return c.Region })
	scalars(&w, func(c *card) uint8 { return uint8(c.Grade) })
	scalars(&w, func(c *card) string { return c.Class })
	scalars(&w, func(c *card) uint8 { return uint8(c.Sex) })
	scalars(&w, func(c *card) bool { return c.PlacedByHand })
	scalars(&w, func(c *card) string { return c.Standard })
	scalars(&w, func(c *card) uint8 { return uint8(c.Presence) })
	scalars(&w, func(c *card) uint8 { return uint8(c.Completion) })
	arrays(&w, func(r *result) uint8 { return uint8(r.Item) })
	arrays(&w, func(r *result) int64 { return r.Version })
	arrays(&w, func(r *result) uint8 { return uint8(r.Status) })
	arrays(&w, func(r *result) uint8 { return uint8(r.Source) })
	arrays(&w, func(r *result) int32 { return int32(r.Value) })
	arrays(&w, func(r *result) int32 { return int32(r.Score) })
	arrays(&w, func(r *result) int32 { return int32(r.Bonus) })
	arrays(&w, func(r *result) uint8 { return uint8(r.Level) })
	arrays(&w, func(r *result) string { return r.Band })
	return w.err
}

// columnWriter fills a batch one column after another, and keeps the first error.
type columnWriter struct {
	batch driver.Batch
	cards []fitness.Scorecard
	next  int
	err   error
}

func (w *columnWriter) column() driver.BatchColumn {
	w.next++
	return w.batch.Column(w.next - 1)
}

func scalars[T any](w *columnWriter, field func(*fitness.Scorecard) T) {
	if w.err != nil {
		return
	}
	values := make([]T, len(w.cards))
	for i := range w.cards {
		values[i] = field(&w.cards[i])
	}
	w.err = w.column().Append(values)
}

// arrays appends row by row, which is the driver's only path for arrays that avoids reflection.
func arrays[T any](w *columnWriter, field func(*fitness.Result) T) {
	target := w.column()
	var values []T
	for i := 0; i < len(w.cards) && w.err == nil; i++ {
		values = values[:0]
		for j := range w.cards[i].Results {
			values = append(values, field(&w.cards[i].Results[j]))
		}
		w.err = target.AppendRow(values)
	}
}
