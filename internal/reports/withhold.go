package reports

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
)

// size counts the students behind a group's figures: all, those in its mean, and those in its rates.
type size struct{ students, measured, scored int64 }

func (s size) plus(other size) size {
	return size{s.students + other.students, s.measured + other.measured, s.scored + other.scored}
}

func (s size) minus(other size) size {
	return size{s.students - other.students, s.measured - other.measured, s.scored - other.scored}
}

// tooSmall reports whether some figure of the group would rest on fewer than least students.
func (s size) tooSmall(least int64) bool {
	return s.students > 0 && (s.measured < least || s.scored > 0 && s.scored < least)
}

type groupKey struct {
	fitness.Placement
	item fitness.ItemID
}

// within returns the key of the larger group that has only these dimensions.
func (k groupKey) within(dimensions analytics.Dimensions) groupKey {
	return groupKey{item: k.item, Placement: fitness.Placement{
		Region: keptIf(dimensions&analytics.ByRegion, k.Region), School: keptIf(dimensions&analytics.BySchool, k.School),
		Grade: keptIf(dimensions&analytics.ByGrade, k.Grade), Class: keptIf(dimensions&analytics.ByClass, k.Class),
		Sex: keptIf(dimensions&analytics.BySex, k.Sex),
	}}
}

func keptIf[T any](dimension analytics.Dimensions, value T) (kept T) {
	if dimension != 0 {
		kept = value
	}
	return kept
}

type sizedGroup struct {
	groupKey
	size
}

// withhold says which of a report's groups to hide. Those that are too small are hidden first.
// Then, in each larger group that the report divides, further ones are hidden, smallest first, until
// what is hidden is not too small either: subtracting the shown rows from a total then finds no one.
func withhold(groups []sizedGroup, dimensions analytics.Dimensions, least int64) []bool {
	hidden := make([]bool, len(groups))
	for i := range groups {
		hidden[i] = groups[i].tooSmall(least)
	}
	for dimensions != 0 {
		dimensions &^= 1 << (bits.Len8(uint8(dimensions)) - 1)
		hideCompanions(groups, hidden, dimensions, least)
	}
	return hidden
}

func hideCompanions(groups []sizedGroup, hidden []bool, parent analytics.Dimensions, least int64) {
	pools := map[groupKey]size{}
	for i := range groups {
		if hidden[i] {
			key := groups[i].within(parent)
			pools[key] = pools[key].plus(groups[i].size)
		}
	}
	var candidates []int
	for i := range groups {
		if !hidden[i] && pools[groups[i].within(parent)].tooSmall(least) {
			candidates = append(candidates, i)
		}
	}
	slices.SortStableFunc(candidates, func(a, b int) int { return cmp.Compare(groups[a].students, groups[b].students) })
	for _, i := range candidates {
		if key := groups[i].within(parent); pools[key].tooSmall(least) {
			hidden[i], pools[key] = true, pools[key].plus(groups[i].size)
		}
	}
}
