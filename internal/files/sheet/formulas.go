package sheet

import (
	"regexp"
	"strings"
)

// formula is what a formula's own terms tell about its result. Formulas are never calculated.
type formula struct {
	// onlyNumber is set if the last step is arithmetic or a function that always gives a number.
	onlyNumber bool
	// holdsText is set if the formula has text that it may give as its result.
	holdsText bool
}

// calculation is the evidence on whether the results that a sheet saves with its formulas are real. Libraries that write
// formulas do not calculate them, and save no result, empty text or 0.
type calculation struct {
	// isPending is set if the file says that its formulas have yet to be calculated.
	isPending bool
	// hasResults is set if some formula has a result other than 0 and empty text.
	hasResults bool
}

// doubtsZero reports whether a saved 0 is only a placeholder. hasHint says that the cell or the workbook is written as a
// library writes it, which proves nothing if other formulas have results.
func (c calculation) doubtsZero(hasHint bool) bool { return c.isPending || hasHint && !c.hasResults }

// doubtsEmptyText reports whether saved empty text is only a placeholder.
func (c calculation) doubtsEmptyText(f formula) bool {
	return f.onlyNumber || !c.hasResults && (c.isPending || !f.holdsText)
}

var uncalculatedCell = Cell{Kind: Error, Text: uncalculatedText}

// numericFunctions are common functions that always give a number, with their ids in an xls workbook.
var numericFunctions = map[string]int{
	"COUNT": 0, "SUM": 4, "AVERAGE": 5, "MIN": 6, "MAX": 7, "ABS": 24, "INT": 25, "ROUND": 27, "VALUE": 33, "MOD": 39,
	"TIME": 66, "MINUTE": 72, "SECOND": 73, "N": 131, "COUNTA": 169, "PRODUCT": 183, "TRUNC": 197, "ROUNDUP": 212,
	"ROUNDDOWN": 213, "MEDIAN": 227, "SUMPRODUCT": 228, "FLOOR": 285, "CEILING": 288, "LARGE": 325, "SMALL": 326,
	"SUBTOTAL": 344, "SUMIF": 345, "COUNTIF": 346,
}

// quotedInFormula matches a sheet's name in apostrophes, or text in quotes with any comparison beside it.
var quotedInFormula = regexp.MustCompile(`'[^']*'|[<=>]?\s*(?:"[^"]*")+\s*[<=>]?`)

// parseFormula examines a formula of an xlsx workbook.
func parseFormula(text string) (f formula) {
	text = quotedInFormula.ReplaceAllStringFunc(text, func(quoted string) string {
		f.holdsText = f.holdsText || quoted[0] != '\'' && strings.Trim(quoted, "<=>") == quoted
		return "x"
	})
	var outermost []byte // the formula without what is in brackets
	depth := 0
	for _, b := range []byte(strings.TrimLeft(text, "=+ ")) {
		switch {
		case b == '(' || b == '[' || b == '{':
			depth++
		case b == ')' || b == ']' || b == '}':
			depth--
		case depth == 0:
			outermost = append(outermost, b)
		}
	}
	last := strings.ToUpper(strings.TrimSpace(string(outermost)))
	_, isNumericFunction := numericFunctions[last]
	f.onlyNumber = !strings.Contains(last, "&") && (isNumericFunction || isDecimal(last) || strings.ContainsAny(last, "+-*/^"))
	f.holdsText = !f.onlyNumber && (f.holdsText || strings.Contains(text, "&"))
	return f
}
