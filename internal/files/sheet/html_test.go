package sheet

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// describeRows writes each row as "number:cell|cell". A merged cell is ^ and the row of its range, a struck cell
// starts with ~, a hidden column with ?, and a hidden row ends with ?.
func describeRows(rows []Row) string {
	var lines []string
	for _, row := range rows {
		var cells []string
		for i, cell := range row.Cells {
			text := cell.Text
			switch {
			case cell.Merge != nil:
				text = fmt.Sprint("^", cell.Merge.Row)
			case cell.Struck:
				text = "~" + text
			case row.HiddenColumns.Has(i):
				text = "?" + text
			case cell.PadWidth > 0:
				text = fmt.Sprintf("%0*s", cell.PadWidth, text)
			}
			cells = append(cells, text)
		}
		line := fmt.Sprintf("%d:%s", row.Number, strings.Join(cells, "|"))
		if row.Hidden {
			line += "?"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, " ")
}

var htmlCases = map[string]struct{ page, want string }{
	"end tags left out": {`<TABLE><TR><TH>a<TH>b<TR><TD>1<TD/><TD>3</TABLE>`, "1:a|b 2:1||3"},
	"text":              {"<table><tr><td> 3&#39;45&quot;\n x</td><td>&nbsp;</td><td>身高<br/>(cm)</td><td><b>1</b>7<!-- 5 -->0<td>=\"007\"<td><input value=5></table>", "1:3'45\" x||身高\n(cm)|170|007|5"},
	"spans": {
		`<table><tr><td rowspan=2>a<td colspan=2>b<td rowspan=2><tr><td>c<td>d<td>e<tr><tr><td>f</table>`, "1:a|b|^1 2:^1|c|d||e 4:f",
	},
	"hidden cells under a span": {`<table><tr><td colspan=2 rowspan=2>a<td hidden>x<td>b<tr><td hidden><td hidden><td>c</table>`, "1:a|^1|b 2:^1|^1|c"},
	"titles and several tables": {
		`<html><head><title>x</title><script>"<table>"</script></head><h1>t</h1><table><caption>c</caption><tr><td>a</table>u<table><tr><td>b</body>`, "1:t 2:c 3:a 4:u 5:b",
	},
	"a layout table": {
		`<table><tr><td>logo<td>title<table><tr><td colspan=2>g<tr><td rowspan=2>a<td>b<tr><td>2</table></td></tr><tr><td>end</table>`, "1:logo 2:title 3:g|^3 4:a|b 5:^4|2 7:end",
	},
	"a table around one value":   {`<table><tr><td>a<td><table><tr><td><td>170</table><td>c</table>`, "1:a|170|c"},
	"a table in a student's row": {`<table><tr><td>a<td>b<td><table><tr><td>1<td>2</table><td>c</table>`, "1:1|2 2:a|b|#TABLE|c"},
	"hidden": {
		`<style><!-- .h {display:none} @media print {.p{display:none}} --></style><table><col><col class=h><tr class=p><td>a<td>b<td style="DISPLAY: none">c` +
			`<tr class="x h"><td>1<tr><td><span hidden>0<span>0</span>0</span>2</table><div hidden><table><tr><td>3</table></div>`, "1:a|?b|?c 2:1? 3:2 4:3?",
	},
	"one hidden cell": {`<table><tr><td>a<td>b<td>c<tr><td>1<td hidden>2<td>3</table>`, "1:a|b|c 2:1|" + MismatchCell("", "2").Text + "|3"},
	"struck":          {`<table><tr><td><s>a</s> <td><del>b</del>c<td><strike>d<td>e<tr style="text-decoration:line-through"><td>f</table>`, "1:~a|bc|~d|e 2:~f"},
	"saved by Excel": {
		`<meta name=ProgId content=Excel.Sheet><style>.xl24{mso-number-format:000000;}</style><table><tr><td x:num="7.46">7.5<td x:num="35">3.5<td x:num="0.15625">3:45` +
			`<td x:num="202401010001">2.02E+11<td class=xl24 x:num>42<td>G1<span style='display:none'>23</span></table>`, "1:7.46|3.5|3:45|202401010001|000042|G123",
	},
	"declared GB2312":      {"<meta http-equiv=Content-Type content=\"text/html; charset=gb2312\"><table><td>\xc4\xd0</table>", "1:男"},
	"UTF-8 declared wrong": {"<meta charset=gb2312><table><td>男生</table>", "1:男生"},
}

func TestHTML(t *testing.T) {
	for name, c := range htmlCases {
		rows, err := firstSheet([]byte(c.page), Options{})
		require.NoError(t, err, name)
		assert.Equal(t, c.want, describeRows(rows), name)
	}
	rows, err := firstSheet([]byte("<table><td>\xc4\xd0</table>"), Options{Encoding: "gb18030"})
	require.NoError(t, err)
	assert.Equal(t, "1:男", describeRows(rows))
}

func TestMarkupRefusals(t *testing.T) {
	for _, c := range []struct {
		page    string
		reason  Reason
		message string
	}{
		{"MIME-Version: 1.0\n", Unsupported, "MHTML"},
		{`<html><frameset><frame src="a.files/sheet001.htm"></frameset>`, Unsupported, "folder"},
		{`<html><p>Please log in`, Unsupported, "without a table"},
		{`<?xml version="1.0"?><students/>`, Unsupported, "not a spreadsheet"},
		{"<table><td>\xc4\xd0</table>", Encoding, "--encoding"},
		{`<table><tr><td>1<td>17`, Damaged, "cut short"},
		{strings.Repeat("<table><td>", 100), TooLarge, "nested"},
		{`<table><td colspan=999999999999>a<td>b</table>`, TooLarge, "columns"},
		{"<table><td>" + strings.Repeat("a", 2*maxTokenBytes), TooLarge, "single value"},
	} {
		_, err := firstSheet([]byte(c.page), Options{})
		requireRefusal(t, err, c.reason, c.message)
	}
}

func FuzzHTML(f *testing.F) {
	for _, c := range htmlCases {
		f.Add(c.page)
	}
	f.Fuzz(func(t *testing.T, page string) { requireValidFile(t, []byte("<html>"+page), Options{}) })
}
