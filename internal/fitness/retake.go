package fitness

import (
	"math"
	"slices"
)

// Retake marks a result as a retake, and keeps what the first test gave. It is zero for any other result.
//
// A derived result, such as the total, has one if a retake affects it. It then has the value from before all retakes.
type Retake struct {
	// Count is how often the item has been retaken.
	Count       uint8
	FirstStatus Status
	// FirstValue is zero unless FirstStatus is Measured.
	FirstValue Hundredths
}

// Retaken reports whether the reading is a retake.
func (r Reading) Retaken() bool { return r.Retake.Count > 0 }

// First returns the reading of the first test, which is r itself unless r is a retake.
func (r Reading) First() Reading {
	if !r.Retaken() {
		return r
	}
	return Reading{Item: r.Item, Status: r.Retake.FirstStatus, Value: r.Retake.FirstValue}
}

// AsRetakeOf returns r marked as a retake of an earlier reading, which may be a retake itself.
func (r Reading) AsRetakeOf(earlier Reading) Reading {
	first := earlier.First()
	r.Retake = Retake{Count: min(earlier.Retake.Count, math.MaxUint8-1) + 1, FirstStatus: first.Status, FirstValue: first.Value}
	return r
}

// beforeRetakes returns a copy of the scorecard that has the first reading of each item, or nil if nothing was retaken.
func (c *Scorecard) beforeRetakes() *Scorecard {
	if !slices.ContainsFunc(c.Results, func(r Result) bool { return r.Retake.Count > 0 && r.Source != FromScoring }) {
		return nil
	}
	first := c.Clone()
	for _, r := range c.Results {
		first.Record(r.Reading().First(), r.Source)
	}
	return &first
}

// compareWithFirstTest fills in what each result of a scored scorecard was before the retakes.
func (s *Standard) compareWithFirstTest(c *Scorecard) {
	first := c.beforeRetakes()
	if first == nil {
		return
	}
	s.scoreReadings(first)
	for i := range c.Results {
		r := &c.Results[i]
		was := first.Result(r.Item)
		// A derived result that the first test could not give, such as the total after a deferral, has nothing to compare with.
		if r.Source == FromScoring && r.Live() && was.Live() && (r.Item == TotalItem || was.Value != r.Value) {
			r.Retake = Retake{Count: 1, FirstStatus: was.Status, FirstValue: was.Value}
		}
		if r.Retake.Count > 0 {
			r.FirstScore, r.FirstLevel = was.Score, was.Level
		}
	}
}
