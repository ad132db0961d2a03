package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/platform/pagetoken"
)

func (r *runner) jobRevert() *cobra.Command {
	cmd := &cobra.Command{Use: "revert ID...", Short: "Undo imports; what someone has changed since stays, and is listed", Args: cobra.MinimumNArgs(1)}
	dryRun := cmd.Flags().Bool("dry-run", false, "show what would be restored and what would stay, without changing anything")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) (err error) {
		// Every id is checked first, so that a mistyped one reverts nothing.
		imports := make([]*pb.Job, len(args))
		for i, arg := range args {
			if imports[i], err = getJob(ctx, conn, arg); err != nil {
				return err
			}
		}
		// The newest goes first, so that no revert has to keep something for a later import in the list.
		slices.SortFunc(imports, func(a, b *pb.Job) int { return cmp.Compare(b.GetId(), a.GetId()) })
		if *dryRun && len(imports) > 1 {
			r.printNotice("each import is checked as if the others stayed")
		}
		changed := map[int32]bool{}
		for _, imported := range imports {
			var wrote bool
			if wrote, err = r.revertImport(ctx, conn, imported, *dryRun); err != nil {
				break
			}
			if wrote {
				changed[imported.GetCampaignId()] = true
			}
		}
		for campaign := range changed {
			refreshReport(ctx, conn, campaign)
		}
		return err
	})
}

// revertImport reverts one import, prints the outcome, and reports whether the revert wrote anything.
func (r *runner) revertImport(ctx context.Context, conn *grpc.ClientConn, imported *pb.Job, dryRun bool) (wrote bool, _ error) {
	job, err := pb.NewRevertServiceClient(conn).RevertImport(ctx, &pb.RevertImportRequest{JobId: imported.GetId(), DryRun: dryRun})
	if err != nil {
		return false, err
	}
	if job.GetId() == imported.GetImport().GetRevertedByJobId() && job.GetState() == pb.JobState_JOB_STATE_SUCCEEDED {
		return false, r.printAlreadyReverted(imported.GetId(), job.GetId())
	}
	return r.followRevert(ctx, conn, job)
}

func (r *runner) printAlreadyReverted(importID, revertID int64) error {
	return r.printResult(fmt.Sprintf("import %d was already reverted by job %d; nothing changed", importID, revertID))
}

// followRevert waits for a revert to end, prints its outcome, and reports whether it wrote anything.
func (r *runner) followRevert(ctx context.Context, conn *grpc.ClientConn, job *pb.Job) (wrote bool, _ error) {
	job, jobErr := r.followJob(ctx, conn, job)
	if !jobEnded(job) {
		return false, jobErr
	}
	details := job.GetRevert()
	if jobErr != nil {
		if !details.GetDryRun() {
			r.printNotice("the revert may be partly done; `fitledger job revert %d` finishes it", details.GetImportJobId())
		}
		return false, jobErr
	}
	if id := details.GetAlreadyRevertedByJobId(); id != 0 {
		return false, r.printAlreadyReverted(details.GetImportJobId(), id)
	}
	if err := r.printRevertLines(ctx, conn, job); err != nil {
		r.printNotice("cannot list the lines: %s", r.describeError(err))
	}
	if details.GetScorecardsOnly() {
		r.printNotice("import %d was made by an earlier release, which recorded only results, placements and rosters; "+
			"its renames, changes of number, transfers, new students and new school, if it had any, cannot be restored", details.GetImportJobId())
	}
	return !details.GetDryRun(), r.printResult(revertSummary(details))
}

func revertSummary(d *pb.RevertDetails) string {
	return fmt.Sprintf("%s import %d: %d results restored, %d deleted; %d placements restored; %d students off the roster, %d withdrawn; "+
		"%d names, %d numbers and %d transfers restored; %s%d kept",
		ifElse(d.GetDryRun(), "dry run: would revert", "reverted"), d.GetImportJobId(),
		d.GetResultsRestored(), d.GetResultsDeleted(), d.GetPlacementsRestored(), d.GetScorecardsWithdrawn(), d.GetStudentsWithdrawn(),
		d.GetNamesRestored(), d.GetNumbersRestored(), d.GetTransfersRestored(),
		ifElse(d.GetLeaversRestored() > 0, fmt.Sprintf("%d leavers unmarked; ", d.GetLeaversRestored()), "")+ifElse(d.GetSchoolDeleted(), "school deleted; ", ""), d.GetKeptCount())
}

// printRevertLines prints the changes that the revert does not undo, on standard error. For a dry run, it first prints
// what would be restored, on standard output.
func (r *runner) printRevertLines(ctx context.Context, conn *grpc.ClientConn, job *pb.Job) error {
	printList := func(kept bool, count int32, printLine func(string)) error {
		err := forEachPage(func(token string) (string, error) {
			page, err := pb.NewRevertServiceClient(conn).ListRevertLines(ctx,
				&pb.ListRevertLinesRequest{JobId: job.GetId(), Kept: kept, PageToken: token, PageSize: pagetoken.MaxSize})
			for _, line := range page.GetLines() {
				count--
				printLine(describeRevertLine(line))
			}
			return page.GetNextPageToken(), err
		})
		if err == nil && count > 0 {
			printLine(fmt.Sprintf("%d more, which are not listed", count))
		}
		return err
	}
	if job.GetRevert().GetDryRun() {
		// If standard output is broken, printing the summary reports that.
		if err := printList(false, job.GetRevert().GetRestoredCount(), func(text string) { _ = r.printResult("restore: " + text) }); err != nil {
			return err
		}
	}
	return printList(true, job.GetRevert().GetKeptCount(), func(text string) { r.printNotice("kept: %s", text) })
}

var keptReasonTexts = map[pb.KeptReason]string{
	pb.KeptReason_KEPT_REASON_CHANGED:      "changed since the import",
	pb.KeptReason_KEPT_REASON_REMOVED:      "removed from the roster since the import",
	pb.KeptReason_KEPT_REASON_OTHER_SCHOOL: "now at another school",
	pb.KeptReason_KEPT_REASON_MERGED:       "merged with another record",
	pb.KeptReason_KEPT_REASON_IN_USE:       "other data depends on it",
	pb.KeptReason_KEPT_REASON_NUMBER_TAKEN: "another student has the earlier number",
	pb.KeptReason_KEPT_REASON_NOT_RECORDED: "the earlier release did not record it",
}

// wholeRecordTexts says what a revert does to each subject that has no values.
var wholeRecordTexts = map[pb.RevertSubject]string{
	pb.RevertSubject_REVERT_SUBJECT_SCORECARD: "leaves the roster",
	pb.RevertSubject_REVERT_SUBJECT_STUDENT:   "is withdrawn from the school's list",
	pb.RevertSubject_REVERT_SUBJECT_SCHOOL:    "is deleted",
	pb.RevertSubject_REVERT_SUBJECT_LEAVER:    "is no longer marked as having left",
}

func describeRevertLine(line *pb.RevertLine) string {
	who := strings.TrimSpace(fmt.Sprintf("%s %s (student %d)", line.GetStudentNo(), line.GetStudentName(), line.GetStudentId()))
	if line.GetSubject() == pb.RevertSubject_REVERT_SUBJECT_SCHOOL {
		who = "school " + line.GetImported().GetText()
	}
	what := ifElse(line.GetItem() != "", line.GetItem(), enumWords(line.GetSubject(), "REVERT_SUBJECT_"))
	why := keptReasonTexts[line.GetKeptReason()]
	if line.GetKeptReason() == pb.KeptReason_KEPT_REASON_LATER_IMPORT {
		why = fmt.Sprintf("given by the later import %d", line.GetLaterJobId())
	}
	switch action := wholeRecordTexts[line.GetSubject()]; {
	case why == "" && action != "":
		return who + " " + action
	case why == "":
		return fmt.Sprintf("%s, %s: %s -> %s", who, what, revertValueText(line.GetImported()), revertValueText(line.GetBefore()))
	case action != "" || line.GetKeptReason() == pb.KeptReason_KEPT_REASON_OTHER_SCHOOL:
		return fmt.Sprintf("%s, %s: %s", who, what, why)
	}
	return fmt.Sprintf("%s, %s: stays %s (imported %s, before that %s): %s",
		who, what, revertValueText(line.GetCurrent()), revertValueText(line.GetImported()), revertValueText(line.GetBefore()), why)
}

func revertValueText(value *pb.RevertValue) string {
	switch {
	case value == nil:
		return "blank"
	case value.GetText() != "":
		return value.GetText()
	case value.GetStatus() == pb.ResultStatus_RESULT_STATUS_MEASURED:
		return strconv.FormatFloat(value.GetValue(), 'f', -1, 64) + ifElse(value.GetRetakeCount() > 0, " (retake)", "")
	}
	return enumName(value.GetStatus(), "RESULT_STATUS_")
}
