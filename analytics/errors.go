package analytics

import (
	"errors"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Reasons of the errors that callers act on.
const (
	// ReasonSnapshotLost means that the requested snapshot is missing from ClickHouse, or incomplete.
	ReasonSnapshotLost = "SNAPSHOT_LOST"
	// ReasonNewerSchema means that a later release has upgraded the schema.
	ReasonNewerSchema = "ANALYTICS_SCHEMA_TOO_NEW"
)

// errBadDSN replaces the parser's error, which can repeat the DSN with its password.
var errBadDSN = errors.New("the ClickHouse DSN is not of the form clickhouse://user:password@host:port/database")

// ClickHouse's error codes.
const (
	codeTableExists     = 57
	codeUnknownTable    = 60
	codeUnknownDatabase = 81
	codeIncorrectData   = 117
	codeNeedsPassword   = 194
	codeThrowIf         = 395
	codeUnknownDisk     = 479
	codeAccessDenied    = 497
	codeS3Error         = 499
	codeLoginFailed     = 516
)

// badRowCodes are the errors that a row's contents can cause: an argument out of bounds, a string that is
// too large, arrays of unequal sizes, a value outside its type's range, and a violated constraint.
var badRowCodes = []int32{69, 131, 190, 321, 469}

// damageCodes are the errors of reading a damaged file: it ends early, has an impossible block size, fails its checksum, is
// missing, lacks its marks, is corrupt, cannot be decompressed, or names an unknown codec.
var damageCodes = []int32{32, 33, 39, 40, 107, 226, 246, 271, 432}

func isDamage(err error) bool { return hasCode(err, damageCodes...) }

// IsServerError reports whether ClickHouse answered with err. It is false if ClickHouse did not answer.
func IsServerError(err error) bool {
	_, ok := errors.AsType[*clickhouse.Exception](err)
	return ok
}

// IsS3Error reports whether ClickHouse answered that a request to the S3 store has failed.
func IsS3Error(err error) bool { return hasCode(err, codeS3Error) }

// asSnapshotLost gives an error the reason [ReasonSnapshotLost] if it says that a snapshot's table or rows are missing or
// damaged.
func asSnapshotLost(err error) error {
	if hasCode(err, codeUnknownTable, codeUnknownDatabase, codeIncorrectData, codeThrowIf) || isDamage(err) {
		return snapshotLostError(err)
	}
	return err
}

func outageError(cause error) error {
	if hasCode(cause, codeAccessDenied, codeLoginFailed, codeNeedsPassword) {
		return &apperr.Error{
			Kind: apperr.Unavailable, Reason: apperr.ReasonDatabaseDown, Cause: cause,
			Message: "the report database denies Fitledger access; check the DSN's user and password, and the user's grants",
		}
	}
	return &apperr.Error{Kind: apperr.Unavailable, Reason: apperr.ReasonDatabaseDown, Message: "the report database is unavailable", Cause: cause}
}

func snapshotLostError(cause error) error {
	return &apperr.Error{Kind: apperr.Unavailable, Reason: ReasonSnapshotLost, Message: "ClickHouse no longer holds the report's snapshot", Cause: cause}
}

func hasCode(err error, codes ...int32) bool {
	exception, ok := errors.AsType[*clickhouse.Exception](err)
	return ok && slices.Contains(codes, exception.Code)
}
