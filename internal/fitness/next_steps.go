package fitness

import (
	"slices"
)

// NextStep is the smallest improvement of a result that earns more points.
type NextStep struct {
	Item *Item
	// Value is the result to reach. Score and Bonus are the points that it would earn.
	Value, Score, Bonus Hundredths
}

// NextSteps returns a step for each measured result that can still earn more points. Items scored by range, such as
// BMI, have no step, so that a child is never given a target weight.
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
				rating := s.rate(g, item, Reading{Item: item.ID, Status: Measured, Value: step.Threshold})
				next = append(next, NextStep{item, step.Threshold, rating.Score, rating.Bonus})
				break
			}
		}
	}
	return next
}
