package testenv

import (
	"database/sql"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// KeepRenewing acts as a live server that holds leases of the given duration. It sets a time column of the rows that match a
// condition, and keeps it in the future until the test ends or the column is changed. One distant time would not do, because
// servers take it for the work of a fast clock.
func KeepRenewing(tb testing.TB, db *sql.DB, table, column, condition string, lease time.Duration) {
	tb.Helper()
	renew := func() error {
		until := time.Now().Add(lease * 19 / 10).UnixMicro()
		_, err := db.ExecContext(tb.Context(), fmt.Sprintf("UPDATE %s SET %s = %d WHERE %s", table, column, until, condition))
		if err == nil {
			condition = fmt.Sprintf("%s = %d", column, until)
		}
		return err
	}
	require.NoError(tb, renew())
	stopped := make(chan struct{})
	tb.Cleanup(func() { <-stopped })
	go func() {
		defer close(stopped)
		for ticks := time.Tick(lease / 10); ; {
			select {
			case <-ticks:
				_ = renew() // a migration may have the table locked, and the next tick tries again
			case <-tb.Context().Done():
				return
			}
		}
	}()
}
