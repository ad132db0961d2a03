package reports_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/app/client"
	"github.com/fitledger/fitledger/internal/reports"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestCallerAtTheLimitIsRefusedAndTheCommandWaits(t *testing.T) {
	t.Parallel()
	cfg := apptest.Config(t, testenv.SQLite)
	cfg.Limits.Reports = reports.Limits{CallsPerCaller: 1, Calls: 2, QueriesPerCaller: 1, QueriesPerSchool: 1, Queries: 1}
	s := apptest.Start(t, cfg)
	campaign, school := s.Campaign(t, "2025-10-15"), s.School(t, "S1", "North")
	s.Import(t, campaign, school, apptest.Boys(3)...)
	_, err := s.Reports.Refresh(t.Context(), scope.System("test"), campaign)
	require.NoError(t, err)
	teacher := auth.TokenSpec{Role: scope.Teacher, School: school.ID}
	flooder, other := s.Token(t, teacher), s.Token(t, teacher)
	caller, err := s.Auth.Authenticate(t.Context(), flooder)
	require.NoError(t, err)
	_, done, err := s.Reports.Admit(t.Context(), caller.Scope)
	require.NoError(t, err)

	const path = "/v1/campaigns/1/report"
	code, body := s.REST(t, flooder, http.MethodGet, path, "")
	assert.Equal(t, http.StatusTooManyRequests, code)
	assert.Contains(t, body, reports.ReasonTooManyReports)
	code, _ = s.REST(t, other, http.MethodGet, path, "")
	assert.Equal(t, http.StatusOK, code)

	var commands sync.WaitGroup
	commands.Go(func() {
		_, stderr, exit := s.Command(t, flooder, "report", "--campaign", "1")
		assert.Zero(t, exit, stderr)
	})
	conn, err := client.Dial(client.Options{Server: s.Server.GRPCAddr(), Token: flooder, WaitWhenBusy: true})
	require.NoError(t, err)
	defer conn.Close()
	export, err := pb.NewReportServiceClient(conn).ExportReport(t.Context(),
		&pb.ExportReportRequest{Kind: &pb.ExportReportRequest_Report{Report: &pb.GetReportRequest{CampaignId: int32(campaign)}}})
	require.NoError(t, err)
	commands.Go(func() {
		chunk, err := export.Recv()
		assert.NoError(t, err)
		assert.NotEmpty(t, chunk.GetData())
	})
	// The first refusal of GetReport was the one above.
	assert.Eventually(t, func() bool {
		_, metrics := s.REST(t, cfg.AdminToken, http.MethodGet, "/metrics", "")
		const refused = `fitledger_rpc_calls_total{code="ResourceExhausted",method="fitledger.v1.ReportService/`
		return strings.Contains(metrics, refused+`ExportReport"}`) && !strings.Contains(metrics, refused+"GetReport\"} 1\n")
	}, time.Minute, 20*time.Millisecond)
	done()
	commands.Wait()
}
