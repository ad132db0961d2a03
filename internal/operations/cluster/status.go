package cluster

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/fitledger/fitledger/analytics"
	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

// statusTimeout is how long Status waits for the nodes, which it asks in parallel. It is well below
// Prometheus's default scrape timeout.
const statusTimeout = 4 * time.Second

// Status returns the cluster's state and each node's condition. It works on any server, even when there is no master.
func (c *Cluster) Status(ctx context.Context) (*pb.Cluster, error) {
	s, err := c.log.reload(ctx)
	if err != nil {
		return nil, err
	}
	status := &pb.Cluster{Configured: true, LogPosition: s.seq, Takeovers: s.takeovers, Nodes: make([]*pb.ClusterNode, len(s.nodes))}
	if status.Master, err = c.catalog.LeaseHolder(ctx, MasterLease); err != nil {
		return nil, err
	}
	nodeTables := make([]map[analytics.NodeTable]bool, len(s.nodes))
	var inspections sync.WaitGroup
	for i, n := range s.nodes {
		inspections.Go(func() { status.Nodes[i], nodeTables[i] = c.nodeProto(ctx, s, n) })
	}
	inspections.Wait()
	for _, t := range s.current {
		shard := &pb.AnalyticsShard{
			Number: int32(t.shard), Writer: t.writer, Epoch: t.epoch, PinnedWriter: s.pins[t.shard],
			Prefix: c.bucket.prefixKey(t.prefix), Table: analytics.NodeDatabase + "." + t.readerName(),
			State: pb.AnalyticsShardState_ANALYTICS_SHARD_STATE_READY,
		}
		if !t.writable() || !slices.ContainsFunc(nodeTables, func(tables map[analytics.NodeTable]bool) bool { return tables[t.writerTable()] }) {
			shard.State = pb.AnalyticsShardState_ANALYTICS_SHARD_STATE_NO_WRITER
		} else if !t.complete {
			shard.State = pb.AnalyticsShardState_ANALYTICS_SHARD_STATE_FILLING
		}
		status.Shards = append(status.Shards, shard)
	}
	for _, job := range slices.Backward(s.jobs) {
		status.SchemaJobs = append(status.SchemaJobs, s.jobProto(job))
	}
	for _, prefix := range slices.Sorted(maps.Keys(s.retired)) {
		if s.inGrace(prefix, c.options.GracePeriod) {
			status.RetiredPrefixes = append(status.RetiredPrefixes, &pb.RetiredPrefix{
				Prefix: c.bucket.prefixKey(prefix), DeleteTime: timestamppb.New(s.retired[prefix].Add(c.options.GracePeriod)),
			})
		}
	}
	return status, nil
}

func (c *Cluster) nodeProto(ctx context.Context, s *state, n node) (*pb.ClusterNode, map[analytics.NodeTable]bool) {
	message := &pb.ClusterNode{Name: n.name, Group: n.group, Address: n.address(), State: pb.NodeState_NODE_STATE_READY}
	disk, nodeTables, err := c.inspect(ctx, n)
	var missing []string
	for _, wanted := range s.wantedOn(n, disk) {
		if !nodeTables[wanted] {
			missing = append(missing, wanted.Name)
		}
	}
	switch {
	case err != nil:
		message.State, message.Problem = pb.NodeState_NODE_STATE_DOWN, c.problemText(err)
	case n.leaving:
		message.State = pb.NodeState_NODE_STATE_LEAVING
	case len(missing) > 0:
		message.State, message.Problem = pb.NodeState_NODE_STATE_CATCHING_UP, "it lacks "+strings.Join(missing, ", ")
	}
	return message, nodeTables
}

func (c *Cluster) inspect(ctx context.Context, n node) (disk string, nodeTables map[analytics.NodeTable]bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, statusTimeout)
	defer cancel()
	client, err := c.clients.get(n)
	if err == nil {
		disk, err = c.probe(ctx, client.Node, n.name)
	}
	if err == nil {
		nodeTables, err = client.Tables(ctx)
	}
	return disk, nodeTables, err
}

func (s *state) jobProto(job schemaJob) *pb.SchemaJob {
	message := &pb.SchemaJob{
		Id: job.id, ShardCount: int32(job.shards), Problem: job.problem, Creator: job.creator, CreateTime: timestamppb.New(job.created),
	}
	for compression, name := range compressions {
		if name == job.compression {
			message.Compression = compression
		}
	}
	switch {
	case job.problem != "":
		message.State, message.EndTime = pb.SchemaJobState_SCHEMA_JOB_STATE_ROLLED_BACK, timestamppb.New(job.ended)
	case !job.ended.IsZero():
		message.State, message.EndTime = pb.SchemaJobState_SCHEMA_JOB_STATE_SUCCEEDED, timestamppb.New(job.ended)
	case s.next[0].writer != "":
		message.State = pb.SchemaJobState_SCHEMA_JOB_STATE_FILLING
	default:
		message.State = pb.SchemaJobState_SCHEMA_JOB_STATE_CREATING
	}
	return message
}
