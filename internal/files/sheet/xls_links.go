package sheet

import "slices"

// followLink reports whether a formula is a plain link to a cell, and whether that cell holds text.
func (s *xlsSheet) followLink(tokens []byte) (isLink, toText bool) {
	const columnBits = 0xFF
	r := biffReader{body: tokens}
	length, token := r.int(2), baseToken(r.int(1))
	if token != ptgRef && token != ptgRef3d || length != 1+operandBytes[token] {
		return false, false
	}
	start := s.start
	if token == ptgRef3d {
		link := r.int(2)
		if link >= len(s.book.linkedTabs) || s.book.linkedTabs[link] >= len(s.book.tabOffsets) {
			return false, false
		}
		start = s.book.tabOffsets[s.book.linkedTabs[link]]
	}
	_, found := slices.BinarySearch(s.book.textCells(start), uint32(r.uint(2)<<16|r.uint(2)&columnBits))
	return true, found
}

// textCells returns the sorted positions of the text cells in the sheet at a stream offset, each as row<<16 | column.
func (x *xls) textCells(start int) []uint32 {
	positions, ok := x.textCellsByOffset[start]
	if ok {
		return positions
	}
	for r := (biffReader{rest: x.substream(start)}); r.next(); {
		if r.kind == recordLabelSST || r.kind == recordLabel || r.kind == recordRString {
			positions = append(positions, uint32(r.uint(2)<<16|r.uint(2)))
		}
	}
	slices.Sort(positions)
	x.textCellsByOffset[start] = positions
	return positions
}

// readLinkedTabs reads an ExternSheet record, through which formulas refer to other sheets.
func (x *xls) readLinkedTabs(r *biffReader) {
	const entryBytes = 6
	x.linkedTabs = nil
	for r.skip(min(2, len(r.body))); len(r.body) >= entryBytes; {
		_, firstTab, _ := r.int(2), r.int(2), r.int(2)
		x.linkedTabs = append(x.linkedTabs, firstTab)
	}
}
