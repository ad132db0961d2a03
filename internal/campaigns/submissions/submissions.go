// Package submissions lets a school hand in its results for a campaign, and its officer approve or return them.
//
// Submitting takes three steps, so that what is counted is what stays stored (G17):
//
//  1. One catalog transaction closes the school, and raises the campaign's RulesVersion.
//  2. Every shard gets the new rules. After that, no write that saw the school open can commit.
//  3. The school's scorecards are counted, and the submission is marked as submitted.
//
// If the call stops after the first step, a repeat or [Service.Run] takes the other two.
package submissions

import (
	"context"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// Catalog is what submissions need from the catalog.
type Catalog interface {
	Campaign(ctx context.Context, id fitness.CampaignID) (fitness.Campaign, error)
	Standard(ctx context.Context, ref string) (*fitness.Standard, error)
	School(ctx context.Context, id fitness.SchoolID) (fitness.School, error)
	RegionTree(ctx context.Context) (*fitness.RegionTree, error)
	Transfers(ctx context.Context, filter store.TransferFilter, before int64, limit int) ([]fitness.Transfer, error)
	OpenJobsAround(ctx context.Context, campaign fitness.CampaignID, school fitness.SchoolID) ([]store.Job, error)

	Submissions(ctx context.Context, campaign fitness.CampaignID, schools ...fitness.SchoolID) (map[fitness.SchoolID]fitness.Submission, error)
	ClosingSubmissions(ctx context.Context) ([]fitness.Submission, error)
	SubmissionSteps(ctx context.Context, campaign fitness.CampaignID, school fitness.SchoolID, before int32, limit int) ([]fitness.Submission, error)
	ChangeSubmission(
		ctx context.Context, campaign fitness.CampaignID, school fitness.SchoolID, change func(*fitness.Submission, []store.Job) error,
	) (fitness.Submission, error)
}

// Findings counts what the checks of data quality find.
type Findings interface {
	CountFindings(ctx context.Context, caller scope.Scope, campaign fitness.CampaignID, schools []fitness.SchoolID) (map[fitness.SchoolID]int, error)
}

// JobFilter reports whether a job may change a school's scorecards.
type JobFilter func(job store.Job, school fitness.SchoolID) bool

// Service submits and reviews schools, within a caller's scope.
type Service struct {
	Catalog  Catalog
	Ledger   *ledger.Ledger
	Findings Findings
	// Indivisible selects the jobs that a submission must not stop halfway. Until one has ended, its school cannot submit.
	// A job that is selected only once it has started must call the catalog's AwaitSubmissions, and then check that its schools
	// are open.
	Indivisible []JobFilter
}

// Status is a school's submission, with the campaign and the school that it belongs to.
type Status struct {
	Campaign   fitness.Campaign
	School     fitness.School
	Submission fitness.Submission
}

// Request names a school's submission, and says why it should change.
type Request struct {
	Campaign fitness.CampaignID
	// School may be 0 for a caller who has only one.
	School fitness.SchoolID
	// Number, unless it is 0, must be the number of the school's latest submission.
	Number int32
	Reason string
}

// Get returns a school's submission. A teacher of some classes may read it too, because it says why their writes are refused.
func (s *Service) Get(ctx context.Context, caller scope.Scope, campaign fitness.CampaignID, school fitness.SchoolID) (Status, error) {
	reach, err := caller.Reach(scope.ListRecords, school)
	if err == nil {
		school, err = reach.OneSchool()
	}
	if err != nil {
		return Status{}, err
	}
	status, err := s.load(ctx, campaign, school)
	if caller.HasOnlyClasses(scope.ListRecords, school) { // a reason may name the students of other classes
		status.Submission.Reason, status.Submission.Scorecards, status.Submission.Results = "", 0, 0
	}
	return status, err
}

// Steps returns up to limit of a school's steps, newest first. before is the step to start below, or 0 for the newest.
func (s *Service) Steps(ctx context.Context, caller scope.Scope, req Request, before int32, limit int) ([]fitness.Submission, error) {
	status, err := s.loadFor(ctx, caller, scope.ListRecords, req)
	if err != nil {
		return nil, err
	}
	return s.Catalog.SubmissionSteps(ctx, req.Campaign, status.School.ID, before, limit)
}

// loadFor checks a request, and that the caller has a permission for the whole school.
func (s *Service) loadFor(ctx context.Context, caller scope.Scope, p scope.Permission, req Request) (Status, error) {
	school, err := caller.SchoolFilter(p, req.School)
	if err := apperr.First(err, fitness.CheckText("reason", req.Reason, fitness.MaxNoteLength)); err != nil {
		return Status{}, err
	}
	return s.load(ctx, req.Campaign, school)
}

func (s *Service) load(ctx context.Context, campaign fitness.CampaignID, school fitness.SchoolID) (status Status, err error) {
	if school == 0 {
		return status, scope.ErrSchoolRequired
	}
	status.Campaign, err = s.Catalog.Campaign(ctx, campaign)
	if err := apperr.First(err, status.Campaign.CheckSubmittable()); err != nil {
		return Status{}, err
	}
	if status.School, err = s.Catalog.School(ctx, school); err != nil {
		return Status{}, err
	}
	submissions, err := s.Catalog.Submissions(ctx, campaign, school)
	status.Submission = submissions[school]
	return status, err
}

// takeStep takes a submission to a state, and records who did so.
func takeStep(s *fitness.Submission, state fitness.SubmissionState, caller scope.Scope, reason string) {
	s.Step++
	// The time has the precision that the catalog stores.
	s.State, s.Actor, s.Reason, s.Changed = state, caller.Actor(), reason, time.Now().Truncate(time.Microsecond)
}
