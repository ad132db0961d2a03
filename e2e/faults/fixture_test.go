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
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/testing/proctest"
)

const (
	// patience bounds every wait for something that must happen. Only a failing test uses it up.
	patience = 2 * time.Minute
	poll     = 25 * time.Millisecond

	// Every student's name and number start so, and no log may hold either.
	namePrefix, numberPrefix = "Zebedee", "G7700"
)

// driverText matches the words of the three drivers, their servers and package net.
var driverText = regexp.MustCompile(`(?i)sql|driver|\bdial|tcp|127\.0\.0\.1|\bEOF\b|pipe|connect|\bconn\b|i/o|context |error \d|code: \d|DB::`)

// site is a server process and its clients.
type site struct {
	*proctest.Server
	t *testing.T

	results    pb.ResultServiceClient
	scorecards pb.ScorecardServiceClient
	students   pb.StudentServiceClient
	reports    pb.ReportServiceClient
	jobs       pb.JobServiceClient
}

func startSite(t *testing.T, cfg config.Config) *site {
	t.Helper()
	server := proctest.Start(t, cfg)
	t.Cleanup(func() {
		for line := range strings.Lines(server.Log()) {
			assert.NotRegexp(t, namePrefix+"|"+numberPrefix+"|panic|"+cfg.AdminToken, line)
		}
	})
	return &site{
		Server: server, t: t,
		results: pb.NewResultServiceClient(server.Admin), scorecards: pb.NewScorecardServiceClient(server.Admin),
		students: pb.NewStudentServiceClient(server.Admin), reports: pb.NewReportServiceClient(server.Admin),
		jobs: pb.NewJobServiceClient(server.Admin),
	}
}

func (s *site) addSchool(code string) int32 {
	school, err := pb.NewSchoolServiceClient(s.Admin).CreateSchool(s.t.Context(), &pb.CreateSchoolRequest{Code: code})
	require.NoError(s.t, err)
	return school.GetId()
}

func (s *site) addCampaign() int32 {
	campaign, err := pb.NewCampaignServiceClient(s.Admin).CreateCampaign(s.t.Context(), &pb.CreateCampaignRequest{Name: "Autumn", Date: "2025-10-01"})
	require.NoError(s.t, err)
	return campaign.GetId()
}

func (s *site) addStudents(n int) []int32 {
	school, ids := s.addSchool("BY-HAND"), make([]int32, n)
	for i := range ids {
		student, err := s.students.CreateStudent(s.t.Context(), &pb.CreateStudentRequest{
			SchoolId: school, NationalNo: fmt.Sprint(numberPrefix, "H", i), Name: fmt.Sprint(namePrefix, " ", i),
		})
		require.NoError(s.t, err)
		ids[i] = student.GetId()
	}
	return ids
}

// checkAnswer holds an error that the server itself gave to the server's own words.
func (s *site) checkAnswer(err error) {
	if answer := status.Convert(err); len(answer.Details()) > 0 {
		assert.NotRegexp(s.t, driverText, answer.Message())
	}
}

// report returns a campaign's snapshot and its figures by item.
func (s *site) report(ctx context.Context, campaign int32) (*pb.ReportSnapshot, map[string]*pb.ReportFigures, error) {
	report, err := s.reports.GetReport(ctx, &pb.GetReportRequest{
		CampaignId: campaign, GroupBy: []pb.ReportDimension{pb.ReportDimension_REPORT_DIMENSION_ITEM},
	})
	figures := map[string]*pb.ReportFigures{}
	for _, row := range report.GetRows() {
		figures[row.GetItem()] = row.GetFigures()
	}
	return report.GetSnapshot(), figures, err
}

// reconcile requires that no copy of the campaigns differs from the shards.
func (s *site) reconcile(campaigns ...int32) {
	for _, campaign := range campaigns {
		s.MustRun(s.t, "reconcile", "--campaign", fmt.Sprint(campaign))
	}
}

func (s *site) eventually(check func(t *assert.CollectT)) {
	s.t.Helper()
	require.EventuallyWithT(s.t, check, patience, poll)
}

func await(t *testing.T, what string, event <-chan struct{}) {
	t.Helper()
	select {
	case <-event:
	case <-time.After(patience):
		require.FailNow(t, "never happened: "+what)
	}
}

// pause reports whether the time passed before ctx ended.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
