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
	// clusterNoticeDelay is how long a command waits for a change before it tells the user that it is waiting.
	clusterNoticeDelay = 9 * time.Second
)

func (r *runner) clusterCommand() *cobra.Command {
	return commandGroup("cluster", "Manage the analytics cluster's nodes, writers and tables",
		r.clusterList(), r.clusterAddNode(), r.clusterRemoveNode(), r.clusterPinWriter(), r.clusterMigrate(), r.clusterCancel())
}

func (r *runner) clusterList() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the master, the nodes, the analytics shards and the schema jobs"}
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		c, err := pb.NewClusterServiceClient(conn).GetCluster(ctx, &pb.GetClusterRequest{})
		if err != nil {
			return err
		}
		if !c.GetConfigured() {
			return errors.New("this deployment has no analytics cluster; set cluster.storage in its configuration")
		}
		err = r.printResult(fmt.Sprintf("master: %s\n", cmp.Or(c.GetMaster(), "none")))
		nodes := r.table("NODE", "GROUP", "ADDRESS", "STATE", "PROBLEM")
		for _, n := range c.GetNodes() {
			nodes.row(n.GetName(), n.GetGroup(), n.GetAddress(), enumWords(n.GetState(), "NODE_STATE_"), cmp.Or(n.GetProblem(), "-"))
		}
		err = errors.Join(nodes.flush(err), r.printResult(""))
		shards := r.table("SHARD", "STATE", "WRITER", "PINNED TO", "EPOCH", "TABLE", "PREFIX")
		for _, s := range c.GetShards() {
			shards.row(s.GetNumber(), enumWords(s.GetState(), "ANALYTICS_SHARD_STATE_"), s.GetWriter(), cmp.Or(s.GetPinnedWriter(), "-"),
				s.GetEpoch(), s.GetTable(), s.GetPrefix())
		}
		err = errors.Join(shards.flush(err), r.printResult(""))
		jobs := r.table("SCHEMA JOB", "STATE", "SHARDS", "COMPRESSION", "PROBLEM")
		for _, job := range c.GetSchemaJobs() {
			jobs.row(job.GetId(), enumWords(job.GetState(), "SCHEMA_JOB_STATE_"), job.GetShardCount(),
				enumWords(job.GetCompression(), "COMPRESSION_"), cmp.Or(job.GetProblem(), "-"))
		}
		return jobs.flush(err)
	})
}

// A changeCheck reports whether the master has carried out a change. It returns an error if waiting longer is useless.
type changeCheck func(*pb.Cluster) (done bool, err error)

// clusterChange sets up a command that calls start to request a change. The command then polls the cluster until the
// check that start returned passes. A nil check means that there is nothing to wait for.
func (r *runner) clusterChange(cmd *cobra.Command, start func(context.Context, pb.ClusterServiceClient, []string) (changeCheck, error)) *cobra.Command {
	noWait := cmd.Flags().Bool("no-wait", false, "return once the change is recorded, without waiting for the master to carry it out")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) error {
		client := pb.NewClusterServiceClient(conn)
		check, err := start(ctx, client, args)
		if err != nil || check == nil || *noWait {
			return err
		}
		announceAt := time.Now().Add(clusterNoticeDelay)
		var changeErr error
		err = wait.Until(ctx, firstClusterPoll, longestClusterPoll, func() (finished bool, err error) {
			c, err := client.GetCluster(ctx, &pb.GetClusterRequest{})
			if err != nil {
				return false, err
			}
			finished, changeErr = check(c)
			finished = finished || changeErr != nil
			if !finished && !announceAt.IsZero() && time.Now().After(announceAt) {
				r.printNotice("recorded; waiting for the master to carry it out")
				announceAt = time.Time{}
			}
			return finished, nil
		})
		if err != nil {
			return fmt.Errorf("stopped waiting (%s); the change goes on, see `fitledger cluster list`", r.describeError(err))
		}
		return changeErr
	})
}

// findNode returns the node with that name, or nil if the cluster has none.
func findNode(c *pb.Cluster, name string) *pb.ClusterNode {
	if i := slices.IndexFunc(c.GetNodes(), func(n *pb.ClusterNode) bool { return n.GetName() == name }); i >= 0 {
		return c.GetNodes()[i]
	}
	return nil
}

// checkNodeUp returns an error if the node is down or has been removed, which stops a command from waiting for it.
func checkNodeUp(c *pb.Cluster, name string) error {
	switch n := findNode(c, name); {
	case n == nil:
		return fmt.Errorf("node %s has been removed", name)
	case n.GetState() == pb.NodeState_NODE_STATE_DOWN:
		return fmt.Errorf("the change is recorded, and waits for node %s, which is down: %s", name, n.GetProblem())
	}
	return nil
}

func (r *runner) clusterAddNode() *cobra.Command {
	var req pb.AddNodeRequest
	cmd := &cobra.Command{Use: "add-node NAME --group GROUP --dsn DSN", Short: "Add a ClickHouse server, and wait until it has its tables", Args: cobra.ExactArgs(1)}
	cmd.Flags().StringVar(&req.Group, "group", "", "the node's compute group; by default, ingest nodes write shards and reports nodes serve reports")
	markRequired(cmd, "group")
	dsn := r.dsnFlag(cmd, "dsn", "the server")
	return r.clusterChange(cmd, func(ctx context.Context, client pb.ClusterServiceClient, args []string) (_ changeCheck, err error) {
		req.Name = args[0]
		if req.Dsn, err = dsn(); err == nil {
			_, err = client.AddNode(ctx, &req)
		}
		return func(c *pb.Cluster) (bool, error) {
			return len(c.GetSchemaJobs()) > 0 && findNode(c, req.GetName()).GetState() == pb.NodeState_NODE_STATE_READY, checkNodeUp(c, req.GetName())
		}, err
	})
}

func (r *runner) clusterRemoveNode() *cobra.Command {
	cmd := &cobra.Command{Use: "remove-node NAME", Short: "Move a node's shards to other nodes, and wait until the node can be stopped", Args: cobra.ExactArgs(1)}
	return r.clusterChange(cmd, func(ctx context.Context, client pb.ClusterServiceClient, args []string) (changeCheck, error) {
		_, err := client.RemoveNode(ctx, &pb.RemoveNodeRequest{Name: args[0]})
		return func(c *pb.Cluster) (bool, error) { return findNode(c, args[0]) == nil, nil }, err
	})
}

func (r *runner) clusterPinWriter() *cobra.Command {
	cmd := &cobra.Command{Use: "pin-writer SHARD [NODE]", Short: "Make a node the writer of an analytics shard; without NODE, let the master choose", Args: cobra.RangeArgs(1, 2)}
	return r.clusterChange(cmd, func(ctx context.Context, client pb.ClusterServiceClient, args []string) (changeCheck, error) {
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
			}), checkNodeUp(c, name)
		}, err
	})
}

func (r *runner) clusterMigrate() *cobra.Command {
	var req pb.CreateSchemaJobRequest
	cmd := &cobra.Command{Use: "migrate", Short: "Create new tables, fill them from the SQL shards, and switch to them"}
	cmd.Flags().Int32Var(&req.ShardCount, "shards", 0, "the number of analytics shards, from 1 to 64 (default unchanged)")
	cmd.Flags().Func("compression", "the `codec`, lz4 or zstd (default unchanged)", func(name string) error {
		if req.Compression = pb.Compression(pb.Compression_value["COMPRESSION_"+strings.ToUpper(name)]); req.GetCompression() == 0 {
			return errors.New("it must be lz4 or zstd")
		}
		return nil
	})
	return r.clusterChange(cmd, func(ctx context.Context, client pb.ClusterServiceClient, _ []string) (changeCheck, error) {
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
		}, r.printResult(started.GetId())
	})
}

func (r *runner) clusterCancel() *cobra.Command {
	cmd := &cobra.Command{Use: "cancel JOB", Short: "Roll back a schema job that has not yet switched to its new tables", Args: cobra.ExactArgs(1)}
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) error {
		id, err := strconv.ParseInt(args[0], 10, 64)
		if err != nil {
			return fmt.Errorf("%q is not the id of a schema job", args[0])
		}
		_, err = pb.NewClusterServiceClient(conn).CancelSchemaJob(ctx, &pb.CancelSchemaJobRequest{Id: id})
		return err
	})
}
