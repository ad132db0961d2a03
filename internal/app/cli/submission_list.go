package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) submissionList() *cobra.Command {
	var t submissionTarget
	req := pb.ListSubmissionsRequest{Fresh: true}
	cmd := &cobra.Command{Use: "list --campaign ID [--school CODE]", Short: "List every school with its state, completion, last upload and findings"}
	cmd.Flags().StringVar(&req.Region, "region", "", "only the schools within this region")
	state := cmd.Flags().String("state", "", "only the schools that are not-started, in-progress, submitted, returned or approved")
	byItem := cmd.Flags().Bool("items", false, "show each school's completion by item instead")
	noFindings := cmd.Flags().Bool("no-findings", false, "do not count findings, which is faster")
	r.withSubmission(cmd, &t, func(ctx context.Context, client pb.SubmissionServiceClient) error {
		name := "SUBMISSION_STATE_" + strings.ToUpper(strings.NewReplacer("-", "_", " ", "_").Replace(*state))
		if req.State = pb.SubmissionState(pb.SubmissionState_value[name]); *state != "" && req.GetState() == 0 {
			return errors.New("--state must be not-started, in-progress, submitted, returned or approved")
		}
		req.CampaignId, req.SchoolId, req.IncludeFindings = t.campaign, t.school, !*byItem && !*noFindings
		all, err := readBoard(ctx, client, &req)
		if err != nil {
			return err
		}
		if *byItem {
			err = r.printItemProgress(all.GetRows())
		} else {
			err = r.printBoard(all.GetRows())
		}
		r.printBoardNotices(all)
		return err
	})
	cmd.Flags().Lookup("school").Usage = "only the school with this code"
	return cmd
}

// readBoard returns the first page, with the rows and the outages of the others added.
func readBoard(ctx context.Context, client pb.SubmissionServiceClient, req *pb.ListSubmissionsRequest) (all *pb.ListSubmissionsResponse, err error) {
	err = forEachPage(func(token string) (string, error) {
		req.PageToken = token
		page, err := client.ListSubmissions(ctx, req)
		if all == nil {
			all = page
		} else {
			all.Rows = append(all.Rows, page.GetRows()...)
			all.ProgressUnavailable = all.GetProgressUnavailable() || page.GetProgressUnavailable()
			all.DetailsUnavailable = all.GetDetailsUnavailable() || page.GetDetailsUnavailable()
		}
		return page.GetNextPageToken(), err
	})
	return all, err
}

func (r *runner) printBoard(rows []*pb.SubmissionRow) error {
	table := r.table("SCHOOL", "STATE", "NUMBER", "ENROLLED", "FINISHED", "LAST UPLOAD", "FINDINGS", "DEADLINE", "REGION", "NAME", "NOTE")
	for _, row := range rows {
		s := row.GetSubmission()
		var enrolled, finished, findings any = "-", "-", "-"
		if progress := row.GetProgress(); progress != nil {
			enrolled, finished = progress.GetEnrolledCount(), progress.GetFinishedCount()
		}
		if row.FindingCount != nil {
			findings = row.GetFindingCount()
		}
		deadline := textOrDash(s.GetDeadline())
		if s.GetOverdue() {
			deadline += " (overdue)"
		}
		table.row(s.GetSchoolCode(), enumWords(s.GetState(), "SUBMISSION_STATE_"), s.GetNumber(), enrolled, finished, timeOrDash(row.GetLastUploadTime()),
			findings, deadline, textOrDash(s.GetRegion()), s.GetSchoolName(), oneLine(s.GetLastStep().GetReason()))
	}
	return table.flush(nil)
}

func (r *runner) printItemProgress(rows []*pb.SubmissionRow) error {
	table := r.table("SCHOOL", "ITEM", "EXPECTED", "RECORDED", "COMPLETION")
	for _, row := range rows {
		for _, item := range row.GetProgress().GetItems() {
			// Rounding down keeps a school that lacks one result from showing 100%.
			percent := 100 * int64(item.GetRecordedCount()) / int64(max(item.GetExpectedCount(), 1))
			table.row(row.GetSubmission().GetSchoolCode(), item.GetItem(), item.GetExpectedCount(), item.GetRecordedCount(), fmt.Sprintf("%d%%", percent))
		}
	}
	return table.flush(nil)
}

func (r *runner) printBoardNotices(all *pb.ListSubmissionsResponse) {
	c := all.GetCounts()
	r.printNotice("not started: %d, in progress: %d, submitted: %d, returned: %d, approved: %d, overdue: %d",
		c.GetNotStartedCount(), c.GetInProgressCount(), c.GetSubmittedCount(), c.GetReturnedCount(), c.GetApprovedCount(), c.GetOverdueCount())
	if all.GetProgressUnavailable() {
		r.printNotice("warning: reports are unavailable, so completion is left out, and a school that has not started is shown as in progress")
	} else if all.GetSnapshot().GetRefreshDue() {
		r.printNotice("results are still arriving; completion includes the writes before %s", timeOrDash(all.GetSnapshot().GetCutoffTime()))
	}
	if all.GetDetailsUnavailable() {
		r.printNotice("warning: a shard is unavailable, so last uploads and findings are left out")
	}
}

func textOrDash(text string) string { return cmp.Or(text, "-") }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func timeOrDash(t *timestamppb.Timestamp) string {
	if t == nil {
		return "-"
	}
	return t.AsTime().Format(time.RFC3339)
}
