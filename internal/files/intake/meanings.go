package intake

import (
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
)

// The meanings of a mapped column that are neither a field nor items. They are stored with jobs and schools.
const (
	meaningIgnore = "ignore"
	// meaningAuto reads a column by its header, in place of a saved meaning.
	meaningAuto = "auto"
)

// Meaning is a meaning that a mapping can give to a column. At most one of Field and Items is set.
type Meaning struct {
	// Name is the meaning as a mapping writes it.
	Name  string
	Field string
	Items []string
	// Forms lists what a plain number in such a column can be said to mean.
	Forms []string
}

var (
	mappableFields = []field{nationalNoField, localNoField, nameField, sexField, gradeField, classField, schoolField}
	// excuseFields say why a row has no values.
	excuseFields = []field{remarkField, reasonField, certificateField, approverField}
	// lineFields are read only together, in a table that has a line for each result or attempt.
	lineFields = []field{itemField, valueField, unitField, attemptField}
	gradeForms = map[string]field{"": gradeField, "code": gradeCodeField, "number": gradeNumberField}
	// sprintSteps are the forms of a short time that is written without its decimal point.
	sprintSteps = map[string]float64{"0.1 s": 0.1, "0.01 s": 0.01}
	// runForms has the header unit and the time format that each form of a run stands for.
	runForms = map[string]struct {
		unit   string
		format RaceTimeFormat
	}{"seconds": {"s", Seconds}, "mmss": {"mmss", MMSS}, "m.ss": {"mmss", MMSS}, "min": {"min", ""}}
)

// Meanings lists the meanings that a column can have under a standard.
func Meanings(std *fitness.Standard) []Meaning {
	var meanings []Meaning
	for _, f := range slices.Concat(mappableFields, lineFields, excuseFields) {
		meaning := Meaning{Name: string(f), Field: string(f)}
		if f == gradeField {
			meaning.Forms = []string{"code", "number"}
		}
		meanings = append(meanings, meaning)
	}
	for _, items := range itemChoices(std) {
		var codes []string
		for _, item := range items {
			codes = append(codes, item.Code)
		}
		meanings = append(meanings, Meaning{Name: strings.Join(codes, "/"), Items: codes, Forms: formsOf(items[0])})
	}
	return append(meanings, Meaning{Name: meaningIgnore})
}

// itemChoices returns each measured item, and then each pair of a girls' and a boys' item that can share a column.
func itemChoices(std *fitness.Standard) [][]*fitness.Item {
	var singles, pairs [][]*fitness.Item
	for i := range std.Items {
		item := &std.Items[i]
		if item.Derived() {
			continue
		}
		for _, earlier := range singles {
			pair := []*fitness.Item{earlier[0], item}
			if canShareColumn(pair) && slices.ContainsFunc(std.Grades(), func(grade fitness.Grade) bool {
				onlyFor := func(item *fitness.Item, sex, other fitness.Sex) bool {
					return std.Scores(item, sex, grade) && !std.Scores(item, other, grade)
				}
				return (onlyFor(pair[0], fitness.Female, fitness.Male) && onlyFor(item, fitness.Male, fitness.Female)) ||
					(onlyFor(pair[0], fitness.Male, fitness.Female) && onlyFor(item, fitness.Female, fitness.Male))
			}) {
				pairs = append(pairs, pair)
			}
		}
		singles = append(singles, []*fitness.Item{item})
	}
	return append(singles, pairs...)
}

// canShareColumn reports whether the items are measured, and their values are written in the same way.
func canShareColumn(items []*fitness.Item) bool {
	return !slices.ContainsFunc(items, func(item *fitness.Item) bool {
		return item == nil || item.Derived() || item.Unit != items[0].Unit || IsRun(item) != IsRun(items[0])
	})
}

// formsOf returns the forms of an item's column, with the item's own unit first.
func formsOf(item *fitness.Item) []string {
	if IsRun(item) {
		return []string{"seconds", "mmss", "m.ss", "min"}
	}
	if isTimed(item) {
		return []string{item.Unit, "0.1 s", "0.01 s"}
	}
	var others []string
	for _, units := range aliases.Units {
		for _, unit := range units {
			// The last test leaves out a name that only another quantity shares, as mm does.
			if size := unitSize(lookupKey(unit.Name), item.Unit); size != 0 && size != 1 &&
				unitName(lookupKey(unit.Name), item.Unit) == unit.Name {
				others = append(others, unit.Name)
			}
		}
	}
	slices.Sort(others)
	return append([]string{item.Unit}, slices.Compact(others)...)
}

// parseMeaning returns the header that a mapped column is read as. The header of an ignored column identifies nothing.
// ok is false if the standard has no such meaning, or the meaning has no such form.
func parseMeaning(std *fitness.Standard, m fitness.MappedColumn) (h parsedHeader, ok bool) {
	switch f := field(m.Meaning); {
	case m.Meaning == meaningIgnore, m.Meaning == meaningAuto:
		return h, m.Form == ""
	case f == gradeField:
		return parsedHeader{known: true, field: gradeForms[m.Form]}, gradeForms[m.Form] != ""
	case slices.Contains(mappableFields, f), slices.Contains(lineFields, f), slices.Contains(excuseFields, f):
		return parsedHeader{known: true, field: f}, m.Form == ""
	}
	h.known = true
	for code := range strings.SplitSeq(m.Meaning, "/") {
		if item := std.ItemByCode(code); !slices.Contains(h.items, item) {
			h.items = append(h.items, item)
		}
	}
	switch {
	case !canShareColumn(h.items):
		return parsedHeader{}, false
	case m.Form == "":
		return h, true
	case IsRun(h.items[0]):
		h.units = []string{runForms[m.Form].unit}
		return h, h.units[0] != ""
	case isTimed(h.items[0]):
		h.units = []string{"s"}
		return h, slices.Contains(formsOf(h.items[0]), m.Form)
	}
	h.units = []string{lookupKey(m.Form)}
	return h, unitSize(h.units[0], h.items[0].Unit) != 0
}
