package fitness

// After returns the whole scorecard as a history entry left it, given the scorecard before the entry.
func (e *HistoryEntry) After(before *Scorecard) Scorecard {
	if len(before.Results) == 0 {
		return e.Card.Clone()
	}
	after := e.Card
	after.Results = before.Clone().Results
	for _, r := range e.Card.Results {
		after.Put(r)
	}
	return after
}

// Restore gives an item the reading and the source of an earlier result.
func (c *Scorecard) Restore(earlier Result) {
	earlier.Version, earlier.Rating = c.Result(earlier.Item).Version, Rating{}
	c.Put(earlier)
}
