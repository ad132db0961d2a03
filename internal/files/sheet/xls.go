package sheet

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/richardlehane/mscfb"
)

// xls is the source for a binary Excel 97-2003 (BIFF8) workbook. The workbook stream is kept in memory, because sheets
// are found by offset and cells may come in any order.
type xls struct {
	limits          Limits
	stream          []byte
	worksheets      []Info
	sheetOffsets    []int // the stream offset of each sheet in worksheets
	substreamStarts []int // the sorted stream offsets of all sheets, chart sheets included
	shared          sharedStrings
	styles          styles

	isFromLibreOffice bool
	tabOffsets        []int // the stream offsets of all sheets, in the order of their tabs
	linkedTabs        []int // for each sheet reference of a formula, the index in tabOffsets
	textCellsByOffset map[int][]uint32
}

const maxOLEDirectoryBytes = 512 << 10

var (
	errEncrypted     = refuse(Unsupported, "the workbook is encrypted: open it, remove its password and any workbook protection, and save it again as .xlsx")
	errBeforeExcel97 = unsupported("a workbook older than Excel 97")
	errOtherDocument = refuse(Unsupported, "the file is an Office document but not a workbook: copy its table into a spreadsheet and save that as .xlsx")
)

func openXLS(file *io.SectionReader, limits Limits) (source, error) {
	container, err := openDirectory(file, maxOLEDirectoryBytes, mscfb.New)
	if err != nil {
		return nil, err
	}
	streams := map[string]*mscfb.File{}
	for _, stream := range container.File {
		if len(stream.Path) == 0 { // Nested streams belong to embedded objects.
			streams[strings.ToLower(stream.Name)] = stream
		}
	}
	workbook := streams["workbook"]
	switch {
	case streams["encryptedpackage"] != nil:
		return nil, errEncrypted
	case workbook == nil && streams["book"] != nil:
		return nil, errBeforeExcel97
	case workbook == nil:
		return nil, errOtherDocument
	case workbook.Size > file.Size():
		return nil, damaged("it ends early")
	case workbook.Size > limits.XLSBytes:
		return nil, refuse(TooLarge, "the workbook is larger than the limit of %s for the .xls format: %s", formatBytes(limits.XLSBytes), saveAsXLSXAdvice)
	}
	// Read in chunks, because the time that mscfb takes is quadratic in the length of a read.
	stream := make([]byte, workbook.Size)
	for chunk := range slices.Chunk(stream, 32<<10) {
		if _, err := io.ReadFull(workbook, chunk); err != nil {
			return nil, err
		}
	}
	return openBIFF(stream, limits)
}

// openBIFF parses the globals substream, which has the list of sheets, the formats and the shared strings.
func openBIFF(stream []byte, limits Limits) (source, error) {
	const biff8 = 0x0600
	x := &xls{limits: limits, stream: stream, shared: sharedStrings{limit: limits.SharedStringBytes}, textCellsByOffset: map[int][]uint32{}}
	r := &biffReader{rest: stream}
	if !r.next() || r.kind != recordBOF {
		return nil, damaged("it does not begin as a workbook does")
	}
	if r.int(2) != biff8 {
		return nil, errBeforeExcel97
	}
	for r.next() && r.kind != recordEOF {
		if err := x.readGlobal(r); err != nil {
			return nil, err
		}
	}
	x.shared.finishPage()
	x.styles.resolve()
	x.substreamStarts = slices.Sorted(slices.Values(x.tabOffsets))
	if len(slices.Compact(slices.Clone(x.substreamStarts))) < len(x.substreamStarts) {
		r.fail("two sheets begin at one place")
	}
	return x, r.err
}

func (x *xls) readGlobal(r *biffReader) error {
	switch r.kind {
	case recordFilePass:
		return errEncrypted
	case recordFormat:
		id := r.int(2)
		return x.styles.defineFormat(id, r.prefixedString(2))
	case recordXF:
		font := fontPosition(r.int(2))
		return x.styles.addCellFormat(r.int(2), font)
	case recordFont:
		const strikeOut = 0x08
		r.skip(2)
		return x.styles.addFont(r.int(2)&strikeOut != 0)
	case recordBoundSheet:
		const worksheet, hiddenBits = 0, 0x03
		offset, visibility, kind := r.int(4), r.int(1), r.int(1)
		x.tabOffsets = append(x.tabOffsets, offset)
		// One sheet beyond the limit is kept, so that the caller can see that there are too many.
		if kind == worksheet && len(x.worksheets) <= x.limits.Sheets {
			x.worksheets = append(x.worksheets, Info{Name: truncateSheetName(r.prefixedString(1)), Hidden: visibility&hiddenBits != 0})
			x.sheetOffsets = append(x.sheetOffsets, offset)
		}
	case recordWriteAccess: // LibreOffice writes its own name in place of the user's.
		x.isFromLibreOffice = bytes.HasPrefix(r.body, []byte("\x04\x00\x00Calc"))
	case recordExternSheet:
		x.readLinkedTabs(r)
	case recordSST:
		r.skip(4)
		// Some programs overstate the count. That is an error only if a cell refers to a missing string.
		for count := r.int(4); count > 0 && r.hasMore(); count-- {
			if err := x.shared.add(r.richString(2, x.styles.fonts)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (x *xls) sheets() []Info { return x.worksheets }

// substream returns the bytes from the start of a sheet to the start of the next sheet.
func (x *xls) substream(start int) []byte {
	end := len(x.stream)
	if i, _ := slices.BinarySearch(x.substreamStarts, start); i+1 < len(x.substreamStarts) {
		end = min(end, x.substreamStarts[i+1])
	}
	if start < 0 || start > end {
		return nil
	}
	return x.stream[start:end]
}
