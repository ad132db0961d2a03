package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"time"

	"github.com/fitledger/fitledger/internal/platform/watchdog"
)

// idleTransactionTimeout is how long the database waits before it aborts the transaction of an unresponsive server,
// which frees that server's locks. A healthy transaction is never idle this long, because it waits only for the
// database.
const idleTransactionTimeout = 10 * time.Second

// connectionLifetime limits how long a server goes on reading from a former primary, after its name has moved to another.
const connectionLifetime = 3 * time.Minute

// openWithWatchdog returns a pool whose calls fail immediately while the database hangs. The database counts as hung
// when a login takes loginTimeout. connector builds the driver's connector from a dial function.
func openWithWatchdog(connector func(watchdog.DialFunc) driver.Connector, dial watchdog.DialFunc, loginTimeout time.Duration) *sql.DB {
	direct := connector(dial)
	monitor := watchdog.Start(dial, func(ctx context.Context) {
		if conn, err := direct.Connect(ctx); err == nil {
			_ = conn.Close()
		}
	}, loginTimeout)
	// sql.DB closes a connector that has a Close method, so closing the pool stops the watchdog.
	db := limitPool(sql.OpenDB(struct {
		driver.Connector
		*watchdog.Watchdog
	}{connector(monitor.Dial), monitor}), maxConnections)
	db.SetConnMaxLifetime(connectionLifetime)
	return db
}

// confirmLoss returns the outcome of look. It confirms a loss over a connection of its own, because after a switchover those of
// the pool still read the former primary.
func (s session) confirmLoss(look func(session) (loss, err error)) (loss, err error) {
	if loss, err = look(s); loss == nil || err != nil || s.file != nil {
		return loss, err
	}
	s.closeIdleConnections()
	pool, _, err := s.open(s.dsn)
	if err != nil {
		return nil, s.unavailable(err)
	}
	defer pool.Close()
	s.runner = pool
	return look(s)
}

// closeIdleConnections makes later calls connect anew. If one connection leads to a former primary, the others do too.
func (d *database) closeIdleConnections() {
	if d.file == nil {
		d.writer.SetMaxIdleConns(0)
		d.writer.SetMaxIdleConns(maxConnections)
	}
}
