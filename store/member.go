package store

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/fitledger/fitledger/internal/fitness"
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
var ErrNotOwner = fitness.Errorf(fitness.Unavailable, "BUCKET_MOVING", "the record is moving to another shard")

// member is what shards and views have in common: an identity, and a gate.
//
// Every write passes the gate, shared, and reads there which buckets the shard
// owns. Whoever changes that takes the gate exclusively, and so waits for the
// writes in flight.
type member struct {
	*database
	membership Membership
	stateTable table
	gate       int
}

func openMember(role string, gate int, dsn string, membership Membership) (*member, error) {
	m := &member{membership: membership, gate: gate, stateTable: newTable(role+"_state", 1, "singleton, deployment, shard_id, owned")}
	var err error
	m.database, err = openDatabase(role+" "+membership.Name, role, dsn, m.checkIdentity)
	return m, err
}

// ID returns the shard's id.
func (m *member) ID() ShardID { return m.membership.ID }

// Name returns the name that the operator gave the shard.
func (m *member) Name() string { return m.membership.Name }

func (m *member) checkIdentity(ctx context.Context, tx session) error {
	var deployment string
	var id ShardID
	found, err := tx.row(ctx, []any{&deployment, &id}, "SELECT deployment, shard_id FROM "+m.stateTable.name+" WHERE singleton = 1")
	problem := ""
	switch {
	case err != nil:
		return err
	case !found && m.membership.Claim != nil:
		return retryOnDuplicate(tx.insert(ctx, m.stateTable, []any{1, m.membership.Deployment, m.ID(), m.membership.Claim[:]}))
	case !found:
		problem = "an empty database"
	case deployment != m.membership.Deployment:
		problem = "a database of another deployment"
	case id != m.ID():
		problem = "the database of another " + m.role
	default:
		return nil
	}
	return fitness.Errorf(fitness.Precondition, "WRONG_DATABASE", "the DSN of %s points at %s", m.name, problem)
}

// passGate holds the gate until the transaction ends, and returns the owned buckets.
func (m *member) passGate(ctx context.Context, tx session, exclusive bool) (fitness.BucketSet, error) {
	if statement := m.lockGate(m.gate, exclusive); statement != "" {
		if err := tx.run(ctx, statement); err != nil {
			return fitness.BucketSet{}, err
		}
	}
	if exclusive {
		return m.readOwned(ctx, tx, m.forUpdate)
	}
	return m.readOwned(ctx, tx, m.forShare)
}

// Owned returns the buckets that the shard owns now.
func (m *member) Owned(ctx context.Context) (fitness.BucketSet, error) {
	return m.readOwned(ctx, m.read(), "")
}

func (m *member) readOwned(ctx context.Context, s session, locking string) (owned fitness.BucketSet, err error) {
	var bits []byte
	found, err := s.row(ctx, []any{&bits}, "SELECT owned FROM "+m.stateTable.name+" WHERE singleton = 1"+locking)
	if err == nil && !found {
		err = fmt.Errorf("%s has lost its %s row", m.name, m.stateTable.name)
	}
	copy(owned[:], bits)
	return owned, err
}

// ChangeOwned changes which buckets the shard owns, once the writes in flight have ended.
func (m *member) ChangeOwned(ctx context.Context, change func(*fitness.BucketSet)) error {
	return m.transact(ctx, func(ctx context.Context, tx session) error {
		owned, err := m.passGate(ctx, tx, true)
		if err != nil {
			return err
		}
		change(&owned)
		return tx.run(ctx, "UPDATE "+m.stateTable.name+" SET owned = ? WHERE singleton = 1", owned[:])
	})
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
