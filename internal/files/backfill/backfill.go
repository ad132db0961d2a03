// Package backfill loads historical results from a CSV file with one result on each line. The results keep the versions
// that they had in the source system.
package backfill

import (
	"context"
	"io"

	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/upload"
	"github.com/fitledger/fitledger/internal/students"
)

const (
	// Kind is the kind of a backfill's job.
	Kind = "backfill"
	// ProblemList is the job's list of BackfillProblem.
	ProblemList = "problems"

	// MaxFileBytes leaves room for the export of a campaign of 500,000 students.
	MaxFileBytes = 1 << 30
	maxLines     = 10_000_000
	maxProblems  = 100_000
)

// Catalog is what a backfill needs from the catalog.
type Catalog interface {
	Campaign(ctx context.Context, id fitness.CampaignID) (fitness.Campaign, error)
	SchoolByCode(ctx context.Context, code string) (fitness.School, error)
}

// Service queues and runs backfills.
type Service struct {
	catalog  Catalog
	ledger   *ledger.Ledger
	students *students.Service
	queue    *jobs.Queue
}

// New returns a Service, and registers its kind of job.
func New(catalog Catalog, l *ledger.Ledger, students *students.Service, queue *jobs.Queue) *Service {
	s := &Service{catalog: catalog, ledger: l, students: students, queue: queue}
	queue.Register(jobs.Kind{Name: Kind, Run: s.run})
	return s
}

// Submit stores a file and queues its backfill. It checks the options and the campaign before it reads the file.
func (s *Service) Submit(ctx context.Context, caller scope.Scope, requested *pb.BackfillOptions, file io.Reader) (jobs.Job, error) {
	opts := proto.CloneOf(requested)
	opts.SchoolCode, opts.FileName, opts.RequestId = fitness.NormalizeCode(opts.GetSchoolCode()), "", ""
	if err := apperr.First(
		caller.Require(scope.Administer),
		fitness.CheckText("school_code", opts.GetSchoolCode(), fitness.MaxCodeLength),
		fitness.CheckText("file_name", requested.GetFileName(), fitness.MaxNoteLength),
		fitness.CheckText("encoding", opts.GetEncoding(), fitness.MaxCodeLength),
	); err != nil {
		return jobs.Job{}, err
	}
	if err := sheet.CheckEncoding(opts.GetEncoding()); err != nil {
		return jobs.Job{}, apperr.InvalidField("encoding", "%s", err)
	}
	campaign, err := s.catalog.Campaign(ctx, fitness.CampaignID(opts.GetCampaignId()))
	var school fitness.School
	if err == nil && opts.GetSchoolCode() != "" {
		school, err = s.catalog.SchoolByCode(ctx, opts.GetSchoolCode())
	}
	if err := apperr.First(err, campaign.CheckNotSpotCheck()); err != nil {
		return jobs.Job{}, err
	}
	// The job belongs to no school, because its lines may name any school. Teachers therefore cannot see it.
	return s.queue.Submit(ctx, jobs.Spec{
		Kind: Kind, Details: &pb.BackfillDetails{Options: opts}, Creator: caller.Actor(), CreatorID: caller.ID(), Title: requested.GetFileName(), Campaign: campaign.ID,
		QueueKey: Kind, Input: upload.Limit(file, MaxFileBytes), RequestID: requested.GetRequestId(),
		Refusal: apperr.First(ledger.CheckOpen(campaign), s.ledger.CheckSchoolsOpen(ctx, campaign.ID, school.ID)),
	})
}

// Problems returns up to limit of a backfill's problems, starting at number from.
func (s *Service) Problems(ctx context.Context, caller scope.Scope, id, from int64, limit int) ([]*pb.BackfillProblem, error) {
	job, err := s.queue.Get(ctx, caller, id)
	if err != nil {
		return nil, err
	}
	if job.Kind != Kind {
		return nil, apperr.Errorf(apperr.NotFound, "JOB_NOT_FOUND", "job %d is not a backfill", id)
	}
	return jobs.Messages[pb.BackfillProblem](ctx, s.queue, job, ProblemList, from, limit)
}
