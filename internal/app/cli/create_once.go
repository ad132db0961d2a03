package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/fitledger/fitledger/internal/platform/wait"
)

func requestIDFlag(cmd *cobra.Command, id *string) {
	cmd.Flags().StringVar(id, "request-id", "", "repeating the command with the same id creates nothing more (default: a random id)")
}

// createWithRetries makes a call that creates something, and repeats it if the answer is lost. requestID points to the
// request's id, and is given a random value if it is empty.
func createWithRetries[Request, Response any](
	ctx context.Context, create func(context.Context, Request, ...grpc.CallOption) (Response, error), req Request, requestID *string,
) (Response, error) {
	const attempts, delay = 3, 250 * time.Millisecond
	*requestID = cmp.Or(*requestID, rand.Text())
	for attempt := 1; ; attempt++ {
		response, err := create(ctx, req)
		if status.Code(err) != codes.Unavailable || attempt == attempts || wait.Sleep(ctx, delay) != nil {
			return response, err
		}
	}
}
