package backfill

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/students"
)

// write gives every line of a batch its verdict. Writing a batch again gives the first verdicts.
func (r *run) write(ctx context.Context, lines []*line) error {
	// Lines that can add their student go first, so that the others find that student.
	type group struct {
		school fitness.SchoolID
		create bool
	}
	groups := map[group][]*line{}
	var order [2][]group
	for _, l := range lines {
		if err := r.findSchool(ctx, l); err != nil {
			return err
		}
		if l.verdict != pending {
			continue
		}
		g, turn := group{l.School, l.canEnrol()}, 1
		if g.create {
			turn = 0
		}
		if groups[g] == nil {
			order[turn] = append(order[turn], g)
		}
		groups[g] = append(groups[g], l)
	}
	for _, g := range append(order[0], order[1]...) {
		if err := r.findStudents(ctx, groups[g], g.create); err != nil {
			return err
		}
	}
	return r.commit(ctx, lines)
}

func (r *run) findSchool(ctx context.Context, l *line) error {
	if l.verdict != pending {
		return nil
	}
	code := cmp.Or(l.schoolCode, r.details.GetOptions().GetSchoolCode())
	school, known := r.schools[code]
	if !known && code != "" {
		var err error
		if school, err = r.catalog.SchoolByCode(ctx, code); err != nil && !apperr.IsKind(err, apperr.NotFound) {
			return err
		}
		if len(r.schools) == maxSchoolsHeld {
			clear(r.schools)
		}
		r.schools[code] = school
	}
	switch l.School, l.Region = school.ID, school.Region; {
	case code == "":
		l.reject(apperr.Errorf(apperr.Invalid, codeUnknownSchool, "the line names no school: fill it in, or give --school"))
	case school.ID == 0:
		l.reject(apperr.Errorf(apperr.Invalid, codeUnknownSchool, "there is no school with the code %q: create it first", code))
	}
	return nil
}

// findStudents resolves the lines of one school.
func (r *run) findStudents(ctx context.Context, lines []*line, create bool) error {
	var identities []fitness.Identity
	position := map[fitness.Identity]int{}
	for _, l := range lines {
		if _, listed := position[l.Identity]; !listed {
			position[l.Identity], identities = len(identities), append(identities, l.Identity)
		}
	}
	source := students.Source{School: lines[0].School, CampaignDate: r.campaign.Date}
	matches, err := r.students.Match(ctx, r.scope, source, identities, create)
	if err != nil {
		return err
	}
	for _, l := range lines {
		student := matches[position[l.Identity]]
		if err := l.rejectFor(student.Err); err != nil {
			return err
		}
		if l.student = student.ID; l.student == 0 && l.verdict == pending {
			l.verdict = notOnRoster
		}
		if student.School == l.School {
			l.Name = cmp.Or(l.Name, student.Name)
		}
	}
	return nil
}

// rejectFor rejects the line for an error that is the line's own, and returns any other.
func (l *line) rejectFor(err error) error {
	if fault, ok := errors.AsType[*apperr.Error](err); ok && fault.Kind != apperr.Unavailable {
		l.reject(fault)
		return nil
	}
	return err
}

func (r *run) commit(ctx context.Context, lines []*line) error {
	w := &ledger.Write{
		Scope: r.scope, Campaign: r.campaign.ID, Cause: fitness.ByBackfill, Reason: fmt.Sprintf("backfill job %d", r.job.Job.ID),
		// A catalog that was restored from a backup gives out a job id again, but not its time.
		RequestID: fmt.Sprintf("backfill:%d:%d:%d", r.job.Job.ID, r.job.Job.Created.UnixMicro(), lines[0].number),
	}
	byStudent := map[fitness.StudentID][]*line{}
	for _, l := range lines {
		if l.verdict != pending {
			continue
		}
		if byStudent[l.student] == nil {
			w.Edits = append(w.Edits, ledger.Edit{Student: l.student})
		}
		byStudent[l.student] = append(byStudent[l.student], l)
	}
	for i := range w.Edits {
		own := make([]line, 0, len(byStudent[w.Edits[i].Student]))
		for _, l := range byStudent[w.Edits[i].Student] {
			own = append(own, *l)
		}
		w.Edits[i].Apply = func(card *fitness.Scorecard, std *fitness.Standard) ([]byte, error) {
			return applyLines(card, std, own), nil
		}
	}
	outcomes, err := r.ledger.Commit(ctx, w)
	for i := 0; i < len(outcomes) && err == nil; i++ {
		own := byStudent[w.Edits[i].Student]
		if outcomes[i].Err == nil {
			err = readNote(outcomes[i].Note, own)
			continue
		}
		for _, l := range own {
			err = l.rejectFor(outcomes[i].Err)
		}
	}
	return err
}
