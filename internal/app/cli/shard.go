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

func (in *invocation) shardCommand() *cobra.Command {
	return group("shard", "Add and drain databases, and move data between them while serving",
		in.shardList(), in.shardAdd(), in.shardRebalance(), in.shardDrain(), in.shardSpread())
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

// dsnFlag adds a flag for a DSN, which may come from the environment so that its password stays out of process lists.
func (in *invocation) dsnFlag(cmd *cobra.Command, name, ofWhat string) func() (string, error) {
	given := cmd.Flags().String(name, "", "the DSN of "+ofWhat+" (default $FITLEDGER_NEW_DSN)")
	return func() (string, error) {
		if dsn := cmp.Or(*given, in.Getenv("FITLEDGER_NEW_DSN")); dsn != "" {
			return dsn, nil
		}
		return "", fmt.Errorf("give --%s, or set FITLEDGER_NEW_DSN", name)
	}
}

func (in *invocation) shardList() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the shards and view shards, with their buckets, rows and skew"}
	return in.remote(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		list, err := pb.NewShardServiceClient(conn).ListShards(ctx, &pb.ListShardsRequest{})
		var problems []error
		table := in.table("TIER", "NAME", "BUCKETS", "ROWS", "SKEW", "LARGEST CAMPAIGN", "LOCATION")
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
		err = table.end(err)
		for _, spread := range list.GetSpreadCampaigns() {
			err = errors.Join(err, in.print(fmt.Sprintf("campaign %d is spread over %s", spread.GetCampaignId(), strings.Join(spread.GetViews(), ", "))))
		}
		return errors.Join(append(problems, err)...)
	})
}

func (in *invocation) shardAdd() *cobra.Command {
	var req pb.AddShardRequest
	cmd := &cobra.Command{Use: "add NAME --dsn DSN", Short: "Add an empty database, which owns nothing until a rebalance or a drain", Args: cobra.ExactArgs(1)}
	tierFlag(cmd, &req.Tier)
	dsn := in.dsnFlag(cmd, "dsn", "an empty database")
	return in.remote(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) (err error) {
		req.Name = args[0]
		if req.Dsn, err = dsn(); err != nil {
			return err
		}
		if _, err = pb.NewShardServiceClient(conn).AddShard(ctx, &req); err == nil {
			in.say("added %s; `fitledger shard rebalance` gives it its share", req.GetName())
		}
		return err
	})
}

func (in *invocation) shardRebalance() *cobra.Command {
	var req pb.RebalanceShardsRequest
	cmd := &cobra.Command{Use: "rebalance", Short: "Even out the buckets, moving as few as possible"}
	tierFlag(cmd, &req.Tier)
	return in.moveCommand(cmd, &req.DryRun, func(ctx context.Context, c pb.ShardServiceClient, _ []string) (plannedMoves, error) {
		return c.RebalanceShards(ctx, &req)
	})
}

func (in *invocation) shardDrain() *cobra.Command {
	var req pb.DrainShardRequest
	cmd := &cobra.Command{Use: "drain NAME", Short: "Move everything off a shard, and retire it", Args: cobra.ExactArgs(1)}
	tierFlag(cmd, &req.Tier)
	return in.moveCommand(cmd, &req.DryRun, func(ctx context.Context, c pb.ShardServiceClient, args []string) (plannedMoves, error) {
		req.Name = args[0]
		return c.DrainShard(ctx, &req)
	})
}

func (in *invocation) shardSpread() *cobra.Command {
	var req pb.SpreadCampaignRequest
	cmd := &cobra.Command{Use: "spread --campaign ID --views K", Short: "Spread a large campaign's pages over several view shards"}
	campaignFlag(cmd, &req.CampaignId)
	cmd.Flags().Int32Var(&req.ViewCount, "views", 0, "how many view shards, from 1 (not spread) to 8")
	required(cmd, "views")
	return in.moveCommand(cmd, &req.DryRun, func(ctx context.Context, c pb.ShardServiceClient, _ []string) (plannedMoves, error) {
		return c.SpreadCampaign(ctx, &req)
	})
}

type plannedMoves interface {
	GetMoves() []*pb.ShardMove
	GetJob() *pb.Job
}

// moveCommand prints the plan that start returns, and follows its job to the end.
func (in *invocation) moveCommand(
	cmd *cobra.Command, dryRun *bool, start func(context.Context, pb.ShardServiceClient, []string) (plannedMoves, error),
) *cobra.Command {
	cmd.Flags().BoolVar(dryRun, "dry-run", false, "only print the plan")
	return in.remote(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) error {
		planned, err := start(ctx, pb.NewShardServiceClient(conn), args)
		if err != nil {
			return err
		}
		if err := in.printMoves(planned.GetMoves()); err != nil || *dryRun {
			return err
		}
		job, err := in.followJob(ctx, conn, planned.GetJob())
		if done := job.GetReshard(); err == nil && done.GetLongestPause() != nil {
			in.say("moved %d rows; the longest pause was %s", done.GetMovedRows(), done.GetLongestPause().AsDuration().Round(time.Millisecond))
		}
		return err
	})
}

func (in *invocation) printMoves(moves []*pb.ShardMove) error {
	if len(moves) == 0 {
		in.say("nothing has to move")
		return nil
	}
	table := in.table("TIER", "FROM", "TO", "MOVES")
	for _, move := range moves {
		what := fmt.Sprintf("%d buckets", move.GetCount())
		if move.GetCampaignId() != 0 {
			what = fmt.Sprintf("%d parts of campaign %d", move.GetCount(), move.GetCampaignId())
		}
		table.row(tierName(move.GetTier()), move.GetSource(), move.GetTarget(), what)
	}
	return table.end(nil)
}
