package intake

import (
	"maps"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// School is a school that a row may name. See Options.AllSchools.
type School struct {
	fitness.School
	// OutOfScope rejects the school's rows as if it did not exist. Its name still makes a shared name ambiguous.
	OutOfScope bool
}

// schoolDirectory finds the school that a row's cells name.
type schoolDirectory struct {
	byCode, byName map[string][]*School
	// named has every school that some cell has matched.
	named map[*School]bool
}

func newSchoolDirectory(schools []School) *schoolDirectory {
	d := &schoolDirectory{byCode: map[string][]*School{}, byName: map[string][]*School{}, named: map[*School]bool{}}
	for i := range schools {
		school := &schools[i]
		code, name := schoolCodeKey(school.Code), schoolNameKey(school.Name)
		d.byCode[code] = append(d.byCode[code], school)
		if school.hasName() {
			d.byName[name] = append(d.byName[name], school)
		}
	}
	return d
}

// hasName is false for a school that was created from its code alone.
func (s *School) hasName() bool { return fitness.NormalizeCode(s.Name) != s.Code }

func schoolCodeKey(text string) string { return fitness.NormalizeCode(normalize(text)) }

// schoolNameKey ignores case, character width and spaces. Punctuation counts, because No. 1-1 is not No. 11.
func schoolNameKey(text string) string { return strings.Join(strings.Fields(schoolCodeKey(text)), "") }

// lookUp returns the schools whose code or name is text.
func (d *schoolDirectory) lookUp(text string) []*School {
	found := slices.Clone(d.byCode[schoolCodeKey(text)])
	for _, school := range d.byName[schoolNameKey(text)] {
		if !slices.Contains(found, school) {
			found = append(found, school)
		}
	}
	for _, school := range found {
		d.named[school] = true
	}
	return found
}

// find returns the one school that all of a row's school cells name, or else a problem.
func (d *schoolDirectory) find(columns []*column, cells []sheet.Cell) (*School, *Problem) {
	var candidates []*School
	var first, unknown, differing *column
	for _, c := range columns {
		text := displayText(cells[c.keptIndex])
		if text == "" {
			continue
		}
		switch found := d.lookUp(text); {
		case len(found) == 0:
			unknown = c
		case first == nil:
			first, candidates = c, found
		default:
			if candidates = slices.DeleteFunc(candidates, func(s *School) bool { return !slices.Contains(found, s) }); len(candidates) == 0 {
				differing = c
			}
		}
	}
	reject := func(c *column, code string, params ...any) *Problem {
		return c.locate(newProblem(code, params...), problemValue(cells[c.keptIndex]))
	}
	disagree := func(c *column) *Problem {
		return reject(c, "SCHOOLS_DISAGREE", "other_column", sheet.ColumnName(first.index), "other_value", excerpt(problemValue(cells[first.keptIndex])))
	}
	switch {
	case first == nil && unknown == nil:
		return nil, reject(columns[0], "MISSING_SCHOOL")
	case first == nil:
		return nil, reject(unknown, "UNKNOWN_SCHOOL")
	// Whether a school outside the scope exists is not revealed.
	case !slices.ContainsFunc(d.lookUp(displayText(cells[first.keptIndex])), func(s *School) bool { return !s.OutOfScope }):
		return nil, reject(first, "UNKNOWN_SCHOOL")
	case differing != nil:
		return nil, disagree(differing)
	// A school that has only a code has no name that the file could contradict.
	case unknown != nil && (len(candidates) > 1 || candidates[0].hasName()):
		return nil, disagree(unknown)
	case len(candidates) > 1:
		return nil, reject(first, "AMBIGUOUS_SCHOOL")
	case candidates[0].OutOfScope:
		return nil, reject(first, "UNKNOWN_SCHOOL")
	}
	return candidates[0], nil
}

// NamedSchools returns those of Options.Schools that any cell names, in order of code. Reading the file again with only
// these schools gives the same rows.
func (f *File) NamedSchools() []School {
	if f.schools == nil {
		return nil
	}
	var schools []School
	for _, school := range slices.SortedFunc(maps.Keys(f.schools.named), compareSchools) {
		schools = append(schools, *school)
	}
	return schools
}

// compareSchools orders schools by code, with nil first.
func compareSchools(a, b *School) int {
	code := func(s *School) string {
		if s == nil {
			return ""
		}
		return s.Code
	}
	return strings.Compare(code(a), code(b))
}
