package cluster

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// convergeTimeout is long, since attaching a table opens each of its parts.
const convergeTimeout = 5 * time.Minute

// A holding is one table on a node.
type holding struct {
	name   string
	role   role
	prefix string
}

type role string

const (
	reads  role = "reads"
	writes role = "writes"
	// closed is an empty table in a former writer's place, so that a master that is behind cannot attach that again.
	closed role = "closed"
)

const holdingComment = "fitledger %s %s"

func (h holding) comment() string { return fmt.Sprintf(holdingComment, h.role, h.prefix) }

func (t table) reader() holding { return holding{t.readerName(), reads, t.prefix} }

// duty is what the table's writer should have of it.
func (t table) duty() holding {
	if t.releasing {
		return holding{t.writerName(), closed, t.prefix}
	}
	return holding{t.writerName(), writes, t.prefix}
}

// wantedOn returns the tables that a node should have, the urgent ones first.
func (s *state) wantedOn(n node, disk string) (wanted []holding) {
	for _, t := range s.tables() {
		if t.writer == n.name && t.disk == disk {
			wanted = append(wanted, t.duty())
		}
	}
	for _, t := range s.tables() {
		if !n.leaving {
			wanted = append(wanted, t.reader())
		}
	}
	return wanted
}

// An outcome is what a node had after it was brought in line with the log.
type outcome struct {
	has map[holding]bool
	// failed says why each table that it should have is not there, or that it should not have still is.
	failed map[holding]string
	// vacated is set if it is leaving, and has no table left.
	vacated bool
}

// converge brings a node in line with the log.
//
// It lists the node's tables before it reads the log, so it never takes a later master's table for an
// obsolete one. It keeps to one connection, so it never attaches a writer to a node that has restarted
// since, and has forgotten that the table was closed.
func (c *Cluster) converge(ctx context.Context, l *link, name string) (outcome, error) {
	ctx, cancel := context.WithTimeout(ctx, convergeTimeout)
	defer cancel()
	conn, err := l.control.Conn(ctx)
	if err != nil {
		return outcome{}, err
	}
	defer conn.Close()
	disk, err := c.claim(ctx, conn, name)
	if err != nil {
		return outcome{}, err
	}
	held, err := holdingsOf(ctx, conn)
	if err != nil {
		return outcome{}, err
	}
	s, err := c.log.reload(ctx)
	if err != nil || s.node(name) == nil {
		return outcome{}, err
	}
	n := *s.node(name)
	wanted := s.wantedOn(n, disk)
	result := outcome{has: map[holding]bool{}, failed: map[holding]string{}, vacated: n.leaving}
	for h := range held {
		if h.role == closed || slices.Contains(wanted, h) {
			continue
		}
		replaced := slices.ContainsFunc(wanted, func(w holding) bool { return w.name == h.name })
		if h.role == reads && !replaced && !n.leaving && s.inGrace(h.prefix, c.settings.GracePeriod) {
			continue
		}
		// What waits for the name then fails too, and is dealt with as any failure is.
		if err := remove(ctx, conn, h); isException(err) {
			result.failed[h], result.vacated = c.describe(err), false
		} else if err != nil {
			return outcome{}, err
		}
	}
	for _, h := range wanted {
		if !held[h] {
			if err := c.create(ctx, conn, h, *s.table(h.prefix)); isException(err) {
				result.failed[h] = c.describe(err)
				continue
			} else if err != nil {
				return outcome{}, err
			}
		}
		result.has[h], result.vacated = true, false
	}
	return result, nil
}

func remove(ctx context.Context, conn session, h holding) error {
	if h.role == reads {
		return execute(ctx, conn, fmt.Sprintf("DROP TABLE IF EXISTS %s.%s", database, h.name))
	}
	// Dropping a writer would delete the prefix's parts.
	return execute(ctx, conn, killQueries(h.name), fmt.Sprintf("DETACH TABLE IF EXISTS %s.%s SYNC", database, h.name))
}

func (c *Cluster) create(ctx context.Context, conn session, h holding, t table) error {
	if h.role != closed {
		// A node that has had the prefix before would go by its old list of files, and miss what others have written since.
		if err := execute(ctx, conn, "SYSTEM DROP DISK METADATA CACHE "+h.disk()); err != nil && !hasCode(err, codeUnknownDisk) {
			return err
		}
		return execute(ctx, conn, c.bucket.attach(h, t))
	}
	// An insert that began just before the table was detached may still be running.
	err := execute(ctx, conn, killQueries(h.name), fmt.Sprintf("CREATE TABLE %s.%s (x UInt8) ENGINE = Null COMMENT '%s'", database, h.name, h.comment()))
	if hasCode(err, codeTableExists) {
		// Some versions of ClickHouse keep a detached table's name taken, which does as well.
		if held, listErr := holdingsOf(ctx, conn); listErr == nil && !held[holding{h.name, writes, h.prefix}] {
			return execute(ctx, conn, killQueries(h.name))
		}
	}
	return err
}

func execute(ctx context.Context, conn session, statements ...string) error {
	for _, statement := range statements {
		if _, err := conn.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
