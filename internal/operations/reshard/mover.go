package reshard

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

const (
	// nearlyCaughtUp is how few changes a round must find for the pause to begin. The pause
	// copies only those that come in during that last, short round, however large the buckets are.
	nearlyCaughtUp = 50
	// releaseTimeout bounds the last work of a mover that fails or is stopped.
	releaseTimeout = 5 * time.Second
)

// mover carries out one move. The map in the catalog is the only record of how far it has come, and the change
// to Switched is its commit point. So it may stop for good after any step, or go on long after it was replaced.
type mover struct {
	router *shardrouter.Router
	// m is the map that the move was planned on, and then the one that the last step made.
	m    *shardrouter.Map
	move store.Move

	transfer *store.Transfer
	rows     int64
	paused   time.Time
	pause    time.Duration
}

func (v *mover) steps() []func(context.Context) error {
	return []func(context.Context) error{v.begin, v.copy, v.catchUp, v.declarePause, v.stopSource, v.finish, v.commit, v.startTarget, v.clean}
}

func (v *mover) run(ctx context.Context) error {
	for _, step := range v.steps() {
		if err := step(ctx); err != nil {
			v.release(ctx)
			return err
		}
	}
	return nil
}

func (v *mover) begin(ctx context.Context) error {
	v.move.Epoch, v.move.Phase = v.m.Version+1, store.Copying
	err := v.change(ctx, func(m *store.ShardMap) error {
		if m.Version+1 != v.move.Epoch || m.Move != nil {
			return store.ErrFenced
		}
		if campaign := v.move.Campaign; campaign != 0 {
			if m.Views.Spreads == nil {
				m.Views.Spreads = map[fitness.CampaignID][store.CampaignParts]store.ShardID{}
			}
			m.Views.Spreads[campaign] = m.Views.PartOwners(campaign)
		}
		m.Move = new(v.move)
		return nil
	})
	if err != nil {
		v.move.Epoch = 0 // another mover may have that number
		return err
	}
	v.transfer = store.NewTransfer(v.m.ShardMap, v.m.Member(v.move.From), v.m.Member(v.move.To))
	return follow(ctx, v.router, v.m, v.move.To, v.move.From)
}

func (v *mover) copy(ctx context.Context) (err error) {
	v.rows, err = v.transfer.CopyAll(ctx)
	return err
}

func (v *mover) catchUp(ctx context.Context) error {
	for {
		if changes, err := v.transfer.CatchUp(ctx); err != nil || changes < nearlyCaughtUp {
			return err
		}
	}
}

func (v *mover) declarePause(ctx context.Context) error {
	return v.advance(ctx, store.Copying, store.Paused, func(*store.ShardMap) {})
}

func (v *mover) stopSource(ctx context.Context) error {
	v.paused = time.Now()
	return follow(ctx, v.router, v.m, v.move.From)
}

func (v *mover) finish(ctx context.Context) error { return v.transfer.Finish(ctx) }

func (v *mover) commit(ctx context.Context) error {
	return v.advance(ctx, store.Paused, store.Switched, func(m *store.ShardMap) {
		tier := m.TierOf(v.move.To)
		parts := tier.Spreads[v.move.Campaign]
		owners := tier.Owners[:]
		if v.move.Campaign != 0 {
			owners = parts[:]
		}
		for _, unit := range v.move.Units {
			owners[unit] = v.move.To
		}
		if v.move.Campaign != 0 {
			tier.Spreads[v.move.Campaign] = parts
		}
	})
}

func (v *mover) startTarget(ctx context.Context) error {
	err := follow(ctx, v.router, v.m, v.move.To)
	v.pause = time.Since(v.paused)
	return err
}

func (v *mover) clean(ctx context.Context) error { return settle(ctx, v.router, v.move.Epoch) }

// release ends the pause of a move that has failed, so that clients need not wait for another server to do so.
func (v *mover) release(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseTimeout)
	defer cancel()
	if m, err := v.router.Undo(ctx, v.move.Epoch); err == nil && m.Move != nil && m.Move.Epoch == v.move.Epoch {
		_ = follow(ctx, v.router, m, winner(m.Move)) // whoever needs the rows next does it otherwise
	}
}

func (v *mover) advance(ctx context.Context, from, to store.Phase, change func(*store.ShardMap)) error {
	return v.change(ctx, func(m *store.ShardMap) error {
		if m.Move == nil || m.Move.Epoch != v.move.Epoch || m.Move.Phase != from {
			return store.ErrFenced
		}
		m.Move.Phase, v.move.Phase = to, to
		change(m)
		return nil
	})
}

// change changes the map, and fails unless the one that it then reads still has the move as this mover left it.
func (v *mover) change(ctx context.Context, change func(*store.ShardMap) error) error {
	m, err := v.router.Change(ctx, change)
	if err != nil {
		return err
	}
	if m.Move == nil || m.Move.Epoch != v.move.Epoch || m.Move.Phase != v.move.Phase {
		return store.ErrFenced
	}
	v.m = m
	return nil
}

func winner(move *store.Move) store.ShardID {
	if move.Phase == store.Switched {
		return move.To
	}
	return move.From
}

// settle takes the move of that epoch off the map: it undoes it unless it has switched, and deletes the spare rows.
func settle(ctx context.Context, router *shardrouter.Router, epoch int64) error {
	m, err := router.Undo(ctx, epoch)
	if err != nil || m.Move == nil || m.Move.Epoch != epoch {
		return err
	}
	if err := follow(ctx, router, m, winner(m.Move), m.Move.From, m.Move.To); err != nil {
		return err
	}
	if err := store.NewTransfer(m.ShardMap, m.Member(m.Move.From), m.Member(m.Move.To)).Clean(ctx); err != nil {
		return err
	}
	_, err = router.Change(ctx, func(m *store.ShardMap) error {
		if m.Move != nil && m.Move.Epoch == epoch {
			m.Move = nil
			// A campaign that is all where its bucket is, is an ordinary one.
			maps.DeleteFunc(m.Views.Spreads, func(campaign fitness.CampaignID, owners [store.CampaignParts]store.ShardID) bool {
				return count(owners[:])[m.Views.Home(campaign)] == len(owners)
			})
		}
		return nil
	})
	return err
}

// follow has members follow a map, in turn.
func follow(ctx context.Context, router *shardrouter.Router, m *shardrouter.Map, members ...store.ShardID) error {
	for _, id := range members {
		err := m.Member(id).Follow(ctx, m.ShardMap)
		if errors.Is(err, store.ErrFenced) {
			if newest, reloadErr := router.Reload(ctx); reloadErr == nil && newest.Version == m.Version {
				return apperr.Errorf(apperr.Precondition, "CATALOG_TOO_OLD",
					"%q follows a newer shard map than the catalog has; restore both from the same backup", m.Member(id).Name())
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
