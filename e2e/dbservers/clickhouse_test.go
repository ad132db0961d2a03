package dbservers_test

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/platform/chembed"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// startClickHouse starts an engine with one more configuration file, and returns its DSN.
func startClickHouse(t *testing.T, file, text string) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, filepath.Dir(file)), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600))
	engine, err := chembed.Start(t.Context(), chembed.Options{Dir: dir})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, engine.Close()) })
	return engine.DSN()
}

func TestClickHousesDocumentedGrantsAreEnough(t *testing.T) {
	t.Parallel()
	// The embedded engine has only one user, who also needs these to start and stop it.
	grants := []string{"GRANT CREATE DATABASE ON fitledger.*", "GRANT KILL QUERY ON *.*", "GRANT SELECT ON system.processes"}
	for _, statement := range documentedSetUp(t, "ClickHouse", "granted")[1:] {
		grants = append(grants, strings.TrimSuffix(statement, " TO granted"))
	}
	dsn := startClickHouse(t, "users.d/grants.xml",
		"<clickhouse><users><fitledger><grants><query>"+strings.Join(grants, "</query><query>")+"</query></grants></fitledger></users></clickhouse>")
	_, err := apptest.Open(t, dsn).ExecContext(t.Context(), "CREATE DATABASE other")
	require.ErrorContains(t, err, "Not enough privileges", "the grants must be in force")
	// A server tolerates the lack of this grant, so using it would not show that.
	execute(t, dsn, "SELECT count() FROM system.detached_parts")

	other, err := analytics.Open(changeDSN(t, dsn, func(dsn *url.URL) { dsn.Path = "/other" }))
	require.NoError(t, err)
	defer other.Close()
	err = other.Ping(t.Context())
	assert.ErrorContains(t, err, "the report database denies Fitledger access")
	assert.ErrorContains(t, err, "CREATE DATABASE", "the log names the missing grant")

	cfg := apptest.Config(t, testenv.SQLite)
	cfg.ClickHouse.DSN = changeDSN(t, dsn, func(dsn *url.URL) { dsn.Path = "/granted" }) // which does not exist yet
	useEverything(t, cfg, "")
}

func TestClickHousesLogsExpire(t *testing.T) {
	t.Parallel()
	logs, err := os.ReadFile("../../deploy/clickhouse-logs.xml")
	require.NoError(t, err)
	db := apptest.Open(t, startClickHouse(t, "config.d/logs.xml", string(logs)))
	_, err = db.ExecContext(t.Context(), "SYSTEM FLUSH LOGS")
	require.NoError(t, err)
	names := regexp.MustCompile(`<(\w+)><ttl>`).FindAllStringSubmatch(string(logs), -1)
	require.NotEmpty(t, names)
	for _, name := range names {
		var engine string
		err := db.QueryRowContext(t.Context(), "SELECT engine_full FROM system.tables WHERE database = 'system' AND name = ?", name[1]).Scan(&engine)
		assert.NoError(t, err, name[1])
		assert.Contains(t, engine, "TTL event_date + toIntervalDay(7)", name[1])
	}
}
