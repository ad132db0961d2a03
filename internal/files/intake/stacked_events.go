package intake

import (
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

// areAlternatives reports whether two header cells name events of which no student takes more than one, such as
// pull-ups and sit-ups. A header that has one above the other means whichever applies to the student.
func (v *vocabulary) areAlternatives(upper, lower parsedHeader) bool {
	isUnscored := func(item *fitness.Item) bool { return item.Better == "" }
	if !upper.known || !lower.known || upper.items == nil || lower.items == nil ||
		slices.ContainsFunc(upper.items, isUnscored) || slices.ContainsFunc(lower.items, isUnscored) || overlap(upper.items, lower.items) {
		return false
	}
	for _, grade := range v.std.Grades() {
		for _, sex := range []fitness.Sex{fitness.Male, fitness.Female} {
			takes := func(item *fitness.Item) bool { return v.std.Scores(item, sex, grade) }
			if slices.ContainsFunc(upper.items, takes) && slices.ContainsFunc(lower.items, takes) {
				return false
			}
		}
	}
	return upper.items[0].Unit == lower.items[0].Unit
}

func overlap(items, others []*fitness.Item) bool {
	return slices.ContainsFunc(items, func(item *fitness.Item) bool { return slices.Contains(others, item) })
}

// withAlternative returns a header for h's events and those of the cell above it. If the two cells name different
// units, it keeps neither, so that the values decide.
func (h parsedHeader) withAlternative(upper parsedHeader) parsedHeader {
	h.items = slices.Concat(upper.items, h.items)
	h.saysScore, h.saysResult = h.saysScore || upper.saysScore, h.saysResult || upper.saysResult
	switch {
	case h.units == nil:
		h.units = upper.units
	case upper.units != nil && !slices.Equal(h.units, upper.units):
		h.units = nil
	}
	return h
}

// namesBothSexes reports whether a title is only the two sexes, such as 男 above 女. Such a title labels the rows of
// stacked events, and heads the sex column.
func namesBothSexes(title string) bool {
	words := tokenize(normalize(title))
	half := len(words) / 2
	if half == 0 || half > 2 || len(words) != half*2 {
		return false
	}
	first, second := words[0], words[half]
	if half == 2 {
		first, second = first+words[1], second+words[3]
	}
	return (aliases.Male[first] && aliases.Female[second]) || (aliases.Female[first] && aliases.Male[second])
}
