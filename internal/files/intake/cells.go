package intake

import (
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// The functions here read single cells, for files that have a line for each result and so no columns to decide.

// ReadResult reads a value in the item's unit, in which a bare run time is seconds, or a mark such as 缺考.
// The status is 0 for "not tested". Whatever would need a warning is refused.
func ReadResult(cell sheet.Cell, item *fitness.Item) (fitness.Reading, *Problem) {
	if status, isMark := mark(cell); isMark {
		return fitness.Reading{Item: item.ID, Status: status}, nil
	}
	value, p := (&column{runTime: Seconds}).value(cell, item)
	if p != nil && p.Warning {
		p = rangeProblem("NOT_A_NUMBER", item)
	}
	return fitness.Reading{Item: item.ID, Status: fitness.Measured, Value: value}, p
}

// ReadStudentNumber reads a student number, which is empty for a blank cell.
func ReadStudentNumber(cell sheet.Cell) (string, *Problem) { return new(column).studentNumber(cell) }

// ReadText reads any other cell, as a person sees it.
func ReadText(cell sheet.Cell) (string, *Problem) { return nameText(cell) }
