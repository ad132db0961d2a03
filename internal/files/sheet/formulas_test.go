package sheet

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// resultCells returns the cell after the label that starts each row.
func resultCells(rows []Row) (cells []Cell) {
	for _, row := range rows {
		cells = append(cells, row.Cell(1))
	}
	return cells
}

func TestXLSXFormulaResults(t *testing.T) {
	const calculated = `<c><f>A1</f><v>7</v></c>`
	zero, seven := NumberCell(0), NumberCell(7)
	for name, c := range map[string]struct {
		calcPr, after string
		cells         []string
		want          []Cell
	}{
		"a real zero":              {cells: []string{`<c><f>MAX(C1:D1)</f><v>0</v></c>`}, want: []Cell{zero}},
		"a zero from POI":          {cells: []string{`<c><f>MAX(4,9)</f><v>0.0</v></c>`}, want: []Cell{uncalculated}},
		"POI has calculated":       {cells: []string{`<c><f>A1</f><v>0.0</v></c>`, calculated}, want: []Cell{{Kind: Number, Text: "0.0"}, seven}},
		"the sheet asks":           {after: `<sheetCalcPr fullCalcOnLoad="true"/>`, cells: []string{`<c><f>A1</f><v>0</v></c>`, calculated}, want: []Cell{uncalculated, seven}},
		"calculation is cut short": {calcPr: `calcCompleted="0"`, cells: []string{`<c><f>A1</f><v>0</v></c>`}, want: []Cell{uncalculated}},
		"no calculation engine":    {calcPr: `calcId="0"`, cells: []string{`<c><f>A1</f><v>0</v></c>`}, want: []Cell{uncalculated}},
		"a shared formula with a word, and no results": {
			cells: []string{`<c><f t="shared" si="0">IF(C1="","缺考",C1)</f><v>0</v></c>`, `<c><f t="shared" si="0"/><v>0</v></c>`},
			want:  []Cell{uncalculated, uncalculated},
		},
		"a word, and results": {cells: []string{`<c><f>IF(C1="","缺考",C1)</f><v>0</v></c>`, calculated}, want: []Cell{zero, seven}},
		"empty text": {
			cells: []string{`<c t="str"><f>ROUND(C1/2,0)</f><v/></c>`, `<c t="str"><f>'a-b'!C1</f><v/></c>`, calculated},
			want:  []Cell{uncalculated, {}, seven},
		},
		"empty text, and no results": {
			cells: []string{`<c t="str"><f>C1</f><v/></c>`, `<c t="str"><f>IF(C1="","",C1)</f><v/></c>`},
			want:  []Cell{uncalculated, {}},
		},
	} {
		const label = `<row><c><v>1</v></c>`
		parts := workbookParts(`<worksheet><sheetData>` + label + strings.Join(c.cells, `</row>`+label) + `</row></sheetData>` + c.after + `</worksheet>`)
		parts[`xl\book.xml`] = `<workbook><sheets><sheet name="a" r:id="1"/></sheets><calcPr ` + c.calcPr + `/></workbook>`
		rows, err := firstSheet(zipOf(t, parts), Options{})
		require.NoError(t, err, name)
		require.Equal(t, c.want, resultCells(rows), name)
	}
}

var xlsxFormulas = map[string]formula{
	`MAX(A1:B1)`: {onlyNumber: true}, `A1*100`: {onlyNumber: true}, `COUNTIF(A:A,"x")`: {onlyNumber: true}, `7`: {onlyNumber: true},
	`IF(A1="",0,A1-1)`: {}, `+A1`: {}, `'7-1'!A1`: {}, `T1[a-b]`: {}, `VLOOKUP(A1,B:C,2,0)`: {},
	`IFERROR(A1/2,"")`: {holdsText: true}, `A1+1&B1`: {holdsText: true}, `IF(A1>0,A1,"a""b")`: {holdsText: true},
}

func TestParseFormula(t *testing.T) {
	for text, want := range xlsxFormulas {
		require.Equal(t, want, parseFormula(text), text)
	}
}

// These are formulas as the tokens of an xls workbook.
const (
	maxTokens     = "\x1e\x0c\x00\x1e\x0e\x00\x42\x02\x07\x00"                                             // MAX(12,14)
	wordTokens    = "\x44\x00\x00\x02\xc0\x19\x02\x07\x00\x17\x01\x00x\x1e\x01\x00\x42\x03\x01\x00"        // IF(C1,"x",1)
	compareTokens = "\x44\x00\x00\x02\xc0\x17\x00\x00\x0b\x1e\x00\x00\x1e\x01\x00\x42\x03\x01\x00"         // IF(C1="",0,1)
	lookupTokens  = "\x44\x00\x00\x00\xc0\x25\x00\x00\x09\x00\x02\x00\x03\x00\x1e\x02\x00\x42\x03\x66\x00" // VLOOKUP(A1,$C$1:$D$10,2)
	sharedTokens  = "\x01\x00\x00\x01\x00"                                                                 // the shared formula at B1
	textLink      = "\x5a\x00\x00\x00\x00\x00\xc0"                                                         // a!A1
	emptyLink     = "\x44\x00\x00\x02\xc0"                                                                 // C1

	savedEmptyText = "\x03\x00\x00\x00\x00\x00\xff\xff"
)

// formulaRow returns a label and a formula whose cell has a number format.
func formulaRow(row int, result any, flags int, tokens string) []byte {
	return slices.Concat(record(recordLabel, row, 0, 0, 1, "\x00a"), record(recordFormula, row, 1, 1, result, flags, uint32(0), len(tokens), tokens))
}

var formulaGlobals = slices.Concat(record(recordXF, 0, 0), record(recordXF, 0, 2), record(recordExternSheet, 1, 0, 0, 0))

func TestXLSFormulaResults(t *testing.T) {
	zero, seven, inDoubt := NumberCell(0), NumberCell(7), Cell{Kind: Error, Doubt: ZeroForText, Text: "0"}
	for name, c := range map[string]struct {
		records [][]byte
		want    []Cell
	}{
		"real zeros": {
			[][]byte{formulaRow(0, 0.0, 0, maxTokens), formulaRow(1, 0.0, 0, compareTokens), formulaRow(2, 0.0, 0, emptyLink)},
			[]Cell{zero, zero, zero},
		},
		"zeros for words": {
			[][]byte{formulaRow(0, 0.0, 0, wordTokens), formulaRow(1, 0.0, 0, textLink), formulaRow(2, 7.0, 0, wordTokens)},
			[]Cell{inDoubt, inDoubt, seven},
		},
		"a shared formula": {
			[][]byte{formulaRow(0, 7.0, 8, sharedTokens), record(recordShrFmla, 0, 1, "\x01\x01", 0, len(wordTokens), wordTokens), formulaRow(1, 0.0, 8, sharedTokens)},
			[]Cell{seven, inDoubt},
		},
		"the column keeps text":   {[][]byte{formulaRow(0, 0.0, 0, wordTokens), formulaRow(1, savedEmptyText, 0, wordTokens)}, []Cell{zero, {}}},
		"empty text for a number": {[][]byte{formulaRow(0, savedEmptyText, 0, maxTokens), formulaRow(1, 7.0, 0, maxTokens)}, []Cell{uncalculated, seven}},
		"a zero from POI":         {[][]byte{formulaRow(0, 0.0, 2, maxTokens)}, []Cell{uncalculated}},
		"POI has calculated":      {[][]byte{formulaRow(0, 0.0, 2, maxTokens), formulaRow(1, 7.0, 2, maxTokens)}, []Cell{zero, seven}},
		"the sheet asks":          {[][]byte{record(recordUncalced, 0), formulaRow(0, 0.0, 0, maxTokens)}, []Cell{uncalculated}},
		"the sheet hides zeros":   {[][]byte{formulaRow(0, 0.0, 0, emptyLink), record(recordWindow2, 0x06A6)}, []Cell{hiddenZero}},
	} {
		rows, err := readBIFF(biffStream(formulaGlobals, c.records...))
		require.NoError(t, err, name)
		require.Equal(t, c.want, resultCells(rows), name)
	}
}

func TestZeroFromLibreOfficeNeedsANumericFormula(t *testing.T) {
	globals := slices.Concat(record(recordWriteAccess, 4, "\x00Calc  "), formulaGlobals)
	rows, err := readBIFF(biffStream(globals, formulaRow(0, 0.0, 0, lookupTokens), formulaRow(1, 0.0, 0, maxTokens), formulaRow(2, 0.0, 0, emptyLink)))
	require.NoError(t, err)
	require.Equal(t, []Cell{{Kind: Error, Doubt: ZeroForText, Text: "0"}, NumberCell(0), NumberCell(0)}, resultCells(rows))
}

func FuzzFormulas(f *testing.F) {
	for text := range xlsxFormulas {
		f.Add(text)
	}
	for _, tokens := range []string{maxTokens, wordTokens, compareTokens, sharedTokens, textLink, emptyLink} {
		f.Add(tokens)
	}
	f.Fuzz(func(t *testing.T, text string) {
		require.NotEqual(t, formula{onlyNumber: true, holdsText: true}, parseFormula(text))
		text = text[:min(len(text), 8000)]
		rows, err := readBIFF(biffStream(formulaGlobals, formulaRow(0, 0.0, 0, text), formulaRow(1, 7.0, 0, text)))
		require.NoError(t, err, "a formula that is not understood must not damage its sheet")
		require.Equal(t, NumberCell(7), rows[1].Cell(1))
	})
}
