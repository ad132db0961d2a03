package apptest

import (
	"database/sql"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// Open connects directly to one of the server's databases, until the test ends.
func Open(tb testing.TB, dsn string) *sql.DB {
	tb.Helper()
	db, err := testenv.Open(dsn)
	require.NoError(tb, err)
	tb.Cleanup(func() { _ = db.Close() })
	return db
}

// StopMerges makes ClickHouse keep every revision of a scorecard, so that a report has to pick the latest one.
func (s *Server) StopMerges(tb testing.TB) {
	tb.Helper()
	require.NoError(tb, s.Analytics.Ping(tb.Context()))
	_, err := Open(tb, s.Config.ClickHouse.DSN).ExecContext(tb.Context(), "SYSTEM STOP MERGES scorecards")
	require.NoError(tb, err)
}
