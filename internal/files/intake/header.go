package intake

import (
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
)

// maxHeaderRows counts the row above a header, which may group its columns, and rows of units or instructions below it.
const maxHeaderRows = 4

// isHeader reports whether a row names a student's number or name and something else, or several items.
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
		// A number names an item only in a header, and "姓名:" is the label of a form.
		text := fold(cell.Shown().Text)
		if text == "" || isNumeric(cell) || strings.HasSuffix(text, ":") {
			continue
		}
		switch h := v.heading(text); {
		case !h.names():
		case h.field == nationalNo || h.field == localNo || h.field == studentName:
			students++
		case h.field != "":
			others++
		default:
			items++
		}
	}
	return (students > 0 && students+others+items >= 2) || items >= 2
}

// continuesHeader reports whether a row holds the header's second line: items under a group, units, "成绩 | 得分" or instructions.
func (v *vocabulary) continuesHeader(header []sheet.Row, row sheet.Row) bool {
	known := false
	columns := v.columns(header)
	for i, cell := range row.Cells {
		if fold(cell.Text) == "" {
			continue
		}
		h := v.heading(cell.Text)
		var above field
		if i < len(columns) {
			above = columns[i].field
		}
		_, isSex := sexWord(cell.Text)
		switch {
		case (above == nationalNo || above == localNo) && isCode(fold(cell.Text)), above == sexField && isSex:
			return false
		case isNumeric(cell) && !h.names():
			return false
		case h.known && !isNumeric(cell):
			known = true
		}
	}
	return known
}

// columns reads the rows of a header, top first, into one column for each place.
func (v *vocabulary) columns(header []sheet.Row) []*column {
	width := 0
	for _, row := range header {
		width = max(width, len(row.Cells))
	}
	columns := make([]*column, width)
	for i := range columns {
		columns[i] = v.column(header, i)
	}
	return columns
}

func (v *vocabulary) column(header []sheet.Row, index int) *column {
	c := &column{index: index}
	var titles []string
	for depth, row := range slices.Backward(header) {
		text, own := row.Cell(index).Text, true
		if fold(text) == "" && titles != nil {
			text, own = spanning(header, depth, index), false
		}
		if fold(text) == "" {
			continue
		}
		h := v.heading(text)
		switch {
		case titles == nil:
			c.heading = h
		case !h.known, !c.known && (!own || !h.names() || isAnotherColumn(titles[0])):
			continue
		case !own && h.names() && c.names():
			continue
		default:
			c.heading = c.under(h)
		}
		titles = slices.Insert(titles, 0, text)
	}
	c.title = quoted(strings.Join(titles, " "))
	return c
}

// isAnotherColumn tells a header of its own from an instruction about the header above it.
func isAnotherColumn(title string) bool {
	return aliases.Ignored[key(title)] || aliases.Remarks[key(title)] || isOthers(title)
}

// spanning returns the header that reaches over a blank cell: that of its merged range or,
// as text files have no ranges, the nearest on its left.
func spanning(header []sheet.Row, depth, index int) string {
	row := header[depth]
	if merge := row.Cell(index).Merge; merge != nil {
		if merge.Row != row.Number {
			return ""
		}
		return merge.Value.Text
	}
	for i := min(index, len(row.Cells)) - 1; i >= 0; i-- {
		switch cell := row.Cells[i]; {
		case cell.Merge != nil:
			return ""
		case cell.Text != "":
			return cell.Text
		}
	}
	return ""
}

// groupsColumns reports whether the row above a header is part of it, and not a title or a line of a form.
func (v *vocabulary) groupsColumns(row sheet.Row) bool {
	groups := false
	for _, cell := range row.Cells {
		h := v.heading(cell.Text)
		if strings.Contains(fold(cell.Text), ":") && h.field != "" {
			return false
		}
		groups = groups || (h.known && (h.items != nil || h.score || h.result || h.field == nationalNo || h.field == localNo))
	}
	return groups
}
