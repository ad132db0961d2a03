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
// It may be from a snapshot that was replaced up to gradeCacheTTL ago. Callers share each Average, and must not change it.
func (s *Service) Averages(ctx context.Context, caller scope.Scope, card *fitness.Scorecard) (averages Averages, err error) {
	ctx, done, err := s.Admit(ctx, caller)
	if err != nil {
		return Averages{}, err
	}
	defer done()
	if err := caller.CheckScorecard(scope.ReadRecords, card); err != nil {
		return Averages{}, err
	}
	averages.MinGroupSize = s.minAverageSize()
	if averages.Snapshot, err = s.snapshot(ctx, card.ID.Campaign(), 0); err != nil || !averages.Snapshot.Ready() {
		return averages, err
	}
	grade, err := s.readGrade(ctx, averages.Snapshot, card.School, card.Grade)
	if err != nil {
		return Averages{}, err
	}
	averages.Snapshot = grade.snapshot
	for _, item := range slices.Sorted(maps.Keys(grade.items)) {
		row := grade.items[item].forClass(card.Class)
		if row.Item, err = s.itemCode(ctx, item); err != nil {
			return Averages{}, err
		}
		averages.Items = append(averages.Items, row)
	}
	return averages, nil
}

// minAverageSize is one more than in a report, because the reader can subtract their own result.
func (s *Service) minAverageSize() int64 { return max(s.minGroupSize, minClassmates) + 1 }

// gradeAverages has what the students of one school's grade may see of each item.
type gradeAverages struct {
	snapshot Snapshot
	items    map[fitness.ItemID]shownAverages
}

// shownAverages has the means of one item that are not withheld.
type shownAverages struct {
	classes map[string]*Average
	grade   *Average
}

func (a shownAverages) forClass(class string) ItemAverages {
	return ItemAverages{Class: a.classes[class], Grade: a.grade}
}

// readGrade returns a grade's averages from the snapshot, unless it has them from a recent one that is still in the catalog. An
// erasure, on any server, publishes a new base and removes the snapshots before it.
func (s *Service) readGrade(ctx context.Context, snapshot Snapshot, school fitness.SchoolID, grade fitness.Grade) (gradeAverages, error) {
	cached, err := s.cachedGrade(ctx, snapshot, school, grade)
	if err != nil || cached.snapshot.BaseSerial() >= snapshot.BaseSerial() {
		return cached, err
	}
	if _, found, err := s.catalog.ReportSnapshot(ctx, snapshot.Campaign, cached.snapshot.Serial); found || err != nil {
		return cached, err
	}
	s.grades.invalidate()
	return s.cachedGrade(ctx, snapshot, school, grade)
}

func (s *Service) cachedGrade(ctx context.Context, snapshot Snapshot, school fitness.SchoolID, grade fitness.Grade) (gradeAverages, error) {
	query := analytics.Query{GroupBy: WithImplied(analytics.ByClass), Filter: fitness.Placement{School: school, Grade: grade}}
	return s.grades.get(ctx, []any{snapshot.Campaign, school, grade}, func(ctx context.Context) (gradeAverages, error) {
		classes := map[fitness.ItemID][]analytics.ResultGroup{}
		err := s.readResults(ctx, &snapshot, analytics.ResultQuery{Query: query}, func(group analytics.ResultGroup) {
			classes[group.Item] = append(classes[group.Item], group)
		})
		items := make(map[fitness.ItemID]shownAverages, len(classes))
		for item, groups := range classes {
			items[item] = itemAverages(groups, s.minAverageSize())
		}
		return gradeAverages{snapshot, items}, err
	})
}

// itemAverages withholds among all the classes of the grade, and not only the reader's. So students of several classes
// who compare their answers cannot work out a small class either.
func itemAverages(classes []analytics.ResultGroup, minSize int64) shownAverages {
	shown := shownAverages{classes: map[string]*Average{}}
	cells := lists.Map(classes, cellOf)
	pattern := withholding.Decide(cells, nil, minSize).WithClasses(cells)
	withheldClasses := pattern.Withheld(func(p fitness.Placement) (fitness.Placement, bool) { return p, true })
	var grade Figures
	for i := range classes {
		figures := &Figures{classes[i].Sums}
		grade.add(figures)
		if !withheldClasses[classes[i].Placement] {
			shown.classes[classes[i].Class] = averageOf(figures)
		}
	}
	if len(pattern.Withheld(func(fitness.Placement) (whole fitness.Placement, _ bool) { return whole, true })) == 0 {
		shown.grade = averageOf(&grade)
	}
	return shown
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
