package reports

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/reports/withholding"
)

// minClassmates is the fewest other children in an average that a student sees, however low the configured minimum is.
const minClassmates = 3

const (
	// gradeCacheTTL is how long the students of a grade share one query, even if newer snapshots are published meanwhile.
	gradeCacheTTL  = 5 * time.Second
	gradeCacheSize = 256
)

// Averages are the means of a scorecard's class, and of its grade in its school.
type Averages struct {
	Snapshot     Snapshot
	Items        []ItemAverages
	MinGroupSize int64
}

// ItemAverages are the means of one item. Class and Grade are nil if the group is withheld or has no result.
type ItemAverages struct {
	Item         string
	Class, Grade *Average
}

// Average has a group's mean value and mean score. Either is nil if the group has none.
type Average struct{ Value, Score *float64 }

// Averages returns the means to compare a scorecard with. Everyone who may read the scorecard gets the same answer.
// It may be from a snapshot that was replaced up to gradeCacheTTL ago.
func (s *Service) Averages(ctx context.Context, caller scope.Scope, card *fitness.Scorecard) (averages Averages, err error) {
	ctx, done, err := s.Admit(ctx, caller)
	if err != nil {
		return Averages{}, err
	}
	defer done()
	if err := caller.CheckScorecard(scope.ReadRecords, card); err != nil {
		return Averages{}, err
	}
	// The reader can subtract their own result, so a group needs one more student than it does in a report.
	averages.MinGroupSize = max(s.minGroupSize, minClassmates) + 1
	if averages.Snapshot, err = s.snapshot(ctx, card.ID.Campaign(), 0); err != nil || !averages.Snapshot.Ready() {
		return averages, err
	}
	grade, err := s.readGrade(ctx, averages.Snapshot, card.School, card.Grade)
	if err != nil {
		return Averages{}, err
	}
	averages.Snapshot = grade.snapshot
	for _, item := range slices.Sorted(maps.Keys(grade.classes)) {
		row := itemAverages(grade.classes[item], card.Class, averages.MinGroupSize)
		if row.Item, err = s.itemCode(ctx, item); err != nil {
			return Averages{}, err
		}
		averages.Items = append(averages.Items, row)
	}
	return averages, nil
}

// gradeSums has the sums of each item in each class of one school's grade.
type gradeSums struct {
	snapshot Snapshot
	classes  map[fitness.ItemID][]analytics.ResultGroup
}

// readGrade returns a grade's sums from the snapshot, unless it has them from a recent one that is still in the catalog. An
// erasure, on any server, publishes a new base and removes the snapshots before it.
func (s *Service) readGrade(ctx context.Context, snapshot Snapshot, school fitness.SchoolID, grade fitness.Grade) (gradeSums, error) {
	sums, err := s.cachedGrade(ctx, snapshot, school, grade)
	if err != nil || sums.snapshot.BaseSerial() >= snapshot.BaseSerial() {
		return sums, err
	}
	if _, found, err := s.catalog.ReportSnapshot(ctx, snapshot.Campaign, sums.snapshot.Serial); found || err != nil {
		return sums, err
	}
	s.grades.invalidate()
	return s.cachedGrade(ctx, snapshot, school, grade)
}

func (s *Service) cachedGrade(ctx context.Context, snapshot Snapshot, school fitness.SchoolID, grade fitness.Grade) (gradeSums, error) {
	query := analytics.Query{GroupBy: WithImplied(analytics.ByClass), Filter: fitness.Placement{School: school, Grade: grade}}
	return s.grades.get(ctx, []any{snapshot.Campaign, school, grade}, func(ctx context.Context) (gradeSums, error) {
		classes := map[fitness.ItemID][]analytics.ResultGroup{}
		err := s.readResults(ctx, &snapshot, analytics.ResultQuery{Query: query}, func(group analytics.ResultGroup) {
			classes[group.Item] = append(classes[group.Item], group)
		})
		return gradeSums{snapshot, classes}, err
	})
}

// itemAverages withholds among all the classes of the grade, and not only the reader's. So students of several classes
// who compare their answers cannot work out a small class either.
func itemAverages(classes []analytics.ResultGroup, own string, minSize int64) (row ItemAverages) {
	cells := lists.Map(classes, cellOf)
	pattern := withholding.Decide(cells, nil, minSize).WithClasses(cells)
	withheldClasses := pattern.Withheld(func(p fitness.Placement) (fitness.Placement, bool) { return p, true })
	var grade Figures
	for i := range classes {
		figures := &Figures{classes[i].Sums}
		grade.add(figures)
		if classes[i].Class == own && !withheldClasses[classes[i].Placement] {
			row.Class = averageOf(figures)
		}
	}
	if len(pattern.Withheld(func(fitness.Placement) (whole fitness.Placement, _ bool) { return whole, true })) == 0 {
		row.Grade = averageOf(&grade)
	}
	return row
}

// averageOf rounds the means, so that two snapshots tell little about the one result that changed between them.
func averageOf(f *Figures) *Average {
	rounded := func(mean *float64) *float64 {
		if mean == nil {
			return nil
		}
		return new(math.Round(*mean*10) / 10)
	}
	return &Average{Value: rounded(f.Mean()), Score: rounded(f.MeanScore())}
}
