package sheet

import (
	"io"
)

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
