package fitness

import (
	"strings"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// A write changes a copy of the stored scorecard with the methods here, and the
// write path then calls Settle, which alone scores it and advances versions.

// Reading is what was observed for one item.
type Reading struct {
	Item   ItemID
	Status Status
	// Value is zero unless the status is Measured.
	Value Hundredths
}

// Reading returns the observed part of the result.
func (r Result) Reading() Reading { return Reading{r.Item, r.Status, r.Value} }

// Record sets an item's result. Recording what is there already changes nothing, not even its source.
func (c *Scorecard) Record(reading Reading, source Source) {
	if reading.Status != Measured {
		reading.Value = 0
	}
	if held := c.Result(reading.Item); held.Reading() != reading {
		c.Put(Result{Item: reading.Item, Version: held.Version, Status: reading.Status, Value: reading.Value, Source: source})
	}
}

// Enrol puts the student on the roster, for the first time or again.
func (c *Scorecard) Enrol(identity Identity, placement Placement) {
	for i := range c.Results {
		// What another school deleted when it let the student go must not stand against this one's uploads.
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
		c.Identity, c.Placement, c.PlacedByHand = Identity{}, Placement{}, false
	}
}

// Normalized returns the placement as it is stored, or says what is wrong with it.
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

// ScoreAndVersion scores the scorecard under std and gives a new version to whatever
// differs from before, the state that it was copied from. It reports whether anything does.
//
// A version or revision that the change itself raised is kept: backfill and repair choose their own.
func (c *Scorecard) ScoreAndVersion(before *Scorecard, std *Standard) (changed bool) {
	if c.Presence == 0 {
		return false
	}
	std.Score(c)
	// A version describes one state, dimensions and standard included.
	reframed := c.Placement != before.Placement || c.Standard != before.Standard
	for i := range c.Results {
		r, old := &c.Results[i], before.Result(c.Results[i].Item)
		if r.Version > old.Version {
			continue
		}
		r.Version = old.Version
		if *r != old || reframed {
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
