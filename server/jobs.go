package server

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

type jobService struct {
	pb.UnimplementedJobServiceServer
	queue   *jobs.Queue
	catalog *store.Catalog
}

// jobInScope returns a job that the caller may see.
func jobInScope(ctx context.Context, queue *jobs.Queue, id int64) (jobs.Job, error) {
	job, err := queue.Get(ctx, id)
	if p := auth.FromContext(ctx); err == nil && p.Role != auth.Admin && (p.Role != auth.Teacher || p.School != job.School) {
		return jobs.Job{}, auth.OutOfScope("job")
	}
	return job, err
}

func (s *jobService) GetJob(ctx context.Context, req *pb.GetJobRequest) (*pb.Job, error) {
	return jobAnswer(jobInScope(ctx, s.queue, req.GetJobId()))
}

func (s *jobService) ListJobs(ctx context.Context, req *pb.ListJobsRequest) (*pb.ListJobsResponse, error) {
	school, err := auth.FromContext(ctx).SchoolFilter(fitness.SchoolID(req.GetSchoolId()))
	if err != nil {
		return nil, err
	}
	like := jobs.Job{Kind: req.GetKind(), State: store.JobState(req.GetState()), Campaign: fitness.CampaignID(req.GetCampaignId()), School: school}
	if like.Kind != "" && detailsField(like.Kind) == nil {
		return nil, apperr.InvalidField("kind", "is not a kind of job")
	}
	found, next, err := page(req, jobsQuery(auth.FromContext(ctx), like),
		func(before int64, limit int) ([]jobs.Job, error) { return s.catalog.Jobs(ctx, like, before, limit) },
		func(job *jobs.Job) int64 { return job.ID })
	answer := &pb.ListJobsResponse{Jobs: make([]*pb.Job, len(found)), NextPageToken: next}
	for i := 0; i < len(found) && err == nil; i++ {
		answer.Jobs[i], err = jobProto(found[i])
	}
	return answer, err
}

func (s *jobService) WatchJob(req *pb.WatchJobRequest, stream grpc.ServerStreamingServer[pb.Job]) error {
	if _, err := jobInScope(stream.Context(), s.queue, req.GetJobId()); err != nil {
		return err
	}
	return s.queue.Watch(stream.Context(), req.GetJobId(), func(job jobs.Job) error {
		message, err := jobProto(job)
		if err != nil {
			return err
		}
		return stream.Send(message)
	})
}

func (s *jobService) CancelJob(ctx context.Context, req *pb.CancelJobRequest) (*pb.Job, error) {
	if _, err := jobInScope(ctx, s.queue, req.GetJobId()); err != nil {
		return nil, err
	}
	return jobAnswer(s.queue.Cancel(ctx, req.GetJobId()))
}

// jobAnswer is the answer of an RPC that submits or returns a job.
func jobAnswer(job jobs.Job, err error) (*pb.Job, error) {
	if err != nil {
		return nil, err
	}
	return jobProto(job)
}

// detailsField returns the field of a Job's details that is named after a kind, or nil.
func detailsField(kind string) protoreflect.FieldDescriptor {
	return (*pb.Job)(nil).ProtoReflect().Descriptor().Oneofs().ByName("details").Fields().ByName(protoreflect.Name(kind))
}

func jobProto(job jobs.Job) (*pb.Job, error) {
	message := &pb.Job{
		Id:              job.ID,
		Kind:            job.Kind,
		State:           pb.JobState(job.State),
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
	if field == nil { // A newer server submitted it.
		return message, nil
	}
	return message, proto.Unmarshal(job.Details, message.ProtoReflect().Mutable(field).Message().Interface())
}
