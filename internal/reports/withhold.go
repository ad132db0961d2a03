package reports

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
)

// groupSize counts the students behind a group's figures. The mean is based on the measured students, and the rates are
// based on the scored students.
type groupSize struct{ students, measured, scored int64 }

func (s groupSize) plus(other groupSize) groupSize {
	return groupSize{s.students + other.students, s.measured + other.measured, s.scored + other.scored}
}

func (s groupSize) minus(other groupSize) groupSize {
	return groupSize{s.students - other.students, s.measured - other.measured, s.scored - other.scored}
}

// tooSmall reports whether any figure of the group would be based on fewer than minSize students.
func (s groupSize) tooSmall(minSize int64) bool {
	return s.students > 0 && (s.measured < minSize || s.scored > 0 && s.scored < minSize)
}

type groupKey struct {
	fitness.Placement
	item fitness.ItemID
}

// parentKey returns the key of the enclosing group, which is grouped by only the given dimensions.
func (k groupKey) parentKey(dimensions analytics.Dimensions) groupKey {
	return groupKey{item: k.item, Placement: fitness.Placement{
		Region: zeroUnlessGrouped(dimensions&analytics.ByRegion, k.Region), School: zeroUnlessGrouped(dimensions&analytics.BySchool, k.School),
		Grade: zeroUnlessGrouped(dimensions&analytics.ByGrade, k.Grade), Class: zeroUnlessGrouped(dimensions&analytics.ByClass, k.Class),
		Sex: zeroUnlessGrouped(dimensions&analytics.BySex, k.Sex),
	}}
}

func zeroUnlessGrouped[T any](dimension analytics.Dimensions, value T) (kept T) {
	if dimension != 0 {
		kept = value
	}
	return kept
}

type sizedGroup struct {
	groupKey
	groupSize
}

// withhold reports which groups to hide. It first hides the groups that are too small. A reader could still work out a
// withheld group by subtracting the visible rows from a total, so it then hides complementary groups at each coarser
// level of grouping.
func withhold(groups []sizedGroup, dimensions analytics.Dimensions, minSize int64) []bool {
	withheld := make([]bool, len(groups))
	for i := range groups {
		withheld[i] = groups[i].tooSmall(minSize)
	}
	for dimensions != 0 {
		dimensions &^= 1 << (bits.Len8(uint8(dimensions)) - 1) // drop the finest dimension
		hideComplementaryGroups(groups, withheld, dimensions, minSize)
	}
	return withheld
}

// hideComplementaryGroups hides more groups within each parent group, smallest first, until the withheld groups together
// are not too small.
func hideComplementaryGroups(groups []sizedGroup, withheld []bool, parent analytics.Dimensions, minSize int64) {
	hiddenSizes := map[groupKey]groupSize{}
	for i := range groups {
		if withheld[i] {
			key := groups[i].parentKey(parent)
			hiddenSizes[key] = hiddenSizes[key].plus(groups[i].groupSize)
		}
	}
	var candidates []int
	for i := range groups {
		if !withheld[i] && hiddenSizes[groups[i].parentKey(parent)].tooSmall(minSize) {
			candidates = append(candidates, i)
		}
	}
	slices.SortStableFunc(candidates, func(a, b int) int { return cmp.Compare(groups[a].students, groups[b].students) })
	for _, i := range candidates {
		if key := groups[i].parentKey(parent); hiddenSizes[key].tooSmall(minSize) {
			withheld[i], hiddenSizes[key] = true, hiddenSizes[key].plus(groups[i].groupSize)
		}
	}
}
