package intake

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// lineItem is the meaning of the value columns in the lines of one item and unit. It has its own copy of those columns,
// so that their values are judged together, like those of a column that is headed by the item.
type lineItem struct {
	// columns is empty if the lines cannot be read. problem is then the code of the reason, or empty if none is needed.
	columns []*column
	problem string
	// rowColumns adds the table's ordinary result columns, such as height.
	rowColumns []*column
}

// newLineItem reads an item and a unit as it would read the header "item (unit)".
func (t *table) newLineItem(v *vocabulary, item, unit string) *lineItem {
	h := v.parseHeader(item)
	switch {
	case lookupKey(item) == "":
		return &lineItem{problem: "MISSING_ITEM"}
	case (h.known && h.saysScore) || aliases.Ignored[lookupKey(item)]:
		return &lineItem{}
	case !h.known || h.items == nil:
		return &lineItem{problem: "UNKNOWN_ITEM"}
	}
	_, hasNoUnit := parseStatusMark(sheet.TextCell(unit))
	if !hasNoUnit && !isScale(unit) {
		withUnit, suits := v.withUnit(h, item, unit)
		if !suits {
			return &lineItem{problem: "BAD_UNIT"}
		}
		h = withUnit
	}
	found := &lineItem{}
	for _, source := range t.resultLines.values {
		above := source.parsedHeader
		above.field = ""
		c := &column{parsedHeader: h.mergeWithUpper(above), index: source.index, keptIndex: source.keptIndex, title: excerpt(item)}
		// A scale, such as tenths of a second, is read from the title.
		if isScale(unit) {
			c.title += "(" + excerpt(unit) + ")"
		} else if hasNoUnit && h.units == nil && isScale(source.title) {
			c.title += " " + source.title
		}
		c.classify()
		found.columns = append(found.columns, c)
	}
	return found
}

func isScale(text string) bool {
	_, hasScale := withoutScale(simplify(normalize(text)))
	return hasScale
}

// withUnit adds the text of a unit cell to an item's header. It reports whether the unit suits the item, and agrees
// with any unit that the header has.
func (v *vocabulary) withUnit(h parsedHeader, item, unit string) (parsedHeader, bool) {
	if isTimed(h.items[0]) && strings.Trim(normalize(unit), `'" `) == "" {
		return h, true
	}
	both := v.parseHeader(item + "(" + unit + ")")
	if !both.known || len(both.units) <= len(h.units) {
		return h, false
	}
	added, before := column{parsedHeader: both}, column{parsedHeader: h}
	added.units = both.units[len(h.units):]
	size, sizeBefore := added.headerUnitSize(h.items[0]), before.headerUnitSize(h.items[0])
	return both, (size != 0 || (isTimed(h.items[0]) && added.headerSaysMinutes())) && (sizeBefore == 0 || sizeBefore == size)
}

// decideResultLines chooses how to read each item's values, and which columns are attempts.
func (t *table) decideResultLines(opts Options) (problems []*Problem) {
	decideAttempts(t.keptColumns, t.linesAreAttempts)
	t.hasAttempts = t.linesAreAttempts || slices.ContainsFunc(t.keptColumns, func(c *column) bool { return c.attemptRole != noAttempts })
	if t.resultLines == nil {
		return nil
	}
	for _, item := range t.resultLines.items {
		alone := &table{sheet: t.sheet, columns: t.columns, keptColumns: item.columns}
		alone.pairColumns()
		alone.ignoreScoreSheet()
		for _, c := range item.columns {
			if p := alone.decideColumn(c, opts); p != nil {
				problems = append(problems, p)
			}
		}
		decideAttempts(item.columns, true)
		item.rowColumns = slices.Concat(t.keptColumns, item.columns)
		if t.resultLines.item == nil && item.columns != nil {
			c := item.columns[0]
			problems = append(problems, c.locate(newWarning("ITEM_FROM_TITLE", "items", itemCodes(c.items)), ""))
		}
	}
	return problems
}

func itemCodes(items []*fitness.Item) string {
	codes := make([]string, len(items))
	for i, item := range items {
		codes[i] = item.Code
	}
	return strings.Join(codes, ", ")
}

// lineItemOf returns the meaning of a row's value columns. It is nil in a table without them.
func (r *Row) lineItemOf() *lineItem {
	lines := r.table.resultLines
	if lines == nil {
		return nil
	}
	if item := lines.byText[lines.key(r.cells, r.Line)]; item != nil {
		return item
	}
	return &lineItem{problem: "TOO_MANY_ITEMS", rowColumns: r.table.keptColumns}
}

// resultColumns returns columns among which are all that have the row's results.
func (r *Row) resultColumns() []*column {
	if item := r.lineItemOf(); item != nil {
		return item.rowColumns
	}
	return r.table.keptColumns
}

// readLine sets the readings of a row whose table has attempts, or a line for each result.
func (r *rowReader) readLine() {
	if item := r.row.lineItemOf(); item != nil && item.problem != "" {
		r.reportLineItem(item.problem)
	}
	columns := r.row.resultColumns()
	if r.checkAttemptNumber(); !r.applyStatus(columns) {
		r.readAttempts(columns)
	}
}

// reportLineItem says why the current line's values are not read. A line without a value needs no item.
func (r *rowReader) reportLineItem(code string) {
	lines := r.table.resultLines
	if !slices.ContainsFunc(lines.values, func(c *column) bool { return isFilled(r.row.cells[c.keptIndex]) }) {
		return
	}
	name := excerpt(lines.key(r.row.cells, r.row.Line)[0])
	switch source := cmp.Or(lines.item, lines.values[0]); code {
	case "UNKNOWN_ITEM":
		r.warnOnce(source, code, "item", name)
	case "BAD_UNIT":
		r.addProblem(lines.unit, newProblem(code, "item", name))
	case "TOO_MANY_ITEMS":
		r.addProblem(source, newProblem(code, "limit", maxLineItems))
	default:
		r.addProblem(source, newProblem(code))
	}
}

// isFilled reports whether a cell has anything but a blank or a mark for "not tested".
func isFilled(cell sheet.Cell) bool {
	status, isMark := parseStatusMark(cell)
	return !isMark || status != 0
}
