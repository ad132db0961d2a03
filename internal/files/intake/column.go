package intake

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// column is one column of a table: what its header says, what its cells were seen to hold, and what was decided from both.
type column struct {
	heading
	index int
	title string
	seen  evidence
	// ignored is why the column is not read, as in Column.Ignored.
	ignored string
	// slot is the column's place among the cells that are kept.
	slot int

	runTime  RunTime
	sexCodes map[int]fitness.Sex
	// minutes is the column that holds the minutes of this column's seconds.
	minutes *column
	// seatNumbers is set when numbers this short cannot be unique in a school.
	seatNumbers bool
	// remarks is set for a column of free notes, which is not read.
	remarks bool
}

// evidence counts the forms that a column's cells take.
type evidence struct {
	filled int
	// Results.
	values, numbers, scoreLike, passing, metres, tiny int
	// Remarks that say absent or exempt.
	marks int
	// Bare numbers in a run, by what they can mean.
	dotted                        dottedRuns
	secondsOnly, mmssOnly, either int
	firstEither                   sample
	// Grades that are only a template code, or only a number.
	gradeCodes, gradeNumbers int
	sexZeros, sexTwos        int
	// Student numbers.
	longNumbers, zeroTails, longest, paddedLength, twoDigits int
}

type sample struct {
	row   int
	value float64
}

// Why a column is ignored.
const (
	ignoredScore    = "score"
	ignoredUnneeded = "not_needed"
	ignoredUnknown  = "unknown"
	ignoredUntitled = "untitled"
)

// classify decides from the header alone whether the column is read.
func (c *column) classify() {
	// 分 is minutes for a run, and points for anything else.
	inPoints := slices.Contains(c.units, "分") && c.items != nil && !isTimed(c.items[0]) && c.statedSize(c.items[0]) == 0
	inPoints = inPoints || (slices.Equal(c.units, []string{"分"}) && c.items != nil && isTimed(c.items[0]) && !IsRun(c.items[0]))
	name := key(bracketed.ReplaceAllString(fold(c.title), ""))
	switch {
	case c.title == "":
		c.ignored = ignoredUntitled
	case c.known && (c.score || inPoints):
		c.ignored = ignoredScore
	case c.names():
		if c.field == sexField {
			c.sexCodes = sexCodes(c.title)
		}
	case key(c.title) == "" || isReasonTitle(c.title) || aliases.Ignored[name] || aliases.Remarks[name]:
		c.ignored, c.remarks = ignoredUnneeded, aliases.Remarks[name]
	default:
		c.ignored = ignoredUnknown
	}
}

// holds reports whether the column is read as one of the fields.
func (c *column) holds(fields ...field) bool {
	return c.ignored == "" && slices.Contains(fields, c.field)
}

func (c *column) holdsResults() bool { return c.ignored == "" && c.items != nil }

func (c *column) holdsRuns() bool { return c.holdsResults() && IsRun(c.items[0]) }

// statedSize returns the size of the unit that the header gives for an item, or 0.
func (c *column) statedSize(item *fitness.Item) float64 {
	for _, unit := range c.units {
		if size := unitSize(unit, item.Unit); size != 0 {
			return size
		}
	}
	return 0
}

func (c *column) unitSize(item *fitness.Item) float64 {
	if size := c.statedSize(item); size != 0 {
		return size
	}
	return 1
}

func (c *column) saysMinutes() bool {
	return slices.ContainsFunc(c.units, func(unit string) bool { return aliases.Clock[unit] || unitSize(unit, "s") == 60 })
}

func (c *column) saysSeconds() bool {
	return slices.ContainsFunc(c.units, func(unit string) bool { return aliases.Clock[unit] || unitSize(unit, "s") == 1 })
}

func (c *column) saysOnlyMinutes() bool { return c.saysMinutes() && !c.saysSeconds() }

func (c *column) inMetres() bool { return c.seen.metres*2 > c.seen.numbers }

// isRounded reports whether the column's long numbers end in zeros more often than chance allows.
func (c *column) isRounded() bool {
	return c.seen.zeroTails*2 > c.seen.longNumbers && (c.seen.zeroTails >= 4 || c.seen.longest >= excelDigits+3)
}

// observe counts one student's cell.
func (c *column) observe(cell sheet.Cell, row int) {
	if cell.Kind == sheet.Blank || strings.TrimSpace(cell.Text) == "" {
		return
	}
	c.seen.filled++
	switch {
	case c.holdsResults():
		c.observeResult(cell, row)
	case c.remarks:
		status, _ := mark(cell)
		count(&c.seen.marks, status != 0)
	case c.holds(gradeField, gradeNumber):
		n, _ := wholeNumber(fold(cell.Text))
		count(&c.seen.gradeCodes, gradeOfCode(n) != 0 && gradeOfNumber(n) == 0)
		count(&c.seen.gradeNumbers, gradeOfCode(n) == 0 && gradeOfNumber(n) != 0)
	case c.holds(sexField):
		n, ok := wholeNumber(fold(cell.Text))
		count(&c.seen.sexZeros, ok && n == 0)
		count(&c.seen.sexTwos, n == 2)
	case c.holds(nationalNo, localNo):
		text := fold(cell.Text)
		c.seen.longest = max(c.seen.longest, len(text))
		count(&c.seen.longNumbers, len(text) > excelDigits && allDigits(text))
		count(&c.seen.twoDigits, len(text) <= 2 && allDigits(text))
		count(&c.seen.zeroTails, hasZeroTail(text))
		if allDigits(text) && text[0] == '0' {
			c.seen.paddedLength = len(text)
		}
	}
}

func (c *column) observeResult(cell sheet.Cell, row int) {
	if _, isMark := mark(cell); isMark {
		return
	}
	c.seen.values++
	n, ok := bare(cell)
	if !ok {
		return
	}
	fits := func(value float64) bool {
		return slices.ContainsFunc(c.items, func(item *fitness.Item) bool { _, ok := plausible(value, item); return ok })
	}
	c.seen.numbers++
	count(&c.seen.scoreLike, n == math.Trunc(n) && (n == 0 || (n >= 10 && n <= 120)))
	count(&c.seen.passing, n >= 60)
	count(&c.seen.metres, !fits(n) && fits(n*100))
	count(&c.seen.tiny, n != 0 && math.Abs(n) < 0.5)
	if !c.holdsRuns() {
		return
	}
	asClock, isClock := fromMMSS(n)
	isClock = isClock && n == math.Trunc(n) && fits(asClock)
	switch {
	case c.isDotted(n, c.items[0]):
		c.seen.dotted.observe(n, row)
	case n < 60:
	case isClock && fits(n):
		if c.seen.either++; c.seen.either == 1 {
			c.seen.firstEither = sample{row, n}
		}
	case isClock:
		c.seen.mmssOnly++
	case fits(n):
		c.seen.secondsOnly++
	}
}

func count(counter *int, condition bool) {
	if condition {
		*counter++
	}
}

// describe says how the column was read.
func (c *column) describe() Column {
	d := Column{Name: sheet.ColumnName(c.index), Header: c.title, Ignored: c.ignored}
	switch {
	case c.ignored != "":
	case c.holds(gradeCode):
		d.Field, d.Form = string(gradeField), "code"
	case c.holds(gradeNumber):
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

// form names what a bare number in the column means.
func (c *column) form() string {
	item := c.items[0]
	switch {
	case IsRun(item) && c.seen.dotted.count*2 > c.seen.values:
		return "m.ss"
	case IsRun(item) && c.runTime != "" && c.seen.numbers > 0:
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

// at places a problem in this column.
func (c *column) at(p *Problem, value string) *Problem {
	p.Column, p.Header, p.Value = sheet.ColumnName(c.index), c.title, quoted(value)
	return p
}

func (s sample) String() string { return strconv.FormatFloat(s.value, 'f', -1, 64) }
