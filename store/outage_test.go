package store_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/watchdog"
	"github.com/fitledger/fitledger/internal/testing/proctest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

// behindProxy runs test on each engine that has a server, with a catalog that is reached through a proxy.
func behindProxy(t *testing.T, test func(t *testing.T, direct string, proxy *proctest.Proxy, catalog *store.Catalog)) {
	t.Helper()
	for _, engine := range testenv.Engines(t)[1:] {
		t.Run(engine.Name, func(t *testing.T) {
			t.Parallel()
			direct := engine.NewDatabase(t)
			proxy := proctest.StartProxy(t, direct)
			catalog, err := store.OpenCatalog(t.Context(), proxy.DSN)
			require.NoError(t, err)
			t.Cleanup(func() { assert.NoError(t, catalog.Close()) })
			test(t, direct, proxy, catalog)
		})
	}
}

func TestHungDatabaseIsRefusedUntilItAnswers(t *testing.T) {
	t.Parallel()
	behindProxy(t, func(t *testing.T, _ string, proxy *proctest.Proxy, catalog *store.Catalog) {
		proxy.Freeze()
		require.True(t, apperr.IsKind(catalog.Ping(t.Context()), apperr.Unavailable))
		require.ErrorIs(t, catalog.Ping(t.Context()), watchdog.ErrHung, "the second call must not wait for a deadline")

		require.NoError(t, proxy.Restore())
		assert.Eventually(t, func() bool { return catalog.Ping(t.Context()) == nil }, time.Minute, 10*time.Millisecond)
	})
}

func TestLocksOfASilentServerAreFreed(t *testing.T) {
	t.Parallel()
	behindProxy(t, func(t *testing.T, direct string, proxy *proctest.Proxy, frozen *store.Catalog) {
		other, err := store.OpenCatalog(t.Context(), direct)
		require.NoError(t, err)
		defer other.Close()
		count := func(c *store.Catalog, n int64) error {
			return c.CountReportChanges(t.Context(), map[fitness.CampaignID]int64{1: n})
		}
		require.NoError(t, count(other, 1))

		// The first transaction locks the row, and then the proxy withholds its COMMIT. The second transaction waits
		// for the lock for longer than the watchdog's timeout, and the watchdog must not mistake that wait for a hang.
		rowLocked, release, ended := make(chan struct{}), make(chan struct{}), make(chan error)
		proxy.BeforeCommit("", func() { close(rowLocked); <-release })
		go func() { ended <- count(frozen, 10) }()
		<-rowLocked
		err = count(other, 100)
		close(release)
		assert.True(t, apperr.IsKind(<-ended, apperr.Unavailable))
		require.NoError(t, err)

		state, err := other.ReportState(t.Context(), 1)
		require.NoError(t, err)
		assert.EqualValues(t, 101, state.Changes)
	})
}

func TestAMigrationOutlastsTheMySQLDriversReadTimeout(t *testing.T) {
	t.Parallel()
	mysql := testenv.MySQL(t)
	// This must be long enough for any statement on a busy machine, and well below the 10 s after which MySQL
	// closes an idle session.
	const shortTimeout = "?readTimeout=4s"
	migrationProxy, timerProxy := proctest.StartProxy(t, mysql.NewDatabase(t)), proctest.StartProxy(t, mysql.NewDatabase(t))
	other, err := store.OpenCatalog(t.Context(), timerProxy.DSN+shortTimeout)
	require.NoError(t, err)
	defer other.Close()

	// The proxy delays a migration statement until a later ping has timed out, so the delay is longer than the read
	// timeout.
	var pingErr error
	intercepted := migrationProxy.Before("CREATE INDEX", func() {
		timedOut := make(chan struct{})
		timerProxy.Before("SELECT 1", func() { <-timedOut })
		pingErr = other.Ping(t.Context())
		close(timedOut)
	})
	catalog, err := store.OpenCatalog(t.Context(), migrationProxy.DSN+shortTimeout)
	require.NoError(t, err)
	defer catalog.Close()
	<-intercepted
	assert.True(t, apperr.IsKind(pingErr, apperr.Unavailable), pingErr)
}
