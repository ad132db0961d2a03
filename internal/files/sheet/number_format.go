package sheet

import (
	"math"
	"strconv"
	"strings"
)

// numberFormat is a parsed format code. It turns a stored value into the cell that a user sees.
type numberFormat struct {
	// numbers has up to three sections. A number is shown by the first whose condition it meets.
	numbers []*section
	// text is nil if text is shown as it is stored.
	text *section
	// unknownCode is the start of a code that could not be parsed.
	unknownCode string
	// isPlain is set if the first section shows every positive number as it is stored.
	isPlain bool
}

var (
	generalSection = &section{cell: Cell{Kind: Number}, digits: []formatPart{{symbol: '0'}}}
	generalFormat  = &numberFormat{numbers: []*section{generalSection}, isPlain: true}
)

func unknownFormat(code string) *numberFormat {
	return &numberFormat{unknownCode: strings.ToValidUTF8(code[:min(len(code), 40)], "")}
}

// condition is a comparison such as [<60]. Every number meets the zero condition.
type condition struct {
	operator string
	limit    float64
}

func (c condition) holds(n float64) bool {
	return c.operator == "" || n < c.limit && strings.Contains(c.operator, "<") ||
		n == c.limit && strings.Contains(c.operator, "=") || n > c.limit && strings.Contains(c.operator, ">")
}

// isNegative reports whether only negative numbers meet the condition. Such a section shows no sign of its own accord.
func (c condition) isNegative() bool {
	return c.operator != "" && c.limit <= 0 && !c.holds(0) && !strings.Contains(c.operator, ">")
}

// setDefaultConditions gives the sections their usual meanings: positive, negative and zero.
func (f *numberFormat) setDefaultConditions() {
	first := f.numbers[0]
	f.isPlain = first.condition.operator == "" && first.isPlain()
	setDefault := func(s *section, operator string) {
		if s.condition.operator == "" {
			s.condition.operator = operator
		}
	}
	switch {
	case len(f.numbers) == 3:
		setDefault(first, ">")
		setDefault(f.numbers[1], "<")
	case len(f.numbers) == 2 && first.condition.operator == "":
		setDefault(first, ">=")
		setDefault(f.numbers[1], "<")
	}
}

func (f *numberFormat) sectionFor(n float64) *section {
	for _, s := range f.numbers {
		if s.condition.holds(n) {
			return s
		}
	}
	return generalSection
}

// numberCell returns the cell for a stored number. hideZeros is the sheet's setting.
func (f *numberFormat) numberCell(stored string, hideZeros bool) Cell {
	if f.isPlain && '1' <= stored[0] && stored[0] <= '9' {
		return f.numbers[0].storedCell(stored)
	}
	if f.unknownCode != "" {
		return MismatchCell(f.unknownCode, stored)
	}
	n, _ := strconv.ParseFloat(stored, 64)
	s := f.sectionFor(n)
	switch {
	case s.cell.Kind != Time && !s.hasDigits():
		return s.wordCell(n)
	case n == 0 && (hideZeros || s.cell.Kind != Time && !s.showsZero()):
		return Cell{Doubt: HiddenZero}
	case s.cell.Kind == Time:
		return s.timeCell(stored, n)
	case s.cell.Format == Percent, math.Abs(n) >= 1e15:
		return s.storedCell(stored)
	}
	isNegative := n < 0 || n > 0 && s.hasMinus
	// Brackets and colour are the usual ways to show a negative number without a sign.
	losesSign := n < 0 && s.condition.isNegative() && !s.hasMinus && !s.hasBrackets && !s.isColoured
	hasTwoSigns := n < 0 && s.hasMinus && s == f.numbers[0] && !s.condition.isNegative()
	if isNegative == (n < 0) && !losesSign && !hasTwoSigns && s.showsOnlyNumber() {
		return s.storedCell(stored)
	}
	shown, isRounded := s.render(math.Abs(n))
	switch {
	case hasTwoSigns:
		shown = "--" + shown
	case isNegative && !losesSign:
		shown = "-" + shown
	}
	switch {
	case losesSign, hasTwoSigns, isRounded:
		return MismatchCell(shown, shortNumber(n))
	case s.prefix+s.suffix == "" && !s.isExact:
		return Cell{Kind: Number, Text: shown}
	case s.prefix == "" && s.suffix != "" && s.thousands == 0 && !s.isExact:
		return Cell{Kind: Text, Format: Suffixed, Text: shown}
	}
	return TextCell(shown)
}

// textCell returns the cell for stored text that is not empty.
func (f *numberFormat) textCell(stored string) Cell {
	switch {
	case f.text == nil || strings.TrimSpace(stored) == "":
		return TextCell(stored)
	case !f.text.hasDigits():
		return MismatchCell(f.text.suffix, stored)
	}
	return TextCell(f.text.prefix + stored + f.text.suffix)
}

// shortNumber formats a number to the 15 digits that Excel keeps, which removes the noise of binary fractions.
func shortNumber(n float64) string {
	n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', 15, 64), 64)
	return strconv.FormatFloat(n, 'f', -1, 64)
}
