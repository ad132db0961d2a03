package store

import (
	"context"
	"slices"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// CheckVacant makes sure, without changing it, that a database can be reached and holds nothing
// but tables of this deployment, whose roles may share it. Its errors are for the operator who chose the DSN.
func CheckVacant(ctx context.Context, dsn, deployment string) error {
	d, err := openDatabase("the new database", "", dsn, nil)
	if err != nil {
		return apperr.InvalidField("dsn", "%v", err)
	}
	defer d.Close()
	d.prepared.Store(true) // there is nothing to migrate
	tables, err := collect(ctx, d.read(), itself[string], d.listTables)
	if err != nil {
		// No driver's error for a connection holds the password.
		return apperr.Errorf(apperr.Precondition, "DATABASE_UNREACHABLE", "cannot use %s: %v", locationOf(dsn), err)
	}
	var ours []string
	for _, role := range []string{catalogRole, shardRole, viewRole} {
		ours = append(append(ours, role+"_migrations"), tablesOf(role)...)
	}
	for _, name := range tables {
		if !slices.Contains(ours, name) {
			return notEmpty(dsn, "it has a table "+name)
		}
	}
	for name, column := range map[string]string{"deployment": "id", "shard_state": "deployment", "view_state": "deployment"} {
		if !slices.Contains(tables, name) {
			continue
		}
		foreign, err := d.read().row(ctx, []any{new(int)}, "SELECT 1 FROM "+name+" WHERE "+column+" <> ?", deployment)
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
