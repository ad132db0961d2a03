package intake

import (
	"io"
	"os"

	"github.com/fitledger/fitledger/internal/platform/disk"
)

// spillFile is a temporary file whose end is in memory. It creates the file on disk only once it has spoolBuffer bytes,
// which a class's rows never fill.
type spillFile struct {
	dir       string
	checkDisk func(size int64) error
	file      *os.File
	// tail is what follows the spilled bytes of file.
	spilled int64
	tail    []byte
}

// Write appends p.
func (f *spillFile) Write(p []byte) (_ int, err error) {
	if f.tail = append(f.tail, p...); len(f.tail) < spoolBuffer {
		return len(p), nil
	}
	if f.checkDisk != nil {
		if err := f.checkDisk(int64(len(f.tail))); err != nil {
			return 0, err
		}
	}
	if f.file == nil {
		if f.file, err = os.CreateTemp(f.dir, "fitledger-rows-"); err != nil {
			return 0, disk.TranslateFull(err)
		}
		// Unlink the file at once, so that a crash leaves no student data on disk. Windows cannot remove an open file, so
		// Close tries again.
		_ = os.Remove(f.file.Name())
	}
	if _, err := f.file.Write(f.tail); err != nil {
		return 0, disk.TranslateFull(err)
	}
	f.spilled, f.tail = f.spilled+int64(len(f.tail)), f.tail[:0]
	return len(p), nil
}

// ReadAt implements io.ReaderAt.
func (f *spillFile) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < f.spilled {
		if n, err = f.file.ReadAt(p[:min(int64(len(p)), f.spilled-offset)], offset); err != nil {
			return n, err
		}
	}
	if n += copy(p[n:], f.tail[min(max(offset-f.spilled, 0), int64(len(f.tail))):]); n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// Close deletes the file.
func (f *spillFile) Close() error {
	if f.file == nil {
		return nil
	}
	err := f.file.Close()
	_ = os.Remove(f.file.Name())
	return err
}
