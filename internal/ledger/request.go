package ledger

import (
	"context"
	"log/slog"
	"strconv"
	"time"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/wait"
)

// RequestRetention is how long a retry is sure to find its first outcome.
const RequestRetention = 7 * 24 * time.Hour

// Request is a write that a person asks for.
type Request struct {
	Scope    scope.Scope
	Campaign fitness.CampaignID
	Reason   string
	// ID, if set, makes a retry return the first outcome.
	ID string
}

// handEdit is one scorecard's share of a Request.
type handEdit struct {
	student fitness.StudentID
	intent  intent
	apply   func(*fitness.Scorecard, *fitness.Standard) error
}

// commitByHand commits the edits, atomically on each shard.
func (l *Ledger) commitByHand(ctx context.Context, r Request, edits ...handEdit) ([]Outcome, error) {
	err := apperr.First(
		fitness.CheckText("reason", r.Reason, fitness.MaxNoteLength),
		fitness.CheckText("request_id", r.ID, fitness.MaxCodeLength),
	)
	if err != nil {
		return nil, err
	}
	w := &Write{
		Scope: r.Scope, Campaign: r.Campaign, Cause: fitness.ByHand, Reason: r.Reason,
		RememberCards: true, Atomic: true,
	}
	if r.ID != "" {
		w.RequestID = "call/" + r.ID // apart from the ids of jobs
	}
	for _, edit := range edits {
		var fingerprint []byte
		if r.ID != "" {
			fingerprint = fingerprintOf(r.Scope.Limit().School, edit.intent)
		}
		w.Edits = append(w.Edits, Edit{edit.student, func(card *fitness.Scorecard, std *fitness.Standard) ([]byte, error) {
			return fingerprint, edit.apply(card, std)
		}})
	}
	w.CheckReplay = func(edit int, note []byte) error {
		if !isRetry(note, r.Scope.Limit().School, edits[edit].intent) {
			return apperr.Errorf(apperr.Invalid, "REQUEST_ID_REUSED", "request_id %q was already used for a different write", r.ID)
		}
		return nil
	}
	outcomes, _ := l.Commit(ctx, w) // each outcome carries its shard's error
	return outcomes, nil
}

func (l *Ledger) commitOne(ctx context.Context, r Request, edit handEdit) (fitness.Scorecard, error) {
	if edit.student <= 0 {
		return fitness.Scorecard{}, errStudentRequired
	}
	outcomes, err := l.commitByHand(ctx, r, edit)
	if err != nil {
		return fitness.Scorecard{}, err
	}
	return outcomes[0].Card, outcomes[0].Err
}

var errStudentRequired = apperr.InvalidField("student_id", "is required")

// checkCurrent refuses a write that was based on another version, or revision, than the stored one.
func checkCurrent(what string, given, current int64) error {
	if given == current {
		return nil
	}
	stale := apperr.Errorf(apperr.Conflict, fitness.ReasonStaleVersion, "%s %d is stale; the current %s is %d", what, given, what, current)
	stale.Metadata = map[string]string{"current_" + what: strconv.FormatInt(current, 10)}
	return stale
}

// CleanUpOutcomes deletes the outcomes that are past RequestRetention, every hour until ctx ends.
func (l *Ledger) CleanUpOutcomes(ctx context.Context) {
	const batch = 2000
	wait.NowAndEvery(ctx, time.Hour, func() {
		for _, shard := range l.router.Map().AllShards() {
			var err error
			for more := true; more && err == nil; {
				more, err = shard.ForgetRequests(ctx, time.Now().Add(-RequestRetention), batch)
			}
			if err != nil && ctx.Err() == nil {
				slog.WarnContext(ctx, "cannot delete old request outcomes", "shard", shard.Name(), "error", err)
			}
		}
	})
}
