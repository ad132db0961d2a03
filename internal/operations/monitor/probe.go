package monitor

import (
	"context"
	"errors"
	"sync"
	"time"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// probeTimeout is how long a check waits for the databases, which it asks in parallel. It is well below
// Prometheus's default scrape timeout.
const probeTimeout = 4 * time.Second

const catalogRole = "catalog"

// A probe checks one database.
type probe struct {
	role, name string
	// directory is set if the database is a file of this server.
	directory string
	// read is a cheap check that the database can be read.
	read func(context.Context) error
	// write, if set, checks that it can be written.
	write func(context.Context) error
	// figures, if set, fills in the database's part of the status.
	figures func(context.Context, *pb.Status) error
}

// An outcome is what a probe found.
type outcome struct {
	// figures is nil if the database cannot be read.
	figures *pb.Status
	err     error
}

func (m *Monitor) probes() []probe {
	shardMap := m.Router.Map()
	probes := []probe{{catalogRole, "catalog", m.Catalog.Directory(), m.Catalog.Ping, m.Catalog.CheckWrite, m.readCatalog}}
	for _, shard := range shardMap.AllShards() {
		figures := func(ctx context.Context, part *pb.Status) error { return m.readShard(ctx, shard, part) }
		probes = append(probes, probe{"shard", shard.Name(), shard.Directory(), shard.Ping, shard.CheckWrite, figures})
	}
	for _, view := range shardMap.AllViews() {
		probes = append(probes, probe{"view", view.Name(), view.Directory(), view.Intact, view.CheckWrite, nil})
	}
	// Each insert leaves ClickHouse a part to merge, so it gets no trial write. If it takes none, its delivery lags.
	return append(probes, probe{role: "analytics", name: "clickhouse", read: m.Analytics.Ping})
}

func runProbes(ctx context.Context, probes []probe) []outcome {
	outcomes := make([]outcome, len(probes))
	var running sync.WaitGroup
	for i, p := range probes {
		running.Go(func() { outcomes[i] = p.run(ctx) })
	}
	running.Wait()
	return outcomes
}

// run reads and writes at the same time, so that each has the whole timeout.
func (p probe) run(ctx context.Context) outcome {
	figures := new(pb.Status)
	awaitWrite := start(ctx, p.write)
	awaitRead := start(ctx, func(ctx context.Context) error {
		if err := p.read(ctx); err != nil || p.figures == nil {
			return err
		}
		return p.figures(ctx, figures)
	})
	readErr, writeErr := awaitRead(), awaitWrite()
	if readErr != nil {
		return outcome{err: readErr}
	}
	return outcome{figures, writeErr}
}

// start runs check, which may be nil. await returns as soon as ctx ends, even if a driver is still connecting and ignores ctx.
func start(ctx context.Context, check func(context.Context) error) (await func() error) {
	if check == nil {
		return func() error { return nil }
	}
	answer := make(chan error, 1)
	go func() { answer <- check(ctx) }()
	return func() error {
		select {
		case err := <-answer:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// describeFailure words a failure for an API client. It hides the driver's message, which may name hosts and users.
func describeFailure(err error) (reason, problem string) {
	appErr, ok := errors.AsType[*apperr.Error](err)
	switch {
	case err == nil:
		return "", ""
	case errors.Is(err, context.DeadlineExceeded) && (!ok || appErr.Reason == apperr.ReasonDatabaseDown):
		return apperr.ReasonDatabaseDown, "no answer in " + probeTimeout.String()
	case ok:
		return appErr.Reason, appErr.Message
	}
	return apperr.ReasonDatabaseDown, "it refuses Fitledger's queries; its tables or the right to use them may be gone"
}
