package rescore

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
)

func TestStoredCheckpointBytes(t *testing.T) {
	const stored = "1099511629568"
	want := checkpoint(fitness.NewCardID(2, 7))

	encoded, err := json.Marshal(want)
	require.NoError(t, err)
	assert.Equal(t, stored, string(encoded))

	var decoded checkpoint
	require.NoError(t, json.Unmarshal([]byte(stored), &decoded))
	assert.Equal(t, want, decoded)
}
