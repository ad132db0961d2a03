package sheet

// sharedStrings is a workbook's table of distinct texts. They are packed into pages, so that a million of them cost
// little more than their bytes and give the garbage collector nothing to trace.
type sharedStrings struct {
	limit int64
	used  int64
	pages []string
	ends  []uint32 // where each text ends in its page
	open  []byte   // the page being filled
}

const textsPerPage = 256

func (s *sharedStrings) add(text string) error {
	if s.used += int64(len(text)) + 4; s.used > s.limit {
		return refuse(TooLarge, "the workbook holds more than the limit of %s of distinct text: split it, or save it as CSV", size(s.limit))
	}
	s.open = append(s.open, text...)
	s.ends = append(s.ends, uint32(len(s.open)))
	if len(s.ends)%textsPerPage == 0 {
		s.seal()
	}
	return nil
}

// seal ends a page. It must follow the last add.
func (s *sharedStrings) seal() {
	s.pages = append(s.pages, string(s.open))
	s.open = s.open[:0]
}

func (s *sharedStrings) cell(index int) (Cell, error) {
	if index < 0 || index >= len(s.ends) {
		return Cell{}, damaged("a cell refers to text that the file does not hold")
	}
	var start uint32
	if index%textsPerPage > 0 {
		start = s.ends[index-1]
	}
	return TextCell(s.pages[index/textsPerPage][start:s.ends[index]]), nil
}
