package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// ShardID names an authoritative shard or a view shard. No two share one.
type ShardID int32

// Membership says which shard a database must be.
type Membership struct {
	Deployment string
	ID         ShardID
	Name       string
	// Claim, when set, lets an empty database become this shard, owning these buckets.
	Claim *fitness.BucketSet
}

// ErrNotOwner means that the shard map is stale: the shard no longer owns the bucket, or not yet.
var ErrNotOwner = apperr.Errorf(apperr.Unavailable, "BUCKET_MOVING", "the record is moving to another shard")

// ErrFenced means that a later map or move has overtaken the caller's.
var ErrFenced = apperr.Errorf(apperr.Unavailable, "MOVE_OVERTAKEN", "the move was overtaken by a newer shard map, and starts again")

// The roles that a database can have. Each is the prefix of some of its tables.
const (
	shardRole   = "shard"
	viewRole    = "view"
	catalogRole = "catalog"
)

// MemberDB is a *Shard or a *View.
type MemberDB interface {
	ID() ShardID
	Name() string
	Location() string
	Prepare(ctx context.Context) error
	Lags(ctx context.Context, m *ShardMap) (bool, error)
	Follow(ctx context.Context, m *ShardMap) error
	Close() error
	common() *member
}

// member is what shards and views have in common: an identity, and a gate.
//
// Every write passes the gate, shared, and reads there which buckets the shard
// owns. Whoever changes that takes the gate exclusively, and so waits for the
// writes in flight.
type member struct {
	*database
	membership               Membership
	stateTable, changesTable table
	gate                     int
	location                 string
}

func openMember(role string, gate int, dsn string, membership Membership) (*member, error) {
	m := &member{
		membership: membership, gate: gate, location: locationOf(dsn),
		stateTable:   newTable(role+"_state", 1, "singleton, deployment, shard_id, map_version, owned, moving"),
		changesTable: newTable(role+"_changes", 0, "destination, card_id"),
	}
	var err error
	m.database, err = openDatabase(role+" "+membership.Name, role, dsn, m.checkIdentity)
	return m, err
}

// ID returns the shard's id.
func (m *member) ID() ShardID { return m.membership.ID }

// Name returns the name that the operator gave the shard.
func (m *member) Name() string { return m.membership.Name }

// Location returns the DSN without its user, password and options.
func (m *member) Location() string { return m.location }

func locationOf(dsn string) string {
	if strings.HasPrefix(dsn, "sqlite:") {
		return dsn
	}
	address, err := url.Parse(dsn)
	if err != nil {
		return ""
	}
	return (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}).String()
}

func (m *member) common() *member { return m }

func (m *member) checkIdentity(ctx context.Context, tx session) error {
	var deployment string
	var id ShardID
	found, err := tx.row(ctx, []any{&deployment, &id}, "SELECT deployment, shard_id FROM "+m.stateTable.name+" WHERE singleton = 1")
	var problem string
	switch {
	case err != nil:
		return err
	case !found && m.membership.Claim != nil:
		state := []any{1, m.membership.Deployment, m.ID(), 0, m.membership.Claim[:], new(holding).encode()}
		return retryOnDuplicate(tx.insert(ctx, m.stateTable, state))
	case !found:
		problem = "an empty database"
	case deployment != m.membership.Deployment:
		problem = "a database of another deployment"
	case id != m.ID():
		problem = "the database of another " + m.role
	default:
		return nil
	}
	return apperr.Errorf(apperr.Precondition, "WRONG_DATABASE", "the DSN of %s points at %s", m.name, problem)
}

// memberState is a member's share of one version of the map.
type memberState struct {
	version int64
	// moving is what the member is giving or getting in the move under way.
	owned, moving holding
}

// passGate holds the gate until the transaction ends.
func (m *member) passGate(ctx context.Context, tx session, exclusive bool) (memberState, error) {
	if statement := m.lockGate(m.gate, exclusive); statement != "" {
		if err := tx.run(ctx, statement); err != nil {
			return memberState{}, err
		}
	}
	if exclusive {
		return m.readState(ctx, tx, m.forUpdate)
	}
	return m.readState(ctx, tx, m.forShare)
}

// Owned returns the buckets that the shard owns now.
func (m *member) Owned(ctx context.Context) (fitness.BucketSet, error) {
	state, err := m.readState(ctx, m.read(), "")
	return state.owned.buckets, err
}

func (m *member) readState(ctx context.Context, s session, locking string) (state memberState, err error) {
	found, err := s.row(ctx, []any{&state.version, &state.owned, &state.moving},
		"SELECT map_version, owned, moving FROM "+m.stateTable.name+" WHERE singleton = 1"+locking)
	if err == nil && !found {
		err = fmt.Errorf("%s has lost its %s row", m.name, m.stateTable.name)
	}
	return state, err
}

// Lags reports whether the member refuses rows that a map gives it, because it follows an older one.
func (m *member) Lags(ctx context.Context, shardMap *ShardMap) (bool, error) {
	state, err := m.readState(ctx, m.read(), "")
	return err == nil && state.version < shardMap.Version && !state.owned.covers(shardMap.stateOf(m.ID()).owned), err
}

// Follow makes the member own what a map gives it, once the writes in flight have ended.
// It is safe for anyone at any time: a member that follows a newer map answers ErrFenced.
func (m *member) Follow(ctx context.Context, shardMap *ShardMap) error {
	next := shardMap.stateOf(m.ID())
	// One statement, so that a server that freezes cannot be left holding the gate.
	update := "UPDATE " + m.stateTable.name + " SET map_version = ?, owned = ?, moving = ? WHERE singleton = 1 AND map_version = ?"
	if lock := m.lockGate(m.gate, true); lock != "" {
		update += " AND (SELECT COUNT(*) FROM (" + lock + ") AS gate) = 1"
	}
	for {
		state, err := m.readState(ctx, m.read(), "")
		switch {
		case err != nil || state.version == next.version:
			return err
		case state.version > next.version:
			return ErrFenced
		case m.role == shardRole && !state.expects(next.owned.buckets):
			return apperr.Errorf(apperr.Precondition, "SHARD_TOO_OLD",
				"%s never received buckets that the catalog says it owns; restore both from the same backup", m.name)
		}
		changed, err := m.write().exec(ctx, update, next.version, next.owned.encode(), next.moving.encode(), state.version)
		if changed == 1 || (err != nil && !errors.Is(err, errRetry)) {
			return err
		}
	}
}

// expects reports whether the member has, or was being sent, all of these buckets.
func (s *memberState) expects(buckets fitness.BucketSet) bool {
	for i := range buckets {
		if buckets[i]&^(s.owned.buckets[i]|s.moving.buckets[i]) != 0 {
			return false
		}
	}
	return true
}

// noteChanges tells the mover which of these scorecards it must copy again. Every transaction
// that changes a scorecard's rows calls it, with the state that it found at the gate.
func (m *member) noteChanges(ctx context.Context, tx session, state memberState, d Destination, ids []fitness.CardID) error {
	var rows [][]any
	for _, id := range ids {
		if state.moving.has(d, id) {
			rows = append(rows, []any{d, id})
		}
	}
	return tx.insert(ctx, m.changesTable, rows...)
}

// queryCards returns the scorecards of a query that selects only their bodies.
func queryCards(ctx context.Context, s session, query string, args ...any) ([]fitness.Scorecard, error) {
	var cards []fitness.Scorecard
	var body sql.RawBytes
	err := s.each(ctx, []any{&body}, func() error {
		card, err := fitness.DecodeCard(body)
		cards = append(cards, card)
		return err
	}, query, args...)
	return cards, err
}

func encodeCard(card *fitness.Scorecard) []byte {
	const usualSize = 320
	return fitness.AppendCard(make([]byte, 0, usualSize), card)
}
