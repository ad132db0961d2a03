package sheet

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"
)

// spreadsheetML is the source for an "XML Spreadsheet 2003": a whole workbook in one XML document.
type spreadsheetML struct {
	text   *delimited
	infos  []Info
	styles styles
	// styleIndexes maps a style's id to its index in styles.
	styleIndexes map[string]int
	// hidesZeros has one entry for each sheet.
	hidesZeros []bool
}

// namedFormats has the format code for each name that a style may give in its place.
var namedFormats = map[string]string{
	"General Number": "General", "Fixed": "0.00", "Standard": "#,##0.00", "Percent": "0.00%", "Scientific": "0.00E+00",
	"General Date": "yyyy-mm-dd h:mm", "Short Date": "yyyy-mm-dd", "Medium Date": "yyyy-mm-dd", "Long Date": "yyyy-mm-dd",
	"Short Time": "h:mm", "Medium Time": "h:mm AM/PM", "Long Time": "h:mm:ss AM/PM",
}

func openSpreadsheetML(text *delimited) (source, error) {
	x := &spreadsheetML{text: text, styleIndexes: map[string]int{}}
	err := x.walk(func(p *xmlPart, e xml.StartElement) error {
		switch e.Name.Local {
		case "Styles":
			return p.children(func(e xml.StartElement) error { return x.readStyle(p, e) })
		case "Worksheet":
			return x.readSheetOptions(p, e)
		}
		return nil
	})
	x.styles.resolve()
	return x, err
}

// walk calls visit for each child of the Workbook element.
func (x *spreadsheetML) walk(visit func(*xmlPart, xml.StartElement) error) error {
	text := x.text.text()
	// The text is already decoded, so the parser must not see the encoding that the document declares.
	if head, _ := text.Peek(minLookahead); xmlStart.Match(head) {
		if _, err := text.ReadSlice('>'); err != nil {
			return err
		}
	}
	return walkXML(text, visit)
}

func (x *spreadsheetML) readStyle(p *xmlPart, e xml.StartElement) error {
	index, id := len(x.styles.cellFormats), attribute(e, "ID")
	if len(id) > 100 {
		return damaged("a style has no valid id")
	}
	// A style's number format and font take the style's own index as their id.
	formatID, struck := -1, false
	if parent, ok := x.styleIndexes[attribute(e, "Parent")]; ok {
		formatID, struck = x.styles.cellFormats[parent].formatID, x.styles.fonts.has(parent)
	}
	x.styleIndexes[strings.Clone(id)] = index
	err := p.children(func(e xml.StartElement) error {
		switch code := attribute(e, "Format"); e.Name.Local {
		case "Font":
			struck = isTrue(attribute(e, "StrikeThrough"))
		case "NumberFormat":
			formatID = index
			return x.styles.defineFormat(index, cmp.Or(namedFormats[code], code))
		}
		return nil
	})
	return errors.Join(err, x.styles.addFont(struck), x.styles.addCellFormat(formatID, index))
}

func (x *spreadsheetML) readSheetOptions(p *xmlPart, e xml.StartElement) error {
	info, hidesZeros := Info{Name: truncateSheetName(attribute(e, "Name"))}, false
	err := p.children(func(e xml.StartElement) error {
		if e.Name.Local != "WorksheetOptions" {
			return nil
		}
		return p.children(func(e xml.StartElement) error {
			if hidesZeros = hidesZeros || e.Name.Local == "DoNotDisplayZeros"; e.Name.Local != "Visible" {
				return nil
			}
			state, err := p.plainText()
			info.Hidden = strings.Contains(state, "Hidden")
			return err
		})
	})
	x.infos, x.hidesZeros = append(x.infos, info), append(x.hidesZeros, hidesZeros)
	// Each sheet is read from the start of the document, so the work is half the sheets times the size.
	if limits := x.text.limits; len(x.infos) > limits.Sheets || int64(len(x.infos)/2)*x.text.file.Size() > limits.UnpackedBytes {
		return refuse(TooLarge, "the XML spreadsheet has too many sheets for its size: %s", saveAsXLSXAdvice)
	}
	return err
}

func (x *spreadsheetML) sheets() []Info { return x.infos }

func (x *spreadsheetML) scan(sheet int, emit func(Row) error) error {
	r := &spreadsheetMLRows{book: x, emit: emit, hideZeros: x.hidesZeros[sheet], columnStyles: make([]string, x.text.limits.Columns)}
	sheetEnded := false
	err := x.walk(func(p *xmlPart, e xml.StartElement) error {
		if e.Name.Local != "Worksheet" {
			return nil
		}
		if sheet--; sheet >= 0 {
			return nil
		}
		r.part = p
		err := p.children(func(e xml.StartElement) error {
			if e.Name.Local != "Table" {
				return nil
			}
			return p.children(r.readTableChild)
		})
		// Opening checked the rest of the document, so the walk stops here.
		sheetEnded = err == nil
		return cmp.Or(err, io.EOF)
	})
	if sheetEnded {
		return nil
	}
	return err
}

// spreadsheetMLRows reads the rows of one sheet. A row, column or cell without an Index follows the previous one.
type spreadsheetMLRows struct {
	book      *spreadsheetML
	part      *xmlPart
	emit      func(Row) error
	hideZeros bool

	// grid.index is the number of the last row.
	grid          spanGrid
	columnCount   int
	columnStyles  []string
	hiddenColumns HiddenColumns
}

// countAttribute returns an attribute that is a position or a length, or 0 if it is missing.
func countAttribute(e xml.StartElement, name string) int {
	text := attribute(e, name)
	if text == "" {
		return 0
	}
	n, _ := strconv.Atoi(text)
	return min(max(n, 0), 1<<24)
}

func (r *spreadsheetMLRows) readTableChild(e xml.StartElement) error {
	switch e.Name.Local {
	case "Column":
		first := cmp.Or(countAttribute(e, "Index"), r.columnCount+1) - 1
		r.columnCount = min(first+countAttribute(e, "Span")+1, len(r.columnStyles))
		for column := first; column < r.columnCount; column++ {
			r.columnStyles[column] = attribute(e, "StyleID")
		}
		if isTrue(attribute(e, "Hidden")) && r.grid.index == 0 {
			r.hiddenColumns.add(first, r.columnCount-1)
		}
	case "Row":
		return r.readRow(e)
	}
	return nil
}

func (r *spreadsheetMLRows) readRow(e xml.StartElement) error {
	row := Row{Number: cmp.Or(countAttribute(e, "Index"), r.grid.index+1), Hidden: isTrue(attribute(e, "Hidden")), HiddenColumns: r.hiddenColumns}
	if row.Number <= r.grid.index {
		return damaged("row %d follows row %d", row.Number, r.grid.index)
	}
	r.grid.index = row.Number - 1
	rowStyle, repeats, next := attribute(e, "StyleID"), countAttribute(e, "Span"), 0
	err := r.part.children(func(e xml.StartElement) error {
		if e.Name.Local != "Cell" {
			return nil
		}
		column := cmp.Or(countAttribute(e, "Index"), next+1) - 1
		if column < next {
			return damaged("the cells of row %d are out of order", row.Number)
		}
		width, height, styleID := countAttribute(e, "MergeAcross")+1, countAttribute(e, "MergeDown")+1, cmp.Or(attribute(e, "StyleID"), rowStyle)
		if next = column + width; styleID == "" && column < len(r.columnStyles) {
			styleID = r.columnStyles[column]
		}
		cell, err := r.readCell(e, styleID)
		if err != nil || r.grid.covers(column) {
			return err
		}
		r.grid.add(cell, column, width, height, len(r.columnStyles))
		return r.book.text.limits.addCell(&row, column, cell)
	})
	r.grid.endRow(&row)
	r.grid.numberRow(&row, row.Number)
	if r.grid.index += repeats; err != nil || !row.hasValue() {
		return err
	}
	return r.emit(row)
}

func (r *spreadsheetMLRows) readCell(e xml.StartElement, styleID string) (cell Cell, _ error) {
	index, ok := r.book.styleIndexes[styleID]
	if !ok {
		index = -1
	}
	style := r.book.styles.at(index)
	if attribute(e, "Formula") != "" {
		cell = uncalculatedCell
	}
	err := r.part.children(func(e xml.StartElement) error {
		if e.Name.Local != "Data" {
			return nil
		}
		kind := attribute(e, "Type")
		text, err := r.part.plainText()
		switch value := strings.TrimSpace(text); {
		case value == "" && kind != "String":
		case kind == "Number" && isDecimal(value):
			cell = style.numberCell(value, r.hideZeros)
		case kind == "DateTime":
			cell = style.isoTimeCell(value)
		case kind == "Boolean":
			cell = boolCell(isTrue(value))
		case kind == "Error":
			cell = Cell{Kind: Error, Text: value}
		default:
			cell = style.textCell(text, 0)
		}
		return err
	})
	return cell, err
}
