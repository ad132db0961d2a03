//go:build unix

package proctest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/app/config"
)

// Start is [Launch] for a test. It stops the server when the test ends, and shows the server's log if the test failed.
func Start(tb testing.TB, cfg config.Config, args ...string) *Server {
	tb.Helper()
	s, err := Launch(tb.Context(), cfg, args...)
	require.NoError(tb, err)
	tb.Cleanup(func() {
		if tb.Failed() {
			tb.Logf("the end of the log of the server at %s:\n%s", s.Config.GRPC, lastLines(s.Log()))
		}
		assert.NoError(tb, s.Close())
	})
	return s
}

// MustRun runs a command as the admin, requires success, and returns its trimmed output.
func (s *Server) MustRun(tb testing.TB, args ...string) string {
	tb.Helper()
	output, err := s.Command(tb.Context(), args...)
	require.NoError(tb, err)
	require.Zerof(tb, output.Exit, "fitledger %s:\n%s%s", strings.Join(args, " "), output.Stdout, output.Stderr)
	return strings.TrimSpace(output.Stdout)
}

// StartProxy starts a [Proxy] that closes when the test ends. Start it before the server that uses it, so that it
// closes after that server.
func StartProxy(tb testing.TB, dsn string) *Proxy {
	tb.Helper()
	p, err := newProxy(tb.Context(), dsn)
	require.NoError(tb, err)
	tb.Cleanup(p.stop)
	return p
}
