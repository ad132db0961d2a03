package server

import (
	"context"
	"slices"
	"time"

	"google.golang.org/grpc"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
)

// interceptUnary returns a service whose unary methods run inside the interceptor. A gRPC interceptor would not do, because
// gRPC reads the whole request before it calls one.
func (in *interceptor) interceptUnary(service *grpc.ServiceDesc) *grpc.ServiceDesc {
	wrapped := *service
	wrapped.Methods = slices.Clone(service.Methods)
	for i, method := range service.Methods {
		wrapped.Methods[i].Handler = in.unary("/"+service.ServiceName+"/"+method.MethodName, method.Handler)
	}
	return &wrapped
}

func (in *interceptor) unary(method string, handler grpc.MethodHandler) grpc.MethodHandler {
	return func(service any, ctx context.Context, _ func(any) error, inner grpc.UnaryServerInterceptor) (resp any, err error) {
		err = in.intercept(ctx, method, unaryCall, func(ctx context.Context, requests *receiver) (err error) {
			receive := func(req any) error {
				if err := requests.receive(ctx, req, true); err != nil {
					return err
				}
				// The turn comes after the request, so that a client that stalls holds none.
				if err := requests.claim.awaitTurn(ctx, method); err != nil {
					return err
				}
				return fillOwnStudent(callerOf(ctx), req)
			}
			if resp, err = handler(service, ctx, receive, inner); err != nil {
				return err
			}
			in.countCall(auth.FromContext(ctx), requests.claim.who)
			localizeResponse(ctx, resp)
			err = in.limitCompression(ctx, requests, sizeOf(resp))
			resp = requests.claim.counted(resp)
			return err
		})
		if err != nil {
			return nil, localizeError(ctx, err)
		}
		return resp, nil
	}
}

// countCall reports a call that was answered. An administrator's token may serve a whole region's people through another
// system, so its calls belong to no group.
func (in *interceptor) countCall(caller auth.Principal, who holder) {
	if in.opts.CountCall == nil {
		return
	}
	if caller.Scope.Has(scope.Administer) {
		who.group = ""
	}
	in.opts.CountCall(who.group, time.Now())
}
