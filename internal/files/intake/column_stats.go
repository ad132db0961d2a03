package intake

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// columnStats describes a column's cells. The first pass collects it, and table.decide uses it to choose how to read
// the column. The fields count cells unless their comment says otherwise.
type columnStats struct {
	filled      int // not blank
	hiddenZeros rowList
	// placeholders counts the cells that give no student number or grade, such as / and 2023级.
	placeholders int

	// In a column of results.
	values    int // not a status mark
	numbers   int // a plain number
	scoreLike int // a whole number that is 0 or from 10 to 120
	passing   int // at least 60, the pass score
	metreLike int // in the item's range only if multiplied by 100
	slow      int // too slow for most 50 m sprints
	nearZero  int // not zero, and less than 0.5 away from it

	// In a column of run times, plain numbers by what they can mean.
	dotted         dottedRunStats
	secondsOnly    int
	mmssOnly       int
	secondsOrMMSS  int
	firstAmbiguous exampleValue // the first cell that secondsOrMMSS counted

	// In an unknown column.
	resultLike int // short, and starts with a digit

	// In a column of remarks.
	statusMarks int // mentions a status

	// In a grade column.
	gradeCodes   int // valid only as a grade code, such as 22
	gradeNumbers int // valid only as a grade number, such as 8

	hasGrade, hasForeignCode bool   // whether any cell is a grade, and whether any earlier cell is neither a grade nor a year
	lastGradeText            string // the cell that set them last

	// In a sex column.
	sexZeros int
	sexTwos  int

	// In a column of student numbers.
	longNumbers  int // more digits than Excel keeps
	zeroTails    int // a long number whose extra digits are all zero
	shortNumbers int // one or two digits
	maxLength    int // the length of the longest cell
	paddedLength int // the length of the most recent number with a leading zero
}

// slowSprintSeconds is slower than most classes run 50 m, even in grade 1, and faster than most run 100 m.
const slowSprintSeconds = 13

// maxResultBytes is enough for a result such as 12.35米, and too little for a date such as 2026-09-01.
const maxResultBytes = 8

// exampleValue is a value and its row, for a problem to quote.
type exampleValue struct {
	row   int
	value float64
}

func (e exampleValue) String() string { return strconv.FormatFloat(e.value, 'f', -1, 64) }

// inMetres reports whether most of the column's numbers make sense only as metres.
func (c *column) inMetres() bool { return c.stats.metreLike*2 > c.stats.numbers }

// looksRounded reports whether so many of the column's long numbers end in zeros that Excel must have rounded them.
func (c *column) looksRounded() bool {
	return c.stats.zeroTails*2 > c.stats.longNumbers && (c.stats.zeroTails >= 4 || c.stats.maxLength >= excelDigits+3)
}

// observe adds one student's cell to the column's statistics.
func (c *column) observe(cell sheet.Cell, row int) {
	if cell.Doubt == sheet.HiddenZero {
		c.observeHiddenZero(row)
	}
	if cell.Kind == sheet.Blank || strings.TrimSpace(cell.Text) == "" {
		return
	}
	c.stats.filled++
	switch {
	case c.isResultColumn():
		c.observeResult(cell, row)
	case c.ignoreReason == ignoredUnknown:
		text := normalize(cell.Text)
		countIf(&c.stats.resultLike, text != "" && isDigit(rune(text[0])) && len(text) <= maxResultBytes)
	case c.isField(gradeCodeField):
		c.observeGradeKind(cell)
	case c.isField(gradeField, gradeNumberField):
		c.observeGradeKind(cell)
		n, _ := parseWholeNumber(normalize(cell.Text))
		countIf(&c.stats.placeholders, len(cell.Text) > 3 && (strings.Contains(cell.Text, "20") || (isDigit(rune(cell.Text[1])) && n == 0)))
		countIf(&c.stats.gradeCodes, gradeOfCode(n) != 0 && gradeOfNumber(n) == 0)
		countIf(&c.stats.gradeNumbers, gradeOfCode(n) == 0 && gradeOfNumber(n) != 0)
	case c.isField(sexField):
		n, ok := parseWholeNumber(normalize(cell.Text))
		countIf(&c.stats.sexZeros, ok && n == 0)
		countIf(&c.stats.sexTwos, n == 2)
	case c.isField(nationalNoField, localNoField):
		text := normalize(cell.Text)
		countIf(&c.stats.placeholders, !strings.ContainsFunc(text, isDigit))
		c.stats.maxLength = max(c.stats.maxLength, len(text))
		countIf(&c.stats.longNumbers, len(text) > excelDigits && allDigits(text))
		countIf(&c.stats.shortNumbers, len(text) <= 2 && allDigits(text))
		countIf(&c.stats.zeroTails, hasZeroTail(text))
		if allDigits(text) && text[0] == '0' {
			c.stats.paddedLength = len(text)
		}
	}
}

func (c *column) observeResult(cell sheet.Cell, row int) {
	if _, isMark := parseStatusMark(cell); isMark {
		return
	}
	c.stats.values++
	n, ok := c.resultNumber(cell, c.items[0])
	if !ok {
		return
	}
	fits := func(value float64) bool {
		return slices.ContainsFunc(c.items, func(item *fitness.Item) bool { _, ok := inItemRange(value, item); return ok })
	}
	c.stats.numbers++
	if c.scoreEvidence != nil {
		c.observeScoreEvidence(n)
	}
	countIf(&c.stats.scoreLike, n == math.Trunc(n) && (n == 0 || (n >= 10 && n <= 120)))
	countIf(&c.stats.passing, n >= 60)
	countIf(&c.stats.metreLike, !fits(n) && fits(n*100))
	countIf(&c.stats.nearZero, n != 0 && math.Abs(n) < 0.5)
	countIf(&c.stats.slow, n > slowSprintSeconds)
	if c.scale.step != 0 {
		c.observeScale(n, fits)
	}
	if !c.isRunColumn() {
		return
	}
	asMMSS, isMMSS := fromMMSS(n)
	isMMSS = isMMSS && n == math.Trunc(n) && fits(asMMSS)
	switch {
	case c.isDotted(n, c.items[0]):
		c.stats.dotted.observe(n, row)
	case n < 60:
	case isMMSS && fits(n):
		if c.stats.secondsOrMMSS++; c.stats.secondsOrMMSS == 1 {
			c.stats.firstAmbiguous = exampleValue{row, n}
		}
	case isMMSS:
		c.stats.mmssOnly++
	case fits(n):
		c.stats.secondsOnly++
	}
}

func countIf(counter *int, condition bool) {
	if condition {
		*counter++
	}
}
