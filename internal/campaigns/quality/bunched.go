package quality

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/fitledger/fitledger/internal/fitness"
)

// The test counts the values in three ranges of equal width: just below the pass mark, just above it, and the next one up.
// Where values are spread smoothly, the middle range has a third of them, whether the spread rises or falls there.

const (
	// honestShare is the middle range's share under the null hypothesis. It is above a third to allow for a peak there.
	honestShare = 0.4
	// significance is low because a school takes hundreds of these tests.
	significance = 0.001
	// minCliff is how many times more students must just pass than just fail.
	minCliff = 2
	// roundedPercent is the share of a school's values that must be multiples of a unit for them to count as rounded to it.
	roundedPercent = 35
)

// rangeSteps are the widths that are tried, in steps of the score table.
var rangeSteps = []fitness.Hundredths{1, 2}

// roundingUnits are the units that people round to, largest first.
var roundingUnits = []fitness.Hundredths{100_00, 50_00, 10_00, 5_00, 1_00, 50, 10}

// findBunched tests each class, and then the school's other classes together, which finds a little bunching in many.
func findBunched(std *standard, classes [][]*student) (findings []finding) {
	school := slices.Concat(classes...)
	for _, item := range std.varied {
		test := bunchingTest{std, item, roundingOf(std, item, school)}
		var others []*student
		for _, class := range classes {
			if f, found := test.run(class); found {
				findings = append(findings, f)
			} else {
				others = append(others, class...)
			}
		}
		if f, found := test.run(others); found {
			findings = append(findings, f)
		}
	}
	return findings
}

// roundingOf returns the unit that a school rounds an item's values to. If jumps are noted to 10 cm, a range of 4 cm
// around a round number would be full and its neighbours empty.
func roundingOf(std *standard, item *fitness.Item, school []*student) fitness.Hundredths {
	multiples, count := make([]int, len(roundingUnits)), 0
	for _, s := range school {
		t, ok := std.table(item, s)
		v := s.value(item)
		// Values at the pass mark are the ones in doubt.
		if !ok || v == nil || v.now*t.sign == t.pass {
			continue
		}
		count++
		for i, unit := range roundingUnits {
			if v.now%unit == 0 && 4*unit <= t.span() {
				multiples[i]++
			}
		}
	}
	for i, unit := range roundingUnits {
		if atLeast(multiples[i], count, minGroup, roundedPercent) {
			return unit
		}
	}
	return 1
}

type bunchingTest struct {
	std      *standard
	item     *fitness.Item
	rounding fitness.Hundredths
}

func (b bunchingTest) run(students []*student) (f finding, found bool) {
	lowest := significance
	for _, steps := range rangeSteps {
		below, above, next := b.count(students, steps)
		if len(above) <= minCliff*below {
			continue
		}
		if p := binomialTail(len(above), below+len(above)+next, honestShare); p < lowest {
			lowest, found = p, true
			f = finding{
				rule: BunchedAbovePass, items: []*fitness.Item{b.item}, students: above,
				params:  map[string]string{"below": strconv.Itoa(below), "next": strconv.Itoa(next)},
				message: fmt.Sprintf("%d students only just pass, against %d just below the pass mark and %d in the next range up", len(above), below, next),
			}
		}
	}
	return f, found
}

// count sorts students into the three ranges by their first test. A student who retakes an item rightly aims just to pass.
func (b bunchingTest) count(students []*student, steps fitness.Hundredths) (below int, above []*student, next int) {
	for _, s := range students {
		t, ok := b.std.table(b.item, s)
		v := s.value(b.item)
		if !ok || v == nil || !v.hasFirst {
			continue
		}
		width := -floorTo(-steps*t.passStep, b.rounding)
		if worst := min(b.item.Min*t.sign, b.item.Max*t.sign); t.pass-width < worst {
			continue // the range below is cut short, so it would look too empty
		}
		switch floorTo(v.first*t.sign-t.pass, width) / width {
		case -1:
			below++
		case 0:
			above = append(above, s)
		case 1:
			next++
		}
	}
	return below, above, next
}

// binomialTail returns the probability of at least k successes in n trials that each succeed with probability p.
func binomialTail(k, n int, p float64) (sum float64) {
	logFactorial := func(x int) float64 { log, _ := math.Lgamma(float64(x + 1)); return log }
	for i := k; i <= n; i++ {
		sum += math.Exp(logFactorial(n) - logFactorial(i) - logFactorial(n-i) + float64(i)*math.Log(p) + float64(n-i)*math.Log1p(-p))
	}
	return sum
}
