package server

import (
	"context"
	"errors"
	"math"
	"net"
	"net/http"
	"strings"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/genproto/googleapis/api/httpbody"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/test/bufconn"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/listen"
	"github.com/fitledger/fitledger/internal/platform/localize"
)

func dialGateway(pipe *bufconn.Listener) (*grpc.ClientConn, error) {
	return grpc.NewClient("passthrough:///gateway",
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return pipe.DialContext(ctx) }),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithStaticStreamWindowSize(listen.WindowBytes),
		grpc.WithStaticConnWindowSize(2*listen.WindowBytes),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
		grpc.WithUnaryInterceptor(func(ctx context.Context, method string, req, resp any, conn *grpc.ClientConn,
			invoke grpc.UnaryInvoker, opts ...grpc.CallOption,
		) error {
			if err := refuseIgnoredInput(ctx, method); err != nil {
				return err
			}
			if err := restClaim(ctx).awaitTurn(ctx, method); err != nil {
				return err
			}
			if err := invoke(ctx, method, req, resp, conn, opts...); err != nil {
				return err
			}
			return claimResponse(ctx, resp)
		}),
		grpc.WithStreamInterceptor(func(ctx context.Context, desc *grpc.StreamDesc, conn *grpc.ClientConn, method string,
			open grpc.Streamer, opts ...grpc.CallOption,
		) (grpc.ClientStream, error) {
			if err := refuseIgnoredInput(ctx, method); err != nil {
				return nil, err
			}
			stream, err := open(ctx, desc, conn, method, opts...)
			if err != nil || desc.ClientStreams {
				return stream, err
			}
			return &prefetchStream{ClientStream: stream, method: method}, nil
		}),
	)
}

// newGateway returns the handler of every path under /v1.
func newGateway(ctx context.Context, conn *grpc.ClientConn, services []service, uploads []uploadRoute) (http.Handler, error) {
	generated := runtime.NewServeMux(
		runtime.WithMarshalerOption(runtime.MIMEWildcard, restCodec),
		runtime.WithDisablePathLengthFallback(),
		runtime.WithMiddlewares(markOwnStudent),
		runtime.WithIncomingHeaderMatcher(func(key string) (string, bool) { return languageHeader, strings.EqualFold(key, languageHeader) }), // the gateway forwards Authorization regardless
		runtime.WithOutgoingHeaderMatcher(func(key string) (string, bool) { return key, key == dispositionHeader }),
		runtime.WithMetadata(func(_ context.Context, r *http.Request) metadata.MD {
			return metadata.Pairs(restUserAgent, r.UserAgent())
		}),
		runtime.WithForwardResponseOption(updateCookie),
		runtime.WithErrorHandler(func(_ context.Context, _ *runtime.ServeMux, _ runtime.Marshaler,
			w http.ResponseWriter, _ *http.Request, err error,
		) {
			writeError(w, err)
		}),
		runtime.WithRoutingErrorHandler(func(_ context.Context, _ *runtime.ServeMux, _ runtime.Marshaler,
			w http.ResponseWriter, r *http.Request, httpStatus int,
		) {
			writeStatus(w, httpStatus, statusOf(apperr.Errorf(apperr.NotFound, reasonUnknownRoute,
				"there is no route for %s on this path; /openapi.json lists them", r.Method)))
		}),
		// Once a download has begun, aborting the connection is the only way to tell the client that it is incomplete.
		runtime.WithStreamErrorHandler(func(context.Context, error) *status.Status { panic(http.ErrAbortHandler) }),
	)
	for _, service := range services {
		if err := service.routes(ctx, generated, conn); err != nil {
			return nil, err
		}
	}
	mux := http.NewServeMux()
	mux.Handle("/", withCheckedBody(generated))
	for _, download := range []string{"export", "template", "graduationRecords:export", "registrationCards:export"} {
		mux.Handle("GET /v1/campaigns/{id}/"+download, withGradeName(withCheckedBody(generated)))
	}
	for _, pattern := range passwordRoutes {
		mux.Handle(pattern, withSmallBody(withCheckedBody(generated)))
	}
	for _, upload := range uploads {
		mux.Handle(upload.pattern, upload.handler(conn))
	}
	return mux, nil
}

// restCodec writes proto field names and zero values, and refuses unknown fields.
var restCodec = &codec{runtime.JSONPb{
	MarshalOptions: protojson.MarshalOptions{UseProtoNames: true, EmitDefaultValues: true},
}}

// A codec ends each JSON message with a newline, and has an empty stream delimiter. The gateway's default delimiter
// would be inserted between the chunks of a download.
type codec struct{ runtime.JSONPb }

func (c *codec) Delimiter() []byte { return nil }

func (c *codec) ContentType(message any) string {
	if body, ok := message.(*httpbody.HttpBody); ok {
		return body.GetContentType()
	}
	return c.JSONPb.ContentType(message)
}

func (c *codec) Marshal(message any) ([]byte, error) {
	if body, ok := message.(*httpbody.HttpBody); ok {
		return body.GetData(), nil
	}
	encoded, err := c.JSONPb.Marshal(message)
	return append(encoded, '\n'), err
}

func writeError(w http.ResponseWriter, err error) {
	if overLimit, ok := errors.AsType[*http.MaxBytesError](err); ok {
		writeStatus(w, http.StatusRequestEntityTooLarge, statusOf(tooLarge(overLimit.Limit)))
		return
	}
	st := statusOf(err)
	switch st.Code() { //nolint:exhaustive // the others need no header
	case codes.Unauthenticated:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case codes.Unavailable:
		w.Header().Set("Retry-After", "1")
	case codes.ResourceExhausted:
		for _, detail := range st.Details() {
			if info, ok := detail.(*errdetails.ErrorInfo); ok && info.GetMetadata()["retry_after_seconds"] != "" {
				w.Header().Set("Retry-After", info.GetMetadata()["retry_after_seconds"])
			}
		}
	}
	writeStatus(w, runtime.HTTPStatusFromCode(st.Code()), st)
}

func writeStatus(w http.ResponseWriter, httpStatus int, st *status.Status) {
	writeJSON(w, httpStatus, st.Proto())
}

func writeJSON(w http.ResponseWriter, httpStatus int, message proto.Message) {
	localizeMessage(message, localize.Language(w.Header().Get(contentLanguage)))
	encoded, err := restCodec.Marshal(message)
	if err != nil {
		http.Error(w, "the answer could not be encoded", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(httpStatus)
	_, _ = w.Write(encoded)
}
