package store

import (
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

// ShardMap says which shard owns each bucket. A server's copy may be stale, so each shard checks ownership itself.
//
// The map is a stored format: one JSON document in the catalog. Its keys and phase names cannot change.
type ShardMap struct {
	// Version increases with every change. It is 0 until the first change.
	Version int64 `json:"-"`
	Shards  Tier  `json:"shards"`
	Views   Tier  `json:"views"`
	// Move is the move in progress, or nil. Only one move runs at a time.
	Move *Move `json:"move,omitempty"`
}

// Tier is one of the map's two groups of databases: the authoritative shards or the view shards.
type Tier struct {
	Members []Member                 `json:"members"`
	Owners  [fitness.Buckets]ShardID `json:"owners"`
	// Spreads lists the spread campaigns, with the owner of each part. A spread campaign's view is divided among view
	// shards by part, whoever owns the campaign's bucket.
	Spreads map[fitness.CampaignID][CampaignParts]ShardID `json:"spreads,omitempty"`
	// Retired lists the members that were removed. Their ids and names are never reused.
	Retired []Member `json:"retired,omitempty"`
}

// Member is one shard of a tier.
type Member struct {
	ID   ShardID `json:"id"`
	Name string  `json:"name"`
	// DSN is empty if the servers' configuration supplies it.
	DSN string `json:"dsn,omitempty"`
	// Claimed is set once the shard's id has been written to its database. After that, an empty database at the shard's
	// DSN is an error.
	Claimed bool `json:"claimed"`
}

// Move transfers buckets, or parts of one campaign's view, between two members of a tier.
type Move struct {
	// Epoch is the version of the map that started the move. It is the move's id and its fencing token.
	Epoch int64   `json:"epoch"`
	Phase Phase   `json:"phase"`
	From  ShardID `json:"from"`
	To    ShardID `json:"to"`
	// Units are bucket numbers. If Campaign is set, they are part numbers of that campaign.
	Units    []int              `json:"units"`
	Campaign fitness.CampaignID `json:"campaign,omitempty"`
}

// Phase is the stage that a move has reached.
type Phase string

// A move goes from Copying to Paused to Switched. Before it is Switched, any server may set it to Undone.
const (
	// Copying means that the source still owns the rows, and logs which of them change.
	Copying Phase = "copying"
	// Paused means that no shard owns the rows while the last changes are copied.
	Paused Phase = "paused"
	// Switched means that the target owns the rows. The source's copies have yet to be deleted.
	Switched Phase = "switched"
	// Undone means that the source keeps the rows. The target's copies have yet to be deleted.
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

// PartOwners returns the view shard that owns each part of a campaign, whether or not the campaign is spread.
func (t *Tier) PartOwners(campaign fitness.CampaignID) [CampaignParts]ShardID {
	owners, spread := t.Spreads[campaign]
	if !spread {
		for part := range owners {
			owners[part] = t.Home(campaign)
		}
	}
	return owners
}

// Home returns the view shard that owns a campaign's bucket. It stores the whole campaign, unless the campaign is
// spread.
func (t *Tier) Home(campaign fitness.CampaignID) ShardID {
	return t.Owners[ViewBucket(CampaignView, fitness.NewCardID(campaign, 0))]
}

// Named returns the member of that name, if the tier has one.
func (t *Tier) Named(name string) (Member, bool) {
	i := slices.IndexFunc(t.Members, func(m Member) bool { return m.Name == name })
	if i < 0 {
		return Member{}, false
	}
	return t.Members[i], true
}

// TierOf returns the tier of a member.
func (m *ShardMap) TierOf(id ShardID) *Tier {
	if slices.ContainsFunc(m.Views.Members, func(member Member) bool { return member.ID == id }) {
		return &m.Views
	}
	return &m.Shards
}

// selectRows returns the buckets and the parts of spread campaigns that keep accepts. For a bucket, keep is called with
// campaign 0.
func (t *Tier) selectRows(keep func(campaign fitness.CampaignID, unit int, owner ShardID) bool) rowSet {
	rows := rowSet{spreadParts: map[fitness.CampaignID]Parts{}}
	for bucket, owner := range t.Owners {
		if keep(0, bucket, owner) {
			rows.buckets.Add(fitness.Bucket(bucket))
		}
	}
	for campaign, owners := range t.Spreads {
		rows.spreadParts[campaign] = 0
		for part, owner := range owners {
			if keep(campaign, part, owner) {
				rows.spreadParts[campaign] |= 1 << part
			}
		}
	}
	return rows
}

func (m *Move) includes(campaign fitness.CampaignID, unit int, _ ShardID) bool {
	return campaign == m.Campaign && slices.Contains(m.Units, unit)
}

// stateOf returns the state that a member has after it applies this map.
func (m *ShardMap) stateOf(id ShardID) memberState {
	tier, move := m.TierOf(id), m.Move
	involved := move != nil && !move.Phase.Decided() && (move.From == id || move.To == id)
	state := memberState{version: m.Version, owned: tier.selectRows(func(campaign fitness.CampaignID, unit int, owner ShardID) bool {
		paused := involved && move.Phase == Paused && move.includes(campaign, unit, owner)
		return owner == id && !paused
	})}
	if involved {
		state.moving = tier.selectRows(move.includes)
	}
	return state
}
