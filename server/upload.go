package server

import (
	"context"
	"io"
	"net/http"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"github.com/grpc-ecosystem/grpc-gateway/v2/utilities"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/upload"
)

// multipartOverhead is the extra size allowed for a form's boundaries and headers.
const multipartOverhead = 64 << 10

// An uploadRoute is a REST route whose body is a file. It forwards the body and the caller's token to a
// client-streaming RPC, so the access table applies to it too.
type uploadRoute struct {
	// pattern is for http.ServeMux, as in "POST /v1/campaigns/{campaign_id}/imports".
	pattern  string
	maxBytes int64
	forward  func(ctx context.Context, conn *grpc.ClientConn, r *http.Request) (proto.Message, error)
}

func (u uploadRoute) handler(conn *grpc.ClientConn) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength > u.maxBytes {
			writeError(w, &http.MaxBytesError{Limit: u.maxBytes})
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, u.maxBytes)

		ctx, cancel := context.WithCancel(r.Context()) // cancelling makes the RPC discard a partial file
		defer cancel()
		ctx = metadata.NewOutgoingContext(ctx, metadata.MD{"authorization": r.Header.Values("Authorization"), forwardedFor: {r.RemoteAddr}})
		response, err := u.forward(ctx, conn, r)
		if err != nil {
			writeError(w, err)
			return
		}
		writeJSON(w, http.StatusOK, response)
	}
}

// jobUploadRoute returns a route that sends a form's file to an RPC, which queues a job for a campaign. newFirst
// returns the RPC's first message and the empty options inside it. The route fills in the options from the URL.
func jobUploadRoute[Request any](
	pattern string, maxFileBytes int64,
	open func(context.Context, *grpc.ClientConn) (grpc.ClientStreamingClient[Request, pb.Job], error),
	newFirst func() (first *Request, options proto.Message), wrap func(chunk []byte) *Request,
) uploadRoute {
	forward := func(ctx context.Context, conn *grpc.ClientConn, r *http.Request) (proto.Message, error) {
		first, options := newFirst()
		if err := readParameters(r, options, "campaign_id"); err != nil {
			return nil, err
		}
		file, err := openFormFile(r)
		if err != nil {
			return nil, err
		}
		setDefault(options, "file_name", file.name())
		stream, err := open(ctx, conn)
		if err != nil {
			return nil, err
		}
		return upload.Send(stream, first, requestBody{file}, wrap)
	}
	return uploadRoute{pattern, maxFileBytes + multipartOverhead, forward}
}

// setDefault sets a string field to value if the field is empty.
func setDefault(message proto.Message, name protoreflect.Name, value string) {
	m := message.ProtoReflect()
	if field := m.Descriptor().Fields().ByName(name); !m.Has(field) {
		m.Set(field, protoreflect.ValueOfString(value))
	}
}

// requestBody turns a read error into a client error.
type requestBody struct{ io.Reader }

func (b requestBody) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // an error that only wraps io.EOF means a truncated body
		err = bodyError(err)
	}
	return n, err
}

// readParameters fills message from an upload's query string, and from the named parts of its path.
func readParameters(r *http.Request, message proto.Message, pathFields ...string) error {
	query, err := parseQuery(r)
	if err != nil {
		return err
	}
	for _, field := range pathFields {
		query.Add(field, r.PathValue(field))
	}
	if err := refuseUnknownParameters(message.ProtoReflect().Descriptor(), query); err != nil {
		return err
	}
	if err := runtime.PopulateQueryParameters(message, query, utilities.NewDoubleArray(nil)); err != nil {
		return malformed("%v", err)
	}
	return nil
}

// finishUpload responds to an upload with the job that it queued.
func finishUpload[Request any](stream grpc.ClientStreamingServer[Request, pb.Job], job jobs.Job, err error) error {
	response, err := jobResponse(job, err)
	if err != nil {
		return err
	}
	return stream.SendAndClose(response)
}
