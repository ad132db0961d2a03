package sheet

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"
)

func (x *xlsx) scan(sheet int, emit func(Row) error) error {
	part := x.worksheets[sheet]
	if part == nil {
		return damaged("the sheet is missing")
	}
	ranges, ok := x.merges[sheet]
	if !ok {
		var err error
		if ranges, err = findMerges(part, maxMerges-x.mergeCount); err != nil {
			return err
		}
		x.merges[sheet], x.mergeCount = ranges, x.mergeCount+len(ranges)
	}
	r, err := part.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	rows := xlsxRowReader{book: x, emit: markMerges(ranges, x.limits.Columns, emit)}
	return walkXML(r, func(p *xmlPart, e xml.StartElement) error {
		rows.part = p
		switch e.Name.Local {
		case "cols":
			return p.children(rows.readColumns)
		case "sheetData":
			return p.children(rows.readRow)
		}
		return nil
	})
}

var mergeTag = regexp.MustCompile(`^(?:[^\s:>]+:)?mergeCell\s[^>]*?ref\s*=\s*["'](\w+):(\w+)["']`)

// findMerges searches a sheet's XML for the merged ranges, which come after the cells. The search is much cheaper than
// parsing. It also detects a wrong checksum or length before the caller uses any row.
func findMerges(part *zip.File, limit int) ([]mergedRange, error) {
	r, err := part.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	var ranges []mergedRange
	for tags := bufio.NewReaderSize(r, 64<<10); ; {
		tag, err := tags.ReadSlice('<')
		switch {
		case errors.Is(err, io.EOF):
			return ranges, nil
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return nil, err
		case !bytes.Contains(tag, []byte("mergeCell")):
			continue
		}
		if ends := mergeTag.FindSubmatch(tag); ends != nil {
			top, left, okFrom := parseReference(string(ends[1]))
			bottom, right, okTo := parseReference(string(ends[2]))
			if !okFrom || !okTo {
				return nil, damaged("a merged range has no valid position")
			}
			if ranges = append(ranges, mergedRange{top, left, bottom, right}); len(ranges) > limit {
				return nil, errTooManyMerges
			}
		}
	}
}

// parseReference converts a cell reference such as AB12 to a row number and a column index.
func parseReference(reference string) (row, column int, ok bool) {
	letters := 0
	for ; letters < min(3, len(reference)) && 'A' <= reference[letters] && reference[letters] <= 'Z'; letters++ {
		column = column*26 + int(reference[letters]-'A') + 1
	}
	row, err := strconv.Atoi(reference[letters:])
	return row, column - 1, err == nil && letters > 0 && row > 0
}

// xlsxRowReader reads the rows of one worksheet. A row or cell without an explicit position follows the previous one.
type xlsxRowReader struct {
	book   *xlsx
	part   *xmlPart
	emit   func(Row) error
	row    Row
	column int
	width  int // the previous row's cell count, used as the next row's capacity

	hiddenColumns HiddenColumns
}

func (r *xlsxRowReader) readColumns(e xml.StartElement) error {
	if isHidden(e, "width") {
		first, _ := strconv.Atoi(attribute(e, "min"))
		last, _ := strconv.Atoi(attribute(e, "max"))
		r.hiddenColumns.add(first-1, min(max(first, last), r.book.limits.Columns)-1)
	}
	return nil
}

// isHidden reports whether a <row> or <col> element is hidden, or its size attribute is zero.
func isHidden(e xml.StartElement, sizeAttribute string) bool {
	size := attribute(e, sizeAttribute)
	return isTrue(attribute(e, "hidden")) || size != "" && strings.Trim(size, "0.") == ""
}

func (r *xlsxRowReader) readRow(e xml.StartElement) error {
	if e.Name.Local != "row" {
		return nil
	}
	previous := r.row.Number
	r.row, r.column = Row{Hidden: isHidden(e, "ht"), HiddenColumns: r.hiddenColumns}, -1
	if number := attribute(e, "r"); number != "" {
		if r.row.Number, _ = strconv.Atoi(number); r.row.Number <= 0 {
			return damaged("the row after row %d has no valid number", previous)
		}
	}
	if err := r.part.children(r.readCell); err != nil {
		return err
	}
	if r.row.Number = cmp.Or(r.row.Number, previous+1); r.row.Number <= previous {
		return damaged("row %d follows row %d", r.row.Number, previous)
	}
	if len(r.row.Cells) == 0 {
		return nil
	}
	r.width = len(r.row.Cells)
	return r.emit(r.row)
}

func (r *xlsxRowReader) readCell(e xml.StartElement) error {
	if e.Name.Local != "c" {
		return nil
	}
	r.column++
	if reference := attribute(e, "r"); reference != "" {
		row, column, ok := parseReference(reference)
		if r.row.Number = cmp.Or(r.row.Number, row); !ok || row != r.row.Number {
			return damaged("a cell of row %d has no valid position", r.row.Number)
		}
		r.column = column
	}
	styleIndex := 0
	if style := attribute(e, "s"); style != "" {
		styleIndex, _ = strconv.Atoi(style)
	}
	raw := xlsxCell{kind: attribute(e, "t"), style: r.book.styles.at(styleIndex)}
	err := r.part.children(func(e xml.StartElement) (err error) {
		switch e.Name.Local {
		case "f":
			raw.hasFormula = true
		case "is":
			raw.kind, raw.hasValue = "inlineStr", true
			raw.value, err = r.part.richText()
			raw.runs = r.part.runs
		case "v":
			if !raw.hasValue {
				raw.hasValue = true
				raw.value, err = r.part.plainText()
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	cell, err := r.book.decodeCell(raw)
	if err != nil || cell.Kind == Blank {
		return err
	}
	if r.row.Cells == nil {
		r.row.Cells = make([]Cell, 0, r.width)
	}
	return r.book.limits.addCell(&r.row, r.column, cell)
}

// xlsxCell is the raw content of a <c> element.
type xlsxCell struct {
	kind, value          string
	style                *style
	runs                 runFonts
	hasValue, hasFormula bool
}

func (x *xlsx) decodeCell(raw xlsxCell) (Cell, error) {
	isText := raw.kind == "str" || raw.kind == "inlineStr"
	if !isText {
		raw.value = strings.TrimSpace(raw.value)
	}
	// Libraries that write formulas do not calculate them. They store no result, an empty result, or a zero together
	// with fullCalcOnLoad.
	if raw.hasFormula && (!raw.hasValue || raw.value == "" && !isText || raw.value == "0" && x.fullCalcOnLoad) {
		return Cell{Kind: Error, Text: uncalculatedText}, nil
	}
	switch {
	case raw.value == "":
		return Cell{}, nil
	case raw.kind == "s":
		index, err := strconv.Atoi(raw.value)
		if err != nil {
			index = -1
		}
		return x.shared.cell(index, raw.style)
	case raw.kind == "str":
		return raw.style.textCell(decodeEscapes(raw.value), 0), nil
	case raw.kind == "b":
		return boolCell(raw.value == "1" || strings.EqualFold(raw.value, "true")), nil
	case raw.kind == "e":
		return Cell{Kind: Error, Text: raw.value}, nil
	case raw.kind == "d":
		return x.isoTime(raw), nil
	case !isText && isDecimal(raw.value):
		return raw.style.numberCell(raw.value), nil
	}
	return raw.style.textCell(raw.value, raw.runs), nil
}

var excelEpoch = time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)

// isoTime converts an ISO 8601 date or time, which strict workbooks use, to a number of days.
func (x *xlsx) isoTime(raw xlsxCell) Cell {
	for _, layout := range []string{"2006-01-02T15:04:05", time.DateOnly, time.TimeOnly} {
		t, err := time.Parse(layout, strings.Trim(raw.value, "TZ"))
		if err != nil {
			continue
		}
		format := Date
		if t.Year() < 1900 { // The value is a time of day, with no date or a placeholder date.
			format, t = HourMinuteSecond, time.Date(1899, time.December, 30, t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.UTC)
		}
		cell := raw.style.numberCell(formatNumber(float64(t.UnixMilli()-excelEpoch.UnixMilli()) / float64(24*time.Hour.Milliseconds())))
		if cell.Kind != Time {
			cell = Cell{Kind: Time, Format: format, Struck: cell.Struck, Text: cell.Text}
		}
		return cell
	}
	return TextCell(raw.value)
}
