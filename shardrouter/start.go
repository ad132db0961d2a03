package shardrouter

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// start loads or creates the map, checks each database, and marks the newly initialised members as claimed.
func (r *Router) start(ctx context.Context) error {
	m, err := r.Reload(ctx)
	if err != nil {
		return err
	}
	if m.Version == 0 {
		if err := r.catalog.ChangeShardMap(ctx, r.createFirstMap); err != nil {
			return err
		}
		if m, err = r.Reload(ctx); err != nil {
			return err
		}
	}
	if err := errors.Join(checkKnown("shard", r.shards, &m.Shards), checkKnown("view", r.views, &m.Views)); err != nil {
		return err
	}

	unclaimed := map[store.ShardID]bool{}
	for _, member := range slices.Concat(m.Shards.Members, m.Views.Members) {
		if !member.Claimed {
			unclaimed[member.ID] = true
		}
	}
	var checks errgroup.Group
	for _, db := range m.databases() {
		checks.Go(func() error {
			err := r.prepare(ctx, db, m, unclaimed[db.ID()])
			if apperr.IsKind(err, apperr.Unavailable) && !unclaimed[db.ID()] {
				slog.WarnContext(ctx, "starting without a database", "error", err)
				return nil
			}
			return err
		})
	}
	if err := checks.Wait(); err != nil || len(unclaimed) == 0 {
		return err
	}
	return r.catalog.ChangeShardMap(ctx, func(m *store.ShardMap) error {
		for _, members := range [][]store.Member{m.Shards.Members, m.Views.Members} {
			for i := range members {
				members[i].Claimed = members[i].Claimed || unclaimed[members[i].ID]
			}
		}
		return nil
	})
}

// prepare checks a database and applies the map to it. A view shard that was lost is mended first.
func (r *Router) prepare(ctx context.Context, db store.MemberDB, m *Map, isNew bool) (err error) {
	if view, isView := db.(*store.View); isView && !isNew {
		db, err = r.MendView(ctx, view)
	} else {
		err = db.Prepare(ctx)
	}
	if err != nil {
		return err
	}
	return followIfBehind(ctx, db, m)
}

func (r *Router) createFirstMap(m *store.ShardMap) error {
	if m.Version != 0 {
		return nil // another server has created the map
	}
	if len(r.shards) == 0 || len(r.views) == 0 {
		return errors.New("a deployment needs at least one shard and one view")
	}
	assignBuckets(&m.Shards, r.shards, 1)
	assignBuckets(&m.Views, r.views, store.ShardID(len(r.shards)+1))
	return nil
}

func assignBuckets(tier *store.Tier, databases []Database, firstID store.ShardID) {
	for i, db := range databases {
		tier.Members = append(tier.Members, store.Member{ID: firstID + store.ShardID(i), Name: db.Name})
	}
	for bucket := range tier.Owners {
		tier.Owners[bucket] = tier.Members[bucket%len(databases)].ID
	}
}

// checkKnown refuses a configured shard that is not in the map, because the shard would silently stay empty. A retired
// shard is accepted, so that a server can restart before the operator removes it from the configuration.
func checkKnown(kind string, configured []Database, tier *store.Tier) error {
	for _, db := range configured {
		if !db.Implied && !slices.ContainsFunc(slices.Concat(tier.Members, tier.Retired), func(m store.Member) bool { return m.Name == db.Name }) {
			return fmt.Errorf("the configuration names %s %q, which this deployment does not have; "+
				"start without it, and add it with `fitledger shard add`", kind, db.Name)
		}
	}
	return nil
}

// openMembers opens the databases of m, and reuses those that old has already opened.
func (r *Router) openMembers(m, old *Map) (err error) {
	m.shards, err = openTier(&m.Shards, r.shards, old.shards, func(dsn string, member store.Member) (*store.Shard, error) {
		membership := store.Membership{Deployment: r.catalog.Deployment(), ID: member.ID, Name: member.Name, Used: member.Claimed, Catalog: r.peer}
		if !member.Claimed {
			membership.Claim = new(m.Shards.Owned(member.ID))
		}
		return store.OpenShard(dsn, membership)
	})
	if err != nil {
		return fmt.Errorf("shards: %w", err)
	}
	m.views, err = openTier(&m.Views, r.views, old.views, func(dsn string, member store.Member) (*store.View, error) {
		// A view can be rebuilt from the shards, so an empty database may replace a lost one. It starts with no
		// buckets, because this map may be stale by the time the database is first used. Follow assigns its buckets
		// later.
		return store.OpenView(dsn, store.Membership{
			Deployment: r.catalog.Deployment(), ID: member.ID, Name: member.Name, Claim: &fitness.BucketSet{}, Used: member.Claimed,
		})
	})
	if err != nil {
		return fmt.Errorf("views: %w", err)
	}
	return nil
}

// openTier opens a tier's databases. On an error it also returns those opened so far, so that the caller can close
// them.
func openTier[T any](
	tier *store.Tier, configured []Database, old map[store.ShardID]*T, open func(string, store.Member) (*T, error),
) (map[store.ShardID]*T, error) {
	databases := make(map[store.ShardID]*T, len(tier.Members))
	for _, member := range tier.Members {
		db := old[member.ID]
		if db == nil {
			dsn := dsnOf(member, configured)
			if dsn == "" {
				return databases, fmt.Errorf("this deployment has %q, which the configuration does not name", member.Name)
			}
			var err error
			if db, err = open(dsn, member); err != nil {
				return databases, err
			}
		}
		databases[member.ID] = db
	}
	return databases, nil
}

// dsnOf returns a member's DSN. The configuration overrides the map, so that an operator can change a password or a
// host.
func dsnOf(member store.Member, configured []Database) string {
	if i := slices.IndexFunc(configured, func(db Database) bool { return db.Name == member.Name }); i >= 0 {
		return configured[i].DSN
	}
	return member.DSN
}
