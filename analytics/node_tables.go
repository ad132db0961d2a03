package analytics

import (
	"context"
	"fmt"

	"github.com/google/uuid"
)

// NodeTable is a scorecards table on a [Node]. Its data is stored under one prefix of the bucket.
type NodeTable struct {
	Name   string
	Role   TableRole
	Prefix string
}

// TableRole says what a node may do with a table's prefix. The values are stored on nodes.
type TableRole string

const (
	// RoleReader is a read-only table.
	RoleReader TableRole = "reads"
	// RoleWriter is the one table in the cluster that may change the prefix.
	RoleWriter TableRole = "writes"
	// RoleClosed is an empty table that takes a former writer's name. It stops a master with an
	// outdated state from attaching that writer again.
	RoleClosed TableRole = "closed"
)

// tableComment records a table's role and prefix on the node. It is a stored format.
const tableComment = "fitledger %s %s"

// A reader looks for new parts every 5 seconds, so the writer keeps merged parts for twice that long.
const (
	readerSettings = "refresh_parts_interval = 5"
	writerSettings = "old_parts_lifetime = 10"
)

var compressionCodecs = map[string]string{"lz4": "LZ4", "zstd": "ZSTD(3)"}

func (t NodeTable) comment() string { return fmt.Sprintf(tableComment, t.Role, t.Prefix) }

// diskName is the same each time that a table is attached. A node keeps a disk until it restarts, and
// refuses a second disk that writes the same prefix.
func (t NodeTable) diskName() string { return fmt.Sprintf("fitledger_%s_%s", t.Role, t.Prefix) }

// Tables returns the set of tables that [Node.AddTable] has created. It leaves out all other tables.
func (n *Node) Tables(ctx context.Context) (map[NodeTable]bool, error) {
	rows, err := n.admin.QueryContext(ctx, "SELECT name, comment FROM system.tables WHERE database = '"+NodeDatabase+"'")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	tables := map[NodeTable]bool{}
	for rows.Next() {
		var table NodeTable
		var comment string
		if err := rows.Scan(&table.Name, &comment); err != nil {
			return nil, err
		}
		if _, err := fmt.Sscanf(comment, tableComment, &table.Role, &table.Prefix); err == nil {
			tables[table] = true
		}
	}
	return tables, rows.Err()
}

// AddTable creates a table whose data is stored under prefixURL. compression is "lz4" or "zstd".
func (n *Node) AddTable(ctx context.Context, table NodeTable, prefixURL, compression string) error {
	if table.Role == RoleClosed {
		return n.addClosedTable(ctx, table)
	}
	// A node that has used the prefix before still has its old list of files, and would miss newer files.
	if err := n.exec(ctx, "SYSTEM DROP DISK METADATA CACHE "+table.diskName()); err != nil && !hasCode(err, codeUnknownDisk) {
		return err
	}
	settings := readerSettings
	if table.Role == RoleWriter {
		settings = writerSettings
	}
	// The statement is ATTACH because CREATE refuses a prefix that already has parts.
	const attach = "ATTACH TABLE %s.%s UUID '%s' %s, %s, default_compression_codec = '%s', table_disk = true, disk = %s COMMENT '%s'"
	disk := n.bucket.disk(table.diskName(), prefixURL, table.Role == RoleReader)
	return n.exec(ctx, fmt.Sprintf(attach,
		NodeDatabase, table.Name, uuid.New(), scorecardsDefinition, settings, compressionCodecs[compression], disk, table.comment()))
}

func (n *Node) addClosedTable(ctx context.Context, table NodeTable) error {
	// An insert that began just before the writer was detached may still be running.
	create := fmt.Sprintf("CREATE TABLE %s.%s (x UInt8) ENGINE = Null COMMENT '%s'", NodeDatabase, table.Name, table.comment())
	err := n.exec(ctx, killQueries(table.Name), create)
	if hasCode(err, codeTableExists) {
		// Some versions of ClickHouse reserve a detached table's name. That also prevents a second attach.
		writer := NodeTable{Name: table.Name, Role: RoleWriter, Prefix: table.Prefix}
		if tables, listErr := n.Tables(ctx); listErr == nil && !tables[writer] {
			return n.exec(ctx, killQueries(table.Name))
		}
	}
	return err
}

// RemoveTable removes a table from the node, and leaves its data in the bucket.
func (n *Node) RemoveTable(ctx context.Context, table NodeTable) error {
	if table.Role == RoleReader {
		return n.exec(ctx, fmt.Sprintf("DROP TABLE IF EXISTS %s.%s", NodeDatabase, table.Name))
	}
	// A writer is detached, because dropping it would delete the prefix's parts.
	return n.exec(ctx, killQueries(table.Name), fmt.Sprintf("DETACH TABLE IF EXISTS %s.%s SYNC", NodeDatabase, table.Name))
}

// killQueries returns a statement that stops every query that uses a table. The statement splits the
// table's name in two, so that it does not match itself.
func killQueries(table string) string {
	return fmt.Sprintf("KILL QUERY WHERE position(query, concat(%s, %s)) > 0 SYNC", quote(NodeDatabase), quote("."+table))
}
