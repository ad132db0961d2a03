//go:build unix

package faults_test

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/testing/proctest"
)

const (
	// waitTimeout limits every wait for something that must happen. Only a failing test reaches it.
	waitTimeout  = 5 * time.Minute
	pollInterval = 25 * time.Millisecond

	// Every student's name and number start with these prefixes, which must never appear in a log.
	namePrefix, numberPrefix = "Zebedee", "G7700"
)

// driverText matches words from the error messages of the database drivers, the databases and package net.
var driverText = regexp.MustCompile(`(?i)sql|driver|\bdial|tcp|127\.0\.0\.1|\bEOF\b|pipe|connect|\bconn\b|i/o|context |error \d|code: \d|DB::`)

// fixture is a server process and its clients.
type fixture struct {
	*proctest.Server
	t *testing.T

	results    pb.ResultServiceClient
	scorecards pb.ScorecardServiceClient
	students   pb.StudentServiceClient
	reports    pb.ReportServiceClient
	jobs       pb.JobServiceClient
}

func startFixture(t *testing.T, cfg config.Config) *fixture {
	t.Helper()
	server := proctest.Start(t, cfg)
	t.Cleanup(func() {
		for line := range strings.Lines(server.Log()) {
			assert.NotRegexp(t, namePrefix+"|"+numberPrefix+"|panic|"+cfg.AdminToken, line)
		}
	})
	return &fixture{
		Server: server, t: t,
		results: pb.NewResultServiceClient(server.Admin), scorecards: pb.NewScorecardServiceClient(server.Admin),
		students: pb.NewStudentServiceClient(server.Admin), reports: pb.NewReportServiceClient(server.Admin),
		jobs: pb.NewJobServiceClient(server.Admin),
	}
}

func (f *fixture) addSchool(code string) int32 {
	school, err := pb.NewSchoolServiceClient(f.Admin).CreateSchool(f.t.Context(), &pb.CreateSchoolRequest{Code: code})
	require.NoError(f.t, err)
	return school.GetId()
}

func (f *fixture) addCampaign() int32 {
	campaign, err := pb.NewCampaignServiceClient(f.Admin).CreateCampaign(f.t.Context(), &pb.CreateCampaignRequest{Name: "Autumn", Date: "2025-10-01"})
	require.NoError(f.t, err)
	return campaign.GetId()
}

func (f *fixture) addStudents(n int) []int32 {
	school, ids := f.addSchool("BY-HAND"), make([]int32, n)
	for i := range ids {
		student, err := f.students.CreateStudent(f.t.Context(), &pb.CreateStudentRequest{
			SchoolId: school, NationalNo: fmt.Sprint(numberPrefix, "H", i), Name: fmt.Sprint(namePrefix, " ", i),
		})
		require.NoError(f.t, err)
		ids[i] = student.GetId()
	}
	return ids
}

// checkNoDriverText checks that an error from the server does not include a database driver's text. Only the server
// adds details, so an error without them came from the gRPC client and is not checked.
func (f *fixture) checkNoDriverText(err error) {
	if response := status.Convert(err); len(response.Details()) > 0 {
		assert.NotRegexp(f.t, driverText, response.Message())
	}
}

func reasonOf(err error) string {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			return info.GetReason()
		}
	}
	return ""
}

// report returns a campaign's snapshot and its figures by item.
func (f *fixture) report(ctx context.Context, campaign int32) (*pb.ReportSnapshot, map[string]*pb.ReportFigures, error) {
	report, err := f.reports.GetReport(ctx, &pb.GetReportRequest{
		CampaignId: campaign, GroupBy: []pb.ReportDimension{pb.ReportDimension_REPORT_DIMENSION_ITEM},
	})
	figures := map[string]*pb.ReportFigures{}
	for _, row := range report.GetRows() {
		figures[row.GetItem()] = row.GetFigures()
	}
	return report.GetSnapshot(), figures, err
}

// reconcile requires that no copy of the campaigns differs from the shards.
func (f *fixture) reconcile(campaigns ...int32) {
	for _, campaign := range campaigns {
		f.MustRun(f.t, "reconcile", "--campaign", fmt.Sprint(campaign))
	}
}

// refreshReport retries, because a refresh fails if a shard is slow to respond.
func (f *fixture) refreshReport(campaign int32) {
	f.eventually(func(t *assert.CollectT) {
		_, err := f.reports.RefreshReport(f.t.Context(), &pb.RefreshReportRequest{CampaignId: campaign})
		require.NoError(t, err)
	})
}

func (f *fixture) eventually(check func(t *assert.CollectT)) {
	f.t.Helper()
	require.EventuallyWithT(f.t, check, waitTimeout, pollInterval)
}

func await(t *testing.T, what string, event <-chan struct{}) {
	t.Helper()
	select {
	case <-event:
	case <-time.After(waitTimeout):
		require.FailNow(t, "timed out waiting for: "+what)
	}
}
