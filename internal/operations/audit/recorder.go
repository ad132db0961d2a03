package audit

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/clock"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/platform/wait"
)

const (
	// repeatWindow is how long one entry stands for its actor's repeats of the same read.
	repeatWindow = 10 * time.Minute
	// flushInterval is the most that a crash can lose, while the catalog is up.
	flushInterval = time.Second
	// maxPendingReads bounds the entries that wait in memory, and maxRecentReads those that repeats are compared with.
	maxPendingReads = 50_000
	maxRecentReads  = 50_000
	readsPerWrite   = 1000

	readRetention   = 400 * 24 * time.Hour
	cleanUpInterval = time.Hour
	shutdownTimeout = 5 * time.Second
)

// ReadLog is the part of the catalog that a Recorder uses.
type ReadLog interface {
	AddReads(ctx context.Context, entries []fitness.ReadEntry) error
	DeleteReadsBefore(ctx context.Context, end fitness.ReadID) error
	StudentsByID(ctx context.Context, ids []fitness.StudentID) ([]fitness.Student, error)
}

// Recorder writes the read log. It gathers reads in memory, so that a read waits for no database.
type Recorder struct {
	log ReadLog
	now func() time.Time
	// flushing has room for one flush, which alone may remove entries from pending.
	flushing chan struct{}

	mu       sync.Mutex
	pending  []fitness.ReadEntry
	recent   *simplelru.LRU[readKey, time.Time]
	lastTime time.Time
}

// Read is what someone read of one student. School defaults to the student's.
type Read struct {
	Subject  fitness.Subject
	Student  fitness.StudentID
	School   fitness.SchoolID
	Campaign fitness.CampaignID
}

type readKey struct {
	actor string
	Read
}

// NewRecorder returns a Recorder. Call Run to have it write its entries.
func NewRecorder(log ReadLog) *Recorder {
	recent, _ := simplelru.NewLRU[readKey, time.Time](maxRecentReads, nil) // it refuses only a size below 1
	return &Recorder{log: log, now: time.Now, flushing: make(chan struct{}, 1), recent: recent}
}

// RecordRead notes a read, unless students read their own data. If too many entries are waiting, it writes them first.
// After an error, the caller must not be given the data.
func (r *Recorder) RecordRead(ctx context.Context, caller scope.Scope, read Read) error {
	if caller.IsStudent(read.Student) {
		return nil
	}
	for !r.add(caller, read) {
		if err := r.Flush(ctx); err != nil {
			return err
		}
	}
	return nil
}

// add returns false if there is no room.
func (r *Recorder) add(caller scope.Scope, read Read) bool {
	key, now := readKey{caller.Actor(), read}, r.now()
	r.mu.Lock()
	defer r.mu.Unlock()
	if recorded, found := r.recent.Get(key); found && now.Sub(recorded) < repeatWindow {
		return true
	}
	if len(r.pending) >= maxPendingReads {
		return false
	}
	r.recent.Add(key, now)
	r.pending = append(r.pending, fitness.ReadEntry{
		ID: r.nextID(now), Actor: caller.Actor(), ByGuardian: caller.IsGuardian(),
		Subject: read.Subject, Student: read.Student, School: read.School, Campaign: read.Campaign,
	})
	return true
}

// nextID gives each of this server's entries its own microsecond. The caller must hold mu.
func (r *Recorder) nextID(now time.Time) fitness.ReadID {
	r.lastTime = time.UnixMicro(max(now.UnixMicro(), r.lastTime.UnixMicro()+1))
	return fitness.NewReadID(r.lastTime, rand.Uint32())
}

// RecordExport stores the entry of an export, and must be called before its first byte is sent. The entry needs only its
// subject and the export's filters, to which RecordExport adds the limits of the caller's scope.
func (r *Recorder) RecordExport(ctx context.Context, caller scope.Scope, entry fitness.ReadEntry) error {
	reach, err := caller.Reach(scope.ListRecords, entry.School)
	if err != nil {
		return err
	}
	if len(reach.Schools) == 1 {
		entry.School = reach.Schools[0]
	}
	if !reach.All && (entry.School == 0 || len(reach.Classes[entry.School]) > 0) {
		if entry.Parts, err = json.Marshal(reach.Parts()); err != nil {
			return err
		}
	}
	r.mu.Lock()
	entry.ID, entry.Actor = r.nextID(r.now()), caller.Actor()
	r.mu.Unlock()
	return r.log.AddReads(ctx, []fitness.ReadEntry{entry})
}

// Flush writes the reads that were recorded before it was called. After an error, they wait for the next flush.
func (r *Recorder) Flush(ctx context.Context) error {
	select {
	case r.flushing <- struct{}{}:
		defer func() { <-r.flushing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	r.mu.Lock()
	waiting := r.pending
	r.mu.Unlock()
	for batch := range slices.Chunk(waiting, readsPerWrite) {
		if err := r.write(ctx, batch); err != nil {
			return err
		}
		r.mu.Lock()
		r.pending = r.pending[len(batch):]
		r.mu.Unlock()
	}
	return nil
}

// write gives each read its student's school, and leaves out students who have been erased since.
func (r *Recorder) write(ctx context.Context, batch []fitness.ReadEntry) error {
	ids := lists.Map(batch, func(e fitness.ReadEntry) fitness.StudentID { return e.Student })
	slices.Sort(ids)
	found, err := r.log.StudentsByID(ctx, slices.Compact(ids))
	if err != nil {
		return err
	}
	students := make(map[fitness.StudentID]fitness.Student, len(found))
	for _, student := range found {
		students[student.ID] = student
	}
	entries := make([]fitness.ReadEntry, 0, len(batch))
	for _, entry := range batch {
		if student := students[entry.Student]; !student.Erased {
			entry.School = cmp.Or(entry.School, student.School)
			entries = append(entries, entry)
		}
	}
	if len(entries) == 0 {
		return nil
	}
	return r.log.AddReads(ctx, entries)
}

// Run flushes until ctx ends, and then once more.
func (r *Recorder) Run(ctx context.Context) {
	flush := func(ctx context.Context) { logFailure(ctx, "write", r.Flush(ctx)) }
	wait.Every(ctx, flushInterval, func() { flush(ctx) })
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if err := r.Flush(last); err != nil {
		slog.ErrorContext(ctx, "the last entries of the read log are lost", "error", err)
	}
}

// CleanUp deletes expired entries until ctx ends. It waits before its first pass, because a clock is most often wrong just after a
// machine starts.
func (r *Recorder) CleanUp(ctx context.Context) {
	wait.Every(ctx, cleanUpInterval, func() { logFailure(ctx, "delete old entries", r.deleteExpired(ctx, clock.Trusted())) })
}

func (r *Recorder) deleteExpired(ctx context.Context, now time.Time) error {
	return r.log.DeleteReadsBefore(ctx, fitness.NewReadID(now.Add(-readRetention), 0))
}

func logFailure(ctx context.Context, task string, err error) {
	if err != nil && ctx.Err() == nil {
		slog.WarnContext(ctx, "cannot update the read log", "task", task, "error", err)
	}
}
