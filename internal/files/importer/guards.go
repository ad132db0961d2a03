package importer

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/students"
)

// The guards refuse a row whose number probably matched the wrong student. prepareGuards does the reading, and checkRow
// decides inside the edit, where it sees the locked scorecard.

const (
	reasonMistyped   = "NUMBER_MISTYPED"
	reasonOtherClass = "NUMBER_IN_OTHER_CLASS"

	// maxSeatDigits is the most digits in a local number that may be a seat number, which is unique only within a
	// class.
	maxSeatDigits = 2
)

// rowEvidence is what the guards know about a row, apart from its scorecard.
type rowEvidence struct {
	// nameOwner is another student of the school who has the row's name, if the matched student does not.
	nameOwner *fitness.Student
	// lastSex is the student's sex in their latest campaign. It is read only if the name differs.
	lastSex fitness.Sex
	// class is set if the row was matched by its local number alone.
	class *classNumbers
}

// classNumbers counts, for one class in a batch, the rows whose local number belongs to a known student. sameName
// counts those that also have that student's name, and otherName counts the rest.
type classNumbers struct{ sameName, otherName int }

func (u *schoolUpload) prepareGuards(ctx context.Context, b *matchedBatch, rows []matchedRow) error {
	classes := map[class]*classNumbers{}
	classOf := func(row *matchedRow) *classNumbers {
		key := class{row.Grade, row.Class}
		if classes[key] == nil {
			classes[key] = &classNumbers{}
		}
		return classes[key]
	}
	for i := range rows {
		switch row := &rows[i]; {
		case row.student.Err != nil:
			if row.NationalNo == "" && apperr.ReasonOf(row.student.Err) == students.ReasonNumberTaken {
				classOf(row).otherName++
			}
		case row.student.New:
			row.duplicateOf = u.matcher.LikelyDuplicateOf(row.student)
		case row.student.ByLocalNo:
			row.evidence.class = classOf(row)
			row.evidence.class.sameName++
		case row.student.OtherName:
			row.evidence.nameOwner = u.matcher.OwnerOfName(row.student, row.Name)
			latest, err := u.ledger.History(ctx, b.Scope, ledger.HistoryQuery{Student: row.student.ID, Limit: 1})
			if err != nil {
				return err
			}
			if len(latest) > 0 {
				row.evidence.lastSex = latest[0].Sex
			}
		}
	}
	return nil
}

func (b *matchedBatch) checkRow(row *matchedRow, card *fitness.Scorecard) error {
	sex := row.evidence.lastSex
	if card.Live() {
		sex = card.Sex
	}
	switch {
	case card.Live() && card.School == b.School.ID && !b.ownClasses.has(card.Grade, card.Class):
		return students.ErrNotInOwnClasses // the student changed class after the roster was read
	case row.looksMistyped(sex):
		return row.mistypedError()
	case card.Live() && card.School != b.School.ID:
		return heldError{card.School}
	case row.evidence.class != nil && row.evidence.class.meansOtherStudent(row, card):
		return refusalf(reasonOtherClass, map[string]string{"number": row.LocalNo, "name": row.Name},
			"number %s belongs to a %q in another class; if this is another student, put the class before each number, and if not, change their class by hand",
			row.LocalNo, row.Name)
	}
	return nil
}

// looksMistyped reports whether the row has another student's name, or differs from its student in name and does not
// give their sex.
func (r *matchedRow) looksMistyped(studentSex fitness.Sex) bool {
	sexFromRoster := r.roster != nil && r.roster.Given.Sex == 0
	return r.evidence.nameOwner != nil || (r.student.OtherName && (sexFromRoster || (studentSex != 0 && studentSex != r.Sex)))
}

func (r *matchedRow) mistypedError() error {
	params := map[string]string{"number": r.Number(), "name": r.Name, "owner_name": r.student.Name}
	if r.evidence.nameOwner == nil {
		return refusalf(reasonMistyped, params, "number %s belongs to %q, and not to %q; check the number", r.Number(), r.student.Name, r.Name)
	}
	params["name_number"] = r.evidence.nameOwner.Number()
	return refusalf(reasonMistyped, params,
		"number %s belongs to %q, and %q has number %s; check the number", r.Number(), r.student.Name, r.Name, params["name_number"])
}

// meansOtherStudent reports whether a row probably shares its number and its name with a student of another class.
func (c *classNumbers) meansOtherStudent(row *matchedRow, card *fitness.Scorecard) bool {
	if !card.Live() {
		return c.otherName > c.sameName
	}
	otherClass := row.Class != "" && card.Class != "" && classKey(row.Class) != classKey(card.Class)
	if !otherClass && row.Grade == card.Grade {
		return false
	}
	// If the row's classmates match too, the numbers are unique in the whole school, and the student has changed class.
	return c.otherName >= c.sameName || (otherClass && c.sameName == 1 && len(strings.TrimLeft(row.LocalNo, "0")) <= maxSeatDigits)
}

func refusalf(reason string, params map[string]string, format string, args ...any) error {
	err := apperr.Errorf(apperr.Precondition, reason, format, args...)
	err.Metadata = params
	return err
}

// heldError says that another school has the scorecard. An edit cannot read the catalog, so nameHolder completes it.
type heldError struct{ school fitness.SchoolID }

func (heldError) Error() string {
	return "another school holds this student's scorecard in this campaign"
}

// nameHolder turns a heldError into a refusal that names the school. It returns any other refusal as it is.
func (u *schoolUpload) nameHolder(ctx context.Context, refused error, student *students.Match) (named, err error) {
	held, ok := errors.AsType[heldError](refused)
	if !ok {
		return refused, nil
	}
	school, err := u.schoolByID(ctx, held.school)
	return refusalf(fitness.ReasonOtherSchool, map[string]string{
		"school_code": school.Code, "school_name": school.Name, "student_id": strconv.Itoa(int(student.ID)), "national_no": student.NationalNo,
	}, "%s: %s; to take the student over, request a transfer", held.Error(), schoolLabel(school)), err
}

func schoolLabel(school fitness.School) string {
	if fitness.NormalizeCode(school.Name) == school.Code {
		return school.Code
	}
	return school.Code + " (" + school.Name + ")"
}
