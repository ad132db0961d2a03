//go:build unix

package proctest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/app/config"
)

// Start is [Launch] for a test. The server ends with the test, and its log is shown if that failed.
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

// StartProxy is [NewProxy] for a test. Start it before the server that uses it, so that it ends later.
func StartProxy(tb testing.TB, dsn string) *Proxy {
	tb.Helper()
	p, err := NewProxy(tb.Context(), dsn)
	require.NoError(tb, err)
	tb.Cleanup(p.Close)
	return p
}
