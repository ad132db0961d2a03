package main

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/outbox"
	"github.com/fitledger/fitledger/store"
)

// drain measures how fast the relay empties an outbox. It runs the relay in this process, because it needs a sink that
// does nothing, and a real server has none.
func (b *bench) drain(ctx context.Context) error {
	count := b.size(100_000)
	samples, err := measureInTurns(b.onPostgres(ctx, count, drainOutbox), b.onPostgres(ctx, count, drainRiver))
	if err == nil {
		b.table.compare("Draining single events on PostgreSQL, against River", "events/s", samples[0], samples[1], atLeast(3))
	}
	return err
}

func (b *bench) onPostgres(ctx context.Context, count int, drain func(context.Context, *pgxpool.Pool, int) (time.Duration, error)) func() (float64, error) {
	return func() (_ float64, err error) {
		dsn, drop, err := b.postgres.CreateDatabase(ctx)
		if err != nil {
			return 0, err
		}
		defer func() { err = errors.Join(err, drop(ctx)) }()
		pool, err := pgxpool.New(ctx, dsn)
		if err != nil {
			return 0, err
		}
		defer pool.Close()
		took, err := drain(ctx, pool, count)
		return float64(count) / took.Seconds(), err
	}
}

// timeDrain calls start, and returns the time until count items are processed and the pendingQuery finds no row.
func timeDrain(ctx context.Context, pool *pgxpool.Pool, pendingQuery string, processed *atomic.Int64, count int, start func() error) (time.Duration, error) {
	if _, err := pool.Exec(ctx, "VACUUM ANALYZE"); err != nil {
		return 0, err
	}
	started := time.Now()
	if err := start(); err != nil {
		return 0, err
	}
	err := poll(ctx, func() (bool, error) {
		left := true
		if processed.Load() < int64(count) {
			return false, nil
		}
		err := pool.QueryRow(ctx, "SELECT EXISTS ("+pendingQuery+")").Scan(&left)
		return !left, err
	})
	return time.Since(started), errors.Join(err, expect("the number worked", processed.Load(), int64(count)))
}

func drainOutbox(ctx context.Context, pool *pgxpool.Pool, count int) (time.Duration, error) {
	shard, err := store.OpenShard(pool.Config().ConnString(), store.Membership{Deployment: "bench", ID: 1, Name: "s1", Claim: &fitness.BucketSet{}})
	if err != nil {
		return 0, err
	}
	defer shard.Close()
	if err := shard.Prepare(ctx); err != nil {
		return 0, err
	}
	_, err = pool.Exec(ctx, "INSERT INTO outbox (lane, campaign_id, cards, created_at, payload) SELECT $1, 1, 1, 1, $2 FROM generate_series(1, $3)",
		store.NewLane(store.CampaignView, 2), fitness.AppendCard(nil, completeScorecard()), count)
	if err != nil {
		return 0, err
	}
	var processed atomic.Int64
	sink := outbox.ViewSink(nil, store.CampaignView)
	sink.Deliver = func(_ context.Context, cards []fitness.Scorecard) error { processed.Add(int64(len(cards))); return nil }
	relay := &outbox.Relay{Sinks: map[store.Destination]outbox.Sink{store.CampaignView: sink}}

	var running sync.WaitGroup
	defer running.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	return timeDrain(ctx, pool, "SELECT FROM outbox", &processed, count, func() error {
		running.Go(func() { relay.RunShard(ctx, shard) })
		return nil
	})
}

// completeScorecard returns a scorecard with every result, like the one in the event of a single correction.
func completeScorecard() *fitness.Scorecard {
	std := fitness.DefaultStandard()
	card := &fitness.Scorecard{
		ID: fitness.NewCardID(1, 1), Presence: fitness.Enrolled, Identity: fitness.Identity{NationalNo: "G000000000000000001", Name: "学生1"},
		Placement: fitness.Placement{School: 1, Grade: 8, Class: "1班", Sex: fitness.Male},
	}
	for column, item := range std.Required(card.Sex, card.Grade) {
		card.Record(fitness.Reading{Item: item.ID, Status: fitness.Measured, Value: fitness.Hundredths(studentOf(1).values[column])}, fitness.FromHand)
	}
	card.ScoreAndVersion(&fitness.Scorecard{}, std)
	return card
}

type noOp struct{}

func (noOp) Kind() string { return "no_op" }

// drainRiver gives River the settings of its own benchmark: 2,000 workers and almost no pause between fetches.
func drainRiver(ctx context.Context, pool *pgxpool.Pool, count int) (time.Duration, error) {
	quiet := slog.New(slog.DiscardHandler)
	migrator, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Logger: quiet})
	if err != nil {
		return 0, err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return 0, err
	}
	var processed atomic.Int64
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(context.Context, *river.Job[noOp]) error { processed.Add(1); return nil }))
	client, err := river.NewClient(riverpgxv5.New(pool), &river.Config{
		FetchCooldown: 2 * time.Millisecond, FetchPollInterval: 20 * time.Millisecond, Logger: quiet, Workers: workers,
		Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 2000}},
	})
	if err != nil {
		return 0, err
	}
	jobs := make([]river.InsertManyParams, count)
	for i := range jobs {
		jobs[i].Args = noOp{}
	}
	if _, err := client.InsertManyFast(ctx, jobs); err != nil {
		return 0, err
	}
	took, err := timeDrain(ctx, pool, "SELECT FROM river_job WHERE state IN ('available', 'running')", &processed, count, func() error { return client.Start(ctx) })
	return took, errors.Join(err, client.Stop(ctx))
}
