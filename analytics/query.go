package analytics

import (
	"context"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/ClickHouse/clickhouse-go/v2"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// Dimensions is a set of the placement fields that a query groups by.
type Dimensions uint8

// The dimensions, in the order in which groups are sorted.
const (
	ByRegion Dimensions = 1 << iota
	BySchool
	ByGrade
	ByClass
	BySex
)

// Query says how to filter, group and page a snapshot's scorecards.
type Query struct {
	GroupBy Dimensions
	// Filter selects the scorecards that match every non-zero field.
	Filter fitness.Placement
	// Regions, unless it is empty, selects the scorecards in any of these regions.
	Regions []string
	// Within, unless it is empty, selects the scorecards in any of these areas.
	Within []fitness.Area
	// RegionRows makes a query that groups by region count each key's scorecards under the key's value.
	RegionRows map[string]string
	// WithoutSchools leaves out the scorecards of these schools.
	WithoutSchools []fitness.SchoolID
	// Offset is the number of groups to skip, and Limit is the most to return. A Limit of 0 returns all groups. A
	// snapshot never changes, so offsets are stable.
	Offset, Limit int
}

// ResultQuery is a Query of results. It always groups by item too, so that no sum mixes two units.
type ResultQuery struct {
	Query
	// Item is the one item to return, or 0 for all.
	Item fitness.ItemID
	// Distribution makes the query fill in the Scores and Bands of each group.
	Distribution bool
}

// ResultGroup summarizes the results of one item in one group.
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

// Sums are the exact totals from which means, deviations and rates are calculated.
type Sums struct {
	Measured, Absent, Exempt, Deferred int64
	// Values is the sum of the measured values, in hundredths. Squares is the sum of their squares.
	Values  int64
	Squares *big.Int
	// Min and Max are the lowest and highest measured values. They have no meaning if Measured is 0.
	Min, Max fitness.Hundredths
	// Points is the sum of the scores, in hundredths.
	Points int64
	// Fail, Pass, Good and Excellent count the scored results.
	Fail, Pass, Good, Excellent int64
	// Retaken counts the scored results that replaced a scored first test.
	Retaken int64
	// PassesGained is how many more of those pass now than passed the first test. It can be negative.
	PassesGained int64
	// Zeros counts the measured values that are 0.
	Zeros int64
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
	Complete, Incomplete, Absent, Exempt, Deferred int64
}

// Results calls visit with each group that has a result, sorted by dimensions and then item.
func (db *DB) Results(ctx context.Context, snapshot Snapshot, q ResultQuery, visit func(ResultGroup)) error {
	return readResults(db.canUseRollup(q), visit, func(fromRollup bool, visit func(ResultGroup)) error {
		return db.queryResults(ctx, snapshot, q, fromRollup, visit)
	})
}

// GroupsWithResults calls visit once with each group that has a result of any item. The query must group by something.
func (db *DB) GroupsWithResults(ctx context.Context, snapshot Snapshot, q Query, visit func(fitness.Placement)) error {
	return readResults(db.canUseRollup(ResultQuery{Query: q}), visit, func(fromRollup bool, visit func(fitness.Placement)) error {
		s := newStatement(snapshot, q)
		s.where("item != ?", 0)
		s.fromRollup = fromRollup
		return db.querySnapshot(ctx, s, visit)
	})
}

// readResults runs a query on the rollup if it can, and otherwise on the cells.
func readResults[T any](canUseRollup bool, visit func(T), query func(fromRollup bool, visit func(T)) error) error {
	if canUseRollup {
		var answered bool
		err := query(true, func(group T) { answered = true; visit(group) })
		if answered || (err != nil && apperr.ReasonOf(err) != ReasonSnapshotLost) {
			return err
		}
		// An empty answer means that nothing matches, or that the rollup is lost. Querying the cells covers both cases.
	}
	return query(false, visit)
}

func (db *DB) queryResults(ctx context.Context, snapshot Snapshot, q ResultQuery, fromRollup bool, visit func(ResultGroup)) error {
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
	s.addGroupKey("item", &item)
	s.fromRollup = fromRollup
	if fromRollup {
		s.addColumn("formatRow('RowBinary', sumForEach(sums))", &sums)
	} else {
		s.addColumn("formatRow('RowBinary', "+snapshot.cellSums()+")", &sums)
	}
	s.addColumn("sum(square_sum)", &squares)
	s.addColumn("min(value_min)", &low)
	s.addColumn("max(value_max)", &high)
	if q.Distribution {
		s.addColumn("(sumMap(scores, arrayWithConstant(length(scores), toInt64(1))) AS histogram).1", &scores)
		s.addColumn("histogram.2", &scoreCounts)
		s.addColumn(fmt.Sprintf("countResampleArray(1, %d, 1)(bands)", len(snapshot.Bands)+2), &group.Bands)
	}
	return db.querySnapshot(ctx, s, func(placement fitness.Placement) {
		group.Placement, group.Item, group.Squares = placement, fitness.ItemID(item), new(big.Int).Set(&squares)
		group.decodeArray(sums)
		group.Min, group.Max = fitness.Hundredths(low), fitness.Hundredths(high)
		if q.Distribution {
			group.Bands = group.Bands[:len(snapshot.Bands)] // drop the count for the empty name that build appends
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
	// Without a GROUP BY key, the query would return one row even when no scorecard matches.
	s.addGroupKey("item", new(uint8))
	s.addColumn(countByCompletion(fitness.Complete), &group.Complete)
	s.addColumn(countByCompletion(fitness.Incomplete), &group.Incomplete)
	s.addColumn(countByCompletion(fitness.Absentee), &group.Absent)
	s.addColumn(countByCompletion(fitness.Exempted), &group.Exempt)
	s.addColumn(countByCompletion(fitness.Postponed), &group.Deferred)
	return db.querySnapshot(ctx, s, func(placement fitness.Placement) {
		group.Placement = placement
		visit(group)
	})
}

func countByCompletion(completion fitness.Completion) string {
	return fmt.Sprintf("sumIf(scorecards, completion = %d)", completion)
}

// maxQuerySize leaves room for the names of every region, several times over.
const maxQuerySize = 16 << 20

func (db *DB) querySnapshot(ctx context.Context, s *statement, visit func(fitness.Placement)) error {
	return db.run(ctx, callTimeout, func(ctx context.Context) error {
		// Compiling a report's aggregate functions costs more than it saves, and one unlucky caller pays the whole cost.
		ctx = clickhouse.Context(ctx, clickhouse.WithSettings(clickhouse.Settings{"compile_aggregate_expressions": 0, "max_query_size": maxQuerySize}))
		err := db.forEachRow(ctx, s.sql(db.snapshotSource(s.snapshot)), s.args, s.dest, func() error {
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

// statement builds a query of one snapshot. It also has the variables that each row is scanned into.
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
	if q.GroupBy&ByRegion != 0 && len(q.RegionRows) > 0 {
		// This comes first, because a column's arguments must come before those of the conditions.
		from := slices.Sorted(maps.Keys(q.RegionRows))
		s.keys, s.args = []string{"region_row"}, []any{from, lists.Map(from, func(name string) string { return q.RegionRows[name] })}
		s.addColumn("transform(CAST(region AS String), ?, ?, CAST(region AS String)) AS region_row", &s.region)
		s.query.GroupBy &^= ByRegion
	}
	addDimension(s, ByRegion, "region", &s.region, q.Filter.Region)
	addDimension(s, BySchool, "school", &s.school, int32(q.Filter.School))
	addDimension(s, ByGrade, "grade", &s.grade, uint8(q.Filter.Grade))
	addDimension(s, ByClass, "class", &s.class, q.Filter.Class)
	addDimension(s, BySex, "sex", &s.sex, uint8(q.Filter.Sex))
	if len(q.Regions) > 0 {
		s.whereWithin([]fitness.Area{{Regions: q.Regions}})
	}
	if len(q.Within) > 0 {
		s.whereWithin(q.Within)
	}
	if len(q.WithoutSchools) > 0 {
		s.where("NOT has(?, school)", lists.Map(q.WithoutSchools, func(id fitness.SchoolID) int32 { return int32(id) }))
	}
	return s
}

func (s *statement) whereWithin(areas []fitness.Area) {
	alternatives := make([]string, len(areas))
	for i, area := range areas {
		switch {
		case len(area.Regions) == 1:
			alternatives[i], s.args = "region = ?", append(s.args, area.Regions[0])
		case len(area.Regions) > 1:
			alternatives[i], s.args = "region IN ?", append(s.args, area.Regions)
		case area.Grade == 0:
			alternatives[i], s.args = "school = ?", append(s.args, int32(area.School))
		default:
			alternatives[i], s.args = "school = ? AND grade = ? AND class = ?", append(s.args, int32(area.School), uint8(area.Grade), area.Class)
		}
	}
	s.conditions = append(s.conditions, "("+strings.Join(alternatives, " OR ")+")")
}

// addDimension groups by a column if the query asks for d, and filters on the column if filter is not zero.
func addDimension[T comparable](s *statement, d Dimensions, name string, dest *T, filter T) {
	if s.query.GroupBy&d != 0 {
		s.addGroupKey(name, dest)
	}
	if filter != *new(T) {
		s.where(name+" = ?", filter)
	}
}

func (s *statement) addGroupKey(name string, dest any) {
	s.keys = append(s.keys, name)
	s.addColumn(name, dest)
}

func (s *statement) addColumn(expression string, dest any) {
	s.columns, s.dest = append(s.columns, expression), append(s.dest, dest)
}

func (s *statement) where(condition string, arg any) {
	s.conditions, s.args = append(s.conditions, condition), append(s.args, arg)
}

// sql returns the statement's text. A query of the cells also counts them, and fails if the snapshot is incomplete.
// Doing both in one statement ensures that the server that answers is the one that was checked.
func (s *statement) sql(source string) string {
	limit := fmt.Sprintf("OFFSET %d", s.query.Offset)
	if s.query.Limit > 0 {
		limit = fmt.Sprintf("LIMIT %d %s", s.query.Limit, limit)
	}
	completenessCheck := fmt.Sprintf("(SELECT throwIf(count() != %d) FROM %s) = 0 AND ", s.snapshot.Cells, source)
	if s.fromRollup {
		source, completenessCheck = s.snapshot.rollup(), ""
	}
	return fmt.Sprintf("SELECT %[1]s FROM %[2]s WHERE %[3]s%[4]s GROUP BY %[5]s ORDER BY %[5]s %[6]s",
		strings.Join(s.columns, ", "), source, completenessCheck, strings.Join(s.conditions, " AND "), strings.Join(s.keys, ", "), limit)
}
