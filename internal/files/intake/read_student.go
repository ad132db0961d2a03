package intake

import (
	"cmp"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

func (r *rowReader) readIdentity() {
	row := r.row
	var nationalOK, localOK bool
	row.NationalNo, nationalOK = readField(r, (*column).parseStudentNumber, nationalNoField)
	row.LocalNo, localOK = readField(r, func(c *column, cell sheet.Cell) (string, *Problem) {
		if c.hasSeatNumbers && row.NationalNo != "" {
			return "", nil
		}
		return c.parseStudentNumber(cell)
	}, localNoField)
	if row.Number() == "" && nationalOK && localOK {
		r.addProblem(r.table.column(nationalNoField, localNoField), newProblem("MISSING_NUMBER"))
	}
	row.Name, _ = readField(r, func(_ *column, cell sheet.Cell) (string, *Problem) { return parseName(blankIfEmptyLink(cell)) }, nameField)
}

// readPlacement sets the row's class, grade and sex.
func (r *rowReader) readPlacement(fromCaption caption) {
	row, t, opts := r.row, r.table, r.file.opts
	if c := t.column(classField); c == nil {
		row.Class = fromCaption.class
	} else {
		var p *Problem
		row.Class, p = parseName(row.cells[c.keptIndex])
		r.addProblem(c, p)
	}
	r.readGrade(fromCaption)

	sex, ok := readField(r, func(c *column, cell sheet.Cell) (fitness.Sex, *Problem) { return c.parseSex(valueText(cell)) }, sexField)
	if t.column(sexField) != nil {
		fromCaption.sex = 0
	}
	if ok {
		row.Sex = cmp.Or(sex, opts.Sex, fromCaption.sex)
	}
	if ok && row.Sex == 0 {
		r.addProblem(t.column(sexField), newProblem("MISSING_SEX"))
	}
	if fromFile := cmp.Or(sex, fromCaption.sex); ok && opts.Sex != 0 && fromFile != 0 && fromFile != opts.Sex {
		r.warnOnce(t.column(sexField), "OPTION_DIFFERS", "option", sexField, "used", row.Sex)
	}
	r.checkCovered()
}

func (r *rowReader) checkCovered() {
	if row := r.row; row.Sex != 0 && row.Grade != 0 && !r.file.std.Covers(row.Sex, row.Grade) {
		r.addProblem(r.table.gradeColumn(), newProblem("GRADE_NOT_COVERED", "standard", r.file.std.Ref, "grade", row.Grade, "sex", row.Sex))
	}
}

// readGrade sets the row's grade from the first source that has one: the grade column, the options, the class name, the
// caption.
func (r *rowReader) readGrade(fromCaption caption) {
	row, option, source := r.row, r.file.opts.Grade, r.table.gradeColumn()
	gradeFromName := r.file.gradeOfClass(row.Class)
	if r.table.column(classField) == nil {
		gradeFromName = fromCaption.grade
	}
	grade, ok := readField(r, func(c *column, cell sheet.Cell) (fitness.Grade, *Problem) {
		grade, p := c.parseGrade(valueText(cell), cmp.Or(option, gradeFromName, fromCaption.grade))
		// If the class is 初二(1)班 (junior year 2, grade 8), then 2 or 二年级 in the grade column is the year within
		// that stage.
		if c.field != gradeCodeField && grade != 0 && codeOfGrade(gradeFromName)%10 == int(grade) {
			return gradeFromName, p
		}
		return grade, p
	}, gradeCodeField, gradeNumberField, gradeField)
	if !ok {
		return
	}
	if source == nil {
		gradeFromName = cmp.Or(gradeFromName, fromCaption.grade)
	}
	year := cmp.Or(grade, gradeFromName)
	// Under a title that names a stage, such as a junior school, year 2 means that stage's second year: grade 8.
	if inStage := r.table.caption.stage.grade(int(year)); inStage > year && !r.table.hasGradeBeyondStage && (option == 0 || option == inStage) {
		r.warnOnce(source, "YEAR_OF_STAGE", "year", year, "used", inStage)
		grade = inStage
	}
	if row.Grade = cmp.Or(grade, option, gradeFromName); row.Grade == 0 {
		r.addProblem(source, newProblem("MISSING_GRADE"))
	}
	if fromFile := cmp.Or(grade, gradeFromName); option != 0 && fromFile != 0 && fromFile != option {
		r.warnOnce(source, "OPTION_DIFFERS", "option", gradeField, "used", row.Grade)
	}
}
