package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/fitledger/fitledger/store"
)

// logStore stores the commit log's entries.
type logStore interface {
	ClusterLog(ctx context.Context, after int64) ([]store.ClusterEntry, error)
	AppendClusterLog(ctx context.Context, entry store.ClusterEntry) (appended bool, err error)
	TruncateClusterLog(ctx context.Context, first int64) error
}

// commitLog reads and appends to the log in the catalog, and caches the state that the log describes.
type commitLog struct {
	catalog logStore

	mu         sync.Mutex
	state      *state
	logChanged chan struct{}
}

func newCommitLog(catalog logStore) *commitLog {
	return &commitLog{catalog: catalog, state: emptyState(), logChanged: make(chan struct{})}
}

func emptyState() *state { return &state{pins: map[int]string{}, retired: map[string]time.Time{}} }

// latest returns the cached state, and a channel that is closed when a newer state replaces it.
func (l *commitLog) latest() (*state, <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.state, l.logChanged
}

// reload returns a state that includes every change committed before the call.
func (l *commitLog) reload(ctx context.Context) (*state, error) {
	cached, _ := l.latest()
	s := cached
	// Read the last known entry again, to check that the catalog still has it.
	entries, err := l.catalog.ClusterLog(ctx, max(s.seq-1, 0))
	switch {
	case err != nil || s.seq == 0:
	case len(entries) > 0 && entries[0].Seq == s.seq && entries[0].Written.Equal(s.written):
		entries = entries[1:]
	case lastCheckpoint(entries) >= 0 && entries[0].Seq > s.seq:
		// The log has been compacted since this server last read it.
	default:
		// The last known entry is gone. This happens if the catalog fails over to a replica that was behind.
		slog.ErrorContext(ctx, "the catalog has lost the end of the cluster's log; start every analytics node with an empty disk", "position", s.seq)
		s = emptyState()
		entries, err = l.catalog.ClusterLog(ctx, 0)
	}
	if err != nil || (s == cached && len(entries) == 0) {
		return cached, err
	}
	if s, err = s.replay(entries); err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.state == cached || s.seq > l.state.seq {
		close(l.logChanged)
		l.state, l.logChanged = s, make(chan struct{})
	}
	return s, nil
}

// replay returns a copy of the state with the entries applied.
func (s *state) replay(entries []store.ClusterEntry) (*state, error) {
	s = s.clone()
	if i := lastCheckpoint(entries); i >= 0 {
		s.seq, entries = entries[i].Seq-1, entries[i:]
	}
	for _, entry := range entries {
		var c change
		if err := json.Unmarshal(entry.Change, &c); err != nil {
			return nil, fmt.Errorf("entry %d of the cluster's log is damaged: %w", entry.Seq, err)
		}
		if entry.Seq != s.seq+1 {
			return nil, fmt.Errorf("entry %d of the cluster's log is missing", s.seq+1)
		}
		if err := s.apply(c, entry.Written); err != nil {
			return nil, fmt.Errorf("entry %d of the cluster's log: %w", entry.Seq, err)
		}
	}
	return s, nil
}

// lastCheckpoint returns the index of the last entry that is a checkpoint, or -1.
func lastCheckpoint(entries []store.ClusterEntry) int {
	for i, entry := range slices.Backward(entries) {
		var c change
		if json.Unmarshal(entry.Change, &c) == nil && c.Kind == checkpoint {
			return i
		}
	}
	return -1
}

// commit calls decide with the latest state, and appends the change that decide returns, if any. If another server
// appends first, commit calls decide again. It returns the change and the state just after it.
func (l *commitLog) commit(ctx context.Context, decide func(*state) (*change, error)) (*change, *state, error) {
	for {
		s, err := l.reload(ctx)
		if err != nil {
			return nil, nil, err
		}
		c, err := decide(s)
		if err != nil || c == nil {
			return nil, s, err
		}
		next, now := s.clone(), time.Now()
		if err := next.apply(*c, now); err != nil {
			return nil, nil, err
		}
		text, err := json.Marshal(c)
		if err != nil {
			return nil, nil, err
		}
		appended, err := l.catalog.AppendClusterLog(ctx, store.ClusterEntry{Seq: next.seq, Written: now, Change: text})
		if err != nil {
			return nil, nil, err
		}
		if appended {
			_, _ = l.reload(ctx) // this only wakes the waiting goroutines sooner
			return c, next, nil
		}
	}
}

// record appends a change that was not decided from the state. It fails if the change conflicts with the latest state.
func (l *commitLog) record(ctx context.Context, c change) error {
	_, _, err := l.commit(ctx, func(*state) (*change, error) { return &c, nil })
	return err
}
