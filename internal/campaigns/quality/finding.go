package quality

import (
	"cmp"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
)

// The rules' codes. Clients rely on them.
const (
	ImplausibleValue    = "IMPLAUSIBLE_VALUE"
	ShorterThanLastYear = "SHORTER_THAN_LAST_YEAR"
	IdenticalValues     = "IDENTICAL_VALUES"
	BunchedAbovePass    = "BUNCHED_ABOVE_PASS" //nolint:gosec // a pass mark, not a password
	CopiedFromLastYear  = "COPIED_FROM_LAST_YEAR"
	SchoolTooLarge      = "SCHOOL_TOO_LARGE"
)

// ruleOrder is the order of a list. The rules that put a whole class in doubt come first.
var ruleOrder = []string{SchoolTooLarge, IdenticalValues, CopiedFromLastYear, BunchedAbovePass, ImplausibleValue, ShorterThanLastYear}

const (
	// minGroup is how many students of a class make one finding instead of one each. So many share a cause, such as a unit.
	minGroup = 5
	// maxListed is how many of a finding's students, and of its classes, are listed.
	maxListed = 100
)

type finding struct {
	rule    string
	message string
	params  map[string]string
	// items are in the standard's order, and students by class and number.
	items    []*fitness.Item
	students []*student
}

// check applies every rule to a school's students, and returns the findings in the order of their positions.
func check(std *fitness.Standard, students []*student) []finding {
	s, classes := newStandard(std), splitByClass(students)
	findings := slices.Concat(findIdentical(s, classes), findBunched(s, classes))
	for _, class := range classes {
		findings = append(findings, slices.Concat(findImplausible(s, class), findShorter(s, class), findCopied(s, class))...)
	}
	slices.SortStableFunc(findings, func(a, b finding) int { return a.position().compare(b.position()) })
	return findings
}

// groupOrSplit returns one finding for many students of a class, or one for each of a few.
func groupOrSplit(students []*student, group func() finding, single func(*student) finding) (findings []finding) {
	if len(students) >= minGroup {
		f := group()
		f.students = students
		return []finding{f}
	}
	for _, s := range students {
		f := single(s)
		f.students = []*student{s}
		findings = append(findings, f)
	}
	return findings
}

// Position is a finding's place in a list. Page tokens contain it, so it has no name or number of a student.
type Position struct {
	Rule    string            `json:"rule"`
	Grade   fitness.Grade     `json:"grade"`
	Class   string            `json:"class"`
	Student fitness.StudentID `json:"student"`
	Item    fitness.ItemID    `json:"item"`
}

// position is unique, because no rule puts a student's item in two findings.
func (f *finding) position() Position {
	if len(f.students) == 0 {
		return Position{Rule: f.rule}
	}
	first := f.students[0]
	return Position{f.rule, first.class.Grade, first.class.Name, first.id, f.items[0].ID}
}

// compare puts the zero Position before every finding's.
func (p Position) compare(other Position) int {
	return cmp.Or(
		cmp.Compare(slices.Index(ruleOrder, p.Rule), slices.Index(ruleOrder, other.Rule)),
		cmp.Compare(p.Grade, other.Grade), cmp.Compare(p.Class, other.Class),
		cmp.Compare(p.Student, other.Student), cmp.Compare(p.Item, other.Item))
}

func (f *finding) classes() (classes []scope.Class) {
	for _, s := range f.students {
		classes = append(classes, s.class)
	}
	return slices.Compact(classes)
}

func (f *finding) proto(school fitness.School) *pb.Finding {
	message := &pb.Finding{
		Rule: f.rule, Params: f.params, Message: f.message,
		SchoolId: int32(school.ID), SchoolCode: school.Code, StudentCount: int32(len(f.students)),
	}
	for _, item := range f.items {
		message.Items = append(message.Items, item.Code)
	}
	classes := f.classes()
	for _, class := range classes[:min(len(classes), maxListed)] {
		message.Classes = append(message.Classes, &pb.FindingClass{Grade: int32(class.Grade), ClassName: class.Name})
	}
	for _, s := range f.students[:min(len(f.students), maxListed)] {
		message.Students = append(message.Students, &pb.FindingStudent{
			StudentId: int32(s.id), NationalNo: s.NationalNo, LocalNo: s.LocalNo, Name: s.Name,
			Grade: int32(s.class.Grade), ClassName: s.class.Name, Values: f.valuesOf(s),
		})
	}
	return message
}

func (f *finding) valuesOf(s *student) (values []*pb.FindingValue) {
	showsLastYear := (f.rule == ShorterThanLastYear || f.rule == CopiedFromLastYear) && !s.hideLastYear
	for _, item := range f.items {
		v := s.value(item)
		if v == nil {
			continue
		}
		message := &pb.FindingValue{Item: item.Code, Value: v.now.Float()}
		if f.rule == BunchedAbovePass {
			message.Value = v.first.Float()
		}
		if showsLastYear && v.hasLastYear {
			message.LastYearValue = new(v.lastYear.Float())
		}
		values = append(values, message)
	}
	return values
}
