package reconcile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/platform/datadir"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func TestReshardingCausesNoDifferences(t *testing.T) {
	t.Parallel()
	f := newFixture(t, apptest.Config(t, testenv.SQLite), 60)
	added := testenv.SQLite.NewDatabase(t)
	f.MustRun(t, "shard", "add", "added", "--dsn", added)
	f.cfg.Shards = []config.Database{{Name: "added", DSN: added}}
	moved := make(chan struct{})
	go func() {
		defer close(moved)
		for _, args := range [][]string{{"shard", "rebalance"}, {"shard", "spread", "--campaign", f.campaignArg(), "--views", "2"}} {
			_, stderr, exit := f.Command(t, f.cfg.AdminToken, args...)
			assert.Zero(t, exit, stderr)
		}
	}()
	defer func() { <-moved }()
	for moving := true; moving; {
		select {
		case <-moved:
			moving = false
		default:
		}
		outcome, found := f.reconcile(t, false)
		require.Empty(t, found)
		require.EqualValues(t, 60, outcome.GetScorecards())
	}

	// A leftover row on a view shard that does not own it is not a difference. It also does not hide that
	// the owner's row is missing.
	var want []string
	for _, id := range f.ids {
		if f.Router.Map().View(store.CampaignView, id).Name() == "added" && want == nil {
			f.remove(t, store.CampaignView, id)
			want = everyResult(store.CampaignView, "missing", f.card(t, id))
			execute(t, f.cfg.EmbeddedDSN(datadir.ViewsFile), "REPLACE INTO campaign_view VALUES (%d, 9, 'junk', 1, 1, 1, '', '')", id)
		}
	}
	require.NotEmpty(t, want)
	outcome, found := f.reconcile(t, true)
	assert.Equal(t, want, found)
	assert.Zero(t, outcome.GetLeft())
}
