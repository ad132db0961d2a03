package importer

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/files/roster"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/fitness/classname"
	"github.com/fitledger/fitledger/internal/students"
)

// ownClasses limits an upload to the classes that its sender teaches in one school. Nil means the whole school.
type ownClasses struct {
	classes []scope.Class
	// students are those whom the school's roster puts in the classes, and those who have no class yet.
	students map[fitness.StudentID]bool
	// classOf has the class of each student in the classes, by each of their numbers.
	classOf map[fitness.Identity]string
	// ofSchool has all the school's classes. A row that names one exactly means no other.
	ofSchool     map[scope.Class]bool
	academicYear int
}

// loadOwnClasses finds the sender's students in each school where the sender has only some classes.
func (j *importJob) loadOwnClasses(ctx context.Context) error {
	j.ownClasses = map[fitness.SchoolID]*ownClasses{}
	if j.limits == nil {
		return nil
	}
	for _, part := range j.limits.Parts {
		if len(part.Classes) == 0 {
			continue
		}
		campaigns, err := j.rosterCampaigns(ctx)
		if err != nil {
			return err
		}
		all, err := j.readRoster(ctx, part.School, campaigns, maxRosterStudents)
		if err != nil {
			return err
		}
		own := &ownClasses{classes: part.Classes, students: map[fitness.StudentID]bool{}, classOf: map[fitness.Identity]string{}}
		own.ofSchool, own.academicYear = map[scope.Class]bool{}, campaigns[0].Date.AcademicYear()
		for i := range all {
			own.ofSchool[scope.Class{Grade: all[i].Grade, Name: all[i].Class}] = true
		}
		withoutClass, err := j.studentsWithoutClass(ctx, part.School, all)
		if err != nil {
			return err
		}
		for _, id := range withoutClass {
			own.students[id] = true
		}
		for _, s := range own.filter(all) {
			own.students[s.ID] = true
			own.classOf[fitness.Identity{NationalNo: s.NationalNo}], own.classOf[fitness.Identity{LocalNo: s.LocalNo}] = s.Class, s.Class
		}
		delete(own.classOf, fitness.Identity{})
		j.ownClasses[part.School] = own
	}
	return nil
}

// studentsWithoutClass asks the ledger about the students whom the roster does not place, because it has only recent campaigns.
func (j *importJob) studentsWithoutClass(ctx context.Context, school fitness.SchoolID, all []roster.Student) ([]fitness.StudentID, error) {
	var unplaced []fitness.Student
	for i := range all {
		if all[i].Grade == 0 {
			unplaced = append(unplaced, fitness.Student{ID: all[i].ID, School: school})
		}
	}
	return j.ledger.StudentsWithoutClass(ctx, unplaced)
}

func (o *ownClasses) has(grade fitness.Grade, name string) bool {
	return o == nil || slices.Contains(o.classes, scope.Class{Grade: grade, Name: name})
}

func (o *ownClasses) filter(all []roster.Student) []roster.Student {
	return slices.DeleteFunc(all, func(s roster.Student) bool { return !o.has(s.Grade, s.Class) })
}

// rows returns the file's rows as the plans change them, with those of classes that the sender does not teach rejected.
func (j *importJob) rows() iter.Seq2[*intake.Row, error] {
	return func(yield func(*intake.Row, error) bool) {
		position := 0
		for row, err := range j.file.Rows() {
			if planned, ok := j.plannedRows[position]; ok && err == nil {
				planned.applyTo(row)
			}
			position++
			// A leaver's row need not give a class, and the plan lets it reach only the sender's students.
			if err == nil && len(j.ownClasses) > 0 && row.Status != fitness.HasLeft {
				j.ownClasses[cmp.Or(row.School, j.run.Job.School)].checkRow(row)
			}
			if !yield(row, err) {
				return
			}
		}
	}
}

// checkRow gives a row without a class its student's class, or else the sender's only class in its grade. It rejects the
// row if it is then in another class.
func (o *ownClasses) checkRow(row *intake.Row) {
	if o == nil {
		return
	}
	row.Class = o.spell(scope.Class{Grade: row.Grade, Name: row.Class})
	possible := slices.DeleteFunc(slices.Clone(o.classes), func(c scope.Class) bool {
		return c.Grade != cmp.Or(row.Grade, c.Grade) || c.Name != cmp.Or(row.Class, c.Name)
	})
	if row.Rejected() && len(possible) > 0 {
		return
	}
	row.Class = cmp.Or(row.Class, o.classOf[fitness.Identity{NationalNo: row.NationalNo}], o.classOf[fitness.Identity{LocalNo: row.LocalNo}])
	if row.Class == "" && len(possible) == 1 {
		row.Class = possible[0].Name
	}
	if !o.has(row.Grade, row.Class) {
		row.Reject(students.ErrNotInOwnClasses.Reason, students.ErrNotInOwnClasses.Message, nil)
	}
}

// spell returns the name of the sender's class, if exactly one can be meant, and otherwise the name as it was written.
func (o *ownClasses) spell(written scope.Class) string {
	if o.ofSchool[written] || o.has(written.Grade, written.Name) {
		return written.Name
	}
	meant := slices.DeleteFunc(slices.Clone(o.classes), func(c scope.Class) bool {
		return c.Grade != cmp.Or(written.Grade, c.Grade) || !classname.Means(written.Name, c.Grade, c.Name, o.academicYear)
	})
	if len(meant) != 1 {
		return written.Name
	}
	return meant[0].Name
}

// otherClassProblem returns the only problem that is listed for a row of another class. It has nothing from the row.
func otherClassProblem(row *intake.Row) (_ intake.Problem, isOtherClass bool) {
	i := slices.IndexFunc(row.Problems, func(p intake.Problem) bool { return p.Code == students.ErrNotInOwnClasses.Reason })
	if i < 0 {
		return intake.Problem{}, false
	}
	return intake.Problem{Code: row.Problems[i].Code, Message: row.Problems[i].Message, Sheet: row.Sheet, Row: row.Line}, true
}
