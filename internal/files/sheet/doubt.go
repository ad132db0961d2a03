package sheet

import "strings"

// Doubt says why a cell's stored value cannot be taken as it is.
type Doubt uint8

// The doubts. A HiddenZero is a Blank cell, and the others are Error cells.
const (
	HiddenZero   Doubt = iota + 1 // a 0 that the sheet or the format hides
	Mismatch                      // shows something other than it stores; see Cell.ShownAndStored
	PartlyStruck                  // text of which only a part is struck through
	ZeroForText                   // a formula whose saved 0 may stand for text
)

const mismatchSign = "≠"

// MismatchCell returns the Error cell for a value that is shown as something else.
func MismatchCell(shown, stored string) Cell {
	return Cell{Kind: Error, Doubt: Mismatch, Text: strings.TrimSpace(strings.ReplaceAll(shown, mismatchSign, "")) + mismatchSign + stored}
}

// ShownAndStored returns the two values of a cell whose Doubt is Mismatch.
func (c Cell) ShownAndStored() (shown, stored string) {
	shown, stored, _ = strings.Cut(c.Text, mismatchSign)
	return shown, stored
}
