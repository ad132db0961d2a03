package importer

import (
	"encoding/hex"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
)

func TestStoredRowNoteBytes(t *testing.T) {
	for stored, merge := range map[string]fitness.Merge{
		"00010203" + "010000" + "040506":          {Enrolled: true, Created: 4, Changed: 5, Unchanged: 6},
		"00010203" + "000100" + "000000":          {KeptPlacement: true},
		"00010203" + "000001" + "000000" + "0709": {KeptRemoval: true, Kept: []fitness.ItemID{7, 9}},
	} {
		note := encodeRowNote(0x010203, merge)
		assert.Equal(t, stored, hex.EncodeToString(note))

		position, decoded := decodeRowNote(note)
		assert.Equal(t, 0x010203, position)
		assert.Equal(t, merge, decoded)
	}
}

func TestStoredCheckpointBytes(t *testing.T) {
	assertStoredAs(t, `{"described":true,"rows":2000,"problems":7,"refusals":1,"written":false}`,
		checkpoint{SheetsSaved: true, Rows: 2000, Problems: 7, Refusals: 1})
}

func TestStoredRefusalListBytes(t *testing.T) {
	assert.Equal(t, "refusals", refusalList)
	assertStoredAs(t, `[{"row":3,"reason":"STUDENT_LISTED_TWICE","message":"why"}]`,
		[]refusal{{Row: 3, Reason: "STUDENT_LISTED_TWICE", Message: "why"}})
}

func assertStoredAs[T any](t *testing.T, stored string, value T) {
	t.Helper()
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	assert.Equal(t, stored, string(encoded))

	var decoded T
	require.NoError(t, json.Unmarshal([]byte(stored), &decoded))
	assert.Equal(t, value, decoded)
}
