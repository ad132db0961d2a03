// Package backfill loads historical results from a long CSV, with the versions that their source gave them.
package backfill

import (
	"context"
	"io"

	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/upload"
	"github.com/fitledger/fitledger/store"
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

// Service queues and runs backfills.
type Service struct {
	catalog *store.Catalog
	ledger  *ledger.Ledger
	queue   *jobs.Queue
}

// New returns a Service, and registers its kind of job.
func New(catalog *store.Catalog, l *ledger.Ledger, queue *jobs.Queue) *Service {
	s := &Service{catalog: catalog, ledger: l, queue: queue}
	queue.Register(jobs.Kind{Name: Kind, Run: s.run})
	return s
}

// Submit stores a file and queues its backfill. Whatever can be refused without the file is refused before it is read.
func (s *Service) Submit(ctx context.Context, actor string, asked *pb.BackfillOptions, file io.Reader) (jobs.Job, error) {
	opts := proto.CloneOf(asked)
	opts.SchoolCode, opts.FileName = fitness.NormalizeCode(opts.GetSchoolCode()), ""
	if err := apperr.First(
		fitness.CheckText("school_code", opts.GetSchoolCode(), fitness.MaxCodeLength),
		fitness.CheckText("file_name", asked.GetFileName(), fitness.MaxNoteLength),
		fitness.CheckText("encoding", opts.GetEncoding(), fitness.MaxCodeLength),
	); err != nil {
		return jobs.Job{}, err
	}
	if err := sheet.CheckEncoding(opts.GetEncoding()); err != nil {
		return jobs.Job{}, apperr.InvalidField("encoding", "%s", err)
	}
	campaign, err := s.catalog.Campaign(ctx, fitness.CampaignID(opts.GetCampaignId()))
	if err == nil && opts.GetSchoolCode() != "" {
		_, err = s.catalog.SchoolByCode(ctx, opts.GetSchoolCode())
	}
	if err := apperr.First(err, ledger.CheckOpen(campaign)); err != nil {
		return jobs.Job{}, err
	}
	// The job has no school, since its lines may name any, and so no teacher sees it.
	return s.queue.Submit(ctx, jobs.Spec{
		Kind: Kind, Details: &pb.BackfillDetails{Options: opts}, Creator: actor, Title: asked.GetFileName(), Campaign: campaign.ID,
		QueueKey: Kind, Input: upload.Limit(file, MaxFileBytes),
	})
}
