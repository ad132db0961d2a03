package server

import (
	"context"
	"errors"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/protoadapt"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const errorDomain = "fitledger"

// The error reasons that this package raises.
const (
	reasonNoToken      = "TOKEN_MISSING"
	reasonRateLimited  = "RATE_LIMITED"
	reasonMalformed    = "MALFORMED_REQUEST"
	reasonUnknownRoute = "UNKNOWN_ROUTE"
	reasonTooLarge     = "BODY_TOO_LARGE"
)

var codeOfKind = map[apperr.Kind]codes.Code{
	apperr.Invalid:         codes.InvalidArgument,
	apperr.NotFound:        codes.NotFound,
	apperr.Exists:          codes.AlreadyExists,
	apperr.Conflict:        codes.Aborted,
	apperr.Precondition:    codes.FailedPrecondition,
	apperr.Unauthenticated: codes.Unauthenticated,
	apperr.Denied:          codes.PermissionDenied,
	apperr.Exhausted:       codes.ResourceExhausted,
	apperr.Unavailable:     codes.Unavailable,
}

// A statusError comes from gRPC itself, as when a stream breaks.
type statusError interface {
	error
	GRPCStatus() *status.Status
}

// statusOf maps every error to the status that the client sees. Handlers return plain errors, and the interceptor calls
// statusOf. Only the message of an apperr.Error or a gRPC status reaches the client.
func statusOf(err error) *status.Status {
	if err == nil {
		return status.New(codes.OK, "")
	}
	if e, ok := errors.AsType[*apperr.Error](err); ok && codeOfKind[e.Kind] != codes.OK {
		return newStatus(codeOfKind[e.Kind], e)
	}
	if e, ok := errors.AsType[statusError](err); ok {
		return withReason(e.GRPCStatus())
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return withReason(status.New(codes.DeadlineExceeded, "the call ran out of time; a write may or may not have committed"))
	case errors.Is(err, context.Canceled):
		return withReason(status.New(codes.Canceled, "the call was cancelled"))
	}
	return withReason(status.New(codes.Internal, "internal error; the server's log has the cause"))
}

// withReason gives every status a reason. A status without details gets the name of its code.
func withReason(s *status.Status) *status.Status {
	if len(s.Proto().GetDetails()) > 0 {
		return s
	}
	reason := code.Code(s.Code()).String()
	if s.Code() == codes.InvalidArgument {
		reason = reasonMalformed
	}
	return newStatus(s.Code(), &apperr.Error{Reason: reason, Message: s.Message()})
}

func newStatus(c codes.Code, e *apperr.Error) *status.Status {
	// Messages quote users' input, and protobuf refuses to send a string that is not UTF-8.
	valid := func(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

	details := []protoadapt.MessageV1{&errdetails.ErrorInfo{Reason: e.Reason, Domain: errorDomain, Metadata: e.Metadata}}
	if len(e.Violations) > 0 {
		request := &errdetails.BadRequest{}
		for _, v := range e.Violations {
			request.FieldViolations = append(request.FieldViolations,
				&errdetails.BadRequest_FieldViolation{Field: valid(v.Field), Description: valid(v.Description)})
		}
		details = append(details, request)
	}
	plain := status.New(c, valid(e.Message))
	if detailed, err := plain.WithDetails(details...); err == nil {
		return detailed
	}
	return plain
}
