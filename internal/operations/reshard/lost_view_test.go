package reshard

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

func TestAMoveNeverSwitchesToAViewShardThatLostItsCopy(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	d := newDeployment(t, testenv.SQLite, testenv.SQLite, testenv.SQLite, 30)
	d.write()
	db := shardrouter.Database{Name: "views", DSN: testenv.SQLite.NewDatabase(t)}
	require.NoError(t, d.moverRouter.Add(ctx, db, false, true))
	target := d.moverRouter.Map().AllViews()[2]
	mv := d.nextMover(&jobGoal{Tier: pb.ShardTier_SHARD_TIER_VIEWS, Shard: "old"})
	mv.move.To = target.ID()
	require.NoError(t, mv.begin(ctx))
	require.NoError(t, mv.copy(ctx))

	require.NoError(t, os.Remove(strings.TrimPrefix(db.DSN, "sqlite:")))
	target, err := d.moverRouter.MendView(ctx, target)
	require.NoError(t, err)
	m := d.moverRouter.Map()
	transfer := store.NewTransfer(m.ShardMap, m.Member(mv.move.From), target)
	_, err = transfer.CopyAll(ctx)
	assert.Equal(t, "VIEW_REFILLING", apperr.ReasonOf(err))
	assert.Equal(t, "VIEW_REFILLING", apperr.ReasonOf(transfer.Finish(ctx)))

	// The refill could end before the mover looks again, so it undoes the move.
	_, err = d.moverRouter.PrepareRefill(ctx, target)
	require.NoError(t, err)
	assert.ErrorIs(t, mv.declarePause(ctx), store.ErrFenced)
	d.checkReads()
}
