package ledger

import (
	"context"
	"sync"

	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/panics"
	"github.com/fitledger/fitledger/store"
)

const (
	// groupEdits is the most edits in a shared transaction. A larger write has its own.
	groupEdits = 64
	// groupsInFlight lets one group form and send while another waits for the disk.
	groupsInFlight = 2
)

// committer lets the small writes that reach a shard together share one
// transaction, and so one flush of its log. It never waits for a group to fill.
type committer struct {
	mu      sync.Mutex
	queue   []queued
	running int
}

type queued struct {
	*part
	abandoned func() error
	done      chan<- error
}

func (l *Ledger) committer(shard *store.Shard) *committer {
	c, ok := l.committers.Load(shard)
	if !ok {
		c, _ = l.committers.LoadOrStore(shard, &committer{})
	}
	return c.(*committer)
}

// commit returns once the part's transaction has ended, or ctx has.
func (c *committer) commit(ctx context.Context, p *part) error {
	if len(p.edits) > groupEdits {
		return apperr.First(transact(ctx, []*part{p}), p.refusal)
	}
	done := make(chan error, 1)
	c.mu.Lock()
	c.queue = append(c.queue, queued{p, ctx.Err, done})
	if c.running < groupsInFlight {
		c.running++
		go c.drain(context.WithoutCancel(ctx)) // one caller giving up must not undo the others
	}
	c.mu.Unlock()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *committer) drain(ctx context.Context) {
	for group := c.next(); group != nil; group = c.next() {
		commitGroup(ctx, group)
	}
}

// next takes a group from the queue. When there is none, the caller stops running.
func (c *committer) next() (group []queued) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for edits := 0; len(c.queue) > 0 && edits+len(c.queue[0].edits) <= groupEdits; c.queue = c.queue[1:] {
		if c.queue[0].abandoned() == nil {
			group, edits = append(group, c.queue[0]), edits+len(c.queue[0].edits)
		}
	}
	if len(c.queue) == 0 {
		c.queue = nil
	}
	if group == nil {
		c.running--
	}
	return group
}

func commitGroup(ctx context.Context, group []queued) {
	parts := make([]*part, len(group))
	for i := range group {
		parts[i] = group[i].part
	}
	err := transact(ctx, parts)
	for i, q := range group {
		if err != nil && len(group) > 1 && !apperr.IsKind(err, apperr.Unavailable) {
			commitGroup(ctx, group[i:i+1]) // nothing committed, and one damaged row must fail only its own write
		} else {
			q.done <- apperr.First(err, q.refusal)
		}
	}
}

func transact(ctx context.Context, parts []*part) error {
	var keys []store.WriteKey
	for _, p := range parts {
		for _, edit := range p.edits {
			keys = append(keys, p.key(edit))
		}
	}
	// A group runs on a goroutine of its own, where no call's recovery would catch a panic.
	return panics.Recover(func() error {
		return parts[0].shard.Write(ctx, keys, func(locked *store.Locked) store.Changes { return decide(locked, parts) })
	})
}
