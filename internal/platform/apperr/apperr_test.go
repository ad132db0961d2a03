package apperr

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// A failed job stores the number of its error's kind.
func TestKindsKeepTheirStoredNumbers(t *testing.T) {
	assert.Equal(t,
		[]Kind{1, 2, 3, 4, 5, 6, 7, 8, 9},
		[]Kind{Invalid, NotFound, Exists, Conflict, Precondition, Unauthenticated, Denied, Exhausted, Unavailable})
}
