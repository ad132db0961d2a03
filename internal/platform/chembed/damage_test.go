//go:build unix

package chembed

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const createTable = "CREATE TABLE t ENGINE = MergeTree ORDER BY number AS SELECT number FROM numbers(100)"

func filesLike(t *testing.T, dir, pattern string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, pattern))
	require.NoError(t, err)
	return files
}

func TestEngineStartsWithoutItsDamagedFiles(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := start(t, dir)
	require.NoError(t, connect(t, s.DSN()).Exec(t.Context(), createTable))
	definition := func() string { return filesLike(t, dir, "data/metadata/fitledger/t.sql")[0] }
	for name, damage := range map[string]func() error{
		"a truncated table":    func() error { return os.Truncate(definition(), 90) },
		"a deleted table":      func() error { return os.Remove(definition()) },
		"a truncated database": func() error { return os.Truncate(filepath.Join(dir, "data/metadata/fitledger.sql"), 20) },
		"a deleted store":      func() error { return os.RemoveAll(filepath.Join(dir, "data/store")) },
	} {
		require.NoError(t, s.Close())
		require.NoError(t, damage(), name)
		s = start(t, dir)
		assert.Empty(t, filesLike(t, dir, "*/store/*/*/all_*"), "%s leaves rows that no erasure reaches", name)
		require.NoError(t, connect(t, s.DSN()).Exec(t.Context(), createTable), name)
	}
}

func TestPassingCausesDeleteNothing(t *testing.T) {
	t.Parallel()
	dir, library := t.TempDir(), filepath.Join(t.TempDir(), libraryName)
	kept := filepath.Join(dir, dataDir, "kept")
	require.NoError(t, errors.Join(os.MkdirAll(kept, 0o700), os.WriteFile(library, []byte("not a library"), 0o600)))
	_, err := Start(t.Context(), Options{Dir: dir, Source: Source{Library: library}})
	require.Error(t, err)
	assert.DirExists(t, kept)

	for _, output := range []string{
		"signal: killed",
		"Code: 241. DB::Exception: (total) memory limit exceeded. (MEMORY_LIMIT_EXCEEDED)",
		"Code: 75. DB::ErrnoException: Cannot write to file: errno: 28, strerror: No space left on device. (CANNOT_WRITE_TO_FILE_DESCRIPTOR)",
		"Code: 210. DB::Exception: Listen [127.0.0.1]:9000 failed: Address already in use. (NETWORK_ERROR)",
	} {
		assert.False(t, suggestsDamage(errors.New(output)), output)
	}
}

func TestEngineThatIsFrozenOrLosesItsFilesIsRestarted(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "clickhouse")
	s := start(t, dir)
	conn := connect(t, s.DSN())
	require.NoError(t, conn.Exec(t.Context(), createTable))
	awaitRestart := func(old int) {
		require.Eventually(t, func() bool { return s.Pid() != old && conn.Ping(t.Context()) == nil }, waitTimeout, 20*time.Millisecond)
	}

	pid := s.Pid()
	require.NoError(t, syscall.Kill(pid, syscall.SIGSTOP))
	awaitRestart(pid)
	require.NoError(t, conn.Exec(t.Context(), "SELECT throwIf(count() != 100) FROM t"))

	pid = s.Pid()
	require.NoError(t, os.Rename(dir, dir+"-gone"))
	awaitRestart(pid)
	require.NoError(t, conn.Exec(t.Context(), createTable))
}

func TestBusyEngineIsNotFrozen(t *testing.T) {
	t.Parallel()
	everFrozen := func(states string, answers bool) (frozen bool) {
		var detector freezeDetector
		for range 10 * maxSilentChecks {
			frozen = frozen || detector.check(states, func() bool { return answers })
		}
		return frozen
	}
	assert.False(t, everFrozen("SSR", false), "it waits for a core")
	assert.False(t, everFrozen("SDS", false), "it waits for the disk")
	assert.False(t, everFrozen("SSS", true), "it is idle")
	assert.True(t, everFrozen("SSS", false), "it is deadlocked")
}

func TestLoginToAMissingDatabaseIsRefused(t *testing.T) {
	t.Parallel()
	s := start(t, "")
	conn := connect(t, s.DSN())
	require.NoError(t, conn.Exec(t.Context(), "CREATE TABLE t (n UInt8) ENGINE = Memory")) // a crash would empty it
	require.NoError(t, conn.Exec(t.Context(), "INSERT INTO t SELECT 1"))
	other, pid := connect(t, s.DSN()+"-other"), s.Pid()

	var refusal *clickhouse.Exception
	require.ErrorAs(t, other.Ping(t.Context()), &refusal)
	assert.EqualValues(t, 81, refusal.Code, "want UNKNOWN_DATABASE")
	require.NoError(t, conn.Exec(t.Context(), "CREATE DATABASE `fitledger-other`"))
	require.NoError(t, other.Ping(t.Context()))
	require.NoError(t, conn.Exec(t.Context(), "SELECT throwIf(count() != 1) FROM t"))
	assert.Equal(t, pid, s.Pid())
}
