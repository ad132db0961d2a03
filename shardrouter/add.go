package shardrouter

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// maxMembers limits the size of a tier, so that each member has enough buckets for an even balance.
const maxMembers = 128

// Add adds an empty database to the map as a shard, a view shard or both. It owns no buckets until some are moved to
// it.
func (r *Router) Add(ctx context.Context, db Database, asShard, asView bool) error {
	if path, embedded := strings.CutPrefix(db.DSN, "sqlite:"); embedded && !filepath.IsAbs(path) {
		return apperr.InvalidField("dsn", "a SQLite file needs an absolute path")
	}
	m, err := r.Reload(ctx)
	if err != nil {
		return err
	}
	if err := r.checkName(m.ShardMap, db, asShard, asView); err != nil {
		return err
	}
	if err := store.CheckVacant(ctx, db.DSN, r.catalog.Deployment()); err != nil {
		return err
	}

	// Write the ids to the database before adding it to the map, so that no server sees it uninitialised. If the
	// process crashes between the two steps, a retry chooses the same ids.
	first := nextID(m.ShardMap)
	shard := store.Member{ID: first, Name: db.Name, DSN: db.DSN, Claimed: true}
	view := store.Member{ID: first + 1, Name: db.Name, DSN: db.DSN, Claimed: true}
	if asShard {
		err = claimDatabase(ctx, r.catalog, shard, store.OpenShard)
	}
	if asView && err == nil {
		err = claimDatabase(ctx, r.catalog, view, store.OpenView)
	}
	if err != nil {
		return err
	}
	_, err = r.Change(ctx, func(m *store.ShardMap) error {
		if nextID(m) != first {
			return apperr.Errorf(apperr.Conflict, "SHARD_MAP_CHANGED", "another shard was added meanwhile; empty the database, and try again")
		}
		if asShard {
			m.Shards.Members = append(m.Shards.Members, shard)
		}
		if asView {
			m.Views.Members = append(m.Views.Members, view)
		}
		return nil
	})
	return err
}

func nextID(m *store.ShardMap) (next store.ShardID) {
	for _, member := range slices.Concat(m.Shards.Members, m.Shards.Retired, m.Views.Members, m.Views.Retired) {
		next = max(next, member.ID+1)
	}
	return next
}

// checkName refuses a name that belongs to another database, because the configuration overrides DSNs by name. It also
// refuses to add to a full tier.
func (r *Router) checkName(m *store.ShardMap, db Database, asShard, asView bool) error {
	for _, target := range []struct {
		tier       *store.Tier
		configured []Database
		adding     bool
	}{{&m.Shards, r.shards, asShard}, {&m.Views, r.views, asView}} {
		member, present := target.tier.Named(db.Name)
		member.Name = db.Name
		retired := slices.ContainsFunc(target.tier.Retired, func(m store.Member) bool { return m.Name == db.Name })
		switch dsn := dsnOf(member, target.configured); {
		case target.adding && (present || retired), dsn != "" && dsn != db.DSN:
			return apperr.Errorf(apperr.Exists, "SHARD_EXISTS", "the name %q is taken, by a present or a former shard", db.Name)
		case target.adding && len(target.tier.Members) >= maxMembers:
			return apperr.Errorf(apperr.Exhausted, apperr.ReasonLimit, "a deployment can have at most %d shards and %[1]d view shards", maxMembers)
		}
	}
	return nil
}

// claimDatabase creates a new member's tables, and writes its identity to them.
func claimDatabase[T store.MemberDB](ctx context.Context, catalog *store.Catalog, member store.Member, open func(string, store.Membership) (T, error)) error {
	db, err := open(member.DSN, store.Membership{Deployment: catalog.Deployment(), ID: member.ID, Name: member.Name, Claim: &fitness.BucketSet{}})
	if err != nil {
		return err
	}
	defer db.Close()
	err = db.Prepare(ctx)
	if err != nil && apperr.ReasonOf(err) == "" { // show the engine's message, which names any missing privilege
		return apperr.Errorf(apperr.Precondition, "DATABASE_UNUSABLE", "cannot create the tables: %v", err)
	}
	return err
}
