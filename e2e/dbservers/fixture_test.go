// Package dbservers_test checks what Fitledger assumes of MySQL, PostgreSQL and ClickHouse. Its tests create users and change
// global settings, so they start servers of their own.
package dbservers_test

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/app"
	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func startServer(t *testing.T, start func(context.Context, testenv.ServerOptions) (*testenv.Server, error), args ...string) testenv.Engine {
	t.Helper()
	testenv.MySQL(t) // a plain `go test` installs no servers
	server, err := start(t.Context(), testenv.ServerOptions{Args: args})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, server.Stop()) })
	return server.Engine
}

func execute(t *testing.T, dsn string, statements ...string) {
	t.Helper()
	db := apptest.Open(t, dsn)
	for _, statement := range statements {
		_, err := db.ExecContext(t.Context(), statement)
		require.NoError(t, err, statement)
	}
}

func openCatalog(t *testing.T, dsn string) *store.Catalog {
	t.Helper()
	catalog, err := store.OpenCatalog(t.Context(), dsn)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, catalog.Close()) })
	return catalog
}

// documentedSetUp returns the statements that the manual gives for an engine, with name for the user and the database.
func documentedSetUp(t *testing.T, heading, name string) []string {
	t.Helper()
	page, err := os.ReadFile("../../docs/operators/database-servers.md")
	require.NoError(t, err)
	block := regexp.MustCompile("(?s)\n## " + heading + "\n\n```sql\n(.*?);\n```").FindSubmatch(page)
	require.NotNil(t, block, heading)
	return strings.Split(strings.ReplaceAll(string(block[1]), "fitledger", name), ";\n")
}

// documentedDSN returns the DSN of the user and the database that documentedSetUp creates.
func documentedDSN(t *testing.T, engine testenv.Engine, name string) string {
	t.Helper()
	return changeDSN(t, engine.ServerDSN, func(dsn *url.URL) { dsn.User, dsn.Path = url.UserPassword(name, "secret"), "/"+name })
}

func changeDSN(t *testing.T, dsn string, change func(*url.URL)) string {
	t.Helper()
	address, err := url.Parse(dsn)
	require.NoError(t, err)
	change(address)
	return address.String()
}

// inOneDatabase returns the settings of a deployment that has its catalog, shard and views in one database.
func inOneDatabase(t *testing.T, dsn string) config.Config {
	t.Helper()
	cfg := apptest.Config(t, testenv.SQLite)
	cfg.Catalog, cfg.Shards = dsn, []config.Database{{Name: "s1", DSN: dsn}}
	return cfg
}

// useEverything does each kind of work that needs a grant of its own. It drops the views' table if viewsDSN is set.
func useEverything(t *testing.T, cfg config.Config, viewsDSN string) {
	t.Helper()
	s := apptest.Start(t, cfg)
	campaign := s.Campaign(t, "2025-10-15")
	cards := s.Import(t, campaign, s.School(t, "S1", "North"), apptest.Boys(3)...)
	s.MustRun(t, "reconcile", "--all")
	code, body := s.REST(t, cfg.AdminToken, "POST", fmt.Sprintf("/v1/campaigns/%d/report:refresh", campaign), "{}")
	require.Equal(t, 200, code, body)
	s.MustRun(t, "student", "erase", "--student", fmt.Sprint(cards[0].Student()), "--yes")
	if viewsDSN != "" {
		execute(t, viewsDSN, "DROP TABLE campaign_view")
	}
	s.MustRun(t, "rebuild", "--full-speed")
	s.MustRun(t, "reconcile", "--all")
	s.MustRun(t, "status", "--check")
	s.Stop()
	require.NoError(t, app.MoveCatalog(t.Context(), cfg, testenv.SQLite.NewDatabase(t), func(string, int64) {}))
}
