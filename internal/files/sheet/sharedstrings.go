package sheet

// sharedStrings is a workbook's shared string table, which cells refer to by index. The strings are concatenated into
// pages, so that a million strings need little extra memory and few pointers for the garbage collector to trace.
type sharedStrings struct {
	limit       int64
	used        int64
	pages       []string
	ends        []uint32   // the end offset of each string within its page
	runs        []runFonts // ends with the last string that has fonts of its own
	currentPage []byte     // the page being filled
}

const textsPerPage = 256

func (s *sharedStrings) add(text string, runs runFonts) error {
	if s.used += int64(len(text)) + 4; s.used > s.limit {
		return refuse(TooLarge, "the workbook holds more than the limit of %s of distinct text: split it, or save it as CSV", formatBytes(s.limit))
	}
	if runs&^cellFontRun != 0 {
		s.runs = append(append(s.runs, make([]runFonts, len(s.ends)-len(s.runs))...), runs)
	}
	s.currentPage = append(s.currentPage, text...)
	s.ends = append(s.ends, uint32(len(s.currentPage)))
	if len(s.ends)%textsPerPage == 0 {
		s.finishPage()
	}
	return nil
}

// finishPage stores the current page. It must be called after the last add.
func (s *sharedStrings) finishPage() {
	s.pages = append(s.pages, string(s.currentPage))
	s.currentPage = s.currentPage[:0]
}

func (s *sharedStrings) cell(index int, style *style) (Cell, error) {
	if index < 0 || index >= len(s.ends) {
		return Cell{}, damaged("a cell refers to text that the file does not hold")
	}
	var start uint32
	if index%textsPerPage > 0 {
		start = s.ends[index-1]
	}
	var runs runFonts
	if index < len(s.runs) {
		runs = s.runs[index]
	}
	return style.textCell(s.pages[index/textsPerPage][start:s.ends[index]], runs), nil
}
