package fitness

import (
	"maps"
	"slices"
)

// Graduation is a student's graduation score for one stage of schooling.
type Graduation struct {
	Score    Hundredths
	Band     Band
	BandName BandName
	// Years is the number of academic years that the score is based on.
	Years int
	// Final is set once the stage's last grade has a total. Until then, the score treats the latest year as the last.
	Final bool
}

// Graduation computes the graduation score: half of the last year's total, plus half of the mean total of the earlier
// years. It reports false if there is no score.
//
// history must be sorted newest first. The newest scorecard that has a total decides the stage. Only that stage's years
// count, each with its latest total.
func (s *Standard) Graduation(history []Scorecard) (Graduation, bool) {
	var stage gradeSpan
	var final bool
	totals := map[int]Hundredths{}
	for i := range history {
		card, total := &history[i], history[i].Result(TotalItem)
		if !total.Live() {
			continue
		}
		if len(totals) == 0 {
			stageIndex := slices.IndexFunc(s.stages, func(candidate gradeSpan) bool { return candidate.contains(card.Grade) })
			if stageIndex < 0 {
				return Graduation{}, false
			}
			stage = s.stages[stageIndex]
			final = card.Grade == stage.To
		}
		if _, counted := totals[card.Date.AcademicYear()]; !counted && stage.contains(card.Grade) {
			totals[card.Date.AcademicYear()] = total.Value
		}
	}
	if len(totals) == 0 {
		return Graduation{}, false
	}
	years := slices.Sorted(maps.Keys(totals))
	score := totals[years[len(years)-1]]
	if earlier := years[:len(years)-1]; len(earlier) > 0 {
		sum := int64(score) * int64(len(earlier))
		for _, year := range earlier {
			sum += int64(totals[year])
		}
		score = Hundredths(divideHalfUp(sum, 2*int64(len(earlier))))
	}
	band := s.band(roundToDecimals(score, s.bandDecimals))
	return Graduation{score, band, s.BandName(band.Name), len(years), final}, true
}

// SameStage reports whether no stage of schooling ends between two grades.
func (s *Standard) SameStage(earlier, later Grade) bool {
	return !slices.ContainsFunc(s.stages, func(stage gradeSpan) bool { return earlier <= stage.To && stage.To < later })
}

// gradeSpan is a stage of schooling: a run of grades that ends in a graduation.
type gradeSpan struct {
	From Grade `yaml:"from"`
	To   Grade `yaml:"to"`
}

func (s gradeSpan) contains(grade Grade) bool { return s.From <= grade && grade <= s.To }
