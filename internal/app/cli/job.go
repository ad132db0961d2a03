package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (in *invocation) jobCommand() *cobra.Command {
	return group("job", "List, follow and cancel imports and other background work",
		in.jobList(),
		in.jobAction("show", "Print a job as JSON", in.printJob),
		in.jobAction("watch", "Show a job's progress until it ends, and fail if it does", in.watchJob),
		in.jobAction("cancel", "Stop a job; what it has written stays", in.cancelJob),
		in.jobErrors(),
	)
}

func (in *invocation) jobList() *cobra.Command {
	var req pb.ListJobsRequest
	cmd := &cobra.Command{Use: "list", Short: "List jobs, newest first"}
	cmd.Flags().StringVar(&req.Kind, "kind", "", "only jobs of this kind, such as import")
	cmd.Flags().Int32Var(&req.CampaignId, "campaign", 0, "only jobs of the campaign with this id")
	cmd.Flags().Int32Var(&req.PageSize, "limit", 50, "the most jobs to list, up to 1000")
	school := cmd.Flags().String("school", "", "only jobs of the school with this code")
	state := cmd.Flags().String("state", "", "only jobs that are queued, running, succeeded, failed or cancelled")
	return in.remote(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) (err error) {
		if req.State = pb.JobState(pb.JobState_value["JOB_STATE_"+strings.ToUpper(*state)]); *state != "" && req.GetState() == 0 {
			return errors.New("--state must be queued, running, succeeded, failed or cancelled")
		}
		if req.SchoolId, err = schoolID(ctx, conn, *school); err != nil {
			return err
		}
		page, err := pb.NewJobServiceClient(conn).ListJobs(ctx, &req)
		table := in.table("ID", "KIND", "STATE", "PROGRESS", "CAMPAIGN", "CREATED", "TITLE")
		for _, job := range page.GetJobs() {
			progress := fmt.Sprintf("%d/%d", job.GetProgress().GetDone(), job.GetProgress().GetTotal())
			created := job.GetCreateTime().AsTime().Format(time.RFC3339)
			table.row(job.GetId(), job.GetKind(), jobState(job), strings.TrimSuffix(progress, "/0"), job.GetCampaignId(), created, job.GetTitle())
		}
		return table.end(err)
	})
}

func jobState(job *pb.Job) string {
	return enumName(job.GetState(), "JOB_STATE_")
}

// jobAction is a command about the one job that its argument names.
func (in *invocation) jobAction(name, short string, run func(context.Context, *grpc.ClientConn, *pb.Job) error) *cobra.Command {
	cmd := &cobra.Command{Use: name + " ID", Short: short, Args: cobra.ExactArgs(1)}
	return in.remote(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) error {
		id, err := strconv.ParseInt(args[0], 10, 64)
		if err != nil {
			return fmt.Errorf("%q is not a job's id; see `fitledger job list`", args[0])
		}
		job, err := pb.NewJobServiceClient(conn).GetJob(ctx, &pb.GetJobRequest{JobId: id})
		if err != nil {
			return err
		}
		return run(ctx, conn, job)
	})
}

func (in *invocation) printJob(_ context.Context, _ *grpc.ClientConn, job *pb.Job) error {
	return in.print(protojson.MarshalOptions{Multiline: true, UseProtoNames: true}.Format(job))
}

func (in *invocation) watchJob(ctx context.Context, conn *grpc.ClientConn, job *pb.Job) error {
	if job.GetImport() != nil {
		return in.followImport(ctx, conn, job, "")
	}
	job, err := in.followJob(ctx, conn, job)
	if err != nil {
		return err
	}
	return in.print(jobState(job))
}

func (in *invocation) cancelJob(ctx context.Context, conn *grpc.ClientConn, job *pb.Job) error {
	job, err := pb.NewJobServiceClient(conn).CancelJob(ctx, &pb.CancelJobRequest{JobId: job.GetId()})
	if err != nil {
		return err
	}
	if job, err = in.followJob(ctx, conn, job); !jobEnded(job) {
		return err
	}
	return in.print(jobState(job))
}

func jobEnded(job *pb.Job) bool { return job.GetState() >= pb.JobState_JOB_STATE_SUCCEEDED }

// followJob shows a job's progress until it ends, through restarts of the server. It returns the job as it was
// last seen, and an error unless it succeeded.
func (in *invocation) followJob(ctx context.Context, conn *grpc.ClientConn, job *pb.Job) (*pb.Job, error) {
	const patience, pause = 2 * time.Minute, 500 * time.Millisecond
	bar := in.progressBar(-1, "queued")
	defer bar.Clear() //nolint:errcheck // It only draws.
	var lost time.Time
	var waitingFor string
	see := func(next *pb.Job) {
		job, lost = next, time.Time{}
		showProgress(bar, job)
		if cause := job.GetError().GetMessage(); !jobEnded(job) && cause != "" && cause != waitingFor {
			_ = bar.Clear()
			in.say("job %d will be tried again: %s", job.GetId(), cause)
			waitingFor = cause
		}
	}
	for !jobEnded(job) {
		err := watchOnce(ctx, conn, job.GetId(), see)
		if jobEnded(job) {
			break
		}
		lost = cmp.Or(lost, time.Now())
		passing := slices.Contains([]codes.Code{codes.Unavailable, codes.DeadlineExceeded, codes.Canceled}, status.Code(err))
		if ctx.Err() != nil || !passing || time.Since(lost) > patience {
			return job, fmt.Errorf("stopped following job %d (%s); it goes on, see `fitledger job`", job.GetId(), in.describe(err))
		}
		time.Sleep(pause)
	}
	switch job.GetState() {
	case pb.JobState_JOB_STATE_FAILED:
		return job, fmt.Errorf("job %d failed: %s", job.GetId(), job.GetError().GetMessage())
	case pb.JobState_JOB_STATE_CANCELLED:
		return job, fmt.Errorf("job %d was cancelled", job.GetId())
	default:
		return job, nil
	}
}

// watchOnce passes on what one call of WatchJob sends, and returns why that call ended.
func watchOnce(ctx context.Context, conn *grpc.ClientConn, id int64, see func(*pb.Job)) error {
	stream, err := pb.NewJobServiceClient(conn).WatchJob(ctx, &pb.WatchJobRequest{JobId: id})
	for err == nil {
		var job *pb.Job
		if job, err = stream.Recv(); err == nil {
			see(job)
		}
	}
	return err
}

func showProgress(bar *progressbar.ProgressBar, job *pb.Job) {
	progress := job.GetProgress()
	if bar.Describe(cmp.Or(progress.GetStage(), jobState(job))); progress.GetTotal() > 0 {
		// A bar that is full is finished for good, and the job may have stages left.
		bar.ChangeMax64(progress.GetTotal())
		_ = bar.Set64(min(progress.GetDone(), progress.GetTotal()-1))
	}
}

// progressBar draws on standard error if that is a terminal. A total of -1 is not yet known.
func (in *invocation) progressBar(total int64, doing string) *progressbar.ProgressBar {
	out := io.Discard
	if file, ok := in.Stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		out = file
	}
	return progressbar.NewOptions64(total, progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(doing),
		progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionThrottle(50*time.Millisecond), progressbar.OptionClearOnFinish())
}
