package server

import (
	"context"
	"fmt"

	"google.golang.org/genproto/googleapis/api/httpbody"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/operations/audit"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/platform/upload"
)

type importService struct {
	pb.UnimplementedImportServiceServer
	importer *importer.Importer
	recorder *audit.Recorder
}

func (s *importService) CreateImport(stream grpc.ClientStreamingServer[pb.CreateImportRequest, pb.Job]) error {
	options, file, err := upload.Receive(stream.Recv)
	if err != nil {
		return err
	}
	job, err := s.importer.Submit(stream.Context(), callerOf(stream.Context()), options, file)
	return finishUpload(stream, job, err)
}

var importRoute = jobUploadRoute("POST /v1/campaigns/{campaign_id}/imports", sheet.DefaultLimits.FileBytes,
	func(ctx context.Context, conn *grpc.ClientConn) (grpc.ClientStreamingClient[pb.CreateImportRequest, pb.Job], error) {
		return pb.NewImportServiceClient(conn).CreateImport(ctx)
	},
	func() (*pb.CreateImportRequest, proto.Message) {
		options := &pb.ImportOptions{}
		return &pb.CreateImportRequest{Part: &pb.CreateImportRequest_Options{Options: options}}, options
	},
	func(chunk []byte) *pb.CreateImportRequest {
		return &pb.CreateImportRequest{Part: &pb.CreateImportRequest_Chunk{Chunk: chunk}}
	},
)

func (s *importService) ListImportSheets(ctx context.Context, req *pb.ListImportSheetsRequest) (*pb.ListImportSheetsResponse, error) {
	sheets, next, err := readNumberedPage(req, jobEntriesQuery(req.GetJobId(), importer.SheetList), func(from int64, limit int) ([]*pb.ImportSheet, error) {
		return s.importer.Sheets(ctx, callerOf(ctx), req.GetJobId(), from, limit)
	})
	if err != nil {
		return nil, err
	}
	meanings, err := s.importer.Meanings(ctx, callerOf(ctx), req.GetJobId())
	return &pb.ListImportSheetsResponse{Sheets: sheets, NextPageToken: next, Meanings: lists.Map(meanings, columnMeaningProto)}, err
}

func (s *importService) ListImportSchools(ctx context.Context, req *pb.ListImportSchoolsRequest) (*pb.ListImportSchoolsResponse, error) {
	schools, next, err := readNumberedPage(req, jobEntriesQuery(req.GetJobId(), importer.SchoolList), func(from int64, limit int) ([]*pb.ImportSchool, error) {
		return s.importer.Schools(ctx, callerOf(ctx), req.GetJobId(), from, limit)
	})
	return &pb.ListImportSchoolsResponse{Schools: schools, NextPageToken: next}, err
}

func (s *importService) ListImportProblems(ctx context.Context, req *pb.ListImportProblemsRequest) (*pb.ListImportProblemsResponse, error) {
	problems, next, err := readNumberedPage(req, jobEntriesQuery(req.GetJobId(), importer.ProblemList), func(from int64, limit int) ([]*pb.ImportProblem, error) {
		return s.importer.Problems(ctx, callerOf(ctx), req.GetJobId(), from, limit)
	})
	return &pb.ListImportProblemsResponse{Problems: problems, NextPageToken: next}, err
}

func (s *importService) ListImportChanges(ctx context.Context, req *pb.ListImportChangesRequest) (*pb.ListImportChangesResponse, error) {
	changes, next, err := readPage(req, importChangesQuery(req.GetJobId(), req.GetKind()),
		func(from importer.ChangePosition, limit int) ([]importer.Change, error) {
			return s.importer.Changes(ctx, callerOf(ctx), req.GetJobId(), req.GetKind(), from, limit)
		},
		func(c *importer.Change) importer.ChangePosition { return c.Next })
	return &pb.ListImportChangesResponse{
		Changes: lists.Map(changes, func(c importer.Change) *pb.ImportChange { return c.ImportChange }), NextPageToken: next,
	}, err
}

func (s *importService) DownloadErrorWorkbook(req *pb.DownloadErrorWorkbookRequest, stream grpc.ServerStreamingServer[httpbody.HttpBody]) error {
	ctx := stream.Context()
	job, write, err := s.importer.ErrorWorkbook(ctx, callerOf(ctx), req.GetJobId())
	if err != nil {
		return err
	}
	entry := fitness.ReadEntry{Subject: fitness.SubjectErrorWorkbook, School: job.School, Campaign: job.Campaign, Job: jobs.Ref(job)}
	if err := s.recorder.RecordExport(ctx, callerOf(ctx), entry); err != nil {
		return err
	}
	return sendDownload(stream, fmt.Sprintf("import-%d-errors.xlsx", req.GetJobId()), xlsxContentType, write)
}
