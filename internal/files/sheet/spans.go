package sheet

// spanGrid lays out rows whose cells declare their own merged ranges, as those of HTML and SpreadsheetML do.
type spanGrid struct {
	// index counts the rows that have ended.
	index int
	// spans has, for each column, the most recent range that includes it.
	spans []span
}

type span struct {
	// end is the index of the first row below the range.
	end int
	// merge is nil if the range has no value.
	merge *Merge
}

// covers reports whether a merged range includes a column of the current row.
func (g *spanGrid) covers(column int) bool {
	return column < len(g.spans) && g.index < g.spans[column].end
}

// add starts a range at a column of the current row. It ignores the part of the range from column limit on.
func (g *spanGrid) add(cell Cell, column, width, height, limit int) {
	if width <= 1 && height <= 1 {
		return
	}
	s := span{end: g.index + height}
	if cell.Kind != Blank {
		s.merge = &Merge{Column: column, Value: cell}
	}
	for ; width > 0 && column < limit; width, column = width-1, column+1 {
		for len(g.spans) <= column {
			g.spans = append(g.spans, span{})
		}
		g.spans[column] = s
	}
}

// endRow marks the row's blank cells that are inside a range. A row without a value of its own stays empty.
func (g *spanGrid) endRow(row *Row) {
	for column, s := range g.spans {
		if len(row.Cells) > 0 && g.covers(column) && s.merge != nil && row.Cell(column).Kind == Blank {
			row.set(column, Cell{Merge: s.merge})
		}
	}
	g.index++
}

// numberRow gives a row, and the ranges that start in it, their number in the sheet.
func (g *spanGrid) numberRow(row *Row, number int) {
	row.Number = number
	for _, s := range g.spans {
		if s.merge != nil && s.merge.Row == 0 {
			s.merge.Row = number
		}
	}
}
