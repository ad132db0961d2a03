package intake

import "math/bits"

// dottedRuns is what a column's run times like 3.45 say about their own meaning: m.ss, or decimal minutes.
type dottedRuns struct {
	count int
	// overSixty counts those that cannot be m.ss.
	overSixty int
	// first is the first that has two readings, as all have but whole minutes.
	first sample
	// seconds has, for each minute, a bit for each number that was seen after the point.
	seconds map[int]uint64
}

// enoughDistinct values fall into a pattern by chance in under one column of a hundred.
const enoughDistinct = 10

func (d *dottedRuns) observe(n float64, row int) {
	d.count++
	total, ok := fromDotted(n)
	if !ok {
		d.overSixty++
		return
	}
	minute, second := int(total)/60, int(total)%60
	if second == 0 {
		return
	}
	if d.seconds == nil {
		d.first, d.seconds = sample{row, n}, map[int]uint64{}
	}
	d.seconds[minute] |= 1 << second
}

// skipSixtyToHundred reports whether two minutes in a row are so well filled that decimals would have fallen between them.
func (d *dottedRuns) skipSixtyToHundred() bool {
	for minute, seen := range d.seconds {
		if min(bits.OnesCount64(seen), bits.OnesCount64(d.seconds[minute+1])) >= enoughDistinct {
			return d.overSixty*20 <= d.count
		}
	}
	return false
}

// areSixtieths reports whether the values look like seconds divided by 60, which never rounds to a last digit of 1, 4, 6 or 9.
func (d *dottedRuns) areSixtieths() bool {
	telling := 0
	for _, seen := range d.seconds {
		for ; seen != 0; seen &= seen - 1 {
			switch bits.TrailingZeros64(seen) % 5 {
			case 1, 4:
				return false
			case 2, 3:
				telling++
			}
		}
	}
	return telling >= enoughDistinct
}

// decideDotted refuses a column that may well be decimal minutes, and says how one was read that only could be.
func (c *column) decideDotted(option RunTime) *Problem {
	d := &c.seen.dotted
	manyOverSixty := d.overSixty*4 >= d.count
	switch {
	case manyOverSixty && d.overSixty >= 3:
		return c.at(problem("DECIMAL_MINUTES"), "")
	case d.seconds == nil, option == MMSS, c.saysMinutes() && c.saysSeconds():
		return nil
	case manyOverSixty:
		return c.at(problem("DECIMAL_MINUTES"), "")
	case d.skipSixtyToHundred():
		return nil
	}
	asClock, _ := fromDotted(d.first.value)
	p := problem("DOTTED_RUN_TIME", "clock", clockOf(asClock), "decimal", clockOf(d.first.value*60))
	if !c.saysMinutes() && !d.areSixtieths() {
		p = warning("READ_AS_MINUTES_SECONDS", "clock", clockOf(asClock), "decimal", clockOf(d.first.value*60))
	}
	p.Row = d.first.row
	return c.at(p, d.first.String())
}
