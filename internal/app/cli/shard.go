package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) shardCommand() *cobra.Command {
	return commandGroup("shard", "Add and drain databases, and move data between them while the server runs",
		r.shardList(), r.shardAdd(), r.shardRebalance(), r.shardDrain(), r.shardSpread())
}

func tierName(tier pb.ShardTier) string {
	return enumName(tier, "SHARD_TIER_")
}

func tierFlag(cmd *cobra.Command, tier *pb.ShardTier) {
	cmd.Flags().Func("tier", "only this `tier`, shards or views (default both)", func(name string) error {
		if *tier = pb.ShardTier(pb.ShardTier_value["SHARD_TIER_"+strings.ToUpper(name)]); *tier == 0 {
			return errors.New("it must be shards or views")
		}
		return nil
	})
}

// dsnFlag adds a flag for a DSN, and returns a function that reads it. The DSN may come from the environment instead,
// which keeps its password out of process lists.
func (r *runner) dsnFlag(cmd *cobra.Command, name, database string) func() (string, error) {
	flagValue := cmd.Flags().String(name, "", "the DSN of "+database+" (default $FITLEDGER_NEW_DSN)")
	return func() (string, error) {
		if dsn := cmp.Or(*flagValue, r.Getenv("FITLEDGER_NEW_DSN")); dsn != "" {
			return dsn, nil
		}
		return "", fmt.Errorf("give --%s, or set FITLEDGER_NEW_DSN", name)
	}
}

func (r *runner) shardList() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the shards and view shards, with their buckets, rows and skew"}
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		list, err := pb.NewShardServiceClient(conn).ListShards(ctx, &pb.ListShardsRequest{})
		var problems []error
		table := r.table("TIER", "NAME", "BUCKETS", "ROWS", "SKEW", "LARGEST CAMPAIGN", "LOCATION")
		for _, s := range list.GetShards() {
			rows, skew, largest := fmt.Sprint(s.GetRows()), "-", "-"
			if s.GetProblem() != "" {
				rows, problems = "?", append(problems, errors.New(s.GetProblem()))
			}
			if s.GetSkew() > 0 {
				skew = fmt.Sprintf("%.2f", s.GetSkew())
			}
			if s.GetLargestCampaignRows() > 0 {
				largest = fmt.Sprintf("%d (%d%%)", s.GetLargestCampaignId(), 100*s.GetLargestCampaignRows()/s.GetRows())
			}
			table.row(tierName(s.GetTier()), s.GetName(), s.GetBuckets(), rows, skew, largest, s.GetLocation())
		}
		err = table.flush(err)
		for _, spread := range list.GetSpreadCampaigns() {
			err = errors.Join(err, r.printResult(fmt.Sprintf("campaign %d is spread over %s", spread.GetCampaignId(), strings.Join(spread.GetViews(), ", "))))
		}
		return errors.Join(append(problems, err)...)
	})
}

func (r *runner) shardAdd() *cobra.Command {
	var req pb.AddShardRequest
	cmd := &cobra.Command{Use: "add NAME --dsn DSN", Short: "Add an empty database as a shard; it gets data at the next rebalance or drain", Args: cobra.ExactArgs(1)}
	tierFlag(cmd, &req.Tier)
	dsn := r.dsnFlag(cmd, "dsn", "an empty database")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) (err error) {
		req.Name = args[0]
		if req.Dsn, err = dsn(); err != nil {
			return err
		}
		if _, err = pb.NewShardServiceClient(conn).AddShard(ctx, &req); err == nil {
			r.printNotice("added %s; `fitledger shard rebalance` gives it its share", req.GetName())
		}
		return err
	})
}

func (r *runner) shardRebalance() *cobra.Command {
	var req pb.RebalanceShardsRequest
	cmd := &cobra.Command{Use: "rebalance", Short: "Spread the buckets evenly over the shards, moving as few as possible"}
	tierFlag(cmd, &req.Tier)
	return r.moveCommand(cmd, &req.DryRun, func(ctx context.Context, c pb.ShardServiceClient, _ []string) (plannedMoves, error) {
		return c.RebalanceShards(ctx, &req)
	})
}

func (r *runner) shardDrain() *cobra.Command {
	var req pb.DrainShardRequest
	cmd := &cobra.Command{Use: "drain NAME", Short: "Move all data off a shard, and remove the shard", Args: cobra.ExactArgs(1)}
	tierFlag(cmd, &req.Tier)
	return r.moveCommand(cmd, &req.DryRun, func(ctx context.Context, c pb.ShardServiceClient, args []string) (plannedMoves, error) {
		req.Name = args[0]
		return c.DrainShard(ctx, &req)
	})
}

func (r *runner) shardSpread() *cobra.Command {
	var req pb.SpreadCampaignRequest
	cmd := &cobra.Command{Use: "spread --campaign ID --views K", Short: "Spread a large campaign's pages over several view shards"}
	campaignFlag(cmd, &req.CampaignId)
	cmd.Flags().Int32Var(&req.ViewCount, "views", 0, "the number of view shards, from 1 (not spread) to 8")
	markRequired(cmd, "views")
	return r.moveCommand(cmd, &req.DryRun, func(ctx context.Context, c pb.ShardServiceClient, _ []string) (plannedMoves, error) {
		return c.SpreadCampaign(ctx, &req)
	})
}

type plannedMoves interface {
	GetMoves() []*pb.ShardMove
	GetJob() *pb.Job
}

// moveCommand sets up a command that prints the plan that start returns. Unless it is a dry run, the command then
// waits for the job.
func (r *runner) moveCommand(
	cmd *cobra.Command, dryRun *bool, start func(context.Context, pb.ShardServiceClient, []string) (plannedMoves, error),
) *cobra.Command {
	cmd.Flags().BoolVar(dryRun, "dry-run", false, "only print the plan")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) error {
		planned, err := start(ctx, pb.NewShardServiceClient(conn), args)
		if err != nil {
			return err
		}
		if err := r.printMoves(planned.GetMoves()); err != nil || *dryRun {
			return err
		}
		job, err := r.followJob(ctx, conn, planned.GetJob())
		if details := job.GetReshard(); err == nil && details.GetLongestPause() != nil {
			r.printNotice("moved %d rows; the longest pause was %s", details.GetMovedRows(), details.GetLongestPause().AsDuration().Round(time.Millisecond))
		}
		return err
	})
}

func (r *runner) printMoves(moves []*pb.ShardMove) error {
	if len(moves) == 0 {
		r.printNotice("nothing has to move")
		return nil
	}
	table := r.table("TIER", "FROM", "TO", "MOVES")
	for _, move := range moves {
		amount := fmt.Sprintf("%d buckets", move.GetCount())
		if move.GetCampaignId() != 0 {
			amount = fmt.Sprintf("%d parts of campaign %d", move.GetCount(), move.GetCampaignId())
		}
		table.row(tierName(move.GetTier()), move.GetSource(), move.GetTarget(), amount)
	}
	return table.flush(nil)
}
