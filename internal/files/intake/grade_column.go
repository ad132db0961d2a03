package intake

import (
	"slices"

	"github.com/fitledger/fitledger/internal/files/sheet"
)

// gradeFields are the fields that a grade column may have.
var gradeFields = []field{gradeCodeField, gradeNumberField, gradeField}

// observeGradeKind records whether a grade column has any grade, and whether it has values of another kind.
func (c *column) observeGradeKind(cell sheet.Cell) {
	if c.stats.hasGrade || cell.Text == c.stats.lastGradeText {
		return
	}
	c.stats.lastGradeText = cell.Text
	text := valueText(cell)
	n, _ := parseWholeNumber(text)
	c.stats.hasGrade = gradeOfCode(n) != 0 || gradeOfNumber(n) != 0 || gradeInCell(text) != 0
	c.stats.hasForeignCode = c.stats.hasForeignCode || !entryYear.MatchString(text)
}

// hasGradeValue reports whether any grade column has had a grade so far.
func (t *table) hasGradeValue() bool {
	return slices.ContainsFunc(t.keptColumns, func(c *column) bool { return c.stats.hasGrade })
}

// chooseGradeColumns ignores the grade columns that are not needed. A column in which no value is a grade holds another
// system's codes, and is passed over if something else gives the grade. Otherwise grade codes outrank the other forms.
func (t *table) chooseGradeColumns(opts Options) (warnings []*Problem) {
	hasOtherSource := opts.Grade != 0 || t.gradesInClass > 0 || t.caption.grade != 0 || t.hasGradeValue() || t.mayUseRoster(opts)
	for _, c := range t.keptColumns {
		if c.isField(gradeFields...) && c.stats.hasForeignCode && !c.stats.hasGrade && hasOtherSource && !t.isErrorWorkbook() {
			c.ignoreReason = ignoredUnneeded
			warnings = append(warnings, c.locate(newWarning("FOREIGN_GRADE_CODES"), ""))
		}
	}
	codes := t.column(gradeCodeField)
	for _, c := range t.keptColumns {
		if codes != nil && codes.stats.hasGrade && c.isField(gradeField, gradeNumberField) {
			c.ignoreReason = ignoredUnneeded
		}
	}
	return warnings
}
