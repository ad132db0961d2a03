package store

import (
	"context"
	"errors"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

var studentsTable = newTable("students", 1, "id, national_no, local_no, name, school_id, school_since, erased")

const selectStudents = "SELECT id, COALESCE(national_no, ''), COALESCE(local_no, ''), name, school_id, school_since, erased FROM students"

func studentFields(s *fitness.Student) []any {
	return []any{&s.ID, &s.NationalNo, &s.LocalNo, &s.Name, &s.School, &s.SchoolSince, &s.Erased}
}

func studentRow(s *fitness.Student) []any {
	return []any{s.ID, nullIfEmpty(s.NationalNo), nullIfEmpty(s.LocalNo), s.Name, s.School, s.SchoolSince, s.Erased}
}

func translateDuplicateNumber(err error) error {
	if errors.Is(err, errDuplicate) {
		// The cause is left out, because the engine's message contains the student's number.
		return apperr.Errorf(apperr.Exists, "STUDENT_EXISTS", "another student already has that number")
	}
	return err
}

// AddStudents stores the students and fills in their ids. If any student's number is taken, it stores none of them.
func (c *Catalog) AddStudents(ctx context.Context, students []*fitness.Student) error {
	if len(students) == 0 {
		return nil
	}
	return translateDuplicateNumber(c.transact(ctx, func(ctx context.Context, tx session) error {
		first, err := nextIDs(ctx, tx, "students", len(students), fitness.MaxStudentID)
		if err != nil {
			return err
		}
		rows := make([][]any, len(students))
		for i, student := range students {
			student.ID = first + fitness.StudentID(i)
			rows[i] = studentRow(student)
		}
		return tx.insert(ctx, studentsTable, rows...)
	}))
}

// Student returns the student with that id, even if the student has been erased.
func (c *Catalog) Student(ctx context.Context, id fitness.StudentID) (fitness.Student, error) {
	return queryOne(ctx, c.read(), studentFields, notFound("STUDENT_NOT_FOUND", "there is no student %d", id), selectStudents+" WHERE id = ?", id)
}

// StudentsByID returns the students with these ids. It skips unknown ids.
func (c *Catalog) StudentsByID(ctx context.Context, ids []fitness.StudentID) ([]fitness.Student, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	return studentsWhere(ctx, c.read(), whereIn(c.read(), "id", ids), "")
}

// StudentsByNumber returns the students who have one of the national numbers, followed by the school's students who
// have one of the local numbers. A student who matches both appears twice.
func (c *Catalog) StudentsByNumber(ctx context.Context, school fitness.SchoolID, national, local []string) (students []fitness.Student, err error) {
	if len(national) > 0 {
		if students, err = studentsWhere(ctx, c.read(), whereIn(c.read(), "national_no", national), ""); err != nil {
			return nil, err
		}
	}
	if len(local) == 0 {
		return students, nil
	}
	more, err := studentsWhere(ctx, c.read(), whereIn(c.read(), "local_no", local).and("school_id = ?", school), "")
	return append(students, more...), err
}

func studentsWhere(ctx context.Context, s session, match *conditions, suffix string, args ...any) ([]fitness.Student, error) {
	return queryAll(ctx, s, studentFields, selectStudents+match.String()+suffix, match.argsWith(args...)...)
}

// Students returns up to limit students, in order of id and starting past after, that match the non-zero school and
// numbers of filter. It skips erased students.
func (c *Catalog) Students(ctx context.Context, filter fitness.Student, after fitness.StudentID, limit int) ([]fitness.Student, error) {
	page := where("id > ? AND NOT erased", after).
		andIf(filter.School != 0, "school_id = ?", filter.School).
		andIf(filter.NationalNo != "", "national_no = ?", fitness.NormalizeCode(filter.NationalNo)).
		andIf(filter.LocalNo != "", "local_no = ?", fitness.NormalizeCode(filter.LocalNo))
	return studentsWhere(ctx, c.read(), page, " ORDER BY id LIMIT ?", limit)
}

// ChangeStudents locks the students with these ids, applies change to each, and stores them in one transaction. It
// skips unknown ids.
func (c *Catalog) ChangeStudents(ctx context.Context, ids []fitness.StudentID, change func(*fitness.Student) error) (students []fitness.Student, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	err = c.transact(ctx, func(ctx context.Context, tx session) (err error) {
		if students, err = studentsWhere(ctx, tx, whereIn(tx, "id", ids), " ORDER BY id"+c.forUpdate); err != nil {
			return err
		}
		for i := range students {
			student, before := &students[i], students[i]
			if err := change(student); err != nil {
				return err
			}
			if *student == before {
				continue
			}
			// An upsert would be wrong here: if the new number is taken, MySQL would update the student who has it.
			err := tx.run(ctx, "UPDATE students SET national_no = ?, local_no = ?, name = ?, school_id = ?, school_since = ?, erased = ? WHERE id = ?",
				append(studentRow(student)[1:], student.ID)...)
			if err != nil {
				return err
			}
		}
		return nil
	})
	return students, translateDuplicateNumber(err)
}
