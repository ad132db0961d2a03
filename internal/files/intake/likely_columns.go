package intake

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// This file guesses the columns of a sheet that has no header. The guess is only offered to the user, and never used.

const (
	maxSampledColumns = 64
	samplesPerColumn  = 40
)

// columnSamples has, for each column, the first students' rows in which that column is filled. A sheet that is sorted
// by sex therefore has samples of both sexes' events.
type columnSamples [][][]sheet.Cell

func (s *columnSamples) observe(row sheet.Row) {
	cells := row.Cells[:min(len(row.Cells), maxSampledColumns)]
	var kept []sheet.Cell
	for i, cell := range cells {
		if cell.Kind == sheet.Blank || (i < len(*s) && len((*s)[i]) == samplesPerColumn) {
			continue
		}
		if kept == nil {
			if !looksLikeStudent(row) && (!slices.ContainsFunc(cells, isSexInWords) || !slices.ContainsFunc(cells, isNumeric)) {
				return
			}
			kept = slices.Clone(cells)
		}
		for len(*s) <= i {
			*s = append(*s, nil)
		}
		(*s)[i] = append((*s)[i], kept)
	}
}

func isSexCell(cell sheet.Cell) bool {
	_, ok := parseSexWord(cell.Text)
	return ok
}

func isSexInWords(cell sheet.Cell) bool { return !isNumeric(cell) && isSexCell(cell) }

// mostly reports whether a column has values, and four in five of them pass the test. Status marks are not values.
func (s columnSamples) mostly(index int, test func(sheet.Cell) bool) bool {
	values, passed := 0, 0
	if index >= 0 && index < len(s) {
		for _, cells := range s[index] {
			if _, isMark := parseStatusMark(cells[index]); !isMark {
				values++
				countIf(&passed, test(cells[index]))
			}
		}
	}
	return values > 0 && passed*5 >= values*4
}

// distinct counts a column's different values.
func (s columnSamples) distinct(index int) int {
	seen := map[string]bool{}
	for _, cells := range s[index] {
		seen[cells[index].Text] = true
	}
	return len(seen)
}

// The national template starts with these columns. Its items follow, in one order for primary schools and another for
// the other stages.
var (
	nationalFields = []field{gradeCodeField, "", classField, nationalNoField, "", nameField, sexField, "", ""}
	nationalItems  = [][]string{
		{"height", "weight", "vital_capacity", "sprint_50m", "standing_long_jump", "sit_and_reach", "run_800m", "run_1000m", "sit_ups", "pull_ups"},
		{"height", "weight", "vital_capacity", "sprint_50m", "sit_and_reach", "rope_skipping", "sit_ups", "shuttle_50x8"},
	}
)

// usualValues narrows the items' ranges to what most students achieve, because the full ranges overlap too much. An
// earlier item is chosen before a later one.
var usualValues = []struct {
	code     string
	min, max float64
}{
	{"height", 105, 200},
	{"weight", 16, 110},
	{"vital_capacity", 600, 7000},
	{"sprint_50m", 6, 14},
	{"standing_long_jump", 110, 290},
	{"sit_and_reach", -12, 32},
	{"run_800m", 170, 360},
	{"run_1000m", 170, 400},
	{"shuttle_50x8", 80, 170},
	{"pull_ups", 0, 25},
	{"sit_ups", 12, 70},
	{"rope_skipping", 30, 230},
}

var (
	personName = regexp.MustCompile(`^(\p{Han}{2,4}\w{0,6}|\p{Han}+·[\p{Han}·]+|\p{Lu}[\p{Ll}'-]+(,? \p{Lu}[\p{L}'-]*){0,3})$`)
	idCard     = regexp.MustCompile(`^\d{6}(19|20)\d\d[01]\d[0-3]\d{4}[\dXx]$`)
	birthDate  = regexp.MustCompile(`^(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d$`)
)

// likelyColumns returns a value for Options.Columns, or nil if the samples identify no student.
func (s columnSamples) likelyColumns(vocab *vocabulary) []string {
	fields, items := make([]field, len(s)), make([][]*fitness.Item, len(s))
	if s.mostly(0, isGradeCode) && s.mostly(3, isLongNumber) && s.mostly(6, isSexCell) && !s.mostly(5, isNumeric) {
		copy(fields, nationalFields)
		if !slices.ContainsFunc(nationalItems, func(codes []string) bool { return s.fitsOrder(vocab.std, codes, items) }) {
			s.guessItems(vocab.std, fields, items, len(nationalFields))
		}
	} else {
		s.guessFields(fields)
		first := max(slices.Index(fields, nationalNoField), slices.Index(fields, localNoField), slices.Index(fields, nameField))
		if first < 0 {
			return nil
		}
		s.guessItems(vocab.std, fields, items, first)
	}
	formatter := NewFormatter(vocab.std)
	columns := make([]string, len(s))
	for i := range columns {
		switch {
		case fields[i] == gradeCodeField && !formatter.chinese:
			columns[i] = string(gradeCodeField)
		case fields[i] != "":
			columns[i] = formatter.fieldTitle(fields[i])
		case items[i] != nil:
			columns[i] = pastableNames(formatter, items[i])
		default:
			columns[i] = "-"
		}
	}
	return columns
}

// pastableNames returns a column's title in a form that needs no quoting in a shell.
func pastableNames(formatter Formatter, items []*fitness.Item) string {
	var names []string
	for _, item := range items {
		name := formatter.ItemName(item)
		if strings.ContainsFunc(name, func(r rune) bool { return r < 0x80 && !isDigit(r) }) {
			name = item.Code
		}
		names = append(names, name)
	}
	return strings.Join(names, "/")
}

func isGradeCode(cell sheet.Cell) bool {
	n, _ := parseWholeNumber(valueText(cell))
	return gradeOfCode(n) != 0
}

func isLongNumber(cell sheet.Cell) bool {
	text := normalize(displayText(cell))
	return len(text) >= 5 && cell.Kind != sheet.Time && looksLikeStudentNumber(text) && len(lookupKey(text)) == len(text)
}

// fitsOrder sets items to the template's order, if every filled column is valid for its item in that order.
func (s columnSamples) fitsOrder(std *fitness.Standard, codes []string, items [][]*fitness.Item) bool {
	found := make([][]*fitness.Item, len(s))
	for i, code := range codes {
		index, item := len(nationalFields)+i, std.ItemByCode(code)
		if item == nil {
			return false
		}
		if s.mostly(index, func(sheet.Cell) bool { return true }) && !s.holds(index, item, item.Min.Float(), item.Max.Float()) {
			return false
		}
		if index < len(found) {
			found[index] = []*fitness.Item{item}
		}
	}
	copy(items, found)
	return true
}

// holds reports whether a column mostly has values of the item between low and high.
func (s columnSamples) holds(index int, item *fitness.Item, low, high float64) bool {
	return slices.ContainsFunc([]RaceTimeFormat{Seconds, MMSS}, func(format RaceTimeFormat) bool {
		return s.mostly(index, func(cell sheet.Cell) bool {
			value, p := (&column{raceTimeFormat: format}).parseValue(cell, item)
			return (p == nil || p.Warning) && low <= value.Float() && value.Float() <= high
		})
	})
}

// guessFields gives each field the first free column whose values suit it.
func (s columnSamples) guessFields(fields []field) {
	assign := func(f field, suits func(index int) bool) int {
		for i := range fields {
			if fields[i] == "" && !slices.Contains(fields, f) && suits(i) {
				fields[i] = f
			}
		}
		return slices.Index(fields, f)
	}
	matches := func(i int, pattern *regexp.Regexp) bool {
		return s.mostly(i, func(cell sheet.Cell) bool { return pattern.MatchString(normalize(cell.Text)) })
	}
	varies := func(i int) bool { return s.distinct(i)*5 >= len(s[i])*4 }
	assign(sexField, func(i int) bool { return s.mostly(i, isSexInWords) })
	assign(classField, func(i int) bool { return matches(i, namedClass) })
	assign(gradeField, func(i int) bool {
		return s.mostly(i, func(cell sheet.Cell) bool { return !isNumeric(cell) && gradeInCell(valueText(cell)) != 0 })
	})
	name := assign(nameField, func(i int) bool { return matches(i, personName) && varies(i) })
	number := assign(localNoField, func(i int) bool {
		return s.mostly(i, isLongNumber) && varies(i) && !matches(i, idCard) && (name < 0 || i < name || !matches(i, birthDate))
	})
	// A national number is a letter and then digits.
	if s.mostly(number, func(cell sheet.Cell) bool { return !allDigits(normalize(displayText(cell))) }) {
		fields[number] = nationalNoField
	}
	assign(sexField, func(i int) bool { return s.mostly(i, isSexCell) && s.distinct(i) > 1 })
	if !slices.Contains(fields, gradeField) {
		assign(gradeCodeField, func(i int) bool { return i < max(name, number) && s.mostly(i, isGradeCode) && !varies(i) })
	}
}

// guessItems gives each free column from first on the first unused item whose usual values it holds.
func (s columnSamples) guessItems(std *fitness.Standard, fields []field, items [][]*fitness.Item, first int) {
	used := map[string]bool{}
	sexIndex := slices.Index(fields, sexField)
	hasBothSexes := len(s.sexesIn(first, sexIndex)) == 2
	for i := first; i < len(s); i++ {
		// One value in every row is a grade or a class, even if it could be a result.
		if len(s[i]) >= 3 && s.distinct(i) == 1 {
			continue
		}
		sexes := s.sexesIn(i, sexIndex)
		for _, usual := range usualValues {
			item := std.ItemByCode(usual.code)
			if fields[i] != "" || item == nil || used[item.Code] || !suitsSexes(item.Code, sexes, hasBothSexes) || !s.holds(i, item, usual.min, usual.max) {
				continue
			}
			items[i], used[item.Code] = []*fitness.Item{item}, true
			if boys := std.ItemByCode("run_1000m"); item.Code == "run_800m" && sexes[fitness.Male] && boys != nil {
				items[i], used[boys.Code] = append(items[i], boys), true
			}
			break
		}
	}
}

// sexesIn returns the sexes of the students who have a value in a column.
func (s columnSamples) sexesIn(index, sexIndex int) map[fitness.Sex]bool {
	sexes := map[fitness.Sex]bool{}
	for _, cells := range s[index] {
		_, isMark := parseStatusMark(cells[index])
		if sex, ok := parseSexWord(sheet.Row{Cells: cells}.Cell(sexIndex).Text); ok && !isMark {
			sexes[sex] = true
		}
	}
	return sexes
}

// suitsSexes reports whether a column that only these sexes filled may hold an item.
func suitsSexes(code string, sexes map[fitness.Sex]bool, sheetHasBoth bool) bool {
	switch code {
	case "sit_and_reach": // Its values are also those of pull-ups.
		return !sheetHasBoth || len(sexes) == 2
	case "pull_ups", "run_1000m":
		return !sexes[fitness.Female]
	case "run_800m":
		return sexes[fitness.Female] || !sexes[fitness.Male]
	}
	return true
}
