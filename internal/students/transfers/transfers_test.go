package transfers_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/students"
	"github.com/fitledger/fitledger/internal/students/transfers"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

const completed = pb.TransferState_TRANSFER_STATE_COMPLETED

func TestAConfirmedRequestMovesTheStudentAndOneScorecard(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine)
		ctx, id := t.Context(), f.students[0]
		before := f.card(f.campaign, id)
		answer := f.pending(f.next, &pb.RequestedStudent{NationalNo: " g000001", Name: "student  1", ClassName: "7"})
		assert.Equal(t, answer.GetTransferIds(), f.pending(f.next, boy(1)).GetTransferIds(), "a repeated request")
		assert.Equal(t, before, f.card(f.campaign, id), "a request moves nothing")
		assert.Empty(t, f.list(f.third))
		for _, party := range []teacher{f.old, f.next} {
			listed := f.list(party)
			require.Len(t, listed, 1)
			assert.Equal(t, []string{"OLD", "NEW", "Student 1"}, []string{listed[0].GetFromSchool().GetCode(), listed[0].GetToSchool().GetCode(), listed[0].GetStudentName()})
		}
		for _, other := range []teacher{f.next, f.third} {
			assert.Equal(t, "OUT_OF_SCOPE", reasonOf(f.only(other.ConfirmTransfers(ctx, answer))))
		}

		answer.Reason = "moved house"
		var calls sync.WaitGroup
		for range 3 {
			calls.Go(func() {
				response, err := f.old.ConfirmTransfers(ctx, answer)
				if assert.NoError(t, err) {
					assert.Equal(t, completed, response.GetOutcomes()[0].GetTransfer().GetState())
					assert.True(t, response.GetOutcomes()[0].GetTransfer().GetScorecardMoved())
				}
			})
		}
		calls.Wait()

		student, card := f.student(id), f.card(f.campaign, id)
		assert.Equal(t, f.next.ID, student.School)
		assert.True(t, student.SchoolByHand)
		assert.Equal(t, fitness.Placement{School: f.next.ID, Region: "South", Grade: 8, Class: "7", Sex: fitness.Male}, card.Placement)
		assert.Equal(t, fitness.Identity{NationalNo: "G000001", Name: "Student 1"}, card.Identity)
		for _, r := range before.Results {
			r.Version++
			assert.Equal(t, r, card.Result(r.Item))
		}
		assert.Equal(t, f.old.ID, f.card(f.lastYear, id).School)
		versions, err := pb.NewResultServiceClient(f.next.conn).ListResultVersions(ctx, &pb.ListResultVersionsRequest{DataId: int64(card.ID.Result(fitness.TotalItem))})
		require.NoError(t, err)
		require.Len(t, versions.GetVersions(), 1)
		assert.Equal(t, pb.ChangeCause_CHANGE_CAUSE_TRANSFER, versions.GetVersions()[0].GetCause())
		assert.Equal(t, "moved house", versions.GetVersions()[0].GetReason())

		// The old school undoes the transfer by asking for the student back. A late repeat of the first answer changes nothing.
		assert.Equal(t, completed, f.only(f.next.ConfirmTransfers(ctx, f.pending(f.old, boy(1)))).GetTransfer().GetState())
		assert.Equal(t, completed, f.only(f.old.ConfirmTransfers(ctx, answer)).GetTransfer().GetState())
		assert.Equal(t, f.old.ID, f.student(id).School)
		assert.Equal(t, f.old.ID, f.card(f.campaign, id).School)
		assert.Len(t, f.list(f.old), 2)
		f.awaitViews()
		f.MustRun(t, "reconcile", "--campaign", fmt.Sprint(f.campaign))
	})
}

func TestTheViewsShowATransferAndARenameWithTheRelayStopped(t *testing.T) {
	f := newFixture(t, testenv.SQLite, "relay")
	id := f.students[0]
	students := pb.NewStudentServiceClient(f.next.conn)
	inBothViews := func() []*pb.Scorecard {
		history, err := students.GetStudentHistory(t.Context(), &pb.GetStudentHistoryRequest{StudentId: fmt.Sprint(id)})
		require.NoError(t, err)
		require.Len(t, history.GetEntries(), 1)
		list, err := pb.NewScorecardServiceClient(f.next.conn).ListScorecards(t.Context(), &pb.ListScorecardsRequest{CampaignId: int32(f.campaign)})
		require.NoError(t, err)
		require.Len(t, list.GetScorecards(), 1)
		return append(list.GetScorecards(), history.GetEntries()[0].GetScorecard())
	}

	f.only(f.old.ConfirmTransfers(t.Context(), f.pending(f.next, boy(1))))
	for _, card := range inBothViews() {
		assert.EqualValues(t, f.next.ID, card.GetPlacement().GetSchoolId())
	}
	_, err := students.UpdateStudent(t.Context(), &pb.UpdateStudentRequest{StudentId: id, Name: new("Renamed")})
	require.NoError(t, err)
	for _, card := range inBothViews() {
		assert.Equal(t, "Renamed", card.GetStudentName())
	}
}

func TestARetakeStaysProtectedButADeletionDoesNot(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	response, err := pb.NewResultServiceClient(f.old.conn).BatchWriteResults(t.Context(), &pb.BatchWriteResultsRequest{
		CampaignId: int32(f.campaign), Writes: []*pb.ResultWrite{
			{StudentId: f.students[0], Item: "pull_ups", Version: 1, Value: new(12.0)},
			{StudentId: f.students[0], Item: "height", Version: 1, Status: pb.ResultStatus_RESULT_STATUS_DELETED},
		},
	})
	require.NoError(t, err)
	require.Nil(t, response.GetOutcomes()[0].GetError())
	f.only(f.old.ConfirmTransfers(t.Context(), f.pending(f.next, boy(1))))
	f.Import(t, f.campaign, f.next.School, apptest.Boy(1))
	card := f.card(f.campaign, f.students[0])
	assert.EqualValues(t, 12_00, card.Result(apptest.Item("pull_ups")).Value)
	assert.EqualValues(t, 165_00, card.Result(apptest.Item("height")).Value)
}

func TestARequestNeedsTheNumberAndTheName(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	outcomes := f.request(f.next,
		&pb.RequestedStudent{NationalNo: "G000001", Name: "Student 2"},
		&pb.RequestedStudent{NationalNo: "G000001"},
		&pb.RequestedStudent{NationalNo: "G999999", Name: "Student 1"},
		&pb.RequestedStudent{LocalNo: "L1", Name: "Student 1"},
		&pb.RequestedStudent{Name: "Student 1"},
		boy(2), boy(2),
	)
	for _, outcome := range outcomes[:4] {
		assert.Equal(t, "STUDENT_NOT_FOUND", reasonOf(outcome))
		assert.Equal(t, outcomes[0].GetError().GetMessage(), outcome.GetError().GetMessage())
	}
	assert.Equal(t, "INVALID_FIELD", reasonOf(outcomes[4]))
	assert.Equal(t, outcomes[5].GetTransfer().GetId(), outcomes[6].GetTransfer().GetId())
	assert.Len(t, f.list(f.next), 1)
	assert.Equal(t, "NOTHING_TO_TRANSFER", reasonOf(f.request(f.old, boy(1))[0]))
}

func TestOnlyAPendingRequestCanBeAnswered(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	ctx := t.Context()
	request := &pb.RequestTransfersRequest{CampaignId: int32(f.campaign), Students: []*pb.RequestedStudent{boy(1)}, RequestId: "once"}
	answer := &pb.ConfirmTransfersRequest{TransferIds: []int64{f.only(f.next.RequestTransfers(ctx, request)).GetTransfer().GetId()}}
	assert.Equal(t, "OUT_OF_SCOPE", reasonOf(f.only(f.next.DeclineTransfers(ctx, &pb.DeclineTransfersRequest{TransferIds: answer.GetTransferIds()}))))
	assert.Equal(t, "OUT_OF_SCOPE", reasonOf(f.only(f.old.CancelTransfers(ctx, &pb.CancelTransfersRequest{TransferIds: answer.GetTransferIds()}))))
	for range 2 {
		assert.Equal(t, pb.TransferState_TRANSFER_STATE_DECLINED, f.only(f.old.DeclineTransfers(ctx, &pb.DeclineTransfersRequest{TransferIds: answer.GetTransferIds()})).GetTransfer().GetState())
	}
	assert.Equal(t, "TRANSFER_CLOSED", reasonOf(f.only(f.old.ConfirmTransfers(ctx, answer))))
	assert.Equal(t, pb.TransferState_TRANSFER_STATE_DECLINED, f.only(f.next.RequestTransfers(ctx, request)).GetTransfer().GetState(), "a retry")

	answer = f.pending(f.next, boy(1))
	assert.Equal(t, pb.TransferState_TRANSFER_STATE_CANCELLED, f.only(f.next.CancelTransfers(ctx, &pb.CancelTransfersRequest{TransferIds: answer.GetTransferIds()})).GetTransfer().GetState())
	assert.Equal(t, "TRANSFER_CLOSED", reasonOf(f.only(f.old.ConfirmTransfers(ctx, answer))))
	assert.Equal(t, f.old.ID, f.student(f.students[0]).School)
	assert.Equal(t, "TRANSFER_NOT_FOUND", reasonOf(f.only(f.old.ConfirmTransfers(ctx, &pb.ConfirmTransfersRequest{TransferIds: []int64{99}}))))

	first, second := f.pending(f.next, boy(1)), f.pending(f.third, boy(1))
	f.MustRun(t, "campaign", "lock", "--campaign", fmt.Sprint(f.campaign))
	assert.Equal(t, "CAMPAIGN_LOCKED", reasonOf(f.only(f.old.ConfirmTransfers(ctx, first))))
	f.MustRun(t, "campaign", "reopen", "--campaign", fmt.Sprint(f.campaign), "--reason", "a transfer")
	assert.Equal(t, completed, f.only(f.old.ConfirmTransfers(ctx, first)).GetTransfer().GetState())
	assert.Equal(t, "TRANSFER_OUTDATED", reasonOf(f.only(f.old.ConfirmTransfers(ctx, second))))
	assert.Equal(t, f.next.ID, f.student(f.students[0]).School)
	assert.Len(t, f.list(f.old), 4)
}

func TestARestartedServerMovesTheScorecardOfAConfirmedTransfer(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine, "transfers")
		pending, err := f.Catalog.TransfersByID(t.Context(), f.pending(f.next, boy(1)).GetTransferIds())
		require.NoError(t, err)
		// This is what a server that dies after the first step leaves behind.
		_, err = f.Catalog.ChangeTransfers(t.Context(), pending, func(transfer *fitness.Transfer, student *fitness.Student) {
			transfer.State, transfer.Decided = fitness.TransferConfirmed, fitness.TransferStep{Actor: "teacher", Time: time.Now()}
			students.TransferByHand(student, transfer.To)
		})
		require.NoError(t, err)
		require.Equal(t, f.old.ID, f.card(f.campaign, f.students[0]).School)
		f.Stop()

		f.Server = apptest.Start(t, f.Config)
		require.EventuallyWithT(t, func(c *assert.CollectT) {
			current, err := f.Catalog.TransfersByID(t.Context(), []int64{pending[0].ID})
			require.NoError(c, err)
			require.Equal(c, fitness.TransferCompleted, current[0].State)
		}, 5*time.Minute, 50*time.Millisecond)
		assert.Equal(t, f.next.ID, f.card(f.campaign, f.students[0]).School)
	})
}

const newSchoolsFile = "national_no,name,sex,grade,class,standing_long_jump\n" +
	"G000001,Student 1,M,8,5,230\nG000002,Student 2,M,8,6,231\nG000003,Student 3,M,8,6,far\nG000009,Student 9,M,8,6,200\n"

func TestTheRowsThatAnImportRejectedCanBeRequestedTogether(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	upload := []string{"import", writeFile(t, newSchoolsFile), "--campaign", fmt.Sprint(f.campaign)}
	f.Command(t, f.next.token, upload...)
	jobs, err := pb.NewJobServiceClient(f.next.conn).ListJobs(t.Context(), &pb.ListJobsRequest{})
	require.NoError(t, err)
	require.EqualValues(t, 3, jobs.GetJobs()[0].GetImport().GetRowsRejected())
	job := fmt.Sprint(jobs.GetJobs()[0].GetId())

	_, stderr, _ := f.Command(t, f.third.token, "transfer", "request", "--import", job)
	assert.Contains(t, stderr, "outside your scope")
	assert.Regexp(t, `^ID .*\n1 +pending .* OLD +NEW .* Student 1 +5 +both\n2 +pending .* Student 2 +6 +both\n$`, f.run(f.next, "transfer", "request", "--import", job))
	assert.Regexp(t, `\n2 +pending.*\n1 +pending`, f.run(f.old, "transfer", "list", "--state", "pending"))
	assert.Regexp(t, `\n1 +completed.*\n2 +completed`, f.run(f.old, "transfer", "confirm", "1-2"))

	f.Command(t, f.next.token, upload...)
	card := f.card(f.campaign, f.students[1])
	assert.Equal(t, "6", card.Class)
	assert.EqualValues(t, 231_00, card.Result(apptest.Item("standing_long_jump")).Value)
	assert.Equal(t, fitness.Complete, card.Completion, "the old school's results came along")
}

func TestAListOfStudentsCanBeRequested(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	list := writeFile(t, "姓名,学籍号,班级\nStudent 1,G000001,\nSomeone,G000002,4\nStudent 3,G000003,4\n")
	stdout, stderr, exit := f.Command(t, f.next.token, "transfer", "request", "--campaign", fmt.Sprint(f.campaign), "--list", list, "--class", "9")
	assert.Equal(t, 1, exit)
	assert.Regexp(t, `Student 1 +9 .*\n.*Student 3 +4 `, stdout)
	assert.Equal(t, "G000002 Someone: no student has that number and name\nfitledger: 1 of 3 were refused\n", stderr)
	assert.Contains(t, f.run(f.next, "transfer", "cancel", "1"), "cancelled")
	assert.Regexp(t, "declined .* still here", f.run(f.old, "transfer", "decline", "2", "--reason", "still here"))
}

func TestAddingAnotherSchoolsStudentNamesThatSchool(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	requireHeld := func(code codes.Code, err error) {
		t.Helper()
		require.Equal(t, code, status.Code(err), err)
		info := errorInfo(status.Convert(err))
		assert.Equal(t, "HELD_BY_OTHER_SCHOOL", info.GetReason())
		assert.Equal(t, "OLD", info.GetMetadata()["school_code"])
		assert.ErrorContains(t, err, "transfer request")
	}
	create := func(name string) error {
		_, err := pb.NewStudentServiceClient(f.next.conn).CreateStudent(t.Context(), &pb.CreateStudentRequest{NationalNo: "G000001", Name: name})
		return err
	}
	enrol := func() error {
		_, err := pb.NewScorecardServiceClient(f.next.conn).CreateScorecard(t.Context(), &pb.CreateScorecardRequest{
			CampaignId: int32(f.campaign), StudentId: f.students[0], Placement: &pb.Placement{Grade: 8, Sex: pb.Sex_SEX_MALE},
		})
		return err
	}
	requireHeld(codes.AlreadyExists, create("Student 1"))
	for _, wrongName := range []string{"", "Someone"} {
		assert.Equal(t, "STUDENT_EXISTS", errorInfo(status.Convert(create(wrongName))).GetReason())
		assert.NotContains(t, create(wrongName).Error(), "OLD")
	}
	requireHeld(codes.PermissionDenied, enrol())
	f.MustRun(t, "student", "transfer", "--student", fmt.Sprint(f.students[0]), "--school", "NEW")
	requireHeld(codes.PermissionDenied, enrol())
}

func TestTheScorecardCanFollowAnAdministratorsTransfer(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	transfer := func(student int32, more ...string) (stderr string) {
		_, stderr, exit := f.Command(t, f.Config.AdminToken, slices.Concat([]string{"student", "transfer", "--student", fmt.Sprint(student), "--school", "NEW"}, more)...)
		require.Zero(t, exit, stderr)
		return stderr
	}
	for range 2 {
		assert.Empty(t, transfer(f.students[0], "--campaign", fmt.Sprint(f.campaign), "--class", "5", "--local-no", "N1"))
	}
	card := f.card(f.campaign, f.students[0])
	assert.Equal(t, []any{f.next.ID, "5", "N1"}, []any{card.School, card.Class, card.LocalNo})
	assert.Len(t, f.list(f.old), 1)

	assert.Contains(t, transfer(f.students[1]), fmt.Sprintf("--campaign %d", f.campaign))
	assert.Equal(t, f.old.ID, f.card(f.campaign, f.students[1]).School)
	confirmed := f.only(f.old.ConfirmTransfers(t.Context(), f.pending(f.next, boy(2)))).GetTransfer()
	assert.True(t, confirmed.GetScorecardOnly())
	assert.True(t, confirmed.GetScorecardMoved())
	f.Import(t, f.campaign, f.next.School, apptest.Boys(2)...)

	// The administrator's command also answers a request that is waiting.
	f.pending(f.next, boy(3))
	transfer(f.students[2], "--campaign", fmt.Sprint(f.campaign))
	assert.Equal(t, completed, f.list(f.next)[0].GetState())
	assert.Len(t, f.list(f.next), 3)
}

func TestTheOldSchoolKeepsItsOwnYears(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	ctx, id := t.Context(), fmt.Sprint(f.students[0])
	f.only(f.old.ConfirmTransfers(ctx, f.pending(f.next, boy(1))))
	_, err := pb.NewStudentServiceClient(f.next.conn).UpdateStudent(ctx, &pb.UpdateStudentRequest{StudentId: f.students[0], LocalNo: new("N1")})
	require.NoError(t, err)
	f.awaitViews()

	client := pb.NewStudentServiceClient(f.old.conn)
	student, err := client.GetStudent(ctx, &pb.GetStudentRequest{StudentId: id})
	require.NoError(t, err)
	assert.Equal(t, []any{true, int32(f.old.ID), "L1", "Student 1"}, []any{student.GetLeftSchool(), student.GetSchoolId(), student.GetLocalNo(), student.GetName()})
	history, err := client.GetStudentHistory(ctx, &pb.GetStudentHistoryRequest{StudentId: id})
	require.NoError(t, err)
	require.Len(t, history.GetEntries(), 1)
	assert.EqualValues(t, f.lastYear, history.GetEntries()[0].GetScorecard().GetCampaignId())

	_, err = client.UpdateStudent(ctx, &pb.UpdateStudentRequest{StudentId: f.students[0], Name: new("Other")})
	assert.Error(t, err)
	_, err = pb.NewStudentServiceClient(f.third.conn).GetStudent(ctx, &pb.GetStudentRequest{StudentId: id})
	assert.Equal(t, codes.PermissionDenied, status.Code(err))
}

func TestTransfersAreAuditedAndErased(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	f.only(f.old.ConfirmTransfers(t.Context(), f.pending(f.next, boy(1))))
	f.only(f.old.DeclineTransfers(t.Context(), &pb.DeclineTransfersRequest{TransferIds: f.pending(f.next, boy(2)).GetTransferIds(), Reason: "only G000001 has left"}))
	entries, err := f.Catalog.JobAudit(t.Context(), fitness.JobRef{}, 0, 1000)
	require.NoError(t, err)
	var states []string
	for _, entry := range entries {
		if entry.Subject == fitness.SubjectTransfer && entry.SubjectID == 1 {
			assert.Equal(t, []any{f.old.ID, f.next.ID, f.campaign}, []any{entry.FormerSchool, entry.School, entry.Campaign})
			states = append(states, entry.Changes[0].After)
		}
	}
	assert.Equal(t, []string{"pending", "confirmed", "completed"}, states)
	for _, party := range []teacher{f.old, f.next} {
		assert.Regexp(t, `transfer.*Student 1.*pending.*confirmed`, f.run(party, "audit"), "both schools see the name on the request")
	}
	assert.NotContains(t, f.run(f.third, "audit"), "transfer")

	f.MustRun(t, "student", "erase", "--student", fmt.Sprint(f.students[0]), "--yes")
	left := f.list(f.next)
	require.Len(t, left, 1)
	assert.Equal(t, "Student 2", left[0].GetStudentName())
	assert.Empty(t, left[0].GetDecideReason())
}

func TestASchoolsPendingRequestsAreLimited(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	var added []*fitness.Student
	var wanted []*pb.RequestedStudent
	for n := range transfers.MaxPending + 1 {
		added, wanted = append(added, &fitness.Student{Identity: apptest.Boy(n + 10).Identity, School: f.old.ID}), append(wanted, boy(n+10))
	}
	require.NoError(t, f.Catalog.AddStudents(t.Context(), added))
	_, err := f.next.RequestTransfers(t.Context(), &pb.RequestTransfersRequest{CampaignId: int32(f.campaign), Students: wanted})
	assert.Equal(t, "LIMIT_EXCEEDED", errorInfo(status.Convert(err)).GetReason())

	var outcomes []*pb.TransferOutcome
	for chunk := range slices.Chunk(wanted, transfers.MaxPerCall) {
		outcomes = append(outcomes, f.request(f.next, chunk...)...)
	}
	assert.EqualValues(t, transfers.MaxPending, outcomes[transfers.MaxPending-1].GetTransfer().GetId())
	assert.Equal(t, "LIMIT_EXCEEDED", reasonOf(outcomes[transfers.MaxPending]))
	f.pending(f.third, boy(1))
	assert.Regexp(t, `completed .* student\n$`, f.run(f.old, "transfer", "confirm", "1"), "the student has no scorecard")
	f.pending(f.next, wanted[transfers.MaxPending])
}

func TestTheNewSchoolsRevertKeepsTheGradeThatCameWithTheScorecard(t *testing.T) {
	f := newFixture(t, testenv.SQLite)
	upload := []string{"import", writeFile(t, "national_no,name,sex,grade,class,height\nG000001,Student 1,M,9,1,170\n"), "--campaign", fmt.Sprint(f.campaign)}
	f.run(f.old, upload...)
	f.only(f.old.ConfirmTransfers(t.Context(), f.pending(f.next, boy(1))))
	f.run(f.old, "job", "revert", "1")
	before := f.card(f.campaign, f.students[0])
	require.EqualValues(t, 9, before.Grade, "the old school's revert cannot reach the scorecard")

	f.run(f.next, upload...)
	f.run(f.next, "job", "revert", "3")
	assert.Equal(t, before.Placement, f.card(f.campaign, f.students[0]).Placement)
}
