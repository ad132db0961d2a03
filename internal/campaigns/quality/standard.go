package quality

import (
	"fmt"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

const (
	// maxSmallCount is the highest pass mark of a count that many students truly score 0 in. In cn-2014 that is pull-ups.
	maxSmallCount fitness.Hundredths = 15_00
	// minCountRange is the fewest values that a count must allow. With fewer, students share values by nature.
	minCountRange fitness.Hundredths = 10_00
)

// standard is what the rules read from a scoring standard.
type standard struct {
	*fitness.Standard
	// Each of these is nil if the standard lacks it.
	height, weight, bmi *fitness.Item
	// varied are the items whose values differ from student to student and from year to year: height, weight and those with
	// score tables. Others, such as eyesight, are rightly the same for many.
	varied []*fitness.Item
	tables map[tableKey]table
}

type tableKey struct {
	item  fitness.ItemID
	sex   fitness.Sex
	grade fitness.Grade
}

// table has the marks of an item's score table for one sex and grade. Each is multiplied by sign, so higher is better.
type table struct {
	sign fitness.Hundredths
	// pass is the worst value that passes, top earns the most points, and bonusTop earns the largest bonus.
	pass, top, bonusTop fitness.Hundredths
	// passStep is the distance from pass to the next step up.
	passStep fitness.Hundredths
}

// span is the table's own measure of how much students differ.
func (t table) span() fitness.Hundredths { return t.top - t.pass }

func newStandard(std *fitness.Standard) *standard {
	s := &standard{Standard: std, tables: map[tableKey]table{}}
	s.findBodyItems()
	hasTable := map[*fitness.Item]bool{}
	for _, grade := range std.Grades() {
		for _, sex := range []fitness.Sex{fitness.Male, fitness.Female} {
			for _, rule := range std.ItemRules(sex, grade) {
				if t, ok := newTable(std, rule); ok {
					s.tables[tableKey{rule.Item.ID, sex, grade}], hasTable[rule.Item] = t, true
				}
			}
		}
	}
	for i := range std.Items {
		item := &std.Items[i]
		isCoarse := item.Unit == "count" && item.Max-item.Min < minCountRange
		if s.isBody(item) || (hasTable[item] && !item.Derived() && !isCoarse) {
			s.varied = append(s.varied, item)
		}
	}
	return s
}

func (s *standard) findBodyItems() {
	if i := slices.IndexFunc(s.Items, func(item fitness.Item) bool { return item.BMI != nil }); i >= 0 {
		s.bmi = &s.Items[i]
		s.height, s.weight = s.ItemByCode(s.bmi.BMI.Height), s.ItemByCode(s.bmi.BMI.Weight)
		return
	}
	if item := s.ItemByCode("height"); item != nil && item.Unit == "cm" {
		s.height = item
	}
	if item := s.ItemByCode("weight"); item != nil && item.Unit == "kg" {
		s.weight = item
	}
}

func (s *standard) isBody(item *fitness.Item) bool { return item == s.height || item == s.weight }

// newTable fails for an item with fewer than two steps, which say nothing about how much students differ.
func newTable(std *fitness.Standard, rule fitness.ItemRule) (t table, ok bool) {
	steps := rule.Scores
	if len(steps) < 2 {
		return t, false
	}
	if t.sign = 1; rule.Item.Better == "lower" {
		t.sign = -1
	}
	// If only the top step passes, the one below it stands in for the pass mark.
	pass := 1
	for pass+1 < len(steps) && passes(std, steps[pass+1].Points) {
		pass++
	}
	t.pass, t.top = steps[pass].Threshold*t.sign, steps[0].Threshold*t.sign
	t.passStep, t.bonusTop = steps[pass-1].Threshold*t.sign-t.pass, t.top
	if len(rule.Bonuses) > 0 {
		t.bonusTop = rule.Bonuses[0].Threshold * t.sign
	}
	return t, t.passStep > 0
}

func passes(std *fitness.Standard, points fitness.Hundredths) bool {
	i := slices.IndexFunc(std.Bands, func(b fitness.Band) bool { return points >= b.From })
	return i >= 0 && std.Bands[i].Level >= fitness.Pass
}

func (s *standard) table(item *fitness.Item, of *student) (table, bool) {
	t, ok := s.tables[tableKey{item.ID, of.sex, of.class.Grade}]
	return t, ok
}

// telling returns a student's value for an item, unless it is one that many students truly have year after year, as 0
// pull-ups is.
func (s *standard) telling(item *fitness.Item, of *student) *value {
	v := of.value(item)
	if v != nil && v.now == 0 && item.Unit == "count" {
		if t, ok := s.table(item, of); !ok || t.pass <= maxSmallCount {
			return nil
		}
	}
	return v
}

// formatValue writes a value so that it reads the same in every language: 5.6 s, 12 or 3'45.
func formatValue(item *fitness.Item, v fitness.Hundredths) string {
	const minute = 60_00
	switch {
	case item.Unit == "count" || item.Unit == "":
		return v.String()
	case item.Unit == "s" && item.Max > minute && v >= minute:
		return fmt.Sprintf("%d'%s%s", v/minute, (v % minute / 10_00 * 100).String(), (v % 10_00).String())
	}
	return v.String() + " " + item.Unit
}

// inOrder returns the chosen items in the standard's order.
func (s *standard) inOrder(chosen func(*fitness.Item) bool) (items []*fitness.Item) {
	for i := range s.Items {
		if chosen(&s.Items[i]) {
			items = append(items, &s.Items[i])
		}
	}
	return items
}
