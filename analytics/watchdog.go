package analytics

import (
	"context"
	"crypto/tls"
	"net"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"

	"github.com/fitledger/fitledger/internal/platform/watchdog"
)

// watch changes the options so that calls fail at once while ClickHouse hangs.
func watch(options *clickhouse.Options) (stop func() error) {
	if options.Protocol != clickhouse.Native {
		return func() error { return nil } // an HTTP client is always reading, so it always seems to wait
	}
	direct := *options
	dog := watchdog.Start((&net.Dialer{Timeout: direct.DialTimeout}).DialContext, func(ctx context.Context) {
		if conn, err := clickhouse.Open(&direct); err == nil {
			_ = conn.Ping(ctx)
			_ = conn.Close()
		}
	}, direct.DialTimeout*time.Duration(len(direct.Addr))) // a login tries each address in turn

	options.DialContext = func(ctx context.Context, address string) (net.Conn, error) {
		conn, err := dog.Dial(ctx, "tcp", address)
		if err != nil || direct.TLS == nil {
			return conn, err
		}
		// The driver leaves TLS to whoever dials.
		config := direct.TLS.Clone()
		if config.ServerName == "" {
			config.ServerName, _, _ = net.SplitHostPort(address)
		}
		return tls.Client(conn, config), nil
	}
	return dog.Close
}
