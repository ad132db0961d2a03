package intake

import (
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
)

// maxRowsBeforeHeader is how many of a sheet's first rows are searched for a header that starts no table.
const maxRowsBeforeHeader = 30

// unreadRows describes the rows of a sheet that has no table, so that a refusal can name its cause.
type unreadRows struct {
	// count counts the rows that have any text.
	count int
	// headerRow is the first row that names several columns, or 0. hasRowsBelow is set if values follow it.
	headerRow    int
	hasRowsBelow bool
	samples      columnSamples
}

func (u *unreadRows) observe(row sheet.Row, vocab *vocabulary) {
	if !slices.ContainsFunc(row.Cells, func(cell sheet.Cell) bool { return normalize(cell.Text) != "" }) {
		return
	}
	switch u.count++; {
	case u.headerRow != 0:
		u.hasRowsBelow = u.hasRowsBelow || slices.ContainsFunc(row.Cells, func(cell sheet.Cell) bool { return strings.ContainsFunc(cell.Text, isDigit) })
	case u.count <= maxRowsBeforeHeader && u.samples == nil && vocab.namesColumns(row):
		u.headerRow = row.Number
	default:
		u.samples.observe(row)
	}
}

// namesColumns reports whether at least two of a row's cells are known headers.
func (v *vocabulary) namesColumns(row sheet.Row) bool {
	known := 0
	for _, cell := range row.Cells {
		countIf(&known, !isNumeric(cell) && !strings.HasSuffix(normalize(cell.Text), ":") && v.parseHeader(cell.Text).identifiesColumn())
	}
	return known >= 2
}

// problem says why rows that look like students are in no table.
func (u *unreadRows) problem(vocab *vocabulary) *Problem {
	if u.headerRow != 0 && u.hasRowsBelow {
		p := newProblem("NO_NUMBER_COLUMN")
		p.Row = u.headerRow
		return p
	}
	if columns := u.samples.likelyColumns(vocab); columns != nil {
		p := newProblem("NO_HEADER", "columns", strings.Join(columns, ","))
		p.Message += p.formatMessage(messages[p.Code].Hint)
		return p
	}
	return newProblem("NO_HEADER")
}

// refusalCause collects, sheet by sheet, what explains a file without rows.
type refusalCause struct {
	sheetsRead         int
	hasText, hasHeader bool
	// problem belongs to the first sheet that has students but no table.
	problem *Problem
}

func (c *refusalCause) addSheet(s *scanner) {
	c.sheetsRead++
	c.hasText, c.hasHeader = c.hasText || s.unread.count > 0, c.hasHeader || s.tables != nil || s.unread.headerRow != 0
	if c.problem == nil && s.tables == nil && (s.unread.hasRowsBelow || s.unread.samples != nil) {
		c.problem = s.unread.problem(s.file.vocabulary)
		c.problem.Sheet = s.summary.Name
	}
}

// explainRefusal ensures that a file without rows has a problem that gives the reason.
func (f *File) explainRefusal(cause refusalCause) {
	if !f.Refused() || f.Rejections() > 0 {
		return
	}
	if i := slices.IndexFunc(f.Problems, func(p Problem) bool { return p.Code == "NO_NUMBER_COLUMN" }); i >= 0 {
		f.Problems[i].Warning = false
		f.markRejected(f.Problems[i].Sheet)
		return
	}
	switch {
	case cause.problem != nil:
		f.addProblems(cause.problem.Sheet, cause.problem)
		f.markRejected(cause.problem.Sheet)
	case !cause.hasText && cause.sheetsRead == len(f.Sheets):
		f.refuse(newProblem("FILE_EMPTY"))
	case !cause.hasText:
		f.addProblems("", newProblem("SHEETS_EMPTY"))
	case cause.hasHeader:
		f.addProblems("", newProblem("NO_STUDENTS"))
	default:
		f.addProblems("", newProblem("NO_HEADER"))
	}
}

func (f *File) markRejected(sheetName string) {
	if i := slices.IndexFunc(f.Sheets, func(s Sheet) bool { return s.Name == sheetName }); i >= 0 {
		f.Sheets[i].State = SheetRejected
	}
}
