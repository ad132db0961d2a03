package jobs

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// RetryLater returns the error for a job that must wait for something. The job frees its worker and is retried later.
func RetryLater(format string, args ...any) error {
	return apperr.Errorf(apperr.Unavailable, "JOB_WAITING", format, args...)
}

// awaitTimeout is how long a waiting job may occupy a worker.
const awaitTimeout = 30 * time.Second

// Await calls wait with a timeout. If the timeout expires, Await returns a RetryLater error, which frees the worker for
// other jobs. what completes the message "waiting for ...".
func Await(ctx context.Context, what string, wait func(context.Context) error) error {
	bounded, cancel := context.WithTimeout(ctx, awaitTimeout)
	defer cancel()
	err := wait(bounded)
	if err != nil && bounded.Err() != nil && ctx.Err() == nil {
		return RetryLater("waiting for %s", what)
	}
	return err
}
