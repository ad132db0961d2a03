package revert

import (
	"cmp"
	"strconv"
	"time"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
)

// studentPlan is what a revert does to the record of a student whom the import changed. It does no I/O.
type studentPlan struct {
	// earlier and imported are copies of the current record. In earlier, the fields that the import changed have their
	// values from before the import. In imported, they have the values that the import gave them.
	earlier, imported fitness.Student
	current, restored fitness.Student
	changedAt         time.Time
	// mayRepeat is set if an earlier run may have restored the student without counting that.
	mayRepeat bool

	// laterImport is the newest later import that has a row for the student. laterFields are the fields that the rows
	// of later imports gave.
	laterImport int64
	laterFields fitness.RowFields
	// usedSince is set if the import's school has written to one of the student's scorecards since changedAt.
	usedSince bool
	// leftClasses is set if the student has moved to a class that the revert's sender does not teach.
	leftClasses                   bool
	nationalNoTaken, localNoTaken bool
	// localNoHolder is the student who has the earlier local number, if localNoTaken is set.
	localNoHolder fitness.StudentID
	// withdrawnHolder is a withdrawn student who has the earlier local number, and must give it up if the revert
	// restores that number.
	withdrawnHolder fitness.StudentID

	lines            []*pb.RevertLine
	restoredSubjects []pb.RevertSubject
}

func newStudentPlan(student fitness.Student, entry *fitness.AuditEntry, mayRepeat bool) *studentPlan {
	p := &studentPlan{earlier: student, imported: student, current: student, restored: student, changedAt: entry.Time, mayRepeat: mayRepeat}
	p.earlier.School, p.imported.School = entry.School, entry.School
	for _, change := range entry.Changes {
		setAuditedField(&p.earlier, change.Field, change.Before)
		setAuditedField(&p.imported, change.Field, change.After)
	}
	return p
}

// setAuditedField sets a field from its name and text in the audit log.
func setAuditedField(student *fitness.Student, name, text string) {
	number, _ := strconv.ParseInt(text, 10, 32) // the text of zero is empty
	switch name {
	case "national_no":
		student.NationalNo = text
	case "local_no":
		student.LocalNo = text
	case "local_no_since":
		student.LocalNoSince = fitness.Date(number)
	case "name":
		student.Name = text
	case "school_id":
		student.School = fitness.SchoolID(number)
	case "school_since":
		student.SchoolSince = fitness.Date(number)
	case "name_by_hand":
		student.NameByHand = text != ""
	case "number_by_hand":
		student.NumberByHand = text != ""
	case "school_by_hand":
		student.SchoolByHand = text != ""
	}
}

func (p *studentPlan) transferred() bool { return p.earlier.School != p.imported.School }

// noteLaterStep takes account of a later step on one of the student's scorecards.
func (p *studentPlan) noteLaterStep(s *step) {
	switch {
	case s.cause == fitness.ByImport && s.confirmation != nil:
		p.laterImport, p.laterFields = max(p.laterImport, s.job.ID), p.laterFields|s.confirmation.Fields
	case s.cause == fitness.ByImport && s.enrols(): // nothing records which fields such a row had
		p.laterImport, p.laterFields = max(p.laterImport, s.job.ID), ^fitness.RowFields(0)
	case s.cause == fitness.ByHand, s.cause == fitness.ByBackfill, s.cause == fitness.ByTransfer, s.cause == fitness.ByMerge:
		p.usedSince = true
	}
}

// studentField is the name, a number or the school of a student.
type studentField struct {
	subject pb.RevertSubject
	text    func(*fitness.Student) string
	// byHand is set if a person has corrected the field, and inLaterRow if a later import gave it.
	byHand, inLaterRow bool
	// obstacle is any other reason to keep the field.
	obstacle pb.KeptReason
}

// decide fills in p.restored, and returns the plan's lines.
func (p *studentPlan) decide(schools map[fitness.SchoolID]fitness.School) []*pb.RevertLine {
	obstacle := func(present bool, reason pb.KeptReason) pb.KeptReason {
		if present {
			return reason
		}
		return notKept
	}
	if p.restores(studentField{
		pb.RevertSubject_REVERT_SUBJECT_NAME, func(s *fitness.Student) string { return s.Name },
		p.current.NameByHand, p.laterFields&fitness.RowName != 0, notKept,
	}) {
		p.restored.Name, p.restored.NameByHand = p.earlier.Name, p.earlier.NameByHand
	}
	if p.restores(studentField{
		pb.RevertSubject_REVERT_SUBJECT_NATIONAL_NO, func(s *fitness.Student) string { return s.NationalNo },
		p.current.NumberByHand, p.laterFields&fitness.RowNationalNo != 0, obstacle(p.nationalNoTaken, pb.KeptReason_KEPT_REASON_NUMBER_TAKEN),
	}) {
		p.restored.NationalNo, p.restored.NumberByHand = p.earlier.NationalNo, p.earlier.NumberByHand
	}
	localNo := studentField{
		pb.RevertSubject_REVERT_SUBJECT_LOCAL_NO, func(s *fitness.Student) string { return s.LocalNo },
		p.current.NumberByHand, p.laterFields&fitness.RowLocalNo != 0, obstacle(p.localNoTaken, pb.KeptReason_KEPT_REASON_NUMBER_TAKEN),
	}
	if !p.transferred() {
		if p.restores(localNo) {
			p.restored.LocalNo, p.restored.LocalNoSince, p.restored.NumberByHand = p.earlier.LocalNo, p.earlier.LocalNoSince, p.earlier.NumberByHand
		}
		return p.lines
	}
	if p.restores(studentField{
		pb.RevertSubject_REVERT_SUBJECT_TRANSFER, func(s *fitness.Student) string { return schools[s.School].Code },
		p.current.SchoolByHand, p.laterImport != 0, cmp.Or(
			obstacle(p.usedSince, pb.KeptReason_KEPT_REASON_IN_USE),
			obstacle(schools[p.earlier.School].State == fitness.StateDeleted, pb.KeptReason_KEPT_REASON_CHANGED),
		),
	}) {
		// A school's own number goes with the school.
		p.restored.School, p.restored.SchoolSince, p.restored.SchoolByHand = p.earlier.School, p.earlier.SchoolSince, p.earlier.SchoolByHand
		if p.restored.LocalNo, p.restored.LocalNoSince = p.earlier.LocalNo, p.earlier.LocalNoSince; p.localNoTaken {
			p.restored.LocalNo = ""
			p.lines = append(p.lines, newLine(localNo.subject, p.current.ID, p.shownIdentity(), localNo.obstacle))
		}
	}
	return p.lines
}

// restores decides about one field, and adds its line.
func (p *studentPlan) restores(f studentField) bool {
	earlier, imported, current := f.text(&p.earlier), f.text(&p.imported), f.text(&p.current)
	isBack := current == earlier
	if earlier == imported || (isBack && !p.mayRepeat) {
		return false
	}
	// An import fills in a blank field even if the student's record is marked as corrected.
	f.byHand = f.byHand && (earlier != "" || current != imported)
	line := newLine(f.subject, p.current.ID, p.shownIdentity(), notKept)
	line.Before, line.Imported = textValue(earlier), textValue(imported)
	switch {
	case isBack:
	case p.current.MergedInto != 0:
		line.KeptReason = pb.KeptReason_KEPT_REASON_MERGED
	case p.current.School != p.imported.School:
		line.KeptReason, current = pb.KeptReason_KEPT_REASON_OTHER_SCHOOL, ""
	case p.leftClasses:
		line.KeptReason, current = pb.KeptReason_KEPT_REASON_CHANGED, ""
	case f.inLaterRow && !f.byHand:
		line.KeptReason, line.LaterJobId = pb.KeptReason_KEPT_REASON_LATER_IMPORT, p.laterImport
	case current != imported || f.byHand:
		line.KeptReason = pb.KeptReason_KEPT_REASON_CHANGED
	default:
		line.KeptReason = f.obstacle
	}
	if p.lines = append(p.lines, line); line.GetKeptReason() != notKept {
		line.Current = textValue(current)
		return false
	}
	p.restoredSubjects = append(p.restoredSubjects, f.subject)
	return !isBack
}

// shownIdentity is empty for a student who has since moved to a third school or another class, whose record the
// caller may not read.
func (p *studentPlan) shownIdentity() fitness.Identity {
	if p.leftClasses || p.current.School != p.imported.School && p.current.School != p.earlier.School {
		return fitness.Identity{}
	}
	return p.imported.Identity
}
