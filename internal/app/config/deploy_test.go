package config_test

import (
	"net/url"
	"os"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/fitledger/fitledger/internal/app/config"
)

func TestContainerConfigUsesTheComposeFilesServices(t *testing.T) {
	t.Setenv("DATABASE_PASSWORD", "secret")
	cfg, err := config.Load("../../../deploy/fitledger.yaml", pflag.NewFlagSet("", pflag.ContinueOnError))
	require.NoError(t, err)
	text, err := os.ReadFile("../../../deploy/compose.yaml")
	require.NoError(t, err)
	var compose struct{ Services map[string]any }
	require.NoError(t, yaml.Unmarshal(text, &compose))

	require.Len(t, cfg.Shards, 2)
	for _, dsn := range []string{cfg.Catalog, cfg.ClickHouse.DSN, cfg.Shards[0].DSN, cfg.Shards[1].DSN} {
		address, err := url.Parse(dsn)
		require.NoError(t, err)
		assert.Contains(t, compose.Services, address.Hostname())
	}
}
