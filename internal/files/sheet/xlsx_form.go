package sheet

import (
	"fmt"
	"strconv"
	"strings"
)

// FormWidth is the sum of the column widths, in characters, that fits across a form's page.
const FormWidth = 92

// fitToPage lets a form shrink to the page's width, because a column's width depends on the fonts that are installed.
const fitToPage = `<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>`

// MaxFormPages is the most pages that a form may have. Excel allows 1,026 page breaks in a sheet.
const MaxFormPages = 1000

// Look is how a form's cell is printed.
type Look uint8

// The values of Look. Text wraps in all of them.
const (
	Note    Look = iota // at the left, without a border
	Title               // large and centred, without a border
	Box                 // centred in a border
	BoldBox             // Box in bold
)

// The parts of the workbook's styles that looks need. The fonts follow the two of ordinary cells.
const (
	lookFonts = `<font><sz val="9"/><name val="Calibri"/></font><font><b/><sz val="15"/><name val="Calibri"/></font>` +
		`<font><b/><sz val="9"/><name val="Calibri"/></font>`
	boxBorder = `<border><left style="thin"/><right style="thin"/><top style="thin"/><bottom style="thin"/><diagonal/></border>`
)

var lookFormats = [...]string{
	Note: lookFormat(2, 0, "left"), Title: lookFormat(3, 0, "center"), Box: lookFormat(2, 1, "center"), BoldBox: lookFormat(4, 1, "center"),
}

func lookFormat(font, border int, alignment string) string {
	return fmt.Sprintf(`<xf numFmtId="49" fontId="%d" fillId="0" borderId="%d" xfId="0" applyNumberFormat="1" applyFont="1" applyBorder="1" `+
		`applyAlignment="1"><alignment horizontal="%s" vertical="center" wrapText="1"/></xf>`, font, border, alignment)
}

// FormCell is a cell of a form. It is always text.
type FormCell struct {
	Text string
	Look Look
	// Span is how many columns the cell covers. Zero means one.
	Span int
}

// form has the parts of a sheet's layout that follow its rows in the file.
type form struct {
	merges, breaks []string
}

// AddForm is AddSheet for a sheet that is meant to be printed, on upright A4 pages. Write it with WriteFormRow and EndPage.
func (w *XLSXWriter) AddForm(name string, columns ...Column) error {
	err := w.AddSheet(name, columns...)
	w.form = &form{}
	return err
}

// WriteFormRow writes a row whose height is in points.
func (w *XLSXWriter) WriteFormRow(height float64, cells ...FormCell) error {
	w.writePreamble(false)
	w.rows++
	row, column := strconv.Itoa(w.rows), 0
	w.writeStrings(fmt.Sprintf(`<row r="%s" ht="%g" customHeight="1">`, row, height))
	for _, cell := range cells {
		style, end := strconv.Itoa(firstLookStyle+int(cell.Look)), column+max(cell.Span, 1)
		w.writeStrings(`<c r="`, ColumnName(column), row, `" s="`, style, `" t="inlineStr"><is><t xml:space="preserve">`, escapeText(cell.Text), `</t></is></c>`)
		if cell.Span > 1 {
			w.form.merges = append(w.form.merges, `<mergeCell ref="`+ColumnName(column)+row+":"+ColumnName(end-1)+row+`"/>`)
		}
		// A merged cell has a border only where the cells that it covers have one.
		for column++; column < end; column++ {
			w.writeStrings(`<c r="`, ColumnName(column), row, `" s="`, style, `"/>`)
		}
	}
	_, err := w.out.WriteString("</row>")
	return err
}

// EndPage starts a new page after the form's last row.
func (w *XLSXWriter) EndPage() {
	w.form.breaks = append(w.form.breaks, fmt.Sprintf(`<brk id="%d" max="%d" man="1"/>`, w.rows, maxSheetColumns-1))
}

func (w *XLSXWriter) writeFormLayout() {
	if w.form == nil {
		return
	}
	if merges := w.form.merges; len(merges) > 0 {
		w.writeStrings("<mergeCells>", strings.Join(merges, ""), "</mergeCells>")
	}
	const a4 = "9"
	w.writeStrings(`<printOptions horizontalCentered="1"/>`,
		`<pageMargins left="0.4" right="0.4" top="0.4" bottom="0.4" header="0" footer="0"/>`,
		`<pageSetup paperSize="`, a4, `" orientation="portrait" fitToWidth="1" fitToHeight="0"/>`)
	if breaks := w.form.breaks; len(breaks) > 0 {
		w.writeStrings(fmt.Sprintf(`<rowBreaks count="%d" manualBreakCount="%[1]d">`, len(breaks)), strings.Join(breaks, ""), "</rowBreaks>")
	}
}
