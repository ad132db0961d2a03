package store

import (
	"context"
	"database/sql"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// checkPostgresEncoding refuses an encoding that would reject or garble UTF-8 text. SQL_ASCII stores any bytes as they are.
func checkPostgresEncoding(ctx context.Context, d *database) error {
	var encoding string
	if err := d.writer.QueryRowContext(ctx, "SHOW server_encoding").Scan(&encoding); err != nil {
		return d.translateError(ctx, err)
	}
	if encoding == "UTF8" || encoding == "SQL_ASCII" {
		return nil
	}
	return apperr.Errorf(apperr.Precondition, "DATABASE_ENCODING",
		"%s has the encoding %s; create it with `CREATE DATABASE name ENCODING 'UTF8' LOCALE 'C' TEMPLATE template0`", d.name, encoding)
}

// widenPostgresText removes the text columns' lengths unless the database is in UTF8. Any other encoding counts a Chinese
// character as several, and so refuses names that are short enough. Lengths are checked before a value reaches the store.
// PostgreSQL makes the change without rewriting a table.
func widenPostgresText(ctx context.Context, tx *sql.Tx, tables []string) error {
	rows, err := tx.QueryContext(ctx, `SELECT c.relname, a.attname FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
		WHERE current_setting('server_encoding') <> 'UTF8' AND c.relname = ANY($1::name[]) AND pg_table_is_visible(c.oid)
		AND a.atttypid = 'varchar'::regtype AND a.atttypmod > 0`, tables)
	if err != nil {
		return err
	}
	defer rows.Close()
	var statements []string
	for rows.Next() {
		var table, column string
		if err := rows.Scan(&table, &column); err != nil {
			return err
		}
		statements = append(statements, "ALTER TABLE "+table+" ALTER COLUMN "+pgx.Identifier{column}.Sanitize()+` TYPE VARCHAR COLLATE "C"`)
	}
	if err := rows.Err(); err != nil || len(statements) == 0 {
		return err
	}
	_, err = tx.ExecContext(ctx, strings.Join(statements, ";"))
	return err
}
