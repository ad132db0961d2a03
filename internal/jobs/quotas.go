package jobs

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/disk"
	"github.com/fitledger/fitledger/store"
)

// Quotas bound uploads and what jobs store of them. All servers count together. A school's administrator can create callers,
// so the jobs for one school also share a quota.
type Quotas struct {
	// Files and its shares limit the files that are being received at once.
	Files          int64 `mapstructure:"files"`
	FilesPerCaller int64 `mapstructure:"files_per_caller"`
	FilesPerSchool int64 `mapstructure:"files_per_school"`
	// StoredMiB and its shares limit the files and lists of jobs.
	StoredMiB          int64 `mapstructure:"stored_mib"`
	StoredMiBPerCaller int64 `mapstructure:"stored_mib_per_caller"`
	StoredMiBPerSchool int64 `mapstructure:"stored_mib_per_school"`
	// FreeDiskMiB is what uploads leave free on a SQLite catalog's disk.
	FreeDiskMiB int64 `mapstructure:"free_disk_mib"`
}

// DefaultQuotas returns the default quotas.
func DefaultQuotas() Quotas {
	return Quotas{
		FilesPerCaller: 128, FilesPerSchool: 256, Files: 1000,
		StoredMiBPerCaller: 4 << 10, StoredMiBPerSchool: 6 << 10, StoredMiB: 20 << 10, FreeDiskMiB: 256,
	}
}

// Check returns an error unless the quotas are usable.
func (q Quotas) Check() error {
	all := []int64{q.Files, q.FilesPerCaller, q.FilesPerSchool, q.StoredMiB, q.StoredMiBPerCaller, q.StoredMiBPerSchool, q.FreeDiskMiB}
	if slices.Min(all) < 1 || slices.Max(all) > 1<<40 {
		return errors.New("each key of limits.uploads must be from 1 to 2^40")
	}
	return nil
}

const (
	reasonStorageFull    = "STORAGE_FULL"
	reasonDiskNearlyFull = "DISK_NEARLY_FULL"
	reasonTooManyUploads = "TOO_MANY_UPLOADS"

	// usageMaxAge is how long a server may not know what other servers have stored.
	usageMaxAge = time.Second
	// reserveAboveBytes is how much jobs must store before the catalog holds a reserve for deleting it.
	reserveAboveBytes = 8 << 20
)

var (
	errDiskNearlyFull = apperr.Errorf(apperr.Exhausted, reasonDiskNearlyFull,
		"the server's disk has no room for this file; try again later, or ask its operator to free some space")
	errWaitingForDisk = apperr.Errorf(apperr.Unavailable, disk.ReasonFull, "waiting for room on the server's disk")
)

// shares is how much of something is counted for an uploader's caller, for their school, and in all.
type shares struct{ caller, school, total int64 }

// A tally adds up files or bytes. A job that is not for one school counts for none.
type tally struct {
	byCaller map[string]int64
	bySchool map[fitness.SchoolID]int64
	total    int64
}

func newTally() tally {
	return tally{byCaller: map[string]int64{}, bySchool: map[fitness.SchoolID]int64{}}
}

func (t *tally) add(who store.Uploader, n int64) {
	t.byCaller[who.CreatorID] += n
	t.bySchool[who.School] += n
	t.total += n
}

// with returns the shares that adding n would lead to.
func (t *tally) with(who store.Uploader, n int64) shares {
	after := shares{caller: t.byCaller[who.CreatorID] + n, total: t.total + n}
	if who.School != 0 {
		after.school = t.bySchool[who.School] + n
	}
	return after
}

func (q Quotas) checkUploaders(others []store.Uploader, who store.Uploader) error {
	receiving := newTally()
	for _, other := range others {
		receiving.add(other, 1)
	}
	if files := receiving.with(who, 1); files.caller > q.FilesPerCaller || files.school > q.FilesPerSchool || files.total > q.Files {
		return apperr.Errorf(apperr.Exhausted, reasonTooManyUploads,
			"too many files are being uploaded (the limits are %d for a caller, %d for a school and %d in all); wait for some, or cancel their jobs",
			q.FilesPerCaller, q.FilesPerSchool, q.Files)
	}
	return nil
}

func (q Quotas) checkStored(stored shares) error {
	switch {
	case stored.caller > q.StoredMiBPerCaller<<20:
		return apperr.Errorf(apperr.Exhausted, reasonStorageFull,
			"your jobs' files have reached the limit of %d MiB; try again when some jobs have ended, or their files have expired", q.StoredMiBPerCaller)
	case stored.school > q.StoredMiBPerSchool<<20:
		return apperr.Errorf(apperr.Exhausted, reasonStorageFull,
			"this school's files have reached the limit of %d MiB; try again when some jobs have ended, or their files have expired", q.StoredMiBPerSchool)
	case stored.total > q.StoredMiB<<20:
		return apperr.Errorf(apperr.Exhausted, reasonStorageFull,
			"all jobs' files together have reached the limit of %d MiB; try again when some jobs have ended", q.StoredMiB)
	}
	return nil
}

// admitInput counts size more bytes of an upload, or refuses them.
func (q *Queue) admitInput(ctx context.Context, who store.Uploader, size int64) error {
	return q.usage.add(ctx, q.catalog, who, size, func(stored shares) error {
		// A caller may store no more than they leave for others, and a school twice that, so neither can take all of a small disk.
		if free, known := q.catalog.FreeSpace(); known && free-size-q.opts.Quotas.FreeDiskMiB<<20 < max(stored.caller, stored.school/2) {
			return errDiskNearlyFull
		}
		if stored.total > reserveAboveBytes {
			q.catalog.HoldReserve()
		}
		return q.opts.Quotas.checkStored(stored)
	})
}

// admitOutput counts pieces that a job makes of an upload, or refuses them. They may take up to twice the quotas, so that the
// uploads that were admitted can finish. Other jobs are never refused, because they may be erasing or repairing.
func (r *Run) admitOutput(ctx context.Context, pieces []store.JobPiece) error {
	if len(pieces) == 0 || r.Job.InputBytes == 0 {
		return nil
	}
	q, size := r.queue, store.StoredSize(pieces...)
	if err := r.CheckDisk(size); err != nil {
		return err
	}
	return q.usage.add(ctx, q.catalog, store.Uploader{CreatorID: r.Job.CreatorID, School: r.Job.School}, size, func(stored shares) error {
		return q.opts.Quotas.checkStored(shares{stored.caller / 2, stored.school / 2, stored.total / 2})
	})
}

// CheckDisk returns an error that makes the job wait, unless size more bytes leave half of the room that uploads must leave. Call
// it also while writing a temporary file, which is often on the same disk.
func (r *Run) CheckDisk(size int64) error {
	if free, known := r.queue.catalog.FreeSpace(); known && free-size < r.queue.opts.Quotas.FreeDiskMiB<<20/2 {
		return errWaitingForDisk
	}
	return nil
}

// usage is what jobs stored when the catalog was last asked, plus what this server has admitted since. It saves a query for each
// piece.
type usage struct {
	mu     sync.Mutex
	readAt time.Time
	bytes  tally
}

// add counts size bytes, unless check refuses the shares that they would lead to.
func (u *usage) add(ctx context.Context, catalog Catalog, who store.Uploader, size int64, check func(shares) error) error {
	called := time.Now()
	u.mu.Lock()
	defer u.mu.Unlock()
	err := check(u.bytes.with(who, size))
	// Only a reading from after the call may refuse it, because files may have been deleted since an earlier one.
	if called.Sub(u.readAt) > usageMaxAge || (err != nil && !u.readAt.After(called)) {
		if err = u.read(ctx, catalog); err == nil {
			err = check(u.bytes.with(who, size))
		}
	}
	if err == nil {
		u.bytes.add(who, size)
	}
	return err
}

func (u *usage) read(ctx context.Context, catalog Catalog) error {
	began := time.Now()
	sums, err := catalog.StoredBytesByUploader(ctx)
	if err != nil {
		return err
	}
	u.readAt, u.bytes = began, newTally()
	for who, size := range sums {
		u.bytes.add(who, size)
	}
	return nil
}
