package store

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// ShardMap returns the stored map, or nil if its version equals knownVersion.
func (c *Catalog) ShardMap(ctx context.Context, knownVersion int64) (*ShardMap, error) {
	m, _, err := c.readShardMap(ctx, knownVersion)
	return m, err
}

func (c *Catalog) readShardMap(ctx context.Context, knownVersion int64) (*ShardMap, []byte, error) {
	var m ShardMap
	var document []byte
	var moveState string
	found, err := c.read().queryRow(ctx, []any{&m.Version, &document, &moveState},
		"SELECT map_version, shard_map, standing FROM deployment WHERE singleton = 1 AND (map_version <> ? OR standing <> '')", knownVersion)
	if err = apperr.First(err, checkMoveState(moveState)); err != nil || !found {
		return nil, nil, err
	}
	return &m, document, json.Unmarshal(document, &m)
}

// ChangeShardMap applies change to the map and stores it with a compare-and-swap. If another server changed the map
// first, change runs again. If change alters nothing, the version stays the same.
//
// It takes no lock, so a server that freezes here does not block other servers.
func (c *Catalog) ChangeShardMap(ctx context.Context, change func(*ShardMap) error) error {
	for {
		m, before, err := c.readShardMap(ctx, -1)
		if err != nil {
			return err
		}
		if err := change(m); err != nil {
			return err
		}
		document, err := json.Marshal(m)
		if err != nil || bytes.Equal(document, before) {
			return err
		}
		changed, err := c.write().exec(ctx,
			"UPDATE deployment SET map_version = map_version + 1, shard_map = ? WHERE singleton = 1 AND map_version = ? AND standing = ''",
			document, m.Version)
		if err != nil || changed == 1 {
			c.changed.Store(true)
			return err
		}
	}
}
