package quality

import (
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/localize"
)

const boysEvents = "vital_capacity,sprint_50m,sit_and_reach,standing_long_jump,pull_ups,run_1000m"

func TestEachPlantedFaultIsFound(t *testing.T) {
	t.Parallel()
	// Each fault is planted in an honest school with three classes of grade 7. Students with an even index are boys.
	// In want, N stands for any number.
	faults := map[string]struct {
		plant func(s *testSchool, class []*fitness.Scorecard)
		want  []string
	}{
		"nothing": {func(*testSchool, []*fitness.Scorecard) {}, nil},
		"a BMI of 6.9": {
			func(s *testSchool, class []*fitness.Scorecard) {
				s.set(class[0], "height", 170)
				s.set(class[0], "weight", 20)
			},
			[]string{"IMPLAUSIBLE_VALUE 7-1 height,weight,bmi: 6.9 kg/m² is outside the plausible range for the grade, which is from 11 kg/m² to 40 kg/m²"},
		},
		"a sprint of 5.6 s": {
			func(s *testSchool, class []*fitness.Scorecard) { s.set(class[0], "sprint_50m", 5.6) },
			[]string{"IMPLAUSIBLE_VALUE 7-1 sprint_50m: 5.6 s is outside the plausible range for the grade, which is from 6.2 s to 15 s"},
		},
		"a run that is a lap short": {
			func(s *testSchool, class []*fitness.Scorecard) { s.set(class[0], "run_1000m", 165.5) },
			[]string{"IMPLAUSIBLE_VALUE 7-1 run_1000m: 2'45.5 is outside the plausible range for the grade, which is from 3'08 to 8'10"},
		},
		"a class with every sprint wrong": {
			func(s *testSchool, class []*fitness.Scorecard) {
				for i, card := range class {
					s.set(card, "sprint_50m", 5+float64(i)/50)
				}
			},
			[]string{"IMPLAUSIBLE_VALUE 7-1 sprint_50m: 40 students have values outside the plausible range for the grade"},
		},
		"a student who shrank, beside one within measuring error": {
			func(s *testSchool, class []*fitness.Scorecard) {
				s.set(class[0], "height", s.get(s.lastYear[0], "height")-2.5)
				s.set(class[1], "height", s.get(s.lastYear[1], "height")-2)
			},
			[]string{"SHORTER_THAN_LAST_YEAR 7-1 height: the student is more than 2 cm shorter than last year"},
		},
		"a class that shrank": {
			func(s *testSchool, class []*fitness.Scorecard) {
				for i, card := range class {
					s.set(card, "height", s.get(s.lastYear[i], "height")-4)
				}
			},
			[]string{"SHORTER_THAN_LAST_YEAR 7-1 height: 40 students are more than 2 cm shorter than last year"},
		},
		"one value for half a class": {
			func(s *testSchool, class []*fitness.Scorecard) {
				for _, card := range class[:20] {
					s.set(card, "vital_capacity", 3000)
				}
			},
			[]string{"IDENTICAL_VALUES 7-1 vital_capacity: 20 of 40 students have the same value, 3000 ml"},
		},
		"one value for the few boys of a class": {
			func(s *testSchool, class []*fitness.Scorecard) {
				for i, card := range class {
					if card.Sex == fitness.Male && i >= 12 {
						card.Class = "2"
					} else if card.Sex == fitness.Male {
						s.set(card, "vital_capacity", 3000)
					}
				}
			},
			[]string{"IDENTICAL_VALUES 7-1 vital_capacity: 6 of 26 students have the same value, 3000 ml"},
		},
		"two items filled down": {
			func(s *testSchool, class []*fitness.Scorecard) {
				for _, card := range class {
					s.set(card, "vital_capacity", 3000)
					s.set(card, "sprint_50m", 8.5)
				}
			},
			[]string{"IDENTICAL_VALUES 7-1 vital_capacity,sprint_50m: 40 of 40 students have the same value for each of these items"},
		},
		"a row repeated across classes": {
			func(s *testSchool, _ []*fitness.Scorecard) {
				s.cards[2].Results, s.cards[40].Results, s.lastYear = slices.Clone(s.cards[0].Results), slices.Clone(s.cards[0].Results), nil
			},
			[]string{
				"IDENTICAL_VALUES 7-1 height,weight," + boysEvents + ": 3 students of the grade have the same value for every item",
				"IDENTICAL_VALUES 7-2 height,weight," + boysEvents + ": 3 students of the grade have the same value for every item",
			},
		},
		"no pull-ups in two years": {
			func(s *testSchool, _ []*fitness.Scorecard) {
				for i := 0; i < len(s.cards); i += 2 {
					s.set(s.cards[i], "pull_ups", 0)
					s.set(s.lastYear[i], "pull_ups", 0)
				}
			},
			nil,
		},
		"0 in place of sit-ups that were not tested": {
			func(s *testSchool, class []*fitness.Scorecard) {
				for i := 1; i < len(class); i += 2 {
					s.set(class[i], "sit_ups", 0)
				}
			},
			[]string{"IDENTICAL_VALUES 7-1 sit_ups: 20 of 20 students have the same value, 0"},
		},
		"a class whose slow runners just pass": {
			func(s *testSchool, class []*fitness.Scorecard) {
				for i := range 14 {
					s.set(class[2*i], "run_1000m", float64(320-i%5))
				}
			},
			[]string{"BUNCHED_ABOVE_PASS 7-1 run_1000m: N students only just pass, against N just below the pass mark and N in the next range up"},
		},
		"a student's events from last year": {
			func(s *testSchool, class []*fitness.Scorecard) {
				for _, item := range []string{"vital_capacity", "sprint_50m", "sit_and_reach", "standing_long_jump", "pull_ups", "run_1000m"} {
					s.set(class[0], item, max(s.get(class[0], item), 1))
					s.set(s.lastYear[0], item, s.get(class[0], item))
				}
			},
			[]string{"COPIED_FROM_LAST_YEAR 7-1 " + boysEvents + ": the student has exactly last year's values for these items"},
		},
		"a class's rows from last year": {
			func(s *testSchool, class []*fitness.Scorecard) {
				for i, card := range class {
					s.lastYear[i].Results = slices.Clone(card.Results)
				}
			},
			[]string{"COPIED_FROM_LAST_YEAR 7-1 height,weight,vital_capacity,sprint_50m,sit_and_reach,sit_ups,standing_long_jump,pull_ups,run_800m,run_1000m: " +
				"40 of 40 students have exactly last year's values"},
		},
		"a class's column from last year": {
			func(s *testSchool, class []*fitness.Scorecard) {
				for i, card := range class {
					s.set(card, "vital_capacity", s.get(s.lastYear[i], "vital_capacity"))
				}
			},
			[]string{"COPIED_FROM_LAST_YEAR 7-1 vital_capacity: 40 of 40 students have exactly last year's values"},
		},
	}
	translations := localize.NewCatalog(nil)
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			s := honestSchool(1, 3, 7)
			fault.plant(s, s.cards[:classSize])
			got := s.summary()
			require.Len(t, got, len(fault.want), "%q", got)
			for i, want := range fault.want {
				assert.Regexp(t, "^"+regexp.MustCompile(`\bN\b`).ReplaceAllString(regexp.QuoteMeta(want), `\d+`)+"$", got[i])
			}
			for _, f := range s.check() {
				assert.NotContains(t, translations.Translate(f.message, localize.Chinese).Params, "diagnostic", "no translation")
			}
		})
	}
}

func TestHonestSchoolsHaveAlmostNoFindings(t *testing.T) {
	t.Parallel()
	students, byRule := 0, map[string]int{}
	for seed := range uint64(4) {
		for _, grades := range [][]fitness.Grade{{2, 3, 4, 5, 6}, {7, 8, 9}, {10, 11, 12}, {13, 14, 15, 16}} {
			s := honestSchool(seed*100+uint64(grades[0]), 8, grades...)
			students += len(s.cards)
			for _, f := range s.check() {
				byRule[f.rule]++
			}
		}
	}
	t.Logf("%d students: %v", students, byRule)
	assert.Zero(t, byRule[IdenticalValues]+byRule[CopiedFromLastYear])
	assert.Less(t, byRule[ImplausibleValue]+byRule[ShorterThanLastYear], students/1000)
	assert.Less(t, byRule[BunchedAbovePass], students/classSize/100, "fewer than one class in 100")
}

func TestBunchingThatNoClassShowsIsFoundInTheSchool(t *testing.T) {
	t.Parallel()
	for _, item := range []string{"vital_capacity", "sprint_50m", "sit_and_reach", "standing_long_jump"} {
		raised, retaken := honestSchool(2, 6, 7, 8, 9), honestSchool(2, 6, 7, 8, 9)
		for card, passing := range raised.failing(raised.cards, item) {
			card.Record(passing, fitness.FromImport)
		}
		for card, passing := range retaken.failing(retaken.cards, item) {
			card.Record(passing.AsRetakeOf(card.Result(passing.Item).Reading()), fitness.FromHand)
		}
		isBunched := func(f finding) bool { return f.rule == BunchedAbovePass }
		assert.True(t, slices.ContainsFunc(raised.check(), func(f finding) bool {
			return isBunched(f) && f.items[0].Code == item && len(f.classes()) > 10
		}), item)
		assert.False(t, slices.ContainsFunc(retaken.check(), isBunched), "marked retakes of %s", item)
	}
}

func TestValuesRoundedToThePassMarkAreNotBunched(t *testing.T) {
	t.Parallel()
	s := honestSchool(3, 30, 8) // boys of grade 8 pass with 170 cm
	for _, card := range s.cards {
		s.set(card, "standing_long_jump", 10*math.RoundToEven(s.get(card, "standing_long_jump")/10))
	}
	assert.False(t, slices.ContainsFunc(s.check(), func(f finding) bool { return f.rule == BunchedAbovePass }))
}

func TestACustomStandardIsCheckedByItsOwnTables(t *testing.T) {
	t.Parallel()
	std, err := fitness.ParseStandard([]byte(`
name: club
version: 1
bands: [{name: gold, from: 85, level: excellent}, {name: bronze, from: 45, level: pass}, {name: none, from: 0, level: fail}]
items:
  - {code: throw, unit: m, better: higher, min: 0, max: 60}
  - {code: swims, unit: count, better: higher, min: 0, max: 2}
  - {code: eyesight, unit: log, min: 0, max: 6}
groups:
  - sexes: [M, F]
    grades: [5]
    weights: {throw: 50, swims: 50}
    scores:
      throw: {100: 24, 70: 22, 45: 20, 20: 15}
      swims: {100: 2, 50: 1}
`))
	require.NoError(t, err)
	s := &testSchool{std: std}
	for i, throw := range []float64{11, 12, 21, 22.5, 23, 27, 28} {
		card := newCard(i+1, 5, "A", fitness.Female)
		s.set(card, "throw", throw)
		s.set(card, "swims", 1)
		s.set(card, "eyesight", 5)
		s.cards = append(s.cards, card)
	}
	assert.Equal(t, []string{
		"IMPLAUSIBLE_VALUE 5-A throw: 11 m is outside the plausible range for the grade, which is from 12 m to 27 m",
		"IMPLAUSIBLE_VALUE 5-A throw: 28 m is outside the plausible range for the grade, which is from 12 m to 27 m",
	}, s.summary())
}

func TestNoValueThatEarnsPointsIsImplausible(t *testing.T) {
	t.Parallel()
	std := newStandard(fitness.DefaultStandard())
	for key := range std.tables {
		for _, rule := range std.ItemRules(key.sex, key.grade) {
			of := &student{sex: key.sex}
			of.class.Grade = key.grade
			l, _ := std.limits(rule.Item, of)
			for _, step := range slices.Concat(rule.Scores, rule.Bonuses) {
				v := min(max(step.Threshold, rule.Item.Min), rule.Item.Max)
				require.True(t, l.low <= v && v <= l.high, "%s %s for %v is outside %v", rule.Item.Code, v, key, l)
			}
		}
	}
}

func TestBinomialTail(t *testing.T) {
	t.Parallel()
	assert.InEpsilon(t, 1, binomialTail(0, 500, 0.4), 1e-9)
	assert.InEpsilon(t, 176.0/1024, binomialTail(7, 10, 0.5), 1e-9)
	assert.InEpsilon(t, math.Pow(0.4, 8), binomialTail(8, 8, 0.4), 1e-9)
}

func TestADraftKeepsNoMoreThanCanBeChecked(t *testing.T) {
	t.Parallel()
	var draft Draft
	card := honestSchool(1, 1, 7).cards[0]
	for id := range MaxStudents + 100 {
		card.ID = fitness.NewCardID(1, fitness.StudentID(id))
		draft.Add(card)
	}
	assert.Len(t, draft.students, MaxStudents+1)

	listed, count, err := New(nil, nil).draftFindings(t.Context(), system, &round{}, fitness.School{}, &draft, 1)
	require.NoError(t, err)
	require.Equal(t, 1, count)
	assert.Equal(t, SchoolTooLarge, listed[0].GetRule())
	assert.Contains(t, localize.NewCatalog(nil).Translate(listed[0].GetMessage(), localize.Chinese).Text, "50000 名")
}

// Clients keep page tokens across upgrades.
func TestTheEncodingOfAPosition(t *testing.T) {
	t.Parallel()
	encoded, err := json.Marshal(Position{IdenticalValues, 7, "1班", 12, 3})
	require.NoError(t, err)
	assert.Equal(t, `{"rule":"IDENTICAL_VALUES","grade":7,"class":"1班","student":12,"item":3}`, string(encoded))
}
