package analytics

import (
	"context"
	"crypto/tls"
	"net"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"

	"github.com/fitledger/fitledger/internal/platform/watchdog"
)

// startWatchdog changes the options so that calls fail immediately while ClickHouse is hung.
func startWatchdog(options *clickhouse.Options) (stop func() error) {
	if options.Protocol != clickhouse.Native {
		// An HTTP client keeps a read pending on idle connections, so the watchdog would always see it as waiting.
		return func() error { return nil }
	}
	direct := *options
	guard := watchdog.Start((&net.Dialer{Timeout: direct.DialTimeout}).DialContext, func(ctx context.Context) {
		if conn, err := clickhouse.Open(&direct); err == nil {
			_ = conn.Ping(ctx)
			_ = conn.Close()
		}
	}, direct.DialTimeout*time.Duration(len(direct.Addr))) // the driver tries each address in turn

	options.DialContext = func(ctx context.Context, address string) (net.Conn, error) {
		conn, err := guard.Dial(ctx, "tcp", address)
		if err != nil || direct.TLS == nil {
			return conn, err
		}
		// When DialContext is set, the driver does not add TLS itself.
		config := direct.TLS.Clone()
		if config.ServerName == "" {
			config.ServerName, _, _ = net.SplitHostPort(address)
		}
		return tls.Client(conn, config), nil
	}
	return guard.Close
}
