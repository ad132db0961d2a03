package accounts

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func TestTakingALoginCannotCancelItsOwnersInvitation(t *testing.T) {
	t.Parallel()
	f, ctx := newFixture(t, testenv.SQLite), t.Context()
	head, waiting := f.join(admin, "head", f.north.schoolAdmin()), f.invite(admin, "zhao", f.south.officer())
	require.NoError(t, f.accept(f.invite(head, "zhao", f.north.teacher()), otherPassword))
	assert.Equal(t, errNotPresentPassword, f.accept(waiting, goodPassword))

	require.NoError(t, errorOf(f.SetDisabled(ctx, head, f.stored("zhao").ID, true)))
	require.NoError(t, f.Delete(ctx, head, f.stored("zhao").ID))
	assert.Contains(t, fmt.Sprint(f.audit()), "zhao")
	require.NoError(t, f.accept(waiting, goodPassword))
	assert.Len(t, f.stored("zhao").Grants, 1)
}

func TestErasureDeletesAGuardiansSessionsAndSparesTheirOtherInvitation(t *testing.T) {
	onEngines(t, func(t *testing.T, f *fixture) {
		ctx := t.Context()
		mother, sibling := f.join(admin, "mother", f.north.guardian()), f.invite(admin, "mother", f.south.guardian())
		session := store.SignIn{ID: "id", Owner: store.SignInOwner(mother.User), User: mother.User, Address: "192.0.2.1"}
		require.NoError(t, f.catalog.AddSignIn(ctx, &session, 1))
		require.NoError(t, f.catalog.EraseStudent(ctx, f.north.student))

		foundOne, err := f.catalog.DeleteExpiredSignIns(ctx, time.Now(), 1)
		require.NoError(t, err)
		assert.False(t, foundOne)
		require.NoError(t, f.accept(sibling, otherPassword))
	})
}

func TestUnusedInvitationsAreDeletedLongAfterTheyExpire(t *testing.T) {
	onEngines(t, func(t *testing.T, f *fixture) {
		ctx := t.Context()
		li := f.join(admin, "li", f.north.teacher())
		reset, err := f.ResetPassword(ctx, admin, li.User, 0)
		require.NoError(t, err)
		f.invite(admin, "nobody", f.north.teacher())
		last := f.invite(admin, "nobody", f.north.teacher())
		loginsAt := func(now time.Time) []string {
			f.now = func() time.Time { return now }
			require.NoError(t, f.deleteExpired(ctx, now))
			left, err := f.Invitations(ctx, admin, Filter{}, true, 0, 10)
			require.NoError(t, err)
			return lists.Map(left, func(i Invitation) string { return i.Login })
		}
		assert.Equal(t, []string{"nobody", "nobody", "li"}, loginsAt(last.Expires.Add(keepExpired-time.Hour)))
		assertReason(t, "INVITATION_NOT_FOUND", f.accept(reset, otherPassword))
		assert.Equal(t, []string{"li"}, loginsAt(last.Expires.Add(keepExpired+time.Hour)))
		assert.NotContains(t, fmt.Sprint(f.audit()), "nobody")
	})
}

func TestALoginCannotPassForTheFirstAdminToken(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	invitation, err := f.Invite(t.Context(), admin, Invitee{Login: "admin", Grant: f.north.teacher()}, 0)
	require.NoError(t, err)
	require.NoError(t, f.accept(invitation, goodPassword))
	assert.Equal(t, "admin (admin)", f.callerOf(f.stored("admin")).Actor())
}
