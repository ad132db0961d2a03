package dbservers_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/apptest"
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

// testConnectionLifetime reads once a second by a fake clock, so that its connection is never idle for long and meets no error.
// newestSession must select the id of the other session on the database that was used last.
func testConnectionLifetime(t *testing.T, dsn, newestSession string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		catalog, observer := openCatalog(t, dsn), apptest.Open(t, dsn)
		// A read at the very instant of the watchdog's check would look unanswered, and the watchdog would open a session.
		time.Sleep(time.Millisecond)
		sessionAfter := func(seconds int) (id int64) {
			for range seconds {
				time.Sleep(time.Second)
				require.NoError(t, catalog.Ping(t.Context()))
			}
			require.NoError(t, observer.QueryRowContext(t.Context(), newestSession).Scan(&id))
			return id
		}
		first := sessionAfter(20)
		assert.Equal(t, first, sessionAfter(150), "the connection is kept while it is in use")
		assert.NotEqual(t, first, sessionAfter(20), "after 3 minutes, a reader finds the new primary")
	})
}
