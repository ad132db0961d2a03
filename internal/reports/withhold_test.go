package reports

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
)

func TestWithholdAlsoHidesTheSmallestSiblingGroup(t *testing.T) {
	group := func(school fitness.SchoolID, grade fitness.Grade, s groupSize) sizedGroup {
		return sizedGroup{groupKey{Placement: fitness.Placement{School: school, Grade: grade}}, s}
	}
	all := func(n int64) groupSize { return groupSize{n, n, n} }
	for name, test := range map[string]struct {
		groups []sizedGroup
		want   []bool
	}{
		"none is small":        {[]sizedGroup{group(1, 1, all(10)), group(1, 2, all(10))}, []bool{false, false}},
		"within the school":    {[]sizedGroup{group(1, 1, all(9)), group(1, 2, all(50)), group(1, 3, all(40)), group(2, 1, all(10))}, []bool{true, false, true, false}},
		"small ones suffice":   {[]sizedGroup{group(1, 1, all(5)), group(1, 2, all(5)), group(1, 3, all(10))}, []bool{true, true, false}},
		"the school is small":  {[]sizedGroup{group(1, 1, all(2)), group(2, 1, all(30)), group(2, 2, all(20))}, []bool{true, false, true}},
		"one among the absent": {[]sizedGroup{group(1, 1, groupSize{students: 30, measured: 1, scored: 30})}, []bool{true}},
		"few are scored":       {[]sizedGroup{group(1, 1, groupSize{students: 30, measured: 30, scored: 1})}, []bool{true}},
		"none is scored":       {[]sizedGroup{group(1, 1, groupSize{students: 30, measured: 30})}, []bool{false}},
	} {
		require.Equal(t, test.want, withhold(test.groups, analytics.BySchool|analytics.ByGrade, 10), name)
	}
}

func TestSubtractingVisibleRowsFromATotalRevealsNoSmallGroup(t *testing.T) {
	const minSize = 10
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var groups []sizedGroup
		for i := range 24 {
			if n := random.Int64N(40); n > 0 {
				key := groupKey{fitness.Placement{School: fitness.SchoolID(i / 8), Grade: fitness.Grade(i / 4 % 2), Sex: fitness.Sex(i / 2 % 2)}, fitness.ItemID(i % 2)}
				groups = append(groups, sizedGroup{key, groupSize{n, n, n}})
			}
		}
		hidden := withhold(groups, analytics.BySchool|analytics.ByGrade|analytics.BySex, minSize)
		for _, parent := range []analytics.Dimensions{0, analytics.BySchool, analytics.BySchool | analytics.ByGrade} {
			totals, remainders := map[groupKey]int64{}, map[groupKey]int64{}
			for i, group := range groups {
				totals[group.parentKey(parent)] += group.students
				if hidden[i] {
					remainders[group.parentKey(parent)] += group.students
				}
			}
			for key, remainder := range remainders {
				require.True(t, remainder >= minSize || remainder == totals[key], "seed %d: %d students can be recovered", seed, remainder)
			}
		}
	}
}

func TestRankingOmitsTotalsThatWouldRevealASmallSchool(t *testing.T) {
	school := func(region string, id fitness.SchoolID, students int64) SchoolRank {
		sums := analytics.Sums{Measured: students, Pass: students, Squares: new(big.Int)}
		return SchoolRank{Placement: fitness.Placement{Region: region, School: id}, Figures: &Figures{sums}}
	}
	for name, test := range map[string]struct {
		others           []SchoolRank
		region, campaign bool
	}{
		"alone":                  {nil, true, true},
		"large neighbours":       {[]SchoolRank{school("east", 2, 10), school("west", 3, 10)}, true, true},
		"small neighbour":        {[]SchoolRank{school("east", 2, 2), school("west", 3, 10)}, false, true},
		"only a small neighbour": {[]SchoolRank{school("east", 2, 2)}, false, false},
		"small other region":     {[]SchoolRank{school("east", 2, 10), school("west", 3, 2)}, true, false},
	} {
		own := []SchoolRank{school("east", 1, 50)}
		regions, campaign := regionAndCampaignTotals(append(test.others, own...))
		require.Equal(t, test.campaign, addComparisons(own, regions, campaign, 10) != nil, name)
		require.Equal(t, test.region, own[0].RegionFigures != nil, name)
	}
}

func TestEqualFiguresShareARank(t *testing.T) {
	school := func(region string, passed, failed int64) SchoolRank {
		return SchoolRank{Placement: fitness.Placement{Region: region}, Figures: &Figures{analytics.Sums{Pass: passed, Fail: failed}}}
	}
	schools := []SchoolRank{{}, school("east", 0, 5), school("east", 1, 2), school("west", 7, 14), school("west", 9, 1)}
	require.Equal(t, 4, assignRanks(schools, (*Figures).PassRate))
	var got [][3]int
	for _, s := range schools {
		got = append(got, [3]int{s.Rank, s.RegionRank, s.RegionSchools})
	}
	require.Equal(t, [][3]int{{1, 1, 2}, {2, 1, 2}, {2, 2, 2}, {4, 2, 2}, {0, 0, 0}}, got)
}
