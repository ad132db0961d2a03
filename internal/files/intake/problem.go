package intake

import (
	_ "embed"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// Problem says what is wrong with a file, a sheet, a column or a cell.
type Problem struct {
	// Code is a stable name, and Params are the facts that its wording needs. messages.yaml lists both.
	Code   string
	Params map[string]string
	// Message says in English what was expected.
	Message string
	// Warning is set when nothing was rejected because of it.
	Warning bool
	// Option names the option that may settle it: encoding, columns, grade, sex, run-time or sheet.
	Option string

	Sheet string
	// Row is 0, and Column is empty, for a problem that concerns no single one.
	Row    int
	Column string
	Header string
	Value  string
}

// String returns the problem on one line: where, the value, and what was expected.
func (p Problem) String() string {
	var place []string
	if p.Sheet != "" {
		place = append(place, "sheet "+strconv.Quote(p.Sheet))
	}
	if p.Row != 0 {
		place = append(place, "row "+strconv.Itoa(p.Row))
	}
	if p.Column != "" {
		place = append(place, strings.TrimSuffix(fmt.Sprintf("column %s (%s)", p.Column, p.Header), " ()"))
	}
	if p.Value != "" {
		place = append(place, "value "+strconv.Quote(p.Value))
	}
	if place == nil {
		return p.Message
	}
	return strings.Join(place, ", ") + ": " + p.Message
}

//go:embed messages.yaml
var messagesYAML []byte

var messages = mustDecode[map[string]struct{ EN, ZH string }](messagesYAML)

var optionOf = map[string]string{
	"FILE_ENCODING": "encoding", "NO_SUCH_SHEET": "sheet", "HIDDEN_SHEET": "sheet",
	"NO_HEADER": "columns", "ROWS_WITHOUT_HEADER": "columns", "NO_NUMBER_COLUMN": "columns",
	"UNKNOWN_COLUMN": "columns", "UNTITLED_COLUMN": "columns", "UNIT_UNCLEAR": "columns",
	"NO_GRADE": "grade", "MISSING_GRADE": "grade", "AMBIGUOUS_GRADE": "grade",
	"NO_SEX": "sex", "MISSING_SEX": "sex", "AMBIGUOUS_RUN_TIME": "run-time",
	"DOTTED_RUN_TIME": "run-time", "READ_AS_MINUTES_SECONDS": "run-time",
}

// problem words a code. Its parameters are given as name, value, name, value.
func problem(code string, params ...any) *Problem {
	p := &Problem{Code: code, Option: optionOf[code], Params: make(map[string]string, len(params)/2)}
	for i := 0; i+1 < len(params); i += 2 {
		p.Params[fmt.Sprint(params[i])] = fmt.Sprint(params[i+1])
	}
	p.Message = p.fill(messages[code].EN)
	return p
}

func warning(code string, params ...any) *Problem {
	p := problem(code, params...)
	p.Warning = true
	return p
}

// rangeProblem is a problem whose wording names an item's plausible values.
func rangeProblem(code string, item *fitness.Item) *Problem {
	return problem(code, "item", item.Code, "min", item.Min, "max", item.Max, "unit", item.Unit)
}

func (p *Problem) fill(wording string) string {
	var text strings.Builder
	for wording != "" {
		before, rest, _ := strings.Cut(wording, "{")
		var name string
		name, wording, _ = strings.Cut(rest, "}")
		text.WriteString(before + p.Params[name])
	}
	return text.String()
}

// FileProblem returns the problem that an error of package sheet stands for, or nil for a failure of the machine.
func FileProblem(err error) *Problem {
	refusal, ok := errors.AsType[*sheet.RefusalError](err)
	if !ok {
		return nil
	}
	codes := map[sheet.Reason]string{
		sheet.Unsupported: "FILE_UNSUPPORTED", sheet.Encoding: "FILE_ENCODING", sheet.Damaged: "FILE_DAMAGED", sheet.TooLarge: "FILE_TOO_LARGE",
	}
	return problem(codes[refusal.Reason], "detail", refusal.Message)
}
