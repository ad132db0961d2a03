package intake

import (
	_ "embed"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/files/roster"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// Problem says what is wrong with a file, a sheet, a column or a cell.
type Problem struct {
	// Code is a stable name, and Params are the values for its message. messages.yaml lists both.
	Code   string
	Params map[string]string
	// Message says in English what was expected.
	Message string
	// Warning is set if the problem does not reject anything.
	Warning bool
	// Option names the option that may resolve the problem: encoding, columns, grade, sex, run-time, sheet or renumber.
	Option string

	Sheet string
	// Row is 0 if the problem is not about one row. Column is empty if it is not about one column.
	Row    int
	Column string
	Header string
	Value  string
	// Student is the row's student, as far as the row or the roster says.
	Student fitness.Identity
	// Candidates are the students whom a row without a number could mean. Others are further students whom it names.
	Candidates, Others []*roster.Student
	// SheetPosition is set with Candidates. See Row.SheetPosition.
	SheetPosition int
}

// String formats the problem on one line, with its location, value, message and student.
func (p Problem) String() string {
	var location []string
	if p.Sheet != "" {
		location = append(location, "sheet "+strconv.Quote(p.Sheet))
	}
	if p.Row != 0 {
		location = append(location, "row "+strconv.Itoa(p.Row))
	}
	if p.Column != "" {
		location = append(location, strings.TrimSuffix(fmt.Sprintf("column %s (%s)", p.Column, p.Header), " ()"))
	}
	if p.Value != "" {
		location = append(location, "value "+strconv.Quote(p.Value))
	}
	message := p.Message
	if student := strings.TrimSpace(p.Student.Number() + " " + p.Student.Name); student != "" {
		message += " [" + student + "]"
	}
	if location == nil {
		return message
	}
	return strings.Join(location, ", ") + ": " + message
}

//go:embed messages.yaml
var messagesYAML []byte

var messages = mustDecode[map[string]struct {
	EN, ZH string
	// Detailed replaces ZH if the problem has parameters. It is for problems that have them only sometimes.
	Detailed string
	// Hint follows EN if the problem has a suggestion among its parameters.
	Hint string
	// Workbook replaces a message that points to another row, which an error workbook does not have.
	Workbook struct{ EN, ZH string }
}](messagesYAML)

// Translations maps the English template of each problem to its Chinese template.
func Translations() map[string]string {
	translations := map[string]string{}
	for _, message := range messages {
		if message.ZH != "" {
			translations[message.EN] = message.ZH
		}
		if message.ZH != "" && message.Hint != "" {
			translations[message.EN+message.Hint] = message.ZH
		}
	}
	return translations
}

var optionByCode = map[string]string{
	"FILE_ENCODING": "encoding", "NO_SUCH_SHEET": "sheet", "HIDDEN_SHEET": "sheet",
	"NO_HEADER": "columns", "ROWS_WITHOUT_HEADER": "columns", "NO_NUMBER_COLUMN": "columns",
	"UNKNOWN_COLUMN": "columns", "UNTITLED_COLUMN": "columns", "UNIT_UNCLEAR": "columns",
	"SCALE_UNCLEAR": "columns", "SPRINT_DISTANCE_UNCLEAR": "columns", "SEVERAL_ENTRY_YEARS": "grade", "SHEETS_EMPTY": "sheet",
	"SAVED_MEANING_UNKNOWN": "mapping", "MAPPING_NOT_USED": "mapping", "MEANING_INCOMPLETE": "mapping",
	"NO_GRADE": "grade", "MISSING_GRADE": "grade", "AMBIGUOUS_GRADE": "grade",
	"NO_SEX": "sex", "MISSING_SEX": "sex", "AMBIGUOUS_RUN_TIME": "run-time",
	roster.RenumberNeeded: "renumber", roster.MaybeRenumbered: "renumber",
	"DOTTED_RUN_TIME": "run-time", "READ_AS_MINUTES_SECONDS": "run-time",
}

// newProblem returns the problem with the given code, and its English message. params alternates names and values.
func newProblem(code string, params ...any) *Problem {
	p := &Problem{Code: code, Option: optionByCode[code], Params: make(map[string]string, len(params)/2)}
	for i := 0; i+1 < len(params); i += 2 {
		p.Params[fmt.Sprint(params[i])] = fmt.Sprint(params[i+1])
	}
	p.Message = p.formatMessage(messages[code].EN)
	return p
}

func newWarning(code string, params ...any) *Problem {
	p := newProblem(code, params...)
	p.Warning = true
	return p
}

// newRangeProblem returns a problem whose message includes the item's valid range.
func newRangeProblem(code string, item *fitness.Item) *Problem {
	return newProblem(code, "item", item.Code, "min", item.Min, "max", item.Max, "unit", item.Unit)
}

func (p *Problem) formatMessage(template string) string {
	var text strings.Builder
	for template != "" {
		before, rest, _ := strings.Cut(template, "{")
		var name string
		name, template, _ = strings.Cut(rest, "}")
		text.WriteString(before + p.Params[name])
	}
	return text.String()
}

// FileProblem converts a *sheet.RefusalError to a Problem. It returns nil for any other error.
func FileProblem(err error) *Problem {
	refusal, ok := errors.AsType[*sheet.RefusalError](err)
	if !ok {
		return nil
	}
	codes := map[sheet.Reason]string{
		sheet.Unsupported: "FILE_UNSUPPORTED", sheet.Encoding: "FILE_ENCODING", sheet.Damaged: "FILE_DAMAGED", sheet.TooLarge: "FILE_TOO_LARGE",
		sheet.Empty: "FILE_EMPTY",
	}
	return newProblem(codes[refusal.Reason], "detail", refusal.Message)
}

func isRejection(p *Problem) bool { return !p.Warning }
