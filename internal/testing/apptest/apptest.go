// Package apptest runs a whole server inside the test's own process, on real databases.
package apptest

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/app"
	"github.com/fitledger/fitledger/internal/app/cli"
	"github.com/fitledger/fitledger/internal/app/client"
	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// Config returns the settings of a new deployment on free ports. On SQLite the deployment uses the default files. On
// another engine it has a catalog and two shards, and the shards' databases also store the views.
func Config(tb testing.TB, engine testenv.Engine) config.Config {
	tb.Helper()
	cfg := config.Default()
	cfg.Data, cfg.HTTP, cfg.GRPC = tb.TempDir(), "127.0.0.1:0", "127.0.0.1:0"
	cfg.AdminToken, cfg.RateLimit = "test-admin-token", 0
	cfg.ClickHouse.DSN = testenv.ClickHouse(tb)
	if engine.Name != testenv.SQLite.Name {
		cfg.Catalog = engine.NewDatabase(tb)
		for i := range 2 {
			cfg.Shards = append(cfg.Shards, config.Database{Name: fmt.Sprintf("s%d", i+1), DSN: engine.NewDatabase(tb)})
		}
	}
	return cfg
}

// Server is a running server.
type Server struct {
	*app.App
	// Admin is a connection that sends the admin token.
	Admin *grpc.ClientConn
	// Stop shuts the server down gracefully and waits for it. It is also called when the test ends.
	Stop func()
}

// New starts a new deployment on SQLite.
func New(tb testing.TB) *Server {
	tb.Helper()
	return Start(tb, Config(tb, testenv.SQLite))
}

// Start starts a server. It leaves out the named background workers, which are keys of [app.App.Workers].
func Start(tb testing.TB, cfg config.Config, disabledWorkers ...string) *Server {
	tb.Helper()
	ctx, cancel := context.WithCancel(context.WithoutCancel(tb.Context()))
	tb.Cleanup(cancel)
	a, err := app.Open(ctx, cfg, io.Discard)
	require.NoError(tb, err)
	for _, name := range disabledWorkers {
		require.Contains(tb, a.Workers, name)
		delete(a.Workers, name)
	}
	stopped := make(chan error, 1)
	go func() { stopped <- a.Run(ctx) }()
	s := &Server{App: a, Stop: sync.OnceFunc(func() {
		cancel()
		if err := <-stopped; err != nil {
			tb.Errorf("the server stopped with %v", err)
		}
	})}
	tb.Cleanup(s.Stop)
	s.Admin = s.Conn(tb, a.Config.AdminToken)
	return s
}

// Conn returns a connection that sends the token with every call. An empty token is not sent.
func (s *Server) Conn(tb testing.TB, token string) *grpc.ClientConn {
	tb.Helper()
	conn, err := client.Dial(client.Options{Server: s.Server.GRPCAddr(), Token: token})
	require.NoError(tb, err)
	tb.Cleanup(func() { _ = conn.Close() })
	return conn
}

// Token issues a token for the grant, and returns its secret.
func (s *Server) Token(tb testing.TB, spec auth.TokenSpec) string {
	tb.Helper()
	issued, err := s.Auth.Issue(tb.Context(), scope.System("test"), time.Hour, spec)
	require.NoError(tb, err)
	return issued[0].Secret
}

// REST sends a request with a JSON body, and returns the response's status code and body.
func (s *Server) REST(tb testing.TB, token, method, path, body string) (int, string) {
	tb.Helper()
	req, err := http.NewRequestWithContext(tb.Context(), method, "http://"+s.Server.HTTPAddr()+path, strings.NewReader(body))
	require.NoError(tb, err)
	req.Close = true
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	resp, err := http.DefaultClient.Do(req)
	require.NoError(tb, err)
	defer resp.Body.Close()
	responseBody, err := io.ReadAll(resp.Body)
	require.NoError(tb, err)
	return resp.StatusCode, string(responseBody)
}

// Command runs the fitledger command as a client of this server, with the given token.
func (s *Server) Command(tb testing.TB, token string, args ...string) (stdout, stderr string, exit int) {
	tb.Helper()
	variables := map[string]string{"FITLEDGER_SERVER": s.Server.GRPCAddr(), "FITLEDGER_TOKEN": token}
	var out, errOut bytes.Buffer
	exit = cli.Run(tb.Context(), args, cli.Environment{Stdout: &out, Stderr: &errOut, Getenv: func(name string) string { return variables[name] }})
	return out.String(), errOut.String(), exit
}

// MustRun runs the fitledger command as the admin, requires success, and returns its trimmed output.
func (s *Server) MustRun(tb testing.TB, args ...string) string {
	tb.Helper()
	stdout, stderr, exit := s.Command(tb, s.Config.AdminToken, args...)
	require.Zerof(tb, exit, "fitledger %s: %s", strings.Join(args, " "), stderr)
	return strings.TrimSpace(stdout)
}
