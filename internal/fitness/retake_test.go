package fitness

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func retake(std *Standard, v values) func(*Scorecard) {
	return func(c *Scorecard) {
		reading := v.readings(std)[0]
		c.Record(reading.AsRetakeOf(c.Result(reading.Item).Reading()), FromHand)
	}
}

func TestARetakeKeepsTheFirstResultAndTheFirstTotal(t *testing.T) {
	std := DefaultStandard()
	first := scoredCard(std, Male, 8, fullMarksValues, values{"sprint_50m": Absent})

	card, changed := applyChange(t, std, first, retake(std, values{"sprint_50m": 15}))
	assert.Equal(t, []string{"sprint_50m", "total"}, changed)
	card, _ = applyChange(t, std, card, retake(std, values{"sprint_50m": 6.5}))

	sprint, total := resultOf(std, card, "sprint_50m"), card.Result(TotalItem)
	assert.Equal(t, Retake{Count: 2, FirstStatus: Absent}, sprint.Retake)
	assert.Equal(t, Fail, sprint.FirstLevel)
	assert.Equal(t, Hundredths(100_00), total.Value)
	assert.Equal(t, Retake{Count: 1, FirstStatus: Measured, FirstValue: 80_00}, total.Retake)
	assert.Equal(t, Good, total.FirstLevel)
	assert.Zero(t, resultOf(std, card, "bmi").Retake)

	_, changed = applyChange(t, std, card, func(*Scorecard) {})
	assert.Empty(t, changed, "scoring again changes nothing")
	card, _ = applyChange(t, std, card, recordByHand(std, values{"sprint_50m": Deleted}))
	assert.Zero(t, card.Result(TotalItem).Retake)
}

func TestADeferredItemLeavesNoTotalUntilItIsTaken(t *testing.T) {
	std := DefaultStandard()
	card := scoredCard(std, Male, 8, fullMarksValues, values{"sprint_50m": Deferred})
	assert.Equal(t, Postponed, card.Completion)
	assert.False(t, card.Result(TotalItem).Live())

	card, _ = applyChange(t, std, card, recordByHand(std, values{"sprint_50m": 6.5}))
	assert.Equal(t, Complete, card.Completion)
}
