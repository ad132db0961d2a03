package fitness

// Progress says how much of a school's testing is recorded.
type Progress struct {
	// Finished counts the enrolled students who have a total, or are exempt.
	Enrolled, Finished int64
	// Items has the items that some student should have, in the standard's order.
	Items []ItemProgress
}

// ItemProgress counts the students who should have an item, and those of them who were measured, absent or exempt.
type ItemProgress struct {
	Item               *Item
	Expected, Recorded int64
}

// ProgressCounter adds up a school's Progress.
type ProgressCounter struct {
	Enrolled, Finished int64
	Expected, Recorded [256]int64 // by ItemID
}

// Progress returns the counts, for the items of a standard.
func (c *ProgressCounter) Progress(std *Standard) Progress {
	progress := Progress{Enrolled: c.Enrolled, Finished: c.Finished}
	for i := range std.Items {
		if item := &std.Items[i]; c.Expected[item.ID] > 0 {
			progress.Items = append(progress.Items, ItemProgress{item, c.Expected[item.ID], c.Recorded[item.ID]})
		}
	}
	return progress
}

// ExpectedItems remembers which items a standard expects of each sex and grade. It is not safe for concurrent use.
type ExpectedItems struct {
	std      *Standard
	byCohort map[cohort][]*Item
}

// NewExpectedItems returns an empty ExpectedItems.
func NewExpectedItems(std *Standard) *ExpectedItems {
	return &ExpectedItems{std, map[cohort][]*Item{}}
}

// Of returns the items that a school should report for a student of that sex and grade.
func (e *ExpectedItems) Of(sex Sex, grade Grade) []*Item {
	items, known := e.byCohort[cohort{sex, grade}]
	if !known {
		items = append(e.std.Required(sex, grade), e.std.Expected(grade)...)
		e.byCohort[cohort{sex, grade}] = items
	}
	return items
}
