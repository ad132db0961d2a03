package jobs

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// The expected values are what storage format 1 wrote, and existing catalogs contain them.
func TestFailureStoredFormat(t *testing.T) {
	t.Parallel()
	for number, kind := range map[int]apperr.Kind{
		1: apperr.Invalid, 2: apperr.NotFound, 3: apperr.Exists, 4: apperr.Conflict, 5: apperr.Precondition,
		6: apperr.Unauthenticated, 7: apperr.Denied, 8: apperr.Exhausted, 9: apperr.Unavailable,
	} {
		failure := &apperr.Error{Kind: kind, Reason: "REASON", Message: "message"}
		stored := fmt.Sprintf(`{"kind":%d,"reason":"REASON","message":"message"}`, number)
		assert.Equal(t, stored, string(encodeFailure(failure)))
		assert.Equal(t, failure, Failure(Job{Failure: []byte(stored)}))
	}

	assert.Equal(t, "{}", string(encodeFailure(errors.New("an internal error"))))
	assert.Equal(t, errInternal, Failure(Job{Failure: []byte("{}")}))
	assert.Empty(t, encodeFailure(nil))
}
