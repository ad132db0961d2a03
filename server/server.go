// Package server serves Fitledger's API. It has the gRPC handlers, the REST gateway in front of them, and the
// interceptor that authorizes every call. A handler only translates between messages and a service: the package has no
// SQL and no domain rules.
package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/test/bufconn"

	"github.com/fitledger/fitledger/internal/platform/listen"
)

const (
	maxRequestBytes = 4 << 20
	maxHeaderBytes  = 64 << 10
	headerTimeout   = 10 * time.Second
	idleTimeout     = 2 * time.Minute
	shutdownTimeout = 10 * time.Second
	pipeBytes       = 256 << 10
)

// A Server keeps its ports open from [New] until [Server.Serve] returns.
type Server struct {
	listeners
	interceptor *interceptor
	grpc        *grpc.Server
	http        *http.Server
	metrics     *http.Server
	// The gateway calls the gRPC server over an in-memory pipe, so REST calls pass through the same interceptor.
	pipe    *bufconn.Listener
	gateway *grpc.ClientConn
}

// New opens the ports. The caller must then call [Server.Serve], which closes them. To close them at once, pass Serve a
// cancelled context.
func New(ctx context.Context, opts Options, backends Backends) (s *Server, err error) {
	backends.httpPort = func() int { return int(netip.MustParseAddrPort(s.HTTPAddr()).Port()) }
	opts.browser = browser{newSessionService(backends)}
	return newServer(ctx, opts, services(backends), uploads, access, auditReads(backends.Audit.Recorder))
}

// newServer runs inner around each unary handler, once the call is authorized.
func newServer(
	ctx context.Context, opts Options, services []service, uploads []uploadRoute, access accessTable, inner ...grpc.UnaryServerInterceptor,
) (*Server, error) {
	opts = opts.withDefaults()
	interceptor, err := newInterceptor(opts, access)
	if err != nil {
		return nil, err
	}
	s := &Server{interceptor: interceptor, pipe: bufconn.Listen(pipeBytes)}
	if s.listeners, err = openListeners(ctx, opts, interceptor.pools.connections); err != nil {
		return nil, err
	}
	if s.gateway, err = dialGateway(s.pipe); err != nil {
		s.closePorts()
		return nil, err
	}
	rest, err := newGateway(ctx, s.gateway, services, uploads)
	if err != nil {
		s.closePorts()
		return nil, errors.Join(err, s.gateway.Close())
	}
	s.http = newHTTPServer(opts, withClientAddress(opts.TrustedProxies, interceptor.admitHTTP2(httpRoutes(opts, interceptor, rest))))
	s.metrics = newHTTPServer(opts, metricsRoutes(opts))

	s.grpc = grpc.NewServer(append(listen.GRPCTuning(),
		grpc.InTapHandle(makeInterruptible),
		grpc.ChainUnaryInterceptor(inner...),
		grpc.StreamInterceptor(interceptor.stream),
		grpc.ForceServerCodecV2(wireCodec),
		grpc.MaxHeaderListSize(2*maxHeaderBytes), // the gateway forwards a token under two names
		// A client queues calls beyond this number. The gateway's one connection must never reach it, so it has room for all
		// the calls that are admitted with a token, and as many without.
		grpc.MaxConcurrentStreams(uint32(min(2*opts.Limits.Calls.Total, math.MaxInt32))),
		grpc.ConnectionTimeout(headerTimeout),
		grpc.KeepaliveParams(keepalive.ServerParameters{
			MaxConnectionIdle: idleTimeout, Time: idleTimeout,
			// Only closing its connection frees a response that a client never reads.
			MaxConnectionAge: maxCallTimeout, MaxConnectionAgeGrace: maxCallTimeout,
		}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 10 * time.Second, PermitWithoutStream: true}),
		grpc.WaitForHandlers(true),
	)...)
	for _, service := range services {
		s.grpc.RegisterService(interceptor.interceptUnary(service.desc), service.handler)
	}
	s.grpc.RegisterService(interceptor.interceptUnary(&healthpb.Health_ServiceDesc), healthService{opts: opts, server: s.grpc})
	reflection.Register(s.grpc)
	return s, nil
}

func newHTTPServer(opts Options, handler http.Handler) *http.Server {
	return &http.Server{
		Handler:           withStallTimeout(opts.Limits.StallTimeout, handler),
		ConnContext:       withPeer,
		HTTP2:             &http.HTTP2Config{WriteByteTimeout: opts.Limits.StallTimeout},
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       max(opts.Limits.StallTimeout, headerTimeout), // for a body that no handler reads
		WriteTimeout:      maxCallTimeout + time.Minute,
		IdleTimeout:       idleTimeout,
		ErrorLog:          slog.NewLogLogger(opts.logger.Handler(), slog.LevelWarn),
	}
}

// GRPCAddr is the host:port that serves gRPC.
func (s *Server) GRPCAddr() string { return s.grpcPort.Addr().String() }

// HTTPAddr is the host:port that serves REST and the web app.
func (s *Server) HTTPAddr() string { return s.httpPort.Addr().String() }

// Serve serves until ctx ends or a port fails. It then refuses new calls, waits up to ten seconds for running calls,
// and cancels any that remain. It returns when no handler is running.
func (s *Server) Serve(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	serve := func(serve func(net.Listener) error, listener net.Listener) {
		group.Go(func() error {
			err := serve(listener)
			if err == nil || errors.Is(err, http.ErrServerClosed) || errors.Is(err, grpc.ErrServerStopped) {
				return nil
			}
			return fmt.Errorf("serve %s: %w", listener.Addr(), err)
		})
	}
	serve(s.grpc.Serve, s.grpcPort)
	serve(s.grpc.Serve, s.pipe)
	serve(s.http.Serve, s.httpPort)
	if s.metricsPort != nil {
		serve(s.metrics.Serve, s.metricsPort)
	}
	<-ctx.Done()
	s.shutDown(context.WithoutCancel(ctx))
	return group.Wait()
}

// shutDown stops HTTP before gRPC, because REST calls need the gRPC server to finish.
func (s *Server) shutDown(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, shutdownTimeout)
	var forceStop sync.WaitGroup
	forceStop.Go(func() {
		<-ctx.Done()
		_ = s.http.Close()
		_ = s.metrics.Close()
		s.grpc.Stop()
	})
	_ = s.http.Shutdown(ctx) // at the deadline, the goroutine above closes everything
	_ = s.gateway.Close()
	s.grpc.GracefulStop()
	cancel()
	forceStop.Wait()
}
