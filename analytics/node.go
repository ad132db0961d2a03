package analytics

import (
	"context"
	"database/sql"
	"errors"
	"net/url"

	"github.com/ClickHouse/clickhouse-go/v2"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// NodeDatabase is the database that contains a node's tables. Its engine is Memory, so a node has no
// tables after a restart. The node therefore cannot resume writing a prefix that was given to another node.
const NodeDatabase = "fitledger_cluster"

// By default, ClickHouse allows its first request to S3 a fraction of a second. It then slows all of its
// threads and retries 500 times, which makes a busy bucket look dead. These settings turn that off,
// because Fitledger does its own retries.
var s3Settings = map[string]string{"s3_use_adaptive_timeouts": "0", "s3_slow_all_threads_after_network_error": "0", "s3_retry_attempts": "5"}

// Node is a client of one ClickHouse server in a cluster. It is safe for concurrent use.
type Node struct {
	bucket Bucket
	// data inserts and queries scorecards and snapshots.
	data *DB
	// adminPool manages tables. It uses database/sql, which can reserve a single connection.
	adminPool *sql.DB
	// admin is adminPool or, inside OnOneConnection, the reserved connection.
	admin interface {
		ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
		QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
		QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
	}
}

// NormalizeNodeDSN checks that dsn names one server and uses the native protocol. It returns the DSN
// with its database changed to "system", which every server has.
func NormalizeNodeDSN(dsn string) (string, error) {
	options, err := clickhouse.ParseDSN(dsn)
	address, _ := url.Parse(dsn)
	if err != nil || address == nil || address.Scheme != "clickhouse" || address.Port() == "" || len(options.Addr) != 1 {
		return "", apperr.InvalidField("dsn", "must name one server, as in clickhouse://user:password@host:9000")
	}
	query := address.Query()
	query.Del("database")
	address.Path, address.RawPath, address.RawQuery = "/system", "", query.Encode()
	return address.String(), nil
}

// OpenNode returns a client for a DSN that came from [NormalizeNodeDSN]. It does not connect.
func OpenNode(dsn string, bucket Bucket) (*Node, error) {
	address, err := url.Parse(dsn)
	if err != nil {
		return nil, errBadDSN
	}
	query := address.Query()
	for name, value := range s3Settings {
		if !query.Has(name) {
			query.Set(name, value)
		}
	}
	query.Set("s3_uri_style", bucket.uriStyle())
	address.RawQuery = query.Encode()
	data, err := Open(address.String())
	if err != nil {
		return nil, err
	}
	options := data.options
	options.MaxOpenConns, options.MaxIdleConns, options.ConnMaxLifetime = 0, 0, 0 // the limits in the DSN are for the data pool only
	pool := clickhouse.OpenDB(&options)
	return &Node{bucket: bucket, data: data, adminPool: pool, admin: pool}, nil
}

// Close releases the connections.
func (n *Node) Close() error { return errors.Join(n.data.Close(), n.adminPool.Close()) }

// DB returns [DB.Shared] for one of the node's tables. To read snapshots, pass an empty name.
func (n *Node) DB(table string) *DB { return n.data.Shared(n.bucket, table) }

// OnOneConnection calls work with a client that manages tables over a single connection. If the server
// restarts, the rest of work's calls fail instead of reaching the new process. work must not close the client.
func (n *Node) OnOneConnection(ctx context.Context, work func(*Node) error) error {
	conn, err := n.adminPool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	reserved := *n
	reserved.admin = conn
	return work(&reserved)
}

// CheckRead checks that the node can read the object at url.
func (n *Node) CheckRead(ctx context.Context, url string) error {
	var count uint64
	return n.admin.QueryRowContext(ctx, "SELECT count() FROM "+n.bucket.file(url, "One")).Scan(&count)
}

// Claim gives the node a label unless it already has one, and returns the label that the node has.
// The label is stored as the comment of [NodeDatabase], which is all that a node keeps across a restart.
func (n *Node) Claim(ctx context.Context, label string) (stored string, err error) {
	const readLabel = "SELECT comment FROM system.databases WHERE name = '" + NodeDatabase + "'"
	if err := n.admin.QueryRowContext(ctx, readLabel).Scan(&stored); !errors.Is(err, sql.ErrNoRows) {
		return stored, err
	}
	if err := n.exec(ctx, "CREATE DATABASE IF NOT EXISTS "+NodeDatabase+" ENGINE = Memory COMMENT "+quote(label)); err != nil {
		return "", err
	}
	err = n.admin.QueryRowContext(ctx, readLabel).Scan(&stored)
	return stored, err
}

func (n *Node) exec(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if _, err := n.admin.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
