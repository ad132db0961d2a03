package sheet

import (
	"maps"
	"math"
	"slices"
	"strings"
)

// A Formula record's result is a float64, unless its top two bytes are notANumber. Then its first byte is its type.
const (
	notANumber = 0xFFFF

	textResult      = 0
	boolResult      = 1
	errorResult     = 2
	emptyTextResult = 3
)

// The formula tokens that this package tells apart. The names follow the [MS-XLS] specification.
const (
	ptgExp     = 0x01
	ptgAdd     = 0x03
	ptgPower   = 0x07
	ptgConcat  = 0x08
	ptgLt      = 0x09
	ptgNe      = 0x0E
	ptgUplus   = 0x12
	ptgUminus  = 0x13
	ptgPercent = 0x14
	ptgParen   = 0x15
	ptgMissArg = 0x16
	ptgStr     = 0x17
	ptgAttr    = 0x19
	ptgInt     = 0x1E
	ptgNum     = 0x1F
	ptgFunc    = 0x21
	ptgFuncVar = 0x22
	ptgRef     = 0x24
	ptgRef3d   = 0x3A
)

// operandBytes has the length of the data after each token that is not an operator and has a fixed length.
var operandBytes = map[int]int{
	0x1C: 1, 0x1D: 1, ptgInt: 2, ptgNum: 8, 0x20: 7, 0x23: 4, ptgRef: 4, 0x25: 8, 0x26: 6, 0x27: 6, 0x28: 6, 0x29: 2,
	0x2A: 4, 0x2B: 8, 0x2C: 4, 0x2D: 8, 0x39: 6, ptgRef3d: 6, 0x3B: 10, 0x3C: 6, 0x3D: 10,
}

var numericFunctionIDs = slices.Collect(maps.Values(numericFunctions))

// cellPosition counts rows and columns from 0.
type cellPosition struct{ row, column int }

// xlsFormulas is what is known about the formulas of one sheet.
type xlsFormulas struct {
	calculation
	// shared has the shared and array formulas, by the position of the first cell that uses each.
	shared map[cellPosition]formula
	// keepsText has the pairs of a column and a cell format in which some formula was saved with text as its result.
	keepsText map[[2]int]bool
	last      cellPosition
}

// observe notes a Formula record, which has been read up to its column.
func (f *xlsFormulas) observe(r *biffReader, row int) {
	column, style, result := r.int(2), r.int(2), r.uint(8)
	f.last = cellPosition{row, column}
	kind, isNumber := result&0xFF, result>>48 != notANumber
	f.hasResults = f.hasResults || isNumber && result != 0 || !isNumber && kind != emptyTextResult
	if !isNumber && (kind == textResult || kind == emptyTextResult) && len(f.keepsText) < maxStyles {
		f.keepsText[[2]int{column, style}] = true
	}
}

// addShared notes a ShrFmla or Array record, whose tokens come after headerBytes.
func (f *xlsFormulas) addShared(r *biffReader, headerBytes int) {
	if len(r.body) > headerBytes && len(f.shared) < maxSharedFormulas {
		f.shared[f.last] = f.parse(r.body[headerBytes:])
	}
}

// parse examines a formula's tokens, which come after their length and are in reverse Polish order. It claims nothing
// about the last step of a formula that has an unknown token.
func (f *xlsFormulas) parse(data []byte) (parsed formula) {
	r := biffReader{body: data}
	length := r.int(2)
	r.body = r.body[:min(length, len(r.body))]
	afterText := false
	for len(r.body) > 0 {
		token := baseToken(r.int(1))
		// Text that is only compared cannot be the result.
		parsed.holdsText = parsed.holdsText || token == ptgConcat || afterText && (token < ptgLt || token > ptgNe)
		afterText = token == ptgStr
		onlyNumber := ptgAdd <= token && token <= ptgPower || token == ptgUminus || token == ptgPercent || token == ptgInt || token == ptgNum
		switch size, hasOperand := operandBytes[token]; {
		case token == ptgExp:
			return f.shared[cellPosition{row: r.int(2), column: r.int(2)}]
		case token == ptgParen, token == ptgUplus:
			continue
		case token == ptgStr:
			r.prefixedString(1)
		case token == ptgAttr:
			const choose, sum = 0x04, 0x10
			kind, cases := r.int(1), r.int(2)
			if kind&choose != 0 {
				r.skip(2 * (cases + 1))
			}
			onlyNumber = kind&sum != 0 || parsed.onlyNumber
		case token == ptgFunc, token == ptgFuncVar:
			r.skip(token - ptgFunc) // The number of arguments, if it can vary.
			onlyNumber = slices.Contains(numericFunctionIDs, r.int(2))
		case hasOperand:
			r.skip(size)
		case token < ptgAdd || token > ptgMissArg:
			return formula{holdsText: parsed.holdsText}
		}
		parsed.onlyNumber = onlyNumber
	}
	parsed.holdsText = (parsed.holdsText || afterText) && !parsed.onlyNumber
	return parsed
}

// baseToken removes the two bits that say whether an operand is a reference, a value or an array.
func baseToken(token int) int {
	if token >= 0x40 {
		return token&0x1F | 0x20
	}
	return token
}

// formulaResult reads the result that was saved with a formula.
func (s *xlsSheet) formulaResult(r *biffReader, column, styleIndex int) Cell {
	const flagBytes, unusedBytes, calculateOnLoad = 2, 4, 0x02
	style, result := s.book.styles.at(styleIndex), r.uint(8)
	var tokens []byte
	var flags byte
	if len(r.body) > flagBytes+unusedBytes {
		flags, tokens = r.body[0], r.body[flagBytes+unusedBytes:]
	}
	switch {
	case result == 0 && s.formulas.doubtsZero(flags&calculateOnLoad != 0):
		return uncalculatedCell
	case result == 0 && s.mayBeText(tokens, column, styleIndex):
		return Cell{Kind: Error, Doubt: ZeroForText, Struck: style.struck, Text: "0"}
	case result>>48 != notANumber:
		return s.numberCell(style, math.Float64frombits(result))
	}
	switch value := result >> 16 & 0xFF; result & 0xFF {
	case boolResult:
		return boolCell(value != 0)
	case errorResult:
		return errorCell(value)
	case emptyTextResult:
		return s.emptyTextCell(tokens)
	case textResult: // The text is in a String record, which follows the formula's other records.
		for r.next() && slices.Contains([]int{recordString, recordShrFmla, recordArray, recordTable, recordContinue}, r.kind) {
			if r.kind != recordString {
				continue
			}
			if text := r.prefixedString(2); text != "" {
				return style.textCell(text, 0)
			}
			return s.emptyTextCell(tokens)
		}
	}
	return uncalculatedCell
}

// mayBeText reports whether a formula's saved 0 may stand for text. LibreOffice saves 0 for a text result if the cell
// has a number format. It never uses the format with id 0.
func (s *xlsSheet) mayBeText(tokens []byte, column, styleIndex int) bool {
	style := s.book.styles.at(styleIndex)
	if style.formatID == 0 {
		return false
	}
	f := s.formulas.parse(tokens)
	isLink, toText := s.followLink(tokens)
	if s.book.isFromLibreOffice && !strings.EqualFold(s.book.styles.custom[style.formatID], "General") {
		return toText || !isLink && !f.onlyNumber
	}
	return (toText || f.holdsText) && !s.formulas.keepsText[[2]int{column, styleIndex}]
}

func (s *xlsSheet) emptyTextCell(tokens []byte) Cell {
	if s.formulas.doubtsEmptyText(s.formulas.parse(tokens)) {
		return uncalculatedCell
	}
	return Cell{}
}
