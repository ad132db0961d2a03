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
	spans, ok := x.merges[sheet]
	if !ok {
		var err error
		if spans, err = findMerges(part, maxMerges-x.mergeCount); err != nil {
			return err
		}
		x.merges[sheet], x.mergeCount = spans, x.mergeCount+len(spans)
	}
	r, err := part.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	rows := xlsxRows{book: x, emit: markMerges(spans, x.limits.Columns, emit)}
	return walkXML(r, func(p *xmlPart, e xml.StartElement) error {
		if e.Name.Local != "sheetData" {
			return nil
		}
		rows.part = p
		return p.children(rows.readRow)
	})
}

var mergeTag = regexp.MustCompile(`^(?:[^\s:>]+:)?mergeCell\s[^>]*?ref\s*=\s*["'](\w+):(\w+)["']`)

// findMerges skims a sheet for its merged ranges, which follow its cells. This costs a fraction of parsing it,
// and finds a wrong checksum or length before any row is used.
func findMerges(part *zip.File, limit int) ([]span, error) {
	r, err := part.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	var spans []span
	for tags := bufio.NewReaderSize(r, 64<<10); ; {
		tag, err := tags.ReadSlice('<')
		switch {
		case errors.Is(err, io.EOF):
			return spans, nil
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
			if spans = append(spans, span{top, left, bottom, right}); len(spans) > limit {
				return nil, errTooManyMerges
			}
		}
	}
}

// parseReference splits a reference such as AB12.
func parseReference(reference string) (row, column int, ok bool) {
	letters := 0
	for ; letters < min(3, len(reference)) && 'A' <= reference[letters] && reference[letters] <= 'Z'; letters++ {
		column = column*26 + int(reference[letters]-'A') + 1
	}
	row, err := strconv.Atoi(reference[letters:])
	return row, column - 1, err == nil && letters > 0 && row > 0
}

// xlsxRows reads the rows of one worksheet. Rows and cells that state no position follow the one before.
type xlsxRows struct {
	book   *xlsx
	part   *xmlPart
	emit   func(Row) error
	row    Row
	column int
	width  int // of the last row, to size the next
}

func (r *xlsxRows) readRow(e xml.StartElement) error {
	if e.Name.Local != "row" {
		return nil
	}
	previous := r.row.Number
	r.row, r.column = Row{}, -1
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

func (r *xlsxRows) readCell(e xml.StartElement) error {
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
	raw := xlsxCell{kind: attribute(e, "t")}
	if style := attribute(e, "s"); style != "" {
		raw.style, _ = strconv.Atoi(style)
	}
	err := r.part.children(func(e xml.StartElement) (err error) {
		switch e.Name.Local {
		case "f":
			raw.formula = true
		case "is":
			raw.kind, raw.stored = "inlineStr", true
			raw.value, err = r.part.richText()
		case "v":
			if !raw.stored {
				raw.stored = true
				raw.value, err = r.part.plainText()
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	cell, err := r.book.interpret(raw)
	if err != nil || cell.Kind == Blank {
		return err
	}
	if r.row.Cells == nil {
		r.row.Cells = make([]Cell, 0, r.width)
	}
	return r.book.limits.place(&r.row, r.column, cell)
}

// xlsxCell is a <c> element as it is written.
type xlsxCell struct {
	kind, value     string
	style           int
	stored, formula bool
}

func (x *xlsx) interpret(raw xlsxCell) (Cell, error) {
	isText := raw.kind == "str" || raw.kind == "inlineStr"
	if !isText {
		raw.value = strings.TrimSpace(raw.value)
	}
	// Libraries that write formulas store no result, an empty one or, asking for a recalculation, a zero.
	if raw.formula && (!raw.stored || raw.value == "" && !isText || raw.value == "0" && x.recalculate) {
		return Cell{Kind: Error, Text: Uncalculated}, nil
	}
	switch {
	case raw.value == "":
		return Cell{}, nil
	case raw.kind == "s":
		index, err := strconv.Atoi(raw.value)
		if err != nil {
			index = -1
		}
		return x.shared.cell(index)
	case raw.kind == "str":
		return TextCell(unescape(raw.value)), nil
	case raw.kind == "b":
		return boolCell(raw.value == "1" || strings.EqualFold(raw.value, "true")), nil
	case raw.kind == "e":
		return Cell{Kind: Error, Text: raw.value}, nil
	case raw.kind == "d":
		return x.isoTime(raw), nil
	case !isText && isDecimal(raw.value):
		return x.styles.number(raw.style, raw.value), nil
	}
	return TextCell(raw.value), nil
}

var dayZero = time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)

// isoTime reads the ISO 8601 form of a date or time, which strict workbooks use, as a number of days.
func (x *xlsx) isoTime(raw xlsxCell) Cell {
	for _, layout := range []string{"2006-01-02T15:04:05", time.DateOnly, time.TimeOnly} {
		t, err := time.Parse(layout, strings.Trim(raw.value, "TZ"))
		if err != nil {
			continue
		}
		format := Date
		if t.Year() < 1900 { // A time of day, alone or on the day before the calendar begins.
			format, t = HourMinuteSecond, time.Date(1899, time.December, 30, t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.UTC)
		}
		cell := x.styles.number(raw.style, formatNumber(float64(t.UnixMilli()-dayZero.UnixMilli())/float64(24*time.Hour.Milliseconds())))
		if cell.Kind != Time {
			cell = Cell{Kind: Time, Format: format, Text: cell.Text}
		}
		return cell
	}
	return TextCell(raw.value)
}
