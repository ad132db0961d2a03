package store

import (
	"context"
	"encoding/json"

	"github.com/fitledger/fitledger/internal/fitness"
)

// ShardMap says which shard owns each bucket. It is stored as one JSON document.
// A server's copy may be stale, so the shards themselves have the last word.
type ShardMap struct {
	// Version rises with every change. It is 0 before the first.
	Version int64 `json:"-"`
	Shards  Tier  `json:"shards"`
	Views   Tier  `json:"views"`
}

// Tier is the authoritative shards, or the view shards.
type Tier struct {
	Members []Member                 `json:"members"`
	Owners  [fitness.Buckets]ShardID `json:"owners"`
}

// Member is one shard of a tier.
type Member struct {
	ID   ShardID `json:"id"`
	Name string  `json:"name"`
	// DSN is empty for a shard that the servers' configuration names.
	DSN string `json:"dsn,omitempty"`
	// Claimed is set once the shard's database bears its identity. From then on an empty database is a mistake.
	Claimed bool `json:"claimed"`
}

// Owned returns the buckets that the map gives a shard.
func (t *Tier) Owned(id ShardID) fitness.BucketSet {
	var owned fitness.BucketSet
	for bucket, owner := range t.Owners {
		if owner == id {
			owned.Add(fitness.Bucket(bucket))
		}
	}
	return owned
}

// ShardMap returns the map, or nil if its version is still known.
func (c *Catalog) ShardMap(ctx context.Context, known int64) (*ShardMap, error) {
	return readShardMap(ctx, c.read(), known, "")
}

func readShardMap(ctx context.Context, s session, known int64, locking string) (*ShardMap, error) {
	var m ShardMap
	var document []byte
	found, err := s.row(ctx, []any{&m.Version, &document},
		"SELECT map_version, shard_map FROM deployment WHERE singleton = 1 AND map_version <> ?"+locking, known)
	if err != nil || !found {
		return nil, err
	}
	return &m, json.Unmarshal(document, &m)
}

// ChangeShardMap changes the map under a lock. change may run more than once, and must do no I/O.
func (c *Catalog) ChangeShardMap(ctx context.Context, change func(*ShardMap) error) error {
	return c.transact(ctx, func(ctx context.Context, tx session) error {
		m, err := readShardMap(ctx, tx, -1, c.forUpdate)
		if err != nil {
			return err
		}
		if err := change(m); err != nil {
			return err
		}
		document, err := json.Marshal(m)
		if err != nil {
			return err
		}
		return tx.run(ctx, "UPDATE deployment SET map_version = map_version + 1, shard_map = ? WHERE singleton = 1", document)
	})
}
