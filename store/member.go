package store

import (
	"context"
	"net/url"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// ShardID identifies an authoritative shard or a view shard. It is unique across both tiers.
type ShardID int32

// Membership is the identity that a shard's database is expected to have.
type Membership struct {
	Deployment string
	ID         ShardID
	Name       string
	// Claim, if set, allows the database to be empty. It is then initialised as this shard, and owns these buckets.
	Claim *fitness.BucketSet
	// Used is set for a member that has been initialised before. A shard's file must then exist, and a view shard needs a
	// refill if its database is empty.
	Used bool
	// Catalog, if set, is compared with a shard before the shard's first use, and the shard's writes keep marks of its ids.
	Catalog *Catalog
}

// ErrNotOwner means that the shard does not own the requested rows. The caller's shard map is stale, or the rows are
// moving.
var ErrNotOwner = apperr.Errorf(apperr.Unavailable, "BUCKET_MOVING", "the record is moving to another shard")

// ErrFenced means that the database has already seen a newer shard map or move than the caller's.
var ErrFenced = apperr.Errorf(apperr.Unavailable, "MOVE_OVERTAKEN", "the move was overtaken by a newer shard map, and starts again")

// The roles that a database can have. A role is also the prefix of its state and migration tables.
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
	base() *member
}

// member is the part that Shard and View share: an identity, and a state row that says which rows the database owns.
//
// The state row has a readers-writer lock, the state lock. Every write takes it in shared mode and then checks
// ownership. A change of ownership or of write rules takes it exclusively, and so waits for the writes in progress.
type member struct {
	*database
	membership                 Membership
	stateTable, changeLogTable table
	lockID                     int
	location                   string
	// marked has marks that the database is known to have.
	marked *risingMarks
}

func openMember(role string, lockID int, dsn string, membership Membership) (*member, error) {
	m := &member{
		membership: membership, lockID: lockID, location: locationOf(dsn), marked: &risingMarks{},
		stateTable:     newTable(role+"_state", 1, "singleton, deployment, shard_id, map_version, owned, moving"),
		changeLogTable: newTable(role+"_changes", 0, "destination, card_id"),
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

func (m *member) base() *member { return m }

func (m *member) checkIdentity(ctx context.Context, tx session) error {
	var deployment string
	var id ShardID
	found, err := tx.queryRow(ctx, []any{&deployment, &id}, "SELECT deployment, shard_id FROM "+m.stateTable.name+" WHERE singleton = 1")
	var problem string
	switch {
	case err != nil:
		return err
	case !found && m.membership.Claim != nil:
		state := []any{1, m.membership.Deployment, m.ID(), 0, m.membership.Claim[:], new(rowSet).encode()}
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
