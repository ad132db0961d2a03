//go:build unix && browser

package cluster_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/testing/proctest"
)

// The browser uses one of two servers, so the other does some of the background work.
func TestWebAppOnMySQLShardsAndACluster(t *testing.T) {
	d := startDeployment(t)
	d.run("cluster", "migrate", "--shards", "2", "--no-wait")
	d.addNode("a", "ingest")
	d.addNode("b", "ingest")
	d.awaitHealthy()

	require.NoError(t, d.servers[1].Terminate())
	cfg := d.servers[1].Config
	cfg.Data, cfg.HTTP, cfg.GRPC, cfg.Metrics = "", "", "", ""
	demo := proctest.Start(t, cfg, "--demo")
	eventually(t, func(t *assert.CollectT) { require.Regexp(t, `student +http\S+\n`, demo.Log()) })

	tests := exec.CommandContext(t.Context(), "npm", "--prefix", "../../web", "test")
	tests.Stdout, tests.Stderr, tests.Env = os.Stdout, os.Stderr, append(os.Environ(), "FITLEDGER_TEST_CLUSTER_DEMO="+demo.Log())
	require.NoError(t, tests.Run())
}
