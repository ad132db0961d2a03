package sessions

import (
	"hash/crc32"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/fitledger/fitledger/internal/access/auth"
)

const cacheSize = 50_000

// verified is what was found when a session was last read from the catalog.
type verified struct {
	owner string
	// principal has only its expiry if the session has a tokenReference.
	principal      auth.Principal
	tokenReference string
	at             time.Time
	// generation is the cache's generation from before the read.
	generation uint64
}

// A cache keeps verified sessions by the hash of their token.
//
// It drops an owner's sessions by generation and not by key, so that a read that races a change cannot put the old state
// back. Owners share a fixed number of slots, and a collision costs only another read.
type cache struct {
	*lru.Cache[string, verified]
	generation  atomic.Uint64
	forgottenAt [1024]atomic.Uint64
}

func newCache() *cache {
	entries, _ := lru.New[string, verified](cacheSize) // only a size below 1 fails
	return &cache{Cache: entries}
}

func (c *cache) slot(owner string) *atomic.Uint64 {
	return &c.forgottenAt[crc32.ChecksumIEEE([]byte(owner))%uint32(len(c.forgottenAt))]
}

func (c *cache) forget(owner string) {
	slot, next := c.slot(owner), c.generation.Add(1)
	for last := slot.Load(); last < next && !slot.CompareAndSwap(last, next); {
		last = slot.Load()
	}
}

// fresh returns a session if it was verified after a time, and its owner has not been forgotten since.
func (c *cache) fresh(hash string, after time.Time) (verified, bool) {
	v, ok := c.Get(hash)
	return v, ok && v.at.After(after) && v.generation >= c.slot(v.owner).Load()
}
