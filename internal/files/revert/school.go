package revert

import (
	"context"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/students"
)

// revertSchool deletes the school that an import created, unless the school has been changed or is in use.
func (j *revertJob) revertSchool(ctx context.Context, imported fitness.JobRef) error {
	// An import creates its school before it changes anything else.
	entries, err := j.catalog.JobAudit(ctx, imported, 0, 1)
	if err != nil || len(entries) == 0 || entries[0].Subject != fitness.SubjectSchool || entries[0].Action != fitness.ActionCreate {
		return err
	}
	created := &entries[0]
	line := &pb.RevertLine{Subject: pb.RevertSubject_REVERT_SUBJECT_SCHOOL, Imported: textValue(createdValue(created, "code"))}
	contents, err := j.students.SchoolContents(ctx, j.scope, created.School)
	switch alreadyDeleted := apperr.IsKind(err, apperr.NotFound); {
	case alreadyDeleted && !j.mayRepeat:
		return nil
	case alreadyDeleted:
	case err != nil:
		return err
	case j.isInUse(&contents):
		line.KeptReason = pb.KeptReason_KEPT_REASON_IN_USE
	case contents.School.Name != createdValue(created, "name") || contents.School.Region != createdValue(created, "region"):
		line.KeptReason = pb.KeptReason_KEPT_REASON_CHANGED
	case !j.details.GetDryRun():
		if line.KeptReason, err = j.deleteSchool(ctx, created.School); err != nil {
			return err
		}
	}
	j.details.SchoolDeleted = line.GetKeptReason() == notKept
	j.addRecordLine(line)
	return nil
}

func createdValue(entry *fitness.AuditEntry, name string) string {
	if i := slices.IndexFunc(entry.Changes, func(c fitness.FieldChange) bool { return c.Field == name }); i >= 0 {
		return entry.Changes[i].After
	}
	return ""
}

// isInUse reports whether a school has students, scorecards or teachers. A dry run leaves out what it would take away.
func (j *revertJob) isInUse(contents *students.SchoolContents) bool {
	studentCount, cardCount := contents.Students, -int64(len(j.offRoster))
	for _, student := range j.changedStudents {
		if student.Withdrawn || student.School != contents.School.ID {
			studentCount--
		}
	}
	for i := range contents.Campaigns {
		cardCount += contents.Campaigns[i].Scorecards
	}
	return studentCount > 0 || cardCount > 0 || contents.Tokens > 0
}

// deleteSchool returns the reason to keep the school, if it has got data since it was counted.
func (j *revertJob) deleteSchool(ctx context.Context, id fitness.SchoolID) (pb.KeptReason, error) {
	reason := fitness.OriginOf(ctx).Reason
	contents, err := j.students.DeleteSchool(ctx, j.scope, id, reason)
	if err != nil || contents.School.State == fitness.StateDeleted {
		return notKept, err
	}
	_, err = j.students.RestoreSchool(ctx, j.scope, id, reason) // DeleteSchool has hidden it
	return pb.KeptReason_KEPT_REASON_IN_USE, err
}
