package store

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/disk"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestADatabaseIsFullUntilARealWriteFits(t *testing.T) {
	t.Parallel()
	shard := closeAtEnd[*Shard](t)(OpenShard(testenv.SQLite.NewDatabase(t), ownsEverything()))
	require.NoError(t, shard.CheckWrite(t.Context()))
	writeLargeRow := func() error {
		return shard.transact(t.Context(), func(ctx context.Context, tx session) error {
			return tx.insert(ctx, outboxTable, []any{1, 1, 1, 1, []byte(strings.Repeat("x", 1<<20))})
		})
	}

	require.NoError(t, shard.write().run(t.Context(), "PRAGMA max_page_count = 1")) // SQLite raises it to the file's size
	require.Equal(t, disk.ReasonFull, apperr.ReasonOf(writeLargeRow()))
	require.NoError(t, shard.tryWrite(t.Context()), "the check's own row still fits")
	require.Equal(t, disk.ReasonFull, apperr.ReasonOf(shard.CheckWrite(t.Context())))

	require.NoError(t, shard.write().run(t.Context(), "PRAGMA max_page_count = 100000"))
	require.NoError(t, writeLargeRow())
	require.NoError(t, shard.CheckWrite(t.Context()))
}

func TestABusyDatabaseIsNotCalledLocked(t *testing.T) {
	t.Parallel()
	shard := closeAtEnd[*Shard](t)(OpenShard(testenv.SQLite.NewDatabase(t), ownsEverything()))
	require.NoError(t, shard.CheckWrite(t.Context()))
	awaitUrgent := func(waiting int) {
		require.Eventually(t, func() bool {
			shard.queue.mu.Lock()
			defer shard.queue.mu.Unlock()
			return len(shard.queue.urgent) == waiting
		}, time.Minute, time.Millisecond)
	}

	// Two transactions are ahead of the check. The first commits, and the second outlasts it.
	require.NoError(t, shard.queue.wait(t.Context()))
	checked, ended := make(chan struct{}), make(chan error)
	for i, work := range []func(){func() {}, func() { <-checked }} {
		go func() {
			ended <- shard.transact(WithUrgentWrites(t.Context()), func(context.Context, session) error { work(); return nil })
		}()
		awaitUrgent(i + 1)
	}
	var err error
	go func() { err = shard.CheckWrite(t.Context()); close(checked) }()
	awaitUrgent(3)
	shard.queue.done()
	require.NoError(t, <-ended)
	require.NoError(t, <-ended)
	require.NoError(t, err)
}
