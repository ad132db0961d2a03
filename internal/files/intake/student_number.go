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

// excelDigits is how many significant digits Excel keeps. It replaces the remaining digits with zeros.
const excelDigits = 15

var (
	scientificNumber = regexp.MustCompile(`^\d([.,]\d+[eE]\+?|[eE]\+)\d+$`)
	// reformattedNumber matches digits to which a program may have added thousands separators or a zero fraction.
	reformattedNumber = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.0+|,00?)?$`)
	dateText          = regexp.MustCompile(`^(19|20)\d\d\s*[-/.年]\s*\d\d?\s*([-/.月]\s*\d\d?\s*日?|月)( .*)?$|^\d\d?[-/.]\d\d?[-/.](19|20)\d\d$`)
)

// looksLikeStudentNumber reports whether normalized text could be a student number.
func looksLikeStudentNumber(text string) bool {
	return strings.ContainsFunc(text, isDigit) && !strings.ContainsFunc(text, func(r rune) bool { return r == ' ' || r == ':' || isHan(r) })
}

// hasZeroTail reports whether a number has more than excelDigits digits, and all the extra digits are zero.
func hasZeroTail(number string) bool {
	return len(number) > excelDigits && allDigits(number) && strings.Trim(number[excelDigits:], "0") == ""
}

// parseStudentNumber parses a cell of a student number column. The problem may be a warning.
func (c *column) parseStudentNumber(cell sheet.Cell) (string, *Problem) {
	if status, ok := parseStatusMark(cell); ok && status == 0 {
		return "", nil
	}
	text := strings.TrimPrefix(normalize(cell.Text), "'")
	switch cell.Kind {
	case sheet.Time:
		return "", newProblem("DATE_CELL")
	case sheet.Number:
		n, _ := plainNumber(cell)
		if n >= 1e15 {
			return "", newProblem("ROUNDED_NUMBER")
		}
		if n < 0 || n != math.Trunc(n) {
			return "", newProblem("BAD_NUMBER")
		}
		if text = displayText(cell); len(text) < c.stats.paddedLength {
			return text, newWarning("LEADING_ZEROS")
		}
		return text, nil
	case sheet.Text:
	default:
		return "", newProblem("BAD_CELL")
	}
	if strings.ContainsAny(text, ".,+") {
		if scientificNumber.MatchString(text) {
			return "", newProblem("ROUNDED_NUMBER")
		}
		if m := reformattedNumber.FindStringSubmatch(text); m != nil {
			text = strings.ReplaceAll(m[1], ",", "")
		}
	}
	switch {
	case hasZeroTail(text) && c.looksRounded():
		return "", newProblem("ROUNDED_NUMBER")
	case !strings.ContainsFunc(text, func(r rune) bool { return isDigit(r) || (unicode.IsLetter(r) && !isHan(r)) }):
		return "", newProblem("BAD_NUMBER")
	case fitness.CheckText("", fitness.NormalizeCode(text), fitness.MaxCodeLength) != nil:
		return "", newProblem("BAD_TEXT", "limit", fitness.MaxCodeLength)
	}
	return fitness.NormalizeCode(text), nil
}

// displayText returns a cell's text as a spreadsheet program displays it, with any leading zeros from its format.
func displayText(cell sheet.Cell) string {
	if cell.Kind != sheet.Number {
		return oneLine(cell.Text)
	}
	n, _ := plainNumber(cell)
	n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', excelDigits, 64), 64)
	text := strconv.FormatFloat(n, 'f', -1, 64)
	return strings.Repeat("0", max(0, int(cell.PadWidth)-len(text))) + text
}

// parseName parses the name of a student or a class.
func parseName(cell sheet.Cell) (string, *Problem) {
	text := displayText(cell)
	switch {
	case cell.Kind == sheet.Time:
		return "", newProblem("DATE_CELL")
	case cell.Kind == sheet.Error && cell.Text != sheet.TooLong:
		return "", newProblem("BAD_CELL")
	case cell.Kind == sheet.Error, fitness.CheckText("", text, fitness.MaxNameLength) != nil:
		return "", newProblem("BAD_TEXT", "limit", fitness.MaxNameLength)
	}
	return text, nil
}

func parseSexWord(text string) (fitness.Sex, bool) {
	if n, ok := parseWholeNumber(normalize(text)); ok {
		return fitness.Sex(n), n == 1 || n == 2
	}
	switch k := lookupKey(text); {
	case aliases.Male[k]:
		return fitness.Male, true
	case aliases.Female[k]:
		return fitness.Female, true
	}
	return 0, false
}

// ParseSex parses the sex option: 1, 男 or M for male, and 2, 女 or F for female.
func ParseSex(text string) (fitness.Sex, error) {
	if sex, ok := parseSexWord(text); ok {
		return sex, nil
	}
	return 0, apperr.InvalidField("sex", "must be M or F")
}

// parseSexCodes parses a legend in a header, such as 性别(0女1男), "sex (0 female, 1 male)". It pairs the numbers with
// the words in order.
func parseSexCodes(title string) map[int]fitness.Sex {
	var codes []int
	var sexes []fitness.Sex
	for _, token := range tokenize(normalize(title)) {
		if n, ok := parseWholeNumber(token); ok {
			codes = append(codes, n)
		} else if sex, ok := parseSexWord(token); ok {
			sexes = append(sexes, sex)
		}
	}
	if len(codes) != 2 || len(sexes) != 2 || sexes[0] == sexes[1] {
		return nil
	}
	return map[int]fitness.Sex{codes[0]: sexes[0], codes[1]: sexes[1]}
}

// parseSex parses a cell of a sex column. It returns 0 and no problem for a blank cell.
func (c *column) parseSex(text string) (fitness.Sex, *Problem) {
	n, isNumber := parseWholeNumber(text)
	sex, ok := parseSexWord(text)
	switch {
	case text == "":
		return 0, nil
	case isNumber && c.sexCodes != nil:
		sex, ok = c.sexCodes[n]
	case isNumber && n <= 1 && c.stats.sexZeros > c.stats.sexTwos:
		return 0, newProblem("AMBIGUOUS_SEX")
	}
	if !ok {
		return 0, newProblem("BAD_SEX")
	}
	return sex, nil
}
