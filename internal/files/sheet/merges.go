package sheet

import (
	"cmp"
	"slices"
)

// maxMerges limits the merged ranges that are kept in memory for one workbook.
const maxMerges = 1 << 20

var errTooManyMerges = refuse(TooLarge, "the workbook has more than the limit of %d merged ranges", maxMerges)

// mergedRange is a block of merged cells, with inclusive bounds. Rows count from 1 and columns from 0.
type mergedRange struct{ top, left, bottom, right int }

// markMerges wraps emit so that each blank cell inside a merged range has its Merge field set.
func markMerges(ranges []mergedRange, columns int, emit func(Row) error) func(Row) error {
	if len(ranges) == 0 {
		return emit
	}
	slices.SortFunc(ranges, func(a, b mergedRange) int { return cmp.Compare(a.top, b.top) })
	type activeRange struct {
		merge  *Merge
		bottom int
	}
	var activeRanges []activeRange // for each column, the most recent range that includes it
	return func(row Row) error {
		for ; len(ranges) > 0 && ranges[0].top <= row.Number; ranges = ranges[1:] {
			s := ranges[0]
			if s.top < row.Number || row.Cell(s.left).Kind == Blank {
				continue
			}
			merge := &Merge{Row: s.top, Column: s.left, Value: row.Cell(s.left)}
			for column := s.left; column <= s.right && column < columns; column++ {
				for len(activeRanges) <= column {
					activeRanges = append(activeRanges, activeRange{})
				}
				activeRanges[column] = activeRange{merge, s.bottom}
			}
		}
		for column, c := range activeRanges {
			if row.Number <= c.bottom && row.Cell(column).Kind == Blank {
				row.set(column, Cell{Merge: c.merge})
			}
		}
		return emit(row)
	}
}
