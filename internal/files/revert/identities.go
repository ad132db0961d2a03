package revert

import (
	"cmp"
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// cardIdentity is the name and local number by which a scorecard's school knows the student. The catalog cannot
// always restore them: it has only the local number at the student's current school, it may have no name, and copying
// from it never clears a scorecard's name.
type cardIdentity struct {
	localNo, name string
}

func cardIdentityOf(card *fitness.Scorecard) cardIdentity {
	return cardIdentity{card.LocalNo, card.Name}
}

// cardIdentityToRestore returns what the scorecard's school would know without the reverted imports. It returns false if
// the scorecard already has that, or was itself added by those imports.
func (t timeline) cardIdentityToRestore() (known cardIdentity, differs bool) {
	enrolled := false
	for i := range t {
		s := &t[i]
		if !s.stands() {
			continue
		}
		var given fitness.RowFields
		if s.confirmation != nil {
			given = s.confirmation.Fields
		}
		before, after := cardIdentityOf(s.before), cardIdentityOf(s.after)
		if s.enrols() || before.localNo != after.localNo || given&fitness.RowLocalNo != 0 {
			known.localNo = after.localNo
		}
		if s.enrols() || before.name != after.name || given&fitness.RowName != 0 {
			known.name = after.name
		}
		enrolled = enrolled || s.enrols()
	}
	return known, enrolled && known != cardIdentityOf(t.current())
}

// restoreIdentities brings the names and numbers on these students' scorecards up to date, in every campaign.
func (j *revertJob) restoreIdentities(ctx context.Context, studentIDs []fitness.StudentID) error {
	if len(studentIDs) == 0 || j.details.GetDryRun() {
		return nil
	}
	if err := j.students.CopyIdentities(ctx, j.scope, studentIDs); err != nil {
		return err
	}
	students, err := j.catalog.StudentsByID(ctx, studentIDs)
	if err != nil {
		return err
	}
	ids, err := j.cardIDs(ctx, students)
	if err != nil {
		return err
	}
	timelines, err := j.readTimelines(ctx, ids)
	if err != nil {
		return err
	}
	schoolOf := j.importedSchools(ids, timelines)
	outside := j.outsideSendersClasses(lists.Map(timelines, timeline.current))
	edits := map[fitness.CampaignID][]ledger.Edit{}
	for i, t := range timelines {
		if outside[attendance{ids[i].Student(), t.current().School}] {
			continue
		}
		if known, differs := t.cardIdentityToRestore(); differs && t.current().School == cmp.Or(j.importJob.School, schoolOf[ids[i].Student()]) {
			campaign := ids[i].Campaign()
			edits[campaign] = append(edits[campaign], cardIdentityEdit(students[i%len(students)], t.current(), known))
		}
	}
	for campaign := range edits {
		// An edit is refused only if its scorecard has just been erased, so the outcomes need no check.
		_, err := j.ledger.Commit(ctx, &ledger.Write{
			Scope: j.scope, Campaign: campaign, Cause: fitness.ByIdentity, Reason: fitness.OriginOf(ctx).Reason, IgnoreLock: true, Edits: edits[campaign],
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// importedSchools returns the school of each student's row in the import, which may have had rows of several schools.
func (j *revertJob) importedSchools(ids []fitness.CardID, timelines []timeline) map[fitness.StudentID]fitness.SchoolID {
	schools := map[fitness.StudentID]fitness.SchoolID{}
	for i, t := range timelines {
		if own := slices.IndexFunc(t, func(s step) bool { return s.own }); own >= 0 && ids[i].Campaign() == j.importJob.Campaign {
			schools[ids[i].Student()] = t[own].after.School
		}
	}
	return schools
}

func cardIdentityEdit(student fitness.Student, planned *fitness.Scorecard, known cardIdentity) ledger.Edit {
	return ledger.Edit{Student: student.ID, Apply: func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
		if card.Identity != planned.Identity || card.School != planned.School {
			return nil, nil
		}
		attendsOtherSchool := student.School != card.School
		if attendsOtherSchool && card.NationalNo != "" {
			card.LocalNo = known.localNo
		}
		if student.Name == "" || (attendsOtherSchool && known.name == "") {
			card.Name = known.name
		}
		return nil, nil
	}}
}
