package store

import (
	"database/sql"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
)

// nullIfEmpty stores empty text as NULL, so that a unique index ignores it.
func nullIfEmpty(text string) sql.NullString { return sql.NullString{String: text, Valid: text != ""} }

// nullableText scans a column that was written with nullIfEmpty.
type nullableText struct{ text *string }

// Scan implements sql.Scanner.
func (t nullableText) Scan(value any) error {
	var stored sql.NullString
	err := stored.Scan(value)
	*t.text = stored.String
	return err
}

// toMicros returns the stored form of a time: microseconds since 1970, or 0 for the zero time. Times are stored as
// integers because the engines handle time zones differently.
func toMicros(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMicro()
}

// timeScanner scans a column that was written with toMicros. NULL becomes the zero time.
type timeScanner struct{ *time.Time }

// Scan implements sql.Scanner.
func (t timeScanner) Scan(value any) error {
	var stored sql.NullInt64
	err := stored.Scan(value)
	*t.Time = time.Time{}
	if stored.Int64 != 0 {
		*t.Time = time.UnixMicro(stored.Int64).UTC()
	}
	return err
}

// emptyIfNil keeps a nil slice from being stored as NULL.
func emptyIfNil(blob []byte) []byte {
	if blob == nil {
		return []byte{}
	}
	return blob
}

func encodeCard(card *fitness.Scorecard) []byte {
	const usualSize = 320
	return fitness.AppendCard(make([]byte, 0, usualSize), card)
}
