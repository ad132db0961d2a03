package sheet

import (
	"errors"
	"io"
)

// errorTrackingReader is what the parsers read the file through. It records I/O errors, so that a disk failure is not
// reported as a damaged file.
type errorTrackingReader struct {
	r       io.ReaderAt
	readErr error
}

func (t *errorTrackingReader) ReadAt(p []byte, offset int64) (int, error) {
	n, err := t.r.ReadAt(p, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		t.readErr = err
	}
	return n, err
}

// classifyError returns the recorded I/O error if there is one. Otherwise it returns the parser's error as a
// RefusalError.
func (t *errorTrackingReader) classifyError(err error) error {
	if t.readErr != nil {
		return t.readErr
	}
	if refusal, ok := errors.AsType[*RefusalError](err); ok {
		return refusal
	}
	return damaged("%.100v", err)
}
