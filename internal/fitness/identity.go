package fitness

import (
	"cmp"
	"time"
)

// SameIdentity reports whether two states of a student would put the same name and numbers on every scorecard.
func (s *Student) SameIdentity(other *Student) bool {
	return s.Identity == other.Identity && s.School == other.School
}

// Identify copies a student's name and numbers from the catalog to their scorecard. It leaves alone an
// erased scorecard, and one that already has a later version of the identity.
func (c *Scorecard) Identify(student *Student) {
	if c.Presence == Erased || student.Erased || c.IdentityVersion > student.IdentityVersion {
		return
	}
	c.IdentityVersion = student.IdentityVersion
	if c.School == student.School {
		c.Identity = student.Identity
		return
	}
	// The scorecard belongs to another school, whose own number for the student stays on it.
	c.NationalNo = cmp.Or(student.NationalNo, c.NationalNo)
	// A school that knew only the student's number must not learn their name.
	if c.Name != "" {
		c.Name = student.Name
	}
}

// HasIdentityOf reports whether Identify would leave the scorecard as it is.
func (c *Scorecard) HasIdentityOf(student *Student) bool {
	identified := *c
	identified.Identify(student)
	return identified.Identity == c.Identity && identified.IdentityVersion == c.IdentityVersion
}

// IdentityUpdate is a version of a student's identity that has yet to reach all their scorecards.
type IdentityUpdate struct {
	Student StudentID
	Version int64
	Time    time.Time
	Origin
}
