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

// openDirectory calls open, which reads the directory of a zip or compound file, and fails if open reads more than
// limit bytes. The libraries keep the whole directory in memory. Later reads are not limited.
func openDirectory[T any](r io.ReaderAt, limit int, open func(io.ReaderAt) (T, error)) (T, error) {
	budget := &budgetReader{r: r, remaining: limit}
	container, err := open(budget)
	if budget.remaining < 0 {
		err = refuse(TooLarge, "the workbook has too many parts: %s", saveAsXLSXAdvice)
	}
	budget.unlimited = true
	return container, err
}

// budgetReader fails once it has been asked for too many bytes in total, unless unlimited is set.
type budgetReader struct {
	r         io.ReaderAt
	remaining int
	unlimited bool
}

func (m *budgetReader) ReadAt(p []byte, offset int64) (int, error) {
	if !m.unlimited {
		if m.remaining -= len(p); m.remaining < 0 {
			return 0, io.ErrShortBuffer
		}
	}
	return m.r.ReadAt(p, offset)
}
