package intake

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// resultNumber is plainNumber that also accepts a dotted run time in a number format such as 0.00"分". The teacher typed
// only 3.45, so the column's values decide what it means, as they do without the format.
func (c *column) resultNumber(cell sheet.Cell, item *fitness.Item) (float64, bool) {
	if cell.Format != sheet.Suffixed || !IsRun(item) {
		return plainNumber(cell)
	}
	text := valueText(cell)
	suffix := strings.TrimLeft(text, "0123456789.")
	n, err := strconv.ParseFloat(strings.TrimSuffix(text, suffix), 64)
	marker := parseTimeMarker(suffix)
	isMinutes := marker == minuteWord || marker == minuteSign || lookupKey(suffix) == "分秒"
	if err == nil && c.isDotted(n, item) && (isMinutes || marker == secondMarker && n < item.Min.Float()) {
		return n, true
	}
	return plainNumber(cell)
}

// dottedRunStats describes a column's dotted run times, such as 3.45. They can mean minutes and seconds (m.ss, 3:45) or
// decimal minutes (3:27), and the statistics help to tell which.
type dottedRunStats struct {
	count int
	// notMinutesSeconds counts the values that cannot be m.ss, such as 3.75.
	notMinutesSeconds int
	// firstAmbiguous is the first value whose two meanings differ. They differ unless the value is a whole number.
	firstAmbiguous exampleValue
	// secondsByMinute maps a minute to a bit set of the two-digit numbers that were seen after the point.
	secondsByMinute map[int]uint64
}

// minDistinctValues is how many distinct values must fit a pattern before the pattern is trusted. With this many, fewer
// than 1% of columns fit by chance.
const minDistinctValues = 10

func (d *dottedRunStats) observe(n float64, row int) {
	d.count++
	total, ok := fromDotted(n)
	if !ok {
		d.notMinutesSeconds++
		return
	}
	minute, second := int(total)/60, int(total)%60
	if second == 0 {
		return
	}
	if d.secondsByMinute == nil {
		d.firstAmbiguous, d.secondsByMinute = exampleValue{row, n}, map[int]uint64{}
	}
	d.secondsByMinute[minute] |= 1 << second
}

// hasGapBetweenMinutes reports whether two consecutive minutes both have many values, while almost no value ends in .60
// to .99. Decimal minutes would not leave that gap, so the column is m.ss.
func (d *dottedRunStats) hasGapBetweenMinutes() bool {
	for minute, seen := range d.secondsByMinute {
		if min(bits.OnesCount64(seen), bits.OnesCount64(d.secondsByMinute[minute+1])) >= minDistinctValues {
			return d.notMinutesSeconds*20 <= d.count
		}
	}
	return false
}

// looksLikeSixtieths reports whether the values look like whole seconds divided by 60. Rounded to two decimals, such a
// value never ends in 1, 4, 6 or 9.
func (d *dottedRunStats) looksLikeSixtieths() bool {
	supporting := 0
	for _, seen := range d.secondsByMinute {
		for ; seen != 0; seen &= seen - 1 {
			switch bits.TrailingZeros64(seen) % 5 {
			case 1, 4:
				return false
			case 2, 3:
				supporting++
			}
		}
	}
	return supporting >= minDistinctValues
}

// decideDotted checks a column of dotted run times. It returns a rejection if they are likely to be decimal minutes, a
// warning if that is merely possible, and nil if they must be m.ss.
func (c *column) decideDotted(option RaceTimeFormat) *Problem {
	d := &c.stats.dotted
	manyInvalid := d.notMinutesSeconds*4 >= d.count
	switch {
	case manyInvalid && d.notMinutesSeconds >= 3:
		return c.locate(newProblem("DECIMAL_MINUTES"), "")
	case d.secondsByMinute == nil, option == MMSS, c.headerSaysMinutes() && c.headerSaysSeconds():
		return nil
	case manyInvalid:
		return c.locate(newProblem("DECIMAL_MINUTES"), "")
	case d.hasGapBetweenMinutes():
		return nil
	}
	asMMSS, _ := fromDotted(d.firstAmbiguous.value)
	p := newProblem("DOTTED_RUN_TIME", "clock", formatSeconds(asMMSS), "decimal", formatSeconds(d.firstAmbiguous.value*60))
	if !c.headerSaysMinutes() && !d.looksLikeSixtieths() {
		p = newWarning("READ_AS_MINUTES_SECONDS", "clock", formatSeconds(asMMSS), "decimal", formatSeconds(d.firstAmbiguous.value*60))
	}
	p.Row = d.firstAmbiguous.row
	return c.locate(p, d.firstAmbiguous.String())
}
