package sheet

import (
	"cmp"
	"strconv"
	"unicode/utf8"
)

// Limits bound the time and memory that reading a file can take. A zero field takes its value from DefaultLimits.
type Limits struct {
	FileBytes         int64
	UnpackedBytes     int64 // the total size of an xlsx workbook's parts
	SharedStringBytes int64 // the size of a workbook's shared strings, which are kept in memory
	XLSBytes          int64 // the size of an xls workbook, which is kept in memory
	Sheets            int
	Rows              int // non-empty rows in one sheet
	Columns           int
	CellLength        int // in characters; a longer cell is read as an Error cell with the text TooLong
}

// DefaultLimits leave room for 500,000 wide rows in one file.
var DefaultLimits = Limits{
	FileBytes:         256 << 20,
	UnpackedBytes:     2 << 30,
	SharedStringBytes: 128 << 20,
	XLSBytes:          64 << 20,
	Sheets:            2000,
	Rows:              1_000_000,
	Columns:           256,
	CellLength:        2000,
}

// maxTokenBytes limits one XML token or one field of delimited text. It is far above the 32,767 characters that
// spreadsheet programs allow in a cell.
const maxTokenBytes = 1 << 20

func (l Limits) withDefaults() Limits {
	d := DefaultLimits
	return Limits{
		FileBytes:         cmp.Or(l.FileBytes, d.FileBytes),
		UnpackedBytes:     cmp.Or(l.UnpackedBytes, d.UnpackedBytes),
		SharedStringBytes: cmp.Or(l.SharedStringBytes, d.SharedStringBytes),
		XLSBytes:          cmp.Or(l.XLSBytes, d.XLSBytes),
		Sheets:            cmp.Or(l.Sheets, d.Sheets),
		Rows:              cmp.Or(l.Rows, d.Rows),
		Columns:           cmp.Or(l.Columns, d.Columns),
		CellLength:        cmp.Or(l.CellLength, d.CellLength),
	}
}

// addCell puts a cell in a row. It enforces the limits on columns and cell length.
func (l Limits) addCell(row *Row, column int, cell Cell) error {
	if cell.Kind == Blank && (cell.Doubt == 0 || column >= l.Columns) {
		return nil
	}
	if column >= l.Columns {
		return refuse(TooLarge, "row %d has a value in column %s, and the limit is %d columns", row.Number, ColumnName(column), l.Columns)
	}
	if len(cell.Text) > l.CellLength && (len(cell.Text) > utf8.UTFMax*l.CellLength || utf8.RuneCountInString(cell.Text) > l.CellLength) {
		cell = Cell{Kind: Error, Text: TooLong}
	}
	row.set(column, cell)
	return nil
}

func (r *Row) set(column int, cell Cell) {
	for len(r.Cells) <= column {
		r.Cells = append(r.Cells, Cell{})
	}
	r.Cells[column] = cell
}

// formatBytes formats a size limit for an error message.
func formatBytes(bytes int64) string {
	if bytes%(1<<20) == 0 {
		return strconv.FormatInt(bytes>>20, 10) + " MiB"
	}
	return strconv.FormatInt(bytes, 10) + " bytes"
}
