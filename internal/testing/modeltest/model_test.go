package modeltest_test

import (
	"maps"
	"math"

	"google.golang.org/grpc/codes"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

const (
	height, weight, jump = "height", "weight", "standing_long_jump"
	bmi, total           = "bmi", "total"

	measured = pb.ResultStatus_RESULT_STATUS_MEASURED
	absent   = pb.ResultStatus_RESULT_STATUS_ABSENT
	exempt   = pb.ResultStatus_RESULT_STATUS_EXEMPT
	deleted  = pb.ResultStatus_RESULT_STATUS_DELETED

	unscored = -1
)

type cardKey struct{ Campaign, Student int32 }

type placement struct {
	School, Grade int32
	Class         string
	Sex           pb.Sex
}

type reading struct {
	Status pb.ResultStatus
	Value  float64
}

func (r reading) live() bool { return r.Status != 0 && r.Status != deleted }

type result struct {
	reading
	Version int64
	Score   float64
}

// state is the visible state of a scorecard.
type state struct {
	Revision  int64
	Enrolled  bool
	Placement placement
	Results   map[string]result
}

// withoutTombstones returns the state as a list shows it.
func (s state) withoutTombstones() state {
	s.Results = maps.Clone(s.Results)
	maps.DeleteFunc(s.Results, func(_ string, r result) bool { return !r.live() })
	return s
}

// card is the model of a scorecard.
type card struct {
	state
	writer       map[string]pb.ResultSource
	placedByHand bool
	// history has the state at every revision so far.
	history map[int64]state
}

func newCard() *card {
	return &card{state: state{Results: map[string]result{}}, writer: map[string]pb.ResultSource{}, history: map[int64]state{}}
}

// change runs edit and scores the scorecard. It then advances the version of each result that changed, unless edit has
// set that version itself, and advances the revision if anything changed.
func (c *card) change(edit func()) {
	before, wasPlacedByHand := c.state, c.placedByHand
	c.Results = maps.Clone(c.Results)
	edit()
	c.score()
	for item, r := range c.Results {
		if old := before.Results[item]; r.Version == old.Version && (r != old || c.Placement != before.Placement) {
			r.Version++
			c.Results[item] = r
		}
	}
	if !maps.Equal(c.Results, before.Results) || c.Placement != before.Placement || c.Enrolled != before.Enrolled || c.placedByHand != wasPlacedByHand {
		c.Revision++
		c.history[c.Revision] = c.state
	}
}

// restamp gives an existing scorecard a new revision with the same contents. That happens when its student changes school.
func (c *card) restamp() {
	if c.Revision > 0 {
		c.Revision++
		c.history[c.Revision] = c.state
	}
}

func (c *card) set(item string, to reading, writer pb.ResultSource) {
	if r := c.Results[item]; r.reading != to {
		r.reading, c.writer[item] = to, writer
		c.Results[item] = r
	}
}

func (c *card) score() {
	h, w, j := c.Results[height], c.Results[weight], c.Results[jump]
	bmiValue := math.Floor(w.Value*100_000/(h.Value*h.Value)+0.5) / 10
	bmiScore, jumpScore := 0.0, 0.0
	hasBMI := h.Status == measured && w.Status == measured
	if hasBMI {
		if bmiScore = 100; bmiValue > 21 {
			bmiScore = 50
		}
	}
	for i, points := range []float64{20, 60, 100} {
		if j.Value >= float64(100+10*int(c.Placement.Grade)+20*i) {
			jumpScore = points
		}
	}
	hasTotal := c.Enrolled
	for _, r := range []result{h, w, j} {
		hasTotal = hasTotal && (r.Status == measured || r.Status == absent)
	}
	sum := (30*bmiScore + 70*jumpScore) / 100
	c.derive(bmi, bmiValue, hasBMI)
	c.derive(total, sum, hasTotal)

	scores := map[string]float64{height: unscored, weight: unscored, jump: jumpScore, bmi: bmiScore, total: sum}
	for item, r := range c.Results {
		if r.Score = scores[item]; r.Status != measured && r.Status != absent {
			r.Score = unscored
		}
		c.Results[item] = r
	}
}

func (c *card) derive(item string, value float64, known bool) {
	if known {
		c.set(item, reading{measured, value}, pb.ResultSource_RESULT_SOURCE_SCORING)
	} else if c.Results[item].live() {
		c.set(item, reading{Status: deleted}, pb.ResultSource_RESULT_SOURCE_SCORING)
	}
}

// setPlacement enrols or moves the student. After a change of school, the earlier school's deletions do not count as
// made by hand.
func (c *card) setPlacement(placed placement) {
	for item, writer := range c.writer {
		if writer == pb.ResultSource_RESULT_SOURCE_HAND && c.Placement.School != placed.School {
			c.writer[item] = pb.ResultSource_RESULT_SOURCE_IMPORT
		}
	}
	c.Enrolled, c.Placement, c.placedByHand = true, placed, false
}

func (c *card) create(item string, r reading, placed placement) codes.Code {
	if c.Results[item].live() {
		return codes.AlreadyExists
	}
	c.change(func() {
		if !c.Enrolled {
			c.setPlacement(placed)
		}
		c.set(item, r, pb.ResultSource_RESULT_SOURCE_HAND)
	})
	return codes.OK
}

// correct changes a result. A reading with the status deleted deletes it.
func (c *card) correct(item string, version int64, r reading) codes.Code {
	switch stored := c.Results[item]; {
	case stored.Version != 0 && stored.Version != version:
		return codes.Aborted
	case !stored.live():
		return codes.NotFound
	}
	c.change(func() { c.set(item, r, pb.ResultSource_RESULT_SOURCE_HAND) })
	return codes.OK
}

func (c *card) changeIfRevision(revision int64, edit func()) codes.Code {
	switch {
	case !c.Enrolled:
		return codes.NotFound
	case revision != c.Revision:
		return codes.Aborted
	}
	c.change(edit)
	return codes.OK
}

func (c *card) move(revision int64, to placement) codes.Code {
	return c.changeIfRevision(revision, func() { c.Placement, c.placedByHand = to, c.placedByHand || to != c.Placement })
}

func (c *card) remove(revision int64) codes.Code {
	return c.changeIfRevision(revision, func() {
		c.Enrolled = false
		for item := range c.Results {
			c.set(item, reading{Status: deleted}, pb.ResultSource_RESULT_SOURCE_HAND)
		}
	})
}

// upload applies a row of a school's file, and reports whether it was accepted.
func (c *card) upload(placed placement, readings map[string]reading, overwrite bool) bool {
	switch ownSchool := c.Placement.School == placed.School; {
	case c.Enrolled && !ownSchool:
		return false
	case !c.Enrolled && ownSchool && !overwrite:
		return true // the school removed the student by hand, so the row is accepted but changes nothing
	}
	overwrite = overwrite || !c.Enrolled
	c.change(func() {
		if !c.Enrolled || (placed != c.Placement && (overwrite || !c.placedByHand)) {
			c.setPlacement(placed)
		}
		for item, r := range readings {
			if overwrite || c.writer[item] != pb.ResultSource_RESULT_SOURCE_HAND {
				c.set(item, r, pb.ResultSource_RESULT_SOURCE_IMPORT)
			}
		}
	})
	return true
}
