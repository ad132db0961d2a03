//go:build unix

package cluster

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/campaigns"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/reports"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/outbox"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

func shardWithNoWriter(t *testing.T, f *fixture) {
	job := newJob("", 2, defaultCompression)
	f.record(*job)
	for _, prefix := range job.Prefixes {
		f.record(f.assignment(grant, prefix, "a"), change{Kind: markComplete, Prefix: prefix})
	}
	f.record(change{Kind: finishJob}, change{Kind: release, Prefix: job.Prefixes[1]})
	f.sync("a")

	admin := scope.System("admin")
	database := func(name string) []shardrouter.Database {
		return []shardrouter.Database{{Name: name, DSN: testenv.SQLite.NewDatabase(t)}}
	}
	router, err := shardrouter.Open(t.Context(), f.catalog, database("shard"), database("view"))
	require.NoError(t, err)
	defer router.Close()
	writes, shard := ledger.New(f.catalog, router), router.Map().AllShards()[0]
	service := reports.New(reports.Options{Catalog: f.catalog, Router: router, Warehouse: f.Cluster})
	enrol := func(campaign fitness.CampaignID, student fitness.StudentID) {
		outcomes, err := writes.Commit(t.Context(), &ledger.Write{Scope: admin, Campaign: campaign, Maintenance: true, Edits: []ledger.Edit{{
			Student: student, Apply: func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
				card.Presence, card.Placement = fitness.Enrolled, fitness.Placement{School: 1, Grade: 13, Class: "1", Sex: fitness.Male}
				return nil, nil
			},
		}}})
		require.NoError(t, err)
		require.NoError(t, outcomes[0].Err)
	}
	// The odd campaigns are on the shard with no writer. They are due first, and their builds keep failing.
	const stuck, healthy fitness.CampaignID = 1, 12
	for id := stuck; id <= healthy; id++ {
		_, err := campaigns.New(f.catalog, writes).Create(t.Context(), admin, fmt.Sprint("Round ", id), 20251010, "")
		require.NoError(t, err)
		if id%2 == 1 {
			require.NoError(t, service.MarkDue(t.Context(), id))
		}
	}
	enrol(stuck, 1)
	enrol(healthy, 1)

	ctx, stop := context.WithTimeout(t.Context(), 2*waitTimeout)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	relay := &outbox.Relay{Sinks: map[store.Destination]outbox.Sink{store.Analytics: service.Sink()}}
	running.Go(func() { relay.RunShard(ctx, shard) })
	running.Go(func() { service.RunRefresher(ctx) })
	assertRefreshed := func(campaign fitness.CampaignID, students int) {
		asked := time.Now().Truncate(time.Microsecond)
		snapshot, err := service.Refresh(ctx, admin, campaign)
		require.NoError(t, err)
		assert.False(t, snapshot.Cutoff.Before(asked))
		assert.Zero(t, snapshot.Parked)
		cards, err := f.Scan(ctx, campaign, 0, 10)
		require.NoError(t, err)
		assert.Len(t, cards, students)
	}
	assertRefreshed(healthy, 1)
	enrol(stuck, 2)
	enrol(healthy, 2)
	assertRefreshed(healthy, 2)

	f.record(f.assignment(grant, job.Prefixes[1], "b"))
	f.sync("b")
	assertRefreshed(stuck, 2)
}
