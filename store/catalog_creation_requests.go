package store

import (
	"bytes"
	"context"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/fingerprint"
)

var creationRequestsTable = newTable("creation_requests", 2, "subject, request_id, fingerprint, subject_id")

// createOnce reserves the id of a new campaign or school. If an earlier request had the same requestID, it returns the
// id of that request's record instead, and isNew is false. sum is the fingerprint of the request's other fields.
func createOnce[ID ~int32](
	ctx context.Context, tx session, subject fitness.Subject, requestID string, sum [fingerprint.Size]byte, nextID func() (ID, error),
) (id ID, isNew bool, err error) {
	if requestID == "" {
		id, err = nextID()
		return id, true, err
	}
	if err := fitness.CheckText("request_id", requestID, fitness.MaxCodeLength); err != nil {
		return 0, false, err
	}
	var storedSum []byte
	found, err := tx.queryRow(ctx, []any{&storedSum, &id},
		"SELECT fingerprint, subject_id FROM creation_requests WHERE subject = ? AND request_id = ?", string(subject), requestID)
	if found && !bytes.Equal(storedSum, sum[:]) {
		err = apperr.FieldError("REQUEST_ID_REUSED", "request_id", "was already used to create a different %s", subject)
	}
	if found || err != nil {
		return id, false, err
	}
	if id, err = nextID(); err != nil {
		return 0, false, err
	}
	return id, true, retryOnDuplicate(tx.insert(ctx, creationRequestsTable, []any{string(subject), requestID, sum[:], id}))
}
