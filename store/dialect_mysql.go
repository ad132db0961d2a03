package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"github.com/fitledger/fitledger/internal/platform/watchdog"
)

var mysqlDialect = &dialect{
	open:     openMySQL,
	classify: classifyMySQL,
	bind:     keepQuestionMarks,
	inList: func(column string, values []any) (string, []any) {
		return column + " IN " + placeholders(len(values)), values
	},
	insertRows:   insertInChunks(func(remaining int) int { return min(remaining, mysqlInsertRows) }, insertMySQLChunk),
	onConflict:   mysqlOnConflict,
	withIndex:    forceMySQLIndex,
	requireIndex: forceMySQLIndex,
	// Only the multiple-table form of DELETE accepts an index hint.
	deleteFrom:        func(table string) string { return "DELETE " + table + " FROM " + table + " FORCE INDEX (PRIMARY)" },
	substringPosition: "INSTR",
	unionOperand:      parenthesized,
	listTables:        "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE()",

	forUpdate:    " FOR UPDATE",
	forShare:     " FOR SHARE",
	advisoryLock: noAdvisoryLock,

	goose:            goose.DialectMySQL,
	openForMigration: func(dsn string) (*sql.DB, error) { return openMySQLPool(dsn, migrationTimeout) },
	migrationLock:    func() (lock.SessionLocker, error) { return mysqlMigrationLock{}, nil },
	types: columnTypes{
		Bigint: "BIGINT", Serial: "BIGINT PRIMARY KEY AUTO_INCREMENT", Blob: "LONGBLOB",
		text: "VARCHAR(%d) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin",
	},
}

func forceMySQLIndex(table, index string) string { return table + " FORCE INDEX (" + index + ")" }

func openMySQL(dsn string) (writer, reader *sql.DB, err error) {
	db, err := openMySQLPool(dsn, 0)
	return db, db, err
}

// openMySQLPool opens a pool whose read timeout is the DSN's, raised to minReadTimeout if it is lower.
func openMySQLPool(dsn string, minReadTimeout time.Duration) (*sql.DB, error) {
	address, err := url.Parse(dsn)
	if err != nil {
		return nil, errBadDSN
	}
	host := net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), "3306"))
	certificates, driverOptions, err := cutMySQLTLS(address.RawQuery)
	if err != nil {
		return nil, err
	}
	config, err := mysql.ParseDSN("tcp(" + host + ")/" + strings.TrimPrefix(address.Path, "/") + "?" + driverOptions)
	if err != nil || config.DBName == "" {
		return nil, errBadDSN
	}
	if err := certificates.apply(config, address.Hostname()); err != nil {
		return nil, err
	}
	config.User = address.User.Username()
	config.Passwd, _ = address.User.Password()
	config.Timeout = cmp.Or(config.Timeout, connectTimeout)
	// This driver's COMMIT takes no context, so the read timeout is its only limit.
	config.ReadTimeout = max(cmp.Or(config.ReadTimeout, callTimeout), minReadTimeout)
	config.WriteTimeout = cmp.Or(config.WriteTimeout, callTimeout)
	config.InterpolateParams = true // one round trip for a statement, not three
	config.ClientFoundRows = true   // count matched rows, as the other engines do
	config.RejectReadOnly = true    // close a connection to a former primary; see classifyMySQL
	config.Logger = &mysql.NopLogger{}
	if config.Params == nil {
		config.Params = map[string]string{}
	}
	config.Params["transaction_isolation"] = "'READ-COMMITTED'"
	config.Params["sql_mode"] = "'TRADITIONAL,ONLY_FULL_GROUP_BY'"
	// MySQL then scans a statement's values byte by byte, and not as characters, which saves a tenth of an import's work.
	// Text still has the connection's character set, and is checked when it is stored. UTF-8 needs no other escaping.
	config.Params["character_set_client"] = "binary"
	// MySQL can time out an idle session but not an idle transaction. The pool therefore closes its idle connections
	// before this timeout; see SetConnMaxIdleTime below.
	for _, limit := range []string{"wait_timeout", "net_read_timeout", "net_write_timeout"} {
		config.Params[limit] = fmt.Sprint(idleTransactionTimeout.Seconds())
	}
	// MySQL keeps waiting for a lock after the client has given up, and keeps the transaction's other locks meanwhile.
	config.Params["innodb_lock_wait_timeout"] = fmt.Sprint(callTimeout.Seconds())
	config.Params["lock_wait_timeout"] = fmt.Sprint(max(callTimeout, minReadTimeout).Seconds()) // for locks on whole tables
	db := openWithWatchdog(func(dial watchdog.DialFunc) driver.Connector {
		config.DialFunc = dial
		connector, _ := mysql.NewConnector(config) // copies config, which ParseDSN has already validated
		return preparingConnector{Connector: connector, statements: mysqlStatements}
	}, new(net.Dialer).DialContext, config.Timeout)
	db.SetConnMaxIdleTime(idleTransactionTimeout * 3 / 4)
	return db, nil
}

const (
	// mysqlInsertRows is the number of rows in one INSERT. It divides an import's batch.
	mysqlInsertRows = 200
	// mysqlFewRows is the size up to which every INSERT is prepared. It covers a write's events, which are large.
	mysqlFewRows = 4
	// mysqlStatements is the most prepared INSERTs that a connection keeps. MySQL limits their number over all clients.
	mysqlStatements = 32
)

// insertMySQLChunk prepares the sizes of INSERT that recur: a full chunk, and a few rows. Parsing is a third of
// MySQL's work for a row that is sent as text. Any other size is too rare to repay its preparation.
func insertMySQLChunk(ctx context.Context, s session, into string, rows int, args []any) error {
	insert := "INSERT INTO " + into
	if !s.inTransaction || (rows > mysqlFewRows && rows < mysqlInsertRows) {
		return s.run(ctx, insert, args...)
	}
	statement, err := s.runner.PrepareContext(ctx, insert)
	if isStatementLimit(err) {
		return s.run(ctx, insert, args...)
	}
	if err == nil {
		defer statement.Close()
		_, err = statement.ExecContext(ctx, args...)
	}
	return s.translateError(ctx, err)
}

// isStatementLimit reports whether MySQL has reached max_prepared_stmt_count, which all its clients share. The statement
// can still be sent as text.
func isStatementLimit(err error) bool {
	driverErr, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && driverErr.Number == mysqlTooManyStatements
}

func mysqlOnConflict(t table, guard string) string {
	var assignments []string
	for _, column := range t.columns[t.keyCount:] {
		if guard == "" {
			assignments = append(assignments, column+" = excluded."+column)
		} else if column != guard {
			assignments = append(assignments, fmt.Sprintf("%[1]s = IF(excluded.%[2]s >= %[3]s.%[2]s, excluded.%[1]s, %[3]s.%[1]s)", column, guard, t.name))
		}
	}
	if guard != "" { // the guard is assigned last, because the other assignments must read its old value
		assignments = append(assignments, fmt.Sprintf("%[1]s = GREATEST(excluded.%[1]s, %[2]s.%[1]s)", guard, t.name))
	}
	return " AS excluded ON DUPLICATE KEY UPDATE " + strings.Join(assignments, ", ")
}

const (
	mysqlColumnExists      = 1060
	mysqlIndexExists       = 1061
	mysqlIndexDropped      = 1091
	mysqlTooManyStatements = 1461
)

func classifyMySQL(err error) errorClass {
	driverErr, ok := errors.AsType[*mysql.MySQLError](err)
	switch {
	case errors.Is(err, driver.ErrBadConn):
		// With RejectReadOnly, the driver returns this in place of the errors 1290, 1792 and 1836. Its other cause is a
		// connection that broke before the statement was sent, and a new connection cures that or fails differently.
		// Nothing has committed in either case. database/sql retries a single statement, but not a transaction.
		return classReadOnly
	case !ok:
		return classOutage
	}
	switch driverErr.Number {
	case 1205, 1213, 3101: // lock wait timeout, deadlock, conflict in group replication
		return classLockConflict
	case 1062, mysqlColumnExists, mysqlIndexExists, mysqlIndexDropped:
		return classDuplicate
	case 1048, 1264, 1366, 1406, 3819, 3854, 3988: // null, range, encoding, length, check, conversion
		return classBadValue
	case 1021, 1114:
		return classDiskFull
	case 1044, 1045, 1142, 1143, 1820, 1862, 3118, 3159: // no grant, wrong or expired password, locked account, TLS required
		return classDenied
	case 1040, 1053, 1317, 3024, 3032, 3169, 4031: // too busy, stopping, killed, max_execution_time, offline
		return classOutage
	case 3, 1026, 1030, 1037, 1038, 1041, 1135, 1206, 1598, 3100: // failure of a file, the engine, memory or replication
		return classOutage
	case 1129, 1152, 1158, 1159, 1160, 1161, 1180, 1203, 1226: // connection blocked, broken or over a limit; commit failed
		return classOutage
	}
	return classOther
}

// mysqlMigrationLock is a session lock, so MySQL releases it if the migrating server is killed.
type mysqlMigrationLock struct{}

const mysqlLockName = "SHA1(CONCAT('fitledger.', DATABASE()))"

// SessionLock implements lock.SessionLocker.
func (mysqlMigrationLock) SessionLock(ctx context.Context, conn *sql.Conn) error {
	for held := false; !held; {
		if err := conn.QueryRowContext(ctx, "SELECT GET_LOCK("+mysqlLockName+", 5)").Scan(&held); err != nil {
			return err
		}
	}
	return nil
}

// SessionUnlock implements lock.SessionLocker.
func (mysqlMigrationLock) SessionUnlock(ctx context.Context, conn *sql.Conn) error {
	_, err := conn.ExecContext(ctx, "DO RELEASE_LOCK("+mysqlLockName+")")
	return err
}
