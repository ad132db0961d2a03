package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) studentDuplicates() *cobra.Command {
	var req pb.ListDuplicateStudentsRequest
	cmd := &cobra.Command{Use: "duplicates [--school CODE]", Short: "List the pairs of a school's students that are likely to be one child"}
	school := cmd.Flags().String("school", "", "the school's code (default your only school)")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) (err error) {
		if req.SchoolId, err = schoolID(ctx, conn, *school); err != nil {
			return err
		}
		table := r.table("ID", "NUMBERS", "NAME", "OTHER ID", "OTHER NUMBERS", "OTHER NAME", "WHY")
		return table.flush(forEachPage(func(token string) (string, error) {
			req.PageToken = token
			page, err := pb.NewStudentServiceClient(conn).ListDuplicateStudents(ctx, &req)
			for _, d := range page.GetDuplicates() {
				newer, older := d.GetStudent(), d.GetOther()
				table.row(newer.GetId(), studentNumbers(newer), newer.GetName(), older.GetId(), studentNumbers(older), older.GetName(),
					enumWords(d.GetReason(), "DUPLICATE_REASON_"))
			}
			return page.GetNextPageToken(), err
		}))
	})
}

func studentNumbers(s *pb.Student) string {
	return strings.Trim(s.GetNationalNo()+"/"+s.GetLocalNo(), "/")
}

var (
	mergeSides  = map[string]pb.MergeSide{"student": pb.MergeSide_MERGE_SIDE_STUDENT, "into": pb.MergeSide_MERGE_SIDE_INTO}
	mergeChoice = regexp.MustCompile(`^(\d{1,9}):([^=]+)=(student|into)$`)
)

func (r *runner) studentMerge() *cobra.Command {
	var req pb.MergeStudentRequest
	cmd := &cobra.Command{Use: "merge --student ID --into ID", Short: "Join two records of one child, in every campaign"}
	cmd.Long = cmd.Short + ".\nIf both have a result for an item and the two differ, choose one with --choose or --keep. The other stays in history."
	cmd.Flags().Int32Var(&req.StudentId, "student", 0, "the id of the record to merge away")
	cmd.Flags().Int32Var(&req.IntoStudentId, "into", 0, "the id of the record that remains")
	dryRun := cmd.Flags().Bool("dry-run", false, "show what the merge would do, and change nothing")
	choices := cmd.Flags().StringSlice("choose", nil, "whose result to keep in one conflict, as CAMPAIGN:ITEM=student or CAMPAIGN:ITEM=into")
	keep := cmd.Flags().String("keep", "", "whose result to keep in every other conflict: student or into")
	cmd.Flags().BoolVar(&req.IncludeLocked, "include-locked", false, "merge the scorecards of locked campaigns too (admins only)")
	markRequired(cmd, "student", "into")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		if err := setMergeChoices(&req, *keep, *choices); err != nil {
			return err
		}
		client := pb.NewStudentServiceClient(conn)
		preview, err := client.PreviewStudentMerge(ctx, &pb.PreviewStudentMergeRequest{StudentId: req.GetStudentId(), IntoStudentId: req.GetIntoStudentId()})
		if err != nil {
			return err
		}
		if *dryRun {
			return r.printMergePreview(preview)
		}
		job, err := client.MergeStudent(ctx, &req)
		if err != nil {
			return errors.Join(r.explainConflicts(preview, &req), err)
		}
		if job, err = r.followJob(ctx, conn, job); err != nil {
			return err
		}
		return r.printMergeOutcome(job)
	})
}

func setMergeChoices(req *pb.MergeStudentRequest, keep string, choices []string) error {
	if req.Keep = mergeSides[keep]; keep != "" && req.GetKeep() == pb.MergeSide_MERGE_SIDE_UNSPECIFIED {
		return errors.New("--keep must be student or into")
	}
	for _, choice := range choices {
		parts := mergeChoice.FindStringSubmatch(choice)
		if parts == nil {
			return fmt.Errorf("--choose %q must be like 3:pull_ups=student or 3:pull_ups=into", choice)
		}
		campaign, _ := strconv.ParseInt(parts[1], 10, 32) // nine digits always fit
		req.Choices = append(req.Choices, &pb.MergeChoice{CampaignId: int32(campaign), Item: parts[2], Keep: mergeSides[parts[3]]})
	}
	return nil
}

func (r *runner) printMergePreview(preview *pb.StudentMergePreview) error {
	records := r.table("RECORD", "ID", "SCHOOL ID", "NATIONAL NO", "LOCAL NO", "NAME")
	for i, s := range []*pb.Student{preview.GetStudent(), preview.GetInto(), preview.GetMerged()} {
		records.row([]string{"student", "into", "merged"}[i], s.GetId(), s.GetSchoolId(), s.GetNationalNo(), s.GetLocalNo(), s.GetName())
	}
	changes := r.table("CAMPAIGN", "ITEM", "STUDENT", "INTO", "OUTCOME")
	for _, c := range preview.GetCampaigns() {
		outcome := "the scorecards are joined, with the placement of into"
		if c.GetIntoPlacement() == nil {
			outcome = "the scorecard moves"
		}
		if c.GetLocked() {
			outcome += "; the campaign is locked"
		}
		changes.row(c.GetCampaignId(), "(placement)", mergePlacementText(c.GetPlacement()), mergePlacementText(c.GetIntoPlacement()), outcome)
		for _, result := range c.GetMovedResults() {
			changes.row(c.GetCampaignId(), result.GetItem(), describeResult(result), "-", "moves")
		}
		for _, conflict := range c.GetConflicts() {
			changes.row(c.GetCampaignId(), conflict.GetItem(), describeResult(conflict.GetStudentResult()), describeResult(conflict.GetIntoResult()), "conflict")
		}
	}
	return changes.flush(cmp.Or(records.flush(nil), r.printResult("")))
}

func mergePlacementText(p *pb.Placement) string {
	if p == nil {
		return "-"
	}
	return fmt.Sprintf("school %d, grade %d, class %s, %s", p.GetSchoolId(), p.GetGrade(), cmp.Or(p.GetClassName(), "-"), enumName(p.GetSex(), "SEX_"))
}

// explainConflicts lists a refused merge's conflicts on standard error, unless --keep decides them all.
func (r *runner) explainConflicts(preview *pb.StudentMergePreview, req *pb.MergeStudentRequest) error {
	table := newTextTable(r.Stderr, "CONFLICT", "STUDENT", "INTO")
	for _, c := range preview.GetCampaigns() {
		for _, conflict := range c.GetConflicts() {
			table.row(fmt.Sprintf("%d:%s", c.GetCampaignId(), conflict.GetItem()), describeResult(conflict.GetStudentResult()), describeResult(conflict.GetIntoResult()))
		}
	}
	if len(table.rows) == 1 || req.GetKeep() != pb.MergeSide_MERGE_SIDE_UNSPECIFIED {
		return nil
	}
	defer r.printNotice("Decide each conflict with --choose CONFLICT=student or CONFLICT=into, or all with --keep student or --keep into.")
	return table.flush(nil)
}

func (r *runner) printMergeOutcome(job *pb.Job) error {
	merge := job.GetMerge()
	err := r.printResult(fmt.Sprintf("student %d is merged into %d (job %d): %d scorecards, %d results taken, %d conflicts",
		merge.GetStudentId(), merge.GetIntoStudentId(), job.GetId(), merge.GetScorecards(), merge.GetResults(), len(merge.GetConflicts())))
	if len(merge.GetConflicts()) == 0 {
		return err
	}
	table := r.table("CAMPAIGN", "ITEM", "KEPT", "OTHER DATA_ID", "OTHER VERSION")
	for _, c := range merge.GetConflicts() {
		table.row(c.GetCampaignId(), c.GetItem(), enumName(c.GetKept(), "MERGE_SIDE_"), c.GetOtherDataId(), c.GetOtherVersion())
		if c.GetUnforeseen() {
			r.printNotice("%s in campaign %d was changed during the merge, and the value of student %d was kept; check it",
				c.GetItem(), c.GetCampaignId(), merge.GetIntoStudentId())
		}
	}
	return table.flush(err)
}
