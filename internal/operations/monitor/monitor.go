// Package monitor reads a deployment's unfinished work from its databases, for the status call and for Prometheus.
// Every server gives the same answer, and gives it while databases are down.
package monitor

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

// answerTime is what each database gets, all at once. It is well inside Prometheus's default scrape timeout.
const answerTime = 4 * time.Second

// importKind is the queue that is shown even when it is empty.
const importKind = "import"

// Catalog is what a Monitor uses of store.Catalog.
type Catalog interface {
	DueReports(ctx context.Context) ([]store.ReportState, error)
	Reconciliations(ctx context.Context) ([]store.Reconciliation, error)
	OpenJobs(ctx context.Context) ([]store.Job, error)
}

// Monitor reads the databases of one deployment.
type Monitor struct {
	Catalog   Catalog
	Router    *shardrouter.Router
	Analytics interface{ Ping(context.Context) error }
}

// probe asks one database, and fills in its part of the status.
type probe struct {
	role, name string
	ask        func(context.Context, *pb.Status) error
}

func (m *Monitor) probes() []probe {
	shardMap := m.Router.Map()
	probes := []probe{{"catalog", "catalog", m.askCatalog}}
	for _, shard := range shardMap.AllShards() {
		probes = append(probes, probe{"shard", shard.Name(), func(ctx context.Context, part *pb.Status) error { return askShard(ctx, shard, part) }})
	}
	for _, view := range shardMap.AllViews() {
		probes = append(probes, probe{"view", view.Name(), func(ctx context.Context, _ *pb.Status) error { return view.Intact(ctx) }})
	}
	return append(probes, probe{"analytics", "clickhouse", func(ctx context.Context, _ *pb.Status) error { return m.Analytics.Ping(ctx) }})
}

// Status returns what the databases say, and which of them did not answer.
func (m *Monitor) Status(ctx context.Context) *pb.Status {
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	probes := m.probes()
	parts := make([]*pb.Status, len(probes))
	var asking sync.WaitGroup
	for i, p := range probes {
		asking.Go(func() { parts[i] = p.run(ctx) })
	}
	asking.Wait()
	status := &pb.Status{ReadTime: timestamppb.Now()}
	for _, part := range parts {
		proto.Merge(status, part)
	}
	return status
}

// run returns when ctx ends, even if a driver that is still connecting does not.
func (p probe) run(ctx context.Context) *pb.Status {
	part, answer := new(pb.Status), make(chan error, 1)
	go func() { answer <- p.ask(ctx, part) }()
	var err error
	select {
	case err = <-answer:
	case <-ctx.Done():
		err = ctx.Err()
	}
	database := []*pb.DatabaseStatus{{Role: p.role, Name: p.name, Up: err == nil, Problem: describe(err)}}
	if err != nil {
		return &pb.Status{Databases: database}
	}
	part.Databases = database
	return part
}

// describe keeps a driver's own text, which may name hosts and users, from the client.
func describe(err error) string {
	known, ok := errors.AsType[*apperr.Error](err)
	switch {
	case err == nil:
		return ""
	case errors.Is(err, context.DeadlineExceeded):
		return "no answer in " + answerTime.String()
	case ok:
		return known.Message
	}
	return "it refuses Fitledger's queries; its tables or the right to use them may be gone"
}

func askShard(ctx context.Context, shard *store.Shard, part *pb.Status) error {
	for d := store.Destination(1); d <= store.Destinations; d++ {
		lanes, err := shard.Backlog(ctx, d, 0)
		if err != nil {
			return err
		}
		backlog := &pb.Backlog{Shard: shard.Name(), Destination: pb.Destination(d)}
		for _, lane := range lanes {
			backlog.Events += lane.Events
			backlog.Scorecards += lane.Cards
			backlog.OldestTime = earliest(backlog.GetOldestTime(), lane.Oldest)
		}
		part.Backlogs = append(part.Backlogs, backlog)
	}
	parked, err := shard.ParkedCounts(ctx)
	for _, campaign := range slices.Sorted(maps.Keys(parked)) {
		part.Parked = append(part.Parked, &pb.ParkedCount{Shard: shard.Name(), CampaignId: int32(campaign), Events: parked[campaign]})
	}
	return err
}

func (m *Monitor) askCatalog(ctx context.Context, part *pb.Status) error {
	due, err := m.Catalog.DueReports(ctx)
	if err != nil {
		return err
	}
	for _, state := range due {
		part.DueReports = append(part.DueReports, &pb.DueReport{
			CampaignId: int32(state.Campaign), DueTime: earliest(nil, state.DueSince), AwaitsRebuild: state.Short() || state.Held(),
		})
	}
	runs, err := m.Catalog.Reconciliations(ctx)
	if err != nil {
		return err
	}
	for _, run := range runs {
		part.Reconciliations = append(part.Reconciliations, &pb.LastReconciliation{
			CampaignId: int32(run.Campaign), JobId: run.Job, EndTime: timestamppb.New(run.Ended), Found: run.Found, Left: run.Left,
		})
	}
	open, err := m.Catalog.OpenJobs(ctx)
	part.JobQueues = jobQueues(open)
	return err
}

func jobQueues(open []store.Job) []*pb.JobQueue {
	queues := map[string]*pb.JobQueue{importKind: {Kind: importKind}}
	for _, job := range open {
		if job.State == store.JobReceiving {
			continue
		}
		queue := cmp.Or(queues[job.Kind], &pb.JobQueue{Kind: job.Kind})
		if queues[job.Kind] = queue; job.State == store.JobRunning {
			queue.Running++
		} else {
			queue.Queued++
		}
		queue.OldestTime = earliest(queue.GetOldestTime(), job.Created)
	}
	return slices.SortedFunc(maps.Values(queues), func(a, b *pb.JobQueue) int { return cmp.Compare(a.GetKind(), b.GetKind()) })
}

func earliest(known *timestamppb.Timestamp, t time.Time) *timestamppb.Timestamp {
	if t.IsZero() || (known != nil && known.AsTime().Before(t)) {
		return known
	}
	return timestamppb.New(t)
}
