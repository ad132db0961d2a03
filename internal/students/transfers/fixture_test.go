package transfers_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// fixture has three schools. The old school has boys 1 to 3, in last year's campaign and in this year's.
type fixture struct {
	*apptest.Server
	t                  *testing.T
	lastYear, campaign fitness.CampaignID
	old, next, third   teacher
	students           []int32
}

type teacher struct {
	fitness.School
	token string
	conn  *grpc.ClientConn
	pb.TransferServiceClient
}

func newFixture(t *testing.T, engine testenv.Engine, disabledWorkers ...string) *fixture {
	t.Helper()
	s := apptest.Start(t, apptest.Config(t, engine), disabledWorkers...)
	f := &fixture{Server: s, t: t, lastYear: s.Campaign(t, "2023-10-15"), campaign: s.Campaign(t, "2024-10-15")}
	newTeacher := func(code, region string) teacher {
		school := s.School(t, code, region)
		token := s.Token(t, auth.TokenSpec{Role: scope.Teacher, School: school.ID})
		conn := s.Conn(t, token)
		return teacher{school, token, conn, pb.NewTransferServiceClient(conn)}
	}
	f.old, f.next, f.third = newTeacher("OLD", "North"), newTeacher("NEW", "South"), newTeacher("THIRD", "East")
	rows := apptest.Boys(3)
	for i := range rows {
		rows[i].LocalNo = fmt.Sprint("L", i+1)
	}
	s.Import(t, f.lastYear, f.old.School, rows...)
	for _, id := range s.Import(t, f.campaign, f.old.School, rows...) {
		f.students = append(f.students, int32(id.Student()))
	}
	return f
}

func boy(n int) *pb.RequestedStudent {
	return &pb.RequestedStudent{NationalNo: apptest.Boy(n).NationalNo, Name: apptest.Boy(n).Name}
}

func (f *fixture) request(by teacher, students ...*pb.RequestedStudent) []*pb.TransferOutcome {
	f.t.Helper()
	response, err := by.RequestTransfers(f.t.Context(), &pb.RequestTransfersRequest{CampaignId: int32(f.campaign), Students: students})
	require.NoError(f.t, err)
	return response.GetOutcomes()
}

// pending requests one student, and returns the request to answer it with.
func (f *fixture) pending(by teacher, student *pb.RequestedStudent) *pb.ConfirmTransfersRequest {
	f.t.Helper()
	outcome := f.request(by, student)[0]
	require.Equal(f.t, pb.TransferState_TRANSFER_STATE_PENDING, outcome.GetTransfer().GetState(), outcome)
	return &pb.ConfirmTransfersRequest{TransferIds: []int64{outcome.GetTransfer().GetId()}}
}

// only returns the outcome of a call about one transfer.
func (f *fixture) only(response *pb.TransferOutcomes, err error) *pb.TransferOutcome {
	f.t.Helper()
	require.NoError(f.t, err)
	require.Len(f.t, response.GetOutcomes(), 1)
	return response.GetOutcomes()[0]
}

func (f *fixture) list(by teacher) []*pb.Transfer {
	f.t.Helper()
	var transfers []*pb.Transfer
	for req, more := (&pb.ListTransfersRequest{PageSize: 2}), true; more; more = req.GetPageToken() != "" {
		page, err := by.ListTransfers(f.t.Context(), req)
		require.NoError(f.t, err)
		transfers, req.PageToken = append(transfers, page.GetTransfers()...), page.GetNextPageToken()
	}
	return transfers
}

func (f *fixture) card(campaign fitness.CampaignID, student int32) fitness.Scorecard {
	f.t.Helper()
	card, err := f.Ledger.Scorecard(f.t.Context(), scope.System("test"), fitness.NewCardID(campaign, fitness.StudentID(student)))
	require.NoError(f.t, err)
	return card
}

func (f *fixture) student(id int32) fitness.Student {
	f.t.Helper()
	student, err := f.Catalog.Student(f.t.Context(), fitness.StudentID(id))
	require.NoError(f.t, err)
	return student
}

func (f *fixture) awaitViews() {
	f.t.Helper()
	require.NoError(f.t, f.Ledger.AwaitDelivery(f.t.Context(), f.campaign, store.CampaignView, store.StudentView))
}

// run runs a command as a teacher, and requires success.
func (f *fixture) run(by teacher, args ...string) string {
	f.t.Helper()
	stdout, stderr, exit := f.Command(f.t, by.token, args...)
	require.Zero(f.t, exit, stderr)
	return stdout
}

func writeFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file.csv")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func errorInfo(s *status.Status) *errdetails.ErrorInfo {
	for _, detail := range s.Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			return info
		}
	}
	return nil
}

func reasonOf(outcome *pb.TransferOutcome) string {
	return errorInfo(status.FromProto(outcome.GetError())).GetReason()
}
