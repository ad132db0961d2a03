package analytics

import (
	"context"
	"errors"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

// waitingPool waits for a free connection for as long as a call's context allows. The driver gives up after the dial timeout,
// which would make a busy ClickHouse look like one that is down. It has sent nothing by then, so any statement can be repeated.
type waitingPool struct{ clickhouse.Conn }

func mustWait(ctx context.Context, err error) bool {
	return errors.Is(err, clickhouse.ErrAcquireConnTimeout) && ctx.Err() == nil
}

func (p waitingPool) Exec(ctx context.Context, query string, args ...any) error {
	for {
		if err := p.Conn.Exec(ctx, query, args...); !mustWait(ctx, err) {
			return err
		}
	}
}

func (p waitingPool) Query(ctx context.Context, query string, args ...any) (driver.Rows, error) {
	for {
		if rows, err := p.Conn.Query(ctx, query, args...); !mustWait(ctx, err) {
			return rows, err
		}
	}
}

func (p waitingPool) QueryRow(ctx context.Context, query string, args ...any) driver.Row {
	for {
		if row := p.Conn.QueryRow(ctx, query, args...); !mustWait(ctx, row.Err()) {
			return row
		}
	}
}

func (p waitingPool) PrepareBatch(ctx context.Context, query string, opts ...driver.PrepareBatchOption) (driver.Batch, error) {
	for {
		if batch, err := p.Conn.PrepareBatch(ctx, query, opts...); !mustWait(ctx, err) {
			return batch, err
		}
	}
}
