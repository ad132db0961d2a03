package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/jobs"
)

func (r *runner) jobCommand() *cobra.Command {
	return commandGroup("job", "List, follow, cancel and revert imports and other background work",
		r.jobList(),
		r.jobAction("show", "Print a job as JSON", r.printJob),
		r.jobAction("watch", "Show a job's progress until it ends; exit with an error unless it succeeds", r.watchJob),
		r.jobAction("cancel", "Stop a job; this does not undo what it has already written", r.cancelJob),
		r.jobErrors(),
		r.jobChanges(),
		r.jobRevert(),
	)
}

func (r *runner) jobList() *cobra.Command {
	var req pb.ListJobsRequest
	cmd := &cobra.Command{Use: "list", Short: "List jobs, newest first"}
	cmd.Flags().StringVar(&req.Kind, "kind", "", "only jobs of this kind, such as import")
	cmd.Flags().Int32Var(&req.CampaignId, "campaign", 0, "only jobs of the campaign with this id")
	cmd.Flags().Int32Var(&req.PageSize, "limit", 50, "the maximum number of jobs to list, up to 1000")
	school := cmd.Flags().String("school", "", "only jobs of the school with this code")
	state := cmd.Flags().String("state", "", "only jobs that are queued, running, succeeded, failed or cancelled")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) (err error) {
		if req.State = pb.JobState(pb.JobState_value["JOB_STATE_"+strings.ToUpper(*state)]); *state != "" && req.GetState() == 0 {
			return errors.New("--state must be queued, running, succeeded, failed or cancelled")
		}
		if req.SchoolId, err = schoolID(ctx, conn, *school); err != nil {
			return err
		}
		page, err := pb.NewJobServiceClient(conn).ListJobs(ctx, &req)
		table := r.table("ID", "KIND", "STATE", "PROGRESS", "CAMPAIGN", "CREATED", "SCHOOL", "SENDER", "REJECTED", "TITLE")
		codes := map[int32]string{}
		for _, job := range page.GetJobs() {
			progress := fmt.Sprintf("%d/%d", job.GetProgress().GetDone(), job.GetProgress().GetTotal())
			created := job.GetCreateTime().AsTime().Format(time.RFC3339)
			code, err := jobSchoolCode(ctx, conn, job, codes)
			if err != nil {
				return err
			}
			table.row(job.GetId(), jobKind(job), jobState(job), strings.TrimSuffix(progress, "/0"), job.GetCampaignId(), created,
				orDash(code), job.GetCreator(), jobRejectedRows(job), job.GetTitle())
		}
		return table.flush(err)
	})
}

func jobState(job *pb.Job) string {
	if stage := job.GetProgress().GetStage(); !jobEnded(job) && stage == jobs.StageReceiving {
		return stage
	}
	return enumName(job.GetState(), "JOB_STATE_")
}

// jobAction builds a command whose argument is a job's id. It fetches the job and passes it to run.
func (r *runner) jobAction(name, short string, run func(context.Context, *grpc.ClientConn, *pb.Job) error) *cobra.Command {
	cmd := &cobra.Command{Use: name + " ID", Short: short, Args: cobra.ExactArgs(1)}
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) error {
		job, err := getJob(ctx, conn, args[0])
		if err != nil {
			return err
		}
		return run(ctx, conn, job)
	})
}

// getJob returns the job whose id is a command's argument.
func getJob(ctx context.Context, conn *grpc.ClientConn, arg string) (*pb.Job, error) {
	id, err := strconv.ParseInt(arg, 10, 64)
	if err != nil {
		return nil, fmt.Errorf("%q is not a job's id; see `fitledger job list`", arg)
	}
	return pb.NewJobServiceClient(conn).GetJob(ctx, &pb.GetJobRequest{JobId: id})
}

func (r *runner) printJob(_ context.Context, _ *grpc.ClientConn, job *pb.Job) error {
	return r.printResult(protojson.MarshalOptions{Multiline: true, UseProtoNames: true}.Format(job))
}

func (r *runner) watchJob(ctx context.Context, conn *grpc.ClientConn, job *pb.Job) error {
	if job.GetImport() != nil {
		return r.followImport(ctx, conn, job, "")
	}
	if job.GetRevert() != nil {
		wrote, err := r.followRevert(ctx, conn, job)
		if wrote {
			refreshReport(ctx, conn, job.GetCampaignId())
		}
		return err
	}
	job, err := r.followJob(ctx, conn, job)
	if err != nil {
		return err
	}
	return r.printResult(jobState(job))
}

func (r *runner) cancelJob(ctx context.Context, conn *grpc.ClientConn, job *pb.Job) error {
	job, err := pb.NewJobServiceClient(conn).CancelJob(ctx, &pb.CancelJobRequest{JobId: job.GetId()})
	if err != nil {
		return err
	}
	if job, err = r.followJob(ctx, conn, job); !jobEnded(job) {
		return err
	}
	return r.printResult(jobState(job))
}
