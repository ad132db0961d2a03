package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"text/template"

	"github.com/pressly/goose/v3"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Each role has its own numbered migrations and its own record of them, so that
// roles can share a database. A file is a template over columnTypes, and its
// statements end with a semicolon at the end of a line.
//
// MySQL commits each statement by itself, so every one must be safe to run again.
//
//go:embed migrations
var migrationFiles embed.FS

func (d *database) migrate(ctx context.Context) error {
	reach, cancel := context.WithTimeoutCause(ctx, connectTimeout, errCallTimeout)
	defer cancel()
	if err := d.writer.PingContext(reach); err != nil {
		return d.explain(reach, err)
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
		return d.explain(ctx, err)
	}
	if known := migrations[len(migrations)-1].Version; stored > known {
		return apperr.Errorf(apperr.Precondition, "SCHEMA_TOO_NEW",
			"%s has schema version %d, but this build knows only %d; run a newer Fitledger", d.name, stored, known)
	}
	_, err = provider.Up(ctx)
	return d.explain(ctx, err)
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

func (d *database) runScript(ctx context.Context, tx *sql.Tx, path string) error {
	var script strings.Builder
	if err := template.Must(template.ParseFS(migrationFiles, path)).Execute(&script, d.types); err != nil {
		return err
	}
	for statement := range strings.SplitSeq(strings.TrimSuffix(script.String(), ";\n"), ";\n") {
		if d.goose != goose.DialectMySQL { // which has no such clause, and reports a duplicate
			statement = strings.Replace(statement, "CREATE INDEX ", "CREATE INDEX IF NOT EXISTS ", 1)
		}
		if _, err := tx.ExecContext(ctx, statement); err != nil && d.classify(err) != faultDuplicate {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}
