package sessions

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/accounts"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/password"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

const secret = "correct horse battery"

var admin = accounts.Caller{Scope: scope.System("admin")}

// A fixture is two servers on one catalog, with a clock that the test sets.
type fixture struct {
	*Service
	t            *testing.T
	other        *Service
	clock        time.Time
	north, south fitness.SchoolID
}

func newFixture(t *testing.T, engine testenv.Engine) *fixture {
	t.Helper()
	catalog, err := store.OpenCatalog(t.Context(), engine.NewDatabase(t))
	require.NoError(t, err)
	t.Cleanup(func() { catalog.Close() })
	f := &fixture{t: t, clock: time.Now()}
	f.Service, f.other = f.newServer(catalog, "first"), f.newServer(catalog, "first")
	for code, id := range map[string]*fitness.SchoolID{"NORTH": &f.north, "SOUTH": &f.south} {
		school, err := catalog.AddSchool(t.Context(), fitness.School{Code: code, Region: code})
		require.NoError(t, err)
		*id = school.ID
	}
	return f
}

func (f *fixture) newServer(catalog *store.Catalog, adminToken string) *Service {
	authenticator, err := auth.New(auth.Options{Catalog: catalog, AdminToken: adminToken})
	require.NoError(f.t, err)
	s := New(catalog, authenticator, DefaultOptions())
	s.now = func() time.Time { return f.clock }
	return s
}

func (f *fixture) pass(d time.Duration) { f.clock = f.clock.Add(d) }

func (f *fixture) addUser(login string, grants ...store.Grant) int64 {
	hash, err := password.Hash(f.t.Context(), secret)
	require.NoError(f.t, err)
	user := store.User{Login: login, PasswordHash: hash}
	require.NoError(f.t, f.catalog.ChangeUsers(f.t.Context(), func(ctx context.Context, tx *store.UserTx) error {
		err := tx.AddUser(ctx, &user)
		for _, grant := range grants {
			err = apperr.First(err, tx.AddGrant(ctx, &user, grant))
		}
		return err
	}))
	return user.ID
}

func (f *fixture) signIn(login string) (token string, caller auth.Principal) {
	f.t.Helper()
	session, err := f.SignIn(f.t.Context(), Client{}, login, secret)
	require.NoError(f.t, err)
	caller, err = f.Authenticate(f.t.Context(), session.Token)
	require.NoError(f.t, err)
	return session.Token, caller
}

// expect requires a server to refuse a token for that reason, or to accept it if the reason is empty.
func (f *fixture) expect(server *Service, token, reason string) {
	f.t.Helper()
	_, err := server.Authenticate(f.t.Context(), token)
	require.Equal(f.t, reason, apperr.ReasonOf(err), err)
	require.Equal(f.t, reason == "", err == nil, err)
}

func TestASessionExpiresWhenIdleAndWhenOld(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine)
		f.addUser("ann", store.Grant{Role: "analyst"})
		idle, _ := f.signIn("ann")
		busy, caller := f.signIn("ann")
		f.pass(touchInterval - time.Second)
		f.expect(f.Service, busy, "")
		record, _, err := f.catalog.SignIn(t.Context(), caller.Session)
		require.NoError(t, err)
		require.Equal(t, record.Created, record.Used, "a call within the interval writes nothing")
		for range 23 {
			f.pass(30 * time.Minute)
			f.expect(f.Service, busy, "")
		}
		f.expect(f.Service, idle, "SESSION_EXPIRED")
		listed, err := f.List(t.Context(), caller, 0)
		require.NoError(t, err)
		require.Len(t, listed, 1)

		f.pass(30 * time.Minute)
		require.NoError(t, f.deleteExpired(t.Context(), f.clock))
		f.expect(f.Service, busy, "SESSION_EXPIRED")
		f.pass(keepExpired)
		require.NoError(t, f.deleteExpired(t.Context(), f.clock))
		f.expect(f.Service, busy, "SESSION_ENDED")
	})
}

func TestAChangeToAnAccountReachesItsSessions(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f, ctx := newFixture(t, engine), t.Context()
		people := accounts.New(f.catalog, f.Service)
		id := f.addUser("ann", store.Grant{Role: "admin"}, store.Grant{Role: "analyst"})
		kept, caller := f.signIn("ann")
		ended, _ := f.signIn("ann")
		f.expect(f.other, ended, "")

		const next = "a staple in the desk"
		require.Equal(t, "PASSWORD_WRONG", apperr.ReasonOf(f.ChangePassword(ctx, caller, "", "wrong", next)))
		require.Equal(t, "PASSWORD_TOO_SHORT", apperr.ReasonOf(f.ChangePassword(ctx, caller, "", secret, "short")))
		require.NoError(t, f.ChangePassword(ctx, caller, "", secret, next))
		f.expect(f.Service, kept, "")
		f.expect(f.Service, ended, "SESSION_ENDED")
		f.pass(cacheTTL)
		f.expect(f.other, ended, "SESSION_ENDED")

		f.expect(f.Service, kept, "")
		require.NoError(t, people.RemoveGrant(ctx, admin, id, 1))
		caller, err := f.Authenticate(ctx, kept)
		require.NoError(t, err)
		require.Equal(t, scope.Analyst, caller.Scope.Role())

		for _, disabled := range []bool{true, false} {
			_, err = people.SetDisabled(ctx, admin, id, disabled)
			require.NoError(t, err)
			f.expect(f.Service, kept, "SESSION_ENDED")
		}
	})
}

func TestNoAnswerTellsWhetherALoginExists(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	f.addUser("ann", store.Grant{Role: "analyst"})
	_, err := accounts.New(f.catalog, f.Service).SetDisabled(t.Context(), admin, f.addUser("bo", store.Grant{Role: "analyst"}), true)
	require.NoError(t, err)
	for login, typed := range map[string]string{"ann": "wrong", "bo": secret, "nobody": secret, "\x00": ""} {
		_, err := f.SignIn(t.Context(), Client{}, login, typed)
		require.Equal(t, apperr.Errorf(apperr.Unauthenticated, reasonSignInFailed, "the login or the password is wrong"), err, login)
	}
}

func TestOnlySomeoneAboveManagesAPersonsSessions(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f, ctx := newFixture(t, engine), t.Context()
		id := f.addUser("ann", store.Grant{Role: "teacher", School: f.north})
		for i, c := range []struct {
			allowed bool
			grants  []store.Grant
		}{
			{true, []store.Grant{{Role: "school-admin", School: f.north}}},
			{true, []store.Grant{{Role: "officer", Region: "NORTH"}}},
			{false, []store.Grant{{Role: "officer", Region: "SOUTH"}}},
			{false, []store.Grant{{Role: "school-admin", School: f.south}, {Role: "teacher", School: f.north}}},
			{false, []store.Grant{{Role: "analyst"}}},
		} {
			f.addUser(fmt.Sprint("caller", i), c.grants...)
			_, caller := f.signIn(fmt.Sprint("caller", i))
			first, ann := f.signIn("ann")
			second, _ := f.signIn("ann")
			_, listErr := f.List(ctx, caller, id)
			endErr := f.End(ctx, caller, ann.Session)
			reason := map[bool]string{true: "SESSION_ENDED"}[c.allowed]
			f.expect(f.Service, first, reason)
			_, endAllErr := f.EndAll(ctx, caller, id)
			f.expect(f.Service, second, reason)
			for _, err := range []error{listErr, endErr, endAllErr} {
				require.Equal(t, c.allowed, err == nil, "%v: %v", c.grants, err)
			}
		}
	})
}

func TestASessionFromALinkLastsNoLongerThanItsToken(t *testing.T) {
	t.Parallel()
	f, ctx := newFixture(t, testenv.SQLite), t.Context()
	links, err := f.auth.Issue(ctx, admin.Scope, time.Hour, auth.TokenSpec{Role: scope.Analyst})
	require.NoError(t, err)
	session, err := f.SignInWithToken(ctx, Client{}, links[0].Secret)
	require.NoError(t, err)
	require.Equal(t, links[0].Expires, session.Expires)
	_, err = f.SignInWithToken(ctx, Client{}, session.Token)
	require.Equal(t, "TOKEN_INVALID", apperr.ReasonOf(err))

	fromAdmin, err := f.SignInWithToken(ctx, Client{}, "first")
	require.NoError(t, err)
	f.expect(f.other, fromAdmin.Token, "")
	f.expect(f.newServer(f.catalog, "replaced"), fromAdmin.Token, "TOKEN_INVALID")

	caller, err := f.Authenticate(ctx, session.Token)
	require.NoError(t, err)
	require.Equal(t, "SESSION_NOT_FOUND", apperr.ReasonOf(f.End(ctx, caller, fromAdmin.ID)))
	_, err = f.auth.Revoke(ctx, admin.Scope, links[0].ID)
	require.NoError(t, err)
	f.expect(f.Service, session.Token, "TOKEN_REVOKED")
}

func TestTheLeastRecentlyUsedSessionMakesRoom(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	tokens := make([]string, maxPerOwner+1)
	for i := range tokens {
		session, err := f.SignInWithToken(t.Context(), Client{}, "first")
		require.NoError(t, err)
		tokens[i] = session.Token
		f.pass(time.Second)
	}
	f.expect(f.Service, tokens[0], "SESSION_ENDED")
	f.expect(f.Service, tokens[1], "")
}

func TestStoredFormatOfAClaimedSession(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	student := &fitness.Student{School: f.north, Identity: fitness.Identity{LocalNo: "7"}}
	require.NoError(t, f.catalog.AddStudents(t.Context(), []*fitness.Student{student}))
	rights, err := scope.New("student (oidc:1)", scope.Grant{Role: scope.Student, Student: student.ID})
	require.NoError(t, err)
	_, err = f.begin(t.Context(), Client{"192.0.2.1", "phone"}, auth.Principal{ID: "oidc:1", Scope: rights}, "fls_a", store.SignIn{Method: ByProvider})
	require.NoError(t, err)
	record, _, err := f.catalog.SignIn(t.Context(), "aced8b64f7f283321b46f85f45534601")
	require.NoError(t, err)
	require.Equal(t, `oidc [{"role":"student","student":1}]`, record.Method+" "+string(record.ClaimedGrants))
	require.Empty(t, record.Address+record.UserAgent, "where a child signs in from is not kept")
	f.expect(f.other, "fls_a", "")
}
