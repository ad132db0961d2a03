package fitness

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

func clubDefinition(tb testing.TB) string {
	tb.Helper()
	definition, err := os.ReadFile("../../examples/club-standard.yaml")
	require.NoError(tb, err)
	return string(definition)
}

func clubStandard(t *testing.T) *Standard {
	t.Helper()
	std, err := ParseStandard([]byte(clubDefinition(t)))
	require.NoError(t, err)
	return std
}

// values maps item codes to a number, or to a Status.
type values map[string]any

func (v values) readings(std *Standard) []Reading {
	var readings []Reading
	for code, value := range v {
		reading := Reading{Item: std.ItemByCode(code).ID, Status: Measured}
		switch value := value.(type) {
		case Status:
			reading.Status = value
		case int:
			reading.Value = Hundredths(value * 100)
		case float64:
			reading.Value, _ = RoundHundredths(value)
		}
		readings = append(readings, reading)
	}
	return readings
}

func scoredCard(std *Standard, sex Sex, grade Grade, layers ...values) *Scorecard {
	card := &Scorecard{ID: NewCardID(1, 1), Presence: Enrolled, Placement: Placement{School: 1, Sex: sex, Grade: grade}}
	for _, layer := range layers {
		for _, reading := range layer.readings(std) {
			card.Record(reading, FromImport)
		}
	}
	card.ScoreAndVersion(&Scorecard{ID: card.ID}, std)
	return card
}

func resultOf(std *Standard, card *Scorecard, code string) Result {
	return card.Result(std.ItemByCode(code).ID)
}

// fullMarksValues earn a boy in grade 8 a score of 100 for every item, and no bonus.
var fullMarksValues = values{
	"height": 165, "weight": 52, "vital_capacity": 3940, "sprint_50m": 7.5, "sit_and_reach": 19.6,
	"standing_long_jump": 240, "pull_ups": 14, "run_1000m": 230,
}

func TestItemScores(t *testing.T) {
	std := DefaultStandard()
	for _, c := range []struct {
		item         string
		value        any
		score, bonus Hundredths
	}{
		{"sprint_50m", 7.5, 100, 0},
		{"sprint_50m", 7.51, 95, 0}, // no rounding
		{"sprint_50m", 19, 0, 0},
		{"pull_ups", 0, 0, 0},
		{"pull_ups", 15, 100, 1},
		{"pull_ups", 99, 100, 10},
		{"run_1000m", 227, 100, 0},
		{"run_1000m", 226, 100, 1},
		{"sit_and_reach", -0.1, 62, 0},
		{"pull_ups", Absent, 0, 0},
	} {
		r := resultOf(std, scoredCard(std, Male, 8, values{c.item: c.value}), c.item)
		assert.True(t, r.Scored(), "%v", c)
		assert.Equal(t, [2]Hundredths{c.score * 100, c.bonus * 100}, [2]Hundredths{r.Score, r.Bonus}, "%v", c)
	}
	assert.False(t, resultOf(std, scoredCard(std, Male, 8, values{"pull_ups": Exempt}), "pull_ups").Scored())
	assert.False(t, resultOf(std, scoredCard(std, Male, 8, values{"rope_skipping": 150}), "rope_skipping").Scored())
}

func TestBMIRoundsHalfUpBeforeItsBand(t *testing.T) {
	std := DefaultStandard()
	for _, c := range []struct {
		height, weight float64
		want           Result
	}{
		{160, 80, Result{Value: 31_30, Rating: Rating{Score: 60_00, Band: "obese", Level: Pass}}},
		{200, 90.19, Result{Value: 22_50, Rating: Rating{Score: 100_00, Band: "normal", Level: Excellent}}},
		{200, 90.2, Result{Value: 22_60, Rating: Rating{Score: 80_00, Band: "overweight", Level: Good}}},
		{200, 62.4, Result{Value: 15_60, Rating: Rating{Score: 80_00, Band: "low", Level: Good}}},
	} {
		got := resultOf(std, scoredCard(std, Male, 8, values{"height": c.height, "weight": c.weight}), "bmi")
		assert.Equal(t, c.want, Result{Value: got.Value, Rating: got.Rating})
	}
}

func TestTotalAndCompletion(t *testing.T) {
	std := DefaultStandard()
	for name, c := range map[string]struct {
		change     values
		total      Hundredths
		completion Completion
	}{
		"full marks":              {nil, 100_00, Complete},
		"bonuses are unweighted":  {values{"pull_ups": 24, "run_1000m": 195}, 120_00, Complete},
		"absent scores 0":         {values{"run_1000m": Absent}, 80_00, Absentee},
		"absent from weighing":    {values{"weight": Absent}, 85_00, Absentee},
		"a blank leaves no total": {values{"pull_ups": Deleted}, 0, Incomplete},
		"exempt leaves no total":  {values{"height": Exempt, "pull_ups": Deleted}, 0, Exempted},
	} {
		card := scoredCard(std, Male, 8, fullMarksValues, c.change)
		assert.Equal(t, c.completion, card.Completion, name)
		assert.Equal(t, c.total, card.Result(TotalItem).Value, name)
		assert.Equal(t, c.total != 0, card.Result(TotalItem).Live(), name)
	}
	assert.Equal(t, []*Item{std.ItemByCode("pull_ups")}, std.Lacking(scoredCard(std, Male, 8, fullMarksValues, values{"pull_ups": Deleted})))
}

func TestBandRoundingIsTheStandardsChoice(t *testing.T) {
	assert.Equal(t, "pass", DefaultStandard().band(roundToDecimals(79_95, DefaultStandard().bandDecimals)).Name)
	club := clubStandard(t)
	assert.Equal(t, "gold", club.band(roundToDecimals(79_50, club.bandDecimals)).Name)
}

func TestAnotherStandard(t *testing.T) {
	club := clubStandard(t)
	card := scoredCard(club, Female, 5, values{"plank": 200, "agility_run": 17.5, "resting_pulse": 90})
	// 50 + 28.125 + 5, and a bonus of 6 that is capped at 5.
	assert.Equal(t, Rating{Score: 88_13, Bonus: 5_00, Band: "gold", Level: Excellent}, card.Result(TotalItem).Rating)
	assert.Equal(t, "raised", resultOf(club, card, "resting_pulse").Band)
	assert.Equal(t, []NextStep{{Item: club.ItemByCode("agility_run"), Value: 15_00, Score: 100_00}}, club.NextSteps(card))
	assert.Error(t, club.CheckPlacement(Placement{Sex: Male, Grade: 7}))
}

func TestNextStepsIncludeBonuses(t *testing.T) {
	std := DefaultStandard()
	assert.Equal(t, []NextStep{
		{Item: std.ItemByCode("sprint_50m"), Value: 7_50, Score: 100_00},
		{Item: std.ItemByCode("pull_ups"), Value: 15_00, Score: 100_00, Bonus: 1_00},
		{Item: std.ItemByCode("run_1000m"), Value: 226_00, Score: 100_00, Bonus: 1_00},
	}, std.NextSteps(scoredCard(std, Male, 8, fullMarksValues, values{"sprint_50m": 7.51})))
}

func TestCheck(t *testing.T) {
	std := DefaultStandard()
	for reason, cases := range map[string][]values{
		"":                        {{"pull_ups": 0}, {"rope_skipping": 100}, {"height": 250}, {"pull_ups": Absent}},
		ReasonOutOfRange:          {{"height": 250.01}, {"vital_capacity": 17}, {"pull_ups": 3.5}},
		ReasonWrongSex:            {{"sit_ups": 30}, {"run_800m": Absent}},
		apperr.ReasonInvalidField: {{"bmi": 20}, {"total": 80}},
	} {
		for _, v := range cases {
			assert.Equal(t, reason, apperr.ReasonOf(std.Check(v.readings(std)[0], Male, 8)), "%v", v)
		}
	}
}
