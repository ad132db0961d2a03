package importer_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestStalledUploadIsListedAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	s := startWithoutReports(t)
	campaign, school := s.Campaign(t, "2026-10-01"), s.School(t, "S1", "north")
	teacher := teacherToken(t, s, school)
	stream, err := pb.NewImportServiceClient(s.Conn(t, teacher)).CreateImport(t.Context())
	require.NoError(t, err)
	options := &pb.ImportOptions{CampaignId: int32(campaign), SchoolCode: "S1", FileName: "stalled.csv"}
	require.NoError(t, stream.Send(&pb.CreateImportRequest{Part: &pb.CreateImportRequest_Options{Options: options}}))
	require.NoError(t, stream.Send(&pb.CreateImportRequest{Part: &pb.CreateImportRequest_Chunk{Chunk: []byte(header + boyLines(1, 3000))}}))

	var job *pb.Job
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		page, err := pb.NewJobServiceClient(s.Admin).ListJobs(t.Context(), &pb.ListJobsRequest{State: pb.JobState_JOB_STATE_QUEUED})
		require.NoError(c, err)
		require.Len(c, page.GetJobs(), 1)
		job = page.GetJobs()[0]
	}, time.Minute, 5*time.Millisecond)
	require.Equal(t, []any{pb.JobState_JOB_STATE_QUEUED, "receiving"}, []any{job.GetState(), job.GetProgress().GetStage()})
	listed, _, _ := s.Command(t, teacher, "job", "list")
	require.Regexp(t, `receiving .* stalled.csv`, listed)
	stdout, _, _ := s.Command(t, s.Config.AdminToken, "status")
	require.Regexp(t, `RECEIVING\nimport +0 +0 +\S+ +1\n`, stdout)

	stdout, stderr, _ := s.Command(t, teacher, "job", "cancel", fmt.Sprint(job.GetId()))
	require.Equal(t, "cancelled", strings.TrimSpace(stdout), stderr)
	_, err = stream.CloseAndRecv()
	require.Equal(t, codes.FailedPrecondition, status.Code(err))
}

func TestNearlyFullDiskRefusesUploadsButNotCorrections(t *testing.T) {
	t.Parallel()
	cfg := configWithoutReports(t, testenv.SQLite)
	cfg.Limits.Uploads.FreeDiskMiB = 1 << 40
	s := apptest.Start(t, cfg, "reports")
	campaign := s.Campaign(t, "2026-10-01")
	cards := s.Import(t, campaign, s.School(t, "S1", "north"), apptest.Boy(1))

	_, stderr, exit := s.Command(t, cfg.AdminToken, "import", writeFile(t, header+boyLines(1, 3)), "--campaign", fmt.Sprint(campaign), "--school", "S1")
	require.NotZero(t, exit)
	require.Contains(t, stderr, "the server's disk has no room for this file")
	_, err := pb.NewResultServiceClient(s.Admin).CorrectResult(t.Context(),
		&pb.CorrectResultRequest{DataId: int64(cards[0].Result(apptest.Item("standing_long_jump"))), Version: 1, Value: new(231.0)})
	require.NoError(t, err)
}
