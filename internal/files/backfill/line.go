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

// maxVersion admits a source that counts in microseconds, and keeps versions exact in JavaScript.
const maxVersion = 1<<53 - 1

// Codes of lines that are faulty in themselves, beside those of package intake.
const (
	codeBadLine       = "BAD_LINE"
	codeUnknownItem   = "UNKNOWN_ITEM"
	codeUnknownSchool = "UNKNOWN_SCHOOL"
)

// line is one result of the source.
type line struct {
	number int
	fitness.Identity
	// Placement has no grade or sex if the line gave none, and no school until schoolCode is looked up.
	fitness.Placement
	schoolCode string
	fitness.Reading
	version int64

	student fitness.StudentID
	verdict verdict
	// stored is the version that stood against the line.
	stored int64
	// fault says why the verdict is rejected.
	fault *apperr.Error
}

func (l *line) canEnrol() bool { return l.Grade != 0 && l.Sex != 0 }

func (l *line) reject(fault *apperr.Error) {
	if l.verdict != rejected {
		l.verdict, l.fault = rejected, fault
	}
}

var (
	usedColumns = []string{"student_no", "national_no", "local_no", "item", "value", "status", "deleted", "version", "school", "grade", "class", "sex", "name"}
	// These are worked out anew, or belong to the source.
	ignoredColumns = []string{"score", "bonus", "band", "data_id"}
)

type header struct {
	// columns holds the index of each by name.
	columns map[string]int
	// fields is the length of the header's line, as in sheet.Row.
	fields int
}

// readHeader refuses a column that it does not know: a misspelt "deleted" would bring results back.
func readHeader(row sheet.Row) (*header, error) {
	h := &header{columns: map[string]int{}, fields: row.Fields}
	for i, cell := range row.Cells {
		name := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(cell.Text)), " ", "_")
		if _, twice := h.columns[name]; twice || !slices.Contains(slices.Concat(usedColumns, ignoredColumns), name) {
			// The cell is not repeated: in a file without a header it is a student's.
			return nil, badFile("column %s of the header is repeated or unknown; the columns are %s", sheet.ColumnName(i), strings.Join(usedColumns, ", "))
		}
		h.columns[name] = i
	}
	if !h.has("item") || !h.has("value") || !slices.ContainsFunc(usedColumns[:3], h.has) {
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

// lineReader reads one line. The first fault rejects it.
type lineReader struct {
	*line
	header *header
	row    sheet.Row
}

func (h *header) read(row sheet.Row, std *fitness.Standard) *line {
	r := lineReader{&line{number: row.Number}, h, row}
	if len(row.Cells) > len(h.columns) || row.Fields > h.fields {
		r.reject(apperr.Errorf(apperr.Invalid, codeBadLine, "the line has more cells than the header: look for a comma outside quotation marks"))
	}
	item := std.ItemByCode(strings.ToLower(r.text("item")))
	switch {
	case item == nil:
		r.refuse("item", codeUnknownItem, "expected the code of an item of standard "+std.Ref)
	case item.Derived() && r.verdict != rejected:
		r.verdict = skipped
	default:
		r.readStudent()
		r.readVersion()
		r.readResult(item)
	}
	if r.verdict == pending && r.canEnrol() {
		if err := apperr.First(std.CheckPlacement(r.Placement), std.Check(r.Reading, r.Sex, r.Grade)); err != nil {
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

func (r lineReader) refuse(column, code, expected string) {
	r.reject(apperr.Errorf(apperr.Invalid, code, "%s %.80q: %s", column, r.cell(column).Text, expected))
}

func (r lineReader) readWith(column string, read func(sheet.Cell) (string, *intake.Problem)) string {
	text, p := read(r.cell(column))
	if p != nil {
		r.refuse(column, p.Code, p.Message)
	}
	return text
}

func (r lineReader) text(column string) string { return r.readWith(column, intake.ReadText) }

func (r lineReader) readStudent() {
	r.NationalNo, r.LocalNo = r.readWith("national_no", intake.ReadStudentNumber), r.readWith("local_no", intake.ReadStudentNumber)
	// In an export, student_no repeats the school's own number of a student who has no other.
	if number := r.readWith("student_no", intake.ReadStudentNumber); number != r.LocalNo {
		if r.NationalNo = cmp.Or(r.NationalNo, number); number != "" && number != r.NationalNo {
			r.refuse("student_no", codeBadLine, "expected the same as national_no or local_no")
		}
	} else if !r.header.has("national_no") {
		r.NationalNo = number
	}
	if r.Number() == "" {
		r.refuse("student_no", "MISSING_NUMBER", "expected a student number")
	}
	r.Name, r.Class, r.schoolCode = r.text("name"), r.text("class"), fitness.NormalizeCode(r.text("school"))
	var err error
	if text := r.text("grade"); text != "" {
		// A template code is refused, since 11 to 16 beside it would be misread.
		r.Grade, err = intake.ParseGrade(text)
		if n, _ := strconv.Atoi(text); err != nil || n > int(fitness.MaxGrade) {
			r.refuse("grade", "BAD_GRADE", "expected a grade from 1 to 16")
		}
	}
	if text := r.text("sex"); text != "" {
		if r.Sex, err = intake.ParseSex(text); err != nil {
			r.refuse("sex", "BAD_SEX", "expected M or F")
		}
	}
}

func (r lineReader) readVersion() {
	var err error
	if r.version, err = strconv.ParseInt(cmp.Or(r.text("version"), "1"), 10, 64); err != nil || r.version < 1 || r.version > maxVersion {
		r.refuse("version", "BAD_VERSION", fmt.Sprintf("expected a whole number from 1 to %d", int64(maxVersion)))
	}
}

var statuses = map[string]fitness.Status{"": 0, "measured": fitness.Measured, "absent": fitness.Absent, "exempt": fitness.Exempt, "deleted": fitness.Deleted}

func (r lineReader) readResult(item *fitness.Item) {
	status, known := statuses[strings.ToLower(r.text("status"))]
	if !known {
		r.refuse("status", "BAD_STATUS", "expected measured, absent, exempt or deleted")
	}
	switch strings.ToLower(r.text("deleted")) {
	case "", "0", "false", "f", "no", "n":
	case "1", "true", "t", "yes", "y":
		status = fitness.Deleted
	default:
		r.refuse("deleted", "BAD_STATUS", "expected true or false, or 1 or 0")
	}
	if status == fitness.Deleted { // Sources often keep the last value beside the flag.
		r.Reading = fitness.Reading{Item: item.ID, Status: status}
		return
	}
	reading, p := intake.ReadResult(r.cell("value"), item)
	switch {
	case p != nil:
		r.refuse("value", p.Code, p.Message)
	case reading.Status == 0 && status != fitness.Absent && status != fitness.Exempt:
		r.refuse("value", "MISSING_VALUE", "expected a value, or the status absent, exempt or deleted")
	case reading.Status != 0 && status != 0 && reading.Status != status:
		r.refuse("value", "BAD_STATUS", "does not go with the status "+status.String())
	}
	r.Reading = fitness.Reading{Item: item.ID, Status: cmp.Or(status, reading.Status), Value: reading.Value}
}
