package server_test

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/accounts"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/store"
)

var peopleFields = regexp.MustCompile(`\$(user_id|invitation_id)\b`)

// addPeople adds the values that a request about people can contain: a teacher of the student's school, and an invitation.
// Their logins contain the school's code, so a leak shows.
func (f *accessFixture) addPeople(t *testing.T, s testStudent) {
	t.Helper()
	login := fmt.Sprint(strings.ToLower(s.school.Code), s.student)
	user := store.User{Login: login}
	require.NoError(t, f.Catalog.ChangeUsers(t.Context(), func(ctx context.Context, tx *store.UserTx) error {
		if err := tx.AddUser(ctx, &user); err != nil {
			return err
		}
		return tx.AddGrant(ctx, &user, store.Grant{Role: string(scope.Teacher), School: s.school.ID})
	}))
	user, err := f.Catalog.User(t.Context(), user.ID)
	require.NoError(t, err)
	invitation := f.invite(t, "invited-"+login, scope.Grant{Role: scope.Teacher, School: s.school.ID})
	s.values["user_id"], s.values["grant_id"], s.values["invitation_id"] = user.ID, user.Grants[0].ID, invitation.ID
}

func (f *accessFixture) invite(t *testing.T, login string, grant scope.Grant) accounts.Invitation {
	t.Helper()
	invitation, err := f.Accounts.Invite(t.Context(), accounts.Caller{Scope: scope.System("test")}, accounts.Invitee{Login: login, Grant: grant}, 0)
	require.NoError(t, err)
	return invitation
}

// credentialOf returns a token for a caller with one grant. A caller with several gets an account, and signs in.
func (f *accessFixture) credentialOf(t *testing.T, caller accessCaller) string {
	t.Helper()
	if len(caller.elsewhere) == 0 {
		return f.Token(t, caller.spec)
	}
	const password = "a long walk by the river"
	spec, login := caller.spec, strings.ReplaceAll(caller.name, " ", "-")
	own := scope.Grant{Role: spec.Role, Region: spec.Region, School: spec.School, Classes: spec.Classes, Student: spec.Student}
	for _, grant := range append([]scope.Grant{own}, caller.elsewhere...) {
		_, err := f.Accounts.Accept(t.Context(), accounts.Acceptance{Code: f.invite(t, login, grant).Code, Password: password})
		require.NoError(t, err)
	}
	session, err := pb.NewSessionServiceClient(f.Conn(t, "")).CreateSession(t.Context(), &pb.CreateSessionRequest{Login: login, Password: password})
	require.NoError(t, err)
	return session.GetToken()
}
