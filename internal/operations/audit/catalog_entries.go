package audit

import (
	"context"
	"slices"
	"strconv"
	"strings"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
)

// These actions are not stored. They follow from the states before and after a change, and from who is asking.
const (
	actionRemove      = "remove"
	actionLeave       = "leave"
	actionRestore     = "restore"
	actionTransferIn  = "transfer_in"
	actionTransferOut = "transfer_out"
)

// catalogEntry describes an entry of the audit log. It returns nil if the entry shows the caller no change.
func (d *describer) catalogEntry(ctx context.Context, stored *fitness.AuditEntry) (*pb.AuditEntry, error) {
	if !d.shows(ctx, stored) {
		return nil, d.err
	}
	left, arrived := stored.FormerSchool != 0 && !d.maySee(stored.School), stored.FormerSchool != 0 && !d.maySee(stored.FormerSchool)
	school := stored.School
	if left {
		school = stored.FormerSchool
	}
	entry := d.newEntry(ctx, stored.Time, stored.Origin, school, stored.Campaign)
	entry.Subject, entry.SubjectId, entry.Action = string(stored.Subject), stored.SubjectID, string(stored.Action)
	switch {
	case stored.Subject == fitness.SubjectTransfer:
		// Both schools know the name on the request, though only one of them may see the student today.
		transfer := d.transfers.get(ctx, stored.SubjectID)
		entry.StudentId, entry.StudentName, entry.StudentNo = int32(stored.Student), transfer.Name, transfer.NationalNo
	case stored.Count <= 1:
		d.nameStudent(ctx, entry, stored.Student)
	case d.filter.Student != 0:
		entry.SubjectId = int64(d.filter.Student)
		d.nameStudent(ctx, entry, d.filter.Student)
	default:
		entry.SubjectId, entry.Count = 0, int32(stored.Count)
	}
	// Each school sees only its own side of a change between schools. A transfer request belongs to both.
	shared := stored.Subject == fitness.SubjectTransfer
	for _, change := range stored.Changes {
		if left && !shared {
			change.After = ""
		}
		if arrived && !shared {
			change.Before = ""
		}
		// A flag such as name_by_hand only says who made a change, which the entry shows anyway.
		if change.Before != change.After && !strings.HasSuffix(change.Field, "_by_hand") {
			entry.Changes = append(entry.Changes, d.fieldChange(ctx, change))
		}
	}
	switch isStudent := stored.Subject == fitness.SubjectStudent; {
	case isStudent && left:
		entry.Action, entry.Reason = actionTransferOut, ""
	case isStudent && arrived:
		entry.Action = actionTransferIn
	case stored.Action == fitness.ActionUpdate && len(stored.Changes) > 0 && len(entry.Changes) == 0:
		entry = nil
	}
	return entry, d.err
}

// recordSubjects are shown to anyone who may list a school's records. Every other subject, such as a token or an account,
// is only for those who manage people.
var recordSubjects = []fitness.Subject{fitness.SubjectStudent, fitness.SubjectSchool, fitness.SubjectTransfer, fitness.SubjectCampaign, fitness.SubjectSubmission}

// shows reports whether an entry belongs to a school or a region that the caller may see it for.
func (d *describer) shows(ctx context.Context, stored *fitness.AuditEntry) bool {
	permission, school := scope.ManagePeople, stored.School
	if slices.Contains(recordSubjects, stored.Subject) {
		permission = scope.ListRecords
	}
	owners := []scope.Owner{{School: school}, {School: stored.FormerSchool}, {Region: stored.Region}}
	// A link with no limit belongs to its student's school too. One that is limited to a region would name that region.
	if stored.Subject == fitness.SubjectToken && school == 0 && stored.Region == "" && stored.Student != 0 {
		owners = append(owners, scope.Owner{School: d.students.get(ctx, stored.Student).School})
	}
	return slices.ContainsFunc(owners, func(owner scope.Owner) bool { return d.caller.Check(permission, owner) == nil })
}

// nameStudent gives today's name and number only to a caller who may see the student today.
func (d *describer) nameStudent(ctx context.Context, entry *pb.AuditEntry, id fitness.StudentID) {
	entry.StudentId = int32(id)
	if student := d.students.get(ctx, id); d.maySee(student.School) {
		entry.StudentName, entry.StudentNo = student.Name, student.Number()
	}
}

// fieldChange replaces stored ids and dates with the forms that users know.
func (d *describer) fieldChange(ctx context.Context, stored fitness.FieldChange) *pb.AuditChange {
	change := &pb.AuditChange{Field: stored.Field, Before: stored.Before, After: stored.After}
	convertNumbers := func(convert func(int64) string) {
		for _, value := range []*string{&change.Before, &change.After} {
			if number, err := strconv.ParseInt(*value, 10, 32); err == nil {
				*value = convert(number)
			}
		}
	}
	switch stored.Field {
	case "school_id", "from_school_id", "to_school_id":
		change.Field = strings.TrimSuffix(stored.Field, "_id")
		convertNumbers(func(id int64) string { return d.schools.get(ctx, fitness.SchoolID(id)).Code })
	case "date", "deadline", "school_since", "local_no_since":
		convertNumbers(func(date int64) string { return fitness.Date(date).String() })
	}
	return change
}
