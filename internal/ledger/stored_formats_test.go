package ledger

import (
	"encoding/hex"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
)

func TestStoredOutcomeBytes(t *testing.T) {
	outcome := Outcome{Note: []byte{0xaa, 0xbb}, Card: fitness.Scorecard{
		ID: fitness.NewCardID(1, 1), Revision: 3, Presence: fitness.Enrolled,
		Identity: fitness.Identity{Name: "A"}, Placement: fitness.Placement{School: 4, Grade: 8, Sex: fitness.Male},
	}}
	const (
		note = "02aabb"
		card = "010100080100" + "808480808020060008" + "00000241000000" + "00"
	)
	assert.Equal(t, note, hex.EncodeToString(encodeOutcome(&outcome, false)))
	assert.Equal(t, note+card, hex.EncodeToString(encodeOutcome(&outcome, true)))

	record, err := hex.DecodeString(note + card)
	require.NoError(t, err)
	replayed := (&Write{Scope: scope.System("test")}).replay(0, record)
	require.NoError(t, replayed.Err)
	assert.Equal(t, outcome.Note, replayed.Note)
	assert.True(t, outcome.Card.Equal(&replayed.Card))

	assert.Equal(t, Outcome{Note: outcome.Note, Replayed: true}, new(Write).replay(0, record[:3]), "a record without a scorecard")
	assert.ErrorIs(t, new(Write).replay(0, record[:2]).Err, fitness.ErrCorrupt, "a truncated note")
}

func TestConsistencyTokenBytes(t *testing.T) {
	const token = "AYAIBv8D2AQ" // 01, then 8008 06 for the first scorecard and ff03 d804 for the second
	assert.Equal(t, token, ConsistencyToken(&fitness.Scorecard{ID: 512, Revision: 3}, &fitness.Scorecard{ID: 256, Revision: 300}))

	revisions, err := parseConsistencyToken(token)
	require.NoError(t, err)
	assert.Equal(t, map[fitness.CardID]int64{512: 3, 256: 300}, revisions)
}
