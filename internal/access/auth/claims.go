package auth

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const (
	allRegions = "*"
	// maxChildren limits the queries that one token can cause.
	maxChildren = 20
)

// claims is a JWT's payload. Its values stay raw JSON, because a student number does not fit in a float64.
type claims map[string]json.RawMessage

// find returns a claim, or nil. A name with dots is read as a path only if no claim has that exact name, because the names
// of namespaced claims contain dots.
func (c claims) find(name string) json.RawMessage {
	raw, ok := c[name]
	var inner claims
	if outer, rest, isPath := strings.Cut(name, "."); !ok && isPath && json.Unmarshal(c[outer], &inner) == nil {
		return inner.find(rest)
	}
	return raw
}

// values returns the values of a claim, which may be a string, a number, or a list of either.
func (c claims) values(name string) []string { return valuesOf(c.find(name)) }

func valuesOf(raw json.RawMessage) []string {
	var list []json.RawMessage
	if json.Unmarshal(raw, &list) != nil {
		list = []json.RawMessage{raw}
	}
	var values []string
	for _, item := range list {
		var text string
		var number json.Number
		if json.Unmarshal(item, &text) == nil || json.Unmarshal(item, &number) == nil {
			values = append(values, strings.TrimSpace(text+number.String()))
		}
	}
	return values
}

// single returns a claim's value if it has exactly one, and otherwise "".
func (c claims) single(name string) string {
	if values := c.values(name); len(values) == 1 && fitness.CheckText(name, values[0], fitness.MaxNoteLength) == nil {
		return values[0]
	}
	return ""
}

func (p *provider) principalOf(ctx context.Context, token *oidc.IDToken, c claims) (_ Principal, err error) {
	// A subject is often an email address or a student number, which must not reach a log.
	id := "oidc:" + hashOf(token.Subject)[:16]
	actor := fmt.Sprintf("%.100s (%s)", cmp.Or(c.single("email"), c.single("name"), c.single("sub")), id)

	roles := p.rolesOf(c)
	if len(roles) == 0 {
		return Principal{}, unusableClaim(p.roleClaim(), "confer a role here")
	}
	grant := scope.Grant{Role: roles[0]}
	switch grant.Role {
	case scope.Admin, scope.Guardian:
	case scope.SchoolAdmin, scope.Teacher:
		grant.School, err = p.schoolOf(ctx, c)
	case scope.Officer, scope.Analyst:
		if grant.Region, err = p.regionOf(ctx, c); err == nil && grant.Check() != nil {
			err = unusableClaim(p.regionClaim(), "hold one region")
		}
	case scope.Student:
		actor = "student (" + id + ")"
		grant.Student, err = p.studentOf(ctx, c)
	}
	if err != nil {
		return Principal{}, err
	}
	var grants []scope.Grant
	if grant.Role != scope.Guardian {
		grants = append(grants, grant)
	}
	// Staff can be parents too.
	if slices.Contains(roles, scope.Guardian) {
		children, err := p.guardianGrants(ctx, c)
		if err != nil {
			return Principal{}, err
		}
		if grants = append(grants, children...); len(grants) == 0 {
			return Principal{}, unusableClaim(p.childrenClaim(), "hold the number of one known student")
		}
	}
	return newPrincipal(id, actor, token.Expiry, grants...)
}

// guardianGrants returns a grant for each child that is known here. A guardian's other children may be too young for
// school, or at school elsewhere.
func (p *provider) guardianGrants(ctx context.Context, c claims) (grants []scope.Grant, err error) {
	numbers := c.values(p.childrenClaim())
	for _, number := range numbers[:min(len(numbers), maxChildren)] {
		child, err := p.findStudent(ctx, 0, number)
		if err != nil {
			return nil, err
		}
		if child != 0 {
			grants = append(grants, scope.Grant{Role: scope.Guardian, Student: child})
		}
	}
	return grants, nil
}

func (p *provider) roleClaim() string     { return cmp.Or(p.opts.RoleClaim, "roles") }
func (p *provider) regionClaim() string   { return cmp.Or(p.opts.RegionClaim, "region") }
func (p *provider) childrenClaim() string { return cmp.Or(p.opts.ChildrenClaim, "children") }
func (p *provider) schoolClaim() string   { return cmp.Or(p.opts.SchoolClaim, "school") }

func (p *provider) schoolOf(ctx context.Context, c claims) (fitness.SchoolID, error) {
	school, err := p.catalog.SchoolByCode(ctx, c.single(p.schoolClaim()))
	if apperr.IsKind(err, apperr.NotFound) || apperr.IsKind(err, apperr.Invalid) {
		return 0, unusableClaim(p.schoolClaim(), "hold the code of one known school")
	}
	return school.ID, schoolRefusal(err)
}

// regionOf returns the claimed region, or "" for all regions. A missing claim is an error, because otherwise a
// misspelt claim name would give access to every region.
func (p *provider) regionOf(ctx context.Context, c claims) (string, error) {
	name := p.regionClaim()
	switch region := c.single(name); region {
	case "":
		return "", unusableClaim(name, `hold one region, or "*" for all`)
	case allRegions:
		return "", nil
	default:
		spelling, err := p.catalog.RegionSpelling(ctx, region)
		if apperr.IsKind(err, apperr.Invalid) {
			err = unusableClaim(name, `hold one region, or "*" for all`)
		}
		return spelling, err
	}
}

func (p *provider) studentOf(ctx context.Context, c claims) (_ fitness.StudentID, err error) {
	name := cmp.Or(p.opts.StudentClaim, "student_no")
	var school fitness.SchoolID
	if len(c.values(p.schoolClaim())) > 0 {
		if school, err = p.schoolOf(ctx, c); err != nil {
			return 0, err
		}
	}
	student, err := p.findStudent(ctx, school, c.single(name))
	if err == nil && student == 0 {
		err = unusableClaim(name, "hold the number of one known student")
	}
	return student, err
}

// findStudent returns the only student who has a number, or 0. With a school, it may be that school's own number.
func (p *provider) findStudent(ctx context.Context, school fitness.SchoolID, claimed string) (fitness.StudentID, error) {
	oldSpelling := fitness.NormalizeCode(claimed)
	number := []string{fitness.NormalizeNumber(claimed), oldSpelling}
	var localNumber []string
	if school != 0 {
		localNumber = number
	}
	students, err := p.catalog.StudentsByNumber(ctx, school, number, localNumber)
	if err != nil {
		return 0, err
	}
	// One school's own number can be the national number of another school's student.
	students = slices.DeleteFunc(students, func(s fitness.Student) bool { return s.Erased || school != 0 && s.School != school })
	// A student keeps the number that format 1 stored, unnormalized, if another student has its normalized form. Prefer
	// the student with that old spelling, who must not get the other student's records.
	hasOldSpelling := func(s fitness.Student) bool {
		return s.NationalNo == oldSpelling || school != 0 && s.LocalNo == oldSpelling
	}
	if slices.ContainsFunc(students, hasOldSpelling) {
		students = slices.DeleteFunc(students, func(s fitness.Student) bool { return !hasOldSpelling(s) })
	}
	ids := make([]fitness.StudentID, len(students))
	for i := range students {
		ids[i] = cmp.Or(students[i].MergedInto, students[i].ID)
	}
	if len(slices.Compact(ids)) != 1 {
		return 0, nil
	}
	return ids[0], nil
}

func unusableClaim(name, expectation string) error {
	return apperr.Errorf(apperr.Denied, "CLAIM_UNUSABLE", "the token's %q claim does not %s", name, expectation)
}
