package intake

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// The fields of a table that has a line for each result. Their headers mean this only in such a table.
const (
	itemField    field = "item"
	valueField   field = "value"
	unitField    field = "unit"
	attemptField field = "attempt"
	statusField  field = "status"
)

// maxLineItems limits the different combinations of an item's spelling and a unit in one table.
const maxLineItems = 500

// tableAttempts is what a table knows about its attempts, and about students who have several lines.
type tableAttempts struct {
	// resultLines is nil unless the table has a line for each result.
	resultLines   *resultLines
	statusColumns []*statusColumn
	// linesAreAttempts is set if a student's repeated item is another attempt, and not a duplicate.
	linesAreAttempts    bool
	hasBadAttemptNumber bool
	// hasAttempts is set if a row's results must be chosen from several columns or lines.
	hasAttempts bool
	// isJoined is set if the table's lines are joined with the same student's other lines.
	isJoined bool
	// itemSet is equal for joined tables that have the same items in their columns.
	itemSet int
}

// resultLines describes a table in which an item column, or a title, says what each line's value measures.
type resultLines struct {
	// item and unit are nil if the table has no such column.
	item, unit *column
	values     []*column
	// items has each meaning of the value columns, in order of first use. byText finds one by its item and its unit.
	items  []*lineItem
	byText map[[2]string]*lineItem
	// sections has the item of each run of lines, if titles name the items.
	sections []titledSection
}

// lineItem is the meaning of the value columns in the lines of one item and unit. It has its own copy of those columns,
// so that their values are judged together, like those of a column that is headed by the item.
type lineItem struct {
	// columns is empty if the lines cannot be read. problem is then the code of the reason, or empty if none is needed.
	columns []*column
	problem string
	// rowColumns adds the table's ordinary result columns, such as height.
	rowColumns []*column
}

// findResultLines gives a table's columns their fields, if it has a line for each result or for each attempt.
// hasItemTitle says that the title above the table, or the sheet's name, names an item.
func (t *table) findResultLines(hasItemTitle bool) {
	words := &aliases.Devices
	item, values := cmp.Or(t.lineColumn(itemField, words.Item), t.unreadColumn(words.WeakItem)), t.valueColumns()
	hasResults := slices.ContainsFunc(t.columns, (*column).isResultColumn)
	hasEvents := slices.ContainsFunc(t.columns, func(c *column) bool { return c.isResultColumn() && c.items[0].Better != "" })
	isLines := values != nil && ((item != nil && !hasEvents) || (hasItemTitle && !hasResults))
	if isLines {
		t.resultLines = &resultLines{item: item, unit: t.lineColumn(unitField, words.Unit), values: values, byText: map[[2]string]*lineItem{}}
		t.readAs(valueField, values...)
		t.readAs(itemField, item)
		t.readAs(unitField, t.resultLines.unit)
	}
	attempts := t.lineColumn(attemptField, words.Attempt)
	if !isLines && (attempts == nil || !hasResults) {
		return
	}
	t.linesAreAttempts = true
	t.readAs(attemptField, attempts)
	t.findStatusColumns()
}

// lineColumn returns the column that is mapped to a field, or else the first unread column with one of the titles.
func (t *table) lineColumn(f field, titles wordSet) *column {
	if mapped := t.columnsMappedTo(f); mapped != nil {
		return mapped[0]
	}
	return t.unreadColumn(titles)
}

// unreadColumn returns the first column that has no meaning yet and has one of the given titles, or nil.
func (t *table) unreadColumn(titles wordSet) *column {
	for _, c := range t.columns {
		if c.isUnread() && titles[c.plainTitle()] {
			return c
		}
	}
	return nil
}

func (c *column) isUnread() bool {
	return !c.isMapped() && (c.ignoreReason == ignoredUnknown || c.ignoreReason == ignoredUnneeded)
}

// plainTitle returns the lookup key of the column's title, without any remarks in brackets.
func (c *column) plainTitle() string { return titleKey(c.title) }

func titleKey(title string) string {
	return lookupKey(bracketed.ReplaceAllString(normalize(title), ""))
}

// namesValue reports whether a header clearly names a measured value, without saying of which item.
func (h parsedHeader) namesValue(title string) bool {
	if h.identifiesColumn() || h.saysScore {
		return false
	}
	return (h.known && (h.saysResult || h.attempt != 0)) || aliases.Devices.Value[titleKey(title)]
}

// headsResultLines reports whether a header may be that of an item column or a value column.
func (h parsedHeader) headsResultLines(title string) bool {
	key := titleKey(title)
	return aliases.Devices.Item[key] || aliases.Devices.WeakValue[key] || h.namesValue(title)
}

// valueColumns returns the columns that clearly have values. Failing that, it returns one that may have them.
func (t *table) valueColumns() (values []*column) {
	if values = t.columnsMappedTo(valueField); values != nil {
		return values
	}
	for _, c := range t.columns {
		if c.ignoreReason == ignoredUnknown && !c.isMapped() && c.namesValue(c.title) {
			values = append(values, c)
		}
	}
	if c := t.unreadColumn(aliases.Devices.WeakValue); values == nil && c != nil {
		return []*column{c}
	}
	return values
}

// readAs makes the table keep the given columns, as a field. It skips nil.
func (t *table) readAs(f field, columns ...*column) {
	for _, c := range columns {
		if c != nil {
			c.field, c.ignoreReason = f, ""
		}
	}
}

// isResultLine reports whether a row has a student number in a table with a line for each result. Such a row is no
// header, even if it names its item twice. t may be nil.
func (t *table) isResultLine(row sheet.Row) bool {
	if t == nil || t.resultLines == nil {
		return false
	}
	c := t.column(nationalNoField, localNoField)
	return c != nil && looksLikeStudentNumber(row.Cell(c.index).Text)
}

// observeResultLine adds a line to the statistics of its item. cells has the line's kept cells.
func (s *scanner) observeResultLine(cells []sheet.Cell, row int) {
	t := s.table
	if s.titles.startLine(s.file.vocabulary, t); !t.linesAreAttempts {
		return
	}
	t.observeAttemptAndStatus(cells)
	lines := t.resultLines
	if lines == nil {
		return
	}
	if n := len(lines.sections); lines.item == nil && (n == 0 || lines.sections[n-1].item != s.titles.item) {
		lines.sections = append(lines.sections, titledSection{row, s.titles.item})
	}
	key := lines.key(cells, row)
	found := lines.byText[key]
	if found == nil {
		if len(lines.items) == maxLineItems {
			return
		}
		found = t.newLineItem(s.file.vocabulary, key[0], key[1])
		lines.items, lines.byText[[2]string{strings.Clone(key[0]), strings.Clone(key[1])}] = append(lines.items, found), found
		s.file.columnCount += len(found.columns)
	}
	for _, c := range found.columns {
		c.observe(cells[c.keptIndex], row)
	}
}

// key returns the text of a line's item and unit.
func (l *resultLines) key(cells []sheet.Cell, row int) (key [2]string) {
	if l.item != nil {
		key[0] = cells[l.item.keptIndex].Text
	} else {
		key[0] = itemAtRow(l.sections, row)
	}
	if l.unit != nil {
		key[1] = cells[l.unit.keptIndex].Text
	}
	return key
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
