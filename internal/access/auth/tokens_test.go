package auth

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

// A fixture is a catalog with two schools, and a student in each.
type fixture struct {
	catalog      *store.Catalog
	north, south fitness.School
	ann, bo      fitness.Student
}

func newFixture(t *testing.T, engine testenv.Engine) *fixture {
	t.Helper()
	catalog, err := store.OpenCatalog(t.Context(), engine.NewDatabase(t))
	require.NoError(t, err)
	t.Cleanup(func() { catalog.Close() })
	f := &fixture{catalog: catalog}
	f.north, err = catalog.AddSchool(t.Context(), fitness.School{Code: "NORTH", Region: "East"})
	require.NoError(t, err)
	f.south, err = catalog.AddSchool(t.Context(), fitness.School{Code: "SOUTH"})
	require.NoError(t, err)
	f.ann = fitness.Student{School: f.north.ID, Identity: fitness.Identity{NationalNo: "110101201001011234", LocalNo: "007"}}
	f.bo = fitness.Student{School: f.south.ID, Identity: fitness.Identity{LocalNo: f.ann.NationalNo}}
	require.NoError(t, catalog.AddStudents(t.Context(), []*fitness.Student{&f.ann, &f.bo}))
	return f
}

// authenticator returns a new Authenticator, as on a separate server, with a clock that the test sets.
func (f *fixture) authenticator(t *testing.T, clock *time.Time) *Authenticator {
	t.Helper()
	a, err := New(Options{Catalog: f.catalog, AdminToken: "first"})
	require.NoError(t, err)
	a.now = func() time.Time { return *clock }
	return a
}

func requireRefused(t *testing.T, a *Authenticator, token, reason string) {
	t.Helper()
	principal, err := a.Authenticate(t.Context(), token)
	require.Equal(t, reason, apperr.ReasonOf(err), "error: %v", err)
	require.Zero(t, principal)
	require.False(t, a.WasValid(token), "the rate limit on failed sign-ins must apply to a refused token")
}

func TestACheckThatRacesARevocationIsNotCached(t *testing.T) {
	t.Parallel()
	ctx, clock, admin := t.Context(), time.Now(), scope.System("admin")
	a := newFixture(t, testenv.SQLite).authenticator(t, &clock)
	issued, err := a.Issue(ctx, admin, time.Hour, TokenSpec{Role: scope.Analyst})
	require.NoError(t, err)
	token := issued[0]
	_, err = a.authenticateCached(ctx, token.SecretHash, func() (Principal, error) {
		principal, err := a.verifyBuiltIn(ctx, token.SecretHash)
		return principal, apperr.First(err, a.RevokeAll(ctx, admin, []int64{token.ID}))
	})
	require.NoError(t, err)
	requireRefused(t, a, token.Secret, reasonRevoked)
}

func TestATokenLastsUntilItExpiresOrIsRevokedOrErased(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f, clock := newFixture(t, engine), time.Date(2030, 9, 1, 8, 0, 0, 0, time.UTC)
		serverA, serverB := f.authenticator(t, &clock), f.authenticator(t, &clock)
		issued, err := serverA.Issue(t.Context(), scope.System("admin"), time.Hour,
			TokenSpec{Role: scope.Teacher, Name: "李老师", School: f.north.ID},
			TokenSpec{Role: scope.Analyst, Region: "East"},
			TokenSpec{Role: scope.Student, Student: f.ann.ID})
		require.NoError(t, err)
		expires := clock.Add(time.Hour)
		for i, want := range []struct {
			id, actor string
			grant     TokenSpec
		}{
			{"token:1", "李老师 (token 1)", TokenSpec{Role: scope.Teacher, School: f.north.ID}},
			{"token:2", "analyst of region East (token 2)", TokenSpec{Role: scope.Analyst, Region: "East"}},
			{"token:3", "student (token 3)", TokenSpec{Role: scope.Student, Student: f.ann.ID}},
		} {
			for _, server := range []*Authenticator{serverA, serverB} {
				got, err := server.Authenticate(t.Context(), issued[i].Secret)
				require.NoError(t, err)
				require.Equal(t, []any{want.id, want.actor, want.grant, expires}, []any{got.ID, got.Scope.Actor(), grantOf(got), got.Expires})
				require.True(t, server.WasValid(issued[i].Secret))
			}
		}
		teacher, analyst, student := issued[0], issued[1], issued[2]

		stored, err := f.catalog.Tokens(t.Context(), store.Token{Role: "teacher"}, 0, 10)
		require.NoError(t, err)
		require.Equal(t, []store.Token{teacher.Token}, stored)
		for _, wrong := range []string{"", stored[0].SecretHash, secretPrefix + stored[0].SecretHash, strings.ToUpper(teacher.Secret), "a.b.c"} {
			requireRefused(t, serverA, wrong, reasonInvalid)
		}

		revoked, err := serverA.Revoke(t.Context(), scope.System("test"), teacher.ID)
		require.NoError(t, err)
		requireRefused(t, serverA, teacher.Secret, reasonRevoked)
		_, err = f.catalog.ChangeStudents(t.Context(), []fitness.StudentID{f.ann.ID},
			func(s *fitness.Student) error { s.Erased = true; return nil })
		require.NoError(t, err)
		clock = clock.Add(cacheTTL)
		requireRefused(t, serverB, teacher.Secret, reasonRevoked)
		requireRefused(t, serverB, student.Secret, reasonInvalid)
		again, err := serverB.Revoke(t.Context(), scope.System("test"), teacher.ID)
		require.NoError(t, err)
		require.Equal(t, revoked, again)

		clock = expires.Add(-time.Second)
		_, err = serverA.Authenticate(t.Context(), analyst.Secret)
		require.NoError(t, err)
		clock = expires
		requireRefused(t, serverA, analyst.Secret, ReasonExpired)
	})
}

func TestIssueRefusesAScopeThatDoesNotFitItsRole(t *testing.T) {
	t.Parallel()
	f, clock := newFixture(t, testenv.SQLite), time.Now()
	a := f.authenticator(t, &clock)
	for _, tc := range []struct {
		grant TokenSpec
		want  string
	}{
		{TokenSpec{}, "role:"},
		{TokenSpec{Role: scope.Teacher}, "school_id:"},
		{TokenSpec{Role: scope.Teacher, School: 99}, "no school 99"},
		{TokenSpec{Role: scope.Admin, School: f.north.ID}, "school_id:"},
		{TokenSpec{Role: scope.Analyst, School: f.north.ID}, "school_id:"},
		{TokenSpec{Role: scope.Teacher, School: f.north.ID, Region: "East"}, "region:"},
		{TokenSpec{Role: scope.Student}, "student_id:"},
		{TokenSpec{Role: scope.Student, Student: 99}, "no student 99"},
		{TokenSpec{Role: scope.Student, Student: f.ann.ID, Name: "Ann"}, "name:"},
		{TokenSpec{Role: scope.Admin, Name: "two\nlines"}, "name:"},
	} {
		_, err := a.Issue(t.Context(), scope.System("admin"), 0, TokenSpec{Role: scope.Admin}, tc.grant)
		require.ErrorContains(t, err, tc.want)
	}
	for _, lifetime := range []time.Duration{-1, maxLifetime + 1} {
		_, err := a.Issue(t.Context(), scope.System("admin"), lifetime, TokenSpec{Role: scope.Admin})
		require.ErrorContains(t, err, "ttl:")
	}
	stored, err := f.catalog.Tokens(t.Context(), store.Token{}, 0, 10)
	require.NoError(t, err)
	require.Empty(t, stored)
}

func TestTheFirstAdminTokenIsMadeOnceAndNeedsNoCatalog(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "admin-token")
	token, err := AdminTokenFile(path)
	require.NoError(t, err)
	again, err := AdminTokenFile(path)
	require.NoError(t, err)
	require.Equal(t, token, again)
	info, err := os.Stat(path)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode().Perm())

	a, err := New(Options{AdminToken: token})
	require.NoError(t, err)
	principal, err := a.Authenticate(t.Context(), token)
	require.NoError(t, err)
	require.Equal(t, scope.Admin, principal.Scope.Role())

	withoutAdmin, err := New(Options{})
	require.NoError(t, err)
	requireRefused(t, withoutAdmin, "", reasonInvalid)

	_, err = New(Options{AdminToken: "two words"})
	require.ErrorContains(t, err, "without spaces")
}

func TestAContextWithoutACallerAllowsNothing(t *testing.T) {
	t.Parallel()
	require.Error(t, FromContext(t.Context()).Scope.Require(scope.ReadCampaigns))
}

// grantOf returns a caller's role and limit.
func grantOf(p Principal) TokenSpec {
	limit := p.Scope.Limit()
	return TokenSpec{Role: p.Scope.Role(), Region: limit.Region, School: limit.School, Student: limit.Student}
}

func TestASchoolIssuesALimitedNumberOfLinksForAStudent(t *testing.T) {
	t.Parallel()
	ctx, clock, f := t.Context(), time.Now(), newFixture(t, testenv.SQLite)
	a, link := f.authenticator(t, &clock), TokenSpec{Role: scope.Student, Student: f.ann.ID}
	school, err := scope.New("head", scope.Grant{Role: scope.SchoolAdmin, School: f.north.ID})
	require.NoError(t, err)
	_, err = a.Issue(ctx, school, time.Hour, slices.Repeat([]TokenSpec{link}, maxLinks)...)
	require.NoError(t, err)
	_, err = a.Issue(ctx, school, time.Hour, link)
	require.Equal(t, apperr.ReasonLimit, apperr.ReasonOf(err))
	_, err = a.Issue(ctx, scope.System("admin"), time.Hour, link)
	require.NoError(t, err)
	_, revoked, err := a.IssueWith(ctx, school, IssueOptions{RevokeExisting: true}, link)
	require.NoError(t, err)
	require.Equal(t, maxLinks+1, revoked)
}
