package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

var (
	errOpenQuote = errors.New("open quotation mark")
	errLongField = errors.New("field too long")
)

// fieldReader splits delimited text into fields the way spreadsheet programs do.
//
// encoding/csv is not suitable. It accepts a run time such as 3'45" only with LazyQuotes, and with that option an
// unclosed quotation mark silently consumes the rest of the file. It also has no limit on a field's length, and does
// not treat a lone CR as a line ending.
type fieldReader struct {
	text      *bufio.Reader
	separator byte
	field     []byte
	inLine    bool
}

// next returns the next field and whether it is the last of its line. The field is valid until the next call. After the
// last line, next returns io.EOF.
func (r *fieldReader) next() (field []byte, last bool, err error) {
	r.field = r.field[:0]
	spansLines := false
	if r.skip('"') {
		if err := r.readQuoted(); err != nil {
			return nil, false, err
		}
		r.inLine, spansLines = true, bytes.ContainsAny(r.field, "\r\n")
	}
	for len(r.field) <= maxTokenBytes {
		b, err := r.text.ReadByte()
		switch {
		case errors.Is(err, io.EOF) && r.inLine:
			r.inLine = false
			return r.field, true, nil
		case err != nil:
			return nil, false, err
		case b == '\r' || b == '\n':
			if b == '\r' {
				r.skip('\n')
			}
			r.inLine = false
			return r.field, true, nil
		case b == r.separator:
			r.inLine = true
			return r.field, false, nil
		case spansLines: // Text follows the closing quote, so that quote probably belongs to a later row.
			return nil, false, errOpenQuote
		}
		r.inLine = true
		r.field = append(r.field, b)
	}
	return nil, false, errLongField
}

func (r *fieldReader) readQuoted() error {
	for len(r.field) <= maxTokenBytes {
		b, err := r.text.ReadByte()
		switch {
		case errors.Is(err, io.EOF):
			return errOpenQuote
		case err != nil:
			return err
		case b == '"' && !r.skip('"'):
			return nil
		}
		r.field = append(r.field, b)
	}
	return errLongField
}

// skip consumes the next byte if it equals want, and reports whether it did.
func (r *fieldReader) skip(want byte) bool {
	next, err := r.text.Peek(1)
	if err != nil || next[0] != want {
		return false
	}
	_, _ = r.text.Discard(1)
	return true
}
