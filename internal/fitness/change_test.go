package fitness

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// applyChange applies a change to a copy of before. It returns the copy, and the codes of the results that got a new
// version.
func applyChange(t *testing.T, std *Standard, before *Scorecard, change func(*Scorecard)) (*Scorecard, []string) {
	t.Helper()
	card := before.Clone()
	change(&card)
	changed := card.ScoreAndVersion(before, std)
	assert.Equal(t, changed, card.Revision == before.Revision+1)
	var codes []string
	for _, r := range card.Since(before).Results {
		codes = append(codes, std.Item(r.Item).Code)
	}
	return &card, codes
}

func recordByHand(std *Standard, v values) func(*Scorecard) {
	return func(c *Scorecard) { c.Record(v.readings(std)[0], FromHand) }
}

func TestOnlyWhatChangedAdvances(t *testing.T) {
	std := DefaultStandard()
	first := scoredCard(std, Male, 8, fullMarksValues)

	card, codes := applyChange(t, std, first, recordByHand(std, values{"weight": 52}))
	assert.Empty(t, codes)
	assert.Equal(t, first, card)

	_, codes = applyChange(t, std, first, recordByHand(std, values{"standing_long_jump": 241}))
	assert.Equal(t, []string{"standing_long_jump"}, codes, "the score, and so the total, is the same")

	_, codes = applyChange(t, std, first, recordByHand(std, values{"weight": 90}))
	assert.Equal(t, []string{"weight", "bmi", "total"}, codes)

	card, codes = applyChange(t, std, first, func(c *Scorecard) { c.Name = "Another name" })
	assert.Empty(t, codes)
	assert.EqualValues(t, 2, card.Revision)

	_, codes = applyChange(t, std, first, func(c *Scorecard) { c.Class = "2" })
	assert.Len(t, codes, len(first.Results), "a change of placement advances every result")
}

func TestADeletionIsAHigherVersionWithNoValue(t *testing.T) {
	std := DefaultStandard()
	card, codes := applyChange(t, std, scoredCard(std, Male, 8, fullMarksValues), recordByHand(std, values{"height": Deleted}))
	assert.Equal(t, []string{"height", "bmi", "total"}, codes)
	assert.Equal(t, Result{Item: TotalItem, Version: 2, Status: Deleted, Source: FromScoring}, card.Result(TotalItem))

	card, _ = applyChange(t, std, card, recordByHand(std, values{"height": 165}))
	assert.EqualValues(t, 3, resultOf(std, card, "height").Version)

	card, _ = applyChange(t, std, card, func(c *Scorecard) { c.Name = "Someone"; c.Withdraw(Erased, FromHand) })
	assert.Zero(t, card.Identity)
	assert.Zero(t, card.Placement)
	for _, r := range card.Results {
		assert.Equal(t, Result{Item: r.Item, Version: r.Version, Status: Deleted, Source: FromHand}, r)
	}
}

func TestMerge(t *testing.T) {
	std := DefaultStandard()
	jump := std.ItemByCode("standing_long_jump").ID
	row := Enrolment{Placement: Placement{School: 1, Grade: 8, Class: "1", Sex: Male}, Readings: fullMarksValues.readings(std)}
	merge := func(card *Scorecard, row Enrolment, overwrite bool) Merge {
		m, err := card.Merge(row, std, overwrite)
		require.NoError(t, err)
		return m
	}
	card := &Scorecard{}
	assert.Equal(t, Merge{Enrolled: true, Created: 8}, merge(card, row, false))
	assert.Equal(t, Merge{Unchanged: 8}, merge(card, row, false))

	before := card.Clone()
	assert.Equal(t, Merge{}, merge(card, Enrolment{Placement: Placement{School: 1, Grade: 8, Sex: Male}}, true))
	assert.True(t, card.Equal(&before), "blank cells erase nothing")

	card.Record(Reading{Item: jump, Status: Deleted}, FromHand)
	card.Class, card.PlacedByHand = "2", true
	assert.Equal(t, Merge{Unchanged: 7, Kept: []ItemID{jump}, KeptPlacement: true}, merge(card, row, false))
	assert.Equal(t, Merge{Unchanged: 7, Created: 1}, merge(card, row, true))
	assert.True(t, card.Equal(&before))

	other := row
	other.School = 2
	_, err := card.Merge(other, std, true)
	assert.Equal(t, ReasonOtherSchool, apperr.ReasonOf(err))

	card.Withdraw(Removed, FromHand)
	assert.True(t, merge(card, row, false).KeptRemoval)
	removed := card.Clone()
	assert.Equal(t, Merge{Enrolled: true, Created: 8}, merge(card, other, false), "a removal by the old school does not block the new school")

	assert.Equal(t, Merge{Enrolled: true}, merge(&removed, Enrolment{Placement: other.Placement}, false))
	assert.Equal(t, Merge{Created: 8}, merge(&removed, other, false), "the old school's deletions do not block results that follow the new school's roster")
}
