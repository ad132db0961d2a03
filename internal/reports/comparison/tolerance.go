package comparison

import "github.com/fitledger/fitledger/internal/fitness"

// No official formula for agreement is known. These tolerances are the project's own, and
// docs/administrators/spot-checks.md states them.
const (
	totalTolerance fitness.Hundredths = 5_00
	bmiTolerance   fitness.Hundredths = 1_00
	// bodyTolerance is for a length in cm or a weight in kg that has no score table.
	bodyTolerance fitness.Hundredths = 2_00

	// Any other tolerance is the span of the item's score table, or else of its plausible values, divided by one of these.
	tableDivisor = 10
	rangeDivisor = 50
)

// toleranceOf returns the most by which two values of an item may differ, and still agree.
func toleranceOf(std *fitness.Standard, item *fitness.Item) fitness.Hundredths {
	span, tables := tableSpans(std, item)
	switch {
	case item.ID == fitness.TotalItem:
		return totalTolerance
	case item.BMI != nil:
		return bmiTolerance
	case tables > 0:
		return twoDigits(span / (tables * tableDivisor))
	case item.Unit == "cm" || item.Unit == "kg":
		return bodyTolerance
	}
	return twoDigits(int64(item.Max-item.Min) / rangeDivisor)
}

// tableSpans adds up, for every sex and grade, the distance between the best and the worst threshold of the item's score
// table. A table with one threshold has no span, and is not counted.
func tableSpans(std *fitness.Standard, item *fitness.Item) (sum, tables int64) {
	for _, grade := range std.Grades() {
		for _, sex := range []fitness.Sex{fitness.Male, fitness.Female} {
			if steps := std.Steps(item, sex, grade); len(steps) > 1 {
				span := int64(steps[0].Threshold - steps[len(steps)-1].Threshold)
				sum, tables = sum+max(span, -span), tables+1
			}
		}
	}
	return sum, tables
}

// twoDigits rounds a number of hundredths to two significant digits.
func twoDigits(hundredths int64) fitness.Hundredths {
	unit := int64(1)
	for hundredths >= 100*unit {
		unit *= 10
	}
	return fitness.Hundredths((hundredths + unit/2) / unit * unit)
}
