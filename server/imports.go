package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strings"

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
)

type importService struct {
	pb.UnimplementedImportServiceServer
	importer *importer.Importer
	queue    *jobs.Queue
}

func (s *importService) CreateImport(stream grpc.ClientStreamingServer[pb.CreateImportRequest, pb.Job]) error {
	options, file, err := receiveUpload(stream.Recv)
	if err != nil {
		return err
	}
	job, err := jobAnswer(s.importer.Submit(stream.Context(), auth.FromContext(stream.Context()), options, file))
	if err != nil {
		return err
	}
	return stream.SendAndClose(job)
}

// chunkReader reads the file that a client streams.
type chunkReader struct {
	next   func() ([]byte, error)
	unread []byte
}

func (r *chunkReader) Read(p []byte) (n int, err error) {
	for len(r.unread) == 0 && err == nil {
		r.unread, err = r.next()
	}
	n = copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, err
}

// multipartOverhead is room for a form's boundaries and headers.
const multipartOverhead = 64 << 10

var importUpload = upload{
	pattern:  "POST /v1/campaigns/{campaign_id}/imports",
	maxBytes: sheet.DefaultLimits.FileBytes + multipartOverhead,
	forward: func(ctx context.Context, conn *grpc.ClientConn, r *http.Request) (proto.Message, error) {
		opts := &pb.ImportOptions{}
		if err := readParameters(r, opts, "campaign_id"); err != nil {
			return nil, err
		}
		file, err := openFormFile(r)
		if err != nil {
			return nil, err
		}
		opts.FileName = cmp.Or(opts.GetFileName(), file.name())
		stream, err := pb.NewImportServiceClient(conn).CreateImport(ctx)
		if err != nil {
			return nil, err
		}
		return sendFile(stream, &pb.CreateImportRequest{Part: &pb.CreateImportRequest_Options{Options: opts}}, file,
			func(chunk []byte) *pb.CreateImportRequest {
				return &pb.CreateImportRequest{Part: &pb.CreateImportRequest_Chunk{Chunk: chunk}}
			})
	},
}

// errNotOneFile also refuses other fields, since a dry_run that was silently ignored would write.
var errNotOneFile = malformed(`the body must be multipart/form-data with one part, named "file"; options go in the query string`)

// formFile is the only part of a form. It ends in an error if another follows.
type formFile struct {
	form  *multipart.Reader
	part  *multipart.Part
	ended bool
}

func openFormFile(r *http.Request) (*formFile, error) {
	form, err := r.MultipartReader()
	if err != nil {
		return nil, errNotOneFile
	}
	part, err := form.NextPart()
	if err != nil || part.FormName() != "file" {
		return nil, errNotOneFile
	}
	return &formFile{form: form, part: part}, nil
}

// name is in UTF-8, whatever the client's system uses.
func (f *formFile) name() string { return strings.ToValidUTF8(f.part.FileName(), "?") }

func (f *formFile) Read(p []byte) (int, error) {
	if f.ended {
		return 0, io.EOF
	}
	n, err := f.part.Read(p)
	if f.ended = errors.Is(err, io.EOF); f.ended {
		// A form that is cut short gives an error that wraps io.EOF.
		if _, err := f.form.NextPart(); err != io.EOF {
			return n, errNotOneFile
		}
	}
	return n, err
}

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

type uploadMessage[Options any] interface {
	GetOptions() *Options
	GetChunk() []byte
}

// receiveUpload reads a stream's first message, which holds the options, and returns the rest as the file.
func receiveUpload[Options any, Message uploadMessage[Options]](receive func() (Message, error)) (*Options, io.Reader, error) {
	first, err := receive()
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, nil, err
	}
	if first.GetOptions() == nil {
		return nil, nil, apperr.InvalidField("options", "must be the first message")
	}
	return first.GetOptions(), &chunkReader{next: func() ([]byte, error) {
		message, err := receive()
		if message.GetOptions() != nil {
			return nil, apperr.InvalidField("options", "must be sent only once")
		}
		return message.GetChunk(), err
	}}, nil
}
