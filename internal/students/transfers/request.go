package transfers

import (
	"cmp"
	"context"
	"strings"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/students"
	"github.com/fitledger/fitledger/store"
)

var (
	// A wrong name and an unknown number get the same error, so that a guess reveals nothing.
	errNoSuchStudent = apperr.Errorf(apperr.NotFound, "STUDENT_NOT_FOUND", "no student has that number and name")
	errNothingToMove = apperr.Errorf(apperr.Precondition, "NOTHING_TO_TRANSFER",
		"the school already has this student, and no other school has their scorecard in this campaign")
	errTooManyPending = limitError(apperr.Exhausted, MaxPending, "a school can have at most %d pending requests; cancel some, or wait for their answers")
)

// Candidate names a student by what the new school already knows.
type Candidate struct {
	// Identity needs the name and the national number. For the school's own student, its own number is enough.
	fitness.Identity
	// Class is the student's class in the new school, and may be empty.
	Class string
}

// Request asks for students on behalf of one school.
type Request struct {
	Campaign fitness.CampaignID
	// School is the new school. For a caller who is limited to one school, 0 means that school.
	School     fitness.SchoolID
	Candidates []Candidate
	// ImportJob, if set, supplies the candidates, and the defaults of Campaign and School.
	ImportJob int64
	Reason    string
	// ID, if set, makes a retry return the first requests even after they were answered.
	ID string
}

// Request stores a pending transfer for each candidate, and returns their outcomes in order.
func (s *Service) Request(ctx context.Context, caller scope.Scope, req Request) (_ []Outcome, err error) {
	if req.ImportJob != 0 {
		if req, err = s.withImportRows(ctx, caller, req); err != nil {
			return nil, err
		}
	}
	if req.School, err = caller.SchoolFilter(scope.WriteRecords, req.School); err != nil {
		return nil, err
	}
	if err := req.check(); err != nil {
		return nil, err
	}
	if err := s.checkDestination(ctx, moveTarget{req.Campaign, req.School}); err != nil {
		return nil, err
	}
	outcomes, err := s.findStudents(ctx, req)
	if err != nil {
		return nil, err
	}
	if err := s.refuseClosedOrigins(ctx, req.Campaign, outcomes); err != nil {
		return nil, err
	}
	template := fitness.Transfer{
		State: fitness.TransferPending, Campaign: req.Campaign, To: req.School, RequestID: req.ID, Requested: stepBy(caller, req.Reason),
	}
	if err := s.add(fitness.WithReason(ctx, req.Reason), caller, template, outcomes); err != nil {
		return nil, err
	}
	return s.withSchools(ctx, outcomes)
}

// refuseClosedOrigins sets the error of each outcome whose scorecard is at a school that has submitted.
func (s *Service) refuseClosedOrigins(ctx context.Context, campaign fitness.CampaignID, outcomes []Outcome) error {
	var wanted []fitness.Transfer
	for i := range outcomes {
		if outcomes[i].Err == nil {
			wanted = append(wanted, fitness.Transfer{Campaign: campaign, Student: outcomes[i].Student})
		}
	}
	refusals, err := s.checkOrigins(ctx, wanted)
	for i := range outcomes {
		outcomes[i].Err = apperr.First(outcomes[i].Err, refusals[fitness.NewCardID(campaign, outcomes[i].Student)])
	}
	return err
}

func (r *Request) check() error {
	switch {
	case r.Campaign == 0:
		return apperr.InvalidField("campaign_id", "is required")
	case r.School == 0:
		return apperr.InvalidField("school_id", "is required")
	}
	return apperr.First(
		checkCount("students", len(r.Candidates)),
		fitness.CheckText("reason", r.Reason, fitness.MaxNoteLength),
		fitness.CheckText("request_id", r.ID, fitness.MaxCodeLength),
	)
}

func (s *Service) withImportRows(ctx context.Context, caller scope.Scope, req Request) (Request, error) {
	if len(req.Candidates) > 0 {
		return req, apperr.InvalidField("students", "cannot be given with import_job_id")
	}
	job, rows, err := s.imports.HeldRows(ctx, caller, req.ImportJob, req.School, MaxPerCall+1)
	if err != nil {
		return req, err
	}
	if len(rows) == 0 {
		return req, apperr.Errorf(apperr.Precondition, "NO_HELD_ROWS", "import %d rejected no row because another school has the student", job.ID)
	}
	req.Campaign, req.School = cmp.Or(req.Campaign, job.Campaign), cmp.Or(req.School, job.School)
	for i := range rows {
		req.Candidates = append(req.Candidates, Candidate{Identity: rows[i].Identity, Class: rows[i].Class})
	}
	return req, nil
}

// findStudents returns an outcome for each candidate. It has either an error, or the student and their new class.
func (s *Service) findStudents(ctx context.Context, req Request) ([]Outcome, error) {
	outcomes := make([]Outcome, len(req.Candidates))
	identities := make([]fitness.Identity, len(req.Candidates))
	var national, local []string
	for i := range req.Candidates {
		o, identity := &outcomes[i], &identities[i]
		o.Candidate, o.Class = &req.Candidates[i], strings.TrimSpace(req.Candidates[i].Class)
		*identity, o.Err = o.Candidate.Normalized()
		switch o.Err = apperr.First(o.Err, fitness.CheckText("class_name", o.Class, fitness.MaxNameLength)); {
		case o.Err != nil:
		case identity.NationalNo != "":
			national = append(national, identity.NationalNo)
		default:
			local = append(local, identity.LocalNo)
		}
	}
	known, err := s.catalog.StudentsByNumber(ctx, req.School, national, local)
	if err != nil {
		return nil, err
	}
	byNumber := map[fitness.Identity]*fitness.Student{}
	for i := range known {
		byNumber[fitness.Identity{NationalNo: known[i].NationalNo}] = &known[i]
		if known[i].School == req.School {
			byNumber[fitness.Identity{LocalNo: known[i].LocalNo}] = &known[i]
		}
	}
	for i, identity := range identities {
		number := fitness.Identity{NationalNo: identity.NationalNo}
		if identity.NationalNo == "" {
			number.LocalNo = identity.LocalNo
		}
		switch o, student := &outcomes[i], byNumber[number]; {
		case o.Err != nil:
		case student == nil || student.Withdrawn || !students.Knows(req.School, student, identity.Name):
			o.Err = errNoSuchStudent
		default:
			o.Student, o.NationalNo, o.Name = cmp.Or(student.MergedInto, student.ID), student.NationalNo, student.Name
		}
	}
	return outcomes, nil
}

// add stores a transfer like template for each outcome that has no error, and fills the outcomes in. An outcome gets an
// existing transfer instead if it repeats that transfer.
func (s *Service) add(ctx context.Context, caller scope.Scope, template fitness.Transfer, outcomes []Outcome) error {
	var ids []fitness.StudentID
	var cardIDs []fitness.CardID
	for i := range outcomes {
		if o := &outcomes[i]; o.Err == nil {
			ids, cardIDs = append(ids, o.Student), append(cardIDs, fitness.NewCardID(template.Campaign, o.Student))
		}
	}
	cards, err := s.ledger.Cards(ctx, scope.System(template.Requested.Actor), cardIDs)
	if err != nil {
		return err
	}
	transfers, refusals := make([]*fitness.Transfer, len(outcomes)), make([]error, len(outcomes))
	err = s.catalog.AddTransfers(ctx, template.To, ids, template.RequestID, func(current store.TransferRequests) []*fitness.Transfer {
		b := newRequestBuilder(caller, template, cards, current)
		for i := range outcomes {
			if o := &outcomes[i]; o.Err == nil {
				transfers[i], refusals[i] = b.request(&o.Transfer)
			}
		}
		return b.added
	})
	for i, transfer := range transfers {
		if outcomes[i].Err = apperr.First(outcomes[i].Err, refusals[i]); transfer != nil {
			outcomes[i].Transfer = *transfer
		}
	}
	return err
}

// requestBuilder decides which transfers one transaction adds. It does no I/O.
type requestBuilder struct {
	caller   scope.Scope
	template fitness.Transfer
	cards    map[fitness.CardID]fitness.Scorecard
	students map[fitness.StudentID]fitness.Student
	existing map[fitness.StudentID][]*fitness.Transfer
	pending  int
	added    []*fitness.Transfer
}

func newRequestBuilder(caller scope.Scope, template fitness.Transfer, cards map[fitness.CardID]fitness.Scorecard, current store.TransferRequests) *requestBuilder {
	b := &requestBuilder{
		caller: caller, template: template, cards: cards, pending: current.Pending,
		students: map[fitness.StudentID]fitness.Student{}, existing: map[fitness.StudentID][]*fitness.Transfer{},
	}
	for _, student := range current.Students {
		b.students[student.ID] = student
	}
	for i := range current.Existing {
		if t := &current.Existing[i]; t.Campaign == template.Campaign {
			b.existing[t.Student] = append(b.existing[t.Student], t)
		}
	}
	return b
}

func (b *requestBuilder) request(wanted *fitness.Transfer) (*fitness.Transfer, error) {
	id := wanted.Student
	student, t := b.students[id], b.template
	if student.ID == 0 || student.Erased {
		return nil, errNoSuchStudent
	}
	t.Student, t.NationalNo, t.Name, t.Class = id, wanted.NationalNo, wanted.Name, wanted.Class
	// A school can give up only what it has. If a third school has the scorecard, a second request must ask for it.
	t.From, t.ScorecardOnly = student.School, student.School == t.To
	if card := b.cards[fitness.NewCardID(t.Campaign, id)]; t.ScorecardOnly && card.Live() {
		t.From = card.School
	}
	for _, other := range b.existing[id] {
		if repeats(&t, other) {
			return other, nil
		}
	}
	switch {
	case t.From == t.To:
		return nil, errNothingToMove
	case t.State == fitness.TransferConfirmed && checkDecider(b.caller, &t, t.State) != nil:
		return nil, errNotOldSchool
	case t.State == fitness.TransferPending && b.pending >= MaxPending:
		return nil, errTooManyPending
	}
	b.pending++
	b.added, b.existing[id] = append(b.added, &t), append(b.existing[id], &t)
	return &t, nil
}

// repeats reports whether a new transfer asks for the same as an earlier one for the same student, school and campaign.
func repeats(t, earlier *fitness.Transfer) bool {
	return (t.RequestID != "" && t.RequestID == earlier.RequestID) ||
		earlier.State == fitness.TransferConfirmed ||
		(earlier.State == fitness.TransferPending && earlier.From == t.From)
}
