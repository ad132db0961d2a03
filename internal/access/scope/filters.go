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
		schools := []fitness.SchoolID{cmp.Or(school, g.School)}
		if schools[0] == 0 {
			schools = s.regions.Schools(g.Region)
		}
		for _, id := range schools {
			switch {
			case s.Check(p, Owner{School: id}) == nil:
				reach.Schools = append(reach.Schools, id)
			case id == g.School:
				reach.Schools, reach.Classes[id] = append(reach.Schools, id), append(reach.Classes[id], g.Classes...)
			}
		}
	}
	slices.Sort(reach.Schools)
	if reach.Schools = slices.Compact(reach.Schools); len(reach.Schools) == 0 && school != 0 {
		return Reach{}, s.Check(p, Owner{School: school})
	}
	return reach, s.Require(p)
}

var errSchoolRequired = apperr.FieldError("SCHOOL_REQUIRED", "school_id", "is required, because your scope is not one school")

// SchoolFilter returns the school that a call is about, where 0 means every school. The caller must have the permission
// for the whole school. A caller who has only one school gets that school by default.
func (s Scope) SchoolFilter(p Permission, requested fitness.SchoolID) (fitness.SchoolID, error) {
	reach, err := s.Reach(p, requested)
	switch {
	case err != nil || reach.All:
		return 0, err
	case len(reach.Schools) != 1:
		return 0, errSchoolRequired
	}
	return reach.Schools[0], s.Check(p, Owner{School: reach.Schools[0]})
}

// StudentFilter returns the school that one student's records must be filtered by, where 0 means every school.
func (s Scope) StudentFilter(p Permission, student fitness.StudentID) (fitness.SchoolID, error) {
	if s.Check(p, Owner{Student: student}) == nil {
		return 0, nil
	}
	school := s.Limit().School
	return school, s.Check(p, Owner{School: school, Student: student})
}
