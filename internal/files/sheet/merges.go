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

// activeRange is a merged range that has begun. Its merge is nil if its top left cell is blank.
type activeRange struct {
	mergedRange
	merge *Merge
}

// markMerges wraps emit so that each cell that a merged range covers is blank and has its Merge field set. Merging can
// leave old values in those cells, which nobody sees. It drops rows that have no value.
func markMerges(ranges []mergedRange, columns int, emit func(Row) error) func(Row) error {
	slices.SortFunc(ranges, func(a, b mergedRange) int { return cmp.Compare(a.top, b.top) })
	var activeRanges []activeRange // for each column, the most recent range that includes it
	return func(row Row) error {
		for ; len(ranges) > 0 && ranges[0].top <= row.Number; ranges = ranges[1:] {
			s := activeRange{mergedRange: ranges[0]}
			if s.top == row.Number && row.Cell(s.left).Kind != Blank {
				s.merge = &Merge{Row: s.top, Column: s.left, Value: row.Cell(s.left)}
			}
			for column := s.left; column <= s.right && column < columns; column++ {
				for len(activeRanges) <= column {
					activeRanges = append(activeRanges, activeRange{})
				}
				activeRanges[column] = s
			}
		}
		for column := range activeRanges {
			if s := &activeRanges[column]; row.Number <= s.bottom {
				s.cover(&row, column)
			}
		}
		if !row.hasValue() {
			return nil
		}
		for row.Cells[len(row.Cells)-1] == (Cell{}) {
			row.Cells = row.Cells[:len(row.Cells)-1]
		}
		return emit(row)
	}
}

func (s *activeRange) cover(row *Row, column int) {
	cell := row.Cell(column)
	switch {
	case column == s.left && row.Number == s.top:
	case column == s.left && s.merge != nil && cell == s.merge.Value:
		// Exporters repeat a value in each row before they merge the rows. It is the value that is shown, so it stays.
	case s.merge != nil || cell != Cell{}:
		row.set(column, Cell{Merge: s.merge})
	}
}
