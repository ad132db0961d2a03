package people

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/access/accounts"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

var (
	roundedNumber  = regexp.MustCompile(`^\s*\d(\.\d+)?[eE]\+\d+\s*$`)
	classSeparator = regexp.MustCompile(`[,;，；、\r\n]+`)
	gradeAndClass  = regexp.MustCompile(`^([^:：]+)[:：](.*)$`)
)

// A resolver turns lines into invitees. It finds only the schools and students whose people the caller manages.
type resolver struct {
	catalog Catalog
	caller  scope.Scope
	opts    Options
	byCode  map[string]fitness.SchoolID
	byName  map[string][]fitness.SchoolID
}

func newResolver(ctx context.Context, catalog Catalog, caller scope.Scope, opts Options) (*resolver, error) {
	if only, err := caller.SchoolFilter(scope.ManagePeople, opts.School); err == nil {
		opts.School = only
	} else if opts.School != 0 {
		return nil, err
	}
	r := &resolver{catalog, caller, opts, map[string]fitness.SchoolID{}, map[string][]fitness.SchoolID{}}
	var filter fitness.School
	if reach, err := caller.Reach(scope.ManagePeople, 0); err == nil && len(reach.Schools) == 1 {
		filter.ID = reach.Schools[0]
	}
	schools, err := catalog.Schools(ctx, filter, 0, math.MaxInt32)
	for _, school := range schools {
		if r.manages(school.ID) {
			name := fitness.NormalizeNumber(school.Name)
			r.byCode[school.Code], r.byName[name] = school.ID, append(r.byName[name], school.ID)
		}
	}
	return r, err
}

func (r *resolver) manages(school fitness.SchoolID) bool {
	return r.caller.Check(scope.ManagePeople, scope.Owner{School: school}) == nil
}

func (r *resolver) invitee(ctx context.Context, l *line) (accounts.Invitee, error) {
	invitee := accounts.Invitee{Login: l.text(loginField), Name: l.text(nameField)}
	if l.Hidden || l.cell(loginField).Struck || l.cell(nameField).Struck {
		return invitee, apperr.Errorf(apperr.Invalid, "ROW_HIDDEN_OR_STRUCK", "the row is hidden or struck through; show it or delete it")
	}
	var err error
	invitee.Grant, err = r.grant(ctx, l)
	return invitee, apperr.First(l.err, err)
}

// grant reads the columns that the line's role uses. A limit that the role cannot take is passed on and refused, wherever
// dropping it would give more than the row says.
func (r *resolver) grant(ctx context.Context, l *line) (g scope.Grant, err error) {
	switch text := l.text(roleField); {
	case text != "":
		g.Role, err = parseRole(text)
	case r.opts.Role != "":
		g.Role = r.opts.Role
	case l.ofGuardians:
		g.Role = scope.Guardian
	default:
		err = apperr.InvalidField("role", "is required")
	}
	if err != nil {
		return g, err
	}
	school, schoolErr := r.school(l.text(schoolField))
	switch {
	case g.Role.IsForStudent() && schoolErr == nil:
		g.Student, err = r.student(ctx, l, cmp.Or(school, r.opts.School))
	case g.Role.NeedsSchool():
		g.School = cmp.Or(school, r.opts.School)
		g.Classes, err = parseClasses(l.text(gradeField), l.text(classesField))
	default:
		g.Region, g.School = l.text(regionField), school
	}
	return g, apperr.First(schoolErr, err)
}

// school finds a school by its code or its name. It returns 0 for blank text.
func (r *resolver) school(text string) (fitness.SchoolID, error) {
	if id, found := r.byCode[fitness.NormalizeCode(text)]; found || text == "" {
		return id, nil
	}
	switch ids := r.byName[fitness.NormalizeNumber(text)]; len(ids) {
	case 0:
		return 0, apperr.Errorf(apperr.NotFound, "SCHOOL_NOT_FOUND", "no school in your scope has the code or the name %q", text)
	case 1:
		return ids[0], nil
	}
	return 0, apperr.Errorf(apperr.Invalid, "SCHOOL_AMBIGUOUS", "several schools have the name %q; give the school's code", text)
}

// student finds a student by their national number, or by their number in the school.
func (r *resolver) student(ctx context.Context, l *line, school fitness.SchoolID) (fitness.StudentID, error) {
	number := []string{fitness.NormalizeNumber(l.text(studentNoField))}
	if number[0] == "" {
		return 0, apperr.InvalidField("student_no", "is required")
	}
	students, err := r.catalog.StudentsByNumber(ctx, school, number, number)
	if err != nil {
		return 0, err
	}
	students = slices.Compact(slices.DeleteFunc(students, func(s fitness.Student) bool { return !r.manages(s.School) || school != 0 && s.School != school }))
	switch name := l.text(studentNameField); {
	case len(students) == 0:
		return 0, apperr.Errorf(apperr.NotFound, "STUDENT_NOT_FOUND", "no student in your scope has the number %q", number[0])
	case len(students) > 1:
		return 0, apperr.Errorf(apperr.Invalid, "STUDENT_AMBIGUOUS", "two students have the number %q; give their other number", number[0])
	case name != "" && students[0].Name != "" && keyOf(name) != keyOf(students[0].Name):
		return 0, apperr.Errorf(apperr.Invalid, "STUDENT_NAME_DIFFERS", "the student with the number %q has another name", number[0])
	}
	return students[0].ID, nil
}

// parseClasses reads a list of classes. A class's grade comes from before a colon, from the grade column, or from its name.
func parseClasses(gradeText, list string) (classes []scope.Class, err error) {
	for _, name := range classSeparator.Split(list, -1) {
		if name = strings.TrimSpace(name); name == "" {
			continue
		}
		grade := gradeText
		if parts := gradeAndClass.FindStringSubmatch(name); parts != nil {
			grade, name = parts[1], parts[2]
		} else if grade == "" && strings.Trim(fitness.FoldToASCII(name), "0123456789") != "" {
			grade = name
		}
		class := scope.Class{Name: name}
		if class.Grade, err = intake.ParseGrade(grade); err != nil {
			return nil, apperr.InvalidField("classes", "must each have a grade from 1 to %d", fitness.MaxGrade)
		}
		classes = append(classes, class)
	}
	if gradeText != "" && len(classes) == 0 {
		return nil, apperr.InvalidField("classes", "are required with a grade; leave both blank for the whole school")
	}
	return classes, nil
}
