package intake

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

var (
	decimalNumber = regexp.MustCompile(`^[+-]?(\d+[.,]?\d*|[.,]\d+)$`)
	// Thousands are grouped by any mark that is not the decimal one.
	groupedNumber  = regexp.MustCompile(`^([+-]?[1-9]\d{0,2}(?:[, ']\d{3})+)(?:\.(\d+))?$|^([+-]?[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,(\d+))?$`)
	exponentNumber = regexp.MustCompile(`^[+-]?\d(?:[.,](\d+))?[eE]([+-]\d\d?)$`)
	groupMarks     = strings.NewReplacer(",", "", ".", "", " ", "", "'", "")
	metresAndRest  = regexp.MustCompile(`^(\d)\s*[米mM]\s*(\d{1,2})$`)
)

// numbers returns what folded text can mean: one number, two for the likes of 1,460, or none.
func numbers(text string) []float64 {
	// Nearly every cell is a plain number or none at all, and need not meet the patterns.
	if strings.Trim(text, "0123456789+-., 'eE") != "" {
		return nil
	}
	if whole, fraction, _ := strings.Cut(text, "."); allDigits(whole) && len(text) < 16 && (fraction == "" || (allDigits(fraction) && len(fraction) < 3)) {
		n, _ := strconv.ParseFloat(text, 64)
		return []float64{n}
	}
	var found []float64
	add := func(text string) {
		if n, err := strconv.ParseFloat(text, 64); err == nil {
			found = append(found, n)
		}
	}
	if decimalNumber.MatchString(text) {
		add(strings.Replace(text, ",", ".", 1))
	}
	if len(text) > 4 {
		if m := groupedNumber.FindStringSubmatch(text); m != nil {
			add(groupMarks.Replace(m[1]+m[3]) + "." + m[2] + m[4])
		}
		// 1.46E+03 may be what is left of 1463, so the digits must reach the ones.
		if m := exponentNumber.FindStringSubmatch(text); m != nil {
			if exponent, _ := strconv.Atoi(m[2]); len(m[1]) >= exponent {
				add(strings.Replace(text, ",", ".", 1))
			}
		}
	}
	return found
}

// valueText returns a cell's folded text, without the apostrophe that keeps a number as text.
func valueText(cell sheet.Cell) string {
	text := strings.TrimPrefix(fold(cell.Text), "'")
	if rest, ok := strings.CutPrefix(text, "负"); ok {
		return "-" + rest
	}
	return text
}

// bare returns the number in a cell that holds nothing else.
func bare(cell sheet.Cell) (float64, bool) {
	switch cell.Kind {
	case sheet.Number:
		n, err := strconv.ParseFloat(cell.Text, 64)
		return n, err == nil
	case sheet.Text:
		if found := numbers(valueText(cell)); found != nil {
			return found[0], true
		}
	default:
	}
	return 0, false
}

func isNumeric(cell sheet.Cell) bool {
	_, ok := bare(cell)
	return ok || cell.Kind == sheet.Time
}

// mark reads a cell that holds no measurement. The status is 0 for "not tested".
func mark(cell sheet.Cell) (status fitness.Status, ok bool) {
	if cell.Kind != sheet.Text {
		return 0, cell.Kind == sheet.Blank
	}
	text := fold(cell.Text)
	if strings.Trim(text, `/\-_ `) == "" {
		return 0, true
	}
	if text[0] == '0' {
		// 0'0 and 0:00, but not 0, 0.0 or 0", which are values.
		rest := strings.TrimLeft(text, "0")
		return 0, strings.IndexAny(rest, "':分") == 0 && strings.Trim(rest, `0'":.分秒 `) == ""
	}
	if isDigit(rune(text[0])) {
		return 0, false
	}
	// The cause may follow in brackets, as in 免测(骨折). A number there could be a result.
	if word, cause, _ := strings.Cut(text, "("); word != "" && !strings.ContainsFunc(cause, isDigit) && !aliases.Absent.within(cause) && !aliases.Exempt.within(cause) {
		text = word
	}
	switch k := key(text); {
	case aliases.Absent[k]:
		return fitness.Absent, true
	case aliases.Exempt[k]:
		return fitness.Exempt, true
	default:
		return 0, aliases.NotTested[k]
	}
}

// plausible returns a value as it is stored, if the item can have it.
func plausible(value float64, item *fitness.Item) (fitness.Hundredths, bool) {
	h, ok := fitness.RoundHundredths(value)
	return h, ok && item.Min <= h && h <= item.Max
}

// quantity reads a cell of anything but a time. The problem may be a warning.
func (c *column) quantity(cell sheet.Cell, item *fitness.Item) (fitness.Hundredths, *Problem) {
	if cell.Kind == sheet.Time || cell.Format == sheet.Percent {
		return 0, problem("DATE_CELL")
	}
	found, size := withUnit(cell, item)
	if found == nil {
		return 0, rangeProblem("NOT_A_NUMBER", item)
	}
	stated := size != 0
	if !stated {
		size = c.unitSize(item)
	}
	var fitting []fitness.Hundredths
	for _, n := range found {
		if value, ok := plausible(n*size, item); ok {
			fitting = append(fitting, value)
		}
	}
	switch {
	case len(fitting) == 1:
		return fitting[0], nil
	case len(fitting) > 1:
		return 0, problem("AMBIGUOUS_NUMBER", "first", fitting[0], "second", fitting[1])
	case stated || item.Unit != "cm" || item.Min <= 0:
	case size == 1:
		// A lone whole number among centimetres is more likely a slip than metres.
		if value, ok := plausible(found[0]*100, item); ok && c.inMetres() {
			return value, nil
		} else if ok && found[0] != math.Trunc(found[0]) {
			return value, warning("OTHER_UNIT", "read_as", value, "unit", item.Unit)
		}
	case size == 100:
		if value, ok := plausible(found[0], item); ok {
			return value, warning("OTHER_UNIT", "read_as", value, "unit", item.Unit)
		}
	}
	return 0, rangeProblem(fitness.ReasonOutOfRange, item)
}

// withUnit returns the numbers that a cell can mean, and the size of the unit after them, or 0 if there is none.
func withUnit(cell sheet.Cell, item *fitness.Item) (found []float64, size float64) {
	if cell.Kind != sheet.Text {
		if n, ok := bare(cell); ok {
			return []float64{n}, 0
		}
		return nil, 0
	}
	text := valueText(cell)
	unit := strings.TrimLeft(text, "0123456789+-., '")
	if found = numbers(text); found != nil || unit == "" {
		return found, 0
	}
	if m := metresAndRest.FindStringSubmatch(text); m != nil {
		text, unit = m[1]+"."+m[2]+"m", "m"
	}
	if size = unitSize(key(unit), item.Unit); size == 0 || strings.ContainsAny(unit, "+-<>~?") {
		return nil, 0
	}
	return numbers(strings.TrimSpace(strings.TrimSuffix(text, unit))), size
}
