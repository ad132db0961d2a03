package client

import (
	"context"
	"slices"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	"github.com/fitledger/fitledger/internal/platform/wait"
)

const maxBusyWait = 2 * time.Minute

// busyReasons are the refusals that pass by themselves, and that come before a call has done anything.
var busyReasons = []string{"TOO_MANY_REPORTS", "TOO_MANY_CALLS", "TOO_MANY_STREAMS", "TOO_MANY_DOWNLOADS", "TOO_MANY_BYTES"}

func isBusy(err error) bool {
	return slices.ContainsFunc(status.Convert(err).Details(), func(detail any) bool {
		info, ok := detail.(*errdetails.ErrorInfo)
		return ok && slices.Contains(busyReasons, info.GetReason())
	})
}

// whileBusy repeats call until the server admits it, or maxBusyWait has passed.
func whileBusy(ctx context.Context, call func() error) error {
	delay := wait.Backoff(200*time.Millisecond, 2*time.Second)
	for started := time.Now(); ; {
		if err := call(); !isBusy(err) || time.Since(started) > maxBusyWait || wait.Sleep(ctx, delay.NextBackOff()) != nil {
			return err
		}
	}
}

func invokeWhileBusy(ctx context.Context, method string, req, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, opts ...grpc.CallOption) error {
	return whileBusy(ctx, func() error { return invoke(ctx, method, req, reply, conn, opts...) })
}

func streamWhileBusy(
	ctx context.Context, desc *grpc.StreamDesc, conn *grpc.ClientConn, method string, open grpc.Streamer, opts ...grpc.CallOption,
) (grpc.ClientStream, error) {
	reopen := func() (grpc.ClientStream, error) { return open(ctx, desc, conn, method, opts...) }
	stream, err := reopen()
	if err != nil || desc.ClientStreams { // an upload's file cannot be read again from here
		return stream, err
	}
	return &download{ClientStream: stream, reopen: reopen, whileBusy: func(call func() error) error { return whileBusy(ctx, call) }}, nil
}

// download is a stream with one request, which it sends again if the first response is a refusal.
type download struct {
	grpc.ClientStream
	reopen    func() (grpc.ClientStream, error)
	whileBusy func(func() error) error
	request   any
	answered  bool
}

func (d *download) SendMsg(request any) error {
	d.request = request
	return d.ClientStream.SendMsg(request)
}

func (d *download) RecvMsg(response any) error {
	if d.answered {
		return d.ClientStream.RecvMsg(response)
	}
	return d.whileBusy(func() error {
		if d.answered {
			stream, err := d.reopen()
			if err != nil {
				return err
			}
			// If sending fails, RecvMsg returns the cause.
			d.ClientStream, _, _ = stream, stream.SendMsg(d.request), stream.CloseSend()
		}
		d.answered = true
		return d.ClientStream.RecvMsg(response)
	})
}
