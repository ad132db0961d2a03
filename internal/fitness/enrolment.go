package fitness

import (
	"cmp"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Enrolment is one student's row of an upload.
type Enrolment struct {
	// Identity is normalized. An empty field leaves what the scorecard has.
	Identity
	// Placement is normalized. An empty class or region leaves what the scorecard has.
	Placement
	// Readings leave out blank cells, which erase nothing.
	Readings []Reading
}

// Merge says what an Enrolment did to a scorecard.
type Merge struct {
	// Enrolled is set when the student was not on the campaign's roster before.
	Enrolled bool
	// Created, Changed and Unchanged count readings.
	Created, Changed, Unchanged int
	// Kept lists the items whose correction or deletion by hand stood against the upload.
	Kept []ItemID
	// KeptPlacement is set when a grade, class or sex corrected by hand stood against it.
	KeptPlacement bool
	// KeptRemoval is set when the student was taken off the roster by hand and stays off.
	KeptRemoval bool
}

// Merge applies a row of an upload. What a person set by hand stays unless overwrite is set.
// After an error the scorecard must be discarded.
func (c *Scorecard) Merge(e Enrolment, std *Standard, overwrite bool) (Merge, error) {
	var m Merge
	if c.Live() && c.School != e.School {
		return m, apperr.Errorf(apperr.Precondition, ReasonOtherSchool, "another school holds this student's scorecard in this campaign")
	}
	if c.Presence == Removed && c.School == e.School && !overwrite {
		m.KeptRemoval = true
		for _, reading := range e.Readings {
			m.Kept = append(m.Kept, reading.Item)
		}
		return m, nil
	}
	if !c.Live() {
		m.Enrolled = true
		c.Enrol(Identity{}, e.Placement)
	}

	c.Identity = Identity{cmp.Or(e.NationalNo, c.NationalNo), cmp.Or(e.LocalNo, c.LocalNo), cmp.Or(e.Name, c.Name)}
	// A scorecard keeps the region that its school had at the time.
	c.Region = cmp.Or(c.Region, e.Region)
	e.Region, e.Class = c.Region, cmp.Or(e.Class, c.Class)
	if e.Placement != c.Placement {
		if m.KeptPlacement = c.PlacedByHand && !overwrite; !m.KeptPlacement {
			c.Placement, c.PlacedByHand = e.Placement, false
		}
	}

	for _, reading := range e.Readings {
		held := c.Result(reading.Item)
		switch {
		case held.Reading() == reading:
			m.Unchanged++
			continue
		case held.Source == FromHand && !overwrite:
			m.Kept = append(m.Kept, reading.Item)
			continue
		case held.Live():
			m.Changed++
		default:
			m.Created++
		}
		if err := std.Check(reading, c.Sex, c.Grade); err != nil {
			return Merge{}, err
		}
		c.Record(reading, FromImport)
	}
	return m, nil
}
