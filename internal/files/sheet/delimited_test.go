package sheet

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var delimitedCases = map[string]struct {
	file string
	want []Row
}{
	"CRLF":                 {"a,b\r\n1,2\r\n", []Row{textLine(1, "a", "b"), textLine(2, "1", "2")}},
	"CR alone":             {"a,b\r1,2", []Row{textLine(1, "a", "b"), textLine(2, "1", "2")}},
	"empty lines count":    {"\na,b\n,\n\n,2,,\n", []Row{textLine(2, "a", "b"), {Number: 5, Cells: []Cell{{}, TextCell("2")}, Fields: 4}}},
	"tabs":                 {"a\tb\n1,5\t2;3\n", []Row{textLine(1, "a", "b"), textLine(2, "1,5", "2;3")}},
	"decimal commas":       {"a;1,5;2,5\n", []Row{textLine(1, "a", "1,5", "2,5")}},
	"title with commas":    {"One, two, three\na;b\n1;2\n3;4", []Row{textLine(1, "One, two, three"), textLine(2, "a", "b"), textLine(3, "1", "2"), textLine(4, "3", "4")}},
	"one odd cell":         {"a,b\n1,x;y;z;;\n", []Row{textLine(1, "a", "b"), textLine(2, "1", "x;y;z;;")}},
	"padded with tabs":     {"a\t,b\t,c\t\n1\t,2\t,3\t\n", []Row{textLine(1, "a\t", "b\t", "c\t"), textLine(2, "1\t", "2\t", "3\t")}},
	"sep line":             {"\ufeffsep=;\r\na,b,c;d\r\n", []Row{textLine(1, "a,b,c", "d")}},
	"quoted":               {"\"a\nb\",\"c,\"\"d\"\"\"\n1,2", []Row{textLine(1, "a\nb", `c,"d"`), textLine(2, "1", "2")}},
	"run time with a mark": {"3'45\",a\n4'05\",b\n", []Row{textLine(1, `3'45"`, "a"), textLine(2, `4'05"`, "b")}},
	"kept zeros":           {`="007",'=1,'a,=""`, []Row{{Number: 1, Cells: textCells([]string{"007", "=1", "'a"}), Fields: 4}}},
	"UTF-16":               {"\xff\xfe\x37\x75\t\x001\x00", []Row{textLine(1, "男", "1")}},
}

func TestDelimitedText(t *testing.T) {
	for name, c := range delimitedCases {
		rows, err := firstSheet([]byte(c.file), Options{})
		require.NoError(t, err, name)
		require.Equal(t, c.want, rows, name)
	}
}

func TestEncodings(t *testing.T) {
	const gb18030 = "\xc4\xd0,1\n"
	for _, file := range []string{gb18030, "\ufeff男,1\n"} { // A byte-order mark overrides the option.
		rows, err := firstSheet([]byte(file), Options{Encoding: "GB18030"})
		require.NoError(t, err)
		require.Equal(t, []Row{textLine(1, "男", "1")}, rows)
	}
	_, err := firstSheet([]byte(strings.Repeat("a,1\n", sampleBytes)+gb18030), Options{})
	requireRefusal(t, err, Encoding, "--encoding gb18030")
	_, err = firstSheet([]byte("\ufeff"+gb18030), Options{})
	requireRefusal(t, err, Encoding, "--encoding gb18030")
	_, err = firstSheet([]byte("男,1\n"), Options{Encoding: "gb18030"})
	requireRefusal(t, err, Encoding, "not gb18030 text")
	requireRefusal(t, CheckEncoding("klingon"), Encoding, "unknown encoding")
}

func TestUnclosedQuotationMarkIsRefused(t *testing.T) {
	for _, file := range []string{"a,b\n1,\"x\n2,y\n", "a,b\n1,\"x\n2,\"y\"\n"} {
		_, err := firstSheet([]byte(file), Options{})
		requireRefusal(t, err, Damaged, "row 2, column B")
	}
	_, err := firstSheet([]byte("a,b\n"+strings.Repeat("x", 2*maxTokenBytes)), Options{})
	requireRefusal(t, err, TooLarge, "row 2, column A")
}
