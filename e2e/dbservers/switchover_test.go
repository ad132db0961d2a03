package dbservers_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// testSwitchover leaves a server with connections that stay read-only while new ones can write, as a switchover does.
// setReadOnly must affect only the connections that are opened after it.
func testSwitchover(t *testing.T, dsn string, setReadOnly func(bool)) {
	t.Helper()
	owner := store.Membership{Deployment: "test", ID: 1, Name: "s1", Claim: new(fitness.BucketSet)}
	openShard := func() *store.Shard {
		shard, err := store.OpenShard(dsn, owner)
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, shard.Close()) })
		require.NoError(t, shard.Ping(t.Context()))
		return shard
	}
	write := func(shard *store.Shard) error { return shard.PutGate(t.Context(), 1, fitness.WriteRules{}) }
	require.NoError(t, write(openShard()))

	setReadOnly(true)
	shard := openShard()
	assert.Equal(t, apperr.ReasonDatabaseDown, apperr.ReasonOf(write(shard)))
	assert.Equal(t, "DATABASE_READ_ONLY", apperr.ReasonOf(shard.CheckWrite(t.Context())))
	require.NoError(t, shard.Ping(t.Context()), "reads go on, and leave a read-only connection in the pool")

	setReadOnly(false)
	require.NoError(t, write(shard), "the first write after the switchover")
	require.NoError(t, shard.CheckWrite(t.Context()))
}
