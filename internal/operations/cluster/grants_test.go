//go:build unix

package cluster

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/platform/chembed"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// startGrantedNode returns the DSN of a node whose user has only the grants that the manual lists.
func startGrantedNode(t *testing.T) string {
	t.Helper()
	page, err := os.ReadFile("../../../docs/operators/analytics-cluster.md")
	require.NoError(t, err)
	grants := []string{"GRANT CREATE DATABASE ON fitledger.*"} // the embedded engine needs this to start
	for _, line := range regexp.MustCompile(`(?m)^(GRANT .*) TO fitledger;$`).FindAllStringSubmatch(string(page), -1) {
		grants = append(grants, line[1])
	}
	users := "<clickhouse><users><fitledger><grants><query>" + strings.Join(grants, "</query><query>") + "</query></grants></fitledger></users></clickhouse>"
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "users.d"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "users.d", "grants.xml"), []byte(users), 0o600))
	dsn := startNode(t, chembed.Options{Dir: dir}).DSN()

	node, err := testenv.Open(dsn)
	require.NoError(t, err)
	defer node.Close()
	_, err = node.ExecContext(t.Context(), "CREATE DATABASE other")
	require.ErrorContains(t, err, "Not enough privileges", "the grants must be in force")
	return dsn
}
