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

func TestAwaitDeliveryWaitsForAnEventFromAFastClock(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, apptest.Config(t, testenv.SQLite), "relay")
	campaign := s.Campaign(t, "2026-10-01")
	s.Import(t, campaign, s.School(t, "S1", "north"), apptest.Boy(1))
	_, err := apptest.Open(t, s.Config.EmbeddedDSN(datadir.ShardFile)).Exec("UPDATE outbox SET created_at = created_at + ?", time.Hour.Microseconds())
	require.NoError(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	require.ErrorIs(t, s.Ledger.AwaitDelivery(ctx, campaign, store.CampaignView), context.DeadlineExceeded)
}
