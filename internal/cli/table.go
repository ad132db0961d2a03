package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// textTable prints rows in aligned columns.
type textTable struct{ *tabwriter.Writer }

func (in *invocation) table(headings ...any) textTable {
	t := textTable{tabwriter.NewWriter(in.Stdout, 0, 0, 2, ' ', 0)}
	t.row(headings...)
	return t
}

func (t textTable) row(cells ...any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = fmt.Sprint(cell)
	}
	_, _ = fmt.Fprintln(t, strings.Join(texts, "\t")) // Flush reports a failure
}

// end prints the table, unless filling it failed.
func (t textTable) end(err error) error {
	if err != nil {
		return err
	}
	return t.Flush()
}
