package server

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"google.golang.org/genproto/googleapis/api/httpbody"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/panics"
	"github.com/fitledger/fitledger/internal/platform/wait"
)

// defaultRecheckInterval is how often the caller of an open stream is authenticated again. Most checks read only a cache.
const defaultRecheckInterval = 2 * time.Second

var errAccessChanged = apperr.Errorf(apperr.Denied, "ACCESS_CHANGED", "your access changed while the call was running; try again")

func (in *interceptor) stream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
	err := in.intercept(stream.Context(), info.FullMethod, streamingCall, func(ctx context.Context, requests *receiver) error {
		if info.IsServerStream {
			// Its sends block once gRPC has queued 64 KiB and one chunk.
			if err := in.limitCompression(ctx, requests, func() int { return 2 * chunkBytes }); err != nil {
				return err
			}
		}
		var rechecks sync.WaitGroup
		defer rechecks.Wait()
		ctx, end := context.WithCancelCause(ctx)
		defer end(nil)
		if in.access[info.FullMethod] != public {
			rechecks.Go(func() { end(panics.Recover(func() error { return in.awaitLossOfAccess(ctx) })) })
		}
		err := handler(service, &callerStream{ServerStream: stream, ctx: ctx, end: end, in: in, requests: requests, info: info})
		if cause, ok := errors.AsType[*apperr.Error](context.Cause(ctx)); ok && err != nil {
			return cause
		}
		return err
	})
	if err != nil {
		return localizeError(stream.Context(), err)
	}
	return nil
}

// awaitLossOfAccess returns when a stream's caller may no longer make the call, or ctx ends. An outage of the catalog ends
// no stream.
func (in *interceptor) awaitLossOfAccess(ctx context.Context) error {
	for wait.Sleep(ctx, in.opts.recheckInterval) == nil {
		if err := in.recheck(ctx); apperr.IsKind(err, apperr.Unauthenticated) || apperr.IsKind(err, apperr.Denied) {
			return err
		}
	}
	return ctx.Err()
}

// recheck authenticates a stream's token again. The handler works with the scope that the call began with, so the caller must
// still hold all of it.
func (in *interceptor) recheck(ctx context.Context) error {
	now, err := in.opts.Authenticator.Authenticate(ctx, bearerToken(metadata.ValueFromIncomingContext(ctx, "authorization")))
	switch began := auth.FromContext(ctx); {
	case err == nil && !now.Scope.Includes(began.Scope):
		return errAccessChanged
	case apperr.ReasonOf(err) == auth.ReasonExpired && began.Token == 0 && began.Session == "":
		// A JWT often lasts only minutes, and a client cannot renew it during a transfer.
		return nil
	}
	return err
}

// isDownload reports whether a streaming method sends a file.
func isDownload(fullMethod string) bool {
	method, err := findMethod(fullMethod)
	return err == nil && method.Output().FullName() == (*httpbody.HttpBody)(nil).ProtoReflect().Descriptor().FullName()
}

// callerStream is a stream whose caller is known. Unlike gRPC's own, it stops waiting for the client when its context ends.
type callerStream struct {
	grpc.ServerStream
	ctx      context.Context //nolint:containedctx // a stream's context can be replaced in no other way
	end      context.CancelCauseFunc
	in       *interceptor
	requests *receiver
	info     *grpc.StreamServerInfo
}

func (s *callerStream) Context() context.Context { return s.ctx }

func (s *callerStream) RecvMsg(req any) error {
	err := s.requests.receive(s.ctx, req, !s.info.IsClientStream)
	switch {
	case err == nil:
		return fillOwnStudent(callerOf(s.ctx), req)
	case errors.Is(err, io.EOF) && s.in.access[s.info.FullMethod] != public:
		// A handler accepts an upload only once it has seen the end.
		return apperr.First(s.in.recheck(s.ctx), io.EOF)
	}
	return err
}

// SendMsg may leave the send running, so that the handler can end the call with its reason. gRPC then abandons the send.
func (s *callerStream) SendMsg(resp any) error {
	if s.ctx.Err() != nil {
		return context.Cause(s.ctx)
	}
	localizeResponse(s.ctx, resp)
	if !s.info.IsServerStream {
		if err := s.in.limitCompression(s.ctx, s.requests, sizeOf(resp)); err != nil {
			return err
		}
	}
	resp = s.requests.claim.counted(resp)
	stall := time.AfterFunc(s.in.opts.Limits.StallTimeout, func() { s.end(errStalled) })
	defer stall.Stop()
	sent := make(chan error, 1)
	go func() { sent <- panics.Recover(func() error { return s.ServerStream.SendMsg(resp) }) }()
	select {
	case err := <-sent:
		return err
	case <-s.ctx.Done():
		return context.Cause(s.ctx)
	}
}
