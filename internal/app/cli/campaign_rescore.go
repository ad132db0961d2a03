package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) campaignRescore() *cobra.Command {
	var req pb.RescoreCampaignRequest
	cmd := &cobra.Command{Use: "rescore --campaign ID --standard NAME[@VERSION]", Short: "Score a campaign under another standard, and wait until that is done"}
	campaignFlag(cmd, &req.CampaignId)
	cmd.Flags().StringVar(&req.Standard, "standard", "", "the standard, as NAME for its latest version or NAME@VERSION")
	cmd.Flags().StringVar(&req.Reason, "reason", "", "the reason to record in each result's history")
	cmd.Flags().BoolVar(&req.DryRun, "dry-run", false, "count what would change, and change nothing")
	markRequired(cmd, "standard")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		job, err := pb.NewCampaignServiceClient(conn).RescoreCampaign(ctx, &req)
		if err != nil {
			return err
		}
		if !req.GetDryRun() {
			r.announceRescorePreview(ctx, conn, job.GetId())
		}
		job, err = r.followJob(ctx, conn, job)
		details := job.GetRescore()
		switch {
		case err != nil:
			return err
		case req.GetDryRun():
			return r.printResult(describeRescorePreview(details))
		case details.GetUncovered() > 0:
			r.printNotice("%d scorecards have no scores, because %s does not cover their sex and grade; to go back, run `%s`",
				details.GetUncovered(), details.GetStandard(), rescoreCommandLine(job, details.GetFormerStandard()))
		}
		return r.printResult(fmt.Sprintf("%d scorecards are scored under %s", details.GetScorecards(), details.GetStandard()))
	})
}

// announceRescorePreview waits until a rescoring has counted what it will change, and prints the counts. It leaves any
// error for followJob to report.
func (r *runner) announceRescorePreview(ctx context.Context, conn *grpc.ClientConn, id int64) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	_ = watchOnce(ctx, conn, id, func(job *pb.Job) {
		if ctx.Err() != nil {
			return
		}
		if job.GetRescore().GetPreview() != nil {
			r.printNotice("%s", describeRescorePreview(job.GetRescore()))
			stop()
		} else if job.GetError() != nil {
			stop()
		}
	})
}

func describeRescorePreview(details *pb.RescoreDetails) string {
	p := details.GetPreview()
	return fmt.Sprintf("%s does not cover %d of %d students; it changes %d scores and removes %d, and %d students lose their total",
		details.GetStandard(), p.GetUncovered(), p.GetScorecards(), p.GetChangedScores(), p.GetLostScores(), p.GetLostTotals())
}

// explainStoppedRescore says how far a cancelled or failed rescoring got, and how to finish it. It prints nothing for
// any other job, or for a rescoring that stopped before it changed anything.
func (r *runner) explainStoppedRescore(job *pb.Job) {
	details := job.GetRescore()
	if details == nil || job.GetState() == pb.JobState_JOB_STATE_SUCCEEDED || job.GetProgress().GetStage() != "rescoring" {
		return
	}
	progress := fmt.Sprint(details.GetScorecards())
	if total := job.GetProgress().GetTotal(); total > 0 {
		progress += fmt.Sprintf(" of %d", total)
	}
	r.printNotice("job %d stopped after %s scorecards, so the campaign is only partly scored under %s; to finish, run `%s`",
		job.GetId(), progress, details.GetStandard(), rescoreCommandLine(job, details.GetStandard()))
	if former := details.GetFormerStandard(); former != "" && former != details.GetStandard() {
		r.printNotice("to go back, run `%s`", rescoreCommandLine(job, former))
	}
}

func rescoreCommandLine(job *pb.Job, standard string) string {
	return fmt.Sprintf("fitledger campaign rescore --campaign %d --standard %s", job.GetCampaignId(), standard)
}
