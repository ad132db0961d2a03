package scope

import (
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// IsForStudent reports whether the role is about one student. A token with such a role is called a link.
func (r Role) IsForStudent() bool { return r == Student || r == Guardian }

// MayRevokeLink reports whether the caller may end a link: they could have given it, or its student attends one of their
// schools.
func (s Scope) MayRevokeLink(link Grant, student *fitness.Student) bool {
	return link.Role.IsForStudent() && (s.CheckGrant(link) == nil || s.Check(ManagePeople, Owner{School: student.School}) == nil)
}

// MaySeeToken reports whether a list may show a token to the caller. A school does not see a link that is limited to
// another school or region, even if the student has moved to it since. The tree is a parameter, because a school's scope
// has none.
func (s Scope) MaySeeToken(token Grant, student *fitness.Student, regions *fitness.RegionTree) bool {
	showsCurrentSchool := token.checkOwner(regions, Owner{School: student.School, Student: token.Student}) == nil
	return s.Require(Administer) == nil || s.MayRevokeLink(token, student) && (showsCurrentSchool || s.CheckGrant(token) == nil)
}

// OwnStudent returns the student that "me" means: the caller if they are a student, and otherwise their only child.
func (s Scope) OwnStudent() (fitness.StudentID, error) {
	for _, role := range []Role{Student, Guardian} {
		var own fitness.StudentID
		for _, g := range s.grants {
			switch {
			case g.Role != role:
			case own != 0 && own != g.Student:
				return 0, apperr.FieldError("SEVERAL_STUDENTS", "student_id", "must be an id, because your grants are for several students")
			default:
				own = g.Student
			}
		}
		if own != 0 {
			return own, nil
		}
	}
	return 0, apperr.InvalidField("student_id", `"me" needs a student's token`)
}
