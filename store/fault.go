package store

import (
	"context"
	"log/slog"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// A fault is a failure that retrying cannot cure, such as a damaged file. A database remembers its first fault until it
// is closed: every write and every Ping then returns it, although most statements would still succeed.

// The reasons of faults. Their kind is Unavailable.
const (
	reasonDamaged = "DATABASE_DAMAGED"
	reasonMissing = "DATABASE_MISSING"
)

// checkFault returns an error if the database has a fault or is behind. On SQLite it checks that the open files are still
// in place, which costs two stat calls.
func (d *database) checkFault(ctx context.Context) error {
	if fault := d.fault.Load(); fault != nil {
		return fault
	}
	if err := d.file.check(); err != nil {
		return d.translateError(context.WithoutCancel(ctx), err)
	}
	if d.ready.Load() { // Prepare must be able to finish, so that the database can be compared again
		return d.checkNotBehind()
	}
	return nil
}

// setFault remembers a fault unless there already is one, and returns the one that is remembered.
func (d *database) setFault(ctx context.Context, fault *apperr.Error) error {
	if d.fault.CompareAndSwap(nil, fault) {
		slog.ErrorContext(ctx, "a database takes no more writes", "reason", fault.Reason, "error", fault)
	}
	return d.fault.Load()
}

func (d *database) damaged(cause error) *apperr.Error {
	if d.role == viewRole {
		return &apperr.Error{Kind: apperr.Unavailable, Reason: reasonDamaged, Message: d.name + " is damaged", Cause: cause}
	}
	return &apperr.Error{
		Kind: apperr.Unavailable, Reason: reasonDamaged, Cause: cause,
		Message: d.name + " is damaged, and takes no writes; stop the server, and run `fitledger restore`",
	}
}

func (d *database) missing(cause error) *apperr.Error {
	if d.role == viewRole {
		return &apperr.Error{Kind: apperr.Unavailable, Reason: reasonMissing, Message: d.name + " has lost a file", Cause: cause}
	}
	return &apperr.Error{
		Kind: apperr.Unavailable, Reason: reasonMissing, Cause: cause,
		Message: d.name + " has lost a file, and takes no writes; stop the server, and put the file back or run `fitledger restore`",
	}
}

// logLost saves the writes that only a deleted write-ahead log contains, and stops further writes.
func (d *database) logLost(ctx context.Context, cause error) error {
	if d.role == viewRole {
		return d.setFault(ctx, d.missing(cause))
	}
	if d.fault.Load() == nil {
		if err := d.file.checkpoint(ctx); err != nil {
			slog.ErrorContext(ctx, "could not save a deleted write-ahead log; stop the server gracefully, which tries again", "error", err)
		}
	}
	return d.setFault(ctx, &apperr.Error{
		Kind: apperr.Unavailable, Reason: reasonMissing, Cause: cause,
		Message: d.name + " has lost its write-ahead log, and takes no writes; restart the server",
	})
}
