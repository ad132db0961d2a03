package jobs

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"

	"google.golang.org/protobuf/proto"

	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/disk"
	"github.com/fitledger/fitledger/internal/platform/panics"
	"github.com/fitledger/fitledger/store"
)

// pieceBytes is the size of each stored piece of a file. Readers use it to find a file's end, so it cannot change.
const pieceBytes = 256 << 10

var errFilesRemoved = apperr.Errorf(apperr.NotFound, "JOB_FILES_REMOVED",
	"the job's files and lists are no longer kept, as they have expired or a student has been erased since; run it again for new ones")

// eachPiece splits a file into pieces and calls put with each. The last piece is always shorter than pieceBytes, even
// if that makes it empty, so a reader can tell where the file ends.
func eachPiece(name string, file io.Reader, put func(piece store.JobPiece, last bool) error) error {
	var body bytes.Buffer
	for number := int64(0); ; number++ {
		body.Reset()
		// io.ReadFull cannot be used: it returns io.ErrUnexpectedEOF for both a short last piece and a broken upload.
		if _, err := body.ReadFrom(io.LimitReader(file, pieceBytes)); err != nil {
			return err
		}
		last := body.Len() < pieceBytes
		if err := put(store.JobPiece{Name: name, Number: number, Body: body.Bytes()}, last); err != nil || last {
			return err
		}
	}
}

// WriteFile stores the output of write as one of the job's files. It replaces an existing file with that name. write
// returns the students that the file is about, or nil if it does not know them.
func (r *Run) WriteFile(ctx context.Context, name string, write func(io.Writer) (Mentions, error)) error {
	var mentions Mentions
	file, out := io.Pipe()
	written := make(chan struct{})
	go func() {
		defer close(written)
		out.CloseWithError(panics.Recover(func() (err error) {
			mentions, err = write(out)
			return err
		}))
	}()
	err := eachPiece(name, file, func(piece store.JobPiece, last bool) error {
		if last && mentions != nil {
			piece.Mentions = append([]byte(wholeFile), mentions...)
		}
		return r.change(ctx, func(*Job) {}, piece)
	})
	file.CloseWithError(err)
	<-written
	if apperr.ReasonOf(err) == reasonStorageFull { // the job fails, and the part that fitted is of no use
		return apperr.First(r.queue.catalog.DeleteJobPieces(ctx, r.Job.ID, name), err)
	}
	return err
}

// CopyFile writes one of a job's files to w.
func (q *Queue) CopyFile(ctx context.Context, w io.Writer, job int64, name string) error {
	for number := int64(0); ; number++ {
		pieces, err := q.catalog.JobPieces(ctx, job, name, number, 1)
		if err != nil {
			return err
		}
		if len(pieces) == 0 {
			return errFilesRemoved
		}
		if _, err := w.Write(pieces[0]); err != nil || len(pieces[0]) < pieceBytes {
			return err
		}
	}
}

// Input is a temporary local copy of a job's input file. Close deletes the copy.
type Input struct {
	*io.SectionReader
	// file is nil for a small input, which is in memory.
	file *os.File
}

// Close implements io.Closer.
func (i *Input) Close() error {
	if i.file == nil {
		return nil
	}
	defer os.Remove(i.file.Name()) // Windows cannot remove an open file, so OpenInput's attempt fails there.
	return i.file.Close()
}

// OpenInput copies the job's input to the system's temporary directory, or to memory if it is small.
func (r *Run) OpenInput(ctx context.Context) (*Input, error) {
	if size := r.Job.InputBytes; size > 0 && size < smallInputBytes {
		var body bytes.Buffer
		if err := r.queue.CopyFile(ctx, &body, r.Job.ID, store.JobInput); err != nil {
			return nil, err
		}
		return &Input{SectionReader: io.NewSectionReader(bytes.NewReader(body.Bytes()), 0, int64(body.Len()))}, nil
	}
	if err := r.CheckDisk(r.Job.InputBytes); err != nil {
		return nil, err
	}
	file, err := os.CreateTemp("", "fitledger-input-")
	if err != nil {
		return nil, disk.TranslateFull(err)
	}
	_ = os.Remove(file.Name()) // Unlink the file at once, so that a crash leaves no student data on disk.
	input := &Input{file: file}
	err = r.queue.CopyFile(ctx, file, r.Job.ID, store.JobInput)
	size, seekErr := file.Seek(0, io.SeekCurrent)
	if err = errors.Join(err, seekErr); err != nil {
		_ = input.Close()
		return nil, disk.TranslateFull(err)
	}
	input.SectionReader = io.NewSectionReader(file, 0, size)
	return input, nil
}

// Entries returns up to limit entries of one of a job's lists, starting at entry number from.
func (q *Queue) Entries(ctx context.Context, job Job, list string, from int64, limit int) ([][]byte, error) {
	if job.FilesRemoved {
		return nil, errFilesRemoved
	}
	return q.catalog.JobPieces(ctx, job.ID, list, from, limit)
}

// Messages is Queue.Entries for a list whose entries are protobuf messages of type M.
func Messages[M any, P interface {
	*M
	proto.Message
}](ctx context.Context, q *Queue, job Job, list string, from int64, limit int) ([]P, error) {
	entries, err := q.Entries(ctx, job, list, from, limit)
	if err != nil {
		return nil, err
	}
	messages := make([]P, len(entries))
	for i, entry := range entries {
		messages[i] = new(M)
		if err := proto.Unmarshal(entry, messages[i]); err != nil {
			return nil, err
		}
	}
	return messages, nil
}
