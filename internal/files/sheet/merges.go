package sheet

import (
	"cmp"
	"slices"
)

// maxMerges bounds the merged ranges that are kept for one workbook.
const maxMerges = 1 << 20

var errTooManyMerges = refuse(TooLarge, "the workbook has more than the limit of %d merged ranges", maxMerges)

// span is a merged range. Rows are as Row.Number, columns as indexes, and both ends are included.
type span struct{ top, left, bottom, right int }

// markMerges wraps emit so that the blank cells under each span point to its value.
func markMerges(spans []span, columns int, emit func(Row) error) func(Row) error {
	if len(spans) == 0 {
		return emit
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.top, b.top) })
	type cover struct {
		merge  *Merge
		bottom int
	}
	var covers []cover // by column, the latest range to begin there
	return func(row Row) error {
		for ; len(spans) > 0 && spans[0].top <= row.Number; spans = spans[1:] {
			s := spans[0]
			if s.top < row.Number || row.Cell(s.left).Kind == Blank {
				continue
			}
			merge := &Merge{Row: s.top, Column: s.left, Value: row.Cell(s.left)}
			for column := s.left; column <= s.right && column < columns; column++ {
				for len(covers) <= column {
					covers = append(covers, cover{})
				}
				covers[column] = cover{merge, s.bottom}
			}
		}
		for column, c := range covers {
			if row.Number <= c.bottom && row.Cell(column).Kind == Blank {
				row.set(column, Cell{Merge: c.merge})
			}
		}
		return emit(row)
	}
}
