package backfill

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// FuzzLine reads a header and a line, with cells separated by bars. A line that is applied leaves
// a valid result at its own version, and applying it again changes nothing.
func FuzzLine(f *testing.F) {
	f.Add("student_no|grade|sex|item|value|version|deleted", "G1|8|M|run_1000m|3'45|7|false")
	f.Add("national_no|local_no|student_no|item|value|status|grade|sex|name", "|007|007|height||exempt|初二|女|=1")
	std := fitness.DefaultStandard()
	rowOf := func(text string) (row sheet.Row) {
		for cell := range strings.SplitSeq(strings.ToValidUTF8(text, "?"), "|") {
			row.Cells = append(row.Cells, sheet.TextCell(cell))
		}
		return row
	}
	f.Fuzz(func(t *testing.T, titles, cells string) {
		h, err := readHeader(rowOf(titles))
		if err != nil {
			return
		}
		l := h.parseLine(rowOf(cells), std)
		l.record.Identity = l.Identity
		var card fitness.Scorecard
		if l.outcome != pending || applyLine(&card, std, l) != applied {
			return
		}
		require.True(t, card.ScoreAndVersion(&fitness.Scorecard{}, std))
		require.Equal(t, l.version, card.Result(l.Item).Version)
		require.NoError(t, std.Check(card.Result(l.Item).Reading(), card.Sex, card.Grade))
		identity, err := card.Identity.Normalized()
		require.NoError(t, err)
		require.Equal(t, identity, card.Identity)
		require.Equal(t, unchanged, applyLine(&card, std, l))
	})
}
