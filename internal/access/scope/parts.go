package scope

import (
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

// Part is a school, or some of its classes. Its JSON is a stored format.
type Part struct {
	School fitness.SchoolID `json:"school"`
	// Classes is empty for the whole school.
	Classes []Class `json:"classes,omitempty"`
}

// Parts lists the reach's schools with their classes.
func (r Reach) Parts() (parts []Part) {
	for _, school := range r.Schools {
		parts = append(parts, Part{school, r.Classes[school]})
	}
	return parts
}

// CheckParts returns an error unless the scope has the permission for all of every part.
func (s Scope) CheckParts(p Permission, parts []Part) error {
	for _, part := range parts {
		classes := part.Classes
		if len(classes) == 0 {
			classes = []Class{{}}
		}
		for _, class := range classes {
			if err := s.Check(p, Owner{School: part.School, Class: class}); err != nil {
				return err
			}
		}
	}
	return s.Require(p)
}

// GrantsWith returns the grants that have a permission, for a job to store.
func (s Scope) GrantsWith(p Permission) []Grant {
	return slices.DeleteFunc(s.Grants(), func(g Grant) bool { return !g.Role.Has(p) })
}

// RegionsWith returns the regions, at any depth, for which a grant has a permission.
func (s Scope) RegionsWith(p Permission) (regions []string) {
	for _, g := range s.GrantsWith(p) {
		if g.Region != "" && g.Student == 0 {
			regions = append(regions, s.regions.Subtree(g.Region)...)
		}
	}
	slices.Sort(regions)
	return slices.Compact(regions)
}

// IsStudent reports whether the caller is that student, and not someone who may read their records.
func (s Scope) IsStudent(student fitness.StudentID) bool {
	return slices.ContainsFunc(s.grants, func(g Grant) bool { return g.Role == Student && g.Student == student })
}

// IsGuardian reports whether the caller is any student's guardian.
func (s Scope) IsGuardian() bool {
	return slices.ContainsFunc(s.grants, func(g Grant) bool { return g.Role == Guardian })
}
