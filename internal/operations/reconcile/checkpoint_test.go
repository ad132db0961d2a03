package reconcile

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCheckpointsAreStoredAsInFormat1(t *testing.T) {
	t.Parallel()
	assertStoredAs(t, `{"after":549755814144,"changes":12,"revisions":34}`, comparisonCheckpoint{After: 549755814144, Changes: 12, Revisions: 34})
	assertStoredAs(t, `{"campaign":1,"after":549755814144,"revisions":34}`, rebuildCheckpoint{Campaign: 1, After: 549755814144, Revisions: 34})
}

// assertStoredAs checks that a checkpoint is written as exactly these bytes, and is read back from them.
func assertStoredAs[Checkpoint any](t *testing.T, stored string, checkpoint Checkpoint) {
	t.Helper()
	written, err := json.Marshal(checkpoint)
	require.NoError(t, err)
	assert.Equal(t, stored, string(written))

	var read Checkpoint
	require.NoError(t, json.Unmarshal([]byte(stored), &read))
	assert.Equal(t, checkpoint, read)
}
