package shardrouter

import (
	"context"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/store"
)

// Map is one version of the shard map, with its databases. It never changes.
type Map struct {
	*store.ShardMap
	shards     map[store.ShardID]*store.Shard
	views      map[store.ShardID]*store.View
	superseded chan struct{}
}

// Superseded is closed when the router has a newer map.
func (m *Map) Superseded() <-chan struct{} { return m.superseded }

// Shard returns the authoritative shard of a scorecard.
func (m *Map) Shard(id fitness.CardID) *store.Shard { return m.shards[m.Shards.Owners[id.Bucket()]] }

// View returns the view shard that holds a scorecard's row in one of the two views.
func (m *Map) View(d store.Destination, id fitness.CardID) *store.View {
	return m.views[m.Views.Owners[store.ViewBucket(d, id)]]
}

// CampaignView returns the view shard that holds a campaign's pages.
func (m *Map) CampaignView(campaign fitness.CampaignID) *store.View {
	return m.View(store.CampaignView, fitness.NewCardID(campaign, 0))
}

// StudentView returns the view shard that holds a student's history.
func (m *Map) StudentView(student fitness.StudentID) *store.View {
	return m.View(store.StudentView, fitness.NewCardID(0, student))
}

// Lanes returns the outbox lanes that a scorecard's events take.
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

// database is what shards and views have in common.
type database interface {
	ID() store.ShardID
	Prepare(ctx context.Context) error
	Close() error
}

func (m *Map) databases() []database {
	var all []database
	for _, shard := range m.AllShards() {
		all = append(all, shard)
	}
	for _, view := range m.AllViews() {
		all = append(all, view)
	}
	return all
}
