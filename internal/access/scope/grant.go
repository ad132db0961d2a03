package scope

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// MaxClasses is the most classes that one grant may name.
const MaxClasses = 100

// Class is a class of a school, in any campaign. Its JSON is a stored format.
type Class struct {
	Grade fitness.Grade `json:"grade"`
	Name  string        `json:"name"`
}

// NormalizeClasses returns the classes in order, without repeats or spaces around their names.
func NormalizeClasses(classes []Class) []Class {
	trimmed := lists.Map(classes, func(c Class) Class { return Class{c.Grade, strings.TrimSpace(c.Name)} })
	slices.SortFunc(trimmed, func(a, b Class) int { return cmp.Or(cmp.Compare(a.Grade, b.Grade), cmp.Compare(a.Name, b.Name)) })
	return slices.Compact(trimmed)
}

// Owner is the region, school, class and student that some data belongs to. A zero field means unknown or more than one,
// and a grant that is limited by that field is then refused.
//
// Region is set only for data that is selected by region, such as a report. Otherwise the data is in the region that its
// school is in today.
type Owner struct {
	Region  string
	School  fitness.SchoolID
	Class   Class
	Student fitness.StudentID
}

// Grant gives a role over some data. The data must be within every limit that is set. Its JSON is a stored format.
type Grant struct {
	Role Role `json:"role"`
	// Region includes the regions within it.
	Region  string            `json:"region,omitempty"`
	School  fitness.SchoolID  `json:"school,omitempty"`
	Classes []Class           `json:"classes,omitempty"`
	Student fitness.StudentID `json:"student,omitempty"`
}

// Check returns an error unless the grant has the limits that its role takes. A teacher without a school would have
// access to every school.
//
// A student's or guardian's grant may also be limited to a school or a region. See Scope.GrantForStudent.
func (g Grant) Check() error {
	ofSchool, ofStudent := g.Role.NeedsSchool(), g.Role.IsForStudent()
	switch {
	case permissionsOf[g.Role] == 0:
		return apperr.InvalidField("role", "must be admin, officer, school-admin, teacher, analyst, guardian or student")
	case !ofStudent && ofSchool != (g.School != 0):
		return apperr.InvalidField("school_id", "is required for a teacher or a school-admin, and for no other role")
	case ofStudent != (g.Student != 0):
		return apperr.InvalidField("student_id", "is required for a student or a guardian, and for no other role")
	case g.Role == Officer && g.Region == "":
		return apperr.InvalidField("region", "is required for an officer")
	case g.Region != "" && (g.Role == Admin || g.School != 0):
		return apperr.InvalidField("region", "is for an officer or an analyst only")
	case g.Role != Teacher && len(g.Classes) > 0:
		return apperr.InvalidField("classes", "are for a teacher only")
	case len(g.Classes) > MaxClasses:
		return apperr.InvalidField("classes", "may name at most %d classes", MaxClasses)
	}
	errs := []error{fitness.CheckText("region", g.Region, fitness.MaxNameLength)}
	for _, class := range g.Classes {
		if class.Grade == 0 || class.Grade > fitness.MaxGrade {
			return apperr.InvalidField("classes", "must each have a grade from 1 to %d", fitness.MaxGrade)
		}
		errs = append(errs, fitness.CheckText("classes", class.Name, fitness.MaxNameLength))
	}
	return apperr.First(errs...)
}

// checkOwner returns an error unless an owner's data is within the grant's limits.
func (g Grant) checkOwner(regions *fitness.RegionTree, owner Owner) error {
	switch {
	case g.Student != 0 && g.Student != owner.Student:
		return errOtherStudent
	case g.School != 0 && g.School != owner.School:
		return errOtherSchool
	case g.Region != "" && owner.Region != "" && !regions.Contains(g.Region, owner.Region):
		return errOtherRegion
	case g.Region != "" && owner.Region == "" && !regions.Contains(g.Region, regions.RegionOf(owner.School)):
		return errOtherSchool
	case len(g.Classes) > 0 && !slices.Contains(g.Classes, owner.Class):
		return errOtherClass
	}
	return nil
}

// covers reports whether g allows everything that other allows.
func (g Grant) covers(regions *fitness.RegionTree, other Grant) bool {
	classes := other.Classes
	if len(classes) == 0 {
		classes = []Class{{}}
	}
	return g.Role.Has(permissionsOf[other.Role]) && !slices.ContainsFunc(classes, func(class Class) bool {
		return g.checkOwner(regions, Owner{other.Region, other.School, class, other.Student}) != nil
	})
}

var (
	errOtherStudent = apperr.Errorf(apperr.Denied, apperr.ReasonOutOfScope, "that student is outside your scope")
	errOtherClass   = apperr.Errorf(apperr.Denied, apperr.ReasonOutOfScope, "that class is outside your scope")
	errOtherSchool  = apperr.Errorf(apperr.Denied, apperr.ReasonOutOfScope, "that school is outside your scope")
	errOtherRegion  = apperr.Errorf(apperr.Denied, apperr.ReasonOutOfScope, "that region is outside your scope")
)
