//go:build unix

package year_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// The statuses of a result, as exports spell them.
const (
	measured = "measured"
	absent   = "absent"
	deferred = "deferred"
	exempt   = "exempt"
)

type result struct {
	status string
	value  hundredths
}

// results are by item code. A blank item has no entry.
type results map[string]result

type school struct {
	code, region          string
	firstGrade, lastGrade int
	admin                 *person
	// state and submissions are what the board should show for the current campaign.
	state       string
	submissions int
}

type student struct{ nationalNo, name, sex string }

// card is what the test knows about one student in one campaign.
type card struct {
	*student
	school  *school
	grade   int
	class   int
	localNo string
	// talent is from 0 to 1, and decides where in the score tables the student's results fall.
	talent  float64
	results results
	// firstTests has the first result of each item that was retaken.
	firstTests results
}

func (c *card) className() string { return fmt.Sprintf("%d%02d", c.grade, c.class) }

type campaign struct {
	id string
	// year is the calendar year in which the academic year starts.
	year  int
	cards []*card
}

func (c *campaign) deadline() string { return fmt.Sprintf("%d-12-15", c.year) }

// of returns the cards of some schools.
func (c *campaign) of(schools ...*school) []*card {
	return filter(c.cards, func(card *card) bool { return slices.Contains(schools, card.school) })
}

func (c *campaign) class(s *school, grade, class int) []*card {
	return filter(c.of(s), func(card *card) bool { return card.grade == grade && card.class == class })
}

// cardOf returns nil if the student is not in the campaign.
func (c *campaign) cardOf(s *student) *card {
	if i := slices.IndexFunc(c.cards, func(card *card) bool { return card.student == s }); i >= 0 {
		return c.cards[i]
	}
	return nil
}

func (c *campaign) remove(gone *card) {
	c.cards = filter(c.cards, func(card *card) bool { return card != gone })
}

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(v T) bool { return !keep(v) })
}

const (
	classesPerGrade = 2
	classSize       = 10
)

// model makes up students and their results, and scores them.
type model struct {
	standard *standard
	// vision are the codes of the vision items.
	vision []string
	// items are the codes of all the items that files have, and headers their Chinese names.
	items   []string
	headers map[string]string

	random   *rand.Rand
	students int
}

func newModel(scored, vision *standard, seed uint64) *model {
	m := &model{standard: scored, headers: map[string]string{}, random: rand.New(rand.NewPCG(seed, 0))}
	for _, item := range slices.Concat(scored.Items, vision.Items) {
		if item.Code != "bmi" {
			m.items, m.headers[item.Code] = append(m.items, item.Code), item.NameZH
		}
	}
	m.vision = m.items[len(m.items)-len(vision.Items):]
	return m
}

// newGrade returns new students for one grade. In each class the first is the weakest, and the last the best.
func (m *model) newGrade(s *school, grade int) (cards []*card) {
	surnames, given := []rune("赵钱孙李周吴郑王冯陈褚卫蒋沈韩杨朱秦尤许"), []rune("伟芳娜敏静丽强磊军洋勇艳杰娟涛明超霞平刚")
	for i := range classesPerGrade * classSize {
		m.students++
		n := m.students
		name := string([]rune{surnames[n%len(surnames)], given[n/len(surnames)], given[(7*n+n/len(surnames))%len(given)]})
		cards = append(cards, &card{
			student: &student{nationalNo: fmt.Sprintf("G%018d", 320100201000000000+int64(n)*137), name: name, sex: []string{"M", "F"}[(i+i/classSize)%2]},
			school:  s, grade: grade, class: 1 + i/classSize, talent: float64(i%classSize) / (classSize - 1), results: results{},
		})
	}
	return cards
}

// number gives a school's students its own numbers, from the lowest grade up. So each new year shifts them all.
func number(cards []*card) {
	slices.SortStableFunc(cards, func(a, b *card) int { return cmp.Or(a.grade-b.grade, a.class-b.class) })
	for i, c := range cards {
		c.localNo = strconv.Itoa(5001 + i)
	}
}

func (m *model) tablesOf(c *card) *tables { return m.standard.tablesFor(c.sex, c.grade) }

func (m *model) events(c *card) []string { return slices.Sorted(maps.Keys(m.tablesOf(c).Scores)) }

// required returns the items that the student's total needs.
func (m *model) required(c *card) []string { return append(m.events(c), "height", "weight") }

// scored returns the card's results, with its BMI and total.
func (m *model) scored(c *card) results { return m.standard.withDerived(m.tablesOf(c), c.results) }

func (m *model) total(c *card) (_ hundredths, ok bool) {
	total, ok := m.scored(c)["total"]
	return total.value, ok
}

func (m *model) totalBeforeRetakes(c *card) hundredths {
	first := maps.Clone(c.results)
	maps.Copy(first, c.firstTests)
	return m.standard.withDerived(m.tablesOf(c), first)["total"].value
}

// completion returns the one column of a summary in which the student counts.
func (m *model) completion(c *card) string {
	for _, status := range []string{exempt, deferred, "", absent} {
		if slices.ContainsFunc(m.required(c), func(item string) bool { return c.results[item].status == status }) {
			return map[string]string{exempt: "exempt_count", deferred: "deferred_count", "": "untested_count", absent: "absent_count"}[status]
		}
	}
	return "tested_count"
}

// test gives the student a value for every item.
func (m *model) test(c *card) {
	height := 112 + 5*float64(c.grade) + 4*m.random.Float64() + 6*c.talent
	c.results["height"] = rounded(height, 0.1)
	c.results["weight"] = rounded((14+12*m.random.Float64())*height*height/10_000, 0.1)
	for _, event := range m.events(c) {
		c.results[event] = m.perform(c, event, 0.9*c.talent+0.25*m.random.Float64())
	}
	for _, item := range m.vision {
		switch measure, _, _ := strings.Cut(item, "_"); measure {
		case "acuity":
			c.results[item] = rounded(4+1.3*m.random.Float64(), 0.1)
		case "axis":
			c.results[item] = rounded(180*m.random.Float64(), 1)
		default:
			c.results[item] = rounded(1-4*m.random.Float64(), 0.25)
		}
	}
}

// perform returns a result that is a share of the way from the worst threshold of the event's table to the best.
func (m *model) perform(c *card, event string, share float64) result {
	table := m.tablesOf(c).Scores[event]
	worst := table[slices.Min(slices.Collect(maps.Keys(table)))]
	precision := 1.0
	if event == "sprint_50m" || event == "sit_and_reach" {
		precision = 0.1
	}
	return rounded(worst+share*(table[100]-worst), precision)
}

func rounded(value, precision float64) result {
	return result{measured, hundredthsOf(math.Round(value/precision) * precision)}
}
