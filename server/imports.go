package server

import (
	"context"
	"fmt"
	"io"

	"google.golang.org/genproto/googleapis/api/httpbody"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/platform/upload"
)

type importService struct {
	pb.UnimplementedImportServiceServer
	importer *importer.Importer
	queue    *jobs.Queue
}

func (s *importService) CreateImport(stream grpc.ClientStreamingServer[pb.CreateImportRequest, pb.Job]) error {
	options, file, err := upload.Receive(stream.Recv)
	if err != nil {
		return err
	}
	job, err := s.importer.Submit(stream.Context(), auth.FromContext(stream.Context()), options, file)
	return answerUpload(stream, job, err)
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

func (s *importService) importInScope(ctx context.Context, id int64) (jobs.Job, error) {
	job, err := jobInScope(ctx, s.queue, id)
	if err == nil && job.Kind != importer.Kind {
		err = apperr.Errorf(apperr.NotFound, "JOB_NOT_FOUND", "job %d is not an import", id)
	}
	return job, err
}

func (s *importService) ListImportSheets(ctx context.Context, req *pb.ListImportSheetsRequest) (*pb.ListImportSheetsResponse, error) {
	job, err := s.importInScope(ctx, req.GetJobId())
	if err != nil {
		return nil, err
	}
	sheets, next, err := entryPage[pb.ImportSheet](ctx, s.queue, job, importer.SheetList, req)
	return &pb.ListImportSheetsResponse{Sheets: sheets, NextPageToken: next}, err
}

func (s *importService) ListImportProblems(ctx context.Context, req *pb.ListImportProblemsRequest) (*pb.ListImportProblemsResponse, error) {
	job, err := s.importInScope(ctx, req.GetJobId())
	if err != nil {
		return nil, err
	}
	problems, next, err := entryPage[pb.ImportProblem](ctx, s.queue, job, importer.ProblemList, req)
	return &pb.ListImportProblemsResponse{Problems: problems, NextPageToken: next}, err
}

// entryPage serves a page of one of a job's lists, whose entries are messages of type M.
func entryPage[M any, P interface {
	*M
	proto.Message
}](ctx context.Context, queue *jobs.Queue, job jobs.Job, list string, req pageRequest) ([]P, string, error) {
	type entry struct {
		next    int64
		message P
	}
	entries, next, err := page(req, jobEntriesQuery(job.ID, list), func(from int64, limit int) ([]entry, error) {
		bodies, err := queue.Entries(ctx, job, list, from, limit)
		entries := make([]entry, len(bodies))
		for i := 0; i < len(bodies) && err == nil; i++ {
			entries[i] = entry{from + int64(i) + 1, new(M)}
			err = proto.Unmarshal(bodies[i], entries[i].message)
		}
		return entries, err
	}, func(e *entry) int64 { return e.next })
	return lists.Map(entries, func(e entry) P { return e.message }), next, err
}

func (s *importService) DownloadErrorWorkbook(req *pb.DownloadErrorWorkbookRequest, stream grpc.ServerStreamingServer[httpbody.HttpBody]) error {
	job, err := jobAnswer(s.importInScope(stream.Context(), req.GetJobId()))
	if err != nil {
		return err
	}
	if !job.GetImport().GetHasErrorWorkbook() {
		return apperr.Errorf(apperr.NotFound, "NO_ERROR_WORKBOOK", "job %d has no rejected rows to give back, or has not finished reading them", job.GetId())
	}
	return sendDownload(stream, fmt.Sprintf("import-%d-errors.xlsx", job.GetId()), xlsxContentType, func(w io.Writer) error {
		return s.queue.CopyFile(stream.Context(), w, job.GetId(), importer.ErrorWorkbook)
	})
}
