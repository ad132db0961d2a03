package sheet

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const xmlSpreadsheet = `<?xml version="1.0" encoding="GB2312"?><?mso-application progid="Excel.Sheet"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Styles>
 <Style ss:ID="pad"><NumberFormat ss:Format="0000"/></Style>
 <Style ss:ID="gone" ss:Parent="pad"><Font ss:StrikeThrough="1"/></Style>
 <Style ss:ID="time"><NumberFormat ss:Format="Short Time"/></Style>
</Styles>
<Worksheet ss:Name="a"><Table>
 <Column ss:StyleID="pad"/><Column ss:Index="4" ss:Hidden="1"/>
 <Row><Cell ss:MergeAcross="1" ss:MergeDown="1"><Data ss:Type="String">` + "\xc4\xd0" + `</Data></Cell><Cell><Data ss:Type="Number">1.5</Data></Cell></Row>
 <Row><Cell ss:Index="3" ss:StyleID="time"><Data ss:Type="DateTime">1899-12-31T03:45:00.000</Data></Cell><Cell><Data ss:Type="String">x</Data></Cell></Row>
 <Row ss:Index="5" ss:Hidden="1"><Cell><Data ss:Type="Number">7</Data></Cell><Cell ss:StyleID="gone"><Data ss:Type="Number">8</Data></Cell><Cell ss:Formula="=RC[-1]"/></Row>
</Table></Worksheet>
<Worksheet ss:Name="b"><Table><Row><Cell><Data ss:Type="Number">0</Data></Cell><Cell><Data ss:Type="Number">2</Data></Cell></Row></Table>
 <WorksheetOptions><Visible>SheetHidden</Visible><DoNotDisplayZeros/></WorksheetOptions></Worksheet>
</Workbook>`

func TestSpreadsheetML(t *testing.T) {
	book, err := Read(strings.NewReader(xmlSpreadsheet), int64(len(xmlSpreadsheet)), Options{})
	require.NoError(t, err)
	require.Equal(t, []Info{{Name: "a"}, {Name: "b", Hidden: true}}, book.Sheets())
	for sheet, want := range []string{"1:男|^1|1.5 2:^1|^1|0.15625|?x 5:0007|~8|#UNCALCULATED?", "1:|2"} {
		rows, err := collectRows(book, sheet)
		require.NoError(t, err)
		assert.Equal(t, want, describeRows(rows))
	}
	_, err = firstSheet([]byte(strings.TrimSuffix(xmlSpreadsheet, "</Workbook>")), Options{})
	requireRefusal(t, err, Damaged, "cut short")
}

func FuzzSpreadsheetML(f *testing.F) {
	f.Add([]byte(xmlSpreadsheet))
	f.Fuzz(func(t *testing.T, file []byte) { requireValidFile(t, file, Options{}) })
}
