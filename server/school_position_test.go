package server

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
)

func TestASchoolPositionKeepsItsStoredFormat(t *testing.T) {
	t.Parallel()
	for text, position := range map[string]schoolPosition[fitness.CardID]{
		"9007199254740993":     {ID: 1<<53 + 1},
		"[7,9007199254740993]": {School: 7, ID: 1<<53 + 1},
	} {
		encoded, err := json.Marshal(position)
		require.NoError(t, err)
		assert.Equal(t, text, string(encoded))
		var decoded schoolPosition[fitness.CardID]
		require.NoError(t, json.Unmarshal(encoded, &decoded))
		assert.Equal(t, position, decoded)
	}
}
