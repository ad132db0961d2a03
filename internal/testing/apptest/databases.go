package apptest

import (
	"database/sql"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// Open connects to one of the server's databases behind its back.
func Open(tb testing.TB, dsn string) *sql.DB {
	tb.Helper()
	db, err := testenv.Open(dsn)
	require.NoError(tb, err)
	tb.Cleanup(func() { _ = db.Close() })
	return db
}

// StopMerges keeps every version of a scorecard in ClickHouse, so that a report must pick the latest itself.
func (s *Server) StopMerges(tb testing.TB) {
	tb.Helper()
	require.NoError(tb, s.Analytics.Ping(tb.Context()))
	_, err := Open(tb, s.Config.ClickHouse.DSN).ExecContext(tb.Context(), "SYSTEM STOP MERGES scorecards")
	require.NoError(tb, err)
}
