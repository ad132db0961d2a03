package fitness

// NotApplicable reports whether a live result is for an item that the standard does not test for the scorecard's sex
// and grade, as after a correction of either. An item that is scored for nobody, such as height, always applies.
func (s *Standard) NotApplicable(c *Scorecard, r Result) bool {
	if !r.Live() || r.Scored() {
		return false
	}
	item := s.Item(r.Item)
	if item == nil { // an earlier standard had the item
		return true
	}
	return !item.Derived() && s.scoredItems[item.Code] && !s.Scores(item, c.Sex, c.Grade)
}

// findScoredItems returns the codes of the items that are scored for at least one sex and grade.
func (s *Standard) findScoredItems() map[string]bool {
	scored := map[string]bool{}
	for i := range s.Items {
		for c := range s.groups {
			if s.Scores(&s.Items[i], c.sex, c.grade) {
				scored[s.Items[i].Code] = true
			}
		}
	}
	return scored
}

// ForOtherSex reports whether, in that grade, the item is scored only for the other sex. No write can add such a result,
// but a correction of sex or grade can leave one behind.
func (s *Standard) ForOtherSex(item *Item, sex Sex, grade Grade) bool {
	return !s.Scores(item, sex, grade) && s.Scores(item, sex.Other(), grade)
}

// BandNotApplicable is what the result CSV has as the band of a result that is not applicable.
const BandNotApplicable = "not_applicable"
