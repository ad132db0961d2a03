package cli

import (
	"context"
	"crypto/rand"
	"os"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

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

// uploadIDFlag adds --request-id. Without the flag, id is a random one.
func uploadIDFlag(cmd *cobra.Command, id *string) {
	cmd.Flags().StringVar(id, "request-id", "", "makes the command safe to run again: the same file with the same id makes one job (default a random id)")
	*id = rand.Text()
}

// send uploads a file. If the connection breaks, the job may or may not be queued, so send tries once more. The request
// id keeps that from queuing a second job.
func (u fileUpload[Request]) send(ctx context.Context, r *runner, path string) (*pb.Job, error) {
	job, err := u.sendOnce(ctx, r, path)
	// A pipe cannot be read twice.
	if info, statErr := os.Stat(path); status.Code(err) == codes.Unavailable && statErr == nil && info.Mode().IsRegular() {
		return u.sendOnce(ctx, r, path)
	}
	return job, err
}

func (u fileUpload[Request]) sendOnce(ctx context.Context, r *runner, path string) (*pb.Job, error) {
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
