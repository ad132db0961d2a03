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

// fieldReader splits delimited text as spreadsheet programs do.
//
// encoding/csv does not fit. It accepts a run time such as 3'45" only with LazyQuotes, under which an unclosed
// quotation mark silently swallows the rest of the file. Nor does it bound a field, or end a line at a lone CR.
type fieldReader struct {
	text      *bufio.Reader
	separator byte
	field     []byte
	midLine   bool
}

// next returns a field, valid until the next call, and whether it ends its line. After the last line it returns io.EOF.
func (r *fieldReader) next() (field []byte, last bool, err error) {
	r.field = r.field[:0]
	spansLines := false
	if r.skip('"') {
		if err := r.readQuoted(); err != nil {
			return nil, false, err
		}
		r.midLine, spansLines = true, bytes.ContainsAny(r.field, "\r\n")
	}
	for len(r.field) <= maxToken {
		b, err := r.text.ReadByte()
		switch {
		case errors.Is(err, io.EOF) && r.midLine:
			r.midLine = false
			return r.field, true, nil
		case err != nil:
			return nil, false, err
		case b == '\r' || b == '\n':
			if b == '\r' {
				r.skip('\n')
			}
			r.midLine = false
			return r.field, true, nil
		case b == r.separator:
			r.midLine = true
			return r.field, false, nil
		case spansLines: // The mark that seemed to close this field belongs to a later row.
			return nil, false, errOpenQuote
		}
		r.midLine = true
		r.field = append(r.field, b)
	}
	return nil, false, errLongField
}

func (r *fieldReader) readQuoted() error {
	for len(r.field) <= maxToken {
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

// skip consumes the next byte if it is the wanted one.
func (r *fieldReader) skip(want byte) bool {
	next, err := r.text.Peek(1)
	if err != nil || next[0] != want {
		return false
	}
	_, _ = r.text.Discard(1)
	return true
}
