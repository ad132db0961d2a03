package intake

import (
	"github.com/fitledger/fitledger/internal/files/sheet"
)

// The states of a Sheet. These strings are stored with import jobs and returned to clients, so they must not change.
const (
	SheetRead       = "read"
	SheetRoster     = "roster" // students without results
	SheetRejected   = "rejected"
	SheetNoStudents = "no_students" // an instruction sheet, a summary or an empty sheet
	SheetHidden     = "hidden"
	SheetNotChosen  = "not_chosen"
)

// Sheet says how one sheet was read.
type Sheet struct {
	Name  string
	State string
	// Rows counts the students' rows, rejected ones included.
	Rows int
	// Skipped counts titles, footers and summary rows. SkippedRows has the row numbers of the first maxSkippedRows.
	Skipped     int
	SkippedRows []int
	// Tables has one entry for each table. A repeat of the current header does not start a new table.
	Tables []Table

	// unmapped is for File.finishSummary.
	unmapped *unmappedTable
}

// Table says how the rows under one header were read.
type Table struct {
	// HeaderRow is 0 if the rows have no header, or the columns come from Options.Columns.
	HeaderRow int
	Rows      int
	Columns   []Column
	// HeaderKey identifies the headers in an entry of Options.Mapping.
	HeaderKey string
	FirstRows []ShownRow

	// source is for File.finishSummary.
	source *table
}

// Column says how one column was read. Exactly one of Field, Items and Ignored is set.
type Column struct {
	// Name is the column's letters, such as AB.
	Name   string
	Header string
	// Field is national_no, local_no, name, sex, grade, class or school. A table with a line for each result or attempt
	// also has item, value, unit, attempt and status. The fields of an excuse are remark, excuse_reason, excuse_certificate
	// and excuse_approved_by. A column that says who has left or repeats a year is enrolment_status.
	Field string
	// Items has the item's code. It has several codes if the item depends on the student's sex and grade.
	Items []string
	// Form is what a plain number in the column means. For a run it is seconds, mmss, m.ss or time. For a grade it is
	// code or number. Otherwise it is a unit, or a step such as "0.1 s".
	Form string
	// Ignored is the reason that the column is not read: score, not_needed, unknown or untitled.
	Ignored string
	// MappedBy is "option" or "saved" if the meaning is from a mapping, and not from the header.
	MappedBy string
}

func (t *table) describe() Table {
	d := Table{HeaderRow: t.headerRow, Rows: t.rows, HeaderKey: t.headerKey, source: t}
	for _, c := range t.columns {
		if c.isDescribed() {
			d.Columns = append(d.Columns, c.describe())
		}
	}
	return d
}

func (c *column) isDescribed() bool { return c.title != "" || c.stats.filled > 0 || c.isMapped() }

// describe summarises how the column was read.
func (c *column) describe() Column {
	d := Column{Name: sheet.ColumnName(c.index), Header: c.title, Ignored: c.ignoreReason}
	if c.isMapped() {
		d.MappedBy = c.mapped.source
	}
	switch {
	case c.givesEnrolment() && c.ignoreReason != "":
		d.Field, d.Ignored = string(enrolmentField), ""
	case c.ignoreReason != "":
	case c.isField(gradeCodeField):
		d.Field, d.Form = string(gradeField), "code"
	case c.isField(gradeNumberField):
		d.Field, d.Form = string(gradeField), "number"
	case c.field != "":
		d.Field = string(c.field)
	default:
		for _, item := range c.items {
			d.Items = append(d.Items, item.Code)
		}
		d.Form = c.form()
	}
	return d
}

// form returns what a plain number in the column means. See Column.Form.
func (c *column) form() string {
	item := c.items[0]
	switch {
	case c.scale.applies:
		return c.scaleName()
	case IsRun(item) && c.stats.dotted.count*2 > c.stats.values:
		return "m.ss"
	case IsRun(item) && c.raceTimeFormat != "" && c.stats.numbers > 0:
		return string(c.raceTimeFormat)
	case IsRun(item):
		return "time"
	case item.Unit == "cm" && c.unitSize(item) == 1 && c.inMetres():
		return "m"
	}
	for _, unit := range c.units {
		if size := unitSize(unit, item.Unit); size != 0 {
			return unitName(unit, item.Unit)
		}
	}
	return item.Unit
}
