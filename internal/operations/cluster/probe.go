package cluster

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/ClickHouse/clickhouse-go/v2"
)

const (
	codeTableExists = 57
	codeUnknownDisk = 479
	maxProblemBytes = 300
)

// A session is a node's pool of connections, or one of them.
type session interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// probe checks that a node can read the bucket, and returns the id of its disk.
func (c *Cluster) probe(ctx context.Context, on session, name string) (disk string, err error) {
	if err := c.checkReach(ctx, on); err != nil {
		return "", err
	}
	return c.claim(ctx, on, name)
}

func (c *Cluster) checkReach(ctx context.Context, on session) error {
	var count uint64
	return on.QueryRowContext(ctx, "SELECT count() FROM "+c.bucket.file(c.bucket.folder+markerFile, "One")).Scan(&count)
}

// claim marks a node that has an empty disk as this cluster's, and returns the id of its disk. The mark
// is the comment of the database, which is all that a node keeps across a restart.
func (c *Cluster) claim(ctx context.Context, on session, name string) (disk string, err error) {
	const readMark = "SELECT comment FROM system.databases WHERE name = '" + database + "'"
	var mark string
	if err = on.QueryRowContext(ctx, readMark).Scan(&mark); errors.Is(err, sql.ErrNoRows) {
		mark = strings.Join([]string{c.catalog.Deployment(), name, rand.Text()}, " ")
		if _, err = on.ExecContext(ctx, "CREATE DATABASE IF NOT EXISTS "+database+" ENGINE = Memory COMMENT "+literal(mark)); err == nil {
			err = on.QueryRowContext(ctx, readMark).Scan(&mark)
		}
	}
	switch fields := strings.Fields(mark); {
	case err != nil:
		return "", err
	case len(fields) != 3 || fields[0] != c.catalog.Deployment():
		return "", errors.New("it belongs to another deployment; remove it there, and start it with an empty disk")
	case fields[1] != name:
		return "", fmt.Errorf("it joined as %s; use that name, or remove that node and start it with an empty disk", fields[1])
	default:
		return fields[2], nil
	}
}

// holdingsOf lists the tables that a node has from the cluster. Any other is not the cluster's to touch.
func holdingsOf(ctx context.Context, on session) (map[holding]bool, error) {
	rows, err := on.QueryContext(ctx, "SELECT name, comment FROM system.tables WHERE database = '"+database+"'")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	held := map[holding]bool{}
	for rows.Next() {
		var h holding
		var comment string
		if err := rows.Scan(&h.name, &comment); err != nil {
			return nil, err
		}
		if _, err := fmt.Sscanf(comment, holdingComment, &h.role, &h.prefix); err == nil {
			held[h] = true
		}
	}
	return held, rows.Err()
}

// isException reports whether a node has answered with an error, and has not just failed to answer.
func isException(err error) bool {
	_, is := errors.AsType[*clickhouse.Exception](err)
	return is
}

func hasCode(err error, code int32) bool {
	exception, ok := errors.AsType[*clickhouse.Exception](err)
	return ok && exception.Code == code
}

// describe words a node's failure for an operator. A syntax error would quote the statement, with its key.
func (c *Cluster) describe(err error) string {
	text := rootCause(err).Error()
	if exception, ok := errors.AsType[*clickhouse.Exception](err); ok {
		text = exception.Message
	} else if errors.Is(err, context.DeadlineExceeded) {
		text = "it does not answer in time"
	}
	secret := c.bucket.storage.SecretAccessKey
	text = strings.NewReplacer(literal(secret), "'[HIDDEN]'", secret, "[HIDDEN]").Replace(text)
	return strings.ToValidUTF8(text[:min(len(text), maxProblemBytes)], "")
}
