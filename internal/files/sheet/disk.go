package sheet

import (
	"errors"
	"io"
)

// disk is the file as the parsers see it. It remembers a failure to read, so that one is not taken for damage.
type disk struct {
	r       io.ReaderAt
	failure error
}

func (d *disk) ReadAt(p []byte, offset int64) (int, error) {
	n, err := d.r.ReadAt(p, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		d.failure = err
	}
	return n, err
}

// blame turns a parser's error into the disk's failure, or else into a RefusalError.
func (d *disk) blame(err error) error {
	if d.failure != nil {
		return d.failure
	}
	if refusal, ok := errors.AsType[*RefusalError](err); ok {
		return refusal
	}
	return damaged("%.100v", err)
}

// openDirectory lets a library read a container's directory, all of which it keeps in memory, up to a number of bytes.
func openDirectory[T any](r io.ReaderAt, limit int, open func(io.ReaderAt) (T, error)) (T, error) {
	metered := &meter{r: r, left: limit}
	container, err := open(metered)
	if metered.left < 0 {
		err = refuse(TooLarge, "the workbook has too many parts: %s", saveAgain)
	}
	metered.lifted = true
	return container, err
}

type meter struct {
	r      io.ReaderAt
	left   int
	lifted bool
}

func (m *meter) ReadAt(p []byte, offset int64) (int, error) {
	if !m.lifted {
		if m.left -= len(p); m.left < 0 {
			return 0, io.ErrShortBuffer
		}
	}
	return m.r.ReadAt(p, offset)
}
