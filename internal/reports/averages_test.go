package reports

import (
	"math/big"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestAveragesRevealNoSmallGroup(t *testing.T) {
	t.Parallel()
	const minSize = 6
	for _, tc := range []struct {
		sizes []int64
		shown []bool
		grade bool
	}{
		{[]int64{5}, []bool{false}, false},
		{[]int64{6}, []bool{true}, true},
		{[]int64{30, 1}, []bool{false, false}, true},
		{[]int64{30, 20, 1}, []bool{true, false, false}, true},
		{[]int64{30, 3, 3}, []bool{true, false, false}, true},
	} {
		classes := make([]analytics.ResultGroup, len(tc.sizes))
		for i, n := range tc.sizes {
			classes[i].Class, classes[i].Sums = strconv.Itoa(i), analytics.Sums{Measured: n, Pass: n, Values: n * 12_34, Squares: new(big.Int)}
		}
		for i := range classes {
			row := itemAverages(classes, minSize).forClass(classes[i].Class)
			require.Equal(t, []bool{tc.shown[i], tc.grade}, []bool{row.Class != nil, row.Grade != nil}, "class %d of %v", i, tc.sizes)
			if tc.grade {
				require.InDelta(t, 12.3, *row.Grade.Value, 1e-9)
			}
		}
	}
}

func TestAGradeSharesItsAveragesUntilTheyExpireOrAreRefreshed(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	var cards []fitness.Scorecard
	jumpAll := func(cm fitness.Hundredths) {
		cards = nil
		for student := range fitness.StudentID(4) {
			cards = append(cards, f.recordJump(student+1, cm))
		}
	}
	gradeMean := func(card fitness.Scorecard) float64 { return gradeJumpMean(t, f.Service, card) }
	jumpAll(200)
	require.Zero(t, gradeMean(cards[0]))
	f.publish()
	require.Equal(t, 200.0, gradeMean(cards[0]), "the lack of a snapshot is not cached")
	otherSchool, otherGrade := cards[0], cards[0]
	otherSchool.School++
	otherGrade.Grade++
	require.Zero(t, gradeMean(otherSchool))
	require.Zero(t, gradeMean(otherGrade))
	_, err := f.Averages(t.Context(), scope.Scope{}, &cards[0])
	require.Error(t, err, "a cached grade still needs the right to read the scorecard")

	loadedAt := func(at time.Time) {
		for _, key := range f.grades.entries.Keys() {
			entry, _ := f.grades.entries.Get(key)
			entry.started = at
		}
	}
	jumpAll(210)
	f.publish()
	loadedAt(time.Now().Add(time.Hour))
	require.Equal(t, 200.0, gradeMean(cards[1]))
	loadedAt(time.Now().Add(-gradeCacheTTL))
	require.Equal(t, 210.0, gradeMean(cards[1]))

	jumpAll(220)
	f.deliverPending()
	f.runInBackground(f.RunRefresher)
	_, err = f.Refresh(t.Context(), admin, f.campaign)
	require.NoError(t, err)
	require.Equal(t, 220.0, gradeMean(cards[2]))
}

func TestNoServerAveragesAnErasedStudent(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	var card fitness.Scorecard
	for student := range fitness.StudentID(4) {
		card = f.recordJump(student+1, 200)
	}
	f.recordJump(5, 250)
	f.publish()
	other := New(Options{Catalog: f.catalog, Router: f.router, Warehouse: f.warehouse})
	other.grades.ttl = time.Hour
	require.Equal(t, 210.0, gradeJumpMean(t, other, card))

	f.edit(5, func(card *fitness.Scorecard) { card.Withdraw(fitness.Erased, fitness.FromHand) })
	f.deliverPending()
	f.exec("SYSTEM START MERGES scorecards")
	f.runInBackground(f.RunRefresher)
	require.NoError(t, f.PurgeStudent(t.Context(), admin, 5, []fitness.CampaignID{f.campaign}))
	require.Equal(t, 200.0, gradeJumpMean(t, other, card))
}

// gradeJumpMean returns the mean long jump of a scorecard's grade, or 0 if there is none.
func gradeJumpMean(t *testing.T, s *Service, card fitness.Scorecard) float64 {
	t.Helper()
	averages, err := s.Averages(t.Context(), admin, &card)
	require.NoError(t, err)
	for _, item := range averages.Items {
		if item.Item == jumpCode {
			return *item.Grade.Value
		}
	}
	return 0
}
