package fitness

// ItemRule is how one item is scored for one sex and grade. The caller must not change its tables.
type ItemRule struct {
	Item *Item
	// Weight is the item's share of the total, in percent. It is 0 for an item that does not count.
	Weight Hundredths
	// Scores and Bonuses have the best step first. An item has Scores or Ranges, and not both.
	Scores, Bonuses []Step
	Ranges          []ValueRange
}

// ItemRules returns the rule of each item that earns a score for that sex and grade, in the order of the items.
func (s *Standard) ItemRules(sex Sex, grade Grade) (rules []ItemRule) {
	tables := s.groups[cohort{sex, grade}]
	for i := range s.Items {
		if item := &s.Items[i]; s.Scores(item, sex, grade) {
			rules = append(rules, ItemRule{
				Item: item, Weight: tables.weights[item.Code],
				Scores: tables.scores[item.Code], Bonuses: tables.bonuses[item.Code], Ranges: tables.ranges[item.Code],
			})
		}
	}
	return rules
}

// BonusCap is the most that bonuses add to a total.
func (s *Standard) BonusCap() Hundredths { return s.bonusCap }
