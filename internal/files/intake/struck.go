package intake

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
)

// maxListedRows is how many rows a warning names.
const maxListedRows = 10

// rowList counts the rows that one warning is about, and keeps the numbers of the first few.
type rowList struct {
	count int
	first []int
}

func (l *rowList) add(row int) {
	if l.count++; len(l.first) < maxListedRows {
		l.first = append(l.first, row)
	}
}

// warnings returns a warning that names the rows, or nothing if the list is empty.
func (l *rowList) warnings(code string) []*Problem {
	if l.count == 0 {
		return nil
	}
	var numbers []string
	for _, row := range l.first {
		numbers = append(numbers, strconv.Itoa(row))
	}
	if l.count > len(l.first) {
		numbers = append(numbers, "…")
	}
	return []*Problem{newWarning(code, "count", l.count, "rows", strings.Join(numbers, ", "))}
}

// isStruckRow reports whether a student's number or name is struck through, or all of the row's results are.
func (t *table) isStruckRow(row sheet.Row) bool {
	if !slices.ContainsFunc(row.Cells, func(cell sheet.Cell) bool { return cell.Struck }) {
		return false
	}
	results, struckResults := 0, 0
	for _, c := range t.keptColumns {
		switch cell := c.cellOf(row); {
		case normalize(cell.Text) == "" || row.HiddenColumns.Has(c.index):
		case cell.Struck && c.isField(nationalNoField, localNoField, nameField):
			return true
		case c.isResultColumn():
			results++
			countIf(&struckResults, cell.Struck)
		}
	}
	return results > 0 && struckResults == results
}

// unlessStruck returns a blank in place of a struck cell, and records its row for the column's warning.
func (c *column) unlessStruck(cell sheet.Cell, row int) sheet.Cell {
	if !cell.Struck || c.ignoreReason != "" || c.field == schoolField || normalize(cell.Text) == "" {
		return cell
	}
	c.struckCells.add(row)
	return sheet.Cell{}
}

// decideStruckColumns ignores each column of results whose header is struck through. It returns a warning for each such
// column, and for each other column that is read and has struck cells.
func (t *table) decideStruckColumns() []*Problem {
	var problems []*Problem
	for _, c := range t.keptColumns {
		switch {
		case c.hasStruckTitle && c.isResultColumn() && !c.isMapped():
			c.ignoreReason, problems = ignoredUnneeded, append(problems, c.locate(newWarning("STRUCK_COLUMN"), ""))
		case c.ignoreReason == "":
			for _, p := range c.struckCells.warnings("STRUCK_CELLS") {
				problems = append(problems, c.locate(p, ""))
			}
		}
	}
	return problems
}
