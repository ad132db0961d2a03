package transfers

import (
	"context"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/students"
)

var (
	errOutdated = apperr.Errorf(apperr.Precondition, "TRANSFER_OUTDATED",
		"since this request, the student has moved to another school, was merged or lost their national number; decline or cancel it")
	errNotOldSchool = apperr.Errorf(apperr.Denied, apperr.ReasonOutOfScope, "only the old school, its officer or an admin can answer a request")
	errNotNewSchool = apperr.Errorf(apperr.Denied, apperr.ReasonOutOfScope, "only the new school, its officer or an admin can cancel a request")
)

// Confirm moves the transfers' students and scorecards to their new schools. If a scorecard cannot be moved at once, its
// transfer is returned as confirmed, and Run completes it.
func (s *Service) Confirm(ctx context.Context, caller scope.Scope, ids []int64, reason string) ([]Outcome, error) {
	return s.decide(ctx, caller, ids, reason, fitness.TransferConfirmed)
}

// Decline refuses requests on behalf of the old school.
func (s *Service) Decline(ctx context.Context, caller scope.Scope, ids []int64, reason string) ([]Outcome, error) {
	return s.decide(ctx, caller, ids, reason, fitness.TransferDeclined)
}

// Cancel takes requests back on behalf of the new school.
func (s *Service) Cancel(ctx context.Context, caller scope.Scope, ids []int64, reason string) ([]Outcome, error) {
	return s.decide(ctx, caller, ids, reason, fitness.TransferCancelled)
}

// decide takes pending transfers to a state. It returns an outcome for each id, in order.
func (s *Service) decide(ctx context.Context, caller scope.Scope, ids []int64, reason string, state fitness.TransferState) ([]Outcome, error) {
	err := apperr.First(caller.Require(scope.WriteRecords), checkCount("transfer_ids", len(ids)), fitness.CheckText("reason", reason, fitness.MaxNoteLength))
	if err != nil {
		return nil, err
	}
	ctx = fitness.WithReason(ctx, reason)
	allowed, refusals, err := s.loadForDecision(ctx, caller, ids, state)
	if err != nil {
		return nil, err
	}
	step := stepBy(caller, reason)
	decided, err := s.catalog.ChangeTransfers(ctx, allowed, func(t *fitness.Transfer, student *fitness.Student) {
		refusals[t.ID] = applyDecision(t, student, state, step)
	})
	if err != nil {
		return nil, err
	}
	if state == fitness.TransferConfirmed {
		s.completeSoon(ctx, decided)
	}
	outcomes := make([]Outcome, len(ids))
	for i, id := range ids {
		position := slices.IndexFunc(decided, func(t fitness.Transfer) bool { return t.ID == id })
		switch {
		case refusals[id] != nil:
			outcomes[i].Err = refusals[id]
		case position < 0:
			outcomes[i].Err = apperr.Errorf(apperr.NotFound, "TRANSFER_NOT_FOUND", "there is no transfer %d", id)
		default:
			outcomes[i].Transfer = decided[position]
		}
	}
	return s.withSchools(ctx, outcomes)
}

// loadForDecision returns the transfers that the caller may take to a state, and why the others are refused.
func (s *Service) loadForDecision(
	ctx context.Context, caller scope.Scope, ids []int64, state fitness.TransferState,
) (allowed []fitness.Transfer, refusals map[int64]error, _ error) {
	transfers, err := s.catalog.TransfersByID(ctx, ids)
	if err != nil {
		return nil, nil, err
	}
	var closedOrigins map[fitness.CardID]error
	if state == fitness.TransferConfirmed {
		// If a shard is down, the confirmation goes on. The ledger checks the scorecard when it is moved.
		closedOrigins, _ = s.checkOrigins(ctx, transfers)
	}
	refusals, checked := map[int64]error{}, map[moveTarget]error{}
	for _, t := range transfers {
		refusal := checkDecider(caller, &t, state)
		if refusal == nil && state == fitness.TransferConfirmed && t.State == fitness.TransferPending {
			d := moveTarget{t.Campaign, t.To}
			if _, known := checked[d]; !known {
				checked[d] = s.checkDestination(ctx, d)
			}
			if refusal = apperr.First(checked[d], closedOrigins[cardOf(t)]); refusal != nil && !isRefusal(refusal) {
				return nil, nil, refusal
			}
		}
		if refusals[t.ID] = refusal; refusal == nil {
			allowed = append(allowed, t)
		}
	}
	return allowed, refusals, nil
}

func checkDecider(caller scope.Scope, t *fitness.Transfer, state fitness.TransferState) error {
	school, refusal := t.From, errNotOldSchool
	if state == fitness.TransferCancelled {
		school, refusal = t.To, errNotNewSchool
	}
	if caller.Check(scope.WriteRecords, scope.Owner{School: school}) != nil {
		return refusal
	}
	return nil
}

// applyDecision takes a pending transfer to a state. A transfer that already had this decision stays as it is.
func applyDecision(t *fitness.Transfer, student *fitness.Student, state fitness.TransferState, step fitness.TransferStep) error {
	switch {
	case t.State == state || (t.State == fitness.TransferCompleted && state == fitness.TransferConfirmed):
		return nil
	case t.State != fitness.TransferPending:
		closed := apperr.Errorf(apperr.Precondition, "TRANSFER_CLOSED", "transfer %d is already %s", t.ID, t.State)
		closed.Metadata = map[string]string{"state": string(t.State)}
		return closed
	case state != fitness.TransferConfirmed:
	case student.MergedInto != 0 || student.Withdrawn:
		return errOutdated
	case student.School == t.To:
		student.SchoolByHand = true
	case student.School != t.From || t.ScorecardOnly || student.NationalNo == "":
		return errOutdated
	default:
		students.TransferByHand(student, t.To)
	}
	t.State, t.Decided = state, step
	return nil
}

// ScorecardMove names the scorecard that goes along when a student is transferred. The zero value names none.
type ScorecardMove struct {
	Campaign fitness.CampaignID
	// Class is the student's class in the new school, and may be empty.
	Class string
}

// ChangeStudent applies a change, and then moves the scorecard by a transfer that is confirmed from the start. If it
// stops between the two, it can be repeated. The caller must have each school that is involved.
func (s *Service) ChangeStudent(
	ctx context.Context, caller scope.Scope, id fitness.StudentID, change students.StudentChange, move ScorecardMove,
) (fitness.Student, error) {
	switch {
	case move == ScorecardMove{}:
		return s.students.ChangeStudent(ctx, caller, id, change)
	case move.Campaign == 0:
		return fitness.Student{}, apperr.InvalidField("scorecard_campaign_id", "is required with scorecard_class_name")
	case !change.School.Set:
		return fitness.Student{}, apperr.InvalidField("school_id", "is required with scorecard_campaign_id")
	}
	class := strings.TrimSpace(move.Class)
	if err := fitness.CheckText("scorecard_class_name", class, fitness.MaxNameLength); err != nil {
		return fitness.Student{}, err
	}
	if err := s.checkMover(ctx, caller, fitness.NewCardID(move.Campaign, id), change.School.Value); err != nil {
		return fitness.Student{}, err
	}
	if err := s.checkDestination(ctx, moveTarget{move.Campaign, change.School.Value}); err != nil {
		return fitness.Student{}, err
	}
	student, err := s.students.ChangeStudent(ctx, caller, id, change)
	if err != nil {
		return fitness.Student{}, err
	}
	step := stepBy(caller, change.Reason)
	outcomes := []Outcome{{Transfer: fitness.Transfer{Student: student.ID, NationalNo: student.NationalNo, Name: student.Name, Class: class}}}
	template := fitness.Transfer{State: fitness.TransferConfirmed, Campaign: move.Campaign, To: student.School, Requested: step, Decided: step}
	err = s.add(fitness.WithReason(ctx, step.Reason), caller, template, outcomes)
	if apperr.IsKind(outcomes[0].Err, apperr.Denied) {
		return fitness.Student{}, outcomes[0].Err
	}
	if err != nil || outcomes[0].Err != nil { // any other refusal means that no other school has the scorecard
		return student, err
	}
	// The transfer may be a pending request of the new school, which this confirms.
	confirmed, err := s.Confirm(ctx, caller, []int64{outcomes[0].ID}, step.Reason)
	if err != nil {
		return fitness.Student{}, err
	}
	return student, confirmed[0].Err
}

// checkMover returns an error unless the caller has the whole of both the new school and the scorecard's school,
// and the scorecard's school has not submitted.
func (s *Service) checkMover(ctx context.Context, caller scope.Scope, id fitness.CardID, to fitness.SchoolID) error {
	if err := caller.Check(scope.WriteRecords, scope.Owner{School: to}); err != nil {
		return err
	}
	cards, err := s.ledger.Cards(ctx, scope.System(caller.Actor()), []fitness.CardID{id})
	if card := cards[id]; card.Live() {
		return apperr.First(caller.Check(scope.WriteRecords, scope.Owner{School: card.School}), s.ledger.CheckSchoolsOpen(ctx, id.Campaign(), card.School))
	}
	return err
}

// isRefusal reports whether trying again later would give the same error.
func isRefusal(err error) bool {
	return apperr.ReasonOf(err) != "" && !apperr.IsKind(err, apperr.Unavailable)
}
