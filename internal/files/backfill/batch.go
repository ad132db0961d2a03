package backfill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/students"
)

// matchLines finds the school and the student of each pending line.
func (r *run) matchLines(ctx context.Context, lines []*line) error {
	type group struct {
		school   fitness.SchoolID
		canEnrol bool
	}
	linesOf := map[group][]*line{}
	var enrolling, others []group
	for _, l := range lines {
		if err := r.findSchool(ctx, l); err != nil {
			return err
		}
		if l.outcome != pending {
			continue
		}
		g := group{l.School, l.canEnrol()}
		switch {
		case linesOf[g] != nil:
		case g.canEnrol:
			enrolling = append(enrolling, g)
		default:
			others = append(others, g)
		}
		linesOf[g] = append(linesOf[g], l)
	}
	// Lines that can add their student are matched first, so that the other lines find that student.
	for _, g := range slices.Concat(enrolling, others) {
		if err := r.findStudents(ctx, linesOf[g], g.canEnrol); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) findSchool(ctx context.Context, l *line) error {
	if l.outcome != pending {
		return nil
	}
	code := cmp.Or(l.schoolCode, r.details.GetOptions().GetSchoolCode())
	school, known := r.schoolCache[code]
	if !known && code != "" {
		var err error
		school, err = r.catalog.SchoolByCode(ctx, code)
		if err != nil && !apperr.IsKind(err, apperr.NotFound) && apperr.ReasonOf(err) != fitness.ReasonSchoolHidden {
			return err
		}
		if len(r.schoolCache) == maxCachedSchools {
			clear(r.schoolCache)
		}
		r.schoolCache[code] = school
	}
	switch l.School, l.Region = school.ID, school.Region; {
	case code == "":
		l.reject(apperr.Errorf(apperr.Invalid, codeUnknownSchool, "the line names no school: fill it in, or give --school"))
	case school.ID == 0:
		l.reject(apperr.Errorf(apperr.Invalid, codeUnknownSchool, "there is no school with the code %q: create it first", code))
	case school.State == fitness.StateHidden:
		l.reject(apperr.Errorf(apperr.Invalid, codeUnknownSchool, "the school with the code %q is hidden: restore it first", code))
	}
	return nil
}

// findStudents matches the lines of one school to students. If create is set, it adds the students that are new.
func (r *run) findStudents(ctx context.Context, lines []*line, create bool) error {
	// Matching adds students, so a school that has submitted is refused before it. If an earlier run may have written the
	// lines, only the ledger knows their outcomes.
	if closed := r.ledger.CheckSchoolsOpen(ctx, r.campaign.ID, lines[0].School); closed != nil && !r.mayRepeat {
		for _, l := range lines {
			if err := l.rejectIfLineError(closed); err != nil {
				return err
			}
		}
		return nil
	}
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
		if err := l.rejectIfLineError(student.Err); err != nil {
			return err
		}
		if l.student = student.ID; l.student == 0 && l.outcome == pending {
			l.outcome = notOnRoster
		}
		l.record = student.Student
	}
	return nil
}

// rejectIfLineError rejects the line if err is about its content. It returns any other error, such as an outage.
func (l *line) rejectIfLineError(err error) error {
	if rejection, ok := errors.AsType[*apperr.Error](err); ok && rejection.Kind != apperr.Unavailable {
		l.reject(rejection)
		return nil
	}
	return err
}

// commit writes the pending lines and sets their outcomes. If the batch was written before, they get their first outcomes.
func (r *run) commit(ctx context.Context, lines []*line) error {
	w := &ledger.Write{
		Scope: r.scope, Campaign: r.campaign.ID, Cause: fitness.ByBackfill, Reason: fmt.Sprintf("backfill job %d", r.job.Job.ID),
		// A catalog that was restored from a backup can reuse a job's id, so the creation time is included.
		RequestID: fmt.Sprintf("backfill:%d:%d:%d", r.job.Job.ID, r.job.Job.Created.UnixMicro(), lines[0].number),
	}
	byStudent := map[fitness.StudentID][]*line{}
	for _, l := range lines {
		if l.outcome != pending {
			continue
		}
		if byStudent[l.student] == nil {
			w.Edits = append(w.Edits, ledger.Edit{Student: l.student})
		}
		byStudent[l.student] = append(byStudent[l.student], l)
	}
	for i := range w.Edits {
		studentLines := make([]line, 0, len(byStudent[w.Edits[i].Student]))
		for _, l := range byStudent[w.Edits[i].Student] {
			studentLines = append(studentLines, *l)
		}
		w.Edits[i].Apply = func(card *fitness.Scorecard, std *fitness.Standard) ([]byte, error) {
			return applyLines(card, std, studentLines), nil
		}
	}
	editOutcomes, err := r.ledger.Commit(ctx, w)
	r.mayRepeat = false
	for i := 0; i < len(editOutcomes) && err == nil; i++ {
		studentLines := byStudent[w.Edits[i].Student]
		if editOutcomes[i].Err == nil {
			err = readNote(editOutcomes[i].Note, studentLines)
			continue
		}
		for _, l := range studentLines {
			err = l.rejectIfLineError(editOutcomes[i].Err)
		}
	}
	return err
}
