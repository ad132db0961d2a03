package server_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	statuspb "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/platform/upload"
	"github.com/fitledger/fitledger/internal/testing/apptest"
)

func detailOf[Detail any](t *testing.T, failure *statuspb.Status) Detail {
	t.Helper()
	var found []Detail
	for _, detail := range status.FromProto(failure).Details() {
		if detail, ok := detail.(Detail); ok {
			found = append(found, detail)
		}
	}
	require.Len(t, found, 1, failure)
	return found[0]
}

func localizedText(t *testing.T, failure *statuspb.Status) string {
	t.Helper()
	message := detailOf[*errdetails.LocalizedMessage](t, failure)
	return message.GetLocale() + " " + message.GetMessage()
}

func TestErrorsAreInTheCallersLanguage(t *testing.T) {
	s := apptest.New(t)
	school, campaign := s.School(t, "A", ""), s.Campaign(t, "2025-10-01")
	chinese := metadata.AppendToOutgoingContext(t.Context(), "accept-language", "zh-CN,en;q=0.5")

	t.Run("a call", func(t *testing.T) {
		_, err := pb.NewCampaignServiceClient(s.Admin).GetCampaign(chinese, &pb.GetCampaignRequest{CampaignId: 99})
		failure := status.Convert(err).Proto()
		assert.Equal(t, "there is no campaign 99", failure.GetMessage())
		assert.Equal(t, "zh-CN 批次 99 不存在", localizedText(t, failure))
		assert.Equal(t, map[string]string{"campaign_id": "99"}, detailOf[*errdetails.ErrorInfo](t, failure).GetMetadata())
	})

	t.Run("a field", func(t *testing.T) {
		_, err := pb.NewCampaignServiceClient(s.Admin).CreateCampaign(chinese, &pb.CreateCampaignRequest{Date: "2025-10-01"})
		failure := status.Convert(err).Proto()
		assert.Equal(t, "zh-CN 名称：必须填写", localizedText(t, failure))
		assert.Equal(t, "必须填写", detailOf[*errdetails.BadRequest](t, failure).GetFieldViolations()[0].GetLocalizedMessage().GetMessage())
	})

	t.Run("an outcome of a batch", func(t *testing.T) {
		card := s.Import(t, campaign, school, apptest.Boy(1))[0]
		request := &pb.BatchWriteResultsRequest{CampaignId: int32(campaign), Writes: []*pb.ResultWrite{
			{StudentId: int32(card.Student()), Item: "height", Version: 99, Value: new(150.0)},
		}}
		response, err := pb.NewResultServiceClient(s.Admin).BatchWriteResults(chinese, request)
		require.NoError(t, err)
		assert.Equal(t, "zh-CN 版本 99 已过期，当前为 1", localizedText(t, response.GetOutcomes()[0].GetError()))
	})

	t.Run("a stored failure", func(t *testing.T) {
		stream, err := pb.NewImportServiceClient(s.Admin).CreateImport(t.Context())
		require.NoError(t, err)
		options := &pb.ImportOptions{CampaignId: int32(campaign), SchoolCode: school.Code, FileName: "a.xlsx"}
		job, err := upload.Send(stream, &pb.CreateImportRequest{Part: &pb.CreateImportRequest_Options{Options: options}}, strings.NewReader("%PDF-1.7"),
			func(chunk []byte) *pb.CreateImportRequest {
				return &pb.CreateImportRequest{Part: &pb.CreateImportRequest_Chunk{Chunk: chunk}}
			})
		require.NoError(t, err)
		watch, err := pb.NewJobServiceClient(s.Admin).WatchJob(chinese, &pb.WatchJobRequest{JobId: job.GetId()})
		require.NoError(t, err)
		for job.GetError() == nil {
			job, err = watch.Recv()
			require.NoError(t, err)
		}
		const text = "此文件是PDF 文档，不是电子表格：请直接上传 .xlsx、.xls 或 .csv 文件"
		assert.Equal(t, "zh-CN "+text, localizedText(t, job.GetError()))

		problems, err := pb.NewImportServiceClient(s.Admin).ListImportProblems(chinese, &pb.ListImportProblemsRequest{JobId: job.GetId()})
		require.NoError(t, err)
		assert.Equal(t, text, problems.GetProblems()[0].GetLocalizedMessage())

		job, err = pb.NewJobServiceClient(s.Admin).GetJob(t.Context(), &pb.GetJobRequest{JobId: job.GetId()})
		require.NoError(t, err)
		assert.Equal(t, "en "+job.GetError().GetMessage(), localizedText(t, job.GetError()))
	})

	t.Run("REST", func(t *testing.T) {
		token := s.Token(t, auth.TokenSpec{Role: scope.Admin, Name: "admin"})
		for route, want := range map[string]string{
			"GET /v1/campaigns/99":         "批次 99 不存在",
			"GET /v1/nothing":              "此路径不支持 GET 请求",
			"GET /v1/campaigns?colour=red": "colour：不是此接口的参数",
			"GET /v1/campaigns/first":      "campaign_id：不是有效的值",
			"POST /v1/campaigns/1/imports": "请求内容必须是 multipart/form-data",
		} {
			method, path, _ := strings.Cut(route, " ")
			request, err := http.NewRequestWithContext(t.Context(), method, "http://"+s.Server.HTTPAddr()+path, nil)
			require.NoError(t, err)
			request.Header = http.Header{"Authorization": {"Bearer " + token}, "Accept-Language": {"zh"}}
			response, err := http.DefaultClient.Do(request)
			require.NoError(t, err)
			body, err := io.ReadAll(response.Body)
			require.NoError(t, err)
			require.NoError(t, response.Body.Close())
			var failure statuspb.Status
			require.NoError(t, protojson.Unmarshal(body, &failure))
			assert.Contains(t, localizedText(t, &failure), "zh-CN "+want)
		}
	})
}
