package server_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/upload"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// A stoppedQueue is a server whose jobs stay queued, with a teacher.
type stoppedQueue struct {
	*apptest.Server
	campaign fitness.CampaignID
	teacher  string
}

func startStoppedQueue(t *testing.T) stoppedQueue {
	t.Helper()
	s := apptest.Start(t, apptest.Config(t, testenv.SQLite), "jobs", "relay", "reports")
	teacher := s.Token(t, auth.TokenSpec{Role: scope.Teacher, School: s.School(t, "A", "").ID})
	return stoppedQueue{s, s.Campaign(t, "2026-10-01"), teacher}
}

func (s stoppedQueue) upload(t *testing.T, file io.Reader) (*pb.Job, error) {
	t.Helper()
	stream, err := pb.NewImportServiceClient(s.Conn(t, s.teacher)).CreateImport(t.Context())
	require.NoError(t, err)
	options := &pb.ImportOptions{CampaignId: int32(s.campaign), FileName: "class.csv"}
	return upload.Send(stream, &pb.CreateImportRequest{Part: &pb.CreateImportRequest_Options{Options: options}}, file,
		func(chunk []byte) *pb.CreateImportRequest {
			return &pb.CreateImportRequest{Part: &pb.CreateImportRequest_Chunk{Chunk: chunk}}
		})
}

func (s stoppedQueue) revokeTeacher(t *testing.T) {
	t.Helper()
	teacher, err := s.Auth.Authenticate(t.Context(), s.teacher)
	require.NoError(t, err)
	_, err = s.Auth.Revoke(t.Context(), scope.System("test"), teacher.Token)
	require.NoError(t, err)
}

func csvRows(n int) io.Reader {
	return bytes.NewReader(append([]byte("name,height\n"), bytes.Repeat([]byte("Ann,150\n"), n)...))
}

// atEnd is an empty reader that calls a function when it is read.
type atEnd func()

func (f atEnd) Read([]byte) (int, error) {
	f()
	return 0, io.EOF
}

func TestAThousandWatchesLeaveRoomForOtherCalls(t *testing.T) {
	t.Parallel()
	s := startStoppedQueue(t)
	job, err := s.upload(t, csvRows(1))
	require.NoError(t, err)
	client, statuses := &http.Client{Transport: &http.Transport{}}, map[int]int64{}
	defer client.CloseIdleConnections()
	for range 1000 {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, fmt.Sprintf("http://%s/v1/jobs/%d:watch", s.App.Server.HTTPAddr(), job.GetId()), nil)
		require.NoError(t, err)
		req.Header.Set("Authorization", "Bearer "+s.teacher)
		resp, err := client.Do(req)
		require.NoError(t, err)
		defer resp.Body.Close()
		if statuses[resp.StatusCode]++; resp.StatusCode != http.StatusOK {
			body, err := io.ReadAll(resp.Body)
			require.NoError(t, err)
			require.Contains(t, string(body), "TOO_MANY_STREAMS")
		}
	}
	allowed := s.Config.Limits.Streams.PerCaller
	require.Equal(t, map[int]int64{http.StatusOK: allowed, http.StatusTooManyRequests: 1000 - allowed}, statuses)
	for _, token := range []string{s.teacher, s.Config.AdminToken} {
		code, body := s.REST(t, token, http.MethodGet, "/v1/jobs", "")
		require.Equal(t, http.StatusOK, code, body)
	}
}

func TestAnUploadWhoseTokenIsRevokedMakesNoJob(t *testing.T) {
	t.Parallel()
	s := startStoppedQueue(t)
	// The file is larger than the flow-control window, so its end is read only after the server has accepted the call.
	_, err := s.upload(t, io.MultiReader(csvRows(300_000), atEnd(func() { s.revokeTeacher(t) })))
	require.Equal(t, codes.Unauthenticated, status.Code(err), "%v", err)
	listed, err := pb.NewJobServiceClient(s.Admin).ListJobs(t.Context(), &pb.ListJobsRequest{State: pb.JobState_JOB_STATE_QUEUED})
	require.NoError(t, err)
	require.Empty(t, listed.GetJobs())
}

func TestAWatchEndsWhenItsTokenIsRevoked(t *testing.T) {
	t.Parallel()
	s := startStoppedQueue(t)
	job, err := s.upload(t, csvRows(1))
	require.NoError(t, err)
	watch, err := pb.NewJobServiceClient(s.Conn(t, s.teacher)).WatchJob(t.Context(), &pb.WatchJobRequest{JobId: job.GetId()})
	require.NoError(t, err)
	_, err = watch.Recv()
	require.NoError(t, err)
	s.revokeTeacher(t)
	_, err = watch.Recv()
	require.Equal(t, codes.Unauthenticated, status.Code(err), "%v", err)
}

func TestAWatchEndsWithItsSessionOrAccount(t *testing.T) {
	t.Parallel()
	s := startWithAnn(t, "jobs", "relay", "reports")
	job, err := pb.NewOperationsServiceClient(s.Admin).ReconcileCampaign(t.Context(),
		&pb.ReconcileCampaignRequest{CampaignId: int32(s.Campaign(t, "2026-10-01"))})
	require.NoError(t, err)
	for _, end := range []func(session httpAnswer) (int, string){
		func(session httpAnswer) (int, string) {
			return s.REST(t, session.field(t, "token"), http.MethodDelete, "/v1/sessions/"+session.field(t, "id"), "")
		},
		func(httpAnswer) (int, string) {
			return s.REST(t, s.Config.AdminToken, http.MethodPost, "/v1/users/1:disable", "{}")
		},
	} {
		session := sendWithHeaders(t, s, "POST /v1/sessions", annsSignIn)
		watch, err := pb.NewJobServiceClient(s.Conn(t, session.field(t, "token"))).WatchJob(t.Context(), &pb.WatchJobRequest{JobId: job.GetId()})
		require.NoError(t, err)
		_, err = watch.Recv()
		require.NoError(t, err)
		code, body := end(session)
		require.Equal(t, http.StatusOK, code, body)
		_, err = watch.Recv()
		require.Equal(t, codes.Unauthenticated, status.Code(err), "%v", err)
	}
}

func TestACommandWaitsUntilItsCallerIsBelowTheLimit(t *testing.T) {
	t.Parallel()
	cfg := apptest.Config(t, testenv.SQLite)
	cfg.Limits.Calls.PerCaller, cfg.Limits.Streams.PerCaller, cfg.Limits.Downloads.PerCaller = 3, 2, 1
	s := apptest.Start(t, cfg, "jobs", "relay", "reports")
	campaign, school := s.Campaign(t, "2026-10-01"), s.School(t, "A", "")
	s.Import(t, campaign, school, apptest.Boy(1))
	teacher := s.Token(t, auth.TokenSpec{Role: scope.Teacher, School: school.ID})
	awaitMetric := func(pattern string, args ...any) {
		line := regexp.MustCompile(fmt.Sprintf(pattern, args...))
		require.Eventually(t, func() bool {
			_, metrics := s.REST(t, cfg.AdminToken, http.MethodGet, "/metrics", "")
			return line.MatchString(metrics)
		}, time.Minute, 10*time.Millisecond)
	}
	for i, limit := range []struct{ name, method string }{
		{"downloads", pb.ExportService_ExportResults_FullMethodName},
		{"streams", pb.JobService_WatchJob_FullMethodName},
		{"calls", pb.JobService_GetJob_FullMethodName},
	} {
		// A call whose request never comes keeps its place.
		holding, release := context.WithCancel(t.Context())
		for range i + 1 {
			_, err := s.Conn(t, teacher).NewStream(holding, &grpc.StreamDesc{ClientStreams: true}, limit.method)
			require.NoError(t, err)
		}
		awaitMetric(`fitledger_limit_used\{limit=%q\} %d\n`, limit.name, i+1)
		var command sync.WaitGroup
		command.Go(func() {
			stdout, stderr, exit := s.Command(t, teacher, "export", "--campaign", fmt.Sprint(campaign))
			assert.Zero(t, exit, stderr)
			assert.Contains(t, stdout, "standing_long_jump")
		})
		awaitMetric(`fitledger_limit_refusals_total\{limit=%q\} [1-9]`, limit.name)
		release()
		command.Wait()
		awaitMetric(`fitledger_limit_used\{limit="calls"\} 0\n`)
	}
}
