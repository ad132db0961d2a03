package accounts

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

const (
	goodPassword  = "a long walk by the river"
	otherPassword = "seven kites over the hill"
)

var admin = Caller{Scope: scope.System("admin")}

// A fixture has the regions North, its district Hill, and South. Each has one school with one student.
type fixture struct {
	*Service
	t                  *testing.T
	north, hill, south place
}

type place struct {
	region  string
	school  fitness.SchoolID
	student fitness.StudentID
}

// quickSignIns stands in for Argon2id, which would take most of these tests' time.
type quickSignIns struct{ catalog *store.Catalog }

func quickHash(_ context.Context, password string) (string, error) { return hashCode(password), nil }

func (q quickSignIns) CheckPassword(ctx context.Context, _, login, password string) (store.User, error) {
	user, err := q.catalog.UserByLogin(ctx, login)
	if err != nil || user.Disabled || user.PasswordHash != hashCode(password) {
		return store.User{}, apperr.Errorf(apperr.Unauthenticated, "SIGN_IN_FAILED", "wrong password")
	}
	return user, nil
}

func (quickSignIns) ForgetUser(int64) {}

func newFixture(t *testing.T, engine testenv.Engine) *fixture {
	t.Helper()
	catalog, err := store.OpenCatalog(t.Context(), engine.NewDatabase(t))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, catalog.Close()) })
	f := &fixture{Service: New(catalog, quickSignIns{catalog}), t: t}
	f.hash = quickHash
	f.north, f.hill, f.south = f.addPlace("North"), f.addPlace("Hill"), f.addPlace("South")
	require.NoError(t, f.moveRegion("Hill", "North"))
	return f
}

func onEngines(t *testing.T, test func(t *testing.T, f *fixture)) {
	t.Helper()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) { test(t, newFixture(t, engine)) })
}

func (f *fixture) addPlace(region string) place {
	school, err := f.catalog.AddSchool(f.t.Context(), fitness.School{Code: region, Name: region + " School", Region: region})
	require.NoError(f.t, err)
	return place{region, school.ID, f.addStudent(school.ID, region+" Child")}
}

func (f *fixture) addStudent(school fitness.SchoolID, name string) fitness.StudentID {
	student := &fitness.Student{School: school, Identity: fitness.Identity{LocalNo: name, Name: name}}
	require.NoError(f.t, f.catalog.AddStudents(f.t.Context(), []*fitness.Student{student}))
	return student.ID
}

func (f *fixture) moveRegion(name, parent string) error {
	return f.catalog.PlaceRegion(f.t.Context(), func(*fitness.RegionDirectory, []store.Job) (fitness.Region, error) {
		return fitness.Region{Name: name, Parent: parent}, nil
	})
}

func (f *fixture) moveSchool(id fitness.SchoolID, region string) {
	_, err := f.catalog.SetSchoolRegion(f.t.Context(), id, region, nil)
	require.NoError(f.t, err)
}

func (p place) officer() scope.Grant { return scope.Grant{Role: scope.Officer, Region: p.region} }
func (p place) schoolAdmin() scope.Grant {
	return scope.Grant{Role: scope.SchoolAdmin, School: p.school}
}
func (p place) teacher() scope.Grant  { return scope.Grant{Role: scope.Teacher, School: p.school} }
func (p place) guardian() scope.Grant { return scope.Grant{Role: scope.Guardian, Student: p.student} }

func (f *fixture) invite(by Caller, login string, grant scope.Grant) Invitation {
	f.t.Helper()
	invitation, err := f.Invite(f.t.Context(), by, Invitee{Login: login, Name: "Name of " + login, Grant: grant}, 0)
	require.NoError(f.t, err)
	return invitation
}

func (f *fixture) accept(i Invitation, password string) error {
	_, err := f.Accept(f.t.Context(), Acceptance{Code: i.Code, Password: password})
	return err
}

// join gives a login some grants, with goodPassword, and returns the person as a caller.
func (f *fixture) join(by Caller, login string, grants ...scope.Grant) Caller {
	f.t.Helper()
	for _, grant := range grants {
		require.NoError(f.t, f.accept(f.invite(by, login, grant), goodPassword))
	}
	return f.callerOf(f.stored(login))
}

func (f *fixture) stored(login string) *store.User {
	f.t.Helper()
	user, err := f.catalog.UserByLogin(f.t.Context(), login)
	require.NoError(f.t, err)
	return &user
}

func (f *fixture) callerOf(user *store.User) Caller {
	held, err := ScopeOf(user)
	require.NoError(f.t, err)
	return Caller{Scope: held.WithRegions(f.tree()), User: user.ID}
}

func (f *fixture) tree() *fitness.RegionTree {
	tree, err := f.catalog.RegionTree(f.t.Context())
	require.NoError(f.t, err)
	return tree
}

// audit returns the entries that no job wrote, oldest first.
func (f *fixture) audit() []fitness.AuditEntry {
	entries, err := f.catalog.JobAudit(f.t.Context(), fitness.JobRef{}, 0, 1000)
	require.NoError(f.t, err)
	return entries
}

func assertReason(t *testing.T, reason string, err error) {
	t.Helper()
	assert.Equal(t, reason, apperr.ReasonOf(err), "%v", err)
}

func errorOf[T any](_ T, err error) error { return err }
