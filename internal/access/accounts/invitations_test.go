package accounts

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func TestNormalizeLogin(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		" Li.Na@Example.ORG ": "li.na@example.org", "ＷＡＮＧ１": "wang1", "王　老师\u200b": "王老师",
		"+86 138-0013-8000": "13800138000", "138 0013 8000": "13800138000", "a-1": "a-1",
		"": "", "\u200b": "", "a\x00b": "", "li (admin)": "", "oidc：1f": "", "\xff": "", strings.Repeat("a", 101): "",
	} {
		got, err := NormalizeLogin(typed)
		if want == "" {
			assertReason(t, apperr.ReasonInvalidField, err)
			continue
		}
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestAnInvitationWorksOnceEvenUnderARace(t *testing.T) {
	onEngines(t, func(t *testing.T, f *fixture) {
		invitation := f.invite(admin, "Li", f.north.teacher())
		assertReason(t, "USER_NOT_FOUND", errorOf(f.catalog.UserByLogin(t.Context(), "li")))
		require.Error(t, f.accept(invitation, "short"))
		preview, err := f.Preview(t.Context(), Link("https://example.org/", strings.ToUpper(invitation.Code))+"。")
		require.NoError(t, err)
		assert.Equal(t, []any{"li", "North School", false}, []any{preview.Login, preview.Grant.SchoolName, preview.HasPassword})

		var group sync.WaitGroup
		var wins atomic.Int32
		for range 8 {
			group.Go(func() {
				if f.accept(invitation, goodPassword) == nil {
					wins.Add(1)
				}
			})
		}
		group.Wait()
		assert.EqualValues(t, 1, wins.Load())
		assert.Len(t, f.stored("li").Grants, 1)
		assertReason(t, "INVITATION_USED", f.accept(invitation, goodPassword))
		assertReason(t, "ALREADY_GRANTED", errorOf(f.Invite(t.Context(), admin, Invitee{Login: "LI", Grant: f.north.teacher()}, 0)))
	})
}

func TestInvitationsAreReplacedCancelledAndExpire(t *testing.T) {
	t.Parallel()
	f, ctx := newFixture(t, testenv.SQLite), t.Context()
	first, second := f.invite(admin, "li", f.north.teacher()), f.invite(admin, "li", f.north.teacher())
	assertReason(t, "INVITATION_CANCELLED", f.accept(first, goodPassword))

	stranger := f.join(admin, "stranger", f.south.officer())
	assertReason(t, "INVITATION_NOT_FOUND", errorOf(f.Cancel(ctx, stranger, second.ID)))
	assertReason(t, "INVITATION_NOT_FOUND", errorOf(f.Reissue(ctx, stranger, second.ID, 0)))
	for range 2 {
		require.NoError(t, errorOf(f.Cancel(ctx, admin, second.ID)))
	}
	assertReason(t, "INVITATION_CANCELLED", f.accept(second, goodPassword))

	third, err := f.Reissue(ctx, admin, second.ID, time.Hour)
	require.NoError(t, err)
	f.now = func() time.Time { return third.Expires }
	assertReason(t, "INVITATION_EXPIRED", f.accept(third, goodPassword))
	f.now = time.Now
	require.NoError(t, f.accept(third, goodPassword))
	assertReason(t, "INVITATION_USED", errorOf(f.Reissue(ctx, admin, third.ID, 0)))
}

func TestInvitingALoginThatExistsNeedsItsPassword(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	head := f.join(admin, "head", f.north.schoolAdmin())
	early := f.invite(head, "boss", f.north.teacher())
	f.join(admin, "boss", scope.Grant{Role: scope.Admin})
	before := f.stored("boss")

	preview, err := f.Preview(t.Context(), early.Code)
	require.NoError(t, err)
	assert.True(t, preview.HasPassword)
	assertReason(t, "SIGN_IN_FAILED", f.accept(early, otherPassword))
	assert.Equal(t, before, f.stored("boss"))

	require.NoError(t, f.accept(early, goodPassword))
	after := f.stored("boss")
	assert.Len(t, after.Grants, 2)
	after.Grants = before.Grants
	assert.Equal(t, before, after)
}

func TestOnlyGrantsThatExistAndAreHeldCanBeGiven(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	officer, head := f.join(admin, "officer", f.north.officer()), f.join(admin, "head", f.hill.schoolAdmin(), f.south.teacher())
	for _, c := range []struct {
		by     Caller
		grant  scope.Grant
		reason string
	}{
		{admin, scope.Grant{Role: scope.Officer, Region: "Nowhere"}, "REGION_NOT_FOUND"},
		{admin, scope.Grant{Role: scope.Teacher, School: 99}, "SCHOOL_NOT_FOUND"},
		{admin, scope.Grant{Role: scope.Guardian, Student: 99}, "STUDENT_NOT_FOUND"},
		{admin, scope.Grant{Role: scope.Teacher}, apperr.ReasonInvalidField},
		{officer, scope.Grant{Role: scope.Admin}, apperr.ReasonOutOfScope},
		{officer, scope.Grant{Role: scope.Analyst}, apperr.ReasonOutOfScope},
		{officer, f.south.guardian(), apperr.ReasonOutOfScope},
		{head, f.south.teacher(), apperr.ReasonOutOfScope},
		{head, f.hill.officer(), apperr.ReasonOutOfScope},
		{head, scope.Grant{Role: scope.Guardian, Student: f.hill.student, School: f.south.school}, apperr.ReasonOutOfScope},
	} {
		assertReason(t, c.reason, errorOf(f.Invite(t.Context(), c.by, Invitee{Login: "x", Grant: c.grant}, 0)))
	}
	assert.Equal(t, "Hill", f.invite(officer, "x", scope.Grant{Role: scope.Officer, Region: "hill"}).Grant.Region)
	assert.Equal(t, f.hill.school, f.invite(head, "x", scope.Grant{Role: scope.Teacher}).Grant.School)
	assert.Equal(t, f.hill.school, f.invite(head, "x", f.hill.guardian()).Grant.School)
	assert.Equal(t, "North", f.invite(officer, "x", f.hill.guardian()).Grant.Region)
}

func TestAnInvitationIsVoidOnceItsGiverLosesTheRight(t *testing.T) {
	t.Parallel()
	f, ctx := newFixture(t, testenv.SQLite), t.Context()
	officer := f.join(admin, "officer", f.north.officer())
	token := &store.Token{SecretHash: "hash", Role: string(scope.Admin), Expires: time.Now().Add(time.Hour)}
	require.NoError(t, f.catalog.AddTokens(ctx, []*store.Token{token}))

	fromProvider := f.invite(Caller{Scope: officer.Scope}, "a", f.hill.teacher())
	f.moveSchool(f.hill.school, "South")
	fromPerson := f.invite(officer, "b", f.north.teacher())
	require.NoError(t, f.RemoveGrant(ctx, admin, officer.User, f.stored("officer").Grants[0].ID))
	fromToken := f.invite(Caller{Scope: admin.Scope, Token: token.ID}, "c", f.north.teacher())
	require.NoError(t, errorOf(f.catalog.RevokeToken(ctx, token.ID, time.Now())))

	listed, err := f.Invitations(ctx, admin, Filter{}, false, 0, 10)
	require.NoError(t, err)
	require.Len(t, listed, 3)
	for i, invitation := range []Invitation{fromToken, fromPerson, fromProvider} {
		assert.Equal(t, []any{invitation.ID, Void}, []any{listed[i].ID, listed[i].State})
		assertReason(t, "INVITATION_VOID", f.accept(invitation, goodPassword))
	}
}

func TestGrantsAreLimited(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	class := func(n int) scope.Grant {
		return scope.Grant{Role: scope.Teacher, School: f.north.school, Classes: []scope.Class{{Grade: 7, Name: fmt.Sprint(n)}}}
	}
	for n := range MaxGrants {
		f.join(admin, "li", class(n))
	}
	assertReason(t, apperr.ReasonLimit, f.accept(f.invite(admin, "li", class(MaxGrants)), goodPassword))
}

func TestAGiversOpenInvitationsAreLimited(t *testing.T) {
	onEngines(t, func(t *testing.T, f *fixture) {
		f.maxOpen = 2
		head, deputy := f.join(admin, "head", f.south.schoolAdmin()), f.join(admin, "deputy", f.south.schoolAdmin())
		first := f.invite(head, "ann", f.south.teacher())
		f.invite(head, "bob", f.south.teacher())
		for _, dryRun := range []bool{true, false} {
			_, err := f.InviteAll(t.Context(), head, []Invitee{{Login: "cyd", Grant: f.south.teacher()}}, BatchOptions{DryRun: dryRun})
			require.Equal(t, apperr.ReasonLimit, apperr.ReasonOf(err))
		}
		f.invite(head, "bob", f.south.teacher()) // a replacement needs no room
		f.invite(deputy, "dan", f.south.teacher())
		require.NoError(t, f.accept(first, goodPassword))
		f.invite(head, "cyd", f.south.teacher())
		for _, login := range []string{"eve", "fay", "gus"} {
			f.invite(admin, login, f.south.teacher())
		}
	})
}
