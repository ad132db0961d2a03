package intake

// unitSize returns the factor that converts the unit named by word to itemUnit. It returns 0 if word is not a unit of
// the same quantity.
func unitSize(word, itemUnit string) float64 {
	if word == itemUnit {
		return 1
	}
	for _, units := range aliases.Units {
		var from, to float64
		for _, unit := range units {
			if unit.Words[word] && from == 0 {
				from = unit.Size
			}
			// In a standard, "m" always means metres. In a header it may also mean minutes.
			if unit.Words[itemUnit] && (!unit.Words["min"] || itemUnit == "min") {
				to = unit.Size
			}
		}
		if from != 0 && to != 0 {
			return from / to
		}
	}
	if word == lookupKey(itemUnit) {
		return 1
	}
	return 0
}

// unitName returns the canonical name of the unit named by word.
func unitName(word, itemUnit string) string {
	for _, units := range aliases.Units {
		for _, unit := range units {
			if unit.Words[word] && unitSize(unit.Name, itemUnit) != 0 && unitSize(unit.Name, itemUnit) == unitSize(word, itemUnit) {
				return unit.Name
			}
		}
	}
	return word
}
