package analytics

import (
	"context"
	"fmt"
	"math/big"
	"strings"

	"github.com/ClickHouse/clickhouse-go/v2"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Dimensions is a set of the parts of a placement that a query groups by.
type Dimensions uint8

// The dimensions, in the order in which groups are sorted.
const (
	ByRegion Dimensions = 1 << iota
	BySchool
	ByGrade
	ByClass
	BySex
)

// Query selects groups of a snapshot.
type Query struct {
	GroupBy Dimensions
	// Filter keeps the scorecards that match each of its fields that is set.
	Filter fitness.Placement
	// Offset groups are skipped, and at most Limit returned. A limit of 0 returns all.
	// A snapshot never changes, so an offset is a stable position in it.
	Offset, Limit int
}

// ResultQuery selects results. Items are always kept apart, so no sum mixes two units.
type ResultQuery struct {
	Query
	// Item is the one item to return, or 0 for all.
	Item fitness.ItemID
	// Distribution asks for the Scores and Bands of each group.
	Distribution bool
}

// ResultGroup is the results of one item in one group.
type ResultGroup struct {
	// Placement has only the dimensions that were grouped by.
	fitness.Placement
	Item fitness.ItemID
	Sums
	// Scores counts the scored results by score, lowest first.
	Scores []ScoreCount
	// Bands counts the scored results in each of the snapshot's Bands.
	Bands []uint64
}

// Sums is what means, spreads and rates are worked out from. All are exact.
type Sums struct {
	Measured, Absent, Exempt int64
	// Values and Squares add up the measured values, in hundredths, and their squares.
	Values  int64
	Squares *big.Int
	// Min and Max bound the measured values, if there are any.
	Min, Max fitness.Hundredths
	// Points adds up the scores, in hundredths.
	Points int64
	// Fail, Pass, Good and Excellent count the scored results.
	Fail, Pass, Good, Excellent int64
}

// ScoreCount is the number of results with one score.
type ScoreCount struct {
	Score fitness.Hundredths
	Count int64
}

// CompletionGroup counts the scorecards of one group by completion.
type CompletionGroup struct {
	// Placement has only the dimensions that were grouped by.
	fitness.Placement
	Complete, Incomplete, Absent, Exempt int64
}

// Results calls visit with each group that has a result, sorted by dimensions and then item.
func (db *DB) Results(ctx context.Context, snapshot Snapshot, q ResultQuery, visit func(ResultGroup)) error {
	if db.rollupServes(q) {
		var answered bool
		err := db.results(ctx, snapshot, q, true, func(group ResultGroup) { answered = true; visit(group) })
		if answered || (err != nil && apperr.ReasonOf(err) != ReasonSnapshotLost) {
			return err
		}
		// Either nothing matches or the rollup is lost, and the cells tell which.
	}
	return db.results(ctx, snapshot, q, false, visit)
}

func (db *DB) results(ctx context.Context, snapshot Snapshot, q ResultQuery, fromRollup bool, visit func(ResultGroup)) error {
	var (
		sums        string
		group       ResultGroup
		item        uint8
		squares     big.Int
		low, high   int32
		scores      []int32
		scoreCounts []int64
		s           = newStatement(snapshot, q.Query)
	)
	if q.Item == 0 {
		s.where("item != ?", 0)
	} else {
		s.where("item = ?", uint8(q.Item))
	}
	s.key("item", &item)
	if s.fromRollup = fromRollup; fromRollup {
		s.column("formatRow('RowBinary', sumForEach(sums))", &sums)
	} else {
		s.column("formatRow('RowBinary', "+cellSums+")", &sums)
	}
	s.column("sum(square_sum)", &squares)
	s.column("min(value_min)", &low)
	s.column("max(value_max)", &high)
	if q.Distribution {
		s.column("(sumMap(scores, arrayWithConstant(length(scores), toInt64(1))) AS histogram).1", &scores)
		s.column("histogram.2", &scoreCounts)
		s.column(fmt.Sprintf("countResampleArray(1, %d, 1)(bands)", len(snapshot.Bands)+2), &group.Bands)
	}
	return db.read(ctx, s, func(placement fitness.Placement) {
		group.Placement, group.Item, group.Squares = placement, fitness.ItemID(item), new(big.Int).Set(&squares)
		group.setPlain(sums)
		group.Min, group.Max = fitness.Hundredths(low), fitness.Hundredths(high)
		if q.Distribution {
			group.Bands = group.Bands[:len(snapshot.Bands)] // the last is for the empty name
			group.Scores = make([]ScoreCount, len(scores))
			for i, score := range scores {
				group.Scores[i] = ScoreCount{fitness.Hundredths(score), scoreCounts[i]}
			}
		}
		visit(group)
	})
}

// Completion calls visit with each group that has a live scorecard, sorted by dimensions.
func (db *DB) Completion(ctx context.Context, snapshot Snapshot, q Query, visit func(CompletionGroup)) error {
	var group CompletionGroup
	s := newStatement(snapshot, q)
	s.where("item = ? AND completion != 0", 0)
	s.key("item", new(uint8)) // without any key, no scorecards would still make one row
	s.column(scorecardsThatAre(fitness.Complete), &group.Complete)
	s.column(scorecardsThatAre(fitness.Incomplete), &group.Incomplete)
	s.column(scorecardsThatAre(fitness.Absentee), &group.Absent)
	s.column(scorecardsThatAre(fitness.Exempted), &group.Exempt)
	return db.read(ctx, s, func(placement fitness.Placement) {
		group.Placement = placement
		visit(group)
	})
}

func scorecardsThatAre(completion fitness.Completion) string {
	return fmt.Sprintf("sumIf(scorecards, completion = %d)", completion)
}

func (db *DB) read(ctx context.Context, s *statement, visit func(fitness.Placement)) error {
	return db.run(ctx, callTimeout, func(ctx context.Context) error {
		// Compiling a report's aggregates costs more than it saves, and falls on one caller.
		ctx = clickhouse.Context(ctx, clickhouse.WithSettings(clickhouse.Settings{"compile_aggregate_expressions": 0}))
		err := db.each(ctx, s.text(db.source(s.snapshot.SnapshotID)), s.args, s.dest, func() error {
			visit(fitness.Placement{
				Region: s.region, School: fitness.SchoolID(s.school), Grade: fitness.Grade(s.grade), Class: s.class, Sex: fitness.Sex(s.sex),
			})
			return nil
		})
		if hasCode(err, codeUnknownTable, codeUnknownDatabase, codeIncorrectData, codeThrowIf) {
			return &apperr.Error{Kind: apperr.Unavailable, Reason: ReasonSnapshotLost, Message: "ClickHouse no longer holds the report's snapshot", Cause: err}
		}
		return err
	})
}

// statement is a query of one snapshot, with the places that its columns are scanned into.
type statement struct {
	snapshot                  Snapshot
	query                     Query
	fromRollup                bool
	keys, columns, conditions []string
	args, dest                []any

	region, class string
	school        int32
	grade, sex    uint8
}

func newStatement(snapshot Snapshot, q Query) *statement {
	s := &statement{snapshot: snapshot, query: q}
	dimension(s, ByRegion, "region", &s.region, q.Filter.Region)
	dimension(s, BySchool, "school", &s.school, int32(q.Filter.School))
	dimension(s, ByGrade, "grade", &s.grade, uint8(q.Filter.Grade))
	dimension(s, ByClass, "class", &s.class, q.Filter.Class)
	dimension(s, BySex, "sex", &s.sex, uint8(q.Filter.Sex))
	return s
}

func dimension[T comparable](s *statement, d Dimensions, name string, dest *T, filter T) {
	if s.query.GroupBy&d != 0 {
		s.key(name, dest)
	}
	if filter != *new(T) {
		s.where(name+" = ?", filter)
	}
}

func (s *statement) key(name string, dest any) {
	s.keys = append(s.keys, name)
	s.column(name, dest)
}

func (s *statement) column(expression string, dest any) {
	s.columns, s.dest = append(s.columns, expression), append(s.dest, dest)
}

func (s *statement) where(condition string, arg any) {
	s.conditions, s.args = append(s.conditions, condition), append(s.args, arg)
}

// text has the server that answers check that it holds the whole snapshot, in the same statement.
func (s *statement) text(source string) string {
	limit := fmt.Sprintf("OFFSET %d", s.query.Offset)
	if s.query.Limit > 0 {
		limit = fmt.Sprintf("LIMIT %d %s", s.query.Limit, limit)
	}
	whole := fmt.Sprintf("(SELECT throwIf(count() != %d) FROM %s) = 0 AND ", s.snapshot.Cells, source)
	if s.fromRollup {
		source, whole = s.snapshot.rollup(), ""
	}
	return fmt.Sprintf("SELECT %[1]s FROM %[2]s WHERE %[3]s%[4]s GROUP BY %[5]s ORDER BY %[5]s %[6]s",
		strings.Join(s.columns, ", "), source, whole, strings.Join(s.conditions, " AND "), strings.Join(s.keys, ", "), limit)
}
