package ledger

import (
	"context"
	"strconv"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Request says who asks for a write through the API, in which campaign, and why.
type Request struct {
	Scope    scope.Scope
	Campaign fitness.CampaignID
	Reason   string
	// ID, if set, makes a retry return the first outcome.
	ID string
}

// requestEdit is the change that a Request makes to one scorecard.
type requestEdit struct {
	student fitness.StudentID
	payload payload
	apply   func(*fitness.Scorecard, *fitness.Standard) error
}

// commitRequest commits a request's edits, atomically on each shard. If the request has an id, each edit's note is its
// fingerprint, which tells a retry from a different request that reuses the id.
func (l *Ledger) commitRequest(ctx context.Context, req Request, edits ...requestEdit) ([]Outcome, error) {
	err := apperr.First(
		fitness.CheckText("reason", req.Reason, fitness.MaxNoteLength),
		fitness.CheckText("request_id", req.ID, fitness.MaxCodeLength),
	)
	if err != nil {
		return nil, err
	}
	w := &Write{
		Scope: req.Scope, Campaign: req.Campaign, Cause: fitness.ByHand, Reason: req.Reason,
		StoreCards: true, Atomic: true,
	}
	if req.ID != "" {
		w.RequestID = "call/" + req.ID // the prefix keeps clients' ids apart from the ids that jobs use
	}
	for _, edit := range edits {
		var fingerprint []byte
		if req.ID != "" {
			fingerprint = fingerprintOf(req.Scope.Limit().School, edit.payload)
		}
		w.Edits = append(w.Edits, Edit{Student: edit.student, Apply: func(card *fitness.Scorecard, std *fitness.Standard) ([]byte, error) {
			return fingerprint, edit.apply(card, std)
		}})
	}
	w.CheckReplay = func(editIndex int, note []byte) error {
		if !isRetry(note, req.Scope.Limit().School, edits[editIndex].payload) {
			return apperr.Errorf(apperr.Invalid, "REQUEST_ID_REUSED", "request_id %q was already used for a different write", req.ID)
		}
		return nil
	}
	outcomes, _ := l.Commit(ctx, w) // each outcome carries its shard's error
	return outcomes, nil
}

// commitOne commits a request that has one edit, and returns the committed scorecard.
func (l *Ledger) commitOne(ctx context.Context, req Request, edit requestEdit) (fitness.Scorecard, error) {
	if edit.student <= 0 {
		return fitness.Scorecard{}, errStudentRequired
	}
	outcomes, err := l.commitRequest(ctx, req, edit)
	if err != nil {
		return fitness.Scorecard{}, err
	}
	return outcomes[0].Card, outcomes[0].Err
}

var errStudentRequired = apperr.InvalidField("student_id", "is required")

// checkNotStale returns an error unless the version or revision that a write was based on is still current. The error
// names field, which is "version" or "revision".
func checkNotStale(field string, given, current int64) error {
	if given == current {
		return nil
	}
	stale := apperr.Errorf(apperr.Conflict, fitness.ReasonStaleVersion, "%s %d is stale; the current %s is %d", field, given, field, current)
	stale.Metadata = map[string]string{"current_" + field: strconv.FormatInt(current, 10)}
	return stale
}
