package sheet

import (
	"math"
	"strconv"
	"strings"
)

// Kind is the type of value that a cell holds.
type Kind uint8

// The kinds of cell. Delimited text has only Blank, Text and Error.
const (
	Blank  Kind = iota
	Text        // whatever was typed, untrimmed
	Number      // Cell.Text is a decimal number, possibly with an exponent
	Time        // a number of days under a date or time format
	Bool        // Cell.Text is TRUE or FALSE
	Error       // Cell.Text is an error such as #DIV/0!, or Uncalculated or TooLong
)

// The texts of Error cells whose real value cannot be had.
const (
	// Uncalculated stands for a formula that was saved without its result.
	Uncalculated = "#UNCALCULATED"
	// TooLong stands for text beyond Limits.CellLength.
	TooLong = "#TOO_LONG"
)

// Format is what a cell's number format says about its meaning.
type Format uint8

// The formats. General and Percent go with Number, the others with Time.
const (
	General          Format = iota
	Percent                 // 0.5 is shown as 50%
	Date                    // shows a year, month or day
	HourMinute              // h:mm, which is what typing 3:45 gives
	HourMinuteSecond        // h:mm:ss, which is what typing 0:03:45 gives
	MinuteSecond            // mm:ss, mm:ss.0 or seconds alone
)

// Cell is one raw value. The zero Cell is blank.
type Cell struct {
	Kind   Kind
	Format Format
	// Pad is the number of digits that a format such as 000000 pads a number to, or 0.
	Pad uint8
	// Text is the stored value, with no display format applied.
	Text string
	// Merge is set on a blank cell that a merged range covers.
	Merge *Merge
}

// Merge is the top left cell of a merged range, which holds the value of the whole range.
type Merge struct {
	Row    int // as Row.Number
	Column int // index in Row.Cells
	Value  Cell
}

// TextCell returns a cell of text, or a blank cell for no text.
func TextCell(text string) Cell {
	if text == "" {
		return Cell{}
	}
	return Cell{Kind: Text, Text: text}
}

// NumberCell returns a cell that holds a number.
func NumberCell(number float64) Cell {
	return Cell{Kind: Number, Text: formatNumber(number)}
}

func formatNumber(number float64) string {
	if magnitude := math.Abs(number); magnitude >= 1e21 || magnitude < 1e-9 && magnitude > 0 {
		return strconv.FormatFloat(number, 'E', -1, 64)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

func boolCell(value bool) Cell {
	return Cell{Kind: Bool, Text: strings.ToUpper(strconv.FormatBool(value))}
}

// Shown returns the value that a person sees in the cell's place: that of its merged range, or its own.
func (c Cell) Shown() Cell {
	if c.Merge != nil {
		return c.Merge.Value
	}
	return c
}

// Row is a row that holds at least one value. It is the caller's to keep.
type Row struct {
	// Number counts from 1, as a spreadsheet program shows it.
	Number int
	// Cells starts at column A and leaves out trailing blanks.
	Cells []Cell
	// Fields counts the cells in a line of text, trailing blanks included. It is 0 in a workbook.
	Fields int
}

// Cell returns the cell at a column index, which is blank outside the row.
func (r Row) Cell(column int) Cell {
	if column < 0 || column >= len(r.Cells) {
		return Cell{}
	}
	return r.Cells[column]
}

// ColumnName returns the letters of a column index: A for 0, AA for 26.
func ColumnName(column int) string {
	if column < 26 {
		return string(rune('A' + column))
	}
	return ColumnName(column/26-1) + ColumnName(column%26)
}

// isDecimal reports whether text is a finite number in the notation of a Number cell.
func isDecimal(text string) bool {
	if strings.TrimLeft(text, "0123456789+-.eE") != "" {
		return false
	}
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}
