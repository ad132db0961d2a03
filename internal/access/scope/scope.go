// Package scope decides what a caller may read and write.
//
// Services take a Scope and call its checks. They never test a role. A check passes only if it can show that the data
// is within the scope's limit, so a role with a new kind of limit starts with no access.
package scope

import (
	"cmp"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Owner is the region, school and student that some data belongs to. A zero field means unknown or more than one. A
// scope that is limited by that field is then refused.
type Owner struct {
	Region  string
	School  fitness.SchoolID
	Student fitness.StudentID
}

// Scope says who is acting, what they may do, and whose data they may do it to. The zero Scope allows nothing.
type Scope struct {
	actor       string
	role        Role
	permissions Permission
	limit       Owner
}

// New returns the scope of a role, limited to one owner's data. actor is how history names the caller.
func New(actor string, role Role, limit Owner) (Scope, error) {
	if err := role.checkLimit(limit); err != nil {
		return Scope{}, err
	}
	return Scope{actor: actor, role: role, permissions: permissionsOf[role], limit: limit}, nil
}

// System returns the scope of background work, which may do everything. A job passes its creator as the
// actor; what the creator may do was checked when the job was submitted.
func System(actor string) Scope { return Scope{actor: actor, permissions: allPermissions} }

// SystemWithin is System for a job that learns whose data it touches only as it runs. limit is what the creator's scope
// was limited to, which the job has stored.
func SystemWithin(actor string, limit Owner) Scope {
	return Scope{actor: actor, permissions: allPermissions, limit: limit}
}

// Actor is how history names the caller.
func (s Scope) Actor() string { return s.actor }

// Role is the caller's role, for display. It is empty for background work.
func (s Scope) Role() Role { return s.role }

// Limit is the region, school or student that the scope is limited to. It is for display, defaults, page tokens and retry
// fingerprints. To decide access, use the checks.
func (s Scope) Limit() Owner { return s.limit }

// Require checks that the scope has a permission, and does not check whose data is involved. That is enough for
// ReadCampaigns, whose data belongs to no school, and for Administer, which no limited scope has.
func (s Scope) Require(p Permission) error {
	if !s.permissions.includes(p) || p.includes(Administer) && s.limit != (Owner{}) {
		return apperr.Errorf(apperr.Denied, "ROLE_NOT_ALLOWED", "the role %s may not make this call", s.role)
	}
	return nil
}

// Check returns an error unless the scope has the permission for that owner's data.
func (s Scope) Check(p Permission, owner Owner) error {
	switch err := s.Require(p); {
	case err != nil:
		return err
	case outside(s.limit.Student, owner.Student):
		return errOtherStudent
	case outside(s.limit.School, owner.School):
		return errOtherSchool
	case outside(s.limit.Region, owner.Region):
		return errOtherRegion
	}
	return nil
}

func outside[T comparable](limit, value T) bool { return limit != *new(T) && limit != value }

var (
	errOtherStudent = outOfScope("student")
	errOtherSchool  = outOfScope("school")
	errOtherRegion  = outOfScope("region")
)

func outOfScope(what string) error {
	return apperr.Errorf(apperr.Denied, apperr.ReasonOutOfScope, "that %s is outside your scope", what)
}

// CheckAll returns an error unless the scope has the permission for everyone's data.
func (s Scope) CheckAll(p Permission) error { return s.Check(p, Owner{}) }

// PrecheckStudent checks what can be checked before a student's school is known: a student's scope includes no other
// student. Call it before a lookup, so that the error does not reveal whether the student exists. Then call Check on
// what the lookup finds.
func (s Scope) PrecheckStudent(p Permission, student fitness.StudentID) error {
	return s.Check(p, Owner{Region: s.limit.Region, School: s.limit.School, Student: student})
}

// CheckScorecard is Check for a scorecard. A scorecard that was never written, or was erased, belongs to no school, so
// only its student is checked.
func (s Scope) CheckScorecard(p Permission, card *fitness.Scorecard) error {
	if card.School == 0 {
		return s.PrecheckStudent(p, card.ID.Student())
	}
	return s.Check(p, Owner{Region: card.Region, School: card.School, Student: card.ID.Student()})
}

// SchoolFilter returns the school that a list must be filtered by, where 0 means every school.
// A caller who is limited to a school gets that school by default, and may request no other.
func (s Scope) SchoolFilter(p Permission, requested fitness.SchoolID) (fitness.SchoolID, error) {
	school := cmp.Or(requested, s.limit.School)
	return school, s.Check(p, Owner{School: school})
}

// RegionAndSchoolFilter is SchoolFilter for a list that can be filtered by region too.
func (s Scope) RegionAndSchoolFilter(p Permission, region string, school fitness.SchoolID) (string, fitness.SchoolID, error) {
	region, school = cmp.Or(region, s.limit.Region), cmp.Or(school, s.limit.School)
	return region, school, s.Check(p, Owner{Region: region, School: school})
}

// StudentFilter returns the school that one student's records must be filtered by, where 0 means every school.
func (s Scope) StudentFilter(p Permission, student fitness.StudentID) (fitness.SchoolID, error) {
	return s.limit.School, s.Check(p, Owner{School: s.limit.School, Student: student})
}
