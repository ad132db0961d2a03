package jobs

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/disk"
	"github.com/fitledger/fitledger/store"
)

// Quotas bound uploads and what jobs store of them. All servers count together.
type Quotas struct {
	// Files and FilesPerCaller limit the files that are being received at once.
	Files          int `mapstructure:"files"`
	FilesPerCaller int `mapstructure:"files_per_caller"`
	// StoredMiB and StoredMiBPerCaller limit the files and lists of jobs.
	StoredMiB          int64 `mapstructure:"stored_mib"`
	StoredMiBPerCaller int64 `mapstructure:"stored_mib_per_caller"`
	// FreeDiskMiB is what uploads leave free on a SQLite catalog's disk.
	FreeDiskMiB int64 `mapstructure:"free_disk_mib"`
}

// DefaultQuotas returns the default quotas.
func DefaultQuotas() Quotas {
	return Quotas{Files: 1000, FilesPerCaller: 128, StoredMiB: 20 << 10, StoredMiBPerCaller: 4 << 10, FreeDiskMiB: 256}
}

// Check returns an error unless the quotas are usable.
func (q Quotas) Check() error {
	all := []int64{int64(q.Files), int64(q.FilesPerCaller), q.StoredMiB, q.StoredMiBPerCaller, q.FreeDiskMiB}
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

func (q Quotas) checkUploaders(uploaders []string, creator string) error {
	own := 0
	for _, uploader := range uploaders {
		if uploader == creator {
			own++
		}
	}
	if own >= q.FilesPerCaller || len(uploaders) >= q.Files {
		return apperr.Errorf(apperr.Exhausted, reasonTooManyUploads,
			"too many files are being uploaded (the limits are %d for a caller and %d in all); wait for some, or cancel their jobs",
			q.FilesPerCaller, q.Files)
	}
	return nil
}

func (q Quotas) checkStored(own, total int64) error {
	if own > q.StoredMiBPerCaller<<20 {
		return apperr.Errorf(apperr.Exhausted, reasonStorageFull,
			"your jobs' files have reached the limit of %d MiB; try again when some jobs have ended, or their files have expired", q.StoredMiBPerCaller)
	}
	if total > q.StoredMiB<<20 {
		return apperr.Errorf(apperr.Exhausted, reasonStorageFull,
			"all jobs' files together have reached the limit of %d MiB; try again when some jobs have ended", q.StoredMiB)
	}
	return nil
}

// admitInput counts size more bytes of a creator's upload, or refuses them.
func (q *Queue) admitInput(ctx context.Context, creator string, size int64) error {
	return q.usage.add(ctx, q.catalog, creator, size, func(own, total int64) error {
		// A caller may store no more than they leave for others, so that one cannot take all of a small disk.
		if free, known := q.catalog.FreeSpace(); known && free-size-q.opts.Quotas.FreeDiskMiB<<20 < own {
			return errDiskNearlyFull
		}
		if total > reserveAboveBytes {
			q.catalog.HoldReserve()
		}
		return q.opts.Quotas.checkStored(own, total)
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
	return q.usage.add(ctx, q.catalog, r.Job.CreatorID, size, func(own, total int64) error { return q.opts.Quotas.checkStored(own/2, total/2) })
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
	mu        sync.Mutex
	readAt    time.Time
	byCreator map[string]int64
	total     int64
}

// add counts size bytes, unless check refuses the sums that they would lead to.
func (u *usage) add(ctx context.Context, catalog Catalog, creator string, size int64, check func(own, total int64) error) error {
	called := time.Now()
	u.mu.Lock()
	defer u.mu.Unlock()
	err := check(u.byCreator[creator]+size, u.total+size)
	// Only a reading from after the call may refuse it, because files may have been deleted since an earlier one.
	if called.Sub(u.readAt) > usageMaxAge || (err != nil && !u.readAt.After(called)) {
		if err = u.read(ctx, catalog); err == nil {
			err = check(u.byCreator[creator]+size, u.total+size)
		}
	}
	if err == nil {
		u.byCreator[creator] += size
		u.total += size
	}
	return err
}

func (u *usage) read(ctx context.Context, catalog Catalog) error {
	began := time.Now()
	byCreator, err := catalog.StoredBytesByCreator(ctx)
	if err != nil {
		return err
	}
	u.readAt, u.byCreator, u.total = began, byCreator, 0
	for _, size := range byCreator {
		u.total += size
	}
	return nil
}
