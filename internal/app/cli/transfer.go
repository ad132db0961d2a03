package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/students/transfers"
)

func (r *runner) transferCommand() *cobra.Command {
	return commandGroup("transfer", "Take over students who change school during a campaign",
		r.transferRequest(),
		r.transferList(),
		r.transferDecision("confirm", "Give students, with their scorecards, to the schools that requested them", confirmTransfers),
		r.transferDecision("decline", "Refuse other schools' requests", declineTransfers),
		r.transferDecision("cancel", "Take your school's requests back", cancelTransfers),
	)
}

func (r *runner) transferRequest() *cobra.Command {
	var req pb.RequestTransfersRequest
	var one pb.RequestedStudent
	cmd := &cobra.Command{
		Use:   "request (--campaign ID --national-no NO --name NAME | --campaign ID --list FILE | --import JOB)",
		Short: "Ask for students of other schools; nothing moves until the old school, its officer or an administrator confirms",
	}
	flags := cmd.Flags()
	flags.Int32Var(&req.CampaignId, "campaign", 0, "the campaign whose scorecards move with the students")
	school := flags.String("school", "", "the new school's code (default your only school, or the import's)")
	flags.StringVar(&one.NationalNo, "national-no", "", "the student's national number")
	flags.StringVar(&one.LocalNo, "local-no", "", "your school's number for your own student, to ask only for their scorecard")
	flags.StringVar(&one.Name, "name", "", "the student's name")
	flags.StringVar(&one.ClassName, "class", "", "the class in the new school, for each student who is given none")
	list := flags.String("list", "", "a spreadsheet with the columns national_no, name and optionally class")
	flags.Int64Var(&req.ImportJobId, "import", 0, "ask for the students that this import rejected because another school has them")
	flags.StringVar(&req.Reason, "reason", "", "a note for the old school")
	cmd.MarkFlagsOneRequired("national-no", "local-no", "list", "import")
	cmd.MarkFlagsMutuallyExclusive("national-no", "local-no", "list", "import")
	cmd.MarkFlagsMutuallyExclusive("class", "import")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) (err error) {
		if req.SchoolId, err = schoolID(ctx, conn, *school); err != nil {
			return err
		}
		if *list != "" {
			if req.Students, err = readTransferList(*list); err != nil {
				return err
			}
		} else if req.GetImportJobId() == 0 {
			req.Students = []*pb.RequestedStudent{&one}
		}
		for _, student := range req.GetStudents() {
			student.ClassName = cmp.Or(student.GetClassName(), one.GetClassName())
		}
		response, err := pb.NewTransferServiceClient(conn).RequestTransfers(ctx, &req)
		if err != nil {
			return err
		}
		return r.printTransferOutcomes(response.GetOutcomes(), func(i int) string {
			student := response.GetOutcomes()[i].GetStudent()
			return strings.TrimSpace(cmp.Or(student.GetNationalNo(), student.GetLocalNo()) + " " + student.GetName())
		})
	})
}

func (r *runner) transferList() *cobra.Command {
	var req pb.ListTransfersRequest
	cmd := &cobra.Command{Use: "list", Short: "List transfers, newest first"}
	cmd.Flags().Int32Var(&req.CampaignId, "campaign", 0, "only transfers in the campaign with this id")
	school := cmd.Flags().String("school", "", "only transfers to or from the school with this code")
	state := cmd.Flags().String("state", "", "only transfers that are pending, confirmed, completed, declined or cancelled")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) (err error) {
		if req.State = pb.TransferState(pb.TransferState_value["TRANSFER_STATE_"+strings.ToUpper(*state)]); *state != "" && req.GetState() == 0 {
			return errors.New("--state must be pending, confirmed, completed, declined or cancelled")
		}
		if req.SchoolId, err = schoolID(ctx, conn, *school); err != nil {
			return err
		}
		table := r.transferTable()
		return table.flush(forEachPage(func(token string) (string, error) {
			req.PageToken = token
			page, err := pb.NewTransferServiceClient(conn).ListTransfers(ctx, &req)
			for _, t := range page.GetTransfers() {
				addTransferRow(table, t)
			}
			return page.GetNextPageToken(), err
		}))
	})
}

type transferCall func(ctx context.Context, client pb.TransferServiceClient, ids []int64, reason string) (*pb.TransferOutcomes, error)

func confirmTransfers(ctx context.Context, client pb.TransferServiceClient, ids []int64, reason string) (*pb.TransferOutcomes, error) {
	return client.ConfirmTransfers(ctx, &pb.ConfirmTransfersRequest{TransferIds: ids, Reason: reason})
}

func declineTransfers(ctx context.Context, client pb.TransferServiceClient, ids []int64, reason string) (*pb.TransferOutcomes, error) {
	return client.DeclineTransfers(ctx, &pb.DeclineTransfersRequest{TransferIds: ids, Reason: reason})
}

func cancelTransfers(ctx context.Context, client pb.TransferServiceClient, ids []int64, reason string) (*pb.TransferOutcomes, error) {
	return client.CancelTransfers(ctx, &pb.CancelTransfersRequest{TransferIds: ids, Reason: reason})
}

// transferDecision builds a command whose arguments are the ids of transfers.
func (r *runner) transferDecision(name, short string, call transferCall) *cobra.Command {
	cmd := &cobra.Command{Use: name + " ID...", Short: short, Args: cobra.MinimumNArgs(1)}
	cmd.Long = short + ".\nAn ID may be a range, such as 12-40."
	reason := cmd.Flags().String("reason", "", "a note for the other school")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) error {
		ids, err := parseTransferIDs(args)
		if err != nil {
			return err
		}
		response, err := call(ctx, pb.NewTransferServiceClient(conn), ids, *reason)
		if err != nil {
			return err
		}
		return r.printTransferOutcomes(response.GetOutcomes(), func(i int) string { return fmt.Sprint("transfer ", ids[i]) })
	})
}

func parseTransferIDs(args []string) (ids []int64, _ error) {
	for _, arg := range args {
		firstText, lastText, isRange := strings.Cut(arg, "-")
		if !isRange {
			lastText = firstText
		}
		first, firstErr := strconv.ParseInt(firstText, 10, 64)
		last, lastErr := strconv.ParseInt(lastText, 10, 64)
		switch {
		case firstErr != nil || lastErr != nil || last < first:
			return nil, fmt.Errorf("%q is not a transfer's id; see `fitledger transfer list`", arg)
		case last-first >= int64(transfers.MaxPerCall-len(ids)):
			return nil, fmt.Errorf("one command can handle at most %d transfers", transfers.MaxPerCall)
		}
		for offset := range last - first + 1 {
			ids = append(ids, first+offset)
		}
	}
	return ids, nil
}

// printTransferOutcomes prints the transfers as a table, and the refusals as problems. It fails if there is any refusal.
func (r *runner) printTransferOutcomes(outcomes []*pb.TransferOutcome, describe func(index int) string) error {
	table, refused := r.transferTable(), 0
	for i, outcome := range outcomes {
		if outcome.GetError() != nil {
			refused++
			r.printNotice("%s: %s", describe(i), messageOf(outcome.GetError()))
		} else {
			addTransferRow(table, outcome.GetTransfer())
		}
	}
	if refused < len(outcomes) {
		if err := table.flush(nil); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(outcomes, func(o *pb.TransferOutcome) bool {
		return o.GetTransfer().GetState() == pb.TransferState_TRANSFER_STATE_CONFIRMED
	}) {
		r.printNotice("some scorecards could not be moved yet; the server keeps trying")
	}
	if refused > 0 {
		return fmt.Errorf("%d of %d were refused", refused, len(outcomes))
	}
	return nil
}

func (r *runner) transferTable() *textTable {
	return r.table("ID", "STATE", "CAMPAIGN", "FROM", "TO", "STUDENT", "NATIONAL NO", "NAME", "CLASS", "MOVES", "NOTE")
}

func addTransferRow(table *textTable, t *pb.Transfer) {
	moves := "both"
	switch withoutScorecard := t.GetState() == pb.TransferState_TRANSFER_STATE_COMPLETED && !t.GetScorecardMoved(); {
	case t.GetScorecardOnly() && withoutScorecard:
		moves = "nothing"
	case t.GetScorecardOnly():
		moves = "scorecard"
	case withoutScorecard:
		moves = "student"
	}
	table.row(t.GetId(), enumName(t.GetState(), "TRANSFER_STATE_"), t.GetCampaignId(), t.GetFromSchool().GetCode(), t.GetToSchool().GetCode(),
		t.GetStudentId(), t.GetNationalNo(), t.GetStudentName(), t.GetClassName(), moves, cmp.Or(t.GetDecideReason(), t.GetRequestReason()))
}

// adviseOnScorecard tells the user if a transferred student's newest scorecard stays with another school in an open
// campaign. The transfer has already succeeded, so a failed lookup only means no advice.
func (r *runner) adviseOnScorecard(ctx context.Context, conn *grpc.ClientConn, student *pb.Student) {
	history, _ := pb.NewStudentServiceClient(conn).GetStudentHistory(ctx, &pb.GetStudentHistoryRequest{StudentId: fmt.Sprint(student.GetId()), PageSize: 1})
	if len(history.GetEntries()) == 0 {
		return
	}
	card := history.GetEntries()[0].GetScorecard()
	campaign, err := pb.NewCampaignServiceClient(conn).GetCampaign(ctx, &pb.GetCampaignRequest{CampaignId: card.GetCampaignId()})
	if err == nil && !campaign.GetLocked() && card.GetPlacement().GetSchoolId() != student.GetSchoolId() {
		r.printNotice("the scorecard in open campaign %d stays with the old school; to move it too, repeat this command with --campaign %[1]d", card.GetCampaignId())
	}
}
