//go:build unix

package testenv

import (
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) { Main(m) }

func open(t *testing.T, dsn string) *sql.DB {
	t.Helper()
	db, err := Open(dsn)
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

func TestEachDatabaseIsPrivate(t *testing.T) {
	t.Parallel()
	check := func(t *testing.T, first, second, create string) {
		t.Helper()
		for _, dsn := range []string{first, second} {
			db := open(t, dsn)
			_, err := db.ExecContext(t.Context(), create)
			require.NoError(t, err)
			_, err = db.ExecContext(t.Context(), create)
			require.Error(t, err, "the first statement must have created the table")
		}
	}
	ForEachEngine(t, func(t *testing.T, engine Engine) {
		check(t, engine.NewDatabase(t), engine.NewDatabase(t), "CREATE TABLE t (n INT)")
	})
	check(t, ClickHouse(t), ClickHouse(t), "CREATE TABLE t (n INT) ENGINE = Memory")
}

func TestDurableServerKeepsCommitsAfterAKill(t *testing.T) {
	t.Parallel()
	starters := map[string]func(context.Context, ServerOptions) (*Server, error){
		"mysql": StartMySQL, "postgres": StartPostgres,
	}
	// A plain `go test` must not install a server, so this tests only the engines that the environment names.
	for _, engine := range Engines(t)[1:] {
		t.Run(engine.Name, func(t *testing.T) {
			t.Parallel()
			server, err := starters[engine.Name](t.Context(), ServerOptions{Durable: true})
			require.NoError(t, err)
			t.Cleanup(func() {
				assert.NoError(t, server.Stop())
				assert.NoDirExists(t, server.dir)
			})
			dsn := server.NewDatabase(t)
			_, err = open(t, dsn).ExecContext(t.Context(), "CREATE TABLE t AS SELECT 231 AS n")
			require.NoError(t, err)

			server.Kill()
			require.Error(t, server.Ping(t.Context()))
			require.NoError(t, server.Restart(t.Context()))

			var n int
			require.NoError(t, open(t, dsn).QueryRowContext(t.Context(), "SELECT n FROM t").Scan(&n))
			require.Equal(t, 231, n)
		})
	}
}

func TestMariaDBIsNotMistakenForMySQL(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	findWith := func(version string) error {
		script := "#!/bin/sh\necho 'mysqld  Ver " + version + "'\n"
		require.NoError(t, os.WriteFile(filepath.Join(bin, "mysqld"), []byte(script), 0o700))
		_, err := mysqlProgram.find(t.Context(), nil)
		return err
	}
	require.NoError(t, findWith("8.4.3 for Linux on x86_64 (conda-forge)"))
	require.ErrorContains(t, findWith("10.11.6-MariaDB-0+deb12u1 for debian-linux-gnu"), "install micromamba")
	require.ErrorContains(t, findWith("8.0.39 for Linux on x86_64"), "MySQL 8.4")
}
