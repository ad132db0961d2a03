package analytics_test

import (
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/fitness"
)

// reopen returns another client of the fixture's database, with a pool of the given size.
func (f *fixture) reopen(connections, dialTimeout string) *analytics.DB {
	dsn, err := url.Parse(f.dsn)
	require.NoError(f.tb, err)
	query := dsn.Query()
	query.Set("max_open_conns", connections)
	query.Set("dial_timeout", dialTimeout)
	dsn.RawQuery = query.Encode()
	db, err := analytics.Open(dsn.String())
	require.NoError(f.tb, err)
	f.tb.Cleanup(func() { require.NoError(f.tb, db.Close()) })
	return db
}

func TestReadersLeaveConnectionsForInserts(t *testing.T) {
	f := newFixture(t)
	f.insert(cardWithJump(1, 20000))
	snapshot, db := f.snapshot(), f.reopen("2", "3s")
	reading, finish := make(chan struct{}, 5), make(chan struct{})
	var readers sync.WaitGroup
	for range cap(reading) {
		readers.Go(func() {
			assert.NoError(t, db.Completion(t.Context(), snapshot, analytics.Query{}, func(analytics.CompletionGroup) { reading <- struct{}{}; <-finish }))
		})
	}
	<-reading
	assert.NoError(t, db.Insert(t.Context(), []fitness.Scorecard{cardWithJump(2, 20000)}))
	assert.Empty(t, reading, "only one of the two connections is for readers")
	close(finish)
	readers.Wait()
}

func TestWaitingForAConnectionIsNoOutage(t *testing.T) {
	f := newFixture(t)
	f.exec("CREATE TABLE slow (n UInt8) ENGINE = Null")
	f.exec("CREATE MATERIALIZED VIEW delay TO slow AS SELECT sleep(1.5) AS n FROM scorecards")
	db := f.reopen("1", "1s")
	require.Eventually(t, func() bool { return db.Ping(t.Context()) == nil }, time.Minute, 10*time.Millisecond)
	var inserts sync.WaitGroup
	for range 2 {
		inserts.Go(func() { assert.NoError(t, db.Insert(t.Context(), []fitness.Scorecard{cardWithJump(1, 20000)})) })
	}
	inserts.Wait()
}
