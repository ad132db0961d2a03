package shardrouter

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/store"
)

func (r *Router) start(ctx context.Context) error {
	m, err := r.Reload(ctx)
	if err != nil {
		return err
	}
	if m.Version == 0 {
		if err := r.catalog.ChangeShardMap(ctx, r.dealFirstMap); err != nil {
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
			err := db.Prepare(ctx)
			if fitness.IsKind(err, fitness.Unavailable) && !unclaimed[db.ID()] {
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

func (r *Router) dealFirstMap(m *store.ShardMap) error {
	if m.Version != 0 {
		return nil // another server was first
	}
	if len(r.shards) == 0 || len(r.views) == 0 {
		return errors.New("a deployment needs at least one shard and one view")
	}
	deal(&m.Shards, r.shards, 1)
	deal(&m.Views, r.views, store.ShardID(len(r.shards)+1))
	return nil
}

func deal(tier *store.Tier, databases []Database, firstID store.ShardID) {
	for i, db := range databases {
		tier.Members = append(tier.Members, store.Member{ID: firstID + store.ShardID(i), Name: db.Name})
	}
	for bucket := range tier.Owners {
		tier.Owners[bucket] = tier.Members[bucket%len(databases)].ID
	}
}

// checkKnown refuses a configured shard that the map lacks, because it would silently stay empty.
func checkKnown(kind string, configured []Database, tier *store.Tier) error {
	for _, db := range configured {
		if !db.Implied && !slices.ContainsFunc(tier.Members, func(m store.Member) bool { return m.Name == db.Name }) {
			return fmt.Errorf("the configuration names %s %q, which this deployment does not have; add it with `fitledger shard add`", kind, db.Name)
		}
	}
	return nil
}

// openTier returns a tier's databases, keeping those that are open already.
func openTier[T any](
	catalog *store.Catalog, tier *store.Tier, configured []Database, old map[store.ShardID]*T,
	replaceable bool, open func(string, store.Membership) (*T, error),
) (map[store.ShardID]*T, error) {
	databases := make(map[store.ShardID]*T, len(tier.Members))
	for _, member := range tier.Members {
		if databases[member.ID] = old[member.ID]; databases[member.ID] != nil {
			continue
		}
		dsn := member.DSN
		if at := slices.IndexFunc(configured, func(db Database) bool { return db.Name == member.Name }); at >= 0 {
			dsn = configured[at].DSN
		}
		if dsn == "" {
			return nil, fmt.Errorf("this deployment has %q, which the configuration does not name", member.Name)
		}
		membership := store.Membership{Deployment: catalog.Deployment(), ID: member.ID, Name: member.Name}
		if replaceable || !member.Claimed {
			membership.Claim = new(tier.Owned(member.ID))
		}
		var err error
		if databases[member.ID], err = open(dsn, membership); err != nil {
			return nil, err
		}
	}
	return databases, nil
}
