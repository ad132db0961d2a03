package sheet

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"math"
	"regexp"
	"slices"
)

// maxEditedMerges is low because each changed cell is compared with every merged range of its sheet.
const maxEditedMerges = 2000

var (
	errTooLargeToEdit = refuse(TooLarge, "the sheet has more than the limit of %d merged ranges: unmerge its cells, or split it", maxEditedMerges)
	errNotEditable    = refuse(Unsupported, "the workbook cannot be changed as it is: %s", saveAsXLSXAdvice)
)

// ErrSharedCell is returned for a cell of a merged range, or one whose formula other cells use. Changing it would change them too.
var ErrSharedCell = errors.New("the cell is shared")

// Editor changes cells of a workbook, and keeps the rest of it. It copies the workbook as it goes, so it holds only one row
// and the packed output. It writes no temporary file.
type Editor struct {
	source *xlsx
	output bytes.Buffer
	packed *zip.Writer
	// copied counts the sheets that are in the output. If current is set, it is writing the last of them.
	copied  int
	current *sheetEditor
}

// Edit returns an Editor of the book. A file that is not xlsx becomes a workbook with the same values in the same
// positions, without its styles and merged ranges.
func (b *Book) Edit() (_ *Editor, err error) {
	source, isXLSX := b.source.(*xlsx)
	if isXLSX && source.hasOverlappingParts(b.length) {
		return nil, errNotEditable
	}
	if !isXLSX {
		if source, err = b.convert(); err != nil {
			return nil, err
		}
	}
	e := &Editor{source: source}
	e.packed = newZipWriter(&e.output)
	return e, e.copyOtherParts()
}

// hasOverlappingParts reports whether the packed parts add up to more than their file. Copying them would multiply its size.
func (x *xlsx) hasOverlappingParts(fileBytes int64) bool {
	remaining := uint64(fileBytes)
	for _, part := range x.files {
		if part.CompressedSize64 > remaining {
			return true
		}
		remaining -= part.CompressedSize64
	}
	return false
}

// convert writes the book as xlsx. It limits the text, because xls can repeat a long string in a few bytes.
func (b *Book) convert() (*xlsx, error) {
	var converted bytes.Buffer
	out, remaining := NewXLSXWriter(&converted), b.limits.UnpackedBytes
	for i, info := range b.Sheets() {
		if err := out.AddSheet(info.Name); err != nil {
			return nil, err
		}
		out.hiddenSheets[i] = info.Hidden
		for row, err := range b.Rows(i) {
			if err != nil {
				return nil, err
			}
			for _, cell := range row.Cells {
				remaining -= int64(len(cell.Text))
			}
			if remaining < 0 || row.Number > maxSheetRows || slices.ContainsFunc(row.Cells, isPlaceholder) {
				return nil, errNotEditable
			}
			out.rows = row.Number - 1 // Blank rows need no element.
			if err := out.WriteRow(row.Cells...); err != nil {
				return nil, err
			}
		}
	}
	if err := out.Close(); err != nil {
		return nil, err
	}
	opened, err := openXLSX(io.NewSectionReader(bytes.NewReader(converted.Bytes()), 0, int64(converted.Len())), Limits{UnpackedBytes: math.MaxInt64})
	if err != nil {
		return nil, err
	}
	return opened.(*xlsx), nil
}

// isPlaceholder reports whether a cell stands for a value that the reader did not keep.
func isPlaceholder(c Cell) bool {
	return c.Kind == Error && (c.Doubt != 0 || c.Text == TooLong || c.Text == uncalculatedText)
}

// calcChainEntry matches the elements that give the calculation chain its content type and link it to the workbook.
var calcChainEntry = regexp.MustCompile(`<(\w+:)?(Override|Relationship)\s[^>]*calcChain[^>]*(/>|>\s*</[^>]*>)`)

// copyOtherParts copies everything but the worksheets. It drops the calculation chain, which lists the cells that have
// formulas. Excel makes a new one, but calls the workbook damaged if a listed formula has been replaced.
func (e *Editor) copyOtherParts() error {
	chain := e.source.parts[e.source.calcChain]
	for _, part := range e.source.files {
		var err error
		switch name := partName(part.Name); {
		case part == chain, part.FileInfo().IsDir(), slices.Contains(e.source.worksheets, part):
		case chain != nil && (name == "/[content_types].xml" || name == e.source.workbookLinks):
			err = e.copyWithoutCalcChain(part)
		default:
			err = e.packed.Copy(part)
		}
		if err != nil {
			return errNotEditable
		}
	}
	return nil
}

func (e *Editor) copyWithoutCalcChain(part *zip.File) error {
	if part.UncompressedSize64 > maxIndexPartBytes {
		return errNotEditable
	}
	r, err := part.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	content, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	w, err := e.packed.Create(part.Name)
	if err == nil {
		_, err = w.Write(calcChainEntry.ReplaceAll(content, nil))
	}
	return err
}

// Set gives a cell a number, a text or no value, and keeps its style. Book.Rows must have yielded its row, and calls must
// be in order of sheet and row.
func (e *Editor) Set(sheet, row, column int, cell Cell) error {
	if found := e.source.surveys[sheet]; found != nil {
		if len(found.ranges) > maxEditedMerges {
			return errTooLargeToEdit
		}
		if slices.ContainsFunc(found.ranges, func(r mergedRange) bool {
			return r.top <= row && row <= r.bottom && r.left <= column && column <= r.right
		}) {
			return ErrSharedCell
		}
	}
	if sheet >= e.copied {
		if err := e.copySheetsBefore(sheet); err != nil {
			return err
		}
		var err error
		if e.current, err = editSheet(e.source.worksheets[sheet], e.packed); err != nil {
			return err
		}
		e.copied++
	}
	return e.current.set(row, column, cell)
}

// copySheetsBefore finishes the current sheet, and copies those between it and end unchanged.
func (e *Editor) copySheetsBefore(end int) error {
	if e.current != nil {
		if err := e.current.finish(); err != nil {
			return err
		}
	}
	for e.current = nil; e.copied < end; e.copied++ {
		if part := e.source.worksheets[e.copied]; part != nil && e.packed.Copy(part) != nil {
			return errNotEditable
		}
	}
	return nil
}

// Bytes ends the editing, and returns the changed workbook.
func (e *Editor) Bytes() ([]byte, error) {
	if err := e.copySheetsBefore(len(e.source.worksheets)); err != nil {
		return nil, err
	}
	err := e.packed.Close()
	return e.output.Bytes(), err
}
