package fitness

import (
	"strings"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// A write applies the methods in this file to a copy of the stored scorecard. It then calls ScoreAndVersion, which
// scores the copy and advances its versions.

// Reading is what was observed for one item.
type Reading struct {
	Item   ItemID
	Status Status
	// Value is zero unless the status is Measured.
	Value  Hundredths
	Retake Retake
	// Excuse is zero unless the status is Exempt or Deferred.
	Excuse Excuse
}

// Reading returns the observed part of the result.
func (r Result) Reading() Reading { return Reading{r.Item, r.Status, r.Value, r.Retake, r.Excuse} }

// SameValue reports whether two readings are equal, apart from their excuses and retake marks.
func (r Reading) SameValue(other Reading) bool {
	return r.Status == other.Status && r.Value == other.Value
}

// Text returns the value, or the status if nothing was measured.
func (r Reading) Text() string {
	if r.Status == Measured {
		return r.Value.String()
	}
	return r.Status.String()
}

// Record sets an item's result. If the result already has this reading, nothing changes, including its source.
func (c *Scorecard) Record(reading Reading, source Source) {
	if reading.Status != Measured {
		reading.Value = 0
	}
	if !reading.Status.Excused() {
		reading.Excuse = Excuse{}
	}
	if reading.Status == Deleted {
		reading.Retake = Retake{}
	}
	if current := c.Result(reading.Item); current.Reading() != reading {
		c.Put(Result{
			Item: reading.Item, Version: current.Version, Status: reading.Status, Value: reading.Value, Source: source,
			Retake: reading.Retake, Excuse: reading.Excuse,
		})
	}
}

// Enrol puts the student on the roster, for the first time or again.
func (c *Scorecard) Enrol(identity Identity, placement Placement) {
	for i := range c.Results {
		// When a student changes school, the old school's deletions by hand must not block the new school's uploads.
		if r := &c.Results[i]; r.Source == FromHand && c.School != placement.School {
			r.Source = FromImport
		}
	}
	c.Presence, c.Identity, c.Placement, c.PlacedByHand = Enrolled, identity, placement, false
}

// Withdraw turns the scorecard and all its results into tombstones.
func (c *Scorecard) Withdraw(presence Presence, source Source) {
	c.Presence = presence
	for _, r := range c.Results {
		c.Record(Reading{Item: r.Item, Status: Deleted}, source)
	}
	if presence == Erased {
		c.Identity, c.IdentityVersion, c.Placement, c.PlacedByHand = Identity{}, 0, Placement{}, false
	}
}

// Normalized validates the placement and returns it in its stored form.
func (p Placement) Normalized() (Placement, error) {
	p.Region, p.Class = strings.TrimSpace(p.Region), strings.TrimSpace(p.Class)
	switch {
	case p.Grade < 1 || p.Grade > MaxGrade:
		return p, apperr.InvalidField("grade", "must be from 1 to %d", MaxGrade)
	case p.Sex != Male && p.Sex != Female:
		return p, apperr.InvalidField("sex", "must be male or female")
	}
	return p, apperr.First(CheckText("class_name", p.Class, MaxNameLength), CheckText("region", p.Region, MaxNameLength))
}

// ScoreAndVersion scores the scorecard under std, and compares it with before, the stored scorecard that it was copied
// from. It advances the version of each changed result and the scorecard's revision, and reports whether anything
// changed.
//
// A version or revision that the caller has already raised is kept, because backfill and repair set their own.
func (c *Scorecard) ScoreAndVersion(before *Scorecard, std *Standard) (changed bool) {
	if c.Presence == 0 {
		return false
	}
	std.Score(c)
	// A result's version also covers the placement and the standard, so changing either advances every result.
	advanceAll := c.Placement != before.Placement || c.Standard != before.Standard
	for i := range c.Results {
		r, old := &c.Results[i], before.Result(c.Results[i].Item)
		if r.Version > old.Version {
			continue
		}
		r.Version = old.Version
		if *r != old || advanceAll {
			r.Version++
		}
	}
	if c.Equal(before) {
		return false
	}
	c.Revision = max(c.Revision, before.Revision+1)
	return true
}

// Since returns the scorecard with only the results whose version differs from before.
func (c *Scorecard) Since(before *Scorecard) Scorecard {
	delta := *c
	delta.Results = make([]Result, 0, len(c.Results))
	for _, r := range c.Results {
		if r.Version != before.Result(r.Item).Version {
			delta.Results = append(delta.Results, r)
		}
	}
	return delta
}
