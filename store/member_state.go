package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// memberState is what one version of the shard map says about one member.
type memberState struct {
	version int64
	// moving is the set of rows that the member is sending or receiving in the current move.
	owned, moving rowSet
}

// lockState takes the state lock and reads the state. The lock is held until the transaction ends.
func (m *member) lockState(ctx context.Context, tx session, exclusive bool) (memberState, error) {
	if err := m.takeAdvisoryLock(ctx, tx, exclusive); err != nil {
		return memberState{}, err
	}
	if exclusive {
		return m.readState(ctx, tx, m.forUpdate)
	}
	return m.readState(ctx, tx, m.forShare)
}

// takeAdvisoryLock takes the state lock on an engine where locking the state row is not enough.
func (m *member) takeAdvisoryLock(ctx context.Context, tx session, exclusive bool) error {
	if statement := m.advisoryLock(m.lockID, exclusive); statement != "" {
		return tx.run(ctx, statement)
	}
	return nil
}

// Owned returns the buckets that the shard owns now.
func (m *member) Owned(ctx context.Context) (fitness.BucketSet, error) {
	state, err := m.readState(ctx, m.read(), "")
	return state.owned.buckets, err
}

func (m *member) readState(ctx context.Context, s session, locking string) (state memberState, err error) {
	found, err := s.queryRow(ctx, []any{&state.version, &state.owned, &state.moving},
		"SELECT map_version, owned, moving FROM "+m.stateTable.name+" WHERE singleton = 1"+locking)
	if err == nil && !found {
		err = m.errStateLost()
	}
	return state, err
}

var errNoStateRow = errors.New("the state row is lost")

func (m *member) errStateLost() error {
	return fmt.Errorf("%s: %w", m.name, errNoStateRow)
}

// Lags reports whether the member has an older shard map and, as a result, refuses rows that shardMap assigns to it.
func (m *member) Lags(ctx context.Context, shardMap *ShardMap) (bool, error) {
	state, err := m.readState(ctx, m.read(), "")
	return err == nil && state.version < shardMap.Version && !state.owned.includes(shardMap.stateOf(m.ID()).owned), err
}

// Follow applies a shard map to the member: it waits for the writes in progress, and then updates which rows the member
// owns. Any server may call it at any time. A member that already has a newer map returns ErrFenced.
func (m *member) Follow(ctx context.Context, shardMap *ShardMap) error {
	next := shardMap.stateOf(m.ID())
	// The update is a single statement, so that a server that freezes cannot keep the state lock.
	update := "UPDATE " + m.stateTable.name + " SET map_version = ?, owned = ?, moving = ? WHERE singleton = 1 AND map_version = ?"
	if lock := m.advisoryLock(m.lockID, true); lock != "" {
		update += " AND (SELECT COUNT(*) FROM (" + lock + ") AS state_lock) = 1"
	}
	for {
		state, err := m.readState(ctx, m.read(), "")
		switch {
		case err != nil || state.version == next.version:
			return err
		case state.version > next.version:
			return ErrFenced
		case m.role == shardRole && !state.ownsOrReceives(next.owned.buckets):
			return apperr.Errorf(apperr.Precondition, "SHARD_TOO_OLD",
				"%s never received buckets that the catalog says it owns; restore both from the same backup", m.name)
		}
		changed, err := m.write().exec(ctx, update, next.version, next.owned.encode(), next.moving.encode(), state.version)
		if changed == 1 || (err != nil && !errors.Is(err, errRetry)) {
			return err
		}
	}
}

// ownsOrReceives reports whether the member owns each of these buckets or is receiving it in a move.
func (s *memberState) ownsOrReceives(buckets fitness.BucketSet) bool {
	for i := range buckets {
		if buckets[i]&^(s.owned.buckets[i]|s.moving.buckets[i]) != 0 {
			return false
		}
	}
	return true
}

// logChanges adds the scorecards that are moving to the change log, so that the move copies them again. Every
// transaction that changes a scorecard's rows must call it, with the state that lockState returned.
func (m *member) logChanges(ctx context.Context, tx session, state memberState, d Destination, ids []fitness.CardID) error {
	var rows [][]any
	for _, id := range ids {
		if state.moving.has(d, id) {
			rows = append(rows, []any{d, id})
		}
	}
	return tx.insert(ctx, m.changeLogTable, rows...)
}
