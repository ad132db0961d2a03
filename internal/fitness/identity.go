package fitness

import (
	"cmp"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// SameIdentity reports whether two states of a student would put the same name and numbers on every scorecard.
func (s *Student) SameIdentity(other *Student) bool {
	return s.Identity == other.Identity && s.School == other.School && s.LocalNoSince == other.LocalNoSince
}

// CheckRename refuses to blank a name. field is the name's field in the request.
func CheckRename(field, before, after string) error {
	if before != "" && strings.TrimSpace(DropInvisible(after)) == "" {
		return apperr.FieldError("NAME_REQUIRED", field, "cannot be blank")
	}
	return nil
}

// Identify is ReplaceIdentity for a write that is about something else, such as an upload.
//
// Under format 1 a name could be corrected on a scorecard alone. Identify therefore keeps a stored scorecard's name
// while neither it nor the student has an identity version. The students service decides between the two names.
func (c *Scorecard) Identify(student *Student) {
	name := c.Name
	keepName := name != "" && c.Revision != 0 && c.School == student.School && c.IdentityVersion == 0 && student.IdentityVersion == 0
	c.ReplaceIdentity(student)
	if keepName {
		c.Name = name
	}
}

// ReplaceIdentity copies a student's name and numbers from the catalog to their scorecard. It leaves alone the
// scorecard of an erased or merged student, and one that already has a later version of the identity.
func (c *Scorecard) ReplaceIdentity(student *Student) {
	if c.Presence == Erased || student.Erased || student.MergedInto != 0 || c.IdentityVersion > student.IdentityVersion {
		return
	}
	c.IdentityVersion = student.IdentityVersion
	if c.School == student.School {
		c.Identity = Identity{student.NationalNo, student.localNoOn(c), cmp.Or(student.Name, c.Name)}
		return
	}
	// The scorecard belongs to another school, whose own number for the student stays on it.
	c.NationalNo = cmp.Or(student.NationalNo, c.NationalNo)
	// A school that knew only the student's number must not learn their name.
	if c.Name != "" {
		c.Name = cmp.Or(student.Name, c.Name)
	}
}

// HasIdentityOf reports whether ReplaceIdentity would leave the scorecard as it is.
func (c *Scorecard) HasIdentityOf(student *Student) bool {
	identified := *c
	identified.ReplaceIdentity(student)
	return identified.Identity == c.Identity && identified.IdentityVersion == c.IdentityVersion
}

// IdentityUpdate is a version of a student's identity that has yet to reach all their scorecards.
type IdentityUpdate struct {
	Student StudentID
	Version int64
	Time    time.Time
	Origin
}
