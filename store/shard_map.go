package store

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// ShardMap says which shard owns each bucket. It is stored as one JSON document.
// A server's copy may be stale, so the shards themselves have the last word.
type ShardMap struct {
	// Version rises with every change. It is 0 before the first.
	Version int64 `json:"-"`
	Shards  Tier  `json:"shards"`
	Views   Tier  `json:"views"`
	// Move is the one move under way, if any.
	Move *Move `json:"move,omitempty"`
}

// Tier is the authoritative shards, or the view shards.
type Tier struct {
	Members []Member                 `json:"members"`
	Owners  [fitness.Buckets]ShardID `json:"owners"`
	// Spreads gives the owner of each part of the campaigns whose view does not go by their bucket.
	Spreads map[fitness.CampaignID][CampaignParts]ShardID `json:"spreads,omitempty"`
	// Retired members have left. Their ids and names are not used again.
	Retired []Member `json:"retired,omitempty"`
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

// Move takes buckets, or parts of one campaign's view, from one member of a tier to another.
type Move struct {
	// Epoch is the version of the map that began the move. It names the move, and fences its mover.
	Epoch int64   `json:"epoch"`
	Phase Phase   `json:"phase"`
	From  ShardID `json:"from"`
	To    ShardID `json:"to"`
	// Units are buckets or, if there is a Campaign, its parts.
	Units    []int              `json:"units"`
	Campaign fitness.CampaignID `json:"campaign,omitempty"`
}

// Phase says how far a move has come.
type Phase string

// A move is Copying, then Paused, then Switched. Until it has switched, anyone may make it Undone.
const (
	// Copying leaves the rows with the source, which notes those that change.
	Copying Phase = "copying"
	// Paused leaves the rows with no owner, while the last changes are copied.
	Paused Phase = "paused"
	// Switched has given the rows to the target. The source's are still to be deleted.
	Switched Phase = "switched"
	// Undone has left the rows with the source. The target's are still to be deleted.
	Undone Phase = "undone"
)

// Decided reports whether the move has switched or been undone.
func (p Phase) Decided() bool { return p == Switched || p == Undone }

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

// PartOwners returns the view shard of each part of a campaign, spread or not.
func (t *Tier) PartOwners(campaign fitness.CampaignID) [CampaignParts]ShardID {
	owners, spread := t.Spreads[campaign]
	if !spread {
		for part := range owners {
			owners[part] = t.Home(campaign)
		}
	}
	return owners
}

// Home returns the view shard that holds a campaign unless it is spread.
func (t *Tier) Home(campaign fitness.CampaignID) ShardID {
	return t.Owners[ViewBucket(CampaignView, fitness.NewCardID(campaign, 0))]
}

// Named returns the member of that name, if the tier has one.
func (t *Tier) Named(name string) (Member, bool) {
	at := slices.IndexFunc(t.Members, func(m Member) bool { return m.Name == name })
	if at < 0 {
		return Member{}, false
	}
	return t.Members[at], true
}

// TierOf returns the tier of a member.
func (m *ShardMap) TierOf(id ShardID) *Tier {
	if slices.ContainsFunc(m.Views.Members, func(member Member) bool { return member.ID == id }) {
		return &m.Views
	}
	return &m.Shards
}

// holdingOf returns the buckets, and the parts of spread campaigns, that are picked. A bucket has campaign 0.
func (t *Tier) holdingOf(picked func(campaign fitness.CampaignID, unit int, owner ShardID) bool) holding {
	h := holding{spreads: map[fitness.CampaignID]Parts{}}
	for bucket, owner := range t.Owners {
		if picked(0, bucket, owner) {
			h.buckets.Add(fitness.Bucket(bucket))
		}
	}
	for campaign, owners := range t.Spreads {
		h.spreads[campaign] = 0
		for part, owner := range owners {
			if picked(campaign, part, owner) {
				h.spreads[campaign] |= 1 << part
			}
		}
	}
	return h
}

func (m *Move) takes(campaign fitness.CampaignID, unit int, _ ShardID) bool {
	return campaign == m.Campaign && slices.Contains(m.Units, unit)
}

// stateOf returns what a member's state row holds once it follows this map.
func (m *ShardMap) stateOf(id ShardID) memberState {
	tier, move := m.TierOf(id), m.Move
	involved := move != nil && !move.Phase.Decided() && (move.From == id || move.To == id)
	state := memberState{version: m.Version, owned: tier.holdingOf(func(campaign fitness.CampaignID, unit int, owner ShardID) bool {
		paused := involved && move.Phase == Paused && move.takes(campaign, unit, owner)
		return owner == id && !paused
	})}
	if involved {
		state.moving = tier.holdingOf(move.takes)
	}
	return state
}

// ShardMap returns the map, or nil if its version is still known.
func (c *Catalog) ShardMap(ctx context.Context, known int64) (*ShardMap, error) {
	m, _, err := c.readShardMap(ctx, known)
	return m, err
}

func (c *Catalog) readShardMap(ctx context.Context, known int64) (*ShardMap, []byte, error) {
	var m ShardMap
	var document []byte
	var standing string
	found, err := c.read().row(ctx, []any{&m.Version, &document, &standing},
		"SELECT map_version, shard_map, standing FROM deployment WHERE singleton = 1 AND (map_version <> ? OR standing <> '')", known)
	if err = apperr.First(err, checkStanding(standing)); err != nil || !found {
		return nil, nil, err
	}
	return &m, document, json.Unmarshal(document, &m)
}

// ChangeShardMap changes the map, or leaves its version alone if change changes nothing. change runs
// again if another server was faster. No lock is held, so a server that freezes here keeps nobody waiting.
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
			return err
		}
	}
}
