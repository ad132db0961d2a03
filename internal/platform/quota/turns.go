package quota

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// Turns lets a few goroutines work at once for each key. The others wait, in order of arrival.
type Turns struct {
	perKey int64

	mu     sync.Mutex
	queues map[string]*queue
}

// A queue exists while any goroutine has or awaits a turn for its key.
type queue struct {
	*semaphore.Weighted
	length int
}

// NewTurns returns Turns that allow perKey turns at once for each key.
func NewTurns(perKey int) *Turns { return &Turns{perKey: int64(perKey), queues: map[string]*queue{}} }

// Await waits for a turn, which lasts until end is called. It fails only if ctx ends.
func (t *Turns) Await(ctx context.Context, key string) (end func(), _ error) {
	q := t.count(key, 1)
	if err := q.Acquire(ctx, 1); err != nil {
		t.count(key, -1)
		return nil, err
	}
	return func() {
		q.Release(1)
		t.count(key, -1)
	}, nil
}

// A Turn names the turn of one key.
type Turn struct {
	In  *Turns
	Key string
}

// AwaitAll waits for each turn in order, and keeps them all until end is called. If ctx ends, it fails and keeps none.
func AwaitAll(ctx context.Context, turns ...Turn) (end func(), _ error) {
	ends := make([]func(), 0, len(turns))
	endAll := func() {
		for _, end := range ends {
			end()
		}
	}
	for _, turn := range turns {
		end, err := turn.In.Await(ctx, turn.Key)
		if err != nil {
			endAll()
			return nil, err
		}
		ends = append(ends, end)
	}
	return endAll, nil
}

// Keys returns how many keys have a turn.
func (t *Turns) Keys() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.queues)
}

func (t *Turns) count(key string, change int) *queue {
	t.mu.Lock()
	defer t.mu.Unlock()
	q := t.queues[key]
	if q == nil {
		q = &queue{Weighted: semaphore.NewWeighted(t.perKey)}
		t.queues[key] = q
	}
	if q.length += change; q.length == 0 {
		delete(t.queues, key)
	}
	return q
}
