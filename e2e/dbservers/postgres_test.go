package dbservers_test

import (
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func TestPostgres(t *testing.T) {
	t.Parallel()
	postgres := startServer(t, testenv.StartPostgres)
	inEncoding := func(t *testing.T, name, encoding string) string {
		execute(t, postgres.ServerDSN, "CREATE DATABASE "+name+" ENCODING '"+encoding+"' LOCALE_PROVIDER libc LOCALE 'C' TEMPLATE template0")
		return changeDSN(t, postgres.ServerDSN, func(dsn *url.URL) { dsn.Path = "/" + name })
	}

	t.Run("the documented grants are enough", func(t *testing.T) {
		execute(t, postgres.ServerDSN, documentedSetUp(t, "PostgreSQL", "granted")...)
		dsn := documentedDSN(t, postgres, "granted")
		useEverything(t, inOneDatabase(t, dsn), dsn)
	})

	t.Run("writes go on after a switchover", func(t *testing.T) {
		dsn := inEncoding(t, "switched", "UTF8")
		testSwitchover(t, dsn, func(on bool) {
			execute(t, postgres.ServerDSN, fmt.Sprint("ALTER DATABASE switched SET default_transaction_read_only = ", on))
		})
	})

	t.Run("connections have a lifetime", func(t *testing.T) {
		testConnectionLifetime(t, postgres.NewDatabase(t), `SELECT pid FROM pg_stat_activity
			WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid() ORDER BY query_start DESC LIMIT 1`)
	})

	t.Run("SQL_ASCII holds long Chinese names", func(t *testing.T) {
		s := apptest.Start(t, inOneDatabase(t, inEncoding(t, "ascii", "SQL_ASCII")))
		row := apptest.Boy(1)
		row.Name, row.Class = strings.Repeat("张", 100), strings.Repeat("班", 34)
		s.Import(t, s.Campaign(t, "2025-10-15"), s.School(t, "S1", "North"), row)
		assert.Contains(t, s.MustRun(t, "student", "list"), row.Name)
		s.MustRun(t, "reconcile", "--all")
	})

	t.Run("an upgrade widens the columns of SQL_ASCII", func(t *testing.T) {
		dsn := inEncoding(t, "upgraded", "SQL_ASCII")
		released, err := os.ReadFile("../upgrade/testdata/format1/postgres/catalog.sql")
		require.NoError(t, err)
		execute(t, dsn, string(released))
		_, err = openCatalog(t, dsn).AddSchool(t.Context(), fitness.School{Code: "NEW", Name: strings.Repeat("校", 100)})
		require.NoError(t, err)
	})

	t.Run("a new database in another encoding is refused", func(t *testing.T) {
		_, err := store.OpenCatalog(t.Context(), inEncoding(t, "chinese", "EUC_CN"))
		require.ErrorContains(t, err, "the catalog has the encoding EUC_CN; create it with `CREATE DATABASE name ENCODING 'UTF8'")
	})

	for name, limit := range map[string]string{"lock_timeout": "10ms", "statement_timeout": "100ms"} {
		t.Run(name+" is no internal error", func(t *testing.T) {
			dsn := inEncoding(t, name, "UTF8")
			catalog := openCatalog(t, dsn)
			// The limit must not cut the opening short on a slow machine, so only later connections get it.
			execute(t, postgres.ServerDSN, "ALTER DATABASE "+name+" SET "+name+" = '"+limit+"'",
				"SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = '"+name+"'")
			require.Eventually(t, func() bool { return catalog.Ping(t.Context()) == nil }, time.Minute, 10*time.Millisecond)

			locker, err := apptest.Open(t, dsn).BeginTx(t.Context(), nil)
			require.NoError(t, err)
			_, err = locker.ExecContext(t.Context(), "SET LOCAL "+name+" = 0; LOCK TABLE leases, report_states, students")
			require.NoError(t, err)
			_, statementErr := catalog.LeaseHolder(t.Context(), "relay")
			transactionErr := catalog.CountReportChanges(t.Context(), map[fitness.CampaignID]int64{1: 1})
			for _, err := range []error{statementErr, transactionErr, catalog.CheckWrite(t.Context())} {
				assert.True(t, apperr.IsKind(err, apperr.Unavailable), err)
			}
			require.NoError(t, locker.Rollback())
		})
	}

	t.Run("a user without connections or rights is no internal error", func(t *testing.T) {
		execute(t, postgres.ServerDSN, documentedSetUp(t, "PostgreSQL", "limited")...)
		dsn := documentedDSN(t, postgres, "limited")
		catalog := openCatalog(t, dsn)
		execute(t, dsn, "REVOKE DELETE ON students FROM limited")
		assert.ErrorContains(t, catalog.CheckWrite(t.Context()), "the catalog denies Fitledger access")

		execute(t, postgres.ServerDSN, "ALTER USER limited CONNECTION LIMIT 0")
		_, err := store.OpenCatalog(t.Context(), dsn)
		assert.Equal(t, apperr.ReasonDatabaseDown, apperr.ReasonOf(err), err)
	})
}
