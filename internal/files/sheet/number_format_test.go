package sheet

import (
	"math"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

var hiddenZero = Cell{Doubt: HiddenZero}

var shownNumbers = []struct {
	code, stored string
	want         Cell
}{
	// Units keep the decimals that the format rounds away.
	{`0"斤"`, "96", suffixed("96斤")},
	{`0\斤`, "96.5", suffixed("96.5斤")},
	{`0.0斤_ `, "96", suffixed("96.0斤")},
	{`General" cm"`, "7.1100000000000003", suffixed("7.11cm")},
	{`G/通用格式"次"`, "0", suffixed("0次")},
	{`0.00m`, "1.7", suffixed("1.70m")},
	{`0.0\ "kg"`, "57.5", suffixed("57.5kg")},
	{`0.0 [$lb-409]`, "120", suffixed("120.0lb")},
	{`#,##0"ml"`, "2460", suffixed("2460ml")},
	{`0.0"cm"`, "-3.5", suffixed("-3.5cm")},
	{`0.0`, "7.86", NumberCell(7.86)},
	{`"￥"#,##0.00;"￥"\-#,##0.00`, "-3.5", NumberCell(-3.5)},
	{`# ?/?`, "7.5", NumberCell(7.5)},
	{`# ??/16`, "7.5", NumberCell(7.5)},

	// Prefixes and suffixes.
	{`"U2024"0000`, "12", TextCell("U20240012")},
	{`\U20\2\4000`, "12", TextCell("U2024012")},
	{`"2024-"000`, "12", TextCell("2024-012")},
	{`"U2024"0000`, "12.25", MismatchCell("U20240012", "12.25")},
	{`"G"@`, "12", TextCell("G12")},
	{`"a;b"0`, "1", TextCell("a;b1")},
	{`0"班"`, "3", suffixed("3班")},
	{`"初"0`, "2", TextCell("初2")},
	{`[DBNum1][$-804]General"班"`, "3", suffixed("三班")},
	{`[DBNum1]0"个"`, "3", suffixed("3个")},
	{`[DBNum2]General`, "168", NumberCell(168)},
	{`0000\ 0000`, "1234", Cell{Kind: Number, PadWidth: 8, Text: "1234"}},
	{`0000\-00`, "1234", TextCell("0012-34")},

	// Points, run marks and scales.
	{`0"."0`, "35", TextCell("3.5")},
	{`0\.0`, "-135", TextCell("-13.5")},
	{`0!.00`, "5", TextCell("0.05")},
	{`"1."00`, "68", TextCell("1.68")},
	{`0\'00\"`, "345", TextCell(`3'45"`)},
	{`0'00.0`, "345.6", TextCell(`3'45.6`)},
	{`#"分"##"秒"`, "1005", TextCell("10分05秒")},
	{`0":"00`, "345", TextCell("3:45")},
	{`0\'00`, "3.45", MismatchCell("0'03", "3.45")},
	{`0.0,`, "57500", NumberCell(57.5)},
	{`0.0,"L"`, "2460", TextCell("2.46L")},
	{`0,,`, "2000000", NumberCell(2)},

	// Words and conditions.
	{`[=1]"男";[=2]"女"`, "2", TextCell("女")},
	{`[=1]"男";[=2]"女"`, "3", NumberCell(3)},
	{`[=1]男;女`, "0", TextCell("女")},
	{`0;-0;"缺考"`, "0", TextCell("缺考")},
	{`[=-1]"免测";General`, "-1", TextCell("免测")},
	{`[=-1]"免测";General`, "-2", NumberCell(-2)},
	{`[>=100]0\'00;0.0`, "345", TextCell("3'45")},
	{`[>=100]0\'00;0.0`, "8.5", NumberCell(8.5)},
	{`[Red][<>1.5]0"a";0"b"`, "1.5", suffixed("1.5b")},
	{`[=x]0`, "1", MismatchCell("[=x]0", "1")},
	{`0;0;0;0;0`, "1", MismatchCell("0;0;0;0;0", "1")},

	// Hidden values.
	{`General;-General;;@`, "0", hiddenZero},
	{`General;-General;;@`, "-2", NumberCell(-2)},
	{`[=0]"";0.0`, "0.0", hiddenZero},
	{`#.##`, "0", hiddenZero},
	{`0;-0;[White]0`, "0", hiddenZero},
	{`[Color2][=0]0;General`, "0", hiddenZero},
	{`_ * #,##0_ ;_ * \-#,##0_ ;_ * "-"??_ ;_ @_ `, "0", hiddenZero},
	{`mm:ss;;`, "0", hiddenZero},
	{`0.0;-0.0`, "0", NumberCell(0)},
	{`;;;`, "168", MismatchCell("", "168")},
	{`0;;0`, "-3", MismatchCell("", "-3")},

	// Signs.
	{`\-0.0`, "3.5", NumberCell(-3.5)},
	{`\-0.0`, "-3.5", MismatchCell("--3.5", "-3.5")},
	{`+0.0;-0.0`, "3.5", NumberCell(3.5)},
	{`0.0;0.0`, "-3.5", MismatchCell("3.5", "-3.5")},
	{`0.0;[Red]0.0`, "-3.5", NumberCell(-3.5)},
	{`0.00_);\(0.00\)`, "-3.5", NumberCell(-3.5)},

	// Whole days that a time format hides.
	{`mm:ss`, "46310.003125", Cell{Kind: Time, Format: MinuteSecond, Text: "0.003125"}},
	{`h:mm`, "1.15625", Cell{Kind: Time, Format: HourMinute, Text: "0.15625"}},
	{`[h]:mm`, "1.15625", Cell{Kind: Time, Format: HourMinute, Text: "1.15625"}},
	{`[mm]:ss`, "0.15625", Cell{Kind: Time, Format: HourMinuteSecond, Text: "0.15625"}},
	{`mm:ss`, "225", MismatchCell("00:00", "225")},
	{`h:mm`, "4.2", MismatchCell("4:48:00", "4.2")},
}

func suffixed(text string) Cell { return Cell{Kind: Text, Format: Suffixed, Text: text} }

func TestNumbersAreReadAsShown(t *testing.T) {
	for _, c := range shownNumbers {
		if got := parseNumberFormat(c.code).numberCell(c.stored, false); got != c.want {
			t.Errorf("%s in the format %s: got %+v, want %+v", c.stored, c.code, got, c.want)
		}
	}
}

func TestTextIsReadAsShown(t *testing.T) {
	for code, want := range map[string]Cell{
		`@`: TextCell("07"), `0"斤"`: TextCell("07"), `0;0;0;_ @_)`: TextCell("07"), `h:mm;@`: TextCell("07"),
		`"U2024"@`: TextCell("U202407"), `0;0;0;@"班"`: TextCell("07班"), `;;;`: MismatchCell("", "07"),
	} {
		require.Equal(t, want, parseNumberFormat(code).textCell("07"), code)
	}
}

func FuzzNumberFormat(f *testing.F) {
	for _, c := range shownNumbers {
		f.Add(c.code, 345.0)
		f.Add(c.code, -0.5)
	}
	f.Fuzz(func(t *testing.T, code string, n float64) {
		if !utf8.ValidString(code) || math.IsNaN(n) || math.IsInf(n, 0) {
			t.Skip("a workbook cannot hold these")
		}
		format := parseNumberFormat(code)
		for _, cell := range []Cell{format.numberCell(formatNumber(n), false), format.numberCell("0", true), format.textCell("a")} {
			if !utf8.ValidString(cell.Text) || (cell.Kind == Blank) != (cell.Text == "") || (cell.Kind == Number || cell.Kind == Time) && !cell.isNumeric() {
				t.Fatalf("invalid cell %#v", cell)
			}
		}
	})
}
