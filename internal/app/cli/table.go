package cli

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/rivo/uniseg"
)

// textTable prints rows in aligned columns. It measures text as a terminal does,
// where a Chinese character is two columns wide; text/tabwriter does not.
type textTable struct {
	out    io.Writer
	rows   [][]string
	widths []int
}

func (in *invocation) table(headings ...any) *textTable { return newTextTable(in.Stdout, headings...) }

func newTextTable(out io.Writer, headings ...any) *textTable {
	t := &textTable{out: out}
	t.row(headings...)
	return t
}

func (t *textTable) row(cells ...any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		if i == len(t.widths) {
			t.widths = append(t.widths, 0)
		}
		texts[i] = fmt.Sprint(cell)
		t.widths[i] = max(t.widths[i], uniseg.StringWidth(texts[i]))
	}
	t.rows = append(t.rows, texts)
}

// end prints the table, unless filling it failed.
func (t *textTable) end(err error) error {
	if err != nil {
		return err
	}
	const gap = 2
	out := bufio.NewWriter(t.out)
	for _, row := range t.rows {
		var line strings.Builder
		for i, text := range row {
			line.WriteString(text + strings.Repeat(" ", t.widths[i]-uniseg.StringWidth(text)+gap))
		}
		_, _ = fmt.Fprintln(out, strings.TrimRight(line.String(), " ")) // Flush reports a failure
	}
	return out.Flush()
}
