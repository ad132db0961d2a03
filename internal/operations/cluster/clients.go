package cluster

import (
	"database/sql"
	"errors"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"

	"github.com/fitledger/fitledger/analytics"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const (
	dialTimeout = 3 * time.Second
	// suspicion is how long reports try a node last after it has failed one.
	suspicion = 30 * time.Second
)

// A link is this server's connections to one node.
type link struct {
	data *analytics.DB
	// control can keep to one connection, and so to one run of the node's process.
	control  *sql.DB
	failedAt atomic.Pointer[time.Time]
}

// cleanDSN returns a DSN that names one server over the native protocol, and a database that every server has.
func cleanDSN(dsn string) (string, error) {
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

func (n node) address() string {
	address, _ := url.Parse(n.dsn) // cleanDSN made it
	return address.Host
}

func openLink(dsn string) (*link, error) {
	address, _ := url.Parse(dsn) // cleanDSN made it
	query := address.Query()
	for name, value := range s3Settings {
		if !query.Has(name) {
			query.Set(name, value)
		}
	}
	address.RawQuery = query.Encode()
	dsn = address.String()
	data, err := analytics.Open(dsn)
	if err != nil {
		return nil, err
	}
	options, _ := clickhouse.ParseDSN(dsn) // it has just been parsed
	if options.DialTimeout == 0 {
		options.DialTimeout = dialTimeout
	}
	options.MaxOpenConns, options.MaxIdleConns, options.ConnMaxLifetime = 0, 0, 0 // for the other pool alone
	return &link{data: data, control: clickhouse.OpenDB(options)}, nil
}

func (l *link) close() error { return errors.Join(l.data.Close(), l.control.Close()) }

func (l *link) suspect() bool {
	at := l.failedAt.Load()
	return at != nil && time.Since(*at) < suspicion
}

// links are opened on first use.
type links struct {
	mu    sync.Mutex
	byDSN map[string]*link
}

func (ls *links) to(n node) (*link, error) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if l := ls.byDSN[n.dsn]; l != nil {
		return l, nil
	}
	l, err := openLink(n.dsn)
	if err != nil {
		return nil, err
	}
	if ls.byDSN == nil {
		ls.byDSN = map[string]*link{}
	}
	ls.byDSN[n.dsn] = l
	return l, nil
}

// keepOnly closes the links to all other nodes.
func (ls *links) keepOnly(nodes []node) (err error) {
	var unused []*link
	ls.mu.Lock()
	for dsn, l := range ls.byDSN {
		if !slices.ContainsFunc(nodes, func(n node) bool { return n.dsn == dsn }) {
			unused = append(unused, l)
			delete(ls.byDSN, dsn)
		}
	}
	ls.mu.Unlock()
	for _, l := range unused {
		err = errors.Join(err, l.close())
	}
	return err
}
