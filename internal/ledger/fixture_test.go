package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

const jump = "standing_long_jump"

// fixture is a server with one campaign and one school, whose boys are on the roster. It has an admin's API clients.
type fixture struct {
	*apptest.Server
	pb.ResultServiceClient
	pb.ScorecardServiceClient
	pb.StudentServiceClient
	t        *testing.T
	school   fitness.School
	campaign fitness.CampaignID
	cards    []fitness.CardID
}

func newFixture(t *testing.T, engine testenv.Engine, boys int, disabled ...string) *fixture {
	t.Helper()
	f := connectTo(t, apptest.Start(t, apptest.Config(t, engine), disabled...))
	f.school, f.campaign = f.School(t, "A", "North"), f.Campaign(t, "2025-10-15")
	f.cards = f.Import(t, f.campaign, f.school, apptest.Boys(boys)...)
	return f
}

// connectTo returns a fixture for a running server, and adds no data.
func connectTo(t *testing.T, s *apptest.Server) *fixture {
	t.Helper()
	return &fixture{
		Server: s, t: t, ResultServiceClient: pb.NewResultServiceClient(s.Admin),
		ScorecardServiceClient: pb.NewScorecardServiceClient(s.Admin), StudentServiceClient: pb.NewStudentServiceClient(s.Admin),
	}
}

func jumpID(card fitness.CardID) int64 { return int64(card.Result(apptest.Item(jump))) }

func (f *fixture) correctJump(card fitness.CardID, version int64, value float64) (*pb.Result, error) {
	return f.CorrectResult(f.t.Context(), &pb.CorrectResultRequest{DataId: jumpID(card), Version: version, Value: &value, Reason: "retake"})
}

func must[T any](t *testing.T) func(T, error) T {
	t.Helper()
	return func(value T, err error) T {
		t.Helper()
		require.NoError(t, err)
		return value
	}
}

func resultOf(card *pb.Scorecard, item string) *pb.Result {
	for _, r := range card.GetResults() {
		if r.GetItem() == item {
			return r
		}
	}
	return nil
}

func assertRefused(t *testing.T, err error, code codes.Code, reason string) {
	t.Helper()
	s := status.Convert(err)
	if assert.Equal(t, code.String(), s.Code().String(), s.Message()) {
		assert.Equal(t, reason, s.Details()[0].(*errdetails.ErrorInfo).GetReason(), s.Message())
	}
}
