package store

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestGrantsStoredFormat(t *testing.T) {
	t.Parallel()
	c := closeAtEnd[*Catalog](t)(OpenCatalog(t.Context(), testenv.SQLite.NewDatabase(t)))
	grant := Grant{Role: "teacher", Region: "North", School: 2, Classes: []GrantedClass{{7, "1班"}}, Student: 3}
	want := Invitation{CodeHash: "hash", Login: "li", Grant: grant, GiverGrants: []Grant{{Role: "admin"}, grant}}
	require.NoError(t, c.ChangeUsers(t.Context(), func(ctx context.Context, tx *UserTx) error { return tx.AddInvitations(ctx, &want) }))

	assert.Equal(t, `[{"grade":7,"name":"1班"}]`, string(storedBytes(t, c.database, "SELECT classes FROM invitations WHERE state = 'open'")))
	assert.Equal(t, `[{"role":"admin"},{"role":"teacher","region":"North","school":2,"classes":[{"grade":7,"name":"1班"}],"student":3}]`,
		string(storedBytes(t, c.database, "SELECT giver_grants FROM invitations")))
	got, err := c.InvitationByHash(t.Context(), "hash")
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestListsOfPeopleUseIndexes(t *testing.T) {
	onServerEngines(t, func(t *testing.T, dsn string) {
		ctx := t.Context()
		c := closeAtEnd[*Catalog](t)(OpenCatalog(ctx, dsn))
		var users, grants [][]any
		var invitations []*Invitation
		for n := int64(1); n <= 5000; n++ {
			login, grant := fmt.Sprintf("%04d", n), Grant{Role: "teacher", School: fitness.SchoolID(1 + n%1000)}
			users = append(users, []any{n, login, "n" + login, "", false, 0, 0, "n" + login})
			grants = append(grants, append([]any{n, n}, grantValues(&grant)...))
			invitations = append(invitations, &Invitation{CodeHash: login, Login: login, Name: "n" + login, Grant: grant, State: InvitationOpen})
		}
		require.NoError(t, c.write().insert(ctx, usersTable, users...))
		require.NoError(t, c.write().insert(ctx, userGrantsTable, grants...))
		require.NoError(t, c.ChangeUsers(ctx, func(ctx context.Context, tx *UserTx) error { return tx.AddInvitations(ctx, invitations...) }))
		analyze(t, c.database, "users, user_grants, invitations")

		for index, filter := range map[string]PeopleFilter{"_by_school": {Schools: []fitness.SchoolID{3}}, "_by_region": {Regions: []string{"North"}}} {
			assertPlanNames(t, c, "user_grants"+index, func() error { return errorOf(c.Users(ctx, filter, 0, 100)) })
			assertPlanNames(t, c, "invitations"+index, func() error { return errorOf(c.Invitations(ctx, filter, false, 0, 100)) })
		}
		search := PeopleFilter{All: true, LoginPrefix: "n123", NamePrefix: "n123"}
		assertPlanNames(t, c, "users_by_name", func() error { return errorOf(c.Users(ctx, search, 0, 100)) })
		assertPlanNames(t, c, "invitations_by_name", func() error { return errorOf(c.Invitations(ctx, search, false, 0, 100)) })
		search.Role = "teacher"
		assertPlanNames(t, c, "users_by_name", func() error { return errorOf(c.Users(ctx, search, 0, 100)) })
	})
}

// assertPlanNames checks that call uses an index in any way, including a bitmap or a merge of indexes.
func assertPlanNames(t *testing.T, c *Catalog, index string, call func() error) {
	t.Helper()
	assert.Contains(t, explain(t, c.database, call), index)
}
