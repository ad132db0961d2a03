package submissions

import (
	"context"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/wait"
	"github.com/fitledger/fitledger/store"
)

const pollInterval = 2 * time.Second

var errWithdrawnMeanwhile = apperr.Errorf(apperr.Conflict, reasonChanged, "the submission was withdrawn before it was finished")

// Preview returns a school's present state, and what it would submit now.
func (s *Service) Preview(ctx context.Context, caller scope.Scope, req Request) (Status, *Check, error) {
	status, err := s.loadFor(ctx, caller, scope.WriteRecords, req)
	if err != nil {
		return Status{}, nil, err
	}
	check, err := s.checkStored(ctx, caller, status)
	if err != nil {
		return Status{}, nil, err
	}
	return status, check, s.addSurroundings(ctx, caller, status, check)
}

// Submit closes a school, and returns what it has submitted. It changes nothing if the school is already submitted or approved.
func (s *Service) Submit(ctx context.Context, caller scope.Scope, req Request) (Status, *Check, error) {
	status, err := s.loadFor(ctx, caller, scope.WriteRecords, req)
	if err != nil {
		return Status{}, nil, err
	}
	closed, err := s.Catalog.ChangeSubmission(ctx, req.Campaign, status.School.ID, func(submission *fitness.Submission, open []store.Job) error {
		if submission.State.Closed() {
			return nil
		}
		takeStep(submission, fitness.SubmissionClosing, caller, strings.TrimSpace(req.Reason))
		submission.Number++
		submission.Submitted, submission.Scorecards, submission.Results = submission.Changed, 0, 0
		return s.checkIdle(open, submission.School)
	})
	if err != nil {
		return Status{}, nil, err
	}
	var check *Check
	if status.Submission = closed; closed.State.HandedIn() {
		check, err = s.checkStored(ctx, caller, status)
	} else {
		status.Submission, check, err = s.finish(ctx, closed)
	}
	if err != nil {
		return Status{}, nil, err
	}
	return status, check, s.addSurroundings(ctx, caller, status, check)
}

// checkIdle refuses a school that an indivisible job is changing.
func (s *Service) checkIdle(open []store.Job, school fitness.SchoolID) error {
	for _, job := range open {
		if slices.ContainsFunc(s.Indivisible, func(changes JobFilter) bool { return changes(job, school) }) {
			err := apperr.Errorf(apperr.Precondition, "SCHOOL_BUSY", "job %d is changing the school's results; submit when it has ended", job.ID)
			err.Metadata = map[string]string{"job_id": strconv.FormatInt(job.ID, 10)}
			return err
		}
	}
	return nil
}

// finish takes the second and third steps of a submission.
func (s *Service) finish(ctx context.Context, closed fitness.Submission) (fitness.Submission, *Check, error) {
	var counter tally
	if err := s.Ledger.ReadClosedSchool(ctx, scope.System(closed.Actor), closed.Campaign, closed.School, counter.add); err != nil {
		return closed, nil, err
	}
	check := counter.check()
	finished, err := s.Catalog.ChangeSubmission(ctx, closed.Campaign, closed.School, func(submission *fitness.Submission, _ []store.Job) error {
		// If the school has been open since, writes may have gone in after the count.
		if submission.Number != closed.Number || !submission.State.Closed() {
			return errWithdrawnMeanwhile
		}
		if submission.State == fitness.SubmissionClosing {
			submission.State, submission.Scorecards, submission.Results = fitness.SubmissionSubmitted, int32(check.Enrolled), int32(check.Results)
		}
		return nil
	})
	return finished, check, err
}

// Run finishes the submissions that were left closing, until ctx ends. One server should run it, under a lease, but two do no
// harm.
func (s *Service) Run(ctx context.Context) {
	wait.NowAndEvery(ctx, pollInterval, func() {
		if err := s.finishAll(ctx); err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "cannot finish a submission, and will try again", "error", err)
		}
	})
}

func (s *Service) finishAll(ctx context.Context) error {
	closing, firstErr := s.Catalog.ClosingSubmissions(ctx)
	for _, submission := range closing {
		if _, _, err := s.finish(ctx, submission); apperr.ReasonOf(err) != reasonChanged {
			firstErr = apperr.First(firstErr, err)
		}
	}
	return firstErr
}
