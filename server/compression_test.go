package server_test

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestCompression(t *testing.T) {
	s := apptest.Start(t, apptest.Config(t, testenv.SQLite), "jobs")
	school, campaign := s.School(t, "A", ""), s.Campaign(t, "2025-10-01")
	s.Import(t, campaign, school, apptest.Boys(120)...)
	list := &pb.ListScorecardsRequest{CampaignId: int32(campaign), PageSize: 120}
	var page *pb.ListScorecardsResponse
	require.Eventually(t, func() bool {
		page, _ = pb.NewScorecardServiceClient(s.Admin).ListScorecards(t.Context(), list)
		return len(page.GetScorecards()) == 120
	}, time.Minute, 10*time.Millisecond)

	// Setting Accept-Encoding stops the client from decompressing.
	send := func(method, path, encoding, body string) *http.Response {
		request, err := http.NewRequestWithContext(t.Context(), method, "http://"+s.Server.HTTPAddr()+path, strings.NewReader(body))
		require.NoError(t, err)
		request.Header = http.Header{"Authorization": {"Bearer " + s.Config.AdminToken}, "Accept-Encoding": {encoding}}
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		t.Cleanup(func() { _ = response.Body.Close() })
		require.Equal(t, http.StatusOK, response.StatusCode, path)
		return response
	}
	read := func(method, path, encoding, body string) ([]byte, string) {
		response := send(method, path, encoding, body) //nolint:bodyclose // send closes it
		data, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return data, response.Header.Get("Content-Encoding")
	}
	prefix := fmt.Sprintf("/v1/campaigns/%d", campaign)

	plain, _ := read("GET", prefix+"/scorecards?page_size=120", "identity", "")
	packed, _ := read("GET", prefix+"/scorecards?page_size=120", "gzip", "")
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	require.NoError(t, err)
	unpacked, err := io.ReadAll(reader)
	require.NoError(t, err)
	assert.JSONEq(t, string(plain), string(unpacked))
	assert.Less(t, len(packed), len(plain)/10)
	t.Logf("120 scorecards: %d bytes of JSON, %d with gzip, %d of protobuf", len(plain), len(packed), proto.Size(page))

	_, encoding := read("GET", prefix+"/export", "gzip", "")
	assert.Equal(t, "gzip", encoding, "CSV")
	_, encoding = read("GET", fmt.Sprintf("%s/template?school_id=%d", prefix, school.ID), "gzip", "")
	assert.Empty(t, encoding, "a workbook")
	secrets, encoding := read("POST", "/v1/tokens:createForClass", "gzip",
		fmt.Sprintf(`{"campaign_id": %d, "school_id": %d, "grade": %d, "class_name": %q}`, campaign, school.ID, apptest.Boy(1).Grade, apptest.Boy(1).Class))
	assert.Greater(t, len(secrets), 2000)
	assert.Empty(t, encoding, "secrets")

	// No worker runs the job, so the stream stays open, and its first line arrives only if it is flushed.
	job, err := pb.NewOperationsServiceClient(s.Admin).ReconcileCampaign(t.Context(), &pb.ReconcileCampaignRequest{CampaignId: int32(campaign)})
	require.NoError(t, err)
	watch := send("GET", fmt.Sprintf("/v1/jobs/%d:watch", job.GetId()), "gzip", "") //nolint:bodyclose // send closes it
	var lines io.Reader = watch.Body
	if watch.Header.Get("Content-Encoding") == "gzip" {
		lines, err = gzip.NewReader(lines)
		require.NoError(t, err)
	}
	line, err := bufio.NewReader(lines).ReadString('\n')
	require.NoError(t, err)
	assert.Contains(t, line, "JOB_STATE_QUEUED")

	compressed, err := pb.NewScorecardServiceClient(s.Admin).ListScorecards(t.Context(), list, grpc.UseCompressor("gzip"))
	require.NoError(t, err)
	assert.True(t, proto.Equal(page, compressed))
}
