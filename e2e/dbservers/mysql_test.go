package dbservers_test

import (
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func TestMySQL(t *testing.T) {
	t.Parallel()
	files := writeCertificates(t)
	mysql := startServer(t, testenv.StartMySQL, "--ssl-ca="+files.ca, "--ssl-cert="+files.cert, "--ssl-key="+files.key)

	t.Run("the documented grants are enough", func(t *testing.T) {
		execute(t, mysql.ServerDSN, documentedSetUp(t, "MySQL", "granted")...)
		dsn := documentedDSN(t, mysql, "granted")
		useEverything(t, inOneDatabase(t, dsn), dsn)
	})

	t.Run("a missing grant is named as one", func(t *testing.T) {
		execute(t, mysql.ServerDSN, append(documentedSetUp(t, "MySQL", "limited"), "REVOKE INDEX ON limited.* FROM limited")...)
		_, err := store.OpenCatalog(t.Context(), documentedDSN(t, mysql, "limited"))
		assert.ErrorContains(t, err, "the catalog denies Fitledger access; check the DSN's user and password, and the user's grants")
		assert.ErrorContains(t, err, "INDEX command denied")
	})

	t.Run("writes go on after a switchover", func(t *testing.T) {
		admin := apptest.Open(t, mysql.ServerDSN)
		testSwitchover(t, mysql.NewDatabase(t), func(on bool) {
			_, err := admin.ExecContext(t.Context(), fmt.Sprint("SET GLOBAL transaction_read_only = ", on))
			require.NoError(t, err)
		})
	})

	t.Run("connections have a lifetime", func(t *testing.T) {
		testConnectionLifetime(t, mysql.NewDatabase(t), `SELECT id FROM information_schema.processlist
			WHERE db = DATABASE() AND id <> CONNECTION_ID() ORDER BY time, id DESC LIMIT 1`)
	})

	t.Run("a read-only server fails the status but not readiness", func(t *testing.T) {
		s := apptest.Start(t, inOneDatabase(t, mysql.NewDatabase(t)))
		execute(t, mysql.ServerDSN, "SET GLOBAL super_read_only = ON")
		stdout, _, exit := s.Command(t, s.Config.AdminToken, "status", "--check")
		assert.Equal(t, 1, exit)
		assert.Contains(t, stdout, "shard s1 is read-only; make it writable")
		_, metrics := s.REST(t, s.Config.AdminToken, http.MethodGet, "/metrics", "")
		assert.Contains(t, metrics, `fitledger_database_up{name="catalog",role="catalog"} 0`)
		assert.Contains(t, metrics, `fitledger_parked_events{shard="s1"} 0`, "what can be read is still shown")
		code, _ := s.REST(t, s.Config.AdminToken, http.MethodPost, "/v1/schools", `{"code": "S1"}`)
		assert.Equal(t, http.StatusServiceUnavailable, code)
		code, _ = s.REST(t, "", http.MethodGet, "/readyz", "")
		assert.Equal(t, http.StatusOK, code, "every server shares the fault, and can still serve reads")

		execute(t, mysql.ServerDSN, "SET GLOBAL read_only = OFF")
		s.School(t, "S1", "North")
		s.MustRun(t, "status", "--check")
	})

	t.Run("max_execution_time is no internal error", func(t *testing.T) {
		dsn := mysql.NewDatabase(t)
		require.NoError(t, openCatalog(t, dsn).Ping(t.Context()))
		catalog := openCatalog(t, dsn+"?max_execution_time=1000")
		locker, err := apptest.Open(t, dsn).Conn(t.Context())
		require.NoError(t, err)
		defer locker.Close()
		_, err = locker.ExecContext(t.Context(), "LOCK TABLES leases WRITE")
		require.NoError(t, err)
		_, err = catalog.LeaseHolder(t.Context(), "relay")
		assert.Equal(t, apperr.ReasonDatabaseDown, apperr.ReasonOf(err))
		assert.ErrorContains(t, err, "Error 3024")
		_, err = locker.ExecContext(t.Context(), "UNLOCK TABLES")
		require.NoError(t, err)
	})

	t.Run("TLS", func(t *testing.T) { testMySQLTLS(t, mysql, files) })
}

func testMySQLTLS(t *testing.T, mysql testenv.Engine, files certificates) {
	execute(t, mysql.ServerDSN, append(documentedSetUp(t, "MySQL", "secured"), "ALTER USER secured REQUIRE X509")...)
	var dataDirectory string
	require.NoError(t, apptest.Open(t, mysql.ServerDSN).QueryRowContext(t.Context(), "SELECT @@datadir").Scan(&dataDirectory))
	generated := func(name string) string { return filepath.Join(dataDirectory, name) }
	connect := func(options ...string) error {
		dsn := changeDSN(t, documentedDSN(t, mysql, "secured"), func(dsn *url.URL) { dsn.RawQuery = strings.Join(options, "&") })
		return store.CheckVacant(t.Context(), dsn, "")
	}
	ca, client := "ssl-ca="+files.ca, "ssl-cert="+files.cert+"&ssl-key="+files.key

	assert.NoError(t, connect(ca, client))
	assert.NoError(t, connect("tls=true", ca, client, "timeout=10s"))
	for _, refused := range []struct {
		want    string
		options []string
	}{
		{"denies Fitledger access", []string{ca}},
		{"x509", []string{client}},
		{"x509", []string{"ssl-ca=" + generated("ca.pem"), client}},
		{"x509", []string{"ssl-ca=" + generated("ca.pem"), "ssl-mode=VERIFY_CA", client}},
		{"no such file", []string{ca + ".missing", client}},
		{"holds no certificate", []string{"ssl-ca=" + files.key, client}},
		{"ssl-ca is empty", []string{"ssl-ca="}},
		{"always use TLS", []string{ca, "tls=preferred"}},
		{"both ssl-cert and ssl-key", []string{ca, "ssl-cert=" + files.cert}},
		{"must be VERIFY_IDENTITY or VERIFY_CA", []string{ca, "ssl-mode=DISABLED"}},
		{"needs ssl-ca", []string{"ssl-mode=VERIFY_CA"}},
	} {
		assert.ErrorContains(t, connect(refused.options...), refused.want, refused.options)
	}

	// The certificate that MySQL generates for itself names no host.
	execute(t, mysql.ServerDSN,
		fmt.Sprintf("SET GLOBAL ssl_cert = '%s', GLOBAL ssl_key = '%s', GLOBAL ssl_ca = '%s'", generated("server-cert.pem"), generated("server-key.pem"), generated("ca.pem")),
		"ALTER INSTANCE RELOAD TLS")
	ca, client = "ssl-ca="+generated("ca.pem"), "ssl-cert="+generated("client-cert.pem")+"&ssl-key="+generated("client-key.pem")
	assert.ErrorContains(t, connect(ca, client), "x509")
	openCatalog(t, documentedDSN(t, mysql, "secured")+"?"+ca+"&"+client+"&ssl-mode=VERIFY_CA")
}
