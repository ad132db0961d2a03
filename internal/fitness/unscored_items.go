package fitness

import (
	"fmt"
	"slices"
)

// Expected returns the unscored items that a student of that grade should have, such as vision below university. They
// affect neither the total nor completion.
func (s *Standard) Expected(grade Grade) []*Item {
	var items []*Item
	for i := range s.Items {
		if grades := s.Items[i].ExpectedGrades; grades != nil && grades.contains(grade) {
			items = append(items, &s.Items[i])
		}
	}
	return items
}

// LackingExpected returns the expected items that are blank or deleted on the scorecard.
func (s *Standard) LackingExpected(c *Scorecard) []*Item {
	return slices.DeleteFunc(s.Expected(c.Grade), func(item *Item) bool { return c.Result(item.ID).Live() })
}

// checkUnscoredItems checks the keys that only an unscored item may have.
func (s *Standard) checkUnscoredItems() error {
	isBMIInput := func(code string) bool {
		return slices.ContainsFunc(s.Items, func(item Item) bool { return item.BMI != nil && (item.BMI.Height == code || item.BMI.Weight == code) })
	}
	for i := range s.Items {
		item, field := &s.Items[i], fmt.Sprintf("items[%d]", i)
		switch grades := item.ExpectedGrades; {
		case grades == nil && !item.ZeroBelowMin:
		case item.Derived() || s.scoredItems[item.Code] || isBMIInput(item.Code):
			return invalidStandard(field, "expected_grades and zero_below_min are only for measured items that play no part in a score")
		case item.ZeroBelowMin && item.Min <= 0:
			return invalidStandard(field, "zero_below_min needs a min above 0")
		case grades != nil && (grades.From < 1 || grades.To < grades.From || grades.To > MaxGrade):
			return invalidStandard(field, "expected_grades must be a run of grades from 1 to %d", MaxGrade)
		}
	}
	return nil
}
