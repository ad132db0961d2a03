package cli

import (
	"context"
	"errors"
	"io"
	"os"

	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

// upload is an RPC that takes options and then a file in pieces, and queues a job.
type upload[Request any] struct {
	open     func(context.Context, ...grpc.CallOption) (grpc.ClientStreamingClient[Request, pb.Job], error)
	first    *Request
	chunk    func([]byte) *Request
	maxBytes int64
	tooLarge error
}

func (u upload[Request]) send(ctx context.Context, in *invocation, path string) (*pb.Job, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	size := int64(-1)
	if info, err := file.Stat(); err == nil && info.Size() > 0 {
		size = info.Size()
	}
	if size > u.maxBytes {
		return nil, u.tooLarge
	}
	bar := in.progressBar(size, "uploading")
	defer bar.Clear() //nolint:errcheck // It only draws.

	ctx, cancel := context.WithCancel(ctx) // so that half a file is never taken for a whole one
	defer cancel()
	stream, err := u.open(ctx)
	if err != nil {
		return nil, err
	}
	const chunkBytes = 64 << 10
	// Send fails with io.EOF when the server has ended the call, whose answer then says why.
	for err = stream.Send(u.first); err == nil; {
		chunk := make([]byte, chunkBytes)
		var n int
		if n, err = file.Read(chunk); err == nil {
			_ = bar.Add(n)
			err = stream.Send(u.chunk(chunk[:n]))
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return stream.CloseAndRecv()
}
