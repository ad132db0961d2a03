package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"time"

	"github.com/fitledger/fitledger/internal/platform/watchdog"
)

// abandonedAfter is when a database ends the transaction of a server that has gone silent, and so
// frees its locks for the server that takes over. No transaction waits for anything but its database.
const abandonedAfter = 10 * time.Second

// openWatched returns a pool whose calls fail at once while the database hangs, which it is taken to do when a
// login takes as long as patience. connector returns the driver's connector for a way of dialling.
func openWatched(connector func(watchdog.DialFunc) driver.Connector, dial watchdog.DialFunc, patience time.Duration) *sql.DB {
	direct := connector(dial)
	dog := watchdog.Start(dial, func(ctx context.Context) {
		if conn, err := direct.Connect(ctx); err == nil {
			_ = conn.Close()
		}
	}, patience)
	// The pool closes a connector that has a Close.
	return pooled(sql.OpenDB(struct {
		driver.Connector
		*watchdog.Watchdog
	}{connector(dog.Dial), dog}), maxConnections)
}
