// Package apperr defines the errors that may be shown to a client.
package apperr

import (
	"errors"
	"fmt"
)

// Kind classifies an Error. The server maps each kind to one status code.
type Kind uint8

// The kinds of Error. Their numbers are stored with failed jobs, so add new kinds at the end.
const (
	Invalid         Kind = iota + 1 // the request is invalid in any state
	NotFound                        // the requested record does not exist
	Exists                          // the record to create already exists
	Conflict                        // the request was based on a stale read
	Precondition                    // the current state does not allow the request
	Unauthenticated                 // the caller is unknown
	Denied                          // the caller may not do this
	Exhausted                       // a limit was reached
	Unavailable                     // a database is unreachable, and the caller can retry
)

// Error is a failure that may be shown to a client. Any other error is internal.
type Error struct {
	Kind Kind
	// Reason is a stable UPPER_SNAKE name that programs can switch on.
	Reason  string
	Message string
	// Violations list the invalid request fields.
	Violations []Violation
	// Metadata has details that help a client recover, such as the current version.
	Metadata map[string]string
	// Cause is for the log and never reaches a client.
	Cause error
}

// Violation says what is wrong with one field.
type Violation struct {
	Field       string
	Description string
}

// Reasons that many packages raise.
const (
	ReasonInvalidField = "INVALID_FIELD"
	ReasonOutOfScope   = "OUT_OF_SCOPE"
	ReasonLimit        = "LIMIT_EXCEEDED"
	ReasonDatabaseDown = "DATABASE_UNAVAILABLE"
)

// Errorf returns an Error with a formatted message.
func Errorf(kind Kind, reason, format string, args ...any) *Error {
	return &Error{Kind: kind, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// InvalidField returns an Error that names an invalid request field.
func InvalidField(field, format string, args ...any) *Error {
	return FieldError(ReasonInvalidField, field, format, args...)
}

// FieldError is InvalidField with a more specific reason.
func FieldError(reason, field, format string, args ...any) *Error {
	description := fmt.Sprintf(format, args...)
	return &Error{Kind: Invalid, Reason: reason, Message: field + ": " + description, Violations: []Violation{{field, description}}}
}

// Error returns the message and, for logs, the cause.
func (e *Error) Error() string {
	if e.Cause != nil {
		return e.Message + ": " + e.Cause.Error()
	}
	return e.Message
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }

// IsKind reports whether err is an Error of that kind.
func IsKind(err error, kind Kind) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Kind == kind
}

// ReasonOf returns the reason of an Error, or "" for any other error.
func ReasonOf(err error) string {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Reason
	}
	return ""
}

// First returns the first of errs that is not nil.
func First(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}
