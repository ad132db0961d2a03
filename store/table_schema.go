package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
)

// tableSchema lists a table's columns as the database reports them, so that a copy cannot miss a column.
type tableSchema struct {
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

func (d *database) readSchema(ctx context.Context, name string) (tableSchema, error) {
	schema := tableSchema{table: table{name: name}}
	ctx, cancel, err := d.read().beginCall(ctx)
	defer cancel()
	if err != nil {
		return schema, err
	}
	rows, err := d.reader.QueryContext(ctx, "SELECT * FROM "+name+" LIMIT 0") //nolint:gosec // the table name never comes from a user
	if err != nil {
		return schema, d.translateError(ctx, err)
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return schema, d.translateError(ctx, err)
	}
	for _, column := range columns {
		typeName, _, _ := strings.Cut(column.DatabaseTypeName(), "(")
		if columnKinds[typeName] == 0 {
			return schema, fmt.Errorf("%s: cannot copy %s.%s, of type %s", d.name, name, column.Name(), typeName)
		}
		schema.columns, schema.kinds = append(schema.columns, column.Name()), append(schema.kinds, columnKinds[typeName])
	}
	return schema, d.translateError(ctx, rows.Err())
}

// scanRows runs a query that selects all of the table's columns, and calls visit for each row. The row can be inserted
// on any engine, and size is its approximate size in bytes.
func (schema tableSchema) scanRows(ctx context.Context, s session, visit func(row []any, size int) error, query string, args ...any) error {
	targets := make([]any, len(schema.kinds))
	for i, kind := range schema.kinds {
		targets[i] = map[columnKind]any{
			integerColumn: new(int64), booleanColumn: new(bool), textColumn: new(sql.NullString), blobColumn: new(sql.RawBytes),
		}[kind]
	}
	return s.eachRow(ctx, targets, func() error {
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
