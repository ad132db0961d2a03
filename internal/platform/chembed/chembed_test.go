//go:build unix

package chembed

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

const (
	parentCommand = "run-parent"
	// waitTimeout limits every wait for something that must happen. Only a failing test reaches it.
	waitTimeout = 5 * time.Minute
)

func TestMain(m *testing.M) {
	RunIfChild()
	if len(os.Args) == 2 && os.Args[1] == parentCommand {
		runParent()
	}
	goleak.VerifyTestMain(m)
}

// runParent starts a temporary server, prints its address and directory, and waits to be killed.
func runParent() {
	s, err := Start(context.Background(), Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(s.current.Load().addr, s.dir)
	_, _ = io.Copy(io.Discard, os.Stdin)
	os.Exit(0)
}

func start(t *testing.T, dir string) *Server {
	t.Helper()
	s, err := Start(t.Context(), Options{Dir: dir, Logger: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	return s
}

func connect(t *testing.T, dsn string) clickhouse.Conn {
	t.Helper()
	opts, err := clickhouse.ParseDSN(dsn)
	require.NoError(t, err)
	conn, err := clickhouse.Open(opts)
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn
}

func TestDataSurvivesKillsAndStops(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "体测 & data")
	s := start(t, dir)
	conn := connect(t, s.DSN())
	require.NoError(t, conn.Exec(t.Context(), "CREATE TABLE t (n UInt64) ENGINE = MergeTree ORDER BY n"))
	require.NoError(t, conn.Exec(t.Context(), "INSERT INTO t SELECT number FROM numbers(100)"))
	hasRows := func(t require.TestingT, conn clickhouse.Conn) {
		var sum uint64
		require.NoError(t, conn.QueryRow(context.Background(), "SELECT sum(n) FROM t").Scan(&sum))
		require.EqualValues(t, 4950, sum)
	}

	killed := s.Pid()
	require.NoError(t, syscall.Kill(killed, syscall.SIGKILL))
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		require.NotEqual(t, killed, s.Pid())
		hasRows(t, conn)
	}, waitTimeout, 20*time.Millisecond)

	_, err := Start(t.Context(), Options{Dir: dir})
	require.ErrorContains(t, err, "another server is using")

	require.NoError(t, s.Close())
	require.True(t, s.current.Load().cmd.ProcessState.Exited(), "the engine must exit by itself, without being killed")
	hasRows(t, connect(t, start(t, dir).DSN()))
}

func TestReadingDataNeedsThePassword(t *testing.T) {
	t.Parallel()
	s := start(t, "")
	require.NoError(t, connect(t, s.DSN()).Exec(t.Context(), "CREATE TABLE t (n UInt8) ENGINE = Memory"))

	for _, query := range []string{
		"SELECT * FROM " + database + ".t",
		fmt.Sprintf("SELECT * FROM file('%s', LineAsString)", filepath.Join(s.dir, dsnFile)),
	} {
		var refusal *clickhouse.Exception
		require.ErrorAs(t, connect(t, "clickhouse://default@"+s.current.Load().addr).Exec(t.Context(), query), &refusal, query)
		require.EqualValues(t, 497, refusal.Code, "want ACCESS_DENIED, got %v", refusal)
	}

	// If a failed login reached the engine, the engine would crash and lose the in-memory table.
	for _, login := range []string{user + ":wrong", user, "default", "default:" + s.password} {
		require.ErrorContains(t, connect(t, "clickhouse://"+login+"@"+s.addr()).Ping(t.Context()), "the user or the password is wrong", login)
	}
	rawConn, err := net.Dial("tcp", s.addr())
	require.NoError(t, err)
	defer rawConn.Close()
	_, err = rawConn.Write([]byte("\x00\xff\xff\xff\xff\x7f"))
	require.NoError(t, err)
	_, err = rawConn.Read(make([]byte, 1))
	require.ErrorIs(t, err, io.EOF, "the server must not wait for a client name of 32 GiB")
	require.NoError(t, connect(t, s.DSN()).Exec(t.Context(), "SELECT * FROM t"))

	require.NoError(t, s.Close())
	require.NoDirExists(t, s.dir)
}

func TestConnectionResetDoesNotCrashTheEngine(t *testing.T) {
	t.Parallel()
	s := start(t, "")
	pid := s.Pid()
	opts, err := clickhouse.ParseDSN(s.DSN())
	require.NoError(t, err)
	var socket net.Conn
	opts.DialContext = func(_ context.Context, addr string) (_ net.Conn, err error) {
		socket, err = net.Dial("tcp", addr)
		return socket, err
	}
	conn, err := clickhouse.Open(opts)
	require.NoError(t, err)
	defer conn.Close()
	require.NoError(t, conn.Ping(t.Context()))
	require.NoError(t, socket.(*net.TCPConn).SetLinger(0))
	require.NoError(t, socket.Close())

	watcher := connect(t, s.DSN())
	require.Eventually(t, func() bool {
		var open int64
		err := watcher.QueryRow(t.Context(), "SELECT value FROM system.metrics WHERE metric = 'TCPConnection'").Scan(&open)
		return err == nil && open == 1
	}, waitTimeout, 10*time.Millisecond)
	require.Equal(t, pid, s.Pid())
}

func TestChildExitsWhenItsParentIsKilled(t *testing.T) {
	t.Parallel()
	self, err := os.Executable()
	require.NoError(t, err)
	parent := exec.CommandContext(t.Context(), self, parentCommand)
	parent.Stderr = os.Stderr
	_, err = parent.StdinPipe()
	require.NoError(t, err)
	stdout, err := parent.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, parent.Start())
	var addr, dir string
	_, err = fmt.Fscanln(bufio.NewReader(stdout), &addr, &dir)
	require.NoError(t, err)
	listening := func() bool {
		conn, err := net.Dial("tcp", addr)
		return err == nil && conn.Close() == nil
	}
	require.True(t, listening())

	require.NoError(t, parent.Process.Kill())
	require.Error(t, parent.Wait())
	require.Eventually(t, func() bool { return !listening() }, waitTimeout, 20*time.Millisecond)
	require.NoDirExists(t, dir)
}

func TestStartSaysWhyALibraryIsUnusable(t *testing.T) {
	t.Parallel()
	library := filepath.Join(t.TempDir(), libraryName)
	_, err := Start(t.Context(), Options{Source: Source{Library: library}})
	require.ErrorIs(t, err, os.ErrNotExist)

	require.NoError(t, os.WriteFile(library, []byte("not a library"), 0o600))
	_, err = Start(t.Context(), Options{Source: Source{Library: library}})
	require.ErrorContains(t, err, "load the ClickHouse library")
}
