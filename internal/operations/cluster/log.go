package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/fitledger/fitledger/store"
)

// logStore stores the commit log's entries.
type logStore interface {
	ClusterLog(ctx context.Context, after int64) ([]store.ClusterEntry, error)
	AppendClusterLog(ctx context.Context, entry store.ClusterEntry) (appended bool, err error)
}

// commitLog is this server's reading of the log in the catalog.
type commitLog struct {
	catalog logStore

	mu       sync.Mutex
	state    *state
	advanced chan struct{}
}

func newCommitLog(catalog logStore) *commitLog {
	return &commitLog{catalog: catalog, state: emptyState(), advanced: make(chan struct{})}
}

func emptyState() *state { return &state{pins: map[int]string{}, retired: map[string]time.Time{}} }

// latest returns the state as last read, and a channel that is closed when a later one has been.
func (l *commitLog) latest() (*state, <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.state, l.advanced
}

// reload returns a state that has every change that was committed before the call.
func (l *commitLog) reload(ctx context.Context) (*state, error) {
	known, _ := l.latest()
	s := known
	entries, err := l.catalog.ClusterLog(ctx, max(s.seq-1, 0))
	switch {
	case err != nil || s.seq == 0:
	case len(entries) > 0 && entries[0].Seq == s.seq && entries[0].Written.Equal(s.written):
		entries = entries[1:]
	default:
		// What this server has read is gone, as when a replica that was behind has taken the catalog over.
		slog.ErrorContext(ctx, "the catalog has lost the end of the cluster's log; start every analytics node with an empty disk", "position", s.seq)
		s = emptyState()
		entries, err = l.catalog.ClusterLog(ctx, 0)
	}
	if err != nil || (s == known && len(entries) == 0) {
		return known, err
	}
	if s, err = s.after(entries); err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.state == known || s.seq > l.state.seq {
		close(l.advanced)
		l.state, l.advanced = s, make(chan struct{})
	}
	return s, nil
}

func (s *state) after(entries []store.ClusterEntry) (*state, error) {
	s = s.clone()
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

// commit appends the change that decide makes of the latest state, if it makes one. When another
// server has appended first, decide is asked again. It returns that change, and the state just after it.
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
		kept, err := l.catalog.AppendClusterLog(ctx, store.ClusterEntry{Seq: next.seq, Written: now, Change: text})
		if err != nil {
			return nil, nil, err
		}
		if kept {
			_, _ = l.reload(ctx) // only so that those who wait hear of it sooner
			return c, next, nil
		}
	}
}

// record appends a change that depends on nothing but its own fit.
func (l *commitLog) record(ctx context.Context, c change) error {
	_, _, err := l.commit(ctx, func(*state) (*change, error) { return &c, nil })
	return err
}
