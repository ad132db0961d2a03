package server

import (
	"context"
	"net/netip"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
)

// trackedKeys bounds a limiter's memory. The key that is dropped is the longest idle.
const trackedKeys = 100_000

// limiters give each key a number of calls a second, in bursts of twice that. 0 is no limit.
type limiters struct {
	perSecond int
	byKey     *lru.Cache[string, *rate.Limiter]
}

func newLimiters(perSecond int) *limiters {
	byKey, _ := lru.New[string, *rate.Limiter](trackedKeys) // only a size below 1 fails
	return &limiters{perSecond, byKey}
}

// allow counts a call, and reports whether it is within the limit.
func (l *limiters) allow(key string) bool {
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

// spent reports whether a call now would be beyond the limit, without counting one.
func (l *limiters) spent(key string) bool {
	limiter, ok := l.byKey.Get(key)
	return ok && limiter.Tokens() < 1
}

// forwardedFor is the metadata that the gateway ends with its client's address. What comes before is the client's claim.
const forwardedFor = "x-forwarded-for"

func addressOfCall(ctx context.Context) string {
	from, ok := peer.FromContext(ctx)
	if !ok {
		return ""
	}
	if from.Addr.Network() == "tcp" { // and so not the gateway's pipe
		return addressKey(from.Addr.String())
	}
	hops := strings.Join(metadata.ValueFromIncomingContext(ctx, forwardedFor), ",")
	return addressKey(strings.TrimSpace(hops[strings.LastIndexByte(hops, ',')+1:]))
}

// addressKey drops any port, and the half of an IPv6 address that its host chooses freely.
func addressKey(text string) string {
	address, err := netip.ParseAddr(text)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		address = withPort.Addr()
	}
	if address = address.Unmap(); address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}
