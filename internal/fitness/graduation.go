package fitness

import (
	"maps"
	"slices"
)

// NextStep is the smallest improvement of a result that earns more points.
type NextStep struct {
	Item *Item
	// Value is what must be reached, and Score and Bonus what it earns.
	Value, Score, Bonus Hundredths
}

// NextSteps returns a step for each measured result that can still earn more.
// Items scored by range, such as BMI, have none: a child is not told what to weigh.
func (s *Standard) NextSteps(c *Scorecard) []NextStep {
	g := s.groups[cohort{c.Sex, c.Grade}]
	if g == nil {
		return nil
	}
	var next []NextStep
	var steps []Step
	for _, r := range c.Results {
		item := s.Item(r.Item)
		if item == nil || r.Status != Measured {
			continue
		}
		steps = append(append(steps[:0], g.bonuses[item.Code]...), g.scores[item.Code]...)
		for _, step := range slices.Backward(steps) {
			if step.Threshold*item.sign() > r.Value*item.sign() {
				rating := s.rate(g, item, Reading{item.ID, Measured, step.Threshold})
				next = append(next, NextStep{item, step.Threshold, rating.Score, rating.Bonus})
				break
			}
		}
	}
	return next
}

// Graduation is a student's graduation score for one stage of schooling.
type Graduation struct {
	Score Hundredths
	Band  Band
	// Years is the number of academic years behind the score.
	Years int
	// Final is set once the stage's last grade has a total. Until then the latest year stands in for it.
	Final bool
}

// Graduation returns half the last year's total plus half the mean of the earlier years',
// within the stage of the newest scorecard that has a total. History is sorted newest first,
// and the latest total of each academic year counts.
func (s *Standard) Graduation(history []Scorecard) (Graduation, bool) {
	var stage gradeSpan
	var final bool
	totals := map[int]Hundredths{}
	for i := range history {
		card, total := &history[i], history[i].Result(TotalItem)
		if !total.Live() {
			continue
		}
		if len(totals) == 0 {
			at := slices.IndexFunc(s.stages, func(candidate gradeSpan) bool { return candidate.holds(card.Grade) })
			if at < 0 {
				return Graduation{}, false
			}
			stage = s.stages[at]
			final = card.Grade == stage.To
		}
		if _, counted := totals[card.Date.AcademicYear()]; !counted && stage.holds(card.Grade) {
			totals[card.Date.AcademicYear()] = total.Value
		}
	}
	if len(totals) == 0 {
		return Graduation{}, false
	}
	years := slices.Sorted(maps.Keys(totals))
	score := totals[years[len(years)-1]]
	if earlier := years[:len(years)-1]; len(earlier) > 0 {
		sum := int64(score) * int64(len(earlier))
		for _, year := range earlier {
			sum += int64(totals[year])
		}
		score = Hundredths(divideHalfUp(sum, 2*int64(len(earlier))))
	}
	return Graduation{score, s.band(roundToDecimals(score, s.bandDecimals)), len(years), final}, true
}

// gradeSpan is a stage of schooling: a run of grades that ends in a graduation.
type gradeSpan struct {
	From Grade `yaml:"from"`
	To   Grade `yaml:"to"`
}

func (s gradeSpan) holds(grade Grade) bool { return s.From <= grade && grade <= s.To }
