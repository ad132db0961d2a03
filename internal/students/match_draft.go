package students

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

// draftTable is the catalog's students as a dry run would have left them. It keeps the changes in memory, so a dry run
// and an import run the same code. The students that it adds have negative ids.
type draftTable struct {
	catalog      studentTable
	changed      map[fitness.StudentID]*fitness.Student
	byNationalNo map[string]*fitness.Student
	byLocalNo    map[schoolNumber]*fitness.Student
	lastID       fitness.StudentID
}

type schoolNumber struct {
	school fitness.SchoolID
	number string
}

func newDraftTable(catalog studentTable) *draftTable {
	return &draftTable{
		catalog: catalog, changed: map[fitness.StudentID]*fitness.Student{},
		byNationalNo: map[string]*fitness.Student{}, byLocalNo: map[schoolNumber]*fitness.Student{},
	}
}

func (d *draftTable) put(student fitness.Student) {
	if old := d.changed[student.ID]; old != nil {
		delete(d.byNationalNo, old.NationalNo)
		if key := (schoolNumber{old.School, old.LocalNo}); d.byLocalNo[key] == old { // in a swap, another student has it by now
			delete(d.byLocalNo, key)
		}
	}
	d.changed[student.ID] = &student
	d.byNationalNo[student.NationalNo], d.byLocalNo[schoolNumber{student.School, student.LocalNo}] = &student, &student
}

// overlay replaces the stored students that the dry run has changed with the drafts that are not nil.
func (d *draftTable) overlay(stored []fitness.Student, drafts []*fitness.Student) []fitness.Student {
	students := slices.DeleteFunc(stored, func(s fitness.Student) bool { return d.changed[s.ID] != nil })
	for _, draft := range drafts {
		if draft != nil {
			students = append(students, *draft)
		}
	}
	return students
}

func (d *draftTable) AddStudents(_ context.Context, students []*fitness.Student) error {
	for _, student := range students {
		d.lastID--
		student.ID = d.lastID
		d.put(*student)
	}
	return nil
}

func (d *draftTable) StudentsByID(ctx context.Context, ids []fitness.StudentID) ([]fitness.Student, error) {
	drafts := make([]*fitness.Student, len(ids))
	for i, id := range ids {
		drafts[i] = d.changed[id]
	}
	stored, err := d.catalog.StudentsByID(ctx, ids)
	return d.overlay(stored, drafts), err
}

func (d *draftTable) StudentsByNumber(ctx context.Context, school fitness.SchoolID, national, local []string) ([]fitness.Student, error) {
	drafts := make([]*fitness.Student, 0, len(national)+len(local))
	for _, number := range national {
		drafts = append(drafts, d.byNationalNo[number])
	}
	for _, number := range local {
		drafts = append(drafts, d.byLocalNo[schoolNumber{school, number}])
	}
	stored, err := d.catalog.StudentsByNumber(ctx, school, national, local)
	return d.overlay(stored, drafts), err
}

func (d *draftTable) ChangeStudents(ctx context.Context, ids []fitness.StudentID, change func(*fitness.Student) error) ([]fitness.Student, error) {
	students, err := d.StudentsByID(ctx, ids)
	for i := 0; i < len(students) && err == nil; i++ {
		if err = change(&students[i]); err == nil {
			d.put(students[i])
		}
	}
	return students, err
}
