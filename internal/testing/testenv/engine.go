package testenv

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "github.com/ClickHouse/clickhouse-go/v2" // the "clickhouse" driver
	"github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib" // the "pgx" driver
	_ "modernc.org/sqlite"             // the "sqlite" driver
)

// An Engine is a database server, or SQLite, on which a test can create databases.
type Engine struct {
	// Name is sqlite, mysql, postgres or clickhouse.
	Name string
	// ServerDSN is the DSN of the server. It is empty for SQLite.
	ServerDSN string
}

// CreateDatabase is [Engine.NewDatabase] for callers that are not tests.
func (e Engine) CreateDatabase(ctx context.Context) (dsn string, drop func(context.Context) error, err error) {
	if e == SQLite {
		dir, err := os.MkdirTemp("", "fitledger-sqlite-")
		return "sqlite:" + filepath.Join(dir, "test.db"), func(context.Context) error { return os.RemoveAll(dir) }, err
	}
	address, err := url.Parse(e.ServerDSN)
	if err != nil {
		return "", nil, err
	}
	name := "fitledger_test_" + strings.ToLower(rand.Text()[:12])
	if err := execOn(ctx, e.ServerDSN, "CREATE DATABASE "+name); err != nil {
		return "", nil, err
	}
	dropStatement := "DROP DATABASE IF EXISTS " + name
	if e.Name == "postgres" {
		dropStatement += " WITH (FORCE)" // the sessions of a killed client can stay open for a while
	}
	address.Path = "/" + name
	return address.String(), func(ctx context.Context) error {
		err := execOn(ctx, e.ServerDSN, dropStatement)
		// ClickHouse refuses the drop while the last CREATE TABLE of a stopped Fitledger server is still running.
		if err != nil && e.Name == "clickhouse" {
			err = execOn(ctx, e.ServerDSN, dropStatement)
		}
		return err
	}, nil
}

// Open connects to any DSN that this package returns, with the driver's default settings. It is for tests that read or
// change a database directly.
func Open(dsn string) (*sql.DB, error) {
	if path, ok := strings.CutPrefix(dsn, "sqlite:"); ok {
		return sql.Open("sqlite", path+"?_pragma=busy_timeout(30000)")
	}
	address, err := url.Parse(dsn)
	if err != nil {
		return nil, err
	}
	switch address.Scheme {
	case "mysql":
		config := mysql.NewConfig()
		config.Net, config.Addr, config.DBName = "tcp", address.Host, strings.TrimPrefix(address.Path, "/")
		config.User = address.User.Username()
		config.Passwd, _ = address.User.Password()
		config.InterpolateParams = address.Query().Get("interpolateParams") == "true"
		return sql.Open("mysql", config.FormatDSN())
	case "postgres", "postgresql":
		return sql.Open("pgx", dsn)
	case "clickhouse":
		return sql.Open("clickhouse", dsn)
	default:
		return nil, fmt.Errorf("%s is not a sqlite:, mysql://, postgres:// or clickhouse:// DSN", address.Redacted())
	}
}

// Ping checks that the engine's server answers.
func (e Engine) Ping(ctx context.Context) error {
	db, err := Open(e.ServerDSN)
	if err != nil {
		return err
	}
	defer db.Close()
	return db.PingContext(ctx)
}

func execOn(ctx context.Context, dsn, statement string) error {
	db, err := Open(dsn)
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.ExecContext(ctx, statement)
	return err
}
