package ledger_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/platform/datadir"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func TestNothingPassesAnEventFromAFastClock(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, apptest.Config(t, testenv.SQLite), "relay")
	campaign, school := s.Campaign(t, "2026-10-01"), s.School(t, "S1", "north")
	s.Import(t, campaign, school, apptest.Boy(1))
	_, err := apptest.Open(t, s.Config.EmbeddedDSN(datadir.ShardFile)).Exec("UPDATE outbox SET created_at = created_at + ?", time.Hour.Microseconds())
	require.NoError(t, err)

	ctx, cancel := context.WithCancel(t.Context())
	awaited := make(chan error)
	go func() { awaited <- s.Ledger.AwaitDelivery(ctx, campaign, store.CampaignView) }()
	requireHeld := func() {
		cutoff, err := s.Router.Map().AllShards()[0].AnalyticsCutoff(t.Context(), campaign, time.Now())
		require.NoError(t, err)
		require.Zero(t, cutoff)
		select {
		case err := <-awaited:
			require.FailNow(t, "the wait ended before the delivery", "%v", err)
		case <-time.After(400 * time.Millisecond):
		}
	}
	requireHeld()
	s.Import(t, campaign, school, apptest.Boy(2)) // this later write has the earliest time
	requireHeld()
	cancel()
	require.Error(t, <-awaited)
}
