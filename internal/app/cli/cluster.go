package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/platform/wait"
)

const (
	firstClusterPoll   = 250 * time.Millisecond
	longestClusterPoll = 2 * time.Second
	// clusterQuietWait is how long a command waits for a change before it says that it is waiting.
	clusterQuietWait = 9 * time.Second
)

func (in *invocation) clusterCommand() *cobra.Command {
	return group("cluster", "Manage the analytics cluster's nodes, writers and tables",
		in.clusterList(), in.clusterAddNode(), in.clusterRemoveNode(), in.clusterPinWriter(), in.clusterMigrate(), in.clusterCancel())
}

func (in *invocation) clusterList() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the master, the nodes, the analytics shards and the schema jobs"}
	return in.remote(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		c, err := pb.NewClusterServiceClient(conn).GetCluster(ctx, &pb.GetClusterRequest{})
		if err != nil {
			return err
		}
		if !c.GetConfigured() {
			return errors.New("this deployment has no analytics cluster; set cluster.storage in its configuration")
		}
		err = in.print(fmt.Sprintf("master: %s\n", cmp.Or(c.GetMaster(), "none")))
		nodes := in.table("NODE", "GROUP", "ADDRESS", "STATE", "PROBLEM")
		for _, n := range c.GetNodes() {
			nodes.row(n.GetName(), n.GetGroup(), n.GetAddress(), enumWords(n.GetState(), "NODE_STATE_"), cmp.Or(n.GetProblem(), "-"))
		}
		err = errors.Join(nodes.end(err), in.print(""))
		shards := in.table("SHARD", "STATE", "WRITER", "PINNED TO", "EPOCH", "TABLE", "PREFIX")
		for _, s := range c.GetShards() {
			shards.row(s.GetNumber(), enumWords(s.GetState(), "ANALYTICS_SHARD_STATE_"), s.GetWriter(), cmp.Or(s.GetPinnedWriter(), "-"),
				s.GetEpoch(), s.GetTable(), s.GetPrefix())
		}
		err = errors.Join(shards.end(err), in.print(""))
		jobs := in.table("SCHEMA JOB", "STATE", "SHARDS", "COMPRESSION", "PROBLEM")
		for _, job := range c.GetSchemaJobs() {
			jobs.row(job.GetId(), enumWords(job.GetState(), "SCHEMA_JOB_STATE_"), job.GetShardCount(),
				enumWords(job.GetCompression(), "COMPRESSION_"), cmp.Or(job.GetProblem(), "-"))
		}
		return jobs.end(err)
	})
}

// awaited says whether the master has carried out a change.
type awaited func(*pb.Cluster) (done bool, err error)

// clusterChange is a command that records a change, and waits for what start returns, if anything.
func (in *invocation) clusterChange(cmd *cobra.Command, start func(context.Context, pb.ClusterServiceClient, []string) (awaited, error)) *cobra.Command {
	detach := cmd.Flags().Bool("no-wait", false, "return once the change is recorded")
	return in.remote(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) error {
		client := pb.NewClusterServiceClient(conn)
		done, err := start(ctx, client, args)
		if err != nil || done == nil || *detach {
			return err
		}
		announceAt := time.Now().Add(clusterQuietWait)
		var refusal error
		err = wait.Until(ctx, firstClusterPoll, longestClusterPoll, func() (finished bool, err error) {
			c, err := client.GetCluster(ctx, &pb.GetClusterRequest{})
			if err != nil {
				return false, err
			}
			if finished, refusal = done(c); finished || refusal != nil {
				return true, nil
			}
			if !announceAt.IsZero() && time.Now().After(announceAt) {
				in.say("recorded; waiting for the master to carry it out")
				announceAt = time.Time{}
			}
			return false, nil
		})
		if err != nil {
			return fmt.Errorf("stopped waiting (%s); the change goes on, see `fitledger cluster list`", in.describe(err))
		}
		return refusal
	})
}

// findNode returns nil for a node that is no member.
func findNode(c *pb.Cluster, name string) *pb.ClusterNode {
	if i := slices.IndexFunc(c.GetNodes(), func(n *pb.ClusterNode) bool { return n.GetName() == name }); i >= 0 {
		return c.GetNodes()[i]
	}
	return nil
}

// checkUp ends a wait that depends on a node that is down or gone.
func checkUp(c *pb.Cluster, name string) error {
	switch n := findNode(c, name); {
	case n == nil:
		return fmt.Errorf("node %s has been removed", name)
	case n.GetState() == pb.NodeState_NODE_STATE_DOWN:
		return fmt.Errorf("the change is recorded, and waits for node %s, which is down: %s", name, n.GetProblem())
	}
	return nil
}

func (in *invocation) clusterAddNode() *cobra.Command {
	var req pb.AddNodeRequest
	cmd := &cobra.Command{Use: "add-node NAME --group GROUP --dsn DSN", Short: "Add a ClickHouse server, and wait until it has its tables", Args: cobra.ExactArgs(1)}
	cmd.Flags().StringVar(&req.Group, "group", "", "its compute group: ingest to write, reports to answer reports, or as configured")
	required(cmd, "group")
	dsn := in.dsnFlag(cmd, "dsn", "the server")
	return in.clusterChange(cmd, func(ctx context.Context, client pb.ClusterServiceClient, args []string) (_ awaited, err error) {
		req.Name = args[0]
		if req.Dsn, err = dsn(); err == nil {
			_, err = client.AddNode(ctx, &req)
		}
		return func(c *pb.Cluster) (bool, error) {
			return len(c.GetSchemaJobs()) > 0 && findNode(c, req.GetName()).GetState() == pb.NodeState_NODE_STATE_READY, checkUp(c, req.GetName())
		}, err
	})
}

func (in *invocation) clusterRemoveNode() *cobra.Command {
	cmd := &cobra.Command{Use: "remove-node NAME", Short: "Have a node hand over its shards, and wait until it can be stopped", Args: cobra.ExactArgs(1)}
	return in.clusterChange(cmd, func(ctx context.Context, client pb.ClusterServiceClient, args []string) (awaited, error) {
		_, err := client.RemoveNode(ctx, &pb.RemoveNodeRequest{Name: args[0]})
		return func(c *pb.Cluster) (bool, error) { return findNode(c, args[0]) == nil, nil }, err
	})
}

func (in *invocation) clusterPinWriter() *cobra.Command {
	cmd := &cobra.Command{Use: "pin-writer SHARD [NODE]", Short: "Give an analytics shard to a node or, with none, leave it to the master", Args: cobra.RangeArgs(1, 2)}
	return in.clusterChange(cmd, func(ctx context.Context, client pb.ClusterServiceClient, args []string) (awaited, error) {
		number, err := strconv.ParseInt(args[0], 10, 32)
		if err != nil {
			return nil, fmt.Errorf("%q is not the number of a shard", args[0])
		}
		name := strings.Join(args[1:], "")
		if _, err = client.PinWriter(ctx, &pb.PinWriterRequest{Shard: int32(number), Node: name}); name == "" {
			return nil, err
		}
		return func(c *pb.Cluster) (bool, error) {
			return !slices.ContainsFunc(c.GetShards(), func(s *pb.AnalyticsShard) bool {
				return s.GetNumber() == int32(number) && s.GetPinnedWriter() == name &&
					(s.GetWriter() != name || s.GetState() == pb.AnalyticsShardState_ANALYTICS_SHARD_STATE_NO_WRITER)
			}), checkUp(c, name)
		}, err
	})
}

func (in *invocation) clusterMigrate() *cobra.Command {
	var req pb.CreateSchemaJobRequest
	cmd := &cobra.Command{Use: "migrate", Short: "Create new tables, fill them from the SQL shards, and switch to them"}
	cmd.Flags().Int32Var(&req.ShardCount, "shards", 0, "how many analytics shards, from 1 to 64 (default as now)")
	cmd.Flags().Func("compression", "the `codec`, lz4 or zstd (default as now)", func(name string) error {
		if req.Compression = pb.Compression(pb.Compression_value["COMPRESSION_"+strings.ToUpper(name)]); req.GetCompression() == 0 {
			return errors.New("it must be lz4 or zstd")
		}
		return nil
	})
	return in.clusterChange(cmd, func(ctx context.Context, client pb.ClusterServiceClient, _ []string) (awaited, error) {
		started, err := client.CreateSchemaJob(ctx, &req)
		if err != nil {
			return nil, err
		}
		return func(c *pb.Cluster) (bool, error) {
			for _, job := range c.GetSchemaJobs() {
				if job.GetId() == started.GetId() && job.GetProblem() != "" {
					return true, fmt.Errorf("schema job %d was rolled back: %s", job.GetId(), job.GetProblem())
				} else if job.GetId() == started.GetId() {
					return job.GetEndTime() != nil, nil
				}
			}
			return true, fmt.Errorf("schema job %d is no longer listed", started.GetId())
		}, in.print(started.GetId())
	})
}

func (in *invocation) clusterCancel() *cobra.Command {
	cmd := &cobra.Command{Use: "cancel JOB", Short: "Roll back a schema job that has not yet switched", Args: cobra.ExactArgs(1)}
	return in.remote(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) error {
		id, err := strconv.ParseInt(args[0], 10, 64)
		if err != nil {
			return fmt.Errorf("%q is not the id of a schema job", args[0])
		}
		_, err = pb.NewClusterServiceClient(conn).CancelSchemaJob(ctx, &pb.CancelSchemaJobRequest{Id: id})
		return err
	})
}
