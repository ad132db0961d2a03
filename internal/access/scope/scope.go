// Package scope decides what a caller may read and write.
//
// Services take a Scope and call its checks. They never test a role. A check passes only if it can show that one of the
// caller's grants has the permission and includes the data, so a new kind of limit starts with no access.
package scope

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Scope says who is acting, what they may do, and whose data they may do it to. The zero Scope allows nothing.
type Scope struct {
	actor, id string
	// grants has the most powerful role first.
	grants []Grant
	// Without regions, a grant for a region includes no other region and no school's records.
	regions *fitness.RegionTree
}

// New returns the scope that some grants give together. actor is how history names the caller.
func New(actor string, grants ...Grant) (Scope, error) {
	for _, g := range grants {
		if err := g.Check(); err != nil {
			return Scope{}, err
		}
	}
	byRank := func(a, b Grant) int { return cmp.Compare(a.Role.rank(), b.Role.rank()) }
	return Scope{actor: actor, grants: slices.SortedStableFunc(slices.Values(grants), byRank)}, nil
}

var systemGrants = []Grant{{Role: Admin}}

// System returns the scope of background work, which may do everything. A job passes its creator as the
// actor; what the creator may do was checked when the job was submitted.
func System(actor string) Scope { return Scope{actor: actor, grants: systemGrants} }

// NeedsRegions reports whether a grant is for a region. Such a scope needs WithRegions.
func (s Scope) NeedsRegions() bool {
	return slices.ContainsFunc(s.grants, func(g Grant) bool { return g.Region != "" })
}

// WithRegions returns the scope that the same grants give while regions and schools are arranged as in the tree.
func (s Scope) WithRegions(regions *fitness.RegionTree) Scope {
	s.regions = regions
	return s
}

// Actor is how history names the caller.
func (s Scope) Actor() string { return s.actor }

// WithID returns the scope of the caller that id identifies, as in "token:12" or "user:3".
func (s Scope) WithID(id string) Scope {
	s.id = id
	return s
}

// ID identifies the caller. Unlike Actor, it never changes and nobody else has it. It is empty for background work.
func (s Scope) ID() string { return s.id }

// Group names the callers who share limits with this one. Whoever can invite people or issue links can make many callers, but
// only within their own school or region. A caller who is limited to neither is a group of their own.
func (s Scope) Group() string {
	if len(s.grants) == 0 {
		return s.id
	}
	switch g := &s.grants[0]; {
	case g.Student != 0: // families cannot use up their teachers' share
		return "families:" + strconv.Itoa(int(g.School)) + ":" + g.Region
	case g.School != 0:
		return "school:" + strconv.Itoa(int(g.School))
	case g.Region != "":
		return "region:" + g.Region
	}
	return s.id
}

// Grants returns the caller's grants, for display and for a job to store. To decide access, use the checks.
func (s Scope) Grants() []Grant { return slices.Clone(s.grants) }

// Role is the caller's most powerful role, for display.
func (s Scope) Role() Role {
	if len(s.grants) == 0 {
		return ""
	}
	return s.grants[0].Role
}

// Limit is the region, school and student that every grant is limited to. It is for display, defaults, page tokens and
// retry fingerprints. To decide access, use the checks.
func (s Scope) Limit() Owner {
	return Owner{
		Region:  shared(s.grants, func(g Grant) string { return g.Region }),
		School:  shared(s.grants, func(g Grant) fitness.SchoolID { return g.School }),
		Student: shared(s.grants, func(g Grant) fitness.StudentID { return g.Student }),
	}
}

// shared returns the value that a field has in every grant, or zero if the grants differ.
func shared[T comparable](grants []Grant, field func(Grant) T) (value T) {
	if len(grants) == 0 || slices.ContainsFunc(grants, func(g Grant) bool { return field(g) != field(grants[0]) }) {
		return value
	}
	return field(grants[0])
}

// anyGrant returns nil if check passes for a grant that has the permission. Otherwise it returns the first refusal.
func (s Scope) anyGrant(p Permission, check func(Grant) error) error {
	var refusal error
	for _, g := range s.grants {
		if !g.Role.Has(p) {
			continue
		}
		err := check(g)
		if err == nil {
			return nil
		}
		refusal = apperr.First(refusal, err)
	}
	if refusal == nil {
		return apperr.Errorf(apperr.Denied, "ROLE_NOT_ALLOWED", "the role %s may not make this call", s.Role())
	}
	return refusal
}

// Require checks that the scope has a permission, and does not check whose data is involved. That is enough for
// ReadCampaigns, whose data belongs to no school, and for Administer, which no limited grant has.
func (s Scope) Require(p Permission) error {
	return s.anyGrant(p, func(Grant) error { return nil })
}

// Has reports whether Require would pass.
func (s Scope) Has(p Permission) bool {
	return slices.ContainsFunc(s.grants, func(g Grant) bool { return g.Role.Has(p) })
}

// Check returns an error unless the scope has the permission for that owner's data.
func (s Scope) Check(p Permission, owner Owner) error {
	return s.anyGrant(p, func(g Grant) error { return g.checkOwner(s.regions, owner) })
}

// CheckAll returns an error unless the scope has the permission for everyone's data.
func (s Scope) CheckAll(p Permission) error { return s.Check(p, Owner{}) }

// PrecheckStudent checks what can be checked before a student's school is known: a student's scope includes no other
// student. Call it before a lookup, so that the error does not reveal whether the student exists. Then call Check on
// what the lookup finds.
func (s Scope) PrecheckStudent(p Permission, student fitness.StudentID) error {
	return s.anyGrant(p, func(g Grant) error { return Grant{Student: g.Student}.checkOwner(nil, Owner{Student: student}) })
}

// CheckScorecard is Check for a scorecard. A scorecard that was never written, or was erased, belongs to no school, so
// only its student is checked.
func (s Scope) CheckScorecard(p Permission, card *fitness.Scorecard) error {
	if card.School == 0 {
		return s.PrecheckStudent(p, card.ID.Student())
	}
	return s.Check(p, Owner{School: card.School, Class: Class{card.Grade, card.Class}, Student: card.ID.Student()})
}
