package reports

import (
	"context"
	"crypto/sha256"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/fitledger/fitledger/internal/platform/panics"
)

// queryCache lets the callers who ask ClickHouse the same thing within a short time share one query.
type queryCache[T any] struct {
	ttl     time.Duration
	entries *lru.Cache[string, *sharedQuery[T]]
	limiter *limiter
	// keep, if it is set, says which answers are small enough to store.
	keep func(T) bool
	// generation is part of each key, so that a query that races invalidate cannot put an old answer back.
	generation atomic.Uint64

	mu sync.Mutex
	// running has only queries that have their turn, so nobody who joins one waits in another caller's queue.
	running map[string]*sharedQuery[T]
}

// sharedQuery is one run of a query. value and err are set before done is closed.
type sharedQuery[T any] struct {
	started time.Time
	cancel  context.CancelFunc
	waiters int

	done  chan struct{}
	value T
	err   error
}

func newQueryCache[T any](size int, ttl time.Duration, l *limiter) *queryCache[T] {
	entries, _ := lru.New[string, *sharedQuery[T]](size) // only a size below 1 fails
	return &queryCache[T]{ttl: ttl, entries: entries, limiter: l, running: map[string]*sharedQuery[T]{}}
}

func (c *queryCache[T]) invalidate() { c.generation.Add(1) }

// get returns the cached answer, which callers must not change, or else calls load in the caller's turn. The parts of the key
// must have everything that the answer depends on, and no pointers. load is cancelled once nobody is waiting for it.
func (c *queryCache[T]) get(ctx context.Context, keyParts []any, load func(context.Context) (T, error)) (answer T, _ error) {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %#v", c.generation.Load(), keyParts))
	key := string(sum[:])
	c.mu.Lock()
	query := c.join(key)
	c.mu.Unlock()
	if query == nil {
		inTurn, endTurn, err := c.limiter.awaitTurn(ctx)
		if err != nil {
			return answer, err
		}
		query = c.joinOrStart(inTurn, key, load, endTurn)
	}
	defer c.leave(key, query)
	select {
	case <-query.done:
		return query.value, query.err
	case <-ctx.Done():
		return answer, ctx.Err()
	}
}

// join returns the key's cached or running query, or nil. The caller must hold mu.
func (c *queryCache[T]) join(key string) *sharedQuery[T] {
	query, cached := c.entries.Get(key)
	if !cached || time.Since(query.started) >= c.ttl {
		query = c.running[key]
	}
	if query != nil {
		query.waiters++
	}
	return query
}

func (c *queryCache[T]) joinOrStart(ctx context.Context, key string, load func(context.Context) (T, error), endTurn func()) *sharedQuery[T] {
	c.mu.Lock()
	defer c.mu.Unlock()
	if query := c.join(key); query != nil {
		endTurn()
		return query
	}
	// Other callers may join the query, so this one must not be able to cancel it alone.
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx)) //nolint:gosec // stop calls it
	query := &sharedQuery[T]{started: time.Now(), cancel: cancel, waiters: 1, done: make(chan struct{})}
	c.running[key] = query
	go func() {
		defer close(query.done)
		defer endTurn()
		query.err = panics.Recover(func() (err error) {
			query.value, err = load(ctx)
			return err
		})
		c.mu.Lock()
		defer c.mu.Unlock()
		if query.err == nil && (c.keep == nil || c.keep(query.value)) {
			c.entries.Add(key, query)
		}
		c.stop(key, query)
	}()
	return query
}

func (c *queryCache[T]) leave(key string, query *sharedQuery[T]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if query.waiters--; query.waiters == 0 {
		c.stop(key, query)
	}
}

// stop cancels a query if it is still running. The caller must hold mu.
func (c *queryCache[T]) stop(key string, query *sharedQuery[T]) {
	if c.running[key] == query {
		delete(c.running, key)
		query.cancel()
		query.cancel = nil // a cached answer must not keep its caller's context
	}
}
