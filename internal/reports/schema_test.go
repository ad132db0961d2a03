package reports_test

import (
	"io"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/app"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestServerRefusesANewerClickHouseSchema(t *testing.T) {
	cfg := apptest.Config(t, testenv.SQLite)
	server := apptest.Start(t, cfg)
	require.NoError(t, server.Analytics.Ping(t.Context())) // creates the schema, if start-up has not
	server.Stop()
	clickHouse, err := testenv.Open(cfg.ClickHouse.DSN)
	require.NoError(t, err)
	defer clickHouse.Close()
	_, err = clickHouse.ExecContext(t.Context(), "INSERT INTO schema_versions SELECT max(version) + 1 FROM schema_versions")
	require.NoError(t, err)

	_, err = app.Open(t.Context(), cfg, io.Discard)
	require.Equal(t, analytics.ReasonNewerSchema, apperr.ReasonOf(err))
}
