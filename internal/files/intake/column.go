package intake

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// column is one column of a table. It has the parsed header, statistics about the cells, and the decisions that are
// made from both.
type column struct {
	parsedHeader
	index int
	title string
	stats columnStats
	// ignoreReason is empty if the column is read. See Column.Ignored for the values.
	ignoreReason string
	// keptIndex is the column's index in table.keptColumns, and in the cells of a spooled record.
	keptIndex int

	runTime  RunTime
	sexCodes map[int]fitness.Sex
	// minutesColumn is set if a run time is split over two columns. This column then has the seconds.
	minutesColumn *column
	// hasSeatNumbers is set if the student numbers are too short to be unique in a school.
	hasSeatNumbers bool
	// isRemarks is set for a column of free-text notes, which is ignored.
	isRemarks bool
}

// columnStats describes a column's cells. The first pass collects it, and table.decide uses it to choose how to read
// the column. The fields count cells unless their comment says otherwise.
type columnStats struct {
	filled int // not blank

	// In a column of results.
	values    int // not a status mark
	numbers   int // a plain number
	scoreLike int // a whole number that is 0 or from 10 to 120
	passing   int // at least 60, the pass score
	metreLike int // in the item's range only if multiplied by 100
	nearZero  int // not zero, and less than 0.5 away from it

	// In a column of run times, plain numbers by what they can mean.
	dotted         dottedRunStats
	secondsOnly    int
	mmssOnly       int
	secondsOrMMSS  int
	firstAmbiguous exampleValue // the first cell that secondsOrMMSS counted

	// In a column of remarks.
	statusMarks int // says absent or exempt

	// In a grade column.
	gradeCodes   int // valid only as a grade code, such as 22
	gradeNumbers int // valid only as a grade number, such as 8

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

// exampleValue is a value and its row, for a problem to quote.
type exampleValue struct {
	row   int
	value float64
}

func (e exampleValue) String() string { return strconv.FormatFloat(e.value, 'f', -1, 64) }

// The reasons to ignore a column. These strings are stored with import jobs and returned to clients.
const (
	ignoredScore    = "score"
	ignoredUnneeded = "not_needed"
	ignoredUnknown  = "unknown"
	ignoredUntitled = "untitled"
)

// classify decides whether the column is ignored, using only the header.
func (c *column) classify() {
	// The unit 分 means minutes for a run, and points for any other item.
	inPoints := slices.Contains(c.units, "分") && c.items != nil && !isTimed(c.items[0]) && c.headerUnitSize(c.items[0]) == 0
	inPoints = inPoints || (slices.Equal(c.units, []string{"分"}) && c.items != nil && isTimed(c.items[0]) && !IsRun(c.items[0]))
	name := lookupKey(bracketed.ReplaceAllString(normalize(c.title), ""))
	switch {
	case c.title == "":
		c.ignoreReason = ignoredUntitled
	case c.known && (c.saysScore || inPoints):
		c.ignoreReason = ignoredScore
	case c.identifiesColumn():
		if c.field == sexField {
			c.sexCodes = parseSexCodes(c.title)
		}
	case lookupKey(c.title) == "" || isReasonTitle(c.title) || aliases.Ignored[name] || aliases.Remarks[name]:
		c.ignoreReason, c.isRemarks = ignoredUnneeded, aliases.Remarks[name]
	default:
		c.ignoreReason = ignoredUnknown
	}
}

// isField reports whether the column is read as one of the given fields.
func (c *column) isField(fields ...field) bool {
	return c.ignoreReason == "" && slices.Contains(fields, c.field)
}

func (c *column) isResultColumn() bool { return c.ignoreReason == "" && c.items != nil }

func (c *column) isRunColumn() bool { return c.isResultColumn() && IsRun(c.items[0]) }

// headerUnitSize returns the factor that converts the header's unit to the item's unit. It returns 0 if the header has
// no suitable unit.
func (c *column) headerUnitSize(item *fitness.Item) float64 {
	for _, unit := range c.units {
		if size := unitSize(unit, item.Unit); size != 0 {
			return size
		}
	}
	return 0
}

func (c *column) unitSize(item *fitness.Item) float64 {
	if size := c.headerUnitSize(item); size != 0 {
		return size
	}
	return 1
}

func (c *column) headerSaysMinutes() bool {
	return slices.ContainsFunc(c.units, func(unit string) bool { return aliases.Clock[unit] || unitSize(unit, "s") == 60 })
}

func (c *column) headerSaysSeconds() bool {
	return slices.ContainsFunc(c.units, func(unit string) bool { return aliases.Clock[unit] || unitSize(unit, "s") == 1 })
}

func (c *column) headerSaysOnlyMinutes() bool { return c.headerSaysMinutes() && !c.headerSaysSeconds() }

// inMetres reports whether most of the column's numbers make sense only as metres.
func (c *column) inMetres() bool { return c.stats.metreLike*2 > c.stats.numbers }

// looksRounded reports whether so many of the column's long numbers end in zeros that Excel must have rounded them.
func (c *column) looksRounded() bool {
	return c.stats.zeroTails*2 > c.stats.longNumbers && (c.stats.zeroTails >= 4 || c.stats.maxLength >= excelDigits+3)
}

// observe adds one student's cell to the column's statistics.
func (c *column) observe(cell sheet.Cell, row int) {
	if cell.Kind == sheet.Blank || strings.TrimSpace(cell.Text) == "" {
		return
	}
	c.stats.filled++
	switch {
	case c.isResultColumn():
		c.observeResult(cell, row)
	case c.isRemarks:
		status, _ := parseStatusMark(cell)
		countIf(&c.stats.statusMarks, status != 0)
	case c.isField(gradeField, gradeNumberField):
		n, _ := parseWholeNumber(normalize(cell.Text))
		countIf(&c.stats.gradeCodes, gradeOfCode(n) != 0 && gradeOfNumber(n) == 0)
		countIf(&c.stats.gradeNumbers, gradeOfCode(n) == 0 && gradeOfNumber(n) != 0)
	case c.isField(sexField):
		n, ok := parseWholeNumber(normalize(cell.Text))
		countIf(&c.stats.sexZeros, ok && n == 0)
		countIf(&c.stats.sexTwos, n == 2)
	case c.isField(nationalNoField, localNoField):
		text := normalize(cell.Text)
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
	n, ok := plainNumber(cell)
	if !ok {
		return
	}
	fits := func(value float64) bool {
		return slices.ContainsFunc(c.items, func(item *fitness.Item) bool { _, ok := inItemRange(value, item); return ok })
	}
	c.stats.numbers++
	countIf(&c.stats.scoreLike, n == math.Trunc(n) && (n == 0 || (n >= 10 && n <= 120)))
	countIf(&c.stats.passing, n >= 60)
	countIf(&c.stats.metreLike, !fits(n) && fits(n*100))
	countIf(&c.stats.nearZero, n != 0 && math.Abs(n) < 0.5)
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

// describe summarises how the column was read.
func (c *column) describe() Column {
	d := Column{Name: sheet.ColumnName(c.index), Header: c.title, Ignored: c.ignoreReason}
	switch {
	case c.ignoreReason != "":
	case c.isField(gradeCodeField):
		d.Field, d.Form = string(gradeField), "code"
	case c.isField(gradeNumberField):
		d.Field, d.Form = string(gradeField), "number"
	case c.field != "":
		d.Field = string(c.field)
	default:
		for _, item := range c.items {
			d.Items = append(d.Items, item.Code)
		}
		d.Form = c.form()
	}
	return d
}

// form returns what a plain number in the column means. See Column.Form.
func (c *column) form() string {
	item := c.items[0]
	switch {
	case IsRun(item) && c.stats.dotted.count*2 > c.stats.values:
		return "m.ss"
	case IsRun(item) && c.runTime != "" && c.stats.numbers > 0:
		return string(c.runTime)
	case IsRun(item):
		return "time"
	case item.Unit == "cm" && c.unitSize(item) == 1 && c.inMetres():
		return "m"
	}
	for _, unit := range c.units {
		if size := unitSize(unit, item.Unit); size != 0 {
			return unitName(unit, item.Unit)
		}
	}
	return item.Unit
}

// locate sets a problem's column, header and value, and returns the problem.
func (c *column) locate(p *Problem, value string) *Problem {
	p.Column, p.Header, p.Value = sheet.ColumnName(c.index), c.title, excerpt(value)
	return p
}
