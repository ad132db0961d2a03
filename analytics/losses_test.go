package analytics_test

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestEachEmptyingOfTheScorecardsIsOneLoss(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for _, statement := range []string{"TRUNCATE TABLE scorecards", "DROP TABLE scorecards SYNC", "TRUNCATE TABLE scorecards"} {
		f.exec(statement)
		// Health checks, the refill and a rebuild may all notice it at once.
		var callers errgroup.Group
		for range 8 {
			callers.Go(func() error {
				_, err := f.Losses(t.Context())
				return err
			})
		}
		require.NoError(t, callers.Wait())
		losses, err := f.Losses(t.Context())
		require.NoError(t, err)
		require.Len(t, losses, 1, statement)
		require.NoError(t, f.AcknowledgeLosses(t.Context(), losses))
		intact, err := f.Intact(t.Context())
		require.NoError(t, err)
		assert.True(t, intact, statement)
		empty, err := f.Empty(t.Context())
		require.NoError(t, err)
		assert.True(t, empty, "the marker is no scorecard")
	}
}

func TestAnEarlierReleasesScorecardsAreNoLoss(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.exec("DROP TABLE losses SYNC")
	require.Zero(t, f.queryInt("SELECT toInt64(count()) FROM scorecards"), "that release wrote no marker")
	upgraded, err := analytics.Open(f.dsn)
	require.NoError(t, err)
	defer upgraded.Close()
	losses, err := upgraded.Losses(t.Context())
	require.NoError(t, err)
	assert.Empty(t, losses)
}

func TestAWrongPasswordIsNamed(t *testing.T) {
	t.Parallel()
	dsn, err := url.Parse(testenv.ClickHouse(t))
	require.NoError(t, err)
	dsn.User = url.UserPassword(dsn.User.Username(), "mistyped")
	db, err := analytics.Open(dsn.String())
	require.NoError(t, err)
	defer db.Close()
	assert.ErrorContains(t, db.Ping(t.Context()), "the report database denies Fitledger access")
}
