package monitor_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/platform/datadir"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// requireProblem checks that `status --check` fails, and that its output matches each pattern.
func requireProblem(t *testing.T, s *apptest.Server, patterns ...string) {
	t.Helper()
	stdout, _, exit := s.Command(t, s.Config.AdminToken, "status", "--check")
	require.Equal(t, 1, exit, stdout)
	for _, pattern := range patterns {
		assert.Regexp(t, pattern, stdout)
	}
}

func readiness(t *testing.T, s *apptest.Server) string {
	t.Helper()
	code, body := s.REST(t, "", http.MethodGet, "/readyz", "")
	assert.Equal(t, body == "ok\n", code == http.StatusOK)
	return strings.TrimSpace(body)
}

func TestAWriteLockOnTheViewsIsReported(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		cfg := apptest.Config(t, engine)
		s := apptest.Start(t, cfg)
		s.MustRun(t, "status", "--check")

		name, dsn := datadir.ShardName, cfg.EmbeddedDSN(datadir.ViewsFile)
		if engine != testenv.SQLite {
			name, dsn = cfg.Shards[0].Name, cfg.Shards[0].DSN
		}
		statements := map[string][2]string{
			"sqlite":   {"BEGIN IMMEDIATE", "ROLLBACK"},
			"mysql":    {"LOCK TABLES campaign_view READ", "UNLOCK TABLES"},
			"postgres": {"BEGIN; LOCK TABLE campaign_view IN SHARE MODE", "ROLLBACK"},
		}[engine.Name]
		locker, err := apptest.Open(t, dsn).Conn(t.Context())
		require.NoError(t, err)
		defer locker.Close()
		_, err = locker.ExecContext(t.Context(), statements[0])
		require.NoError(t, err)

		problem := "writes to view " + name + " are blocked; end the program or session that has locked it"
		requireProblem(t, s, problem, `view +`+name+` +no writes`, `shard +`+name+` +up`)
		metrics := scrape(t, s)
		assert.Contains(t, metrics, `fitledger_database_up{name="`+name+`",role="view"} 0`)
		assert.Contains(t, metrics, `fitledger_database_problem{name="`+name+`",reason="DATABASE_LOCKED",role="view"} 1`)
		if engine == testenv.SQLite {
			assert.Contains(t, readiness(t, s), problem)
		} else {
			assert.Equal(t, "ok", readiness(t, s), "every server shares the fault")
		}

		_, err = locker.ExecContext(t.Context(), statements[1])
		require.NoError(t, err)
		assert.Equal(t, "ok", readiness(t, s))
		s.MustRun(t, "status", "--check")
	})
}

func TestTooLittleFreeSpaceIsReported(t *testing.T) {
	t.Parallel()
	cfg := apptest.Config(t, testenv.SQLite)
	cfg.Catalog, cfg.Health.MinFreeMiB = testenv.SQLite.NewDatabase(t), 1<<40
	s := apptest.Start(t, cfg)
	assert.Equal(t, "not ready: the server's disk is almost full; free some space", readiness(t, s))
	requireProblem(t, s, "Low on space: "+regexp.QuoteMeta(cfg.Data), "Low on space: "+regexp.QuoteMeta(s.Catalog.Directory()))
	assert.Regexp(t, `\nfitledger_disk_free_bytes{directory="`+regexp.QuoteMeta(cfg.Data)+`"} [1-9]`, scrape(t, s))

	_, stderr, exit := s.Command(t, "", "ready", "--http", s.Server.HTTPAddr())
	assert.Equal(t, 1, exit)
	assert.Contains(t, stderr, "the server's disk is almost full")
}

func TestTooLittleSpaceForUploadsLeavesTheServerReady(t *testing.T) {
	t.Parallel()
	cfg := apptest.Config(t, testenv.SQLite)
	cfg.Limits.Uploads.FreeDiskMiB = 1 << 40
	s := apptest.Start(t, cfg)
	requireProblem(t, s, "Low on space")
	assert.Equal(t, "ok", readiness(t, s))
}

func TestLagBeyondItsLimitIsReported(t *testing.T) {
	t.Parallel()
	cfg := apptest.Config(t, testenv.SQLite)
	s := apptest.Start(t, cfg, "relay", "reports")
	campaign := s.Campaign(t, "2025-10-15")
	s.Import(t, campaign, s.School(t, "S1", "North"), apptest.Boy(1))
	require.NoError(t, s.Reports.MarkDue(t.Context(), campaign))
	s.MustRun(t, "status", "--check")
	s.Stop()

	cfg.Health.MaxDeliveryLag, cfg.Health.MaxReportLag = time.Nanosecond, time.Nanosecond
	s = apptest.Start(t, cfg, "relay", "reports")
	requireProblem(t, s, `Late: shard local is \S+ behind in delivering to campaign_view`, `Late: the report of campaign 1 has been due for`)
	assert.Equal(t, "ok", readiness(t, s))
}

func TestTheContainersHealthChecksPass(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	listening := strings.Replace(s.Server.HTTPAddr(), "127.0.0.1", "0.0.0.0", 1) // as the image sets it
	for file, check := range map[string]string{"Dockerfile": `HEALTHCHECK .* CMD \["fitledger", "(\w+)"\]`, "deploy/compose.yaml": `test: \[CMD, fitledger, (\w+)\]`} {
		text, err := os.ReadFile("../../../" + file)
		require.NoError(t, err)
		command := regexp.MustCompile(check).FindStringSubmatch(string(text))
		require.NotNil(t, command, file)
		assert.Equal(t, "ok", s.MustRun(t, command[1], "--http", listening))
	}

	withTLS := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	assert.Equal(t, "ok", s.MustRun(t, "ready", "--http", withTLS.Listener.Addr().String()))
	withTLS.Close()
	_, _, exit := s.Command(t, "", "ready", "--http", withTLS.Listener.Addr().String())
	assert.Equal(t, 1, exit)
}
