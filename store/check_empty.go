package store

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// CheckVacant checks that a database is reachable and empty. This deployment's own tables are allowed, because the
// catalog and shards may share a database. It changes nothing. Its errors are worded for the operator who chose the DSN.
func CheckVacant(ctx context.Context, dsn, deployment string) error {
	d, err := openDatabase("the new database", "", dsn, nil)
	if err != nil {
		return apperr.InvalidField("dsn", "%v", err)
	}
	defer d.Close()
	d.ready.Store(true) // there is nothing to migrate
	tables, err := queryAll(ctx, d.read(), singleColumn[string], d.listTables)
	if err != nil {
		// The error is safe to show, because no driver puts the password in a connection error.
		return apperr.Errorf(apperr.Precondition, "DATABASE_UNREACHABLE", "cannot use %s: %v", locationOf(dsn), err)
	}
	var knownTables []string
	for _, role := range []string{catalogRole, shardRole, viewRole} {
		knownTables = append(append(knownTables, role+"_migrations"), tablesOf(role)...)
	}
	for _, name := range tables {
		if !slices.Contains(knownTables, name) {
			return notEmpty(dsn, "it has a table "+name)
		}
	}
	for name, column := range map[string]string{"deployment": "id", "shard_state": "deployment", "view_state": "deployment"} {
		if !slices.Contains(tables, name) {
			continue
		}
		foreign, err := d.read().queryRow(ctx, []any{new(int)}, "SELECT 1 FROM "+name+" WHERE "+column+" <> ?", deployment)
		if err != nil {
			return err
		}
		if foreign {
			return notEmpty(dsn, "it belongs to another deployment")
		}
	}
	return nil
}

func notEmpty(dsn, why string) error {
	return apperr.Errorf(apperr.Precondition, "DATABASE_NOT_EMPTY", "%s is not empty: %s", locationOf(dsn), why)
}
