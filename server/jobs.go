package server

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

type jobService struct {
	pb.UnimplementedJobServiceServer
	queue *jobs.Queue
}

func (s *jobService) GetJob(ctx context.Context, req *pb.GetJobRequest) (*pb.Job, error) {
	return jobResponse(s.queue.Get(ctx, callerOf(ctx), req.GetJobId()))
}

func (s *jobService) ListJobs(ctx context.Context, req *pb.ListJobsRequest) (*pb.ListJobsResponse, error) {
	caller := callerOf(ctx)
	filter := jobs.Job{
		Kind: req.GetKind(), State: store.JobState(req.GetState()),
		Campaign: fitness.CampaignID(req.GetCampaignId()), School: fitness.SchoolID(req.GetSchoolId()),
	}
	if filter.Kind != "" && detailsField(filter.Kind) == nil {
		return nil, apperr.InvalidField("kind", "is not a kind of job")
	}
	found, next, err := readPage(req, jobsQuery(caller, filter),
		func(before int64, limit int) ([]jobs.Job, error) {
			return s.queue.List(ctx, caller, filter, before, limit)
		},
		func(job *jobs.Job) int64 { return job.ID })
	response := &pb.ListJobsResponse{Jobs: make([]*pb.Job, len(found)), NextPageToken: next}
	for i := 0; i < len(found) && err == nil; i++ {
		response.Jobs[i], err = jobProto(found[i])
	}
	return response, err
}

func (s *jobService) WatchJob(req *pb.WatchJobRequest, stream grpc.ServerStreamingServer[pb.Job]) error {
	ctx := stream.Context()
	return s.queue.Watch(ctx, callerOf(ctx), req.GetJobId(), func(job jobs.Job) error {
		message, err := jobProto(job)
		if err != nil {
			return err
		}
		return stream.Send(message)
	})
}

func (s *jobService) CancelJob(ctx context.Context, req *pb.CancelJobRequest) (*pb.Job, error) {
	return jobResponse(s.queue.Cancel(ctx, callerOf(ctx), req.GetJobId()))
}

// jobResponse converts the result of a service call that returns a job.
func jobResponse(job jobs.Job, err error) (*pb.Job, error) {
	if err != nil {
		return nil, err
	}
	return jobProto(job)
}

// detailsField returns the field of Job.details for a kind of job, or nil if the kind is unknown.
func detailsField(kind string) protoreflect.FieldDescriptor {
	return (*pb.Job)(nil).ProtoReflect().Descriptor().Oneofs().ByName("details").Fields().ByName(protoreflect.Name(kind))
}

func jobProto(job jobs.Job) (*pb.Job, error) {
	message := &pb.Job{
		Id:              job.ID,
		Kind:            job.Kind,
		State:           pb.JobState(max(job.State, store.JobQueued)), // the stage tells that a job is receiving
		Title:           job.Title,
		CampaignId:      int32(job.Campaign),
		SchoolId:        int32(job.School),
		Creator:         job.Creator,
		CreateTime:      timestampIfSet(job.Created),
		StartTime:       timestampIfSet(job.Started),
		EndTime:         timestampIfSet(job.Ended),
		Progress:        &pb.JobProgress{Stage: job.Stage, Done: job.Done, Total: job.Total},
		CancelRequested: job.CancelRequested,
	}
	if failure := jobs.Failure(job); failure != nil {
		message.Error = statusOf(failure).Proto()
	}
	field := detailsField(job.Kind)
	if field == nil { // a newer server submitted a kind of job that this build does not know
		return message, nil
	}
	return message, proto.Unmarshal(job.Details, message.ProtoReflect().Mutable(field).Message().Interface())
}
