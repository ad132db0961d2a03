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

const allRegions = "*"

// rolesByPrecedence is the order of preference when a token grants several roles.
var rolesByPrecedence = []scope.Role{scope.Admin, scope.Teacher, scope.Analyst, scope.Student}

// claims is a JWT's payload. Its values stay raw JSON, because a student number does not fit in a float64.
type claims map[string]json.RawMessage

// values returns the values of a claim, which may be a string, a number, or a list of either. A name with dots is read
// as a path only if no claim has that exact name, because the names of namespaced claims contain dots.
func (c claims) values(name string) []string {
	raw, ok := c[name]
	if !ok {
		var inner claims
		if outer, rest, isPath := strings.Cut(name, "."); isPath && json.Unmarshal(c[outer], &inner) == nil {
			return inner.values(rest)
		}
		return nil
	}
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

	grant := scope.Grant{Role: p.roleOf(c)}
	switch grant.Role {
	case scope.Admin:
	case scope.Teacher:
		grant.School, err = p.schoolOf(ctx, c)
	case scope.Analyst:
		grant.Region, err = p.regionOf(ctx, c)
	case scope.Student:
		actor = "student (" + id + ")"
		grant.Student, err = p.studentOf(ctx, c)
	default:
		err = unusableClaim(cmp.Or(p.opts.RoleClaim, "roles"), "confer a role here")
	}
	if err != nil {
		return Principal{}, err
	}
	return newPrincipal(id, actor, token.Expiry, grant)
}

func (p *provider) roleOf(c claims) scope.Role {
	claimed := c.values(cmp.Or(p.opts.RoleClaim, "roles"))
	for _, role := range rolesByPrecedence {
		if slices.ContainsFunc(p.opts.Roles[string(role)], func(value string) bool { return slices.Contains(claimed, value) }) {
			return role
		}
	}
	return ""
}

func (p *provider) schoolClaim() string { return cmp.Or(p.opts.SchoolClaim, "school") }

func (p *provider) schoolOf(ctx context.Context, c claims) (fitness.SchoolID, error) {
	school, err := p.catalog.SchoolByCode(ctx, c.single(p.schoolClaim()))
	if apperr.IsKind(err, apperr.NotFound) || apperr.IsKind(err, apperr.Invalid) {
		return 0, unusableClaim(p.schoolClaim(), "hold the code of one known school")
	}
	return school.ID, schoolRefusal(err)
}

// regionOf returns an analyst's region, or "" for all regions. A missing claim is an error, because otherwise a
// misspelt claim name would give access to every region.
func (p *provider) regionOf(ctx context.Context, c claims) (string, error) {
	name := cmp.Or(p.opts.RegionClaim, "region")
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
	oldSpelling := fitness.NormalizeCode(c.single(name))
	number := []string{fitness.NormalizeNumber(c.single(name)), oldSpelling}
	var school fitness.SchoolID
	var localNumber []string
	if len(c.values(p.schoolClaim())) > 0 {
		if school, err = p.schoolOf(ctx, c); err != nil {
			return 0, err
		}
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
		return 0, unusableClaim(name, "hold the number of one known student")
	}
	return ids[0], nil
}

func unusableClaim(name, expectation string) error {
	return apperr.Errorf(apperr.Denied, "CLAIM_UNUSABLE", "the token's %q claim does not %s", name, expectation)
}
