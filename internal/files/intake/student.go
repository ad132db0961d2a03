package intake

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// excelDigits is how many digits of a number Excel keeps. It turns the rest into zeros.
const excelDigits = 15

var (
	scientific = regexp.MustCompile(`^\d([.,]\d+[eE]\+?|[eE]\+)\d+$`)
	// What a program makes of digits that it took for a number.
	reformatted = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.0+|,00?)?$`)
	dateText    = regexp.MustCompile(`^(19|20)\d\d\s*[-/.年]\s*\d\d?\s*([-/.月]\s*\d\d?\s*日?|月)( .*)?$|^\d\d?[-/.]\d\d?[-/.](19|20)\d\d$`)
)

// isCode reports whether folded text has the look of a student number.
func isCode(text string) bool {
	return strings.ContainsFunc(text, isDigit) && !strings.ContainsFunc(text, func(r rune) bool { return r == ' ' || r == ':' || isHan(r) })
}

// hasZeroTail reports whether a number is longer than Excel keeps, and has only zeros from there on.
func hasZeroTail(number string) bool {
	return len(number) > excelDigits && allDigits(number) && strings.Trim(number[excelDigits:], "0") == ""
}

// studentNumber reads a cell of a column of student numbers. The problem may be a warning.
func (c *column) studentNumber(cell sheet.Cell) (string, *Problem) {
	if status, ok := mark(cell); ok && status == 0 {
		return "", nil
	}
	text := strings.TrimPrefix(fold(cell.Text), "'")
	switch cell.Kind {
	case sheet.Time:
		return "", problem("DATE_CELL")
	case sheet.Number:
		n, _ := bare(cell)
		if n >= 1e15 {
			return "", problem("ROUNDED_NUMBER")
		}
		if n < 0 || n != math.Trunc(n) {
			return "", problem("BAD_NUMBER")
		}
		if text = label(cell); len(text) < c.seen.paddedLength {
			return text, warning("LEADING_ZEROS")
		}
		return text, nil
	case sheet.Text:
	default:
		return "", problem("BAD_CELL")
	}
	if strings.ContainsAny(text, ".,+") {
		if scientific.MatchString(text) {
			return "", problem("ROUNDED_NUMBER")
		}
		if m := reformatted.FindStringSubmatch(text); m != nil {
			text = strings.ReplaceAll(m[1], ",", "")
		}
	}
	switch {
	case hasZeroTail(text) && c.isRounded():
		return "", problem("ROUNDED_NUMBER")
	case !strings.ContainsFunc(text, func(r rune) bool { return isDigit(r) || (unicode.IsLetter(r) && !isHan(r)) }):
		return "", problem("BAD_NUMBER")
	case fitness.CheckText("", fitness.NormalizeCode(text), fitness.MaxCodeLength) != nil:
		return "", problem("BAD_TEXT", "limit", fitness.MaxCodeLength)
	}
	return fitness.NormalizeCode(text), nil
}

// label returns a cell as a person sees it, with the zeros that its format puts before a number.
func label(cell sheet.Cell) string {
	if cell.Kind != sheet.Number {
		return oneLine(cell.Text)
	}
	n, _ := bare(cell)
	n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', excelDigits, 64), 64)
	text := strconv.FormatFloat(n, 'f', -1, 64)
	return strings.Repeat("0", max(0, int(cell.Pad)-len(text))) + text
}

// nameText reads the name of a student or a class.
func nameText(cell sheet.Cell) (string, *Problem) {
	text := label(cell)
	switch {
	case cell.Kind == sheet.Time:
		return "", problem("DATE_CELL")
	case cell.Kind == sheet.Error && cell.Text != sheet.TooLong:
		return "", problem("BAD_CELL")
	case cell.Kind == sheet.Error, fitness.CheckText("", text, fitness.MaxNameLength) != nil:
		return "", problem("BAD_TEXT", "limit", fitness.MaxNameLength)
	}
	return text, nil
}

func sexWord(text string) (fitness.Sex, bool) {
	if n, ok := wholeNumber(fold(text)); ok {
		return fitness.Sex(n), n == 1 || n == 2
	}
	switch k := key(text); {
	case aliases.Male[k]:
		return fitness.Male, true
	case aliases.Female[k]:
		return fitness.Female, true
	}
	return 0, false
}

// ParseSex reads an option's value: 1, 男 or M, or 2, 女 or F.
func ParseSex(text string) (fitness.Sex, error) {
	if sex, ok := sexWord(text); ok {
		return sex, nil
	}
	return 0, apperr.InvalidField("sex", "must be M or F")
}

// sexCodes reads a key in a header, such as 性别(0女1男). It pairs digits and words in order.
func sexCodes(title string) map[int]fitness.Sex {
	var codes []int
	var sexes []fitness.Sex
	for _, atom := range atoms(fold(title)) {
		if n, ok := wholeNumber(atom); ok {
			codes = append(codes, n)
		} else if sex, ok := sexWord(atom); ok {
			sexes = append(sexes, sex)
		}
	}
	if len(codes) != 2 || len(sexes) != 2 || sexes[0] == sexes[1] {
		return nil
	}
	return map[int]fitness.Sex{codes[0]: sexes[0], codes[1]: sexes[1]}
}

// sex reads a cell of a sex column. It returns 0 and no problem for a blank.
func (c *column) sex(text string) (fitness.Sex, *Problem) {
	n, isNumber := wholeNumber(text)
	sex, ok := sexWord(text)
	switch {
	case text == "":
		return 0, nil
	case isNumber && c.sexCodes != nil:
		sex, ok = c.sexCodes[n]
	case isNumber && n <= 1 && c.seen.sexZeros > c.seen.sexTwos:
		return 0, problem("AMBIGUOUS_SEX")
	}
	if !ok {
		return 0, problem("BAD_SEX")
	}
	return sex, nil
}
