package sheet

import (
	"cmp"
	"math"
	"slices"
)

// cellRecord is the position of a record that contains cells.
type cellRecord struct{ row, offset uint32 }

func (x *xls) scan(sheet int, emit func(Row) error) error {
	stream := x.substream(sheet)
	index, err := x.indexSheet(stream)
	if err != nil {
		return err
	}
	records := index.records
	emit = markMerges(index.ranges, x.limits.Columns, emit)
	var row Row
	for i, record := range records {
		row.Number = int(record.row) + 1
		r := biffReader{rest: stream[record.offset:]}
		if err := x.readCells(&r, &row); err != nil {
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

// sheetIndex is what must be known about a sheet before its first row is read.
type sheetIndex struct {
	records       []cellRecord // sorted by row
	ranges        []mergedRange
	hiddenRows    map[uint32]bool
	hiddenColumns HiddenColumns
}

func (x *xls) indexSheet(stream []byte) (*sheetIndex, error) {
	index := &sheetIndex{hiddenRows: map[uint32]bool{}}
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
		switch r.kind {
		case recordBOF:
			depth++
		case recordEOF:
			depth--
		case recordLabelSST, recordLabel, recordRString, recordNumber, recordRK, recordMulRK, recordBoolErr, recordFormula:
			if depth == 1 {
				index.records = append(index.records, cellRecord{uint32(r.uint(2)), uint32(offset)})
			}
		case recordRow:
			const heightBits, zeroHeight, customHeight = 0x7FFF, 0x20, 0x40
			row, _, height, _, flags := r.uint(2), r.uint(4), r.int(2), r.uint(4), r.int(2)
			if depth == 1 && (flags&zeroHeight != 0 || flags&customHeight != 0 && height&heightBits == 0) {
				index.hiddenRows[uint32(row)] = true
			}
		case recordColInfo:
			const hidden = 0x01
			first, last, width, _, flags := r.int(2), r.int(2), r.int(2), r.int(2), r.int(1)
			if depth == 1 && (flags&hidden != 0 || width == 0) {
				index.hiddenColumns.add(first, min(last, x.limits.Columns-1))
			}
		case recordMergeCells:
			for count := r.int(2); count > 0 && r.err == nil; count-- {
				index.ranges = append(index.ranges, mergedRange{top: r.int(2) + 1, bottom: r.int(2) + 1, left: r.int(2), right: r.int(2)})
			}
			if len(index.ranges) > maxMerges {
				return nil, errTooManyMerges
			}
		}
	}
	slices.SortStableFunc(index.records, func(a, b cellRecord) int { return cmp.Compare(a.row, b.row) })
	return index, r.err
}

// readCells adds the cells of the next record to a row.
func (x *xls) readCells(r *biffReader, row *Row) error {
	r.next()
	r.skip(2)
	column := r.int(2)
	if r.kind == recordMulRK {
		const pairBytes, lastColumnBytes = 6, 2
		for ; len(r.body) >= pairBytes+lastColumnBytes; column++ {
			if err := x.limits.addCell(row, column, xlsNumberCell(x.styles.at(r.int(2)), decodeRK(r.uint(4)))); err != nil {
				return err
			}
		}
		if r.int(2) != column-1 {
			r.fail("a run of numbers has the wrong length")
		}
		return r.err
	}
	cell, err := x.readCell(r)
	if err := cmp.Or(r.err, err); err != nil {
		return err
	}
	return x.limits.addCell(row, column, cell)
}

func (x *xls) readCell(r *biffReader) (Cell, error) {
	kind, style := r.kind, x.styles.at(r.int(2))
	switch kind {
	case recordLabelSST:
		return x.shared.cell(r.int(4), style)
	case recordNumber:
		return xlsNumberCell(style, math.Float64frombits(r.uint(8))), nil
	case recordRK:
		return xlsNumberCell(style, decodeRK(r.uint(4))), nil
	case recordBoolErr:
		value, isError := r.uint(1), r.uint(1)
		if isError != 0 {
			return errorCell(value), nil
		}
		return boolCell(value != 0), nil
	case recordFormula:
		return x.formulaResult(r, style), nil
	}
	return style.textCell(r.prefixedString(2), 0), nil
}

// formulaResult reads the result that was saved with a formula.
func (x *xls) formulaResult(r *biffReader, style *style) Cell {
	const notANumber = 0xFFFF
	const text, boolean, failure, emptyText = 0, 1, 2, 3
	result := r.uint(8)
	if result>>48 != notANumber {
		return xlsNumberCell(style, math.Float64frombits(result))
	}
	switch value := result >> 16 & 0xFF; result & 0xFF {
	case boolean:
		return boolCell(value != 0)
	case failure:
		return errorCell(value)
	case emptyText:
		return Cell{}
	case text: // The text is in a String record, which follows the formula's other records.
		for r.next() && slices.Contains([]int{recordString, recordShrFmla, recordArray, recordTable, recordContinue}, r.kind) {
			if r.kind == recordString {
				return style.textCell(r.prefixedString(2), 0)
			}
		}
	}
	return Cell{Kind: Error, Text: uncalculatedText}
}

func xlsNumberCell(style *style, value float64) Cell {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return Cell{Kind: Error, Text: "#NUM!"}
	}
	return style.numberCell(formatNumber(value))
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
