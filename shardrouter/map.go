package shardrouter

import (
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/store"
)

// Map is one version of the shard map, with its open databases. It is immutable.
type Map struct {
	*store.ShardMap
	shards     map[store.ShardID]*store.Shard
	views      map[store.ShardID]*store.View
	superseded chan struct{}
	// loadedAt is when this server first saw this version.
	loadedAt time.Time
}

// Superseded returns a channel that is closed when the router loads a newer map.
func (m *Map) Superseded() <-chan struct{} { return m.superseded }

// Shard returns the authoritative shard of a scorecard.
func (m *Map) Shard(id fitness.CardID) *store.Shard { return m.shards[m.Shards.Owners[id.Bucket()]] }

// View returns the view shard that owns a scorecard's row in the campaign view or the student view.
func (m *Map) View(d store.Destination, id fitness.CardID) *store.View {
	if d == store.CampaignView {
		if owners, spread := m.Views.Spreads[id.Campaign()]; spread {
			return m.views[owners[store.PartOf(id)]]
		}
	}
	return m.views[m.Views.Owners[store.ViewBucket(d, id)]]
}

// CampaignViews returns the view shards that store a campaign, with the parts that each owns. For a campaign that is
// not spread, it returns one view shard with zero Parts.
func (m *Map) CampaignViews(campaign fitness.CampaignID) map[*store.View]store.Parts {
	owners, spread := m.Views.Spreads[campaign]
	if !spread {
		return map[*store.View]store.Parts{m.views[m.Views.Home(campaign)]: 0}
	}
	views := map[*store.View]store.Parts{}
	for part, owner := range owners {
		views[m.views[owner]] |= 1 << part
	}
	return views
}

// studentView returns the view shard that stores a student's history.
func (m *Map) studentView(student fitness.StudentID) *store.View {
	return m.View(store.StudentView, fitness.NewCardID(0, student))
}

// Lanes returns the outbox lane of each destination for a scorecard's events.
func (m *Map) Lanes(card *fitness.Scorecard) [store.Destinations]store.Lane {
	return [...]store.Lane{
		store.NewLane(store.CampaignView, m.View(store.CampaignView, card.ID).ID()),
		store.NewLane(store.StudentView, m.View(store.StudentView, card.ID).ID()),
		store.NewLane(store.Analytics, 0),
	}
}

// AllShards returns the authoritative shards, in the order that they were added.
func (m *Map) AllShards() []*store.Shard { return inOrder(m.Shards.Members, m.shards) }

// AllViews returns the view shards, in the order that they were added.
func (m *Map) AllViews() []*store.View { return inOrder(m.Views.Members, m.views) }

func inOrder[T any](members []store.Member, open map[store.ShardID]T) []T {
	all := make([]T, len(members))
	for i, member := range members {
		all[i] = open[member.ID]
	}
	return all
}

// Member returns the shard or view shard with that id.
func (m *Map) Member(id store.ShardID) store.MemberDB {
	if shard := m.shards[id]; shard != nil {
		return shard
	}
	return m.views[id]
}

// databases returns the shards and views that are open.
func (m *Map) databases() map[store.ShardID]store.MemberDB {
	all := map[store.ShardID]store.MemberDB{}
	for id, shard := range m.shards {
		all[id] = shard
	}
	for id, view := range m.views {
		all[id] = view
	}
	return all
}
