package intake

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/files/sheet"
)

// Limits on the rows that a summary shows.
const (
	maxFirstRows        = 5
	maxFirstRowsColumns = 100
	maxFirstRowsTables  = 20
)

// ShownRow is a row as a spreadsheet program shows it.
type ShownRow struct {
	Number int
	// Cells is in the order of Table.Columns. A cell is empty in a column that is not needed, such as birth dates.
	Cells []string
}

// firstRows collects a table's first rows. Their cells are in the order of table.columns.
//
// Rows that name another school are kept apart. If the file names no other school than that one, it is the school's own
// name in another spelling, and the rows are shown.
type firstRows struct{ own, otherSchool []ShownRow }

func (r *firstRows) add(row sheet.Row, isOtherSchool bool) {
	rows := &r.own
	if isOtherSchool {
		rows = &r.otherSchool
	}
	if len(*rows) == maxFirstRows {
		return
	}
	shown := ShownRow{Number: row.Number, Cells: make([]string, len(row.Cells))}
	for i, cell := range row.Cells {
		shown.Cells[i] = excerpt(shownText(cell.Displayed()))
	}
	*rows = append(*rows, shown)
}

// shownText returns a cell's text in the kind of form that its format gives it, such as a date or a percentage.
func shownText(cell sheet.Cell) string {
	n, err := strconv.ParseFloat(cell.Text, 64)
	const lastDay = 2_958_465 // the end of the year 9999
	switch {
	case err != nil || n < 0 || n > lastDay:
		return displayText(cell)
	case cell.Kind == sheet.Number && cell.Format == sheet.Percent:
		return displayText(sheet.NumberCell(n*100)) + "%"
	case cell.Kind != sheet.Time:
		return displayText(cell)
	}
	day, fraction := math.Modf(n)
	at := time.Date(1899, time.December, 30+int(day), 0, 0, 0, 0, time.UTC).Add(time.Duration(math.Round(fraction*86_400_000)) * time.Millisecond)
	switch cell.Format {
	case sheet.Date:
		return at.Format(time.DateOnly)
	case sheet.HourMinute:
		return strings.TrimPrefix(at.Format("15:04"), "0")
	case sheet.MinuteSecond:
		return at.Format("04:05.99")
	default:
		return problemValue(cell)
	}
}

// shownRows returns the table's first rows, with the cells of the columns that describe lists.
func (t *table) shownRows(severalSchools bool) []ShownRow {
	rows := slices.Clone(t.first.own)
	if !severalSchools {
		rows = append(rows, t.first.otherSchool...)
		slices.SortFunc(rows, func(a, b ShownRow) int { return a.Number - b.Number })
	}
	rows = rows[:min(len(rows), maxFirstRows)]
	for i, row := range rows {
		var cells []string
		for _, c := range t.columns {
			switch {
			case !c.isDescribed() || len(cells) == maxFirstRowsColumns:
			case c.ignoreReason == ignoredUnneeded || (c.isRemarks && c.field == remarkField) || c.index >= len(row.Cells):
				cells = append(cells, "")
			default:
				cells = append(cells, row.Cells[c.index])
			}
		}
		rows[i].Cells = cells
	}
	return rows
}

// finishSummary completes File.Sheets with what is known only once every sheet has been scanned.
func (f *File) finishSummary() {
	var tables []*table
	for i := range f.Sheets {
		s := &f.Sheets[i]
		if u := s.unmapped; u != nil && (f.Refused() || u.isReported || slices.ContainsFunc(s.Tables, func(t Table) bool { return t.source == u.table })) {
			s.Tables = append(slices.DeleteFunc(s.Tables, func(t Table) bool { return t.source == u.table }), u.describe())
			slices.SortStableFunc(s.Tables, func(a, b Table) int { return a.HeaderRow - b.HeaderRow })
		}
		s.unmapped = nil
		for j := range s.Tables {
			described := &s.Tables[j]
			t := described.source
			// With AllSchools, the rows may be of schools that the caller may not see.
			if tables = append(tables, t); len(tables) <= maxFirstRowsTables && !f.opts.AllSchools {
				described.FirstRows = t.shownRows(f.severalSchools || t.severalSchools)
			}
			described.source, t.first = nil, firstRows{}
		}
	}
	if f.Sheets != nil {
		f.reportMapping(tables)
	}
}
