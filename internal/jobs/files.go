package jobs

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/panics"
	"github.com/fitledger/fitledger/store"
)

const pieceBytes = 256 << 10

var errFilesRemoved = apperr.Errorf(apperr.NotFound, "JOB_FILES_REMOVED",
	"the job's files and lists are no longer kept, as they have expired or a student has been erased since; run it again for new ones")

// eachPiece cuts a file into pieces. Only the last is shorter than pieceBytes, which shows a reader that it has them all.
func eachPiece(name string, file io.Reader, put func(piece store.JobPiece, last bool) error) error {
	body := bytes.NewBuffer(make([]byte, 0, pieceBytes+bytes.MinRead))
	for number := int64(0); ; number++ {
		body.Reset()
		// io.ReadFull would not tell a short file from a broken upload.
		if _, err := body.ReadFrom(io.LimitReader(file, pieceBytes)); err != nil {
			return err
		}
		last := body.Len() < pieceBytes
		if err := put(store.JobPiece{Name: name, Number: number, Body: body.Bytes()}, last); err != nil || last {
			return err
		}
	}
}

// WriteFile stores one of the job's files, in place of any of that name.
func (r *Run) WriteFile(ctx context.Context, name string, write func(io.Writer) error) error {
	file, out := io.Pipe()
	written := make(chan struct{})
	go func() {
		defer close(written)
		out.CloseWithError(panics.Recovering(func() error { return write(out) })())
	}()
	err := eachPiece(name, file, func(piece store.JobPiece, _ bool) error { return r.change(ctx, func(*Job) {}, piece) })
	file.CloseWithError(err)
	<-written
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

// Input is a local copy of what a job was submitted with. Closing it removes it.
type Input struct {
	*io.SectionReader
	file *os.File
}

// Close implements io.Closer.
func (i *Input) Close() error {
	defer os.Remove(i.file.Name()) // It is already gone, except on Windows.
	return i.file.Close()
}

// OpenInput copies the job's input to the system's temporary directory.
func (r *Run) OpenInput(ctx context.Context) (*Input, error) {
	file, err := os.CreateTemp("", "fitledger-input-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // Without a name, students' data cannot outlive a crash.
	input := &Input{file: file}
	err = r.queue.CopyFile(ctx, file, r.Job.ID, store.JobInput)
	size, seekErr := file.Seek(0, io.SeekCurrent)
	if err = errors.Join(err, seekErr); err != nil {
		_ = input.Close()
		return nil, err
	}
	input.SectionReader = io.NewSectionReader(file, 0, size)
	return input, nil
}

// Entries returns up to limit entries of one of a job's lists, from a number on.
func (q *Queue) Entries(ctx context.Context, job Job, list string, from int64, limit int) ([][]byte, error) {
	if job.FilesRemoved {
		return nil, errFilesRemoved
	}
	return q.catalog.JobPieces(ctx, job.ID, list, from, limit)
}

// Purge removes whatever the jobs before this one may hold of a student. A file can spell a student in any way,
// and any school may have listed them, so the files and lists of all those jobs go.
//
// It returns Later while one of those jobs still needs its files. Since that job may yet write the student,
// erase only after Purge has succeeded.
func (r *Run) Purge(ctx context.Context, student fitness.Identity) error {
	q, earlier := r.queue, func(id int64) bool { return id < r.Job.ID }
	if err := q.sweep(ctx); err != nil {
		return err
	}
	open, err := q.catalog.JobsWithFiles(ctx, time.Time{})
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(open, earlier); i >= 0 {
		return RetryLater("waiting for job %d, whose files may hold the student", open[i])
	}
	const clockSkew = 24 * time.Hour
	if err := q.removeFiles(ctx, time.Now().Add(clockSkew), earlier); err != nil {
		return err
	}
	for _, text := range []string{student.NationalNo, student.LocalNo, student.Name} {
		if text == "" {
			continue
		}
		if err := q.catalog.ClearJobTitles(ctx, text); err != nil {
			return err
		}
	}
	return nil
}

// sweep removes abandoned uploads, and the files of jobs that ended long ago.
func (q *Queue) sweep(ctx context.Context) error {
	open, err := q.catalog.OpenJobs(ctx)
	if err != nil {
		return err
	}
	for _, job := range open {
		if job.State == store.JobReceiving && job.Due.Before(time.Now()) {
			if err := q.catalog.DropUpload(ctx, job.ID); err != nil {
				return err
			}
		}
	}
	return q.removeFiles(ctx, time.Now().Add(-q.opts.KeepFiles), func(int64) bool { return true })
}

func (q *Queue) removeFiles(ctx context.Context, endedBy time.Time, chosen func(id int64) bool) error {
	ids, err := q.catalog.JobsWithFiles(ctx, endedBy)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if !chosen(id) {
			continue
		}
		if _, err := q.catalog.ChangeJob(ctx, id, func(job *Job) error { job.FilesRemoved = true; return nil }); err != nil {
			return err
		}
	}
	return nil
}
