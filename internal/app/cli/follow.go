package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/platform/wait"
)

func jobEnded(job *pb.Job) bool { return job.GetState() >= pb.JobState_JOB_STATE_SUCCEEDED }

// followJob shows a job's progress until the job ends, and reconnects if the server restarts or is at a limit. It
// returns the job's last known state, and an error unless the job succeeded.
func (r *runner) followJob(ctx context.Context, conn *grpc.ClientConn, job *pb.Job) (*pb.Job, error) {
	const reconnectTimeout, reconnectDelay = 2 * time.Minute, 500 * time.Millisecond
	bar := r.progressBar(-1, "queued")
	defer bar.Clear() //nolint:errcheck // a failure to clear the bar is harmless
	var disconnectedAt time.Time
	var lastRetryCause string
	onUpdate := func(next *pb.Job) {
		job, disconnectedAt = next, time.Time{}
		showProgress(bar, job)
		if cause := messageOf(job.GetError()); !jobEnded(job) && cause != "" && cause != lastRetryCause {
			_ = bar.Clear()
			r.printNotice("job %d will be tried again: %s", job.GetId(), cause)
			lastRetryCause = cause
		}
	}
	for !jobEnded(job) {
		err := watchOnce(ctx, conn, job.GetId(), onUpdate)
		if jobEnded(job) {
			break
		}
		disconnectedAt = cmp.Or(disconnectedAt, time.Now())
		transient := slices.Contains([]codes.Code{codes.Unavailable, codes.DeadlineExceeded, codes.Canceled, codes.ResourceExhausted}, status.Code(err))
		if ctx.Err() != nil || !transient || time.Since(disconnectedAt) > reconnectTimeout {
			return job, fmt.Errorf("stopped following job %d (%s); it goes on, see `fitledger job`", job.GetId(), r.describeError(err))
		}
		_ = wait.Sleep(ctx, reconnectDelay) // if ctx ends, the next pass returns the error
	}
	_ = bar.Clear()
	r.explainStoppedRescore(job)
	switch job.GetState() {
	case pb.JobState_JOB_STATE_FAILED:
		return job, fmt.Errorf("job %d failed: %s", job.GetId(), messageOf(job.GetError()))
	case pb.JobState_JOB_STATE_CANCELLED:
		return job, fmt.Errorf("job %d was cancelled", job.GetId())
	default:
		return job, nil
	}
}

// watchOnce calls WatchJob once, passes each update to onUpdate, and returns the error that ended the stream.
func watchOnce(ctx context.Context, conn *grpc.ClientConn, id int64, onUpdate func(*pb.Job)) error {
	stream, err := pb.NewJobServiceClient(conn).WatchJob(ctx, &pb.WatchJobRequest{JobId: id})
	for err == nil {
		var job *pb.Job
		if job, err = stream.Recv(); err == nil {
			onUpdate(job)
		}
	}
	return err
}

func showProgress(bar *progressbar.ProgressBar, job *pb.Job) {
	progress := job.GetProgress()
	if bar.Describe(cmp.Or(progress.GetStage(), jobState(job))); progress.GetTotal() > 0 {
		// A full bar never draws again, and the job may have more stages, so the bar stops one short of full.
		bar.ChangeMax64(progress.GetTotal())
		_ = bar.Set64(min(progress.GetDone(), progress.GetTotal()-1))
	}
}

// progressBar returns a bar that draws on standard error if that is a terminal. A total of -1 means that it is not yet
// known.
func (r *runner) progressBar(total int64, description string) *progressbar.ProgressBar {
	out := io.Discard
	if file, ok := r.Stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		out = file
	}
	return progressbar.NewOptions64(total, progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(description),
		progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionThrottle(50*time.Millisecond), progressbar.OptionClearOnFinish())
}
