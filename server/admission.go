package server

import (
	"context"
	"io"
	"net"
	"net/http"

	"google.golang.org/grpc/peer"
	"google.golang.org/protobuf/proto"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/listen"
)

const (
	// maxHealthCheckBytes is room for the name of a service.
	maxHealthCheckBytes = 1 << 10
	// restDownloadBytes is about what the gateway buffers of a download, also after the RPC has ended.
	restDownloadBytes = 2 * listen.WindowBytes
	// jsonExpansion is about how many times its protobuf size a response takes, as a message and as JSON.
	jsonExpansion = 4
)

// directPeer returns the address of a gRPC client, or nil for a call from the gateway.
func directPeer(ctx context.Context) net.Addr {
	if from, ok := peer.FromContext(ctx); ok && from.Addr.Network() == "tcp" {
		return from.Addr
	}
	return nil
}

// admit takes what an RPC holds while it runs, and returns the size of its largest request. A REST call and its bytes are
// counted by admitREST instead, because they outlast the RPC.
func (in *interceptor) admit(ctx context.Context, method string, kind callKind, caller auth.Principal, held *claim) (maxBytes int, err error) {
	p, direct := in.pools, directPeer(ctx) != nil
	if in.access[method] != public {
		held.who = holderOf(caller)
		if direct {
			held.countBytes(p.bytes)
			held.lists, err = p.lists, held.take(p.calls)
		}
		if err == nil && kind == streamingCall {
			if err = held.take(p.streams); err == nil && isDownload(method) {
				err = held.take(p.downloads)
			}
		}
		return maxRequestBytes, err
	}
	address := clientAddress(ctx)
	held.who = anonymousAt(address)
	switch {
	case kind == streamingCall:
		held.countBytes(p.anonymousBytes)
		return maxPublicBytes, held.take(p.publicStreams)
	case !in.access.isPublicAPI(method):
		held.holdUnsent = func(int) func() { return p.healthChecks.overdraw(anonymousAt(address), 1) }
		return maxHealthCheckBytes, held.take(p.healthChecks)
	case direct:
		held.countBytes(p.anonymousBytes)
		err = held.take(p.anonymousCalls)
	}
	return maxPublicBytes, apperr.First(err, in.limitPublicCall(address))
}

type (
	claimKey struct{}
	peerKey  struct{}
)

// withPeer is http.Server's ConnContext.
func withPeer(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, peerKey{}, conn.RemoteAddr())
}

// admitHTTP2 lets an address hold no more requests over HTTP/2 than its connections could over HTTP/1. It covers every route,
// and refusals too, because a client can leave any response unread. For that reason it resets a request that is over the limit.
func (in *interceptor) admitHTTP2(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ProtoMajor != 2 {
			next.ServeHTTP(w, r)
			return
		}
		held := claim{who: anonymousAt(addressKey(r.RemoteAddr))}
		defer held.release()
		if held.take(in.pools.http2Requests) != nil {
			panic(http.ErrAbortHandler)
		}
		next.ServeHTTP(w, r)
		_ = http.NewResponseController(w).Flush() // otherwise the end of the response would wait for the client uncounted
	})
}

// admitREST counts a REST call until its response is written, and lets only a known caller send a large body. The RPC behind
// the route still decides whether the call is allowed.
func (in *interceptor) admitREST(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		held := &claim{who: anonymousAt(addressKey(r.RemoteAddr)), memory: in.pools.anonymousBytes}
		defer held.release()
		r = r.WithContext(context.WithValue(r.Context(), claimKey{}, held))
		calls := in.pools.anonymousCalls
		if caller, err := in.restCaller(r); err != nil {
			r.Body = &anonymousBody{ReadCloser: r.Body, refusal: err}
		} else {
			held.who, held.memory, calls = holderOf(caller), in.pools.bytes, in.pools.calls
			held.lists = in.pools.lists
			from, _ := r.Context().Value(peerKey{}).(net.Addr)
			defer in.pools.connections.Use(from)()
		}
		if err := held.take(calls); err != nil {
			writeError(w, err)
			return
		}
		next.ServeHTTP(turnWriter{w, held}, r)
	})
}

// restCaller authenticates a request before its body is read. A small request with a token that this server has not seen
// counts as anonymous, so that a wrong token is looked up and counted only once, by the RPC.
func (in *interceptor) restCaller(r *http.Request) (auth.Principal, error) {
	authorization := r.Header.Values("Authorization")
	token, isSmall := bearerToken(authorization), r.ContentLength >= 0 && r.ContentLength <= maxPublicBytes
	if token == "" || isSmall && !in.opts.Authenticator.WasValid(token) {
		return auth.Principal{}, errNoToken
	}
	return in.authenticate(r.Context(), func() string { return addressKey(r.RemoteAddr) }, authorization)
}

// An anonymousBody fails after maxPublicBytes, with the reason why its sender is unknown.
type anonymousBody struct {
	io.ReadCloser
	refusal error
	read    int
}

func (b *anonymousBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p[:min(len(p), maxPublicBytes+1-b.read)])
	if b.read += n; b.read > maxPublicBytes {
		return n, b.refusal
	}
	return n, err
}

// restClaim returns the claim that admitREST made for a request.
func restClaim(ctx context.Context) *claim {
	if held, ok := ctx.Value(claimKey{}).(*claim); ok {
		return held
	}
	return &claim{}
}

// claimResponse counts the response to a GET, which stays in memory until the client reads it. Other responses are never
// refused, because their calls have changed something.
func claimResponse(ctx context.Context, response any) error {
	input, _ := ctx.Value(restInputKey{}).(restInput)
	message, ok := response.(proto.Message)
	if !ok || !input.isGet {
		return nil
	}
	return restClaim(ctx).takeBytes(min(jsonExpansion*proto.Size(message), maxRequestBytes))
}
