package intake

import (
	"math"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
)

// A points row gives each item's maximum points, weight or pass mark. Gradebooks put one under the header or at the foot.

// isPointsLabel reports whether text consists of a points word and fillers, as in 男生满分 or "Weight (%)".
func isPointsLabel(text string) bool {
	if len(text) > maxExcerpt {
		return false
	}
	labelled := false
	for parts := tokenize(bracketed.ReplaceAllString(normalize(text), " ")); len(parts) > 0; {
		n := min(maxPhraseTokens, len(parts))
		for ; n > 0; n-- {
			if word := strings.Join(parts[:n], ""); aliases.PointsRows[word] || aliases.Fillers[word] {
				labelled = labelled || aliases.PointsRows[word]
				break
			}
		}
		if n == 0 {
			return false
		}
		parts = parts[n:]
	}
	return labelled
}

// startsWithPointsLabel reports whether a row has a points label, then a number. It needs no table, so it can tell such
// a row from a row of a header or a title.
func startsWithPointsLabel(row sheet.Row) bool {
	first := slices.IndexFunc(row.Cells, func(cell sheet.Cell) bool { return strings.Trim(normalize(cell.Text), "/-") != "" })
	return first >= 0 && isPointsLabel(row.Cells[first].Text) && slices.ContainsFunc(row.Cells[first+1:], func(cell sheet.Cell) bool {
		text := normalize(cell.Text)
		return isNumeric(cell) || (text != "" && isDigit(rune(text[0])) && strings.Trim(text, "0123456789.%分 ") == "")
	})
}

// isPointsRow reports whether a row with no student number is a points row.
func (t *table) isPointsRow(row sheet.Row) bool {
	var label *column
	var hasName, hasPlacement, pastResults bool
	for _, c := range t.columns {
		cell := row.Cell(c.index)
		pastResults = pastResults || c.isResultColumn()
		// An ignored column among the results may have a student's band, such as 及格 (pass).
		switch status, isMark := parseStatusMark(cell); {
		case (isMark && status == 0) || (pastResults && (c.field == "" || c.field == remarkField || c.ignoreReason != "")):
		case isPointsLabel(cell.Text):
			label = c
		case c.isField(nationalNoField, localNoField, nameField):
			hasName = true
		case c.isField(sexField, classField, gradeCodeField, gradeNumberField, gradeField):
			hasPlacement = true
		}
	}
	switch {
	case hasName:
		return false
	case label == nil:
		return t.rows == 0 && !hasPlacement && t.hasOnlyMaximums(row)
	case label.isField(nameField) && lookupKey(row.Cell(label.index).Text) == "max":
		// Max is also a given name.
		return !hasPlacement && (t.column(nationalNoField, localNoField) != nil || t.hasOnlyRoundNumbers(row))
	}
	return true
}

// hasOnlyMaximums reports whether a row's result cells are all percentages, or all the same round number.
func (t *table) hasOnlyMaximums(row sheet.Row) bool {
	var texts []string
	percentages := 0
	for _, c := range t.keptColumns {
		if cell := row.Cell(c.index); c.isResultColumn() && cell.Text != "" {
			texts = append(texts, cell.Text)
			countIf(&percentages, cell.Format == sheet.Percent || strings.HasSuffix(normalize(cell.Text), "%"))
		}
	}
	return len(texts) >= 2 && (percentages == len(texts) || (t.hasOnlyRoundNumbers(row) && len(slices.Compact(texts)) == 1))
}

func (t *table) hasOnlyRoundNumbers(row sheet.Row) bool {
	return !slices.ContainsFunc(t.keptColumns, func(c *column) bool {
		cell := row.Cell(c.index)
		n, ok := plainNumber(cell)
		return c.isResultColumn() && cell.Text != "" && (!ok || math.Mod(n, 5) != 0)
	})
}
