package accounts

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

// A chain is one giver, with every account, code and link that they can get hold of. Its accounts have otherPassword.
// Everyone else has goodPassword, and gets grants from the administrator.
type chain struct {
	*fixture
	random *rand.Rand
	auth   *auth.Authenticator
	places []place
	codes  []Invitation
	links  []string
	// succeeded counts each kind of step that was not refused.
	succeeded map[string]int
}

var chainLogins = []string{"first", "a", "b", "c", "d", "e"}

// TestNoChainOfGrantsWidensAScope holds that nothing but the administrator's moves of schools and regions ever adds to
// what a chain can reach. It starts with what its first giver can reach.
func TestNoChainOfGrantsWidensAScope(t *testing.T) {
	t.Parallel()
	const chains, steps = 4, 300
	seed, succeeded := testenv.Seed(t, 1, "./internal/access/accounts"), map[string]int{}
	for n := range uint64(chains) {
		f := newFixture(t, testenv.SQLite)
		c := &chain{fixture: f, random: rand.New(rand.NewPCG(seed, n)), places: []place{f.north, f.hill, f.south}, succeeded: succeeded}
		var err error
		c.auth, err = auth.New(auth.Options{Catalog: f.catalog, AdminToken: "test-admin-token"})
		require.NoError(t, err)
		for _, grant := range [][]scope.Grant{
			{f.north.officer()},
			{f.hill.officer(), {Role: scope.Analyst}},
			{f.north.schoolAdmin(), f.south.teacher()},
			{f.hill.schoolAdmin(), f.hill.guardian()},
		}[n%4] {
			require.NoError(t, f.accept(f.invite(admin, "first", grant), otherPassword))
		}
		members := c.members()
		before := c.reach(members)
		for step := 0; step < steps && len(members) > 0; step++ {
			kind := c.step(pick(c, members))
			members = c.members()
			after := c.reach(members)
			for access := range after {
				require.True(t, kind == "move" || before[access], "chain %d, step %d (%s) gave %+v", n, step, kind, access)
			}
			before = after
		}
	}
	for _, kind := range []string{"invite", "accept", "reset", "use reset", "remove", "disable", "delete", "reissue", "link", "move", "outsider"} {
		require.Positive(t, succeeded[kind], "no step of the kind %q was allowed", kind)
	}
}

func pick[T any](c *chain, from []T) T { return from[c.random.IntN(len(from))] }

// members returns the accounts that the chain can sign in to, and its links.
func (c *chain) members() (members []Caller) {
	for _, user := range c.accounts() {
		if user.PasswordHash == hashCode(otherPassword) {
			// The chain can enable a disabled account only if it is above it, so such an account adds nothing.
			members = append(members, c.callerOf(&user))
		}
	}
	for _, secret := range c.links {
		principal, err := c.auth.Authenticate(c.t.Context(), secret)
		require.NoError(c.t, err)
		members = append(members, Caller{Scope: principal.Scope})
	}
	return members
}

func (c *chain) accounts() []store.User {
	users, err := c.catalog.Users(c.t.Context(), store.PeopleFilter{All: true}, 0, len(chainLogins))
	require.NoError(c.t, err)
	return users
}

type access struct {
	permission scope.Permission
	owner      scope.Owner
}

// reach returns everything that one of the members may do. It asks about every student at every school.
func (c *chain) reach(members []Caller) map[access]bool {
	owners := []scope.Owner{{}}
	for _, p := range c.places {
		owners = append(owners, scope.Owner{Region: p.region}, scope.Owner{School: p.school}, scope.Owner{Student: p.student})
		for _, other := range c.places {
			for _, class := range []string{"1", "2"} {
				owners = append(owners, scope.Owner{School: p.school, Class: scope.Class{Grade: 7, Name: class}, Student: other.student})
			}
		}
	}
	reach := map[access]bool{}
	for permission := scope.ReadSchools; permission <= scope.Administer; permission <<= 1 {
		holders := slices.DeleteFunc(slices.Clone(members), func(m Caller) bool { return m.Require(permission) != nil })
		for _, owner := range owners {
			if slices.ContainsFunc(holders, func(m Caller) bool { return m.Check(permission, owner) == nil }) {
				reach[access{permission, owner}] = true
			}
		}
	}
	return reach
}

func (c *chain) randomGrant() scope.Grant {
	p := pick(c, c.places)
	return pick(c, []scope.Grant{
		{Role: scope.Admin},
		{Role: scope.Analyst},
		{Role: scope.Analyst, Region: p.region},
		{Role: scope.Teacher, School: p.school, Classes: []scope.Class{{Grade: 7, Name: "1"}}},
		{Role: scope.Student, Student: pick(c, c.places).student, School: p.school},
		{Role: scope.Guardian, Student: pick(c, c.places).student, Region: p.region},
		p.officer(), p.schoolAdmin(), p.teacher(), p.guardian(),
	})
}

// step tries one random action, and returns its kind.
func (c *chain) step(by Caller) string {
	ctx, target := c.t.Context(), pick(c, c.accounts())
	keep := func(code Invitation, err error) error {
		if err == nil {
			c.codes = append(c.codes, code)
		}
		return err
	}
	var err error
	kind := pick(c, []string{
		"invite", "invite", "invite", "invite", "accept", "accept", "accept", "reset", "reset", "remove", "disable", "delete", "reissue",
		"link", "move", "outsider", "outsider",
	})
	switch kind {
	case "invite":
		err = keep(c.Invite(ctx, by, Invitee{Login: pick(c, chainLogins), Grant: c.randomGrant()}, 0))
	case "accept":
		if len(c.codes) == 0 {
			return kind
		}
		i := c.random.IntN(len(c.codes))
		if c.codes[i].Grant == nil {
			kind = "use reset"
		}
		err, c.codes = c.accept(c.codes[i], otherPassword), slices.Delete(c.codes, i, i+1)
	case "reset":
		err = keep(c.ResetPassword(ctx, by, target.ID, 0))
	case "remove":
		if len(target.Grants) == 0 || target.Login == "first" {
			return kind
		}
		err = c.RemoveGrant(ctx, pick(c, []Caller{by, admin}), target.ID, pick(c, target.Grants).ID)
	case "disable":
		_, err = c.SetDisabled(ctx, by, target.ID, !target.Disabled)
	case "delete":
		err = c.Delete(ctx, by, target.ID)
	case "reissue":
		err = keep(c.Reissue(ctx, by, c.random.Int64N(30), 0))
	case "link":
		err = c.issueLink(by)
	case "move":
		if c.random.IntN(2) == 0 {
			c.moveSchool(pick(c, c.places).school, pick(c, c.places).region)
		} else {
			err = c.moveRegion("Hill", pick(c, []string{"North", "South", ""}))
		}
	case "outsider":
		// The administrator invites someone outside the chain, who can accept only with their own password.
		var code Invitation
		if code, err = c.Invite(ctx, admin, Invitee{Login: pick(c, chainLogins), Grant: c.randomGrant()}, 0); err == nil {
			err = c.accept(code, goodPassword)
		}
	}
	if err == nil {
		c.succeeded[kind]++
	} else {
		require.NotEmpty(c.t, apperr.ReasonOf(err), "%s: %v", kind, err)
	}
	return kind
}

func (c *chain) issueLink(by Caller) error {
	const maxLinks = 3
	issued, err := c.auth.Issue(c.t.Context(), by.Scope, 0, auth.TokenSpec{Role: scope.Student, Student: pick(c, c.places).student})
	if err == nil {
		c.links = append([]string{issued[0].Secret}, c.links[:min(len(c.links), maxLinks-1)]...)
	}
	return err
}
