package backfill

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// maxVersion is large enough for a source whose versions are times in microseconds, and small enough to be exact in
// JavaScript.
const maxVersion = 1<<53 - 1

// These are the codes of invalid lines. Package intake defines more.
const (
	codeBadLine       = "BAD_LINE"
	codeUnknownItem   = "UNKNOWN_ITEM"
	codeUnknownSchool = "UNKNOWN_SCHOOL"
)

// line is one line of the file, which has one result.
type line struct {
	number int
	fitness.Identity
	// Placement has no grade or sex if the line gave none, and no school until schoolCode is looked up.
	fitness.Placement
	schoolCode string
	fitness.Reading
	version int64
	// notApplicable is set if the source file marked the result's item as not applying to the student.
	notApplicable bool

	student fitness.StudentID
	// record is the catalog's student, whose name and numbers a new scorecard gets.
	record  fitness.Student
	outcome outcome
	// storedVersion is the version that the result had before the line was tried.
	storedVersion int64
	// rejection says why the line was rejected.
	rejection *apperr.Error
}

// canEnrol reports whether the line has enough data to put its student on the roster.
func (l *line) canEnrol() bool { return l.Grade != 0 && l.Sex != 0 }

// check validates the line's result for a student. It accepts an item of the other sex if the source file marked it as
// not applicable, so that all of an export can be loaded after a correction of sex or grade.
func (l *line) check(std *fitness.Standard, sex fitness.Sex, grade fitness.Grade) error {
	if item := std.Item(l.Item); l.notApplicable && item != nil && std.ForOtherSex(item, sex, grade) {
		sex = sex.Other()
	}
	return std.Check(l.Reading, sex, grade)
}

func (l *line) reject(rejection *apperr.Error) {
	if l.outcome != rejected {
		l.outcome, l.rejection = rejected, rejection
	}
}

var (
	numberColumns = []string{"student_no", "national_no", "local_no"}
	usedColumns   = slices.Concat(numberColumns, []string{"item", "value", "status", "deleted", "version", "school", "grade", "class", "sex", "name"})
	// An export has these columns. Scores are computed again, and ids belong to the source. Only one band has a
	// meaning: fitness.BandNotApplicable.
	ignoredColumns = []string{"score", "bonus", "band", "data_id"}
)

type header struct {
	// columns maps each column's name to its index.
	columns map[string]int
	// fields is the number of fields in the header's line. See sheet.Row.Fields.
	fields int
}

// readHeader refuses an unknown column, because ignoring a misspelt "deleted" would restore deleted results.
func readHeader(row sheet.Row) (*header, error) {
	h := &header{columns: map[string]int{}, fields: row.Fields}
	for i, cell := range row.Cells {
		name := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(cell.Text)), " ", "_")
		if _, repeated := h.columns[name]; repeated || !slices.Contains(slices.Concat(usedColumns, ignoredColumns), name) {
			// The message does not quote the cell, because in a file without a header the cell has a student's data.
			return nil, badFile("column %s of the header is repeated or unknown; the columns are %s", sheet.ColumnName(i), strings.Join(usedColumns, ", "))
		}
		h.columns[name] = i
	}
	if !h.has("item") || !h.has("value") || !slices.ContainsFunc(numberColumns, h.has) {
		return nil, badFile("the header needs the columns student_no, item and value")
	}
	return h, nil
}

func (h *header) has(column string) bool {
	_, ok := h.columns[column]
	return ok
}

func badFile(format string, args ...any) error {
	return apperr.Errorf(apperr.Invalid, "BAD_BACKFILL_FILE", format, args...)
}

// lineReader parses the cells of one line. The first invalid cell rejects the line.
type lineReader struct {
	*line
	header *header
	row    sheet.Row
}

// parseLine parses a row. The line's outcome stays pending unless the line is invalid or its item is derived.
func (h *header) parseLine(row sheet.Row, std *fitness.Standard) *line {
	r := lineReader{&line{number: row.Number}, h, row}
	if len(row.Cells) > len(h.columns) || row.Fields > h.fields {
		r.reject(apperr.Errorf(apperr.Invalid, codeBadLine, "the line has more cells than the header: look for a comma outside quotation marks"))
	}
	item := std.ItemByCode(strings.ToLower(r.text("item")))
	switch {
	case item == nil:
		r.rejectCell("item", codeUnknownItem, "expected the code of an item of standard "+std.Ref)
	case item.Derived() && r.outcome != rejected:
		r.outcome = skipped
	default:
		r.readStudent()
		r.readVersion()
		r.readResult(item)
		r.notApplicable = r.cell("band").Text == fitness.BandNotApplicable
	}
	if r.outcome == pending && r.canEnrol() {
		if err := apperr.First(std.CheckPlacement(r.Placement), r.check(std, r.Sex, r.Grade)); err != nil {
			r.reject(apperr.Errorf(apperr.Invalid, apperr.ReasonOf(err), "%s", err))
		}
	}
	return r.line
}

func (r lineReader) cell(column string) sheet.Cell {
	if index, ok := r.header.columns[column]; ok {
		return r.row.Cell(index)
	}
	return sheet.Cell{}
}

func (r lineReader) rejectCell(column, code, expected string) {
	r.reject(apperr.Errorf(apperr.Invalid, code, "%s %.80q: %s", column, r.cell(column).Text, expected))
}

func (r lineReader) readWith(column string, read func(sheet.Cell) (string, *intake.Problem)) string {
	text, p := read(r.cell(column))
	if p != nil {
		r.rejectCell(column, p.Code, p.Message)
	}
	return text
}

func (r lineReader) text(column string) string { return r.readWith(column, intake.ReadText) }

func (r lineReader) readStudent() {
	r.NationalNo, r.LocalNo = r.readWith("national_no", intake.ReadStudentNumber), r.readWith("local_no", intake.ReadStudentNumber)
	// In an export, student_no repeats local_no for a student who has no national number.
	if number := r.readWith("student_no", intake.ReadStudentNumber); number != r.LocalNo {
		if r.NationalNo = cmp.Or(r.NationalNo, number); number != "" && number != r.NationalNo {
			r.rejectCell("student_no", codeBadLine, "expected the same as national_no or local_no")
		}
	} else if !r.header.has("national_no") {
		r.NationalNo = number
	}
	if r.Number() == "" {
		r.rejectCell("student_no", "MISSING_NUMBER", "expected a student number")
	}
	r.Name, r.Class, r.schoolCode = r.text("name"), r.text("class"), fitness.NormalizeCode(r.text("school"))
	var err error
	if text := r.text("grade"); text != "" {
		// The national template's grade codes are refused, because its codes 11 to 16 would be misread as grades 11 to
		// 16.
		r.Grade, err = intake.ParseGrade(text)
		if n, _ := strconv.Atoi(text); err != nil || n > int(fitness.MaxGrade) {
			r.rejectCell("grade", "BAD_GRADE", "expected a grade from 1 to 16")
		}
	}
	if text := r.text("sex"); text != "" {
		if r.Sex, err = intake.ParseSex(text); err != nil {
			r.rejectCell("sex", "BAD_SEX", "expected M or F")
		}
	}
}

func (r lineReader) readVersion() {
	var err error
	if r.version, err = strconv.ParseInt(cmp.Or(r.text("version"), "1"), 10, 64); err != nil || r.version < 1 || r.version > maxVersion {
		r.rejectCell("version", "BAD_VERSION", fmt.Sprintf("expected a whole number from 1 to %d", int64(maxVersion)))
	}
}

var statuses = map[string]fitness.Status{
	"": 0, "measured": fitness.Measured, "absent": fitness.Absent, "deferred": fitness.Deferred, "exempt": fitness.Exempt, "deleted": fitness.Deleted,
}

func (r lineReader) readResult(item *fitness.Item) {
	status, known := statuses[strings.ToLower(r.text("status"))]
	if !known {
		r.rejectCell("status", "BAD_STATUS", "expected measured, absent, deferred, exempt or deleted")
	}
	switch strings.ToLower(r.text("deleted")) {
	case "", "0", "false", "f", "no", "n":
	case "1", "true", "t", "yes", "y":
		status = fitness.Deleted
	default:
		r.rejectCell("deleted", "BAD_STATUS", "expected true or false, or 1 or 0")
	}
	if status == fitness.Deleted { // Sources often keep the last value beside the flag.
		r.Reading = fitness.Reading{Item: item.ID, Status: status}
		return
	}
	reading, p := intake.ReadResult(r.cell("value"), item)
	switch {
	case p != nil:
		r.rejectCell("value", p.Code, p.Message)
	case reading.Status == 0 && status != fitness.Absent && !status.Excused():
		r.rejectCell("value", "MISSING_VALUE", "expected a value, or the status absent, deferred, exempt or deleted")
	case reading.Status != 0 && status != 0 && reading.Status != status:
		r.rejectCell("value", "BAD_STATUS", "does not go with the status "+status.String())
	}
	r.Reading = fitness.Reading{Item: item.ID, Status: cmp.Or(status, reading.Status), Value: reading.Value}
}
