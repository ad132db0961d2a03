package intake

import (
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// These functions parse one cell without the context of a column. They serve files that have one line for each result.

// ReadResult parses a value in the item's unit, or a status mark such as 缺考 (absent). A run time that is a plain
// number is in seconds. The status is 0 for "not tested". A value that an upload would accept with a warning is
// rejected.
func ReadResult(cell sheet.Cell, item *fitness.Item) (fitness.Reading, *Problem) {
	if status, isMark := parseStatusMark(cell); isMark {
		return fitness.Reading{Item: item.ID, Status: status}, nil
	}
	value, p := (&column{raceTimeFormat: Seconds}).parseValue(cell, item)
	if p != nil && p.Warning {
		p = newRangeProblem("NOT_A_NUMBER", item)
	}
	return fitness.Reading{Item: item.ID, Status: fitness.Measured, Value: value}, p
}

// ReadStudentNumber parses a student number. It returns an empty string for a blank cell.
func ReadStudentNumber(cell sheet.Cell) (string, *Problem) {
	return new(column).parseStudentNumber(cell)
}

// ReadText parses a cell of short text, such as a name, as a spreadsheet program displays it.
func ReadText(cell sheet.Cell) (string, *Problem) { return parseName(cell) }
