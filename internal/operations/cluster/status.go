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

// answerTime is what the nodes get, all at once. It is well inside Prometheus's default scrape timeout.
const answerTime = 4 * time.Second

// Status returns the log's state, and what each node has of it. Any server gives it, with or without a master.
func (c *Cluster) Status(ctx context.Context) (*pb.Cluster, error) {
	s, err := c.log.reload(ctx)
	if err != nil {
		return nil, err
	}
	status := &pb.Cluster{Configured: true, LogPosition: s.seq, Takeovers: s.takeovers, Nodes: make([]*pb.ClusterNode, len(s.nodes))}
	if status.Master, err = c.catalog.LeaseHolder(ctx, MasterLease); err != nil {
		return nil, err
	}
	held := make([]map[analytics.NodeTable]bool, len(s.nodes))
	var asking sync.WaitGroup
	for i, n := range s.nodes {
		asking.Go(func() { status.Nodes[i], held[i] = c.showNode(ctx, s, n) })
	}
	asking.Wait()
	for _, t := range s.current {
		shard := &pb.AnalyticsShard{
			Number: int32(t.shard), Writer: t.writer, Epoch: t.epoch, PinnedWriter: s.pins[t.shard],
			Prefix: c.bucket.shardKey(t.prefix), Table: analytics.NodeDatabase + "." + t.readerName(), State: pb.AnalyticsShardState_ANALYTICS_SHARD_STATE_READY,
		}
		if !t.writable() || !slices.ContainsFunc(held, func(has map[analytics.NodeTable]bool) bool { return has[t.writerTable()] }) {
			shard.State = pb.AnalyticsShardState_ANALYTICS_SHARD_STATE_NO_WRITER
		} else if !t.whole {
			shard.State = pb.AnalyticsShardState_ANALYTICS_SHARD_STATE_FILLING
		}
		status.Shards = append(status.Shards, shard)
	}
	for _, job := range slices.Backward(s.jobs) {
		status.SchemaJobs = append(status.SchemaJobs, s.showJob(job))
	}
	for _, prefix := range slices.Sorted(maps.Keys(s.retired)) {
		if s.inGrace(prefix, c.options.GracePeriod) {
			status.RetiredPrefixes = append(status.RetiredPrefixes, &pb.RetiredPrefix{
				Prefix: c.bucket.shardKey(prefix), DeleteTime: timestamppb.New(s.retired[prefix].Add(c.options.GracePeriod)),
			})
		}
	}
	return status, nil
}

func (c *Cluster) showNode(ctx context.Context, s *state, n node) (*pb.ClusterNode, map[analytics.NodeTable]bool) {
	shown := &pb.ClusterNode{Name: n.name, Group: n.group, Address: n.address(), State: pb.NodeState_NODE_STATE_READY}
	disk, held, err := c.inspect(ctx, n)
	var lacking []string
	for _, h := range s.wantedOn(n, disk) {
		if !held[h] {
			lacking = append(lacking, h.Name)
		}
	}
	switch {
	case err != nil:
		shown.State, shown.Problem = pb.NodeState_NODE_STATE_DOWN, c.problemText(err)
	case n.leaving:
		shown.State = pb.NodeState_NODE_STATE_LEAVING
	case len(lacking) > 0:
		shown.State, shown.Problem = pb.NodeState_NODE_STATE_CATCHING_UP, "it lacks "+strings.Join(lacking, ", ")
	}
	return shown, held
}

func (c *Cluster) inspect(ctx context.Context, n node) (disk string, held map[analytics.NodeTable]bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	client, err := c.clients.get(n)
	if err == nil {
		disk, err = c.probe(ctx, client.Node, n.name)
	}
	if err == nil {
		held, err = client.Tables(ctx)
	}
	return disk, held, err
}

func (s *state) showJob(job schemaJob) *pb.SchemaJob {
	shown := &pb.SchemaJob{Id: job.id, ShardCount: int32(job.shards), Problem: job.problem, Creator: job.creator, CreateTime: timestamppb.New(job.created)}
	for compression, name := range compressions {
		if name == job.compression {
			shown.Compression = compression
		}
	}
	switch {
	case job.problem != "":
		shown.State, shown.EndTime = pb.SchemaJobState_SCHEMA_JOB_STATE_ROLLED_BACK, timestamppb.New(job.ended)
	case !job.ended.IsZero():
		shown.State, shown.EndTime = pb.SchemaJobState_SCHEMA_JOB_STATE_SUCCEEDED, timestamppb.New(job.ended)
	case s.next[0].writer != "":
		shown.State = pb.SchemaJobState_SCHEMA_JOB_STATE_FILLING
	default:
		shown.State = pb.SchemaJobState_SCHEMA_JOB_STATE_CREATING
	}
	return shown
}
