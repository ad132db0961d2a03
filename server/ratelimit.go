package server

import (
	"context"
	"net/netip"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"
	"google.golang.org/grpc/metadata"

	"github.com/fitledger/fitledger/internal/platform/listen"
)

// trackedKeys limits a rateLimiter's memory. The least recently used key is evicted first.
const trackedKeys = 100_000

// rateLimiter allows each key perSecond calls a second, with bursts of twice as many. 0 means no limit.
type rateLimiter struct {
	perSecond int
	byKey     *lru.Cache[string, *rate.Limiter]
}

func newRateLimiter(perSecond int) *rateLimiter {
	byKey, _ := lru.New[string, *rate.Limiter](trackedKeys) // only a size below 1 fails
	return &rateLimiter{perSecond, byKey}
}

// allow counts a call, and reports whether it is within the limit.
func (l *rateLimiter) allow(key string) bool {
	if l.perSecond <= 0 {
		return true
	}
	limiter, ok := l.byKey.Get(key)
	if !ok {
		limiter = rate.NewLimiter(rate.Limit(l.perSecond), 2*l.perSecond)
		if earlier, raced, _ := l.byKey.PeekOrAdd(key, limiter); raced {
			limiter = earlier
		}
	}
	return limiter.Allow()
}

// exhausted reports whether the next call would exceed the limit. It does not count a call.
func (l *rateLimiter) exhausted(key string) bool {
	limiter, ok := l.byKey.Get(key)
	return ok && limiter.Tokens() < 1
}

// forwardedFor is the metadata key to which the gateway appends its client's address. Earlier entries come from the
// client, and cannot be trusted.
const forwardedFor = "x-forwarded-for"

func clientAddress(ctx context.Context) string {
	if from := directPeer(ctx); from != nil {
		return addressKey(from.String())
	}
	hops := strings.Join(metadata.ValueFromIncomingContext(ctx, forwardedFor), ",")
	return addressKey(strings.TrimSpace(hops[strings.LastIndexByte(hops, ',')+1:]))
}

// addressKey returns the key by which an address is limited. The address may have a port.
func addressKey(text string) string { return listen.AddressKey(parseAddress(text)) }

// parseAddress reads an address that may have a port. It returns the zero address for any other text.
func parseAddress(text string) netip.Addr {
	address, err := netip.ParseAddr(text)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		address = withPort.Addr()
	}
	return address.Unmap()
}
