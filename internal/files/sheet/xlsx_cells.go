package sheet

import (
	"encoding/xml"
	"strconv"
	"strings"
)

// xlsxCell is the raw content of a <c> element.
type xlsxCell struct {
	kind, value          string
	style                *style
	runs                 runFonts
	hasValue, hasFormula bool
	// formulaText is empty in all but the first cell of a shared formula. sharedID identifies such a formula.
	formulaText, sharedID string
}

// maxSharedFormulas limits the shared formulas that are remembered for one sheet.
const maxSharedFormulas = 1 << 18

func (r *xlsxRowReader) readFormula(e xml.StartElement, raw *xlsxCell) (err error) {
	raw.hasFormula, raw.sharedID = true, attribute(e, "si")
	raw.formulaText, err = r.part.plainText()
	if id, idErr := strconv.Atoi(raw.sharedID); idErr == nil && raw.formulaText != "" && len(r.sharedFormulas) < maxSharedFormulas {
		r.sharedFormulas[id] = parseFormula(raw.formulaText)
	}
	return err
}

func (r *xlsxRowReader) formulaOf(raw xlsxCell) formula {
	if id, err := strconv.Atoi(raw.sharedID); err == nil && raw.formulaText == "" {
		return r.sharedFormulas[id]
	}
	return parseFormula(raw.formulaText)
}

// lacksResult reports whether a formula was saved without its real result.
func (r *xlsxRowReader) lacksResult(raw xlsxCell, isText bool) bool {
	switch {
	case !raw.hasValue, raw.value == "" && !isText:
		return true
	case raw.value == "":
		return raw.formulaText != `""` && r.calculation.doubtsEmptyText(r.formulaOf(raw))
	case raw.kind == "s", strings.Trim(raw.value, "0.") != "":
		return false
	}
	// Spreadsheet programs write a zero as 0, and Apache POI as 0.0.
	return r.calculation.doubtsZero(raw.value == "0.0" || r.book.asksForCalculation || !r.calculation.hasResults && r.formulaOf(raw).holdsText)
}

func (r *xlsxRowReader) decodeCell(raw xlsxCell) (Cell, error) {
	isText := raw.kind == "str" || raw.kind == "inlineStr"
	if !isText {
		raw.value = strings.TrimSpace(raw.value)
	}
	switch {
	case raw.hasFormula && r.lacksResult(raw, isText):
		return uncalculatedCell, nil
	case raw.value == "":
		return Cell{}, nil
	case raw.kind == "s":
		index, err := strconv.Atoi(raw.value)
		if err != nil {
			index = -1
		}
		return r.book.shared.cell(index, raw.style)
	case raw.kind == "str":
		return raw.style.textCell(decodeEscapes(raw.value), 0), nil
	case raw.kind == "b":
		return boolCell(raw.value == "1" || strings.EqualFold(raw.value, "true")), nil
	case raw.kind == "e":
		return Cell{Kind: Error, Text: raw.value}, nil
	case raw.kind == "d":
		return raw.style.isoTimeCell(raw.value), nil
	case !isText && isDecimal(raw.value):
		return raw.style.numberCell(raw.value, r.hideZeros), nil
	}
	return raw.style.textCell(raw.value, raw.runs), nil
}
