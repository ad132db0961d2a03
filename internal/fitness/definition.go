package fitness

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// Limits on a standard's definition.
const (
	MaxDefinitionBytes = 1 << 20
	maxItems           = 64
	maxVersion         = 1_000_000

	fullMarks Hundredths = 100_00
)

var (
	standardNamePattern = regexp.MustCompile(`^[a-z][a-z0-9-]{0,39}$`)
	codePattern         = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)
)

// definition is the file format; docs/administrators/standards.md describes it.
type definition struct {
	Name         string              `yaml:"name"`
	Version      int                 `yaml:"version"`
	Title        string              `yaml:"title"`
	Extends      string              `yaml:"extends"`
	Items        []Item              `yaml:"items"`
	Bands        []Band              `yaml:"bands"`
	BandNames    map[string]BandName `yaml:"band_names"`
	BandDecimals int                 `yaml:"band_decimals"`
	BonusCap     Hundredths          `yaml:"bonus_cap"`
	Stages       []gradeSpan         `yaml:"stages"`
	Groups       []groupDefinition   `yaml:"groups"`
}

type groupDefinition struct {
	Sexes   []Sex                                `yaml:"sexes"`
	Grades  []Grade                              `yaml:"grades"`
	Weights map[string]Hundredths                `yaml:"weights"`
	Scores  map[string]map[Hundredths]Hundredths `yaml:"scores"`
	Bonuses map[string]map[Hundredths]Hundredths `yaml:"bonuses"`
	Ranges  map[string][]ValueRange              `yaml:"ranges"`
}

// ParseStandard reads and validates a definition in YAML or JSON. It numbers the items in order; WithItemIDs replaces
// those numbers with the deployment's ids.
func ParseStandard(data []byte) (*Standard, error) {
	if len(data) > MaxDefinitionBytes {
		return nil, invalidStandard("definition", "is larger than %d bytes", MaxDefinitionBytes)
	}
	def := definition{BandDecimals: 2}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(&def); err != nil {
		return nil, invalidStandard("definition", "%.500s", err.Error())
	}
	if def.Extends != "" {
		return extend(def, data)
	}
	s := &Standard{
		Name: def.Name, Version: def.Version, Title: def.Title, Ref: StandardRef(def.Name, def.Version),
		Items: def.Items, Bands: def.Bands, Definition: data,
		bandNames: def.BandNames, bonusCap: def.BonusCap, bandDecimals: def.BandDecimals, stages: def.Stages, groups: map[cohort]*group{},
	}
	if err := apperr.First(s.checkTopLevelFields(), s.compileBands(), s.compileItems()); err != nil {
		return nil, err
	}
	if len(def.Groups) == 0 {
		return nil, invalidStandard("groups", "needs at least one group")
	}
	for i, g := range def.Groups {
		if err := s.compileGroup(fmt.Sprintf("groups[%d]", i), g); err != nil {
			return nil, err
		}
	}
	s.scoredItems = s.findScoredItems()
	if err := apperr.First(s.checkBandNames(), s.checkUnscoredItems()); err != nil {
		return nil, err
	}
	return s, nil
}

func invalidStandard(field, format string, args ...any) error {
	return apperr.FieldError("INVALID_STANDARD", field, format, args...)
}

func (s *Standard) checkTopLevelFields() error {
	switch {
	case !standardNamePattern.MatchString(s.Name):
		return invalidStandard("name", "must be up to 40 lower-case letters, digits and hyphens, starting with a letter")
	case s.Version < 1 || s.Version > maxVersion:
		return invalidStandard("version", "must be from 1 to %d", maxVersion)
	case s.bandDecimals < 0 || s.bandDecimals > 2:
		return invalidStandard("band_decimals", "must be 0, 1 or 2")
	case s.bonusCap < 0 || s.bonusCap > fullMarks:
		return invalidStandard("bonus_cap", "must be from 0 to 100")
	}
	var last Grade
	for _, stage := range s.stages {
		if stage.From <= last || stage.To < stage.From || stage.To > MaxGrade {
			return invalidStandard("stages", "must be rising runs of grades from 1 to %d that do not overlap", MaxGrade)
		}
		last = stage.To
	}
	return CheckText("title", s.Title, MaxNoteLength)
}

func (s *Standard) compileBands() error {
	slices.SortFunc(s.Bands, func(a, b Band) int { return cmp.Compare(b.From, a.From) })
	if len(s.Bands) == 0 || s.Bands[len(s.Bands)-1].From != 0 {
		return invalidStandard("bands", "the lowest band must start from 0")
	}
	for i, band := range s.Bands {
		if !codePattern.MatchString(band.Name) || band.Level == 0 {
			return invalidStandard("bands", "%q needs a lower-case name and a level", band.Name)
		}
		if i > 0 && (band.From == s.Bands[i-1].From || band.Level > s.Bands[i-1].Level) {
			return invalidStandard("bands", "%s must start below %s, at the same level or a lower one", band.Name, s.Bands[i-1].Name)
		}
	}
	return nil
}

func (s *Standard) compileItems() error {
	if len(s.Items) == 0 || len(s.Items) > maxItems {
		return invalidStandard("items", "needs from 1 to %d items", maxItems)
	}
	for i := range s.Items {
		s.Items[i].ID = ItemID(i + 1)
		s.Items[i].Name = cmp.Or(s.Items[i].Name, s.Items[i].Code)
		s.Items[i].Whole = s.Items[i].Whole || s.Items[i].Unit == "count"
	}
	s.Items = append(s.Items, Item{
		ID: TotalItem, Code: TotalCode, Name: "Total", NameZH: "总分", Unit: "points", Better: "higher", Max: fullMarks + s.bonusCap,
	})
	s.index()
	for i := range s.Items {
		if err := s.checkItem(fmt.Sprintf("items[%d]", i), &s.Items[i]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Standard) checkItem(field string, item *Item) error {
	isInput := func(code, unit string) bool {
		input := s.byCode[code]
		return input != nil && !input.Derived() && input.Unit == unit && input.Min > 0
	}
	switch {
	case !codePattern.MatchString(item.Code):
		return invalidStandard(field, "code %q must be up to 40 lower-case letters, digits and underscores, starting with a letter", item.Code)
	case s.byCode[item.Code] != item:
		return invalidStandard(field, "code %s is used twice, or is reserved", item.Code)
	case !slices.Contains([]string{"", "higher", "lower"}, item.Better):
		return invalidStandard(field, "better must be higher or lower")
	case !item.Derived() && item.Min >= item.Max:
		return invalidStandard(field, "min must be below max")
	case item.BMI != nil && (!isInput(item.BMI.Height, "cm") || !isInput(item.BMI.Weight, "kg")):
		return invalidStandard(field, "bmi needs a height item in cm and a weight item in kg, each with a min above 0")
	}
	for _, name := range append([]string{item.Name, item.NameZH}, item.Aliases...) {
		if err := CheckText(field+".name", name, MaxNameLength); err != nil {
			return err
		}
	}
	return RequireText(field+".unit", item.Unit, MaxCodeLength)
}

func (s *Standard) compileGroup(field string, def groupDefinition) error {
	g := &group{weights: def.Weights, ranges: def.Ranges, scores: map[string][]Step{}, bonuses: map[string][]Step{}}
	for code, table := range def.Scores {
		item := s.byCode[code]
		if item == nil || item.Better == "" || item.ID == TotalItem {
			return invalidStandard(field+".scores", "%q is not an item that says whether higher or lower is better", code)
		}
		steps, err := compileSteps(field+".scores."+code, table, 0, 1, item.sign())
		if err != nil {
			return err
		}
		g.scores[code] = steps
	}
	for code, table := range def.Bonuses {
		if g.scores[code] == nil || slices.ContainsFunc(slices.Collect(maps.Values(table)), func(beyond Hundredths) bool { return beyond <= 0 }) {
			return invalidStandard(field+".bonuses", "%q needs a score table, and distances above 0 beyond its best threshold", code)
		}
		sign := s.byCode[code].sign()
		steps, err := compileSteps(field+".bonuses."+code, table, g.scores[code][0].Threshold, sign, sign)
		if err != nil {
			return err
		}
		g.bonuses[code] = steps
	}
	for code, ranges := range def.Ranges {
		if s.byCode[code] == nil || code == TotalCode || g.scores[code] != nil {
			return invalidStandard(field+".ranges", "%q is not an item, or has a score table too", code)
		}
		if err := checkRanges(field+".ranges."+code, ranges); err != nil {
			return err
		}
	}
	return apperr.First(g.checkWeights(field+".weights"), s.assignCohorts(field, def, g))
}

// compileSteps turns a table of points into steps, sorted best first. Each step's threshold is origin + scale × the
// table's value. sign is 1 if higher values are better, and -1 if lower values are.
func compileSteps(field string, table map[Hundredths]Hundredths, origin, scale, sign Hundredths) ([]Step, error) {
	var steps []Step
	for _, points := range slices.Backward(slices.Sorted(maps.Keys(table))) {
		step := Step{points, origin + scale*table[points]}
		if points <= 0 || points > fullMarks {
			return nil, invalidStandard(field, "points must be above 0 and at most 100, not %s", points)
		}
		if n := len(steps); n > 0 && step.Threshold*sign >= steps[n-1].Threshold*sign {
			return nil, invalidStandard(field, "thresholds are not monotonic: %s points must take less than %s points", points, steps[n-1].Points)
		}
		steps = append(steps, step)
	}
	if steps == nil {
		return nil, invalidStandard(field, "is empty")
	}
	return steps, nil
}

func checkRanges(field string, ranges []ValueRange) error {
	if len(ranges) == 0 {
		return invalidStandard(field, "is empty")
	}
	for i, r := range ranges {
		switch {
		case !codePattern.MatchString(r.Band) || r.Score < 0 || r.Score > fullMarks:
			return invalidStandard(field, "each range needs a lower-case band and a score from 0 to 100")
		case (r.UpTo == nil) != (i == len(ranges)-1):
			return invalidStandard(field, "every range but the last needs up_to, and the last has none")
		case i > 0 && r.UpTo != nil && *r.UpTo <= *ranges[i-1].UpTo:
			return invalidStandard(field, "up_to must rise from one range to the next")
		}
	}
	return nil
}

func (g *group) checkWeights(field string) error {
	var sum Hundredths
	for code, weight := range g.weights {
		if weight <= 0 || weight > fullMarks || (g.scores[code] == nil && g.ranges[code] == nil) {
			return invalidStandard(field, "%q needs a weight from 0.01 to 100, and scores or ranges in this group", code)
		}
		sum += weight
	}
	if sum != fullMarks {
		return invalidStandard(field, "must add up to 100, not %s", sum)
	}
	return nil
}

func (s *Standard) assignCohorts(field string, def groupDefinition, g *group) error {
	if len(def.Sexes) == 0 || len(def.Grades) == 0 {
		return invalidStandard(field, "needs sexes and grades")
	}
	for _, sex := range def.Sexes {
		for _, grade := range def.Grades {
			if grade < 1 || grade > MaxGrade || s.Covers(sex, grade) {
				return invalidStandard(field, "grade %d is not from 1 to %d, or sex %s has it in two groups", grade, MaxGrade, sex)
			}
			s.groups[cohort{sex, grade}] = g
		}
	}
	return nil
}
