package scope

import (
	"reflect"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

var errGrantTooWide = apperr.Errorf(apperr.Denied, apperr.ReasonOutOfScope, "you cannot grant more than you hold")

// CheckGrant returns an error unless the caller may give a grant, or take it away. One of the caller's own grants must
// both manage people and allow everything that this one does (G16).
func (s Scope) CheckGrant(wanted Grant) error {
	if err := apperr.First(s.Require(ManagePeople), wanted.Check()); err != nil {
		return err
	}
	return s.anyGrant(ManagePeople, func(g Grant) error {
		if !g.covers(s.regions, wanted) {
			return errGrantTooWide
		}
		return nil
	})
}

// Includes reports whether the scope allows everything that the grants of another do.
func (s Scope) Includes(other Scope) bool {
	return !slices.ContainsFunc(other.grants, func(wanted Grant) bool {
		return !slices.ContainsFunc(s.grants, func(g Grant) bool { return reflect.DeepEqual(g, wanted) || g.covers(s.regions, wanted) })
	})
}

// GrantForStudent returns the widest grant for a student, or for their guardian, that the caller may give. It has the
// caller's own school or region as a limit. Whoever issues a link can also open it, so the link must show nothing that
// they could not see already.
func (s Scope) GrantForStudent(role Role, student *fitness.Student) (grant Grant, err error) {
	err = s.anyGrant(ManagePeople, func(g Grant) error {
		grant = Grant{Role: role, Region: g.Region, School: g.School, Student: student.ID}
		return g.checkOwner(s.regions, Owner{School: student.School, Student: student.ID})
	})
	return grant, apperr.First(err, grant.Check())
}
