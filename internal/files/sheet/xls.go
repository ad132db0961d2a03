package sheet

import (
	"io"
	"slices"
	"strings"

	"github.com/richardlehane/mscfb"
)

// xls is a binary workbook of Excel 97-2003 (BIFF8). Its stream is held in memory: it is addressed by offset,
// and cells may come in any order.
type xls struct {
	limits  Limits
	stream  []byte
	infos   []Info
	offsets []int // where each of infos begins
	starts  []int // where every sheet begins, charts included, in order
	shared  sharedStrings
	styles  styles
}

const maxCompoundDirectory = 512 << 10

var (
	errEncrypted     = refuse(Unsupported, "the workbook is encrypted: open it, remove its password and any workbook protection, and save it again as .xlsx")
	errOlder         = unsupported("a workbook older than Excel 97")
	errOtherDocument = refuse(Unsupported, "the file is an Office document but not a workbook: copy its table into a spreadsheet and save that as .xlsx")
)

func openXLS(file *io.SectionReader, limits Limits) (source, error) {
	container, err := openDirectory(file, maxCompoundDirectory, mscfb.New)
	if err != nil {
		return nil, err
	}
	streams := map[string]*mscfb.File{}
	for _, stream := range container.File {
		if len(stream.Path) == 0 { // Deeper streams belong to embedded objects.
			streams[strings.ToLower(stream.Name)] = stream
		}
	}
	workbook := streams["workbook"]
	switch {
	case streams["encryptedpackage"] != nil:
		return nil, errEncrypted
	case workbook == nil && streams["book"] != nil:
		return nil, errOlder
	case workbook == nil:
		return nil, errOtherDocument
	case workbook.Size > file.Size():
		return nil, damaged("it ends early")
	case workbook.Size > limits.BinaryBytes:
		return nil, refuse(TooLarge, "the workbook is larger than the limit of %s for the .xls format: %s", size(limits.BinaryBytes), saveAgain)
	}
	// mscfb takes time quadratic in the length of one read.
	stream := make([]byte, workbook.Size)
	for chunk := range slices.Chunk(stream, 32<<10) {
		if _, err := io.ReadFull(workbook, chunk); err != nil {
			return nil, err
		}
	}
	return openBIFF(stream, limits)
}

// openBIFF reads the substream that describes the workbook as a whole.
func openBIFF(stream []byte, limits Limits) (source, error) {
	const biff8 = 0x0600
	x := &xls{limits: limits, stream: stream, shared: sharedStrings{limit: limits.SharedBytes}}
	r := &biffReader{rest: stream}
	if !r.next() || r.kind != recordBOF {
		return nil, damaged("it does not begin as a workbook does")
	}
	if r.int(2) != biff8 {
		return nil, errOlder
	}
	for r.next() && r.kind != recordEOF {
		if err := x.readGlobal(r); err != nil {
			return nil, err
		}
	}
	x.shared.seal()
	slices.Sort(x.starts)
	if len(slices.Compact(slices.Clone(x.starts))) < len(x.starts) {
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
		return x.styles.defineFormat(id, r.string(2))
	case recordXF:
		r.skip(2)
		return x.styles.addCellFormat(r.int(2))
	case recordBoundSheet:
		const worksheet = 0
		offset, state, kind := r.int(4), r.int(1), r.int(1)
		x.starts = append(x.starts, offset)
		if kind == worksheet && len(x.infos) <= x.limits.Sheets {
			x.infos = append(x.infos, Info{Name: sheetName(r.string(1)), Hidden: state&3 != 0})
			x.offsets = append(x.offsets, offset)
		}
	case recordSST:
		r.skip(4)
		// Some writers overstate the count. A cell that needs a missing text is refused.
		for count := r.int(4); count > 0 && r.hasMore(); count-- {
			if err := x.shared.add(r.string(2)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (x *xls) sheets() []Info { return x.infos }

// substream returns the bytes from a sheet's beginning to that of the next.
func (x *xls) substream(sheet int) []byte {
	start, end := x.offsets[sheet], len(x.stream)
	if i, _ := slices.BinarySearch(x.starts, start); i+1 < len(x.starts) {
		end = min(end, x.starts[i+1])
	}
	if start < 0 || start > end {
		return nil
	}
	return x.stream[start:end]
}
