package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// connect opens a database with the driver settings that Fitledger uses.
func connect(ctx context.Context, engine testenv.Engine, dsn string) (*sql.DB, error) {
	if engine.Name == "mysql" {
		dsn += "?interpolateParams=true"
	}
	db, err := testenv.Open(dsn)
	if err != nil {
		return nil, err
	}
	db.SetMaxIdleConns(correctionClients)
	if engine.Name == testenv.SQLite.Name {
		db.SetMaxOpenConns(1)
		_, err = db.ExecContext(ctx, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")
	}
	return db, err
}

// bareTable is the baseline: one table with a row for each result, and no index except its primary key.
type bareTable struct{ *sql.DB }

func (d *deployment) newBareTable(ctx context.Context) (bareTable, error) {
	_, db, err := d.newDatabase(ctx)
	if err != nil {
		return bareTable{}, err
	}
	key := "BIGINT"
	if d.engine.Name == testenv.SQLite.Name {
		key = "INTEGER" // SQLite uses an INTEGER primary key as the row id
	}
	_, err = db.ExecContext(ctx, "CREATE TABLE results (data_id "+key+` PRIMARY KEY, campaign INTEGER NOT NULL, student INTEGER NOT NULL,
		item SMALLINT NOT NULL, value INTEGER NOT NULL, version BIGINT NOT NULL, school INTEGER NOT NULL, grade SMALLINT NOT NULL)`)
	return bareTable{db}, err
}

func bareID(campaign int32, student, column int) int64 {
	return int64(fitness.NewCardID(fitness.CampaignID(campaign), fitness.StudentID(student)).Result(fitness.ItemID(column + 1)))
}

// insert adds the rosters' results in key order, with as many students per transaction as an import uses. It returns
// the time spent executing the statements, without the time spent building them.
func (t bareTable) insert(ctx context.Context, campaign int32, rosters ...roster) (took time.Duration, err error) {
	const batch = 1000
	for _, r := range rosters {
		for from := r.first; from < r.first+r.count; from += batch {
			statement, rows := []byte("INSERT INTO results VALUES "), int64(0)
			for number := from; number < min(from+batch, r.first+r.count); number++ {
				s := studentOf(number)
				for column, value := range s.values {
					statement = fmt.Appendf(statement, "(%d,%d,%d,%d,%d,1,%d,%d),", bareID(campaign, number, column), campaign, number, column+1, value, r.first, s.grade)
					rows++
				}
			}
			start := time.Now()
			result, err := t.ExecContext(ctx, string(statement[:len(statement)-1]))
			if err != nil {
				return 0, err
			}
			took += time.Since(start)
			inserted, err := result.RowsAffected()
			if err := errors.Join(err, expect("the number of rows inserted", inserted, rows)); err != nil {
				return 0, err
			}
		}
	}
	return took, nil
}

// eachRow scans each row of a query into targets and calls visit. It returns the number of rows.
func eachRow(ctx context.Context, db *sql.DB, targets []any, visit func(), query string, args ...any) (count int, err error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	for ; rows.Next(); count++ {
		if err := rows.Scan(targets...); err != nil {
			return 0, err
		}
		visit()
	}
	return count, rows.Err()
}
