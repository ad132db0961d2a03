package store

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
)

// layout is a table as its database describes it, so that a copy can leave no column out.
type layout struct {
	table
	kinds []columnKind
}

// columnKind is one of the few types that mean the same on every engine.
type columnKind uint8

const (
	integerColumn columnKind = iota + 1
	booleanColumn
	textColumn
	blobColumn
)

var columnKinds = map[string]columnKind{
	"BIGINT": integerColumn, "INTEGER": integerColumn, "INT": integerColumn, "SMALLINT": integerColumn,
	"INT8": integerColumn, "INT4": integerColumn, "INT2": integerColumn,
	"BOOLEAN": booleanColumn, "BOOL": booleanColumn, "TINYINT": booleanColumn,
	"VARCHAR": textColumn,
	"BLOB":    blobColumn, "LONGBLOB": blobColumn, "BYTEA": blobColumn,
}

func (d *database) layoutOf(ctx context.Context, name string) (layout, error) {
	l := layout{table: table{name: name}}
	ctx, cancel, err := d.read().begin(ctx)
	defer cancel()
	if err != nil {
		return l, err
	}
	rows, err := d.reader.QueryContext(ctx, "SELECT * FROM "+name+" LIMIT 0") //nolint:gosec // the name is one of ours
	if err != nil {
		return l, d.explain(ctx, err)
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return l, d.explain(ctx, err)
	}
	for _, column := range columns {
		typeName, _, _ := strings.Cut(column.DatabaseTypeName(), "(")
		if columnKinds[typeName] == 0 {
			return l, fmt.Errorf("%s: cannot copy %s.%s, of type %s", d.name, name, column.Name(), typeName)
		}
		l.columns, l.kinds = append(l.columns, column.Name()), append(l.kinds, columnKinds[typeName])
	}
	return l, d.explain(ctx, rows.Err())
}

// eachRow passes on the rows of a query for all of the table's columns, as any engine's insert takes them.
// size is about how many bytes the row has.
func (l layout) eachRow(ctx context.Context, s session, visit func(row []any, size int) error, query string, args ...any) error {
	targets := make([]any, len(l.kinds))
	for i, kind := range l.kinds {
		targets[i] = map[columnKind]any{
			integerColumn: new(int64), booleanColumn: new(bool), textColumn: new(sql.NullString), blobColumn: new(sql.RawBytes),
		}[kind]
	}
	return s.each(ctx, targets, func() error {
		row, size := make([]any, len(targets)), 8*len(targets)
		for i, target := range targets {
			switch value := target.(type) {
			case *int64:
				row[i] = *value
			case *bool:
				row[i] = *value
			case *sql.NullString:
				row[i], size = *value, size+len(value.String)
			case *sql.RawBytes:
				row[i], size = append([]byte{}, *value...), size+len(*value)
			}
		}
		return visit(row, size)
	}, query, args...)
}

var createTable = regexp.MustCompile(`(?m)^CREATE TABLE IF NOT EXISTS (\w+)`)

// tablesOf returns the tables that a role's migrations create.
func tablesOf(role string) (tables []string) {
	paths, _ := fs.Glob(migrationFiles, "migrations/"+role+"/*.sql")
	for _, path := range paths {
		script, _ := migrationFiles.ReadFile(path) // it is embedded
		for _, match := range createTable.FindAllSubmatch(script, -1) {
			tables = append(tables, string(match[1]))
		}
	}
	return tables
}
