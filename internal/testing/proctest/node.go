//go:build unix

package proctest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// NodePassword is the password of every [Node].
const NodePassword = "test-node-password" //nolint:gosec // it only protects test nodes on loopback

// A Node is a `fitledger node` process. It keeps its address and data directory across restarts.
type Node struct {
	DSN, Dir string

	tb        testing.TB
	addr, log string
	current   *process
}

// StartNode starts a node with an empty disk, and waits until it responds. The node is killed when the test ends.
func StartNode(tb testing.TB) *Node {
	tb.Helper()
	addr, release, err := testenv.ReserveAddr(tb.Context())
	require.NoError(tb, err)
	dir := tb.TempDir()
	n := &Node{
		DSN: fmt.Sprintf("clickhouse://fitledger:%s@%s", NodePassword, addr), Dir: filepath.Join(dir, "data"),
		tb: tb, addr: addr, log: filepath.Join(dir, "node.log"),
	}
	tb.Cleanup(func() {
		n.Kill()
		release()
		if text, _ := os.ReadFile(n.log); tb.Failed() {
			tb.Logf("the end of the log of the node at %s:\n%s", addr, lastLines(string(text)))
		}
	})
	n.Restart()
	return n
}

// Restart kills the node if it is running, starts it, and waits until it responds.
func (n *Node) Restart() {
	n.tb.Helper()
	n.Kill()
	cmd, err := command(context.WithoutCancel(n.tb.Context()), []string{"FITLEDGER_NODE_PASSWORD=" + NodePassword}, "node", "--listen", n.addr, "--data", n.Dir)
	require.NoError(n.tb, err)
	n.current, err = startLogged(cmd, n.log)
	require.NoError(n.tb, err)
	n.awaitReady()
}

func (n *Node) awaitReady() {
	n.tb.Helper()
	options, err := clickhouse.ParseDSN(n.DSN)
	require.NoError(n.tb, err)
	conn, err := clickhouse.Open(options)
	require.NoError(n.tb, err)
	defer conn.Close()
	for conn.Ping(n.tb.Context()) != nil {
		select {
		case <-n.current.exited:
			n.tb.Fatalf("the node did not start: %s", n.current.cmd.ProcessState)
		case <-time.After(pollInterval):
		}
	}
}

// Signal sends a signal to the node and to its ClickHouse process.
func (n *Node) Signal(signal syscall.Signal) {
	engine, running := childOf(context.WithoutCancel(n.tb.Context()), n.current.cmd.Process.Pid)
	_ = n.current.cmd.Process.Signal(signal) // fails only if the process has already exited
	if running {
		_ = syscall.Kill(engine, signal)
	}
}

// CrashEngine kills only the node's ClickHouse process, and waits until the node has restarted it.
func (n *Node) CrashEngine() {
	n.tb.Helper()
	engine, running := childOf(n.tb.Context(), n.current.cmd.Process.Pid)
	require.True(n.tb, running)
	require.NoError(n.tb, syscall.Kill(engine, syscall.SIGKILL))
	require.Eventually(n.tb, func() bool { return !Alive(n.tb.Context(), engine) }, exitTimeout, pollInterval)
	n.awaitReady()
}

// Kill ends the node and its ClickHouse process with SIGKILL.
func (n *Node) Kill() {
	if n.current != nil {
		n.Signal(syscall.SIGKILL)
		<-n.current.exited
		n.current = nil
	}
}
