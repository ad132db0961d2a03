package reporttable

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// WriteCSV writes the table and then the other lines, so that a program still finds the header in the first line.
func (d Document) WriteCSV(w io.Writer) error {
	// Without a byte order mark, Excel reads the file in the system's legacy encoding.
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	out := sheet.NewCSVWriter(w)
	rows := lists.Map(d.Rows, func(row []sheet.Cell) []sheet.Cell { return lists.Map(row, Displayed) })
	lines := d.lineRows(slices.Concat([]string{"", d.Title}, d.Facts, d.Notes))
	return apperr.First(out.WriteHeader(d.Columns...), writeRows(out, rows), writeRows(out, lines), out.Close())
}

// WriteWorkbook writes the document as one sheet.
func (d Document) WriteWorkbook(w io.Writer) error {
	out := sheet.NewXLSXWriter(w)
	return apperr.First(
		out.AddSheet(d.Title, d.fittedColumns()...),
		out.WriteHeader(d.Title), writeRows(out, d.lineRows(d.Facts)), out.WriteRow(),
		out.WriteHeader(d.Columns...), writeRows(out, d.Rows), out.WriteRow(),
		writeRows(out, d.lineRows(d.Notes)), out.Close(),
	)
}

// lineRows puts each line in the first cell of a row as wide as the table.
func (d Document) lineRows(lines []string) [][]sheet.Cell {
	return lists.Map(lines, func(line string) []sheet.Cell {
		row := make([]sheet.Cell, len(d.Columns))
		row[0] = sheet.TextCell(line)
		return row
	})
}

func writeRows(out sheet.Writer, rows [][]sheet.Cell) error {
	for _, row := range rows {
		if err := out.WriteRow(row...); err != nil {
			return err
		}
	}
	return nil
}

// Displayed returns a cell as a workbook shows it, for output that has no number formats.
func Displayed(cell sheet.Cell) sheet.Cell {
	if cell.Format != sheet.Percent {
		return cell
	}
	rate, _ := strconv.ParseFloat(cell.Text, 64) // the text came from a float
	return sheet.TextCell(fmt.Sprintf("%.2f%%", 100*rate))
}
