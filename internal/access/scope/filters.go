package scope

import (
	"cmp"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Reach is the part of a list that a caller may see.
type Reach struct {
	// All is set if the list needs no filter. The other fields are then empty.
	All bool
	// Schools has, in order of id, each school that the caller may see all or part of.
	Schools []fitness.SchoolID
	// Classes has the classes that the caller may see, for each school that they may see only in part.
	Classes map[fitness.SchoolID][]Class
}

// Reach returns the schools and classes whose data the scope has a permission for. Unless school is 0, it considers only
// that school, and refuses a caller who may see none of it.
func (s Scope) Reach(p Permission, school fitness.SchoolID) (Reach, error) {
	if school == 0 && s.CheckAll(p) == nil {
		return Reach{All: true}, nil
	}
	reach := Reach{Classes: map[fitness.SchoolID][]Class{}}
	for _, g := range s.grants {
		if !g.Role.Has(p) || g.Student != 0 {
			continue
		}
		switch id := cmp.Or(school, g.School); {
		case id == 0:
			reach.Schools = append(reach.Schools, s.regions.Schools(g.Region)...)
		case s.Check(p, Owner{School: id}) == nil:
			reach.Schools = append(reach.Schools, id)
		case id == g.School:
			reach.Schools, reach.Classes[id] = append(reach.Schools, id), append(reach.Classes[id], g.Classes...)
		}
	}
	slices.Sort(reach.Schools)
	if reach.Schools = slices.Compact(reach.Schools); len(reach.Schools) == 0 && school != 0 {
		return Reach{}, s.Check(p, Owner{School: school})
	}
	return reach, s.Require(p)
}

// ErrSchoolRequired refuses a call that needs one school, names none, and comes from a caller who has several.
var ErrSchoolRequired = apperr.FieldError("SCHOOL_REQUIRED", "school_id", "is required, because your scope is not one school")

// OneSchool returns the school of a reach, or 0 if it is every school. It refuses a reach of some schools.
func (r Reach) OneSchool() (fitness.SchoolID, error) {
	switch {
	case r.All:
		return 0, nil
	case len(r.Schools) != 1:
		return 0, ErrSchoolRequired
	}
	return r.Schools[0], nil
}

// SchoolFilter returns the school that a call is about, where 0 means every school. The caller must have the permission
// for the whole school. A caller who has only one school gets that school by default.
func (s Scope) SchoolFilter(p Permission, requested fitness.SchoolID) (fitness.SchoolID, error) {
	reach, err := s.Reach(p, requested)
	if err != nil {
		return 0, err
	}
	school, err := reach.OneSchool()
	return school, apperr.First(err, s.Check(p, Owner{School: school}))
}

// HasOnlyClasses reports whether the scope has a permission for some of a school's classes, but not for the whole school.
func (s Scope) HasOnlyClasses(p Permission, school fitness.SchoolID) bool {
	hasClasses := func(g Grant) bool { return g.Role.Has(p) && g.School == school && len(g.Classes) > 0 }
	return slices.ContainsFunc(s.grants, hasClasses) && s.Check(p, Owner{School: school}) != nil
}

// PrecheckSchool checks what can be checked before a class is known: the scope has the permission for all or part of a
// school. Then call Check on the class.
func (s Scope) PrecheckSchool(p Permission, school fitness.SchoolID) error {
	if s.HasOnlyClasses(p, school) {
		return nil
	}
	return s.Check(p, Owner{School: school})
}
