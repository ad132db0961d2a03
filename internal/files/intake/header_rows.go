package intake

import (
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
)

// maxHeaderRows limits the height of a header. It includes a row of group titles above the main row, and rows of units
// or instructions below it.
const maxHeaderRows = 4

// isHeader reports whether a row is a header. A header names at least two items, or a student's number or name and at
// least one other known column.
func (v *vocabulary) isHeader(row sheet.Row) bool {
	filled, numbers := 0, 0
	for _, cell := range row.Cells {
		if cell.Kind != sheet.Blank {
			filled++
		}
		if isNumeric(cell) {
			numbers++
		}
	}
	if numbers*2 >= filled {
		return false
	}
	students, others, items := 0, 0, 0
	for i, cell := range row.Cells {
		if cell.Merge != nil && cell.Merge.Column != i {
			continue
		}
		// Skip numbers, because 800 may be a value and not the 800 m run. Skip times such as 10:00, which has the
		// digits of the 1000 m run, and form labels such as "姓名:".
		text := normalize(cell.Displayed().Text)
		if text == "" || isNumeric(cell) || strings.HasSuffix(text, ":") || strings.Trim(text, "0123456789:") == "" && strings.Contains(text, ":") {
			continue
		}
		switch h := v.parseHeader(text); {
		case !h.identifiesColumn():
			countIf(&others, students > 0 && (h.headsResultLines(text) || aliases.Enrolment.Headers[titleKey(text)] || (h.isVision && v.readsVision)))
		case h.field == nationalNoField || h.field == localNoField || h.field == nameField:
			students++
		case h.field != "":
			others++
		default:
			items++
		}
	}
	known := students + others + items
	return (students > 0 && known >= 2) || items >= 2 || (known > 0 && hasSplitName(row))
}

// startHeader returns the first rows of a header: its main row, and before that the last skipped row if that is directly
// above and groups the columns.
func (v *vocabulary) startHeader(lastSkipped, row sheet.Row) []sheet.Row {
	if lastSkipped.Number == row.Number-1 && v.groupsColumns(lastSkipped) && !v.isItemTitle(lastSkipped, row) {
		return []sheet.Row{lastSkipped, row}
	}
	return []sheet.Row{row}
}

// extendsHeader reports whether row is directly below the header, and belongs to it.
func (v *vocabulary) extendsHeader(header []sheet.Row, row sheet.Row) bool {
	return len(header) < maxHeaderRows && row.Number == header[len(header)-1].Number+1 && v.continuesHeader(header, row)
}

// continuesHeader reports whether row is another row of the header above it. Such a row has the items of a group,
// units, "成绩 | 得分" (result | score) or instructions.
func (v *vocabulary) continuesHeader(header []sheet.Row, row sheet.Row) bool {
	if startsWithPointsLabel(row) {
		return false
	}
	known := hasSplitName(row)
	columns := v.parseColumns(header)
	if numbersAttempts(columns, row) {
		return true
	}
	for i, cell := range row.Cells {
		if normalize(cell.Text) == "" {
			continue
		}
		h := v.parseHeader(cell.Text)
		var above field
		if i < len(columns) {
			above = columns[i].field
		}
		_, isSex := parseSexWord(cell.Text)
		switch {
		case (above == nationalNoField || above == localNoField) && looksLikeStudentNumber(normalize(cell.Text)), above == sexField && isSex:
			return false
		case i < len(columns) && h.items != nil && aliases.Devices.Item[columns[i].plainTitle()] && !isBlankUnder(columns, row, nameField):
			return false
		case isNumeric(cell) && !h.identifiesColumn():
			return false
		case h.known && !isNumeric(cell) && (h.attempt == 0 || isBlankUnder(columns, row, nameField)):
			known = true
		}
	}
	return known
}

// parseColumns builds a table's columns from the rows of its header, which are in top-down order.
func (v *vocabulary) parseColumns(header []sheet.Row) []*column {
	width := 0
	for _, row := range header {
		width = max(width, len(row.Cells))
	}
	columns := make([]*column, width)
	for i := range columns {
		columns[i] = v.parseColumn(header, i)
	}
	return columns
}

func (v *vocabulary) parseColumn(header []sheet.Row, index int) *column {
	c := &column{index: index}
	var titles []string
	// lowerStart is the column in which the previous title starts.
	lowerStart := index
	for _, row := range slices.Backward(header) {
		text, start := row.Cell(index).Text, index
		if normalize(text) == "" && titles != nil {
			text, start = spanningHeader(row, index)
		}
		isOwnCell := start == index
		if normalize(text) == "" {
			continue
		}
		h := v.parseHeader(text)
		switch {
		case titles == nil:
			c.parsedHeader, c.hasStruckTitle = h, row.Cell(index).Struck
		case start == lowerStart && v.areAlternatives(h, c.parsedHeader):
			c.parsedHeader = c.withAlternative(h)
		case !h.known, !c.known && (!isOwnCell || !h.identifiesColumn() || isSeparateHeader(titles[0])):
			continue
		case !isOwnCell && h.identifiesColumn() && c.identifiesColumn():
			continue
		default:
			c.parsedHeader = c.mergeWithUpper(h)
		}
		titles, lowerStart = slices.Insert(titles, 0, text), start
	}
	c.title = excerpt(strings.Join(titles, " "))
	if v.readsVision {
		v.readVisionColumn(c, header)
	}
	if namesBothSexes(c.title) {
		c.parsedHeader = parsedHeader{known: true, field: sexField, weak: true}
	}
	return c
}

// isSeparateHeader reports whether a title names a column of its own, and is not an instruction about the header above.
func isSeparateHeader(title string) bool {
	return aliases.Ignored[lookupKey(title)] || aliases.Remarks[lookupKey(title)] || describesOtherMeasurement(title)
}

// spanningHeader returns the header text that applies to a blank header cell, and the column in which it starts. That
// is the value of the cell's merged range. Text files have no merged ranges, so otherwise it is the nearest text to the
// left.
func spanningHeader(row sheet.Row, index int) (text string, start int) {
	if merge := row.Cell(index).Merge; merge != nil {
		if merge.Row != row.Number {
			return "", index
		}
		return merge.Value.Text, merge.Column
	}
	for i := min(index, len(row.Cells)) - 1; i >= 0; i-- {
		switch cell := row.Cells[i]; {
		case cell.Merge != nil:
			return "", index
		case cell.Text != "":
			return cell.Text, i
		}
	}
	return "", index
}

// groupsColumns reports whether the row above a header has titles for groups of columns, which makes it part of the
// header. A sheet's title or a line of a form does not count.
func (v *vocabulary) groupsColumns(row sheet.Row) bool {
	if startsWithPointsLabel(row) {
		return false
	}
	groups := false
	for _, cell := range row.Cells {
		h := v.parseHeader(cell.Text)
		if strings.Contains(normalize(cell.Text), ":") && h.field != "" {
			return false
		}
		groups = groups || (h.known && (h.items != nil || (h.isVision && v.readsVision) || h.saysScore || h.saysResult || (h.attempt != 0 && !isNumeric(cell)) || h.field == nationalNoField || h.field == localNoField))
	}
	return groups
}
