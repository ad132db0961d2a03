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
	// warned holds the warnings that are given once for a table, not for every row.
	warned map[string]bool
}

func (r *rowReader) read(rec record) *Row {
	r.row = &Row{Sheet: r.table.sheet, Line: rec.number, table: r.table, cells: rec.cells}
	if rec.otherSchool && r.file.severalSchools {
		r.row.cells = nil
		r.row.report(r.table.column(schoolField).at(problem("OTHER_SCHOOL"), ""))
		return r.row
	}
	r.identify()
	r.place(rec.caption)
	r.measure()
	r.checkLine(rec)
	return r.row
}

// fault reports a problem, if there is one, in a column, if there is one.
func (r *rowReader) fault(c *column, p *Problem) {
	if p == nil {
		return
	}
	if c != nil {
		c.at(p, shown(r.row.cells[c.slot]))
	}
	r.row.report(p)
}

// shown returns a cell's value as a problem repeats it.
func shown(cell sheet.Cell) string {
	if cell.Kind != sheet.Time || cell.Format == sheet.Date {
		return label(cell)
	}
	days, _ := strconv.ParseFloat(cell.Text, 64)
	seconds := int64(math.Round(days * 86400))
	return fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
}

func (r *rowReader) warnOnce(c *column, code string, params ...any) {
	if k := fmt.Sprint(code, params); !r.warned[k] {
		r.warned[k] = true
		r.fault(c, warning(code, params...))
	}
}

func (r *rowReader) conflict(c, earlier *column) {
	r.fault(c, problem("CONFLICTING_COLUMNS", "other_column", sheet.ColumnName(earlier.index), "other_value", quoted(shown(r.row.cells[earlier.slot]))))
}

// agreed reads every column of a field, and returns the value that those which are filled agree on.
// It is not ok when one of them was faulty.
func agreed[T comparable](r *rowReader, read func(*column, sheet.Cell) (T, *Problem), fields ...field) (value T, ok bool) {
	var zero T
	var source *column
	ok = true
	for _, c := range r.table.kept {
		if !c.holds(fields...) {
			continue
		}
		found, p := read(c, r.row.cells[c.slot])
		r.fault(c, p)
		switch {
		case p != nil && !p.Warning:
			ok = false
		case found == zero:
		case source == nil:
			value, source = found, c
		case found != value:
			r.conflict(c, source)
			ok = false
		}
	}
	return value, ok
}

func (r *rowReader) identify() {
	row := r.row
	var nationalOK, localOK bool
	row.NationalNo, nationalOK = agreed(r, (*column).studentNumber, nationalNo)
	row.LocalNo, localOK = agreed(r, func(c *column, cell sheet.Cell) (string, *Problem) {
		if c.seatNumbers && row.NationalNo != "" {
			return "", nil
		}
		return c.studentNumber(cell)
	}, localNo)
	if row.Number() == "" && nationalOK && localOK {
		r.fault(r.table.column(nationalNo, localNo), problem("MISSING_NUMBER"))
	}
	row.Name, _ = agreed(r, func(_ *column, cell sheet.Cell) (string, *Problem) { return nameText(cell) }, studentName)
}

func (r *rowReader) place(said caption) {
	row, t, opts := r.row, r.table, r.file.opts
	if c := t.column(classField); c == nil {
		row.Class = said.class
	} else {
		var p *Problem
		row.Class, p = nameText(row.cells[c.slot])
		r.fault(c, p)
	}
	r.placeGrade(said)

	sex, ok := agreed(r, func(c *column, cell sheet.Cell) (fitness.Sex, *Problem) { return c.sex(valueText(cell)) }, sexField)
	if t.column(sexField) != nil {
		said.sex = 0
	}
	if ok {
		row.Sex = cmp.Or(sex, opts.Sex, said.sex)
	}
	if ok && row.Sex == 0 {
		r.fault(t.column(sexField), problem("MISSING_SEX"))
	}
	if stated := cmp.Or(sex, said.sex); ok && opts.Sex != 0 && stated != 0 && stated != opts.Sex {
		r.warnOnce(t.column(sexField), "OPTION_DIFFERS", "option", sexField, "used", row.Sex)
	}
	if row.Sex != 0 && row.Grade != 0 && !r.file.std.Covers(row.Sex, row.Grade) {
		r.fault(t.gradeColumn(), problem("GRADE_NOT_COVERED", "standard", r.file.std.Ref, "grade", row.Grade, "sex", row.Sex))
	}
}

// placeGrade takes the grade from its column, the option, the class name or the caption, in that order.
func (r *rowReader) placeGrade(said caption) {
	row, option, source := r.row, r.file.opts.Grade, r.table.gradeColumn()
	named := r.file.gradeOfClass(row.Class)
	if r.table.column(classField) == nil {
		named = said.grade
	}
	grade, ok := agreed(r, func(c *column, cell sheet.Cell) (fitness.Grade, *Problem) {
		grade, p := c.grade(valueText(cell), cmp.Or(option, named, said.grade))
		// The 2 or 二年级 of a class named 初二(1)班 counts from the start of its stage.
		if c.field != gradeCode && grade != 0 && GradeCode(named)%10 == int(grade) {
			return named, p
		}
		return grade, p
	}, gradeCode, gradeNumber, gradeField)
	if !ok {
		return
	}
	if source == nil {
		named = cmp.Or(named, said.grade)
	}
	year := cmp.Or(grade, named)
	if inStage := r.table.caption.stage.grade(int(year)); inStage > year && !r.table.beyondStage && (option == 0 || option == inStage) {
		r.warnOnce(source, "YEAR_OF_STAGE", "year", year, "used", inStage)
		grade = inStage
	}
	if row.Grade = cmp.Or(grade, option, named); row.Grade == 0 {
		r.fault(source, problem("MISSING_GRADE"))
	}
	if stated := cmp.Or(grade, named); option != 0 && stated != 0 && stated != option {
		r.warnOnce(source, "OPTION_DIFFERS", "option", gradeField, "used", row.Grade)
	}
}

func (r *rowReader) measure() {
	row := r.row
	placed := r.file.std.Covers(row.Sex, row.Grade)
	sources := make([]*column, 0, len(r.table.kept))
	row.Readings = make([]fitness.Reading, 0, len(r.table.kept))
	for i, c := range r.table.kept {
		if !c.holdsResults() || (i+1 < len(r.table.kept) && r.table.kept[i+1].minutes == c) {
			continue
		}
		reading, ok := r.reading(c, placed)
		if !ok {
			continue
		}
		if at := slices.IndexFunc(row.Readings, func(held fitness.Reading) bool { return held.Item == reading.Item }); at < 0 {
			row.Readings, sources = append(row.Readings, reading), append(sources, c)
		} else if row.Readings[at] != reading {
			r.conflict(c, sources[at])
		}
	}
}

// reading reads one cell of results. Without a sex and a grade it only looks for faults, so that one round of fixes is enough.
func (r *rowReader) reading(c *column, placed bool) (fitness.Reading, bool) {
	row, std := r.row, r.file.std
	cell := r.resultCell(c)
	status, isMark := mark(cell)
	if (isMark && status == 0) || (!placed && len(c.items) > 1) {
		return fitness.Reading{}, false
	}
	item := r.itemOf(c)
	if item == nil {
		if !isMark {
			r.fault(c, problem("AMBIGUOUS_ITEM", "items", strings.Join(c.describe().Items, ", ")))
		}
		return fitness.Reading{}, false
	}
	reading := fitness.Reading{Item: item.ID, Status: status}
	if !isMark {
		var p *Problem
		reading.Status = fitness.Measured
		if reading.Value, p = c.value(cell, item); p != nil && !p.Warning && !r.isOtherSexes(item) {
			r.fault(c, p)
			return reading, false
		} else if p != nil && p.Warning {
			r.fault(c, p)
		}
	}
	switch {
	case !placed:
	case r.isOtherSexes(item):
		// 免测 is often written across the whole row.
		if !isMark {
			r.fault(c, problem(fitness.ReasonWrongSex, "item", item.Code, "grade", row.Grade))
		}
		return reading, false
	case !isMark && item.Better != "" && !std.Scores(item, row.Sex, row.Grade):
		r.warnOnce(c, "NOT_SCORED", "item", item.Code, "grade", row.Grade)
	}
	return reading, placed
}

func (r *rowReader) isOtherSexes(item *fitness.Item) bool {
	std, row := r.file.std, r.row
	return std.Covers(row.Sex, row.Grade) && !std.Scores(item, row.Sex, row.Grade) && std.Scores(item, row.Sex.Other(), row.Grade)
}

// resultCell returns a column's cell, joined to its minutes where those have a column of their own.
func (r *rowReader) resultCell(c *column) sheet.Cell {
	cell := r.row.cells[c.slot]
	if IsRun(c.items[0]) && cell.Kind == sheet.Time && cell.Text == "0" {
		return sheet.Cell{} // what Excel makes of 0:00
	}
	if c.minutes == nil {
		return cell
	}
	minutes := r.row.cells[c.minutes.slot]
	if status, isMark := mark(minutes); status != 0 {
		return minutes
	} else if isMark {
		return cell
	}
	if n, _ := bare(minutes); n != math.Trunc(n) {
		return sheet.TextCell(label(minutes) + "分") // which is refused, where 3.5分0秒 would pass for 3:05
	}
	return sheet.TextCell(label(minutes) + "分" + cmp.Or(label(cell), "0") + "秒")
}

// itemOf chooses among the items of a shared column the one that this student takes, or returns nil.
func (r *rowReader) itemOf(c *column) *fitness.Item {
	if len(c.items) == 1 {
		return c.items[0]
	}
	var taken *fitness.Item
	for _, item := range c.items {
		if r.file.std.Scores(item, r.row.Sex, r.row.Grade) {
			if taken != nil {
				return nil
			}
			taken = item
		}
	}
	return taken
}

// value reads a measurement, and checks that the item can have it. The problem may be a warning.
func (c *column) value(cell sheet.Cell, item *fitness.Item) (fitness.Hundredths, *Problem) {
	switch {
	case cell.Kind == sheet.Error:
		return 0, problem("BAD_CELL")
	case isTimed(item):
		return c.duration(cell, item)
	}
	value, p := c.quantity(cell, item)
	if p == nil && item.Unit == "count" && value%100 != 0 {
		return 0, problem("NOT_WHOLE")
	}
	return value, p
}
