package fitness

import (
	"encoding/hex"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var storedCard = Scorecard{
	ID: NewCardID(3, 5), Revision: 2, Date: 20251015, Identity: Identity{"G1", "07", "学生"},
	Placement: Placement{School: 4, Region: "N", Grade: 8, Class: "1", Sex: Female}, PlacedByHand: true,
	Standard: "s@1", Presence: Enrolled, Completion: Incomplete,
	Results: []Result{
		{Item: 5, Version: 2, Status: Measured, Source: FromHand, Value: -10, Rating: Rating{Score: 62_00, Bonus: 1_00, Band: "pass", Level: Pass}},
		{Item: TotalItem, Version: 3, Status: Deleted, Source: FromScoring},
	},
}

// formatOne is storedCard as storage format 1 wrote it. Every later release must read these bytes.
const formatOne = "010102080201809480808060048e86a813080447310430370ce5ada6e7949f024e02310673403102050101020413f060c8010870617373ff0404000600000000"

func TestFormatOne(t *testing.T) {
	stored, err := hex.DecodeString(formatOne)
	require.NoError(t, err)
	card, err := DecodeCard(stored)
	require.NoError(t, err)
	assert.Equal(t, storedCard, card)
	assert.Equal(t, stored, AppendCard(nil, &storedCard))

	for size := range stored {
		_, err := DecodeCard(stored[:size])
		assert.ErrorIs(t, err, ErrCorrupt, "cut to %d bytes", size)
	}
	_, err = DecodeCard(append(stored, 0))
	assert.ErrorIs(t, err, ErrCorrupt)
}

func FuzzDecodeCards(f *testing.F) {
	f.Add(AppendCard(AppendCard(nil, &storedCard), &storedCard))
	f.Fuzz(func(t *testing.T, stored []byte) {
		cards, _ := DecodeCards(stored)
		for i := range cards {
			again, err := DecodeCard(AppendCard(nil, &cards[i]))
			require.NoError(t, err)
			require.Equal(t, cards[i], again)
		}
	})
}

func TestFormatTwo(t *testing.T) {
	card := storedCard
	card.IdentityVersion = 3
	stored := AppendCard(nil, &card)
	assert.Equal(t, "02"+formatOne[2:]+"010600", hex.EncodeToString(stored))

	cards, err := DecodeCards(AppendCard(stored, &storedCard))
	require.NoError(t, err)
	assert.Equal(t, []Scorecard{card, storedCard}, cards)
	for size := range stored {
		_, err := DecodeCard(stored[:size])
		assert.ErrorIs(t, err, ErrCorrupt, "cut to %d bytes", size)
	}
}

func TestASealedScorecardStoresWhomItIsMergedInto(t *testing.T) {
	card := storedCard
	card.MergedInto = 7
	stored := AppendCard(nil, &card)
	assert.Equal(t, "02"+formatOne[2:]+"020e00", hex.EncodeToString(stored))
	decoded, err := DecodeCard(stored)
	require.NoError(t, err)
	assert.Equal(t, card, decoded)
}

func TestRetakesAndExcusesAreStoredAsTaggedFields(t *testing.T) {
	card := storedCard.Clone()
	card.Results[0].Retake = Retake{Count: 2, FirstStatus: Measured, FirstValue: 3}
	card.Results[0].FirstScore, card.Results[0].FirstLevel = 10, Fail
	card.Put(Result{Item: 6, Version: 1, Status: Deferred, Source: FromHand, Excuse: NewExcuse(ExcuseDetails{"a", "b", "c"})})
	stored := AppendCard(nil, &card)
	assert.Regexp(t, "04050201010614"+"0506026102620263"+"00$", hex.EncodeToString(stored))
	decoded, err := DecodeCard(stored)
	require.NoError(t, err)
	assert.True(t, card.Equal(&decoded))
}
