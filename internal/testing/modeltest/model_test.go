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

type key struct{ Campaign, Student int32 }

type place struct {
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

// state is what can be seen of a scorecard.
type state struct {
	Revision int64
	Enrolled bool
	Place    place
	Results  map[string]result
}

// listed leaves out the tombstones, as a list does.
func (s state) listed() state {
	s.Results = maps.Clone(s.Results)
	maps.DeleteFunc(s.Results, func(_ string, r result) bool { return !r.live() })
	return s
}

// card is the model of a scorecard.
type card struct {
	state
	writer       map[string]pb.ResultSource
	placedByHand bool
	// past holds the state of every revision so far.
	past map[int64]state
}

func newCard() *card {
	return &card{state: state{Results: map[string]result{}}, writer: map[string]pb.ResultSource{}, past: map[int64]state{}}
}

// change runs edit, scores the scorecard, and numbers what differs. A version that edit chose stands.
func (c *card) change(edit func()) {
	before, wasPlacedByHand := c.state, c.placedByHand
	c.Results = maps.Clone(c.Results)
	edit()
	c.score()
	for item, r := range c.Results {
		if old := before.Results[item]; r.Version == old.Version && (r != old || c.Place != before.Place) {
			r.Version++
			c.Results[item] = r
		}
	}
	if !maps.Equal(c.Results, before.Results) || c.Place != before.Place || c.Enrolled != before.Enrolled || c.placedByHand != wasPlacedByHand {
		c.Revision++
		c.past[c.Revision] = c.state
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
	index := math.Floor(w.Value*100_000/(h.Value*h.Value)+0.5) / 10
	indexScore, jumpScore := 0.0, 0.0
	hasIndex := h.Status == measured && w.Status == measured
	if hasIndex {
		if indexScore = 100; index > 21 {
			indexScore = 50
		}
	}
	for i, points := range []float64{20, 60, 100} {
		if j.Value >= float64(100+10*int(c.Place.Grade)+20*i) {
			jumpScore = points
		}
	}
	hasTotal := c.Enrolled
	for _, r := range []result{h, w, j} {
		hasTotal = hasTotal && (r.Status == measured || r.Status == absent)
	}
	sum := (30*indexScore + 70*jumpScore) / 100
	c.derive(bmi, index, hasIndex)
	c.derive(total, sum, hasTotal)

	scores := map[string]float64{height: unscored, weight: unscored, jump: jumpScore, bmi: indexScore, total: sum}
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

// place enrols or moves the student. Another school's deletions no longer count as made by hand.
func (c *card) place(at place) {
	for item, writer := range c.writer {
		if writer == pb.ResultSource_RESULT_SOURCE_HAND && c.Place.School != at.School {
			c.writer[item] = pb.ResultSource_RESULT_SOURCE_IMPORT
		}
	}
	c.Enrolled, c.Place, c.placedByHand = true, at, false
}

func (c *card) create(item string, r reading, at place) codes.Code {
	if c.Results[item].live() {
		return codes.AlreadyExists
	}
	c.change(func() {
		if !c.Enrolled {
			c.place(at)
		}
		c.set(item, r, pb.ResultSource_RESULT_SOURCE_HAND)
	})
	return codes.OK
}

// correct also deletes.
func (c *card) correct(item string, version int64, r reading) codes.Code {
	switch held := c.Results[item]; {
	case held.Version != 0 && held.Version != version:
		return codes.Aborted
	case !held.live():
		return codes.NotFound
	}
	c.change(func() { c.set(item, r, pb.ResultSource_RESULT_SOURCE_HAND) })
	return codes.OK
}

func (c *card) changeAt(revision int64, edit func()) codes.Code {
	switch {
	case !c.Enrolled:
		return codes.NotFound
	case revision != c.Revision:
		return codes.Aborted
	}
	c.change(edit)
	return codes.OK
}

func (c *card) move(revision int64, to place) codes.Code {
	return c.changeAt(revision, func() { c.Place, c.placedByHand = to, c.placedByHand || to != c.Place })
}

func (c *card) remove(revision int64) codes.Code {
	return c.changeAt(revision, func() {
		c.Enrolled = false
		for item := range c.Results {
			c.set(item, reading{Status: deleted}, pb.ResultSource_RESULT_SOURCE_HAND)
		}
	})
}

// upload applies a row of a school's file, and reports whether it was accepted.
func (c *card) upload(at place, readings map[string]reading, overwrite bool) bool {
	switch ownSchool := c.Place.School == at.School; {
	case c.Enrolled && !ownSchool:
		return false
	case !c.Enrolled && ownSchool && !overwrite:
		return true // taken off the roster by hand
	}
	overwrite = overwrite || !c.Enrolled
	c.change(func() {
		if !c.Enrolled || (at != c.Place && (overwrite || !c.placedByHand)) {
			c.place(at)
		}
		for item, r := range readings {
			if overwrite || c.writer[item] != pb.ResultSource_RESULT_SOURCE_HAND {
				c.set(item, r, pb.ResultSource_RESULT_SOURCE_IMPORT)
			}
		}
	})
	return true
}
