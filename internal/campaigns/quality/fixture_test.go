package quality

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
)

const classSize = 40

// testSchool has two years of scorecards. The students of both slices are in the same order.
type testSchool struct {
	std             *fitness.Standard
	cards, lastYear []*fitness.Scorecard
}

// honestSchool makes classes 1 to n of each grade. Students keep their build and talent, and vary from day to day.
func honestSchool(seed uint64, classes int, grades ...fitness.Grade) *testSchool {
	s, random := &testSchool{std: fitness.DefaultStandard()}, rand.New(rand.NewPCG(seed, 0))
	for _, grade := range grades {
		for n := range classes * classSize {
			height, build, talent := random.NormFloat64(), random.NormFloat64(), random.NormFloat64()
			tested := func(grade fitness.Grade) *fitness.Scorecard {
				card := newCard(len(s.cards)+1, grade, fmt.Sprint(1+n/classSize), fitness.Sex(1+n%2))
				age := float64(min(grade, 10))
				cm := math.Round(115 + 5.4*age + 6*height + 0.7*random.NormFloat64())
				s.set(card, "height", cm)
				s.set(card, "weight", math.Round((15.5+0.5*age)*math.Exp(0.12*build+0.03*random.NormFloat64())*cm*cm/10_000))
				for _, rule := range s.std.ItemRules(card.Sex, grade) {
					if rule.Scores != nil {
						s.set(card, rule.Item.Code, honestValue(s.std, rule, 0.8*talent+0.6*random.NormFloat64()))
					}
				}
				return card
			}
			s.lastYear = append(s.lastYear, tested(max(grade-1, 1)))
			s.cards = append(s.cards, tested(grade))
		}
	}
	return s
}

// honestValue is spread about as the public samples are: a tenth of students fail. Most boys fail pull-ups, many with 0.
func honestValue(std *fitness.Standard, rule fitness.ItemRule, ability float64) float64 {
	t, _ := newTable(std, rule)
	spans := 0.4 + 0.3*ability
	if rule.Item.Code == "pull_ups" {
		spans = -0.5 + 0.45*ability
	}
	value := (t.pass.Float() + spans*t.span().Float()) * float64(t.sign)
	unit := map[string]float64{"sprint_50m": 0.1, "sit_and_reach": 0.5, "standing_long_jump": 5}[rule.Item.Code]
	if unit == 0 {
		unit = 1
	}
	return min(max(math.Round(value/unit)*unit, rule.Item.Min.Float()), rule.Item.Max.Float())
}

func newCard(id int, grade fitness.Grade, class string, sex fitness.Sex) *fitness.Scorecard {
	return &fitness.Scorecard{
		ID: fitness.NewCardID(1, fitness.StudentID(id)), Presence: fitness.Enrolled,
		Identity:  fitness.Identity{NationalNo: fmt.Sprintf("G%05d", id)},
		Placement: fitness.Placement{Grade: grade, Class: class, Sex: sex},
	}
}

func (s *testSchool) set(card *fitness.Scorecard, item string, value float64) {
	hundredths, _ := fitness.RoundHundredths(value)
	card.Record(fitness.Reading{Item: s.std.ItemByCode(item).ID, Status: fitness.Measured, Value: hundredths}, fitness.FromImport)
}

func (s *testSchool) get(card *fitness.Scorecard, item string) float64 {
	return card.Result(s.std.ItemByCode(item).ID).Value.Float()
}

// failing returns those of the scorecards that fail an item, with the reading that would just pass for each.
func (s *testSchool) failing(cards []*fitness.Scorecard, code string) map[*fitness.Scorecard]fitness.Reading {
	item, std := s.std.ItemByCode(code), newStandard(s.std)
	found := map[*fitness.Scorecard]fitness.Reading{}
	for _, card := range cards {
		if t := std.tables[tableKey{item.ID, card.Sex, card.Grade}]; card.Result(item.ID).Value*t.sign < t.pass {
			found[card] = fitness.Reading{Item: item.ID, Status: fitness.Measured, Value: t.pass * t.sign}
		}
	}
	return found
}

func (s *testSchool) check() []finding {
	var students []*student
	for i, card := range s.cards {
		s.std.Score(card)
		students = append(students, newStudent(card))
		if i < len(s.lastYear) {
			students[i].addLastYear(s.lastYear[i])
		}
	}
	return check(s.std, students)
}

// summary describes each finding as "RULE classes items: message".
func (s *testSchool) summary() (lines []string) {
	for _, f := range s.check() {
		message := f.proto(fitness.School{})
		var classes []string
		for _, class := range message.GetClasses() {
			classes = append(classes, fmt.Sprintf("%d-%s", class.GetGrade(), class.GetClassName()))
		}
		lines = append(lines, fmt.Sprintf("%s %s %s: %s", f.rule, strings.Join(classes, ","), strings.Join(message.GetItems(), ","), f.message))
	}
	return lines
}
