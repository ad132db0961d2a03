// Package sheet turns spreadsheet files into rows of raw cells, and writes such rows out again.
//
// It reads xlsx, binary xls and delimited text, told apart by content and never by name. Rows are streamed.
// A file that is cut short, malformed or beyond a limit ends in a *RefusalError; it is never read as a shorter one.
package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
)

// Options say how to read a file.
type Options struct {
	// Encoding names the encoding of delimited text that has no byte-order mark, such as gb18030. Empty means UTF-8.
	Encoding string
	Limits   Limits
}

// Info describes one sheet. The single sheet of delimited text has no name.
type Info struct {
	Name   string
	Hidden bool
}

// sheetName cuts a name that is far longer than the 31 characters that Excel allows.
func sheetName(name string) string { return fmt.Sprintf("%.100s", name) }

// Book is an open file. It is not safe for concurrent use.
type Book struct {
	source source
	disk   *disk
	limits Limits
	file   *os.File
}

// source is one file format.
type source interface {
	sheets() []Info
	// scan passes each row that has a value to emit, in order, and stops at the first error.
	scan(sheet int, emit func(Row) error) error
}

// Open opens the file at a path. The caller closes the Book.
func Open(path string, opts Options) (*Book, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	stat, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	book, err := Read(file, stat.Size(), opts)
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	book.file = file
	return book, nil
}

// Read opens a file of the given length that r holds.
func Read(r io.ReaderAt, length int64, opts Options) (*Book, error) {
	opts.Limits = opts.Limits.withDefaults()
	if length > opts.Limits.FileBytes {
		return nil, refuse(TooLarge, "the file is larger than the limit of %s: split it", size(opts.Limits.FileBytes))
	}
	d := &disk{r: r}
	src, err := openSource(io.NewSectionReader(d, 0, length), opts)
	if err != nil {
		return nil, d.blame(err)
	}
	if len(src.sheets()) > opts.Limits.Sheets {
		return nil, refuse(TooLarge, "the workbook has more than the limit of %d sheets: split it", opts.Limits.Sheets)
	}
	return &Book{source: src, disk: d, limits: opts.Limits}, nil
}

// foreignFormats are files that people take for spreadsheets, by their first bytes.
var foreignFormats = []struct{ magic, what string }{
	{"%PDF-", "a PDF document"},
	{"\x89PNG", "a picture"},
	{"\xff\xd8\xff", "a picture"},
	{"Rar!\x1a", "a compressed archive"},
	{"7z\xbc\xaf", "a compressed archive"},
	{"\x1f\x8b", "a compressed archive"},
	{"{\\rtf", "a word-processor document"},
}

func openSource(file *io.SectionReader, opts Options) (source, error) {
	head := make([]byte, 8)
	n, err := file.ReadAt(head, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	begins := func(magic string) bool { return bytes.HasPrefix(head[:n], []byte(magic)) }
	switch {
	case n == 0:
		return nil, refuse(Damaged, "the file is empty")
	case begins("PK\x03\x04"), begins("PK\x05\x06"):
		return openXLSX(file, opts.Limits)
	case begins("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"):
		return openXLS(file, opts.Limits)
	case begins("\x09\x00\x04\x00"), begins("\x09\x02\x06\x00"), begins("\x09\x04\x06\x00"), begins("\x09\x08"):
		return nil, errOlder
	}
	for _, format := range foreignFormats {
		if begins(format.magic) {
			return nil, refuse(Unsupported, "the file is %s, not a spreadsheet: send the .xlsx, .xls or .csv file itself", format.what)
		}
	}
	return openDelimited(file, opts)
}

// Sheets lists the sheets that hold cells, in the order of their tabs.
func (b *Book) Sheets() []Info { return b.source.sheets() }

var errStopped = errors.New("the caller stopped reading")

// Rows streams the rows of one of the Sheets, leaving out empty ones. It may be called any number of times.
// An error ends the sequence and condemns that sheet alone, the rows already seen included.
func (b *Book) Rows(sheet int) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		count := 0
		err := b.source.scan(sheet, func(row Row) error {
			if count++; count > b.limits.Rows {
				return refuse(TooLarge, "the sheet has more than the limit of %d rows: split it", b.limits.Rows)
			}
			if !yield(row, nil) {
				return errStopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(Row{}, b.disk.blame(err))
		}
	}
}

// Close releases the file.
func (b *Book) Close() error {
	if b.file == nil {
		return nil
	}
	return b.file.Close()
}
