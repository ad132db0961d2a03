package ledger

import (
	"cmp"
	"context"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Reasons for which a row of a file names no student that it may write to.
const (
	ReasonNumberTaken  = "NUMBER_OF_OTHER_STUDENT"
	ReasonListedTwice  = "STUDENT_LISTED_TWICE"
	maxResolveAttempts = 5
)

var (
	errNumberTaken = apperr.Errorf(apperr.Precondition, ReasonNumberTaken,
		"this number belongs to a student with another name; check the number, or correct that student's name first")
	errListedTwice = apperr.Errorf(apperr.Invalid, ReasonListedTwice, "an earlier row names the same student, and stands")
)

// Resolved is the student that a row of a file names.
type Resolved struct {
	// Student is as the catalog has them. The id is 0 for a new one that was not created.
	fitness.Student
	// New is set for a student that the catalog did not have.
	New bool
	Err error
}

// ResolveStudents finds the students that normalized identities name in a school, and
// with create adds those that are missing. since is the date of the campaign that lists them.
func (l *Ledger) ResolveStudents(
	ctx context.Context, school fitness.SchoolID, since fitness.Date, identities []fitness.Identity, create bool,
) ([]*Resolved, error) {
	var national, local []string
	for _, identity := range identities {
		if identity.NationalNo != "" {
			national = append(national, identity.NationalNo)
		}
		if identity.LocalNo != "" {
			local = append(local, identity.LocalNo)
		}
	}
	for attempt := 1; ; attempt++ {
		known, err := l.catalog.StudentsByNumber(ctx, school, national, local)
		if err != nil {
			return nil, err
		}
		r := newRegister(school, since, known)
		resolved := make([]*Resolved, len(identities))
		for i, identity := range identities {
			resolved[i] = r.resolve(identity)
		}
		if !create {
			return resolved, nil
		}
		// A number is taken if another upload has just added the student, whom the next attempt finds.
		if err := l.catalog.AddStudents(ctx, r.added); !apperr.IsKind(err, apperr.Exists) || attempt == maxResolveAttempts {
			return resolved, err
		}
	}
}

// register is the students that some rows might name, by number. Rows that name one student share one Resolved.
type register struct {
	school          fitness.SchoolID
	since           fitness.Date
	national, local map[string]*Resolved
	added           []*fitness.Student
}

func newRegister(school fitness.SchoolID, since fitness.Date, known []fitness.Student) *register {
	r := &register{school: school, since: since, national: map[string]*Resolved{}, local: map[string]*Resolved{}}
	for _, student := range known {
		if r.national[student.NationalNo] == nil {
			r.index(&Resolved{Student: student})
		}
	}
	return r
}

func (r *register) index(student *Resolved) {
	if student.NationalNo != "" {
		r.national[student.NationalNo] = student
	}
	if student.LocalNo != "" && student.School == r.school {
		r.local[student.LocalNo] = student
	}
}

func (r *register) resolve(row fitness.Identity) *Resolved {
	if student := r.national[row.NationalNo]; student != nil {
		// A school may correct its own student's name. Under another school's, a strange name means a mistyped number.
		if student.School != r.school && !sameName(student.Name, row.Name) {
			return &Resolved{Err: errNumberTaken}
		}
		return student
	}
	if holder := r.local[row.LocalNo]; holder != nil {
		// Many schools count from 1 in each class, so a school's own number alone proves little.
		if sameName(holder.Name, row.Name) && (row.NationalNo == "" || holder.NationalNo == "") {
			return holder
		}
		if row.NationalNo == "" {
			return &Resolved{Err: errNumberTaken}
		}
		row.LocalNo = ""
	}
	student := &Resolved{Student: fitness.Student{Identity: row, School: r.school, SchoolSince: r.since}, New: true}
	r.index(student)
	r.added = append(r.added, &student.Student)
	return student
}

// sameName ignores case, and the spaces that line up two-character names. A missing name matches any.
func sameName(a, b string) bool {
	squeeze := func(name string) string { return strings.Join(strings.Fields(name), "") }
	return a == "" || b == "" || strings.EqualFold(squeeze(a), squeeze(b))
}

// learn updates a student from a row that a school has written for a campaign on that date.
// A newer campaign at another school is a transfer, unless the row shows no more than that the school knows the number.
func learn(student *fitness.Student, row fitness.Identity, school fitness.SchoolID, date fitness.Date) {
	if student.Erased {
		return
	}
	if student.School != school && date > student.SchoolSince && (row.Name != "" || student.Name == "") {
		student.School, student.SchoolSince, student.LocalNo = school, date, ""
	}
	if student.School == school {
		student.NationalNo, student.Name = cmp.Or(student.NationalNo, row.NationalNo), cmp.Or(row.Name, student.Name)
		student.LocalNo = cmp.Or(row.LocalNo, student.LocalNo)
	}
}

// learnStudents applies learn in the catalog. A school's own number that another student has is left out.
func (l *Ledger) learnStudents(ctx context.Context, rows map[fitness.StudentID]fitness.Identity, school fitness.SchoolID, date fitness.Date) error {
	var ids []fitness.StudentID
	var local []string
	for id, row := range rows {
		ids = append(ids, id)
		if row.LocalNo != "" {
			local = append(local, row.LocalNo)
		}
	}
	holders, err := l.catalog.StudentsByNumber(ctx, school, nil, local)
	if err != nil {
		return err
	}
	taken := map[string]bool{}
	for _, holder := range holders {
		taken[holder.LocalNo] = true
	}
	for id, row := range rows {
		if taken[row.LocalNo] {
			row.LocalNo = ""
		}
		rows[id], taken[row.LocalNo] = row, true
	}
	_, err = l.catalog.ChangeStudents(ctx, ids, func(student *fitness.Student) error {
		learn(student, rows[student.ID], school, date)
		return nil
	})
	if apperr.IsKind(err, apperr.Exists) {
		return nil // a number was taken meanwhile; the results are in, and the next upload tries again
	}
	return err
}
