package sheet

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// section is the part of a format code between two semicolons.
type section struct {
	condition condition
	// cell has the Kind, Format and PadWidth of a value that is shown as it is stored.
	cell Cell

	// digits are the placeholders and the point, with any literals between them. A section without them has only a
	// suffix.
	digits         []formatPart
	prefix, suffix string
	// thousands is how many times the number is divided by 1,000 before it is shown.
	thousands int
	// isExact is set if a literal's meaning depends on the number of digits beside it, as in 0\'00 or "2024"0000.
	isExact bool

	hasMinus, hasBrackets, isColoured, hasChineseNumerals bool
	// isWhite is set if the section shows its number in white, which is a common way to hide zeros.
	isWhite bool
	// isElapsed is set for a time such as [h]:mm, whose first unit never wraps round.
	isElapsed bool
}

func (s *section) hasDigits() bool { return slices.ContainsFunc(s.digits, formatPart.isDigit) }

func (s *section) showsZero() bool {
	return !s.isWhite && slices.Contains(s.digits, formatPart{symbol: '0'})
}

func (s *section) showsOnlyNumber() bool {
	return s.prefix == "" && s.suffix == "" && s.thousands == 0 && !s.isExact
}

func (s *section) isPlain() bool {
	return s.cell.Kind == Number && s.hasDigits() && s.showsOnlyNumber() && !s.hasMinus
}

// countSymbols counts the given placeholders before and after the point.
func (s *section) countSymbols(symbols string) (whole, fraction int) {
	count := &whole
	for _, part := range s.digits {
		if part.symbol == '.' {
			count = &fraction
		} else if strings.IndexByte(symbols, part.symbol) >= 0 {
			*count++
		}
	}
	return whole, fraction
}

func (s *section) storedCell(stored string) Cell {
	cell := s.cell
	cell.Text = stored
	return cell
}

// wordCell returns the cell for a section that shows a word, a dash or nothing in place of the number.
func (s *section) wordCell(n float64) Cell {
	word := s.prefix + s.suffix
	switch {
	case strings.Trim(word, " -－–—/$¥￥€£") != "":
		return TextCell(word)
	case n == 0:
		return Cell{Doubt: HiddenZero}
	}
	return MismatchCell(word, shortNumber(n))
}

// render returns the text for a number without its sign. It keeps the decimals that the format would round away, unless
// the section is exact.
func (s *section) render(n float64) (shown string, isRounded bool) {
	n /= math.Pow(1000, float64(s.thousands))
	whole, fraction, _ := strings.Cut(shortNumber(n), ".")
	if s.isExact {
		_, decimals := s.countSymbols("0#")
		if isRounded = len(fraction) > decimals; isRounded {
			whole, fraction, _ = strings.Cut(strconv.FormatFloat(n, 'f', decimals, 64), ".")
		}
		return s.prefix + s.placeDigits(strings.TrimLeft(whole, "0"), fraction) + s.suffix, isRounded
	}
	// Chinese numerals mean the same as digits. They matter only as a part of the name of a class or a grade.
	if s.hasChineseNumerals && fraction == "" && n >= 1 && n <= 10 && strings.ContainsAny(s.prefix+s.suffix, "班年级小初高大") {
		return s.prefix + string([]rune("一二三四五六七八九十")[int(n)-1]) + s.suffix, false
	}
	minWhole, minFraction := s.countSymbols("0")
	shown = strings.Repeat("0", max(0, minWhole-len(whole))) + whole
	if fraction += strings.Repeat("0", max(0, minFraction-len(fraction))); fraction != "" {
		shown += "." + fraction
	}
	return s.prefix + shown + s.suffix, false
}

// placeDigits puts a number's digits into the placeholders. The first placeholder takes any digits that are left over.
func (s *section) placeDigits(whole, fraction string) string {
	var shown strings.Builder
	placesLeft, _ := s.countSymbols("0#")
	for _, part := range s.digits {
		var digits string
		switch {
		case part.symbol == 0:
			digits = part.literal
		case part.symbol == '.':
			digits, whole = whole+".", ""
		case placesLeft > 0:
			placesLeft--
			cut := max(0, len(whole)-placesLeft)
			digits, whole = whole[:cut], whole[cut:]
		case fraction != "":
			digits, fraction = fraction[:1], fraction[1:]
		}
		if digits == "" && part.symbol == '0' {
			digits = "0"
		}
		shown.WriteString(digits)
	}
	return shown.String()
}

const (
	secondsPerDay = 24 * 60 * 60
	// minRealDate is a day in 1927. A smaller number of days is not a date on which anything was timed.
	minRealDate = 10_000
)

// timeCell returns the cell for a number of days, without any whole days that the format does not show.
func (s *section) timeCell(stored string, days float64) Cell {
	cell := s.storedCell(stored)
	if s.isElapsed && cell.Format == MinuteSecond && days >= 1.0/24 {
		cell.Format = HourMinuteSecond // Unlike mm:ss, [mm]:ss hides no hours.
	}
	if days < 1 || s.isElapsed || cell.Format == Date {
		return cell
	}
	seconds := math.Round(math.Mod(days, 1)*secondsPerDay*1000) / 1000
	// A number such as 225 or 3.45 was typed into a cell with a time format, and is not the time that is shown.
	_, decimals, _ := strings.Cut(shortNumber(days), ".")
	if seconds == 0 || days < minRealDate && len(decimals) <= 2 {
		whole := int(seconds)
		shown := fmt.Sprintf("%02d:%02d", whole/60%60, whole%60)
		if cell.Format != MinuteSecond {
			shown = fmt.Sprintf("%d:%s", whole/3600, shown)
		}
		return MismatchCell(shown, shortNumber(days))
	}
	cell.Text = formatNumber(seconds / secondsPerDay)
	return cell
}
