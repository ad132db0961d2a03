package fitness

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAScorecardStoresItsFirstDate(t *testing.T) {
	card := Scorecard{ID: NewCardID(1, 1), Revision: 1, Presence: Enrolled, Date: 20721015}
	card.SetDate(20261015)
	card.SetDate(20271015)
	stored := AppendCard(nil, &card)
	assert.Equal(t, []byte{3, 0xee, 0xb5, 0xe1, 0x13, 0}, stored[len(stored)-6:], "the tag, 20721015 as a varint, and the end of the tags")

	decoded, err := DecodeCard(stored)
	require.NoError(t, err)
	assert.Equal(t, []Date{20271015, 20721015}, []Date{decoded.Date, decoded.PartitionDate()})
}
