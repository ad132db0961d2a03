package config

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/server"
)

func TestOneLimitOfCallsCanBeChangedAlone(t *testing.T) {
	t.Setenv("FITLEDGER_LIMITS_CONNECTIONS_TOTAL", "9000")
	got, err := load(t, "limits: {downloads: {per_caller: 6}}")
	require.NoError(t, err)
	want := server.DefaultLimits()
	want.Downloads.PerCaller, want.Connections.Total = 6, 9000
	require.Equal(t, want, got.Limits.Server())

	for yaml, key := range map[string]string{
		"streams: {total: 5000}": "limits.streams", "body_mib: {per_caller: 1}": "limits.body_mib", "stall_timeout: 0s": "limits.stall_timeout",
		"lists_per_school: 0": "limits.lists_per_school",
	} {
		_, err := load(t, "limits: {"+yaml+"}")
		require.ErrorContains(t, err, key)
	}
}
