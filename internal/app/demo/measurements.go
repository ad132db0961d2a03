package demo

import (
	"math"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// measure returns the true results of the student's required items. shift adds to the student's ability for each event, in
// standard deviations.
func (s student) measure(std *fitness.Standard, shift func() float64) []fitness.Reading {
	traits, day := s.trait(physique), s.chance(testDay)
	heightDeviation, bmiDeviation, talent := traits.NormFloat64(), traits.NormFloat64(), traits.NormFloat64()

	// Growth slows after grade 7 for girls, and after grade 9 for boys.
	spurt := min(s.Grade, 9)
	if s.Sex == fitness.Female {
		spurt = min(s.Grade, 7)
	}
	height := 116 + 5.6*float64(spurt) + 1.4*float64(s.Grade-spurt) + 6*heightDeviation + 0.3*day.NormFloat64()
	bmi := (15.6 + 0.55*float64(min(s.Grade, 9))) * math.Exp(0.13*bmiDeviation+0.02*day.NormFloat64())

	return lists.Map(std.Required(s.Sex, s.Grade), func(item *fitness.Item) fitness.Reading {
		switch item.Code {
		case "height":
			return measured(item, height, 0.1)
		case "weight":
			return measured(item, bmi*height*height/10_000, 0.1)
		}
		ability := 0.75*talent - 0.2*bmiDeviation + 0.6*day.NormFloat64() + schoolProfiles[s.school].advantage + 0.1*float64(s.year)
		return s.perform(std, item, ability+shift())
	})
}

func noShift() float64 { return 0 }

// perform returns a result that is ability standard deviations better than a typical result. The standard's thresholds
// for 60 and 80 points set the scale.
func (s student) perform(std *fitness.Standard, item *fitness.Item, ability float64) fitness.Reading {
	pass, good := float64(s.threshold(std, item, 60))/100, float64(s.threshold(std, item, 80))/100
	precision := 1.0
	if math.Abs(good) < 30 && !item.Whole {
		precision = 0.1
	}
	value := pass + (good-pass)*(0.75+0.55*ability)
	// Few real results lie far beyond either end of the score table.
	steps := std.Steps(item, s.Sex, s.Grade)
	best, worst := float64(steps[0].Threshold)/100, float64(steps[len(steps)-1].Threshold)/100
	inTable := min(max(value, min(best, worst)), max(best, worst))
	return measured(item, inTable+0.2*(value-inTable), precision)
}

// threshold returns the value with which the student earns some points in an event.
func (s student) threshold(std *fitness.Standard, item *fitness.Item, points fitness.Hundredths) fitness.Hundredths {
	steps := std.Steps(item, s.Sex, s.Grade)
	return steps[slices.IndexFunc(steps, func(step fitness.Step) bool { return step.Points <= points*100 })].Threshold
}

// measureVision returns the student's vision values. Short sight grows with the grade.
func (s student) measureVision(std *fitness.Standard) []fitness.Reading {
	traits := s.trait(eyesight)
	myopia := max(0, (0.2+0.25*float64(s.Grade))*(0.4+traits.NormFloat64()))
	return lists.Map(std.Expected(s.Grade), func(item *fitness.Item) fitness.Reading {
		switch measure, _, _ := strings.Cut(item.Code, "_"); measure {
		case "acuity":
			return measured(item, 5.1-0.2*myopia-0.15*traits.Float64(), 0.1)
		case "sphere":
			return measured(item, 0.5*traits.Float64()-myopia, 0.25)
		case "cylinder":
			return measured(item, -0.5*math.Abs(traits.NormFloat64()), 0.25)
		}
		return measured(item, 180*traits.Float64(), 5)
	})
}

// measured returns a reading of a value, rounded to a multiple of precision and kept within the item's range.
func measured(item *fitness.Item, value, precision float64) fitness.Reading {
	rounded := fitness.Hundredths(math.Round(math.Round(value/precision) * precision * 100))
	return fitness.Reading{Item: item.ID, Status: fitness.Measured, Value: min(max(rounded, item.Min), item.Max)}
}
