package intake

import (
	"math"
	"regexp"
	"strings"
	"unicode"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// excelDigits is how many significant digits Excel keeps. It replaces the remaining digits with zeros.
const excelDigits = 15

var (
	scientificNumber = regexp.MustCompile(`^\d([.,]\d+[eE]\+?|[eE]\+)\d+$`)
	// reformattedNumber matches digits to which a program may have added thousands separators or a zero fraction.
	reformattedNumber = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.0+|,00?)?$`)
	// groupedDigits matches digits with the thousands separators of other locales. Some schools' numbers really have them.
	groupedDigits = regexp.MustCompile(`^[1-9]\d{0,2}(?:[ .']\d{3})+(?:[.,]00?)?$`)
	dateText      = regexp.MustCompile(`^(19|20)\d\d\s*[-/.年]\s*\d\d?\s*([-/.月]\s*\d\d?\s*日?|月)( .*)?$|^\d\d?[-/.]\d\d?[-/.](19|20)\d\d$`)
)

// looksLikeStudentNumber reports whether normalized text could be a student number.
func looksLikeStudentNumber(text string) bool {
	return strings.ContainsFunc(text, isDigit) && !strings.ContainsFunc(text, func(r rune) bool { return r == ' ' || r == ':' || isHan(r) })
}

// hasZeroTail reports whether a number has more than excelDigits digits, and all the extra digits are zero.
func hasZeroTail(number string) bool {
	return len(number) > excelDigits && allDigits(number) && strings.Trim(number[excelDigits:], "0") == ""
}

// parseStudentNumber parses a cell of a student number column. The problem may be a warning. A 0 is no number, because
// a link to an empty cell gives it.
func (c *column) parseStudentNumber(cell sheet.Cell) (string, *Problem) {
	if status, ok := parseStatusMark(cell); (ok && status == 0) || (isEmptyLink(cell) && cell.Kind != sheet.Error) {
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
		return "", errorCellProblem(cell)
	}
	mayBeGrouped := strings.ContainsAny(text, " .'") && groupedDigits.MatchString(text)
	if strings.ContainsAny(text, ".,+") {
		if scientificNumber.MatchString(text) {
			return "", newProblem("ROUNDED_NUMBER")
		}
		if m := reformattedNumber.FindStringSubmatch(text); m != nil {
			text = strings.ReplaceAll(m[1], ",", "")
		}
	}
	number := fitness.NormalizeNumber(text)
	switch {
	case hasZeroTail(text) && c.looksRounded():
		return "", newProblem("ROUNDED_NUMBER")
	case !strings.ContainsFunc(text, func(r rune) bool { return isDigit(r) || (unicode.IsLetter(r) && !isHan(r)) }):
		return "", newProblem("BAD_NUMBER")
	case fitness.CheckText("", number, fitness.MaxCodeLength) != nil:
		return "", newProblem("BAD_TEXT", "limit", fitness.MaxCodeLength)
	case mayBeGrouped:
		return number, newWarning("GROUPED_DIGITS", "used", number)
	}
	return number, nil
}
