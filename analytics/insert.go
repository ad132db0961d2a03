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

// scorecardColumns lists the columns in the order in which appendCards writes them and decodeRow reads them.
const scorecardColumns = `campaign, student, revision, date, school, region, grade, class, sex,
	placed_by_hand, standard, presence, completion, results.item, results.version, results.status,
	results.source, results.value, results.score, results.bonus, results.level, results.band`

// The upper four bits of results.source are the level of a retaken result's first test. A cluster's tables cannot be
// altered, so it has no column of its own.
const firstLevelShift = 4

// Stored returns the part of a scorecard that ClickHouse stores. It has nothing that names the student or says why they
// were excused, only the campaign's first date, and only the level of a first test.
func Stored(card *fitness.Scorecard) fitness.Scorecard {
	stored := card.Clone()
	stored.Identity, stored.IdentityVersion, stored.MergedInto = fitness.Identity{}, 0, 0
	stored.Date, stored.FirstDate = card.PartitionDate(), 0
	for i := range stored.Results {
		r := &stored.Results[i]
		r.Excuse, r.Retake, r.FirstScore = fitness.Excuse{}, fitness.Retake{}, 0
	}
	return stored
}

// Insert durably stores the [Stored] part of versions of scorecards. The highest revision of a scorecard wins, and among
// equal revisions the last inserted wins. It is therefore safe to insert a version again.
//
// The error has kind [apperr.Invalid] only if one of the scorecards caused it.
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
			// A repair sends identical rows on purpose. A new token turns off deduplication in every version of ClickHouse.
			"insert_deduplication_token":      rand.Text(),
			"max_partitions_per_insert_block": 0,
		}))
		batch, err := db.conn.PrepareBatch(ctx, "INSERT INTO "+db.scorecardsTable()+" ("+scorecardColumns+")")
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

// checkStorable refuses a scorecard whose values ClickHouse would silently change.
func checkStorable(c *fitness.Scorecard) error {
	day := c.PartitionDate().Time()
	switch days := day.Unix() / secondsPerDay; {
	case c.ID <= 0 || fitness.DataID(c.ID).Item() != 0 || c.Revision <= 0:
		return apperr.Errorf(apperr.Invalid, reasonBadScorecard, "scorecard %d at revision %d is impossible", c.ID, c.Revision)
	case fitness.DateOf(day) != c.PartitionDate() || days < 0 || days > math.MaxUint16:
		return apperr.Errorf(apperr.Invalid, reasonBadScorecard, "scorecard %d has the impossible date %d", c.ID, c.PartitionDate())
	}
	return nil
}

func appendCards(batch driver.Batch, cards []fitness.Scorecard) error {
	type card = fitness.Scorecard
	type result = fitness.Result
	w := columnWriter{batch: batch, cards: cards}
	appendScalarColumn(&w, func(c *card) int32 { return int32(c.ID.Campaign()) })
	appendScalarColumn(&w, func(c *card) int32 { return int32(c.ID.Student()) })
	appendScalarColumn(&w, func(c *card) uint64 { return uint64(c.Revision) })
	appendScalarColumn(&w, func(c *card) time.Time { return c.PartitionDate().Time() })
	appendScalarColumn(&w, func(c *card) int32 { return int32(c.School) })
	appendScalarColumn(&w, func(c *card) string { return c.Region })
	appendScalarColumn(&w, func(c *card) uint8 { return uint8(c.Grade) })
	appendScalarColumn(&w, func(c *card) string { return c.Class })
	appendScalarColumn(&w, func(c *card) uint8 { return uint8(c.Sex) })
	appendScalarColumn(&w, func(c *card) bool { return c.PlacedByHand })
	appendScalarColumn(&w, func(c *card) string { return c.Standard })
	appendScalarColumn(&w, func(c *card) uint8 { return uint8(c.Presence) })
	appendScalarColumn(&w, func(c *card) uint8 { return uint8(c.Completion) })
	appendArrayColumn(&w, func(r *result) uint8 { return uint8(r.Item) })
	appendArrayColumn(&w, func(r *result) int64 { return r.Version })
	appendArrayColumn(&w, func(r *result) uint8 { return uint8(r.Status) })
	appendArrayColumn(&w, func(r *result) uint8 { return uint8(r.Source) | uint8(r.FirstLevel)<<firstLevelShift })
	appendArrayColumn(&w, func(r *result) int32 { return int32(r.Value) })
	appendArrayColumn(&w, func(r *result) int32 { return int32(r.Score) })
	appendArrayColumn(&w, func(r *result) int32 { return int32(r.Bonus) })
	appendArrayColumn(&w, func(r *result) uint8 { return uint8(r.Level) })
	appendArrayColumn(&w, func(r *result) string { return r.Band })
	return w.err
}

// columnWriter fills a batch one column after another, and keeps the first error.
type columnWriter struct {
	batch driver.Batch
	cards []fitness.Scorecard
	next  int
	err   error
}

func (w *columnWriter) nextColumn() driver.BatchColumn {
	w.next++
	return w.batch.Column(w.next - 1)
}

func appendScalarColumn[T any](w *columnWriter, field func(*fitness.Scorecard) T) {
	if w.err != nil {
		return
	}
	values := make([]T, len(w.cards))
	for i := range w.cards {
		values[i] = field(&w.cards[i])
	}
	w.err = w.nextColumn().Append(values)
}

// appendArrayColumn appends one row at a time, which is the only way to make the driver write arrays without reflection.
func appendArrayColumn[T any](w *columnWriter, field func(*fitness.Result) T) {
	target := w.nextColumn()
	var values []T
	for i := 0; i < len(w.cards) && w.err == nil; i++ {
		values = values[:0]
		for j := range w.cards[i].Results {
			values = append(values, field(&w.cards[i].Results[j]))
		}
		w.err = target.AppendRow(values)
	}
}
