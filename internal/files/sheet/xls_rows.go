package sheet

import (
	"cmp"
	"math"
	"slices"
)

// cellRecord is the position of a record that contains cells.
type cellRecord struct{ row, offset uint32 }

func (x *xls) scan(sheet int, emit func(Row) error) error {
	stream := x.substream(x.sheetOffsets[sheet])
	index, err := x.indexSheet(stream)
	if err != nil {
		return err
	}
	index.start = x.sheetOffsets[sheet]
	records := index.records
	emit = markMerges(index.ranges, x.limits.Columns, emit)
	var row Row
	for i, record := range records {
		row.Number = int(record.row) + 1
		r := biffReader{rest: stream[record.offset:]}
		if err := index.readCells(&r, &row); err != nil {
			return err
		}
		if len(row.Cells) > 0 && (i+1 == len(records) || records[i+1].row != record.row) {
			row.Hidden, row.HiddenColumns = index.hiddenRows[record.row], index.hiddenColumns
			if err := emit(row); err != nil {
				return err
			}
			row = Row{Cells: make([]Cell, 0, len(row.Cells))}
		}
	}
	return nil
}

// xlsSheet is what must be known about a sheet before its first row is read.
type xlsSheet struct {
	book          *xls
	start         int // the sheet's offset in the workbook stream
	hideZeros     bool
	formulas      xlsFormulas
	records       []cellRecord // sorted by row
	ranges        []mergedRange
	hiddenRows    map[uint32]bool
	hiddenColumns HiddenColumns
}

func (x *xls) indexSheet(stream []byte) (*xlsSheet, error) {
	index := &xlsSheet{book: x, hiddenRows: map[uint32]bool{}, formulas: xlsFormulas{shared: map[cellPosition]formula{}, keepsText: map[[2]int]bool{}}}
	r := biffReader{rest: stream}
	if !r.next() || r.kind != recordBOF {
		return nil, damaged("the sheet is missing")
	}
	// An embedded chart is a nested substream with its own cells, which are skipped.
	for depth := 1; depth > 0; {
		offset := len(stream) - len(r.rest)
		if !r.next() {
			break
		}
		switch {
		case r.kind == recordBOF:
			depth++
		case r.kind == recordEOF:
			depth--
		case depth == 1:
			index.addRecord(&r, offset)
		}
		if len(index.ranges) > maxMerges {
			return nil, errTooManyMerges
		}
	}
	slices.SortStableFunc(index.records, func(a, b cellRecord) int { return cmp.Compare(a.row, b.row) })
	return index, r.err
}

func (s *xlsSheet) addRecord(r *biffReader, offset int) {
	switch kind := r.kind; kind {
	case recordLabelSST, recordLabel, recordRString, recordNumber, recordRK, recordMulRK, recordBoolErr, recordFormula:
		row := r.int(2)
		s.records = append(s.records, cellRecord{uint32(row), uint32(offset)})
		if kind == recordFormula {
			s.formulas.observe(r, row)
		}
	case recordShrFmla:
		s.formulas.addShared(r, 8)
	case recordArray:
		s.formulas.addShared(r, 12)
	case recordUncalced:
		s.formulas.isPending = true
	case recordWindow2:
		const showZeros = 0x10
		s.hideZeros = s.hideZeros || r.int(2)&showZeros == 0
	case recordRow:
		const heightBits, zeroHeight, customHeight = 0x7FFF, 0x20, 0x40
		row, _, height, _, flags := r.uint(2), r.uint(4), r.int(2), r.uint(4), r.int(2)
		if flags&zeroHeight != 0 || flags&customHeight != 0 && height&heightBits == 0 {
			s.hiddenRows[uint32(row)] = true
		}
	case recordColInfo:
		const hidden = 0x01
		first, last, width, _, flags := r.int(2), r.int(2), r.int(2), r.int(2), r.int(1)
		if flags&hidden != 0 || width == 0 {
			s.hiddenColumns.add(first, min(last, s.book.limits.Columns-1))
		}
	case recordMergeCells:
		for count := r.int(2); count > 0 && r.err == nil; count-- {
			s.ranges = append(s.ranges, mergedRange{top: r.int(2) + 1, bottom: r.int(2) + 1, left: r.int(2), right: r.int(2)})
		}
	}
}

// readCells adds the cells of the next record to a row.
func (s *xlsSheet) readCells(r *biffReader, row *Row) error {
	r.next()
	r.skip(2)
	column := r.int(2)
	if r.kind == recordMulRK {
		const pairBytes, lastColumnBytes = 6, 2
		for ; len(r.body) >= pairBytes+lastColumnBytes; column++ {
			if err := s.book.limits.addCell(row, column, s.numberCell(s.book.styles.at(r.int(2)), decodeRK(r.uint(4)))); err != nil {
				return err
			}
		}
		if r.int(2) != column-1 {
			r.fail("a run of numbers has the wrong length")
		}
		return r.err
	}
	cell, err := s.readCell(r, column)
	if err := cmp.Or(r.err, err); err != nil {
		return err
	}
	return s.book.limits.addCell(row, column, cell)
}

func (s *xlsSheet) readCell(r *biffReader, column int) (Cell, error) {
	kind, styleIndex := r.kind, r.int(2)
	style := s.book.styles.at(styleIndex)
	switch kind {
	case recordLabelSST:
		return s.book.shared.cell(r.int(4), style)
	case recordNumber:
		return s.numberCell(style, math.Float64frombits(r.uint(8))), nil
	case recordRK:
		return s.numberCell(style, decodeRK(r.uint(4))), nil
	case recordBoolErr:
		value, isError := r.uint(1), r.uint(1)
		if isError != 0 {
			return errorCell(value), nil
		}
		return boolCell(value != 0), nil
	case recordFormula:
		return s.formulaResult(r, column, styleIndex), nil
	}
	return style.textCell(r.prefixedString(2), 0), nil
}

func (s *xlsSheet) numberCell(style *style, value float64) Cell {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return Cell{Kind: Error, Text: "#NUM!"}
	}
	return style.numberCell(formatNumber(value), s.hideZeros)
}

// decodeRK decodes an RK number. The upper 30 bits are an integer or the high bits of a float64. The lower two bits say
// which, and whether to divide by 100.
func decodeRK(rk uint64) float64 {
	const hundredths, integer = 1, 2
	value := math.Float64frombits(rk &^ 3 << 32)
	if rk&integer != 0 {
		value = float64(int32(rk) >> 2)
	}
	if rk&hundredths != 0 {
		value /= 100
	}
	return value
}

// errorTexts maps BIFF error codes to the standard spreadsheet errors.
var errorTexts = map[uint64]string{0x00: "#NULL!", 0x07: "#DIV/0!", 0x0F: "#VALUE!", 0x17: "#REF!", 0x1D: "#NAME?", 0x24: "#NUM!", 0x2A: "#N/A"}

func errorCell(code uint64) Cell { return Cell{Kind: Error, Text: cmp.Or(errorTexts[code], "#N/A")} }
