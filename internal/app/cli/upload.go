package cli

import (
	"context"
	"os"

	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/platform/upload"
)

// fileUpload describes a streaming RPC that receives options, then a file in chunks, and returns a queued job.
type fileUpload[Request any] struct {
	open     func(context.Context, ...grpc.CallOption) (grpc.ClientStreamingClient[Request, pb.Job], error)
	first    *Request
	chunk    func([]byte) *Request
	maxBytes int64
}

func (u fileUpload[Request]) send(ctx context.Context, r *runner, path string) (*pb.Job, error) {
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
		return nil, upload.TooLarge(u.maxBytes)
	}
	bar := r.progressBar(size, "uploading")
	defer bar.Clear() //nolint:errcheck // a failure to clear the bar is harmless

	ctx, cancel := context.WithCancel(ctx) // cancelling makes the server discard a partial file
	defer cancel()
	stream, err := u.open(ctx)
	if err != nil {
		return nil, err
	}
	return upload.Send(stream, u.first, file, func(chunk []byte) *Request {
		_ = bar.Add(len(chunk))
		return u.chunk(chunk)
	})
}
