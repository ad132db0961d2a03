package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"github.com/grpc-ecosystem/grpc-gateway/v2/utilities"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"
)

const chunkBytes = 64 << 10

// An upload is a REST route whose body is a file. It has no authority of its own: it forwards the body
// to a client-streaming RPC under the caller's token, so the access table covers it.
type upload struct {
	// pattern is for http.ServeMux, as in "POST /v1/campaigns/{campaign_id}/imports".
	pattern  string
	maxBytes int64
	forward  func(ctx context.Context, conn *grpc.ClientConn, r *http.Request) (proto.Message, error)
}

func (u upload) handler(conn *grpc.ClientConn) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength > u.maxBytes {
			writeError(w, &http.MaxBytesError{Limit: u.maxBytes})
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, u.maxBytes)
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(maxCallTime)) // both HTTP versions support it

		ctx, cancel := context.WithCancel(r.Context()) // so that half a file is never taken for a whole one
		defer cancel()
		ctx = metadata.NewOutgoingContext(ctx, metadata.MD{"authorization": r.Header.Values("Authorization"), forwardedFor: {r.RemoteAddr}})
		answer, err := u.forward(ctx, conn, r)
		if err != nil {
			writeError(w, err)
			return
		}
		writeJSON(w, http.StatusOK, answer)
	}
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

// sendFile sends first, then file in pieces that chunk wraps, and returns the RPC's answer.
func sendFile[Request, Response any](stream grpc.ClientStreamingClient[Request, Response], first *Request,
	file io.Reader, chunk func([]byte) *Request,
) (*Response, error) {
	err := stream.Send(first)
	for done := false; err == nil && !done; {
		piece, readErr := io.ReadAll(io.LimitReader(file, chunkBytes))
		if readErr != nil {
			return nil, bodyError(readErr)
		}
		if done = len(piece) == 0; !done {
			err = stream.Send(chunk(piece))
		}
	}
	// io.EOF means that the RPC has ended early, and its answer says why.
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return stream.CloseAndRecv()
}
