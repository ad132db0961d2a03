package reshard

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// BenchmarkWritePause moves half of a shard's buckets while clients write to all of them through a second router. It
// starts its own database servers, with durable commits.
func BenchmarkWritePause(b *testing.B) {
	b.Run("sqlite", func(b *testing.B) { measurePauses(b, testenv.SQLite) })
	for _, name := range []string{"mysql", "postgres"} {
		b.Run(name, func(b *testing.B) {
			start := testenv.StartMySQL
			if name == "postgres" {
				start = testenv.StartPostgres
			}
			server, err := start(b.Context(), testenv.ServerOptions{Durable: true})
			require.NoError(b, err)
			b.Cleanup(func() { require.NoError(b, server.Stop()) })
			measurePauses(b, server.Engine)
		})
	}
}

func measurePauses(b *testing.B, engine testenv.Engine) {
	b.Helper()
	const cards, writers, writeEvery = 20_000, 4, 20 * time.Millisecond
	d := newDeployment(b, engine, engine, engine, cards)
	seed := d.jumpsForAll(0)
	for edits := range slices.Chunk(seed.Edits, 1000) {
		_, err := d.ledger.Commit(b.Context(), &ledger.Write{Campaign: d.campaign, Scope: seed.Scope, Cause: seed.Cause, Edits: edits})
		require.NoError(b, err)
	}

	writing, stop := context.WithCancel(b.Context())
	defer stop()
	var running sync.WaitGroup
	slowest := make([]time.Duration, writers)
	for w := range writers {
		running.Go(func() {
			random, pace := rand.New(rand.NewPCG(uint64(w), 0)), time.NewTicker(writeEvery)
			defer pace.Stop()
			for ; writing.Err() == nil; <-pace.C {
				edit, began := jumpEdit(1+random.IntN(cards), random.IntN(100)), time.Now()
				if _, err := d.ledger.Commit(b.Context(), &ledger.Write{Campaign: d.campaign, Scope: seed.Scope, Cause: seed.Cause, Edits: []ledger.Edit{edit}}); err != nil {
					b.Error(err)
				}
				slowest[w] = max(slowest[w], time.Since(began))
			}
		})
	}

	var pauses []time.Duration
	var rows int64
	goals := []*jobGoal{{Tier: pb.ShardTier_SHARD_TIER_SHARDS}, {Tier: pb.ShardTier_SHARD_TIER_SHARDS, Shard: "new"}}
	for b.Loop() {
		for _, goal := range goals {
			for mv := d.nextMover(goal); mv != nil; mv = d.nextMover(goal) {
				mv.move.Units = mv.move.Units[:min(maxBatch, len(mv.move.Units))]
				require.NoError(b, mv.run(b.Context()))
				pauses, rows = append(pauses, mv.pause), rows+mv.rows
			}
		}
	}
	stop()
	running.Wait()
	slices.Sort(pauses)
	b.ReportMetric(pauses[len(pauses)/2].Seconds()*1000, "median-pause-ms")
	b.ReportMetric(pauses[len(pauses)-1].Seconds()*1000, "longest-pause-ms")
	b.ReportMetric(slices.Max(slowest).Seconds()*1000, "slowest-write-ms")
	b.ReportMetric(float64(rows)/b.Elapsed().Seconds(), "scorecards/s")
}
