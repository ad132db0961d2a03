package accounts

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestOnlySomeoneAboveEveryGrantManagesAnAccount(t *testing.T) {
	t.Parallel()
	f, ctx := newFixture(t, testenv.SQLite), t.Context()
	boss, deputy := f.join(admin, "boss", scope.Grant{Role: scope.Admin}), f.join(admin, "deputy", scope.Grant{Role: scope.Admin})
	officer, peer := f.join(admin, "officer", f.north.officer()), f.join(admin, "peer", f.north.officer())
	district, head := f.join(officer, "district", f.hill.officer()), f.join(officer, "head", f.hill.schoolAdmin())
	teacher, travelling := f.join(head, "teacher", f.hill.teacher()), f.join(admin, "travelling", f.hill.teacher(), f.south.teacher())
	for _, c := range []struct {
		by, of Caller
		reason string
	}{
		{boss, deputy, ""},
		{officer, district, ""},
		{district, head, ""},
		{head, teacher, ""},
		{boss, boss, "OWN_ACCOUNT"},
		{officer, peer, apperr.ReasonOutOfScope},
		{officer, travelling, apperr.ReasonOutOfScope},
		{district, officer, "USER_NOT_FOUND"},
		{teacher, travelling, "ROLE_NOT_ALLOWED"},
	} {
		assertReason(t, c.reason, errorOf(f.ResetPassword(ctx, c.by, c.of.User, 0)))
		assertReason(t, c.reason, errorOf(f.SetDisabled(ctx, c.by, c.of.User, false)))
		if c.reason != "" {
			assertReason(t, c.reason, f.Delete(ctx, c.by, c.of.User))
		}
	}

	grants := f.stored("travelling").Grants
	assertReason(t, "GRANT_NOT_FOUND", f.RemoveGrant(ctx, head, travelling.User, grants[1].ID))
	require.NoError(t, f.RemoveGrant(ctx, head, travelling.User, grants[0].ID))
	assertReason(t, "OWN_ACCOUNT", f.RemoveGrant(ctx, boss, boss.User, f.stored("boss").Grants[0].ID))

	assertReason(t, apperr.ReasonOutOfScope, f.RemoveGrant(ctx, officer, peer.User, f.stored("peer").Grants[0].ID))

	// The deputy's scope is out of date when they strike back.
	require.NoError(t, errorOf(f.SetDisabled(ctx, boss, deputy.User, true)))
	assertReason(t, "ROLE_NOT_ALLOWED", errorOf(f.SetDisabled(ctx, deputy, boss.User, true)))
}

func TestResetEndsSessionsAndDiesWhenGrantsGrow(t *testing.T) {
	onEngines(t, func(t *testing.T, f *fixture) {
		head := f.join(admin, "head", f.north.schoolAdmin())
		teacher := f.join(head, "li", f.north.teacher())
		reset := func() Invitation {
			code, err := f.ResetPassword(t.Context(), head, teacher.User, 0)
			require.NoError(t, err)
			return code
		}
		replaced, used := reset(), reset()
		assert.Zero(t, f.stored("li").SessionVersion)
		assertReason(t, "INVITATION_CANCELLED", f.accept(replaced, otherPassword))
		require.NoError(t, f.accept(used, otherPassword))
		assert.Equal(t, []any{int64(1), hashCode(otherPassword)}, []any{f.stored("li").SessionVersion, f.stored("li").PasswordHash})
		assertReason(t, "INVITATION_USED", f.accept(used, goodPassword))

		kept := reset()
		require.NoError(t, f.accept(f.invite(admin, "li", f.south.officer()), otherPassword))
		assertReason(t, "INVITATION_CANCELLED", f.accept(kept, goodPassword))
	})
}

func TestDisablingEndsSessionsAndInvitations(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	head := f.join(admin, "head", f.north.schoolAdmin())
	given, received := f.invite(head, "li", f.north.teacher()), f.invite(admin, "head", f.south.teacher())
	require.NoError(t, errorOf(f.SetDisabled(t.Context(), admin, head.User, true)))
	assert.EqualValues(t, 1, f.stored("head").SessionVersion)
	assert.Empty(t, f.callerOf(f.stored("head")).Grants())

	require.NoError(t, errorOf(f.SetDisabled(t.Context(), admin, head.User, false)))
	assert.Len(t, f.callerOf(f.stored("head")).Grants(), 1)
	assertReason(t, "INVITATION_CANCELLED", f.accept(given, goodPassword))
	assertReason(t, "INVITATION_CANCELLED", f.accept(received, goodPassword))
}

func TestListsShowOnlyWhatTheCallerCovers(t *testing.T) {
	onEngines(t, func(t *testing.T, f *fixture) {
		officer, head := f.join(admin, "officer", f.north.officer()), f.join(admin, "head", f.hill.schoolAdmin())
		f.join(admin, "王老师", f.hill.teacher(), f.south.teacher())
		f.join(head, "13800138000", f.hill.guardian())
		f.join(admin, "everywhere", f.hill.guardian())
		f.join(admin, "southern", f.south.officer())
		for _, c := range []struct {
			by     Caller
			filter Filter
			want   string
		}{
			{admin, Filter{}, "[officer:1 head:1 王老师:2 13800138000:1 everywhere:1 southern:1]"},
			{admin, Filter{Role: scope.Officer}, "[officer:1 southern:1]"},
			{admin, Filter{Query: "name OF s"}, "[southern:1]"},
			{admin, Filter{Query: "%"}, "[]"},
			{admin, Filter{School: f.south.school}, "[王老师:2]"},
			{officer, Filter{}, "[officer:1 head:1 王老师:1 13800138000:1]"},
			{officer, Filter{Query: "王"}, "[王老师:1]"},
			{head, Filter{}, "[head:1 王老师:1 13800138000:1]"},
			{head, Filter{Query: "１３８ 00"}, "[13800138000:1]"},
			{head, Filter{Login: "southern"}, "[]"},
		} {
			var all []User
			for after := int64(0); ; after = all[len(all)-1].ID {
				page, err := f.Users(t.Context(), c.by, c.filter, after, 2)
				require.NoError(t, err)
				if all = append(all, page...); len(page) < 2 {
					break
				}
			}
			assert.Equal(t, c.want, fmt.Sprint(lists.Map(all, func(u User) string { return fmt.Sprint(u.Login, ":", len(u.Grants)) })), "%+v", c.filter)
		}
		assertReason(t, apperr.ReasonOutOfScope, errorOf(f.Users(t.Context(), head, Filter{School: f.south.school}, 0, 2)))

		invitations, err := f.Invitations(t.Context(), officer, Filter{}, true, 0, 10)
		require.NoError(t, err)
		assert.Equal(t, []string{"13800138000", "王老师", "head", "officer"}, lists.Map(invitations, func(i Invitation) string { return i.Login }))
	})
}

func TestChangesAreAuditedAndDeletionTakesThePersonOut(t *testing.T) {
	onEngines(t, func(t *testing.T, f *fixture) {
		head := f.join(admin, "head", f.north.schoolAdmin())
		before := len(f.audit())
		li := f.join(head, "lina", f.north.teacher())
		require.NoError(t, errorOf(f.Rename(t.Context(), li, "Ms Li")))
		assert.Equal(t, []string{
			"Name of head (head) create invitation", "Name of lina (lina) accept invitation", "Name of lina (lina) create user",
			"Name of lina (lina) grant user", "Name of lina (lina) update user",
		}, lists.Map(f.audit()[before:], func(e fitness.AuditEntry) string { return fmt.Sprintf("%s %s %s", e.Actor, e.Action, e.Subject) }))

		open := f.invite(admin, "lina", f.north.schoolAdmin())
		require.NoError(t, f.Delete(t.Context(), head, li.User))
		assert.NotRegexp(t, "lina|Ms Li", fmt.Sprint(f.audit()))
		assertReason(t, "INVITATION_NOT_FOUND", f.accept(open, goodPassword))
		assert.NotEqual(t, li.User, f.join(head, "lina", f.north.teacher()).User)
	})
}

func TestGrantsFollowMergesErasureRenamesAndSchoolDeletion(t *testing.T) {
	onEngines(t, func(t *testing.T, f *fixture) {
		ctx := t.Context()
		duplicate := place{student: f.addStudent(f.north.school, "Duplicate")}
		f.join(admin, "mother", duplicate.guardian())
		f.join(admin, "father", f.north.guardian(), f.south.guardian())
		waiting := f.invite(admin, "grandma", f.north.guardian())
		require.NoError(t, errorOf(f.catalog.ChangeStudentPair(ctx, duplicate.student, f.north.student,
			func(giver, taker *fitness.Student) error { giver.MergedInto = taker.ID; return nil })))
		assert.Equal(t, f.north.student, f.stored("mother").Grants[0].Student)

		for _, id := range []fitness.StudentID{duplicate.student, f.north.student} {
			require.NoError(t, f.catalog.EraseStudent(ctx, id))
		}
		assertReason(t, "USER_NOT_FOUND", errorOf(f.catalog.UserByLogin(ctx, "mother")))
		assertReason(t, "INVITATION_NOT_FOUND", f.accept(waiting, goodPassword))
		assert.Len(t, f.stored("father").Grants, 1)
		assert.NotRegexp(t, "mother|grandma", fmt.Sprint(f.audit()))

		f.join(admin, "officer", f.south.officer())
		waiting = f.invite(admin, "next", f.south.officer())
		require.NoError(t, f.catalog.RenameRegion(ctx, "South", "Coast", false))
		require.NoError(t, f.accept(waiting, goodPassword))
		assert.Equal(t, []string{"Coast", "Coast"}, []string{f.stored("officer").Grants[0].Region, f.stored("next").Grants[0].Region})

		empty, err := f.catalog.AddSchool(ctx, fitness.School{Code: "EMPTY"})
		require.NoError(t, err)
		f.join(admin, "li", place{school: empty.ID}.teacher())
		waiting = f.invite(admin, "wu", place{school: empty.ID}.teacher())
		require.NoError(t, errorOf(f.catalog.ChangeSchool(ctx, empty.ID, func(s *fitness.School) { s.State = fitness.StateHidden })))
		assert.Empty(t, f.callerOf(f.stored("li")).Grants())
		assertReason(t, fitness.ReasonSchoolHidden, f.accept(waiting, goodPassword))
		require.NoError(t, errorOf(f.catalog.DeleteSchool(ctx, empty.ID)))
		assert.Empty(t, f.stored("li").Grants)
		assertReason(t, "INVITATION_CANCELLED", f.accept(waiting, goodPassword))
	})
}
