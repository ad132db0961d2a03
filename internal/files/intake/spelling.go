package intake

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// Spelling words headers and values for a workbook, so that this package reads them back exactly.
type Spelling struct {
	words   *vocabulary
	chinese bool
}

// NewSpelling returns the spelling of the national template, or an English one for a standard without Chinese names.
func NewSpelling(std *fitness.Standard) Spelling {
	return Spelling{newVocabulary(std), !slices.ContainsFunc(std.Items, func(item fitness.Item) bool { return item.NameZH == "" })}
}

// Pick returns the text in the spelling's language.
func (s Spelling) Pick(chinese, english string) string {
	if s.chinese {
		return chinese
	}
	return english
}

// Name returns an item's name, or its code if a header could not be told by that name.
func (s Spelling) Name(item *fitness.Item) string {
	name := s.Pick(cmp.Or(item.NameZH, item.Name), item.Name)
	if h := s.words.heading(name); name != quoted(name) || !slices.Equal(h.items, []*fitness.Item{item}) || h.units != nil {
		return item.Code
	}
	return name
}

// Grade returns the cell for a column headed 年级编号 or grade.
func (s Spelling) Grade(grade fitness.Grade) sheet.Cell {
	if s.chinese {
		return sheet.NumberCell(float64(GradeCode(grade)))
	}
	return sheet.NumberCell(float64(grade))
}

// Sex returns 1 or 2 as the national template has it, or M or F.
func (s Spelling) Sex(sex fitness.Sex) sheet.Cell {
	if s.chinese {
		return sheet.NumberCell(float64(sex))
	}
	return sheet.TextCell(sex.String())
}

// Reading returns the cell of a result, which is blank for none or a deleted one.
func (s Spelling) Reading(item *fitness.Item, r fitness.Reading) sheet.Cell {
	switch {
	case r.Status == fitness.Absent:
		return sheet.TextCell(s.Pick("缺考", "absent"))
	case r.Status == fitness.Exempt:
		return sheet.TextCell(s.Pick("免测", "exempt"))
	case r.Status != fitness.Measured:
		return sheet.Cell{}
	case IsRun(item) && r.Value >= 60_00:
		return sheet.TextCell(clock(r.Value))
	case IsRun(item) && r.Value > 0:
		return sheet.TextCell(r.Value.String() + s.Pick("秒", " s"))
	}
	return sheet.NumberCell(r.Value.Float())
}

// title returns a header that says all that was decided about a column, since a few of its rows could not.
func (s Spelling) title(c *column) string {
	if c.seatNumbers {
		return s.Pick("学号", "student id")
	}
	if c.field != "" {
		return s.fieldTitle(c.field)
	}
	var names []string
	for _, item := range c.items {
		names = append(names, s.Name(item))
	}
	unit := c.form()
	switch {
	case !c.holdsRuns():
	case c.minutes == nil && c.saysOnlyMinutes() && c.runTime == "":
		unit = "min"
	case c.runTime == Seconds:
		unit = "s"
	case c.runTime == MMSS:
		unit = "mmss"
	default:
		unit = ""
	}
	if unit == "" || unit == "count" {
		return strings.Join(names, "/")
	}
	return strings.Join(names, "/") + "(" + unit + ")"
}

func (s Spelling) fieldTitle(f field) string {
	titles := map[field][2]string{
		nationalNo: {"学籍号", "student_no"}, localNo: {"校内学号", "local_no"}, studentName: {"姓名", "name"}, sexField: {"性别", "sex"},
		gradeCode: {"年级编号", "grade code"}, gradeNumber: {"grade", "grade"}, gradeField: {"年级", "年级"}, classField: {"班级名称", "class"},
	}[f]
	return s.Pick(titles[0], titles[1])
}

// StudentTitles returns the headers of the cells that Student returns.
func (s Spelling) StudentTitles() []string {
	return []string{
		s.Pick(s.fieldTitle(gradeCode), s.fieldTitle(gradeNumber)), s.fieldTitle(classField),
		s.fieldTitle(nationalNo), s.fieldTitle(localNo), s.fieldTitle(studentName), s.fieldTitle(sexField),
	}
}

// Student returns a student's grade, class, two numbers, name and sex.
func (s Spelling) Student(id fitness.Identity, at fitness.Placement) []sheet.Cell {
	return []sheet.Cell{
		s.Grade(at.Grade), sheet.TextCell(at.Class),
		sheet.TextCell(id.NationalNo), sheet.TextCell(id.LocalNo), sheet.TextCell(id.Name), s.Sex(at.Sex),
	}
}
