package auth

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/store"
)

// A TokenSpec describes a token to issue: its role, and the school, classes, region or student that it is limited to.
type TokenSpec struct {
	Role scope.Role
	// Name identifies the token's user in history. A student's token has no name, so erasure has no name to remove.
	Name    string
	School  fitness.SchoolID
	Region  string
	Classes []scope.Class
	Student fitness.StudentID
}

// IssueOptions apply to all the tokens of one call.
type IssueOptions struct {
	// Lifetime is DefaultLifetime if it is 0.
	Lifetime time.Duration
	// RevokeExisting revokes each student's earlier links of the same role, in the same transaction.
	RevokeExisting bool
}

// Issued is a new token with its secret. Only a hash of the secret is stored, so it cannot be shown again.
type Issued struct {
	store.Token
	Secret string
	// RegionUnknown is set if the token is for a region that does not exist.
	RegionUnknown bool
}

// Issue is IssueWith for tokens that replace none.
func (a *Authenticator) Issue(ctx context.Context, caller scope.Scope, lifetime time.Duration, specs ...TokenSpec) ([]Issued, error) {
	issued, _, err := a.IssueWith(ctx, caller, IssueOptions{Lifetime: lifetime}, specs...)
	return issued, err
}

// IssueWith creates a token for each spec, and counts the tokens that it revoked. If any spec is refused, it changes
// nothing. Only an administrator issues staff tokens. A link from anyone else is limited to their school or region.
func (a *Authenticator) IssueWith(ctx context.Context, caller scope.Scope, opts IssueOptions, specs ...TokenSpec) (_ []Issued, revoked int, _ error) {
	if err := caller.Require(scope.ManagePeople); err != nil {
		return nil, 0, err
	}
	if opts.Lifetime < 0 || opts.Lifetime > maxLifetime {
		return nil, 0, apperr.InvalidField("ttl", "must be positive, and at most five years")
	}
	if len(specs) > MaxTokens {
		return nil, 0, apperr.Errorf(apperr.Exhausted, apperr.ReasonLimit, "at most %d tokens can be issued at once", MaxTokens)
	}
	students, err := a.StudentsOf(ctx, lists.Map(specs, func(spec TokenSpec) fitness.StudentID { return spec.Student }))
	if err != nil {
		return nil, 0, err
	}
	now := a.now().UTC().Truncate(time.Microsecond)
	issued, records := make([]Issued, len(specs)), make([]*store.Token, len(specs))
	for i, spec := range specs {
		if issued[i], err = a.newToken(ctx, caller, spec, students[spec.Student]); err != nil {
			return nil, 0, err
		}
		if opts.RevokeExisting && spec.Student == 0 {
			return nil, 0, apperr.InvalidField("revoke_existing", "is for a student or a guardian only")
		}
		records[i] = &issued[i].Token
		records[i].Created, records[i].Expires = now, now.Add(cmp.Or(opts.Lifetime, DefaultLifetime))
	}
	if caller.Require(scope.Administer) != nil {
		if err := a.checkLinkCounts(ctx, records, opts.RevokeExisting); err != nil {
			return nil, 0, err
		}
	}
	var old []store.Token
	if opts.RevokeExisting {
		old, err = a.catalog.ReplaceTokens(ctx, records, now)
	} else {
		err = a.catalog.AddTokens(ctx, records)
	}
	if err != nil {
		return nil, 0, err
	}
	a.uncache(old)
	return issued, len(old), nil
}

// checkLinkCounts refuses new links that would give a student more than maxLinks. Calls at the same moment may each take
// the last place.
func (a *Authenticator) checkLinkCounts(ctx context.Context, links []*store.Token, replace bool) error {
	newRoles := map[fitness.StudentID][]string{}
	for _, link := range links {
		newRoles[link.Student] = append(newRoles[link.Student], link.Role)
	}
	old, err := a.catalog.StudentTokens(ctx, slices.Collect(maps.Keys(newRoles)))
	kept := map[fitness.StudentID]int{}
	for i := range old {
		if replaced := replace && slices.Contains(newRoles[old[i].Student], old[i].Role); old[i].ValidAt(a.now()) && !replaced {
			kept[old[i].Student]++
		}
	}
	for student, roles := range newRoles {
		if kept[student]+len(roles) > maxLinks {
			return apperr.Errorf(apperr.Exhausted, apperr.ReasonLimit, "a student can have at most %d valid links; revoke the earlier ones", maxLinks)
		}
	}
	return err
}

// newToken checks a spec, and returns its token without an id or times. student is zero if the spec's does not exist.
func (a *Authenticator) newToken(ctx context.Context, caller scope.Scope, spec TokenSpec, student fitness.Student) (_ Issued, err error) {
	name := strings.TrimSpace(spec.Name)
	grant := scope.Grant{
		Role: spec.Role, Region: strings.TrimSpace(spec.Region), School: spec.School, Classes: scope.NormalizeClasses(spec.Classes), Student: spec.Student,
	}
	if !grant.Role.IsForStudent() {
		err = caller.Require(scope.Administer)
	}
	if err := apperr.First(err, grant.Check(), fitness.CheckText("name", name, fitness.MaxNameLength)); err != nil {
		return Issued{}, err
	}
	if grant.Student != 0 && name != "" {
		return Issued{}, apperr.InvalidField("name", "is not kept for a student")
	}
	if grant.Region, err = a.catalog.RegionSpelling(ctx, grant.Region); err != nil {
		return Issued{}, err
	}
	regionUnknown, err := a.checkPlace(ctx, grant)
	if err == nil && grant.Student != 0 {
		grant, err = linkGrant(caller, grant, &student)
	}
	secret := newSecret()
	token := store.Token{
		SecretHash: hashOf(secret), Name: name, Role: string(grant.Role), School: grant.School, Region: grant.Region, Student: grant.Student,
		CreatedBy: caller.Actor(),
	}
	for _, class := range grant.Classes {
		token.Classes = append(token.Classes, store.TokenClass(class))
	}
	return Issued{Token: token, Secret: secret, RegionUnknown: regionUnknown}, err
}

// linkGrant returns the grant of a link. Unless the caller asked for a limit, it is the widest that they may give.
func linkGrant(caller scope.Scope, wanted scope.Grant, student *fitness.Student) (scope.Grant, error) {
	if student.ID == 0 || student.Erased {
		return scope.Grant{}, fitness.StudentNotFound(wanted.Student)
	}
	widest, err := caller.GrantForStudent(wanted.Role, student)
	if err != nil || wanted.School == 0 && wanted.Region == "" {
		return widest, err
	}
	return wanted, caller.CheckGrant(wanted)
}

// checkPlace refuses a school that does not exist, and an officer's region that does not. Any other token may be issued
// before its region's first school is added.
func (a *Authenticator) checkPlace(ctx context.Context, grant scope.Grant) (regionUnknown bool, err error) {
	if grant.School != 0 {
		_, err = a.catalog.School(ctx, grant.School)
	}
	if grant.Region == "" {
		return false, err
	}
	regions, err := a.catalog.Regions(ctx)
	regionUnknown = !slices.ContainsFunc(regions, func(r fitness.Region) bool { return r.Name == grant.Region })
	if err == nil && regionUnknown && grant.Role == scope.Officer {
		err = apperr.Errorf(apperr.NotFound, "REGION_NOT_FOUND", "there is no region %q", grant.Region)
	}
	return regionUnknown, err
}
