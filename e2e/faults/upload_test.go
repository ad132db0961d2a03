//go:build unix

package faults_test

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

// importMarker is on the wire in every transaction that an import makes on a shard, in the reason of its history.
const importMarker = "'import job"

// uploadedItems are the columns of a sheet.
var uploadedItems = []string{"height", "weight", "standing_long_jump"}

// sheet is a school's file, in which everybody jumps as far.
type sheet struct {
	campaign   int32
	school     string
	rows, jump int
}

func (f sheet) messages() []*pb.CreateImportRequest {
	text := []byte("年级编号,班级名称,学籍号,姓名,性别,身高,体重,立定跳远\n")
	for row := range f.rows {
		text = fmt.Appendf(text, "22,1班,%s%sR%d,%s %[3]d,1,165,52,%[5]d\n", numberPrefix, f.school, row, namePrefix, f.jump)
	}
	return []*pb.CreateImportRequest{
		{Part: &pb.CreateImportRequest_Options{Options: &pb.ImportOptions{CampaignId: f.campaign, SchoolCode: f.school, FileName: f.school + ".csv"}}},
		{Part: &pb.CreateImportRequest_Chunk{Chunk: text}},
	}
}

// upload returns the id of the job.
func (s *site) upload(ctx context.Context, f sheet) (int64, error) {
	stream, err := pb.NewImportServiceClient(s.Admin).CreateImport(ctx)
	if err != nil {
		return 0, err
	}
	for _, message := range f.messages() {
		if err := stream.Send(message); err != nil && !errors.Is(err, io.EOF) { // after EOF, the answer says why
			return 0, err
		}
	}
	job, err := stream.CloseAndRecv()
	s.checkAnswer(err)
	return job.GetId(), err
}

func (s *site) mustUpload(f sheet) int64 {
	job, err := s.upload(s.t.Context(), f)
	require.NoError(s.t, err)
	return job
}

// awaitImport requires that a job succeeds, and returns its outcome.
func (s *site) awaitImport(id int64) *pb.ImportDetails {
	var job *pb.Job
	s.eventually(func(t *assert.CollectT) {
		var err error
		job, err = s.jobs.GetJob(s.t.Context(), &pb.GetJobRequest{JobId: id})
		require.NoError(t, err)
		require.NotNil(t, job.GetEndTime(), "%v", job)
	})
	require.Equal(s.t, pb.JobState_JOB_STATE_SUCCEEDED, job.GetState(), "%v", job)
	return job.GetImport()
}

// checkUploaded requires that the campaign view holds so many jumps, all of that length and version.
func (s *site) checkUploaded(campaign int32, students, jump int, version int64) {
	request := &pb.ListResultsRequest{CampaignId: campaign, Item: "standing_long_jump", PageSize: 1000}
	for more := true; more; more = request.GetPageToken() != "" {
		page, err := s.results.ListResults(s.t.Context(), request)
		require.NoError(s.t, err)
		for _, result := range page.GetResults() {
			require.Equal(s.t, version, result.GetVersion())
			require.InDelta(s.t, jump, result.GetValue(), 0)
			students--
		}
		request.PageToken = page.GetNextPageToken()
	}
	require.Zero(s.t, students, "students missing from the campaign view")
}
