package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) submissionCommand() *cobra.Command {
	return commandGroup("submission", "Hand in a school's results, review them, and see how far each school has come",
		r.submissionSubmit(),
		r.submissionStep("withdraw", "Take a submission back, so that the school can change its results", "the reason to record", withdrawSubmission),
		r.submissionStep("approve", "Approve a school's submission", "a note for the school", approveSubmission),
		r.submissionReturn(),
		r.submissionList(),
		r.submissionHistory(),
	)
}

// submissionTarget is the submission that a command is about.
type submissionTarget struct {
	campaign, school, number int32
	reason                   string
}

// withSubmission adds the flags --campaign and --school to a command, and fills in target from them before run.
func (r *runner) withSubmission(cmd *cobra.Command, target *submissionTarget, run func(context.Context, pb.SubmissionServiceClient) error) *cobra.Command {
	campaignFlag(cmd, &target.campaign)
	code := cmd.Flags().String("school", "", "the school's code (default your only school)")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) (err error) {
		if target.school, err = schoolID(ctx, conn, *code); err != nil {
			return err
		}
		return run(ctx, pb.NewSubmissionServiceClient(conn))
	})
}

func (r *runner) submissionSubmit() *cobra.Command {
	var t submissionTarget
	cmd := &cobra.Command{Use: "submit --campaign ID [--school CODE]", Short: "Hand in a school's results, and show what is still missing"}
	cmd.Flags().StringVar(&t.reason, "reason", "", "a note for the reviewer")
	dryRun := cmd.Flags().Bool("dry-run", false, "show what is still missing, and change nothing")
	return r.withSubmission(cmd, &t, func(ctx context.Context, client pb.SubmissionServiceClient) error {
		response, err := client.SubmitSchool(ctx, &pb.SubmitSchoolRequest{CampaignId: t.campaign, SchoolId: t.school, Reason: t.reason, DryRun: *dryRun})
		if err != nil {
			return err
		}
		check := response.GetCheck()
		err = r.printResult(fmt.Sprintf("%s\nenrolled: %d, finished: %d, results: %d", describeSubmission(response.GetSubmission()),
			check.GetProgress().GetEnrolledCount(), check.GetProgress().GetFinishedCount(), check.GetResultCount()))
		if err == nil {
			err = r.printGaps(check)
		}
		r.warnOfGaps(check)
		if *dryRun {
			r.printNotice("this was a dry run, and nothing was changed")
		}
		return err
	})
}

func describeSubmission(s *pb.Submission) string {
	text := fmt.Sprintf("school %s is %s in campaign %d", s.GetSchoolCode(), enumWords(s.GetState(), "SUBMISSION_STATE_"), s.GetCampaignId())
	if s.GetNumber() != 0 {
		text += fmt.Sprintf(" (submission %d)", s.GetNumber())
	}
	return text
}

func (r *runner) printGaps(check *pb.SubmissionCheck) error {
	if len(check.GetStudents()) == 0 {
		return nil
	}
	items := func(codes []string) string { return textOrDash(strings.Join(codes, ",")) }
	table := r.table("STUDENT", "NUMBER", "NAME", "GRADE", "CLASS", "DEFERRED", "UNDOCUMENTED", "MISSING")
	for _, s := range check.GetStudents() {
		table.row(s.GetStudentId(), s.GetStudentNo(), s.GetStudentName(), s.GetGrade(), s.GetClassName(),
			items(s.GetDeferredItems()), items(s.GetUndocumentedItems()), items(s.GetMissingItems()))
	}
	return table.flush(nil)
}

func (r *runner) warnOfGaps(check *pb.SubmissionCheck) {
	if check.GetProgress().GetEnrolledCount() == 0 {
		r.printNotice("warning: the school has no students in this campaign")
	}
	for _, warning := range []struct {
		count int32
		what  string
	}{
		{check.GetMissingCount(), "students with a missing item"},
		{check.GetDeferredCount(), "students with a deferred item"},
		{check.GetUndocumentedCount(), "students whose exemption lacks a certificate or an approver"},
		{check.GetPendingTransferCount(), "transfers that wait for an answer"},
		{check.GetRunningImportCount(), "imports that have not ended"},
		{check.GetFindingCount(), "findings of the data-quality checks"},
	} {
		if warning.count > 0 {
			r.printNotice("warning: %s: %d", warning.what, warning.count)
		}
	}
	if check.GetStudentsTruncated() {
		r.printNotice("only the first %d students are listed", len(check.GetStudents()))
	}
}

type submissionCall func(context.Context, pb.SubmissionServiceClient, submissionTarget) (*pb.Submission, error)

func withdrawSubmission(ctx context.Context, client pb.SubmissionServiceClient, t submissionTarget) (*pb.Submission, error) {
	return client.WithdrawSubmission(ctx, &pb.WithdrawSubmissionRequest{CampaignId: t.campaign, SchoolId: t.school, Number: t.number, Reason: t.reason})
}

func returnSubmission(ctx context.Context, client pb.SubmissionServiceClient, t submissionTarget) (*pb.Submission, error) {
	return client.ReturnSubmission(ctx, &pb.ReturnSubmissionRequest{CampaignId: t.campaign, SchoolId: t.school, Number: t.number, Reason: t.reason})
}

func approveSubmission(ctx context.Context, client pb.SubmissionServiceClient, t submissionTarget) (*pb.Submission, error) {
	if t.number == 0 {
		latest, err := client.GetSubmission(ctx, &pb.GetSubmissionRequest{CampaignId: t.campaign, SchoolId: t.school})
		if err != nil {
			return nil, err
		}
		t.number = latest.GetNumber()
	}
	return client.ApproveSubmission(ctx, &pb.ApproveSubmissionRequest{CampaignId: t.campaign, SchoolId: t.school, Number: t.number, Reason: t.reason})
}

func (r *runner) submissionReturn() *cobra.Command {
	cmd := r.submissionStep("return", "Return a submitted or approved school's results to it for correction", "what the school should correct", returnSubmission)
	cmd.Use += " --reason TEXT"
	markRequired(cmd, "reason")
	return cmd
}

// submissionStep builds the withdraw, approve and return commands, which differ only in the RPC that they call.
func (r *runner) submissionStep(verb, short, reasonUsage string, call submissionCall) *cobra.Command {
	var t submissionTarget
	cmd := &cobra.Command{Use: verb + " --campaign ID [--school CODE]", Short: short}
	cmd.Flags().StringVar(&t.reason, "reason", "", reasonUsage)
	cmd.Flags().Int32Var(&t.number, "number", 0, "the number of the submission that you looked at; a later one is refused (default the latest)")
	return r.withSubmission(cmd, &t, func(ctx context.Context, client pb.SubmissionServiceClient) error {
		submission, err := call(ctx, client, t)
		if err != nil {
			return err
		}
		return r.printResult(describeSubmission(submission))
	})
}

func (r *runner) submissionHistory() *cobra.Command {
	var t submissionTarget
	cmd := &cobra.Command{Use: "history --campaign ID [--school CODE]", Short: "List who submitted, withdrew, approved or returned a school, newest first"}
	return r.withSubmission(cmd, &t, func(ctx context.Context, client pb.SubmissionServiceClient) error {
		table := r.table("TIME", "STEP", "NUMBER", "ENROLLED", "RESULTS", "BY", "REASON")
		return table.flush(forEachPage(func(token string) (string, error) {
			page, err := client.ListSubmissionSteps(ctx, &pb.ListSubmissionStepsRequest{CampaignId: t.campaign, SchoolId: t.school, PageToken: token})
			for _, step := range page.GetSteps() {
				table.row(timeOrDash(step.GetStepTime()), enumName(step.GetAction(), "SUBMISSION_ACTION_"), step.GetNumber(),
					step.GetEnrolledCount(), step.GetResultCount(), step.GetActor(), oneLine(step.GetReason()))
			}
			return page.GetNextPageToken(), err
		}))
	})
}
