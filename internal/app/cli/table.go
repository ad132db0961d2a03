package cli

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/rivo/uniseg"
)

// textTable prints rows in aligned columns. Unlike text/tabwriter, it counts a Chinese character as two columns wide,
// as a terminal does.
type textTable struct {
	out    io.Writer
	rows   [][]string
	widths []int
}

func (r *runner) table(headings ...any) *textTable { return newTextTable(r.Stdout, headings...) }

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

// flush prints the table if err is nil, and otherwise returns err. Callers pass the error from fetching the rows.
func (t *textTable) flush(err error) error {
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
		_, _ = fmt.Fprintln(out, strings.TrimRight(line.String(), " ")) // Flush returns any write error
	}
	return out.Flush()
}
