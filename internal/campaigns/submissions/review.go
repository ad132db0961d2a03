package submissions

import (
	"context"
	"log/slog"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

const reasonChanged = "SUBMISSION_CHANGED"

var (
	errNotSubmitted = apperr.Errorf(apperr.Precondition, "NOT_SUBMITTED", "the school has no submission that waits for review")
	errApproved     = apperr.Errorf(apperr.Precondition, "SUBMISSION_APPROVED", "the submission is approved; ask your officer to return it")
)

// Withdraw opens a school again, unless it is approved. It changes nothing if the school is open.
func (s *Service) Withdraw(ctx context.Context, caller scope.Scope, req Request) (Status, error) {
	return s.change(ctx, caller, scope.WriteRecords, req, func(state fitness.SubmissionState) (fitness.SubmissionState, error) {
		switch {
		case state == fitness.SubmissionApproved:
			return state, errApproved
		case state.Closed():
			return fitness.SubmissionWithdrawn, nil
		}
		return state, nil
	})
}

// Approve approves the submission that has the request's number.
func (s *Service) Approve(ctx context.Context, caller scope.Scope, req Request) (Status, error) {
	return s.change(ctx, caller, scope.ReviewSubmissions, req, func(state fitness.SubmissionState) (fitness.SubmissionState, error) {
		switch {
		case !state.HandedIn():
			return state, errNotSubmitted
		case req.Number == 0:
			return state, apperr.InvalidField("number", "is required")
		}
		return fitness.SubmissionApproved, nil
	})
}

// Return opens a submitted or approved school again. It changes nothing if the submission is already returned.
func (s *Service) Return(ctx context.Context, caller scope.Scope, req Request) (Status, error) {
	return s.change(ctx, caller, scope.ReviewSubmissions, req, func(state fitness.SubmissionState) (fitness.SubmissionState, error) {
		if !state.HandedIn() && state != fitness.SubmissionReturned {
			return state, errNotSubmitted
		}
		return fitness.SubmissionReturned, fitness.RequireText("reason", strings.TrimSpace(req.Reason), fitness.MaxNoteLength)
	})
}

// change takes a submission to the state that next returns for its present one.
func (s *Service) change(
	ctx context.Context, caller scope.Scope, p scope.Permission, req Request, next func(fitness.SubmissionState) (fitness.SubmissionState, error),
) (Status, error) {
	status, err := s.loadFor(ctx, caller, p, req)
	if err != nil {
		return Status{}, err
	}
	var opened bool
	status.Submission, err = s.Catalog.ChangeSubmission(ctx, req.Campaign, status.School.ID, func(submission *fitness.Submission, _ []store.Job) error {
		state, err := next(submission.State)
		if err := apperr.First(err, checkNumber(req.Number, submission.Number)); err != nil {
			return err
		}
		if opened = submission.State.Closed() && !state.Closed(); state != submission.State {
			takeStep(submission, state, caller, strings.TrimSpace(req.Reason))
		}
		return nil
	})
	if err != nil || !opened {
		return status, err
	}
	// The new rules make every server accept the school's writes at once. Without them, it takes two seconds at most.
	if err := s.Ledger.EnforceRules(ctx, req.Campaign); err != nil {
		slog.WarnContext(ctx, "cannot tell every shard that a school is open again", "error", err)
	}
	return status, nil
}

func checkNumber(given, latest int32) error {
	if given == 0 || given == latest {
		return nil
	}
	err := apperr.Errorf(apperr.Conflict, reasonChanged, "the school's latest submission is number %d, not %d; look at it again", latest, given)
	err.Metadata = map[string]string{"current_number": strconv.Itoa(int(latest))}
	return err
}
