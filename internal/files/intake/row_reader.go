package intake

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// rowReader makes the second pass over one table.
type rowReader struct {
	file  *File
	table *table
	row   *Row
	// warned records which warnings have been given, for warnings that appear only once in a table.
	warned map[string]bool
}

func (r *rowReader) read(rec record) *Row {
	r.row = &Row{Sheet: r.table.sheet, Line: rec.number, table: r.table, cells: rec.cells}
	if rec.otherSchool && r.file.severalSchools {
		r.row.cells = nil
		r.row.addProblem(r.table.column(schoolField).locate(newProblem("OTHER_SCHOOL"), ""))
		return r.row
	}
	r.readSchool()
	r.readIdentity()
	r.readPlacement(rec.caption)
	r.checkEntry(rec.entry)
	if r.table.usesRoster {
		r.fillGaps()
	}
	r.row.nameStudentInProblems()
	r.readResults()
	r.checkLine(rec)
	return r.row
}

// addProblem adds p to the current row, located in column c. c may be nil. A nil p is ignored.
func (r *rowReader) addProblem(c *column, p *Problem) {
	if p != nil {
		r.row.addProblem(r.locate(c, p))
	}
}

func (r *rowReader) locate(c *column, p *Problem) *Problem {
	if c != nil {
		c.locate(p, problemValue(r.row.cells[c.keptIndex]))
	}
	return p
}

// problemValue formats a cell for Problem.Value.
func problemValue(cell sheet.Cell) string {
	if cell.Kind != sheet.Time || cell.Format == sheet.Date {
		return displayText(cell)
	}
	days, _ := strconv.ParseFloat(cell.Text, 64)
	seconds := int64(math.Round(days * 86400))
	return fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
}

func (r *rowReader) warnOnce(c *column, code string, params ...any) {
	if k := fmt.Sprint(code, params); !r.warned[k] {
		r.warned[k] = true
		r.addProblem(c, newWarning(code, params...))
	}
}

func (r *rowReader) reportConflict(c, earlier *column) {
	otherValue := excerpt(problemValue(r.row.cells[earlier.keptIndex]))
	r.addProblem(c, newProblem("CONFLICTING_COLUMNS", "other_column", sheet.ColumnName(earlier.index), "other_value", otherValue))
}

// readField parses every column of the given fields, and returns the value that the non-blank cells share. ok is false
// if a cell is invalid or two cells disagree.
func readField[T comparable](r *rowReader, read func(*column, sheet.Cell) (T, *Problem), fields ...field) (value T, ok bool) {
	var zero T
	var source *column
	ok = true
	for _, c := range r.table.keptColumns {
		if !c.isField(fields...) {
			continue
		}
		cell := r.row.cells[c.keptIndex]
		found, p := read(c, cell)
		if cell.Kind == sheet.Error && cell.Doubt != 0 {
			p = errorCellProblem(cell)
		}
		r.addProblem(c, p)
		switch {
		case p != nil && !p.Warning:
			ok = false
		case found == zero:
		case source == nil:
			value, source = found, c
		case found != value:
			r.reportConflict(c, source)
			ok = false
		}
	}
	return value, ok
}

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
	row.Name, _ = readField(r, func(_ *column, cell sheet.Cell) (string, *Problem) { return parseName(cell) }, nameField)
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

func (r *rowReader) readResults() {
	if r.table.hasAttempts {
		r.readLine()
		return
	}
	row := r.row
	hasSexAndGrade := r.file.std.Covers(row.Sex, row.Grade)
	sources := make([]*column, 0, len(r.table.keptColumns))
	row.Readings = make([]fitness.Reading, 0, len(r.table.keptColumns))
	for i, c := range r.table.keptColumns {
		if !c.isResultColumn() || (i+1 < len(r.table.keptColumns) && r.table.keptColumns[i+1].minutesColumn == c) {
			continue
		}
		reading, ok := r.readResult(c, hasSexAndGrade)
		if !ok {
			continue
		}
		if earlier := slices.IndexFunc(row.Readings, func(other fitness.Reading) bool { return other.Item == reading.Item }); earlier < 0 {
			row.Readings, sources = append(row.Readings, reading), append(sources, c)
		} else if row.Readings[earlier] != reading {
			r.reportConflict(c, sources[earlier])
		}
	}
}

// readResult parses one result cell. If the student has no valid sex and grade, it returns no result but still reports
// the cell's problems, so that the teacher can fix them all at once.
func (r *rowReader) readResult(c *column, hasSexAndGrade bool) (fitness.Reading, bool) {
	row, std := r.row, r.file.std
	cell := r.resultCell(c)
	status, isMark := parseStatusMark(cell)
	if (isMark && status == 0) || (!hasSexAndGrade && len(c.items) > 1) {
		return fitness.Reading{}, false
	}
	item := r.chooseItem(c)
	if item == nil {
		if !isMark {
			r.addProblem(c, newProblem("AMBIGUOUS_ITEM", "items", strings.Join(c.describe().Items, ", ")))
		}
		return fitness.Reading{}, false
	}
	reading := fitness.Reading{Item: item.ID, Status: status}
	if !isMark {
		var p *Problem
		reading.Status = fitness.Measured
		if reading.Value, p = c.parseValue(cell, item); p != nil && !p.Warning && !r.isOtherSexItem(item) {
			r.addProblem(c, p)
			return reading, false
		} else if p != nil && p.Warning {
			r.addProblem(c, p)
		}
	}
	switch {
	case !hasSexAndGrade:
	case r.isOtherSexItem(item):
		// Ignore a status mark, because teachers often write 免测 (exempt) across the whole row.
		if !isMark {
			r.addProblem(c, newProblem(fitness.ReasonWrongSex, "item", item.Code, "grade", row.Grade))
		}
		return reading, false
	case !isMark && item.Better != "" && !std.Scores(item, row.Sex, row.Grade):
		r.warnOnce(c, "NOT_SCORED", "item", item.Code, "grade", row.Grade)
	}
	return reading, hasSexAndGrade
}

// isOtherSexItem reports whether, in the student's grade, the item is scored only for the other sex.
func (r *rowReader) isOtherSexItem(item *fitness.Item) bool {
	std, row := r.file.std, r.row
	return std.Covers(row.Sex, row.Grade) && std.ForOtherSex(item, row.Sex, row.Grade)
}

// resultCell returns the current row's cell in column c. If the minutes have their own column, it joins the two cells.
func (r *rowReader) resultCell(c *column) sheet.Cell {
	cell := r.row.cells[c.keptIndex]
	if IsRun(c.items[0]) && cell.Kind == sheet.Time && cell.Text == "0" {
		return sheet.Cell{} // Excel stores 0:00, which means not tested, as this time.
	}
	if c.minutesColumn == nil {
		return cell
	}
	minutes := r.row.cells[c.minutesColumn.keptIndex]
	if status, isMark := parseStatusMark(minutes); status != 0 {
		return minutes
	} else if isMark {
		return cell
	}
	if minutes.Kind == sheet.Error {
		return minutes
	} else if cell.Kind == sheet.Error {
		return cell
	}
	// Either cell may show its own unit.
	minutes = sheet.TextCell(strings.TrimRight(displayText(minutes), "分钟'′"))
	if n, _ := plainNumber(minutes); n != math.Trunc(n) {
		// Fractional minutes are invalid. Return the text 3.5分, which the parser rejects, because the parser would
		// misread the joined text 3.5分0秒 as 3:05.
		return sheet.TextCell(displayText(minutes) + "分")
	}
	return sheet.TextCell(displayText(minutes) + "分" + cmp.Or(strings.TrimRight(displayText(cell), `秒钟"″`), "0") + "秒")
}

// chooseItem returns the column's item for the current student. If several items share the column, exactly one must be
// scored for the student's sex and grade, or chooseItem returns nil.
func (r *rowReader) chooseItem(c *column) *fitness.Item {
	if len(c.items) == 1 {
		return c.items[0]
	}
	var chosen *fitness.Item
	for _, item := range c.items {
		if r.file.std.Scores(item, r.row.Sex, r.row.Grade) {
			if chosen != nil {
				return nil
			}
			chosen = item
		}
	}
	return chosen
}

// parseValue parses a measurement and checks that it is valid for the item. The problem may be a warning.
func (c *column) parseValue(cell sheet.Cell, item *fitness.Item) (fitness.Hundredths, *Problem) {
	if c.scale.applies {
		var p *Problem
		if cell, p = c.applyScale(cell, item); p != nil {
			return 0, p
		}
	}
	switch {
	case cell.Kind == sheet.Error:
		return 0, errorCellProblem(cell)
	case isTimed(item):
		return c.parseDuration(cell, item)
	}
	value, p := c.parseQuantity(cell, item)
	if p == nil && item.Unit == "count" && value%100 != 0 {
		return 0, newProblem("NOT_WHOLE")
	}
	return value, p
}
