package sheet

import (
	"slices"

	"golang.org/x/net/html/atom"
)

// nestedTableText is the text of the Error cell that replaces a table of several values.
const nestedTableText = "#TABLE"

var errDeepPage = refuse(TooLarge, "the page is nested more than %d deep: %s", maxDepth, saveAsXLSXAdvice)

// htmlLayout turns a page's tables into rows.
//
// A table inside a cell has one of two roles. If it has at most one value, it only decorates that value, which belongs
// to the outer cell. Otherwise it has rows of its own, and the outer table only lays out the page.
type htmlLayout struct {
	limits Limits
	emit   func(Row) error
	// number is the number of the last row.
	number int
	// tables has the open tables, outermost first.
	tables []*htmlTable
	// loose is text outside any cell.
	loose htmlText
}

type htmlTable struct {
	grid spanGrid
	// The styles of the table, its current group of rows and its current row. Each includes the one before.
	style, groupStyle, rowStyle htmlStyle
	// hiddenColumns and columnCount come from the col elements.
	hiddenColumns HiddenColumns
	columnCount   int

	// hasRows is set once the table is known to have rows of its own. Until then, only is its one value.
	hasRows bool
	only    Row

	inRow bool
	row   Row
	// values counts the row's cells that are not blank, and next is the column after its last cell.
	values, next int
	// shown and shownAbove list the columns in which this row and the one above have a visible cell of their own.
	shown, shownAbove []int

	inCell bool
	cell   htmlElement
	text   htmlText
	// holdsTable is set if the current cell contains a table that has rows.
	holdsTable bool
}

func (l *htmlLayout) current() *htmlTable {
	if len(l.tables) == 0 {
		return nil
	}
	return l.tables[len(l.tables)-1]
}

func (l *htmlLayout) addText(text []byte, struck bool) {
	if t := l.current(); t != nil && t.inCell {
		t.text.add(text, struck || t.cell.style.struck)
	} else {
		l.loose.add(text, struck)
	}
}

// breakLine starts a new line in the current cell. Outside a cell, each line of text is a row.
func (l *htmlLayout) breakLine() error {
	if t := l.current(); t != nil && t.inCell {
		t.text.breakLine()
		return nil
	}
	return l.emitText(&l.loose)
}

func (l *htmlLayout) emitText(t *htmlText) error {
	text, _ := t.take()
	if text == "" {
		return nil
	}
	l.number++
	row := Row{Number: l.number}
	if err := l.limits.addCell(&row, 0, TextCell(text)); err != nil {
		return err
	}
	return l.emit(row)
}

func (l *htmlLayout) startTable(style htmlStyle) error {
	// A table that is not inside a cell ends the table before it.
	if t := l.current(); t != nil && !t.inCell {
		if err := l.endTable(); err != nil {
			return err
		}
	}
	outer := l.current()
	if outer != nil {
		style = style.with(outer.cell.style)
	}
	if l.tables = append(l.tables, &htmlTable{style: style, groupStyle: style, hasRows: outer == nil}); len(l.tables) > maxDepth {
		return errDeepPage
	}
	return l.emitText(&l.loose)
}

func (l *htmlLayout) endTable() error {
	t := l.current()
	err := l.endRow(t)
	l.tables = l.tables[:len(l.tables)-1]
	if !t.hasRows && !t.only.Hidden {
		for _, cell := range t.only.Cells {
			l.addText([]byte(" "+cell.Text), cell.Struck)
		}
	}
	return err
}

func (l *htmlLayout) endTables() (err error) {
	for len(l.tables) > 0 && err == nil {
		err = l.endTable()
	}
	return err
}

// startPart handles the start tag of a part of the current table. It first ends the parts whose end tags were left out.
func (l *htmlLayout) startPart(tag atom.Atom, e htmlElement) error {
	t := l.current()
	if err := l.endPart(tag); err != nil {
		return err
	}
	switch tag {
	case atom.Col:
		last := min(t.columnCount+e.width, l.limits.Columns)
		if e.style.hidden {
			t.hiddenColumns = slices.Clone(t.hiddenColumns)
			t.hiddenColumns.add(t.columnCount, last-1)
		}
		t.columnCount = last
	case atom.Thead, atom.Tbody, atom.Tfoot:
		t.groupStyle = t.style.with(e.style)
	case atom.Tr:
		t.startRow(e.style)
	case atom.Td, atom.Th:
		if !t.inRow {
			t.startRow(htmlStyle{})
		}
		e.style = e.style.with(t.rowStyle)
		t.inCell, t.cell = true, e
	default:
	}
	return nil
}

func (l *htmlLayout) endPart(tag atom.Atom) error {
	t := l.current()
	if tag == atom.Td || tag == atom.Th {
		return l.endCell(t)
	}
	if err := l.endRow(t); err != nil {
		return err
	}
	// A merged range does not reach beyond its group of rows.
	if tag != atom.Tr && t.hasRows {
		t.grid.spans, t.groupStyle = nil, t.style
	}
	return l.emitText(&l.loose)
}

func (t *htmlTable) startRow(style htmlStyle) {
	t.inRow, t.rowStyle, t.values, t.next = true, t.groupStyle.with(style), 0, 0
	t.row = Row{Cells: make([]Cell, 0, len(t.row.Cells)), Hidden: t.rowStyle.hidden, HiddenColumns: t.hiddenColumns}
	t.shown, t.shownAbove = t.shownAbove[:0], t.shown
}

func (l *htmlLayout) endCell(t *htmlTable) error {
	if !t.inCell {
		return nil
	}
	text, runs := t.text.take()
	cell, hidden := htmlValue(text, t.cell.number, t.cell.style.padWidth), t.cell.style.hidden && !t.row.Hidden
	cell.Struck = runs == struckRun && cell.Kind != Blank
	if runs == plainRun|struckRun && text != "" {
		cell = Cell{Kind: Error, Doubt: PartlyStruck, Text: text}
	}
	if t.holdsTable && t.values > 0 {
		cell = Cell{Kind: Error, Text: nestedTableText}
	}
	t.inCell, t.holdsTable = false, false
	// Some exporters keep the cells under a merged range, and hide them.
	if hidden && t.grid.covers(t.next) {
		t.next++
		return nil
	}
	for t.grid.covers(t.next) {
		t.next++
	}
	column := t.next
	t.next++
	if column >= l.limits.Columns {
		return l.limits.addCell(&Row{Number: l.number + 1}, column, cell)
	}
	switch {
	case !hidden && t.cell.width == 1:
		t.shown = append(t.shown, column)
	case !hidden:
	case len(t.shownAbove) > 2 && slices.Contains(t.shownAbove, column):
		// One hidden cell in a visible column makes a browser show the rest of the row under the wrong headers.
		cell = MismatchCell("", text)
	default:
		t.row.HiddenColumns = slices.Clone(t.row.HiddenColumns)
		t.row.HiddenColumns.add(column, column)
	}
	if cell.Kind != Blank {
		if t.values++; t.values > 1 || t.only.Cells != nil {
			if err := l.giveRows(len(l.tables) - 1); err != nil {
				return err
			}
		}
	}
	t.grid.add(cell, column, t.cell.width, t.cell.height, l.limits.Columns)
	return l.limits.addCell(&t.row, column, cell)
}

// giveRows records that the table at the given depth has rows of its own. What comes before it in the outer table is
// emitted first, because it may be the table's title.
func (l *htmlLayout) giveRows(depth int) error {
	t := l.tables[depth]
	if t.hasRows {
		return nil
	}
	if err := l.giveRows(depth - 1); err != nil {
		return err
	}
	outer := l.tables[depth-1]
	t.hasRows, outer.holdsTable = true, true
	// An outer row with several values may be a student's, and keeps them.
	if outer.values == 1 {
		if err := l.emitRow(outer, outer.row); err != nil {
			return err
		}
		outer.row.Cells, outer.values = nil, 0
	}
	if err := l.emitText(&outer.text); err != nil || t.only.Cells == nil {
		return err
	}
	return l.emitRow(t, t.only)
}

func (l *htmlLayout) endRow(t *htmlTable) error {
	if err := l.endCell(t); err != nil || !t.inRow {
		return err
	}
	t.inRow = false
	t.grid.endRow(&t.row)
	if t.hasRows {
		return l.emitRow(t, t.row)
	}
	if t.values > 0 {
		t.only = t.row
	}
	return nil
}

func (l *htmlLayout) emitRow(t *htmlTable, row Row) error {
	if l.number++; len(row.Cells) == 0 {
		return nil
	}
	t.grid.numberRow(&row, l.number)
	return l.emit(row)
}
