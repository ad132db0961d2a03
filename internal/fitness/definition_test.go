package fitness

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

func TestBadDefinitionsAreRefusedWithTheCause(t *testing.T) {
	for _, c := range [][3]string{
		{"75: 80,", "75: 130,", "not monotonic"},
		{"75: 17.5", "75: 15", "not monotonic"},
		{"6: 60", "6: 20", "not monotonic"},
		{"plank: 50,", "plank: 49,", "add up to 100, not 99"},
		{"plank: 50,", "push_ups: 50,", "push_ups"},
		{"75: 17.5", "75: 17.555", "two decimals"},
		{"bonus_cap:", "bonus_limit:", "bonus_limit"},
		{"code: agility_run", "code: plank", "used twice"},
		{"code: resting_pulse", "code: total", "reserved"},
		{"none, from: 0", "none, from: 10", "start from 0"},
		{"level: pass", "level: fine", "fine"},
		{"grades: [5, 6]", "grades: [5, 5]", "two groups"},
		{"grades: [5, 6]", "grades: [17]", "17"},
		{"sexes: [M, F]", "sexes: [M, X]", "X"},
		{"raised, score", "raised, up_to: 99, score", "the last has none"},
		{"min: 8, max: 60", "min: 60, max: 8", "below max"},
		{"unit: count,", "unit: count, bmi: {height: plank, weight: plank},", "in cm"},
		{"version: 1", "version: 0", "version"},
		{"name: club", "name: Club@2", "name"},
		{"title:", strings.Repeat("#", MaxDefinitionBytes) + "\ntitle:", "larger"},
	} {
		valid, invalid, wantError := c[0], c[1], c[2]
		require.Contains(t, clubDefinition(t), valid)
		_, err := ParseStandard([]byte(strings.Replace(clubDefinition(t), valid, invalid, 1)))
		assert.ErrorContains(t, err, wantError)
		assert.True(t, apperr.IsKind(err, apperr.Invalid))
	}
}

func TestDefaultStandardCoversEveryCohort(t *testing.T) {
	for grade := Grade(1); grade <= MaxGrade; grade++ {
		assert.True(t, DefaultStandard().Covers(Male, grade) && DefaultStandard().Covers(Female, grade))
	}
}

// Every standard that parses must be able to score a scorecard, and scoring it again must change nothing.
func FuzzParseStandard(f *testing.F) {
	f.Add(clubDefinition(f))
	f.Fuzz(func(t *testing.T, definition string) {
		std, err := ParseStandard([]byte(definition))
		if err != nil {
			return
		}
		for cohort := range std.groups {
			best := values{}
			for _, item := range std.Required(cohort.sex, cohort.grade) {
				best[item.Code] = item.Max.Float()
			}
			card := scoredCard(std, cohort.sex, cohort.grade, best)
			require.Equal(t, Complete, card.Completion)
			std.NextSteps(card)
			again := card.Clone()
			require.False(t, again.ScoreAndVersion(card, std))
		}
	})
}
