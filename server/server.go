// Package server is Fitledger's edge: the gRPC handlers, the REST gateway in front of them, and the
// checks that every call passes on its way in. It holds no SQL and no rules of the domain.
package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/test/bufconn"
)

const (
	maxRequestBytes = 4 << 20
	maxHeaderBytes  = 64 << 10
	headerTimeout   = 10 * time.Second
	idleTimeout     = 2 * time.Minute
	drainTimeout    = 10 * time.Second
	maxStreams      = 1000 // on one gRPC connection
	streamWorkers   = 64   // goroutines that are reused, with stacks already grown; more start when all are busy
	windowBytes     = 512 << 10
	pipeBytes       = 256 << 10
)

// A Server holds its ports from [New] until [Server.Serve] returns.
type Server struct {
	listeners
	guard  *guard
	grpc   *grpc.Server
	http   *http.Server
	scrape *http.Server
	// The gateway is a client of the gRPC server, over pipe, so REST passes the same interceptors.
	pipe    *bufconn.Listener
	gateway *grpc.ClientConn
}

// New opens the ports. The caller must then call [Server.Serve], if only with a cancelled context.
func New(ctx context.Context, opts Options, backends Backends) (*Server, error) {
	return newServer(ctx, opts, services(backends), uploads, access)
}

func newServer(ctx context.Context, opts Options, services []service, uploads []uploadRoute, access accessTable) (*Server, error) {
	opts = opts.withDefaults()
	guard, err := newGuard(opts, access)
	if err != nil {
		return nil, err
	}
	s := &Server{guard: guard, pipe: bufconn.Listen(pipeBytes)}
	if s.listeners, err = openListeners(ctx, opts); err != nil {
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
	s.http = newHTTPServer(opts, httpRoutes(opts, guard, rest))
	s.scrape = newHTTPServer(opts, scrapeRoutes(opts))

	s.grpc = grpc.NewServer(
		grpc.UnaryInterceptor(guard.unary),
		grpc.StreamInterceptor(guard.stream),
		grpc.MaxRecvMsgSize(maxRequestBytes),
		grpc.MaxHeaderListSize(2*maxHeaderBytes), // the gateway forwards a token under two names
		grpc.MaxConcurrentStreams(maxStreams),
		grpc.ConnectionTimeout(headerTimeout),
		grpc.KeepaliveParams(keepalive.ServerParameters{
			MaxConnectionIdle: idleTimeout, Time: idleTimeout,
			// The guard's deadline cannot interrupt a handler that is waiting on a stalled client.
			MaxConnectionAge: maxCallTime, MaxConnectionAgeGrace: maxCallTime,
		}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 10 * time.Second, PermitWithoutStream: true}),
		grpc.WaitForHandlers(true),
		grpc.NumStreamWorkers(streamWorkers),
		// Fixed windows spare each small call the pings by which gRPC would size them.
		grpc.StaticStreamWindowSize(windowBytes),
		grpc.StaticConnWindowSize(2*windowBytes),
	)
	for _, service := range services {
		s.grpc.RegisterService(service.desc, service.handler)
	}
	healthpb.RegisterHealthServer(s.grpc, healthService{opts: opts, server: s.grpc})
	reflection.Register(s.grpc)
	return s, nil
}

func newHTTPServer(opts Options, handler http.Handler) *http.Server {
	return &http.Server{
		Handler:           handler,
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       bodyTimeout,
		WriteTimeout:      maxCallTime + time.Minute,
		IdleTimeout:       idleTimeout,
		ErrorLog:          slog.NewLogLogger(opts.logger.Handler(), slog.LevelWarn),
	}
}

// GRPCAddr is the host:port that serves gRPC.
func (s *Server) GRPCAddr() string { return s.grpcPort.Addr().String() }

// HTTPAddr is the host:port that serves REST and the web app.
func (s *Server) HTTPAddr() string { return s.httpPort.Addr().String() }

// Serve serves until ctx ends or a port fails. It then refuses new calls, gives those in progress ten
// seconds, cancels the rest, and returns once no handler is running.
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
	if s.scrapePort != nil {
		serve(s.scrape.Serve, s.scrapePort)
	}
	<-ctx.Done()
	s.drain(context.WithoutCancel(ctx))
	return group.Wait()
}

// drain stops HTTP before gRPC, on which its calls depend.
func (s *Server) drain(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, drainTimeout)
	var force sync.WaitGroup
	force.Go(func() {
		<-ctx.Done()
		_ = s.http.Close()
		_ = s.scrape.Close()
		s.grpc.Stop()
	})
	_ = s.http.Shutdown(ctx) // past the deadline, force takes over
	_ = s.gateway.Close()
	s.grpc.GracefulStop()
	cancel()
	force.Wait()
}
