package auth

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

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
	f.north, err = catalog.AddSchool(t.Context(), fitness.School{Code: "NORTH"})
	require.NoError(t, err)
	f.south, err = catalog.AddSchool(t.Context(), fitness.School{Code: "SOUTH"})
	require.NoError(t, err)
	f.ann = fitness.Student{School: f.north.ID, Identity: fitness.Identity{NationalNo: "110101201001011234", LocalNo: "007"}}
	f.bo = fitness.Student{School: f.south.ID, Identity: fitness.Identity{LocalNo: f.ann.NationalNo}}
	require.NoError(t, catalog.AddStudents(t.Context(), []*fitness.Student{&f.ann, &f.bo}))
	return f
}

// server returns one server's Authenticator, on a clock that the test moves.
func (f *fixture) server(t *testing.T, clock *time.Time) *Authenticator {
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
	require.False(t, a.Knows(token), "a refused token must not escape the limit on refusals")
}

func TestATokenLastsUntilItExpiresOrIsRevokedOrErased(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f, clock := newFixture(t, engine), time.Date(2030, 9, 1, 8, 0, 0, 0, time.UTC)
		here, there := f.server(t, &clock), f.server(t, &clock)
		issued, err := here.Issue(t.Context(), "admin", time.Hour,
			Grant{Role: Teacher, Name: "李老师", School: f.north.ID},
			Grant{Role: Analyst, Region: "East"},
			Grant{Role: Student, Student: f.ann.ID})
		require.NoError(t, err)
		expires := clock.Add(time.Hour)
		for i, want := range []Principal{
			{ID: "token:1", Actor: "李老师 (token 1)", Role: Teacher, School: f.north.ID, Expires: expires},
			{ID: "token:2", Actor: "analyst (token 2)", Role: Analyst, Region: "East", Expires: expires},
			{ID: "token:3", Actor: "student (token 3)", Role: Student, Student: f.ann.ID, Expires: expires},
		} {
			for _, server := range []*Authenticator{here, there} {
				got, err := server.Authenticate(t.Context(), issued[i].Secret)
				require.NoError(t, err)
				require.Equal(t, want, got)
				require.True(t, server.Knows(issued[i].Secret))
			}
		}
		teacher, analyst, student := issued[0], issued[1], issued[2]

		stored, err := f.catalog.Tokens(t.Context(), store.Token{Role: "teacher"}, 0, 10)
		require.NoError(t, err)
		require.Equal(t, []store.Token{teacher.Token}, stored)
		for _, wrong := range []string{"", stored[0].SecretHash, secretPrefix + stored[0].SecretHash, strings.ToUpper(teacher.Secret), "a.b.c"} {
			requireRefused(t, here, wrong, reasonInvalid)
		}

		revoked, err := here.Revoke(t.Context(), teacher.ID)
		require.NoError(t, err)
		requireRefused(t, here, teacher.Secret, reasonRevoked)
		_, err = f.catalog.ChangeStudents(t.Context(), []fitness.StudentID{f.ann.ID},
			func(s *fitness.Student) error { s.Erased = true; return nil })
		require.NoError(t, err)
		clock = clock.Add(trustTime)
		requireRefused(t, there, teacher.Secret, reasonRevoked)
		requireRefused(t, there, student.Secret, reasonInvalid)
		again, err := there.Revoke(t.Context(), teacher.ID)
		require.NoError(t, err)
		require.Equal(t, revoked, again)

		clock = expires.Add(-time.Second)
		_, err = here.Authenticate(t.Context(), analyst.Secret)
		require.NoError(t, err)
		clock = expires
		requireRefused(t, here, analyst.Secret, reasonExpired)
	})
}

func TestIssueRefusesAScopeThatDoesNotFitItsRole(t *testing.T) {
	t.Parallel()
	f, clock := newFixture(t, testenv.SQLite), time.Now()
	a := f.server(t, &clock)
	for _, tc := range []struct {
		grant Grant
		want  string
	}{
		{Grant{}, "role:"},
		{Grant{Role: Teacher}, "school_id:"},
		{Grant{Role: Teacher, School: 99}, "no school 99"},
		{Grant{Role: Admin, School: f.north.ID}, "school_id:"},
		{Grant{Role: Analyst, School: f.north.ID}, "school_id:"},
		{Grant{Role: Teacher, School: f.north.ID, Region: "East"}, "region:"},
		{Grant{Role: Student}, "student_id:"},
		{Grant{Role: Student, Student: 99}, "no student 99"},
		{Grant{Role: Student, Student: f.ann.ID, Name: "Ann"}, "name:"},
		{Grant{Role: Admin, Name: "two\nlines"}, "name:"},
	} {
		_, err := a.Issue(t.Context(), "admin", 0, Grant{Role: Admin}, tc.grant)
		require.ErrorContains(t, err, tc.want)
	}
	for _, lifetime := range []time.Duration{-1, MaxLifetime + 1} {
		_, err := a.Issue(t.Context(), "admin", lifetime, Grant{Role: Admin})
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
	require.Equal(t, Admin, principal.Role)

	without, err := New(Options{})
	require.NoError(t, err)
	requireRefused(t, without, "", reasonInvalid)

	_, err = New(Options{AdminToken: "two words"})
	require.ErrorContains(t, err, "without spaces")
}

func TestTheZeroPrincipalHasNothingInScope(t *testing.T) {
	t.Parallel()
	p := FromContext(t.Context())
	_, schoolErr := p.SchoolFilter(0)
	_, regionErr := p.RegionFilter("")
	for _, err := range []error{schoolErr, regionErr} {
		require.Equal(t, apperr.ReasonOutOfScope, apperr.ReasonOf(err))
	}
}
