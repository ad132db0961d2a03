package intake

import (
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// errorCellProblem says why a cell of the kind sheet.Error has no value.
func errorCellProblem(cell sheet.Cell) *Problem {
	switch cell.Doubt {
	case sheet.Mismatch:
		return mismatchProblem(cell.ShownAndStored())
	case sheet.PartlyStruck:
		return newProblem("PARTLY_STRUCK")
	case sheet.ZeroForText:
		return newProblem("FORMULA_SAVED_AS_ZERO")
	default:
		return newProblem("BAD_CELL")
	}
}

func mismatchProblem(shown, stored string) *Problem {
	return newProblem("SHOWN_DIFFERS", "shown", excerpt(shown), "stored", excerpt(stored))
}

// observeHiddenZero notes a zero that is read as blank because nobody sees it.
func (c *column) observeHiddenZero(row int) {
	c.stats.hiddenZeros.add(row)
	countIf(&c.stats.sexZeros, c.isField(sexField))
}

// warnOfHiddenZeros returns a warning for each column in which a hidden zero could have been a real result.
func (t *table) warnOfHiddenZeros() (problems []*Problem) {
	allowsZero := func(item *fitness.Item) bool { return item.InRange(0) }
	for _, c := range t.keptColumns {
		if c.isField(valueField) || (c.isResultColumn() && slices.ContainsFunc(c.items, allowsZero)) {
			for _, p := range c.stats.hiddenZeros.warnings("HIDDEN_ZEROS") {
				problems = append(problems, c.locate(p, ""))
			}
		}
	}
	return problems
}

// isEmptyLink reports whether a cell holds 0, which is what a link to an empty cell gives.
func isEmptyLink(cell sheet.Cell) bool {
	return strings.HasPrefix(cell.Text, "0") && strings.Trim(cell.Text, "0.") == "" && (cell.Kind != sheet.Text || cell.Text == "0")
}

// blankIfEmptyLink is for a cell in which 0 cannot be a value, such as a name.
func blankIfEmptyLink(cell sheet.Cell) sheet.Cell {
	if isEmptyLink(cell) {
		return sheet.Cell{}
	}
	return cell
}

// isFilledDown reports whether a row is links that were filled down past the last student. It has 0 in place of a
// student, and no result but 0.
func (t *table) isFilledDown(row sheet.Row) bool {
	var hasZeroNumber, hasZeroName, hasPrefixedZero bool
	for _, c := range t.keptColumns {
		cell := row.Cell(c.index)
		switch {
		case cell.Kind == sheet.Blank:
		case c.isField(nationalNoField, localNoField):
			if isEmptyLink(cell) {
				hasZeroNumber = true
			} else if hasPrefixedZero = strings.HasSuffix(cell.Text, "00"); !hasPrefixedZero { // As in "U2024"0000.
				return false
			}
		case c.isField(nameField):
			if hasZeroName = isEmptyLink(cell); !hasZeroName {
				return false
			}
		case c.isResultColumn(), c.isField(valueField):
			if strings.ContainsAny(normalize(cell.Text), "123456789") {
				return false
			}
		}
	}
	return hasZeroName || (hasZeroNumber && !hasPrefixedZero)
}
