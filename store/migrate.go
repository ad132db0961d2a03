package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"text/template"

	"github.com/pressly/goose/v3"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Each role has its own numbered migrations and its own version table, so that several roles can share a database. Each
// file is a template that takes columnTypes. A statement ends with a semicolon at the end of a line.
//
// MySQL commits each statement separately, so every statement must be safe to run twice.
//
//go:embed migrations
var migrationFiles embed.FS

func (d *database) migrate(ctx context.Context) error {
	pingCtx, cancel := context.WithTimeoutCause(ctx, connectTimeout, errCallTimeout)
	defer cancel()
	if err := d.writer.PingContext(pingCtx); err != nil {
		return d.translateError(pingCtx, err)
	}
	migrations, err := d.migrations()
	if err != nil {
		return err
	}
	options := []goose.ProviderOption{
		goose.WithTableName(d.role + "_migrations"), goose.WithGoMigrations(migrations...), goose.WithDisableGlobalRegistry(true),
	}
	if d.migrationLock != nil {
		locker, err := d.migrationLock()
		if err != nil {
			return err
		}
		options = append(options, goose.WithSessionLocker(locker))
	}
	pool := d.writer
	if d.openForMigration != nil {
		if pool, err = d.openForMigration(d.dsn); err != nil {
			return err
		}
		defer pool.Close()
	}
	provider, err := goose.NewProvider(d.goose, pool, nil, options...)
	if err != nil {
		return err
	}
	stored, err := provider.GetDBVersion(ctx)
	if err != nil {
		return d.translateError(ctx, err)
	}
	if known := migrations[len(migrations)-1].Version; stored > known {
		return apperr.Errorf(apperr.Precondition, "SCHEMA_TOO_NEW",
			"%s has schema version %d, but this build knows only %d; run a newer Fitledger", d.name, stored, known)
	}
	if stored == 0 && d.checkNew != nil {
		if err := d.checkNew(ctx, d); err != nil {
			return err
		}
	}
	_, err = provider.Up(ctx)
	return d.translateError(ctx, err)
}

func (d *database) migrations() ([]*goose.Migration, error) {
	paths, err := fs.Glob(migrationFiles, "migrations/"+d.role+"/*.sql")
	if err != nil {
		return nil, err
	}
	migrations := make([]*goose.Migration, len(paths))
	for i, path := range paths {
		version, err := goose.NumericComponent(path)
		if err != nil {
			return nil, err
		}
		migrations[i] = goose.NewGoMigration(version, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			return d.runScript(ctx, tx, path)
		}}, nil)
	}
	return migrations, nil
}

// dropIndex matches the statement in the form that MySQL needs, which names the table.
var dropIndex = regexp.MustCompile(`DROP INDEX (\w+) ON \w+`)

func (d *database) runScript(ctx context.Context, tx *sql.Tx, path string) error {
	var script strings.Builder
	if err := template.Must(template.ParseFS(migrationFiles, path)).Execute(&script, d.types); err != nil {
		return err
	}
	for statement := range strings.SplitSeq(strings.TrimSuffix(script.String(), ";\n"), ";\n") {
		if d.goose != goose.DialectMySQL { // MySQL lacks these clauses, so its error for a repeat is ignored below
			statement = strings.Replace(statement, "CREATE INDEX ", "CREATE INDEX IF NOT EXISTS ", 1)
			statement = dropIndex.ReplaceAllString(statement, "DROP INDEX IF EXISTS $1")
		}
		if _, err := tx.ExecContext(ctx, statement); err != nil && d.classify(err) != classDuplicate {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	if d.adjustTables == nil {
		return nil
	}
	return d.adjustTables(ctx, tx, tablesOf(d.role))
}

// rerunMigrations runs every migration, including those that the version table lists as applied.
func (d *database) rerunMigrations(ctx context.Context) error {
	if err := d.migrate(ctx); err != nil {
		return err
	}
	migrations, err := d.migrations()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, migrationTimeout)
	defer cancel()
	tx, err := d.writer.BeginTx(ctx, nil)
	if err != nil {
		return d.translateError(ctx, err)
	}
	defer func() { _ = tx.Rollback() }()
	for _, migration := range migrations {
		if err := migration.UpFnContext(ctx, tx); err != nil {
			return d.translateError(ctx, err)
		}
	}
	return d.translateError(ctx, tx.Commit())
}

var createTable = regexp.MustCompile(`(?m)^CREATE TABLE IF NOT EXISTS (\w+)`)

// tablesOf returns the tables that a role's migrations create.
func tablesOf(role string) (tables []string) {
	paths, _ := fs.Glob(migrationFiles, "migrations/"+role+"/*.sql")
	for _, path := range paths {
		script, _ := migrationFiles.ReadFile(path) // an embedded file cannot fail to read
		for _, match := range createTable.FindAllSubmatch(script, -1) {
			tables = append(tables, string(match[1]))
		}
	}
	return tables
}
