// Package monitor checks a deployment's databases and reads its pending work, for the status call, for Prometheus and for
// readiness. Every server gives the same status, apart from its own disks, and still answers while databases are down.
package monitor

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/platform/disk"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

// importKind is the one kind of job whose queue is reported even when it is empty.
const importKind = "import"

// Catalog is what a Monitor uses of store.Catalog.
type Catalog interface {
	Directory() string
	Ping(ctx context.Context) error
	CheckWrite(ctx context.Context) error
	DueReports(ctx context.Context) ([]store.ReportState, error)
	Reconciliations(ctx context.Context) ([]store.Reconciliation, error)
	OpenJobs(ctx context.Context) ([]store.Job, error)
}

// Monitor reads the databases of one deployment.
type Monitor struct {
	Catalog       Catalog
	Router        *shardrouter.Router
	Analytics     interface{ Ping(context.Context) error }
	Options       Options
	DataDirectory string
	// UploadsLeaveMiB is the free space beside a SQLite catalog below which uploads are refused. The status calls that low too.
	UploadsLeaveMiB int64

	status    sharedCheck[*pb.Status]
	readiness sharedCheck[struct{}]
}

// Status returns the pending work and the free space, and says which databases cannot be read or written.
func (m *Monitor) Status(ctx context.Context) (*pb.Status, error) {
	status, err := m.status.run(ctx, func(ctx context.Context) (*pb.Status, error) { return m.readStatus(ctx), nil })
	return proto.CloneOf(status), err // each caller's copy is translated
}

func (m *Monitor) readStatus(ctx context.Context) *pb.Status {
	probes := m.probes()
	outcomes := runProbes(ctx, probes)
	status := &pb.Status{ReadTime: timestamppb.Now(), Disks: m.disks(probes)}
	for i, found := range outcomes {
		db := &pb.DatabaseStatus{Role: probes[i].role, Name: probes[i].name, Up: found.err == nil, Readable: found.figures != nil}
		db.Reason, db.Problem = describeFailure(found.err)
		status.Databases = append(status.Databases, db)
		proto.Merge(status, found.figures)
	}
	return status
}

// disks measures the data directory, and the directories of the probes' files.
func (m *Monitor) disks(probes []probe) (disks []*pb.DiskStatus) {
	directories := map[string]bool{m.DataDirectory: true}
	for _, p := range probes {
		directories[p.directory] = true
	}
	delete(directories, "")
	for _, directory := range slices.Sorted(maps.Keys(directories)) {
		least := m.Options.MinFreeMiB << 20
		if directory == m.Catalog.Directory() {
			least = max(least, m.UploadsLeaveMiB<<20)
		}
		// If a database's directory is gone, its probe says so.
		if space, err := disk.SpaceOf(directory); err == nil {
			disks = append(disks, &pb.DiskStatus{Directory: directory, FreeBytes: space.Free, MinFreeBytes: least, Low: space.Free < least})
		}
	}
	return disks
}

// isLate reports whether work that began to wait at since has waited for longer than a limit, which may be 0 for none.
func isLate(since *timestamppb.Timestamp, limit time.Duration) bool {
	return since != nil && limit > 0 && time.Since(since.AsTime()) > limit
}

func (m *Monitor) readShard(ctx context.Context, shard *store.Shard, part *pb.Status) error {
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
		backlog.Late = isLate(backlog.GetOldestTime(), m.Options.MaxDeliveryLag)
		part.Backlogs = append(part.Backlogs, backlog)
	}
	parked, err := shard.ParkedCounts(ctx)
	for _, campaign := range slices.Sorted(maps.Keys(parked)) {
		part.Parked = append(part.Parked, &pb.ParkedCount{Shard: shard.Name(), CampaignId: int32(campaign), Events: parked[campaign]})
	}
	return err
}

func (m *Monitor) readCatalog(ctx context.Context, part *pb.Status) error {
	due, err := m.Catalog.DueReports(ctx)
	if err != nil {
		return err
	}
	for _, state := range due {
		report := &pb.DueReport{CampaignId: int32(state.Campaign), DueTime: earliest(nil, state.DueSince), AwaitsRebuild: state.Short() || state.Held()}
		report.Late = !report.GetAwaitsRebuild() && isLate(report.GetDueTime(), m.Options.MaxReportLag)
		part.DueReports = append(part.DueReports, report)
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
		queue := cmp.Or(queues[job.Kind], &pb.JobQueue{Kind: job.Kind})
		queues[job.Kind] = queue
		switch job.State {
		case store.JobReceiving:
			queue.Receiving++
			continue
		case store.JobRunning:
			queue.Running++
		default:
			queue.Queued++
		}
		queue.OldestTime = earliest(queue.GetOldestTime(), job.Created)
	}
	return slices.SortedFunc(maps.Values(queues), func(a, b *pb.JobQueue) int { return cmp.Compare(a.GetKind(), b.GetKind()) })
}

func earliest(current *timestamppb.Timestamp, t time.Time) *timestamppb.Timestamp {
	if t.IsZero() || (current != nil && current.AsTime().Before(t)) {
		return current
	}
	return timestamppb.New(t)
}
