package reshard

import (
	"context"
	"errors"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

const (
	// nearlyCaughtUp ends the catch-up rounds: writes are paused once a round finds fewer changes than this. The pause
	// then copies only the changes made during that short last round, however large the buckets are.
	nearlyCaughtUp = 50
	// unpauseTimeout limits the attempt to end the pause after a move has failed or was cancelled.
	unpauseTimeout = 5 * time.Second
)

// mover carries out one move. The shard map in the catalog is the only record of its progress, and the change to the
// Switched phase is its commit point. It is therefore safe for a mover to die after any step, or to resume long after
// another mover has replaced it.
type mover struct {
	router *shardrouter.Router
	// shardMap starts as the map that the move was planned on. Each step that changes the map updates it.
	shardMap *shardrouter.Map
	move     store.Move

	transfer *store.Transfer
	// rows counts the rows that were copied. pause is how long writes were paused, from pausedAt.
	rows     int64
	pausedAt time.Time
	pause    time.Duration
}

func (mv *mover) steps() []func(context.Context) error {
	return []func(context.Context) error{
		mv.begin, mv.copy, mv.catchUp, mv.declarePause, mv.stopSource, mv.copyLastChanges, mv.commit, mv.startTarget, mv.cleanUp,
	}
}

func (mv *mover) run(ctx context.Context) error {
	for _, step := range mv.steps() {
		if err := step(ctx); err != nil {
			mv.unpause(ctx)
			return err
		}
	}
	return nil
}

// begin records the move in the shard map, unless the map has changed since the move was planned.
func (mv *mover) begin(ctx context.Context) error {
	mv.move.Epoch, mv.move.Phase = mv.shardMap.Version+1, store.Copying
	err := mv.changeMap(ctx, func(m *store.ShardMap) error {
		if m.Version+1 != mv.move.Epoch || m.Move != nil {
			return store.ErrFenced
		}
		if campaign := mv.move.Campaign; campaign != 0 {
			if m.Views.Spreads == nil {
				m.Views.Spreads = map[fitness.CampaignID][store.CampaignParts]store.ShardID{}
			}
			m.Views.Spreads[campaign] = m.Views.PartOwners(campaign)
		}
		m.Move = new(mv.move)
		return nil
	})
	if err != nil {
		mv.move.Epoch = 0 // the epoch may belong to another mover's move, which unpause must not undo
		return err
	}
	mv.transfer = store.NewTransfer(mv.shardMap.ShardMap, mv.shardMap.Member(mv.move.From), mv.shardMap.Member(mv.move.To))
	return applyMap(ctx, mv.router, mv.shardMap, mv.move.To, mv.move.From)
}

func (mv *mover) copy(ctx context.Context) (err error) {
	mv.rows, err = mv.transfer.CopyAll(ctx)
	return err
}

func (mv *mover) catchUp(ctx context.Context) error {
	for {
		if changes, err := mv.transfer.CatchUp(ctx); err != nil || changes < nearlyCaughtUp {
			return err
		}
	}
}

func (mv *mover) declarePause(ctx context.Context) error {
	return mv.advancePhase(ctx, store.Copying, store.Paused, func(*store.ShardMap) {})
}

func (mv *mover) stopSource(ctx context.Context) error {
	mv.pausedAt = time.Now()
	return applyMap(ctx, mv.router, mv.shardMap, mv.move.From)
}

func (mv *mover) copyLastChanges(ctx context.Context) error { return mv.transfer.Finish(ctx) }

// commit makes the target the owner of the moved buckets, or of the moved parts of a spread campaign.
func (mv *mover) commit(ctx context.Context) error {
	return mv.advancePhase(ctx, store.Paused, store.Switched, func(m *store.ShardMap) {
		tier := m.TierOf(mv.move.To)
		parts := tier.Spreads[mv.move.Campaign]
		owners := tier.Owners[:]
		if mv.move.Campaign != 0 {
			owners = parts[:]
		}
		for _, unit := range mv.move.Units {
			owners[unit] = mv.move.To
		}
		if mv.move.Campaign != 0 {
			tier.Spreads[mv.move.Campaign] = parts
		}
	})
}

func (mv *mover) startTarget(ctx context.Context) error {
	err := applyMap(ctx, mv.router, mv.shardMap, mv.move.To)
	mv.pause = time.Since(mv.pausedAt)
	return err
}

func (mv *mover) cleanUp(ctx context.Context) error {
	return cleanUpMove(ctx, mv.router, mv.move.Epoch)
}

// unpause ends the write pause of a failed move, so that clients do not have to wait for another server to end it.
func (mv *mover) unpause(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), unpauseTimeout)
	defer cancel()
	if m, err := mv.router.Undo(ctx, mv.move.Epoch); err == nil && m.Move != nil && m.Move.Epoch == mv.move.Epoch {
		// If this fails, the next call that needs the rows applies the map.
		_ = applyMap(ctx, mv.router, m, currentOwner(m.Move))
	}
}

// advancePhase moves from one phase to the next, and applies change to the map in the same transaction.
func (mv *mover) advancePhase(ctx context.Context, from, to store.Phase, change func(*store.ShardMap)) error {
	return mv.changeMap(ctx, func(m *store.ShardMap) error {
		if m.Move == nil || m.Move.Epoch != mv.move.Epoch || m.Move.Phase != from {
			return store.ErrFenced
		}
		m.Move.Phase, mv.move.Phase = to, to
		change(m)
		return nil
	})
}

// changeMap changes the shard map and reloads it. It fails if the reloaded map no longer shows this move in this phase.
func (mv *mover) changeMap(ctx context.Context, change func(*store.ShardMap) error) error {
	m, err := mv.router.Change(ctx, change)
	if err != nil {
		return err
	}
	if m.Move == nil || m.Move.Epoch != mv.move.Epoch || m.Move.Phase != mv.move.Phase {
		return store.ErrFenced
	}
	mv.shardMap = m
	return nil
}

// currentOwner returns the member that should own a move's rows: the target after the switch, and otherwise the source.
func currentOwner(move *store.Move) store.ShardID {
	if move.Phase == store.Switched {
		return move.To
	}
	return move.From
}

// applyMap makes each member, in order, adopt a shard map.
func applyMap(ctx context.Context, router *shardrouter.Router, m *shardrouter.Map, members ...store.ShardID) error {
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
