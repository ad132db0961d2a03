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

// importMarker is part of the reason that an import writes to the history, so a proxy can recognize an import's
// transaction on a shard.
const importMarker = "import job"

// uploadedItems are the items that a schoolFile has results for.
var uploadedItems = []string{"height", "weight", "standing_long_jump"}

// schoolFile describes a file to import, in which every student has the same results.
type schoolFile struct {
	campaign   int32
	school     string
	rows, jump int
}

func (file schoolFile) messages() []*pb.CreateImportRequest {
	text := []byte("年级编号,班级名称,学籍号,姓名,性别,身高,体重,立定跳远\n")
	for row := range file.rows {
		text = fmt.Appendf(text, "22,1班,%s%sR%d,%s %[3]d,1,165,52,%[5]d\n", numberPrefix, file.school, row, namePrefix, file.jump)
	}
	return []*pb.CreateImportRequest{
		{Part: &pb.CreateImportRequest_Options{Options: &pb.ImportOptions{CampaignId: file.campaign, SchoolCode: file.school, FileName: file.school + ".csv"}}},
		{Part: &pb.CreateImportRequest_Chunk{Chunk: text}},
	}
}

// upload sends the file, and returns the id of its import job.
func (f *fixture) upload(ctx context.Context, file schoolFile) (int64, error) {
	stream, err := pb.NewImportServiceClient(f.Admin).CreateImport(ctx)
	if err != nil {
		return 0, err
	}
	for _, message := range file.messages() {
		if err := stream.Send(message); err != nil && !errors.Is(err, io.EOF) { // after EOF, CloseAndRecv returns the real error
			return 0, err
		}
	}
	job, err := stream.CloseAndRecv()
	f.checkNoDriverText(err)
	return job.GetId(), err
}

func (f *fixture) mustUpload(file schoolFile) int64 {
	job, err := f.upload(f.t.Context(), file)
	require.NoError(f.t, err)
	return job
}

// awaitImport requires that an import succeeds, and returns its outcome.
func (f *fixture) awaitImport(id int64) *pb.ImportDetails { return f.awaitSuccess(id).GetImport() }

func (f *fixture) awaitSuccess(id int64) *pb.Job {
	var job *pb.Job
	f.eventually(func(t *assert.CollectT) {
		var err error
		job, err = f.jobs.GetJob(f.t.Context(), &pb.GetJobRequest{JobId: id})
		require.NoError(t, err)
		require.NotNil(t, job.GetEndTime(), "%v", job)
	})
	require.Equal(f.t, pb.JobState_JOB_STATE_SUCCEEDED, job.GetState(), "%v", job)
	return job
}

// checkUploaded requires that the campaign view has one jump for each of the students, all with the given length and
// version.
func (f *fixture) checkUploaded(campaign int32, students, jump int, version int64) {
	request := &pb.ListResultsRequest{CampaignId: campaign, Item: "standing_long_jump", PageSize: 1000}
	for more := true; more; more = request.GetPageToken() != "" {
		page, err := f.results.ListResults(f.t.Context(), request)
		require.NoError(f.t, err)
		for _, result := range page.GetResults() {
			require.Equal(f.t, version, result.GetVersion())
			require.InDelta(f.t, jump, result.GetValue(), 0)
			students--
		}
		request.PageToken = page.GetNextPageToken()
	}
	require.Zero(f.t, students, "students missing from the campaign view")
}
