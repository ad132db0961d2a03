package scope

import (
	"slices"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

var errNotAbove = apperr.Errorf(apperr.Denied, apperr.ReasonOutOfScope, "only someone above all of that person's grants may do this")

// CheckAbove returns an error unless the caller may take control of an account that holds these grants, as a password
// reset does. Each must be covered by a wider grant that manages people. Administrators are above everyone, and only they
// are above an account without grants.
func (s Scope) CheckAbove(held []Grant) error {
	if err := s.Require(ManagePeople); err != nil || s.Require(Administer) == nil {
		return err
	}
	if len(held) == 0 {
		return errNotAbove
	}
	for _, other := range held {
		isAbove := func(g Grant) bool {
			return g.Role.Has(ManagePeople) && g.covers(s.regions, other) && !other.covers(s.regions, g)
		}
		if !slices.ContainsFunc(s.grants, isAbove) {
			return errNotAbove
		}
	}
	return nil
}

// NeedsSchool reports whether every grant of the role is for a school.
func (r Role) NeedsSchool() bool { return r == SchoolAdmin || r == Teacher }
