package analytics

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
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

// NeedsClasses reports whether the query groups or selects by class.
func (q Query) NeedsClasses() bool {
	hasClass := func(area fitness.Area) bool { return area.Grade != 0 }
	return q.GroupBy&ByClass != 0 || q.Filter.Class != "" || slices.ContainsFunc(q.Within, hasClass)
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
	opened, err := snapshot.open()
	if err != nil {
		return err
	}
	return readResults(db.canUseRollup(q), visit, func(fromRollup bool, visit func(ResultGroup)) error {
		return db.queryResults(ctx, opened, q, fromRollup, visit)
	})
}

// GroupsWithResults calls visit once with each group that has a result of any item. The query must group by something.
func (db *DB) GroupsWithResults(ctx context.Context, snapshot Snapshot, q Query, visit func(fitness.Placement)) error {
	opened, err := snapshot.open()
	if err != nil {
		return err
	}
	return readResults(db.canUseRollup(ResultQuery{Query: q}), visit, func(fromRollup bool, visit func(fitness.Placement)) error {
		s := newStatement(opened, q)
		s.where("item != ?", 0)
		s.fromRollup = fromRollup
		return db.querySnapshot(ctx, s, visit)
	})
}

func (db *DB) canUseRollup(q ResultQuery) bool {
	return db.shared == nil && !q.Distribution && !q.NeedsClasses()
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

func (db *DB) queryResults(ctx context.Context, snapshot *openSnapshot, q ResultQuery, fromRollup bool, visit func(ResultGroup)) error {
	var (
		sums        string
		group       ResultGroup
		item        uint8
		squares     big.Int
		low, high   int32
		scores      []int32
		scoreCounts []int64
		bandCounts  []int64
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
	lowest, highest := s.extremes()
	s.addColumn(lowest, &low)
	s.addColumn(highest, &high)
	if q.Distribution {
		s.addColumn("(sumMap(scores, arrayWithConstant(length(scores), "+s.sign()+") AS signs) AS histogram).1", &scores)
		s.addColumn("histogram.2", &scoreCounts)
		s.addColumn(fmt.Sprintf("sumResampleArray(1, %d, 1)(signs, bands)", len(snapshot.layout.Bands)+2), &bandCounts)
	}
	return db.querySnapshot(ctx, s, func(placement fitness.Placement) {
		group.Placement, group.Item, group.Squares = placement, fitness.ItemID(item), new(big.Int).Set(&squares)
		group.decodeArray(sums)
		if group.Min, group.Max = 0, 0; group.Measured > 0 {
			group.Min, group.Max = fitness.Hundredths(low), fitness.Hundredths(high)
		}
		if q.Distribution {
			group.Bands = snapshot.countsByName(bandCounts)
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
	opened, err := snapshot.open()
	if err != nil {
		return err
	}
	var group CompletionGroup
	s := newStatement(opened, q)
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
	if err := db.readers.Acquire(ctx, 1); err != nil {
		return err
	}
	defer db.readers.Release(1)
	return db.run(ctx, callTimeout, func(ctx context.Context) error {
		// Compiling a report's aggregate functions costs more than it saves, and one unlucky caller pays the whole cost.
		ctx = clickhouse.Context(ctx, clickhouse.WithSettings(clickhouse.Settings{
			"compile_aggregate_expressions": 0, "max_query_size": maxQuerySize, "max_threads": s.maxThreads(),
		}))
		err := db.forEachRow(ctx, s.sql(db), s.args, s.dest, func() error {
			visit(fitness.Placement{
				Region: s.region, School: fitness.SchoolID(s.school), Grade: fitness.Grade(s.grade), Class: s.class, Sex: fitness.Sex(s.sex),
			})
			return nil
		})
		return asSnapshotLost(err)
	})
}
