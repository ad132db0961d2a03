package sheet

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"
)

// Limits on the sheets that an Editor changes. Excelize holds every position of such a sheet in memory, up to the last
// cell of each row, even if that cell has only a style. So a small file could otherwise take gigabytes.
const (
	maxEditedCells  = 2_000_000
	maxEditedMerges = 2000
	// maxUnnumberedRows is low because excelize takes quadratic time for rows without a number of their own.
	maxUnnumberedRows = 10_000
)

var (
	errTooLargeToEdit = refuse(TooLarge, "the sheet spans more than the limit of %d cells or %d merged ranges: delete its unused rows and columns, or split it",
		maxEditedCells, maxEditedMerges)
	errNotEditable = refuse(Unsupported, "the workbook cannot be changed as it is: %s", saveAsXLSXAdvice)
)

// Editor changes cells of a workbook, and keeps the rest of it. It works in memory, and writes no temporary file.
type Editor struct {
	book *Book
	file *excelize.File
	// names are the names that the Book's sheets have in file.
	names []string
	// merges has the merged ranges of each sheet that has been checked against the limits.
	merges map[int][]mergedRange
	// cells counts the positions that excelize holds, and widths has those of each sheet's rows.
	cells  int
	widths map[[2]int]int
}

// Edit returns an Editor of the book. A file that is not xlsx becomes a workbook with the same values in the same
// positions, without its styles and merged ranges.
func (b *Book) Edit() (*Editor, error) {
	e := &Editor{book: b, merges: map[int][]mergedRange{}, widths: map[[2]int]int{}}
	var content io.Reader = io.NewSectionReader(b.reader, 0, b.length)
	if _, isXLSX := b.source.(*xlsx); isXLSX {
		for _, info := range b.Sheets() {
			e.names = append(e.names, info.Name)
		}
	} else {
		var converted bytes.Buffer
		if err := e.convert(&converted); err != nil {
			return nil, err
		}
		content = &converted
	}
	// Excelize moves a part that is larger than UnzipXMLSizeLimit to a temporary file. The book's own limits have
	// bounded the parts already.
	const unlimited = 1 << 40
	var err error
	if e.file, err = excelize.OpenReader(content, excelize.Options{UnzipSizeLimit: unlimited, UnzipXMLSizeLimit: unlimited}); err != nil {
		return nil, errNotEditable // Its errors may quote the file, and so must not reach a log.
	}
	return e, nil
}

func (e *Editor) convert(w io.Writer) error {
	out := NewXLSXWriter(w)
	for i, info := range e.book.Sheets() {
		if err := out.AddSheet(info.Name); err != nil {
			return err
		}
		for row, err := range e.book.Rows(i) {
			if err != nil {
				return err
			}
			if e.reserve(row.Number-out.rows+len(row.Cells)) != nil || row.Number > maxSheetRows {
				return errTooLargeToEdit
			}
			e.widths[[2]int{i, row.Number}] = len(row.Cells)
			if slices.ContainsFunc(row.Cells, isPlaceholder) {
				return errNotEditable
			}
			out.rows = row.Number - 1 // Blank rows need no element.
			if err := out.WriteRow(row.Cells...); err != nil {
				return err
			}
		}
		e.merges[i] = nil
	}
	e.names = out.sheetNames
	return out.Close()
}

// isPlaceholder reports whether a cell stands for a value that the reader did not keep.
func isPlaceholder(c Cell) bool {
	return c.Kind == Error && (c.Doubt != 0 || c.Text == TooLong || c.Text == uncalculatedText)
}

// ErrMergedCell is returned for a cell of a merged range. Its value would be that of the whole range.
var ErrMergedCell = errors.New("merged")

// Set gives a cell a number, a text or no value, and keeps its style. Its sheet must have been read with Book.Rows.
func (e *Editor) Set(sheet, row, column int, cell Cell) error {
	merges, err := e.prepare(sheet)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(merges, func(r mergedRange) bool {
		return r.top <= row && row <= r.bottom && r.left <= column && column <= r.right
	}) {
		return ErrMergedCell
	}
	if width := e.widths[[2]int{sheet, row}]; column >= width {
		if err := e.reserve(column + 1 - width); err != nil {
			return err
		}
		e.widths[[2]int{sheet, row}] = column + 1
	}
	reference := ColumnName(column) + strconv.Itoa(row)
	if cell.Kind == Text {
		err = e.file.SetCellStr(e.names[sheet], reference, cell.Text)
	} else if err = e.file.SetCellDefault(e.names[sheet], reference, ""); err == nil && cell.Kind == Number { // The first call drops any inline text.
		err = e.file.SetCellDefault(e.names[sheet], reference, cell.Text)
	}
	if err != nil {
		return errNotEditable
	}
	return nil
}

// reserve counts cells against the limit.
func (e *Editor) reserve(cells int) error {
	if e.cells += cells; e.cells > maxEditedCells {
		return errTooLargeToEdit
	}
	return nil
}

// prepare checks a sheet against the limits before excelize first loads it, and returns its merged ranges.
func (e *Editor) prepare(sheet int) ([]mergedRange, error) {
	merges, checked := e.merges[sheet]
	if checked {
		return merges, nil
	}
	x := e.book.source.(*xlsx)
	merges = x.surveys[sheet].ranges
	var bottom, right int
	for _, r := range merges {
		bottom, right = max(bottom, r.top, r.bottom), max(right, r.left, r.right)
	}
	if len(merges) > maxEditedMerges || bottom > maxSheetRows || bottom*(right+1) > maxEditedCells {
		return nil, errTooLargeToEdit
	}
	part, err := x.worksheets[sheet].Open()
	if err != nil {
		return nil, err
	}
	defer part.Close()
	err = walkXML(part, func(p *xmlPart, element xml.StartElement) error {
		if element.Name.Local != "sheetData" {
			return nil
		}
		return e.countCells(sheet, p)
	})
	if err != nil {
		return nil, err
	}
	e.merges[sheet] = merges
	return merges, nil
}

// countCells counts the rows of a sheetData element, and the positions up to each row's last cell.
func (e *Editor) countCells(sheet int, p *xmlPart) error {
	var last, unnumbered int
	return p.children(func(row xml.StartElement) error {
		number, _ := strconv.Atoi(attribute(row, "r"))
		if number <= last {
			unnumbered++
		}
		var width int
		err := p.children(func(cell xml.StartElement) error {
			width++
			if inRow, column, ok := parseReference(attribute(cell, "r")); ok {
				number, width = max(number, inRow), max(width, column+1)
			}
			return nil
		})
		rows := max(number-last, 1)
		switch last = max(last, number); {
		case err != nil:
			return err
		case unnumbered > maxUnnumberedRows || last > maxSheetRows:
			return errNotEditable
		}
		e.widths[[2]int{sheet, last}] = width
		return e.reserve(rows + width)
	})
}

// Bytes returns the changed workbook.
func (e *Editor) Bytes() ([]byte, error) {
	if _, isXLSX := e.book.source.(*xlsx); !isXLSX {
		for i, info := range e.book.Sheets() {
			if info.Hidden && e.file.SetSheetVisible(e.names[i], false) != nil {
				return nil, errNotEditable
			}
		}
	}
	content, err := e.file.WriteToBuffer()
	if err != nil {
		return nil, errNotEditable
	}
	return content.Bytes(), nil
}
