package server

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// withClientAddress replaces the address of a trusted proxy with that of its client, for the rate limits and the throttle.
func withClientAddress(proxies []netip.Prefix, next http.Handler) http.Handler {
	if len(proxies) == 0 {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if peer, err := netip.ParseAddrPort(r.RemoteAddr); err == nil {
			r = r.WithContext(r.Context())
			r.RemoteAddr = netip.AddrPortFrom(forwardedClient(proxies, peer.Addr(), r.Header.Values(forwardedFor)), peer.Port()).String()
		}
		next.ServeHTTP(w, r)
	})
}

// forwardedClient reads X-Forwarded-For from its end, for as long as a trusted proxy wrote the entry. A client can invent
// the entries before that.
func forwardedClient(proxies []netip.Prefix, client netip.Addr, headers []string) netip.Addr {
	for _, hop := range slices.Backward(strings.Split(strings.Join(headers, ","), ",")) {
		earlier := parseAddress(strings.TrimSpace(hop))
		if !earlier.IsValid() || !slices.ContainsFunc(proxies, func(proxy netip.Prefix) bool { return proxy.Contains(client.Unmap()) }) {
			break
		}
		client = earlier
	}
	return client
}
