package sheet

import (
	"encoding/binary"
	"slices"
	"unicode"
	"unicode/utf16"
)

// The BIFF8 record types that this package reads. The names follow the [MS-XLS] specification.
const (
	recordFormula     = 0x0006
	recordEOF         = 0x000A
	recordExternSheet = 0x0017
	recordFilePass    = 0x002F
	recordFont        = 0x0031
	recordContinue    = 0x003C
	recordWriteAccess = 0x005C
	recordUncalced    = 0x005E
	recordColInfo     = 0x007D
	recordBoundSheet  = 0x0085
	recordMulRK       = 0x00BD
	recordRString     = 0x00D6
	recordXF          = 0x00E0
	recordMergeCells  = 0x00E5
	recordSST         = 0x00FC
	recordLabelSST    = 0x00FD
	recordNumber      = 0x0203
	recordLabel       = 0x0204
	recordBoolErr     = 0x0205
	recordRow         = 0x0208
	recordString      = 0x0207
	recordArray       = 0x0221
	recordTable       = 0x0236
	recordWindow2     = 0x023E
	recordRK          = 0x027E
	recordFormat      = 0x041E
	recordShrFmla     = 0x04BC
	recordBOF         = 0x0809
)

// biffReader reads the records of an xls workbook stream. It keeps the first error in err, and every read after an
// error returns zero.
type biffReader struct {
	rest []byte // the stream after the current record
	kind int
	body []byte // the unread bytes of the current record
	err  error
}

func (r *biffReader) fail(what string) {
	if r.err == nil {
		r.err = damaged("%s", what)
	}
	r.rest, r.body = nil, nil
}

// next moves to the next record. Every substream ends with an EOF record, so running out of records is an error.
func (r *biffReader) next() bool {
	if len(r.rest) < 4 || len(r.rest) < 4+int(binary.LittleEndian.Uint16(r.rest[2:])) {
		r.fail("it ends early")
		return false
	}
	end := 4 + int(binary.LittleEndian.Uint16(r.rest[2:]))
	r.kind, r.body, r.rest = int(binary.LittleEndian.Uint16(r.rest)), r.rest[4:end], r.rest[end:]
	return true
}

// nextContinue moves to the next record, which must be a Continue record with more of the current record's data.
func (r *biffReader) nextContinue() bool {
	if r.next() && r.kind != recordContinue {
		r.fail("a record ends early")
	}
	return r.err == nil
}

// hasMore reports whether the current record has unread bytes or is followed by a Continue record.
func (r *biffReader) hasMore() bool {
	return len(r.body) > 0 || len(r.rest) >= 2 && binary.LittleEndian.Uint16(r.rest) == recordContinue
}

// uint reads a little-endian number that is width bytes long.
func (r *biffReader) uint(width int) (value uint64) {
	for i := range width {
		for len(r.body) == 0 {
			if !r.nextContinue() {
				return 0
			}
		}
		value |= uint64(r.body[0]) << (8 * i)
		r.body = r.body[1:]
	}
	return value
}

// int is like uint, for a width of at most four bytes.
func (r *biffReader) int(width int) int { return int(r.uint(width)) }

func (r *biffReader) skip(n int) {
	for n > len(r.body) {
		if n -= len(r.body); !r.nextContinue() {
			return
		}
	}
	r.body = r.body[max(n, 0):]
}

// prefixedString is like richString, but returns only the text.
func (r *biffReader) prefixedString(lengthWidth int) string {
	text, _ := r.richString(lengthWidth, nil)
	return text
}

// richString reads a string that starts with its length in characters, a number of lengthWidth bytes. It skips the
// phonetic guide. Characters are one or two bytes wide, and the width can change at each Continue record.
func (r *biffReader) richString(lengthWidth int, fonts struckFonts) (string, runFonts) {
	const wide, phonetic, rich = 0x01, 0x04, 0x08
	length := r.int(lengthWidth)
	if length == 0 && !r.hasMore() {
		return "", 0 // Some programs omit the flags of an empty string.
	}
	flags, runCount, phoneticBytes := r.int(1), 0, 0
	if flags&rich != 0 {
		runCount = r.int(2)
	}
	if flags&phonetic != 0 {
		phoneticBytes = r.int(4)
	}
	units := make([]uint16, 0, 32)
	for len(units) < length && r.err == nil {
		switch width := 1 + flags&wide; {
		case len(r.body) == 0:
			flags = r.int(1)
		case len(r.body) < width:
			r.fail("a character is split")
		default:
			units = append(units, uint16(r.uint(width)))
		}
	}
	runs := r.formattingRuns(runCount, units, fonts)
	r.skip(phoneticBytes)
	return string(utf16.Decode(units)), runs
}

// formattingRuns reads the runs of a text. Each gives the position at which a font starts. Text before the first run has
// the cell's font.
func (r *biffReader) formattingRuns(count int, units []uint16, fonts struckFonts) (runs runFonts) {
	start, font := 0, cellFontRun
	endRun := func(end int) {
		if slices.ContainsFunc(units[start:end], func(u uint16) bool { return !unicode.IsSpace(rune(u)) }) {
			runs |= font
		}
		start = end
	}
	for ; count > 0 && r.err == nil; count-- {
		endRun(min(max(r.int(2), start), len(units)))
		font = ownFontRun(fonts.has(fontPosition(r.int(2))))
	}
	endRun(len(units))
	return runs
}

// fontPosition converts a font index to the position of its Font record. The format skips index 4.
func fontPosition(index int) int {
	if index > 4 {
		return index - 1
	}
	return index
}
