package intake

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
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
