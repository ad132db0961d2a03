package fitness

import (
	"maps"
	"slices"
)

// gradeSpan is a stage of schooling: a run of grades that ends in a graduation.
type gradeSpan struct {
	From Grade `yaml:"from"`
	To   Grade `yaml:"to"`
}

func (s gradeSpan) contains(grade Grade) bool { return s.From <= grade && grade <= s.To }

// SameStage reports whether no stage of schooling ends between two grades.
func (s *Standard) SameStage(earlier, later Grade) bool {
	return !slices.ContainsFunc(s.stages, func(stage gradeSpan) bool { return earlier <= stage.To && stage.To < later })
}

// EndsStage reports whether a grade is the last of a stage.
func (s *Standard) EndsStage(grade Grade) bool {
	return slices.ContainsFunc(s.stages, func(stage gradeSpan) bool { return stage.To == grade })
}

// StageRecord is a student's years in one stage of schooling, with the graduation score that they give.
type StageRecord struct {
	FirstGrade, LastGrade Grade
	// Years has at least one year, and the oldest first.
	Years []StageYear
	// Graduation is nil if no year has a total.
	Graduation *Graduation
}

// StageYear is one academic year of a stage.
type StageYear struct {
	AcademicYear int
	Grade        Grade
	Status       YearStatus
	// Hidden is set if the reader may not see the year's scorecard.
	Hidden bool
	// Card is the scorecard that decides Status. It is nil if the year has none, or is hidden.
	Card *Scorecard
	// CampaignName and SchoolName are Card's. The service that reads the scorecards sets them.
	CampaignName, SchoolName string
}

// Total returns the total of a counted year that is not hidden.
func (y StageYear) Total() Hundredths { return y.Card.Result(TotalItem).Value }

// YearStatus says what a year gives the graduation score. Its numbers match the API's.
type YearStatus uint8

// The values of YearStatus. Of a year's scorecards, the one with the lowest value decides.
const (
	YearCounted  YearStatus = iota + 1
	YearExempt              // it does not count, and is not missing
	YearDeferred            // it is missing until the student takes the test
	YearMissing             // it has no scorecard, or one with blank items
)

func yearStatus(card *Scorecard) YearStatus {
	switch {
	case card.Result(TotalItem).Live():
		return YearCounted
	case card.Completion == Exempted:
		return YearExempt
	case card.Completion == Postponed:
		return YearDeferred
	}
	return YearMissing
}

// LatestStage is Stage for the grade of the newest scorecard that has a total or an exemption. It returns nil if there
// is none.
func (s *Standard) LatestStage(history []Scorecard) *StageRecord {
	for i := range history {
		if yearStatus(&history[i]) <= YearExempt {
			return s.Stage(history[i].Grade, history)
		}
	}
	return nil
}

// Stage returns the record of the stage that contains a grade, from a student's scorecards, newest first. The record
// points into history. It is nil if the grade is in no stage, or no scorecard is in that stage.
//
// Each academic year counts once, with its latest total, so a repeated grade counts twice.
func (s *Standard) Stage(grade Grade, history []Scorecard) *StageRecord {
	index := slices.IndexFunc(s.stages, func(stage gradeSpan) bool { return stage.contains(grade) })
	if index < 0 {
		return nil
	}
	stage, recorded := s.stages[index], map[int]StageYear{}
	for i := range history {
		card := &history[i]
		year := StageYear{AcademicYear: card.Date.AcademicYear(), Grade: card.Grade, Status: yearStatus(card), Card: card}
		if later, found := recorded[year.AcademicYear]; stage.contains(card.Grade) && (!found || year.Status < later.Status) {
			recorded[year.AcademicYear] = year
		}
	}
	if len(recorded) == 0 {
		return nil
	}
	record := &StageRecord{FirstGrade: stage.From, LastGrade: stage.To}
	for _, academicYear := range slices.Sorted(maps.Keys(recorded)) {
		record.addYear(recorded[academicYear])
	}
	record.Graduation = s.graduation(record.Years, stage.To)
	return record
}

// addYear appends a year, after a missing year for each grade that it leaps over. A gap needs both a grade and an
// academic year to spare, so neither a skipped grade nor a year off school is missing.
func (r *StageRecord) addYear(year StageYear) {
	gap := int(year.Grade) - int(r.FirstGrade)
	if len(r.Years) > 0 {
		previous := r.Years[len(r.Years)-1]
		gap = min(int(year.Grade)-int(previous.Grade), year.AcademicYear-previous.AcademicYear) - 1
	}
	for back := gap; back > 0; back-- {
		r.Years = append(r.Years, StageYear{AcademicYear: year.AcademicYear - back, Grade: year.Grade - Grade(back), Status: YearMissing})
	}
	r.Years = append(r.Years, year)
}

// AcademicYears returns the years that have one of the statuses, oldest first.
func (r *StageRecord) AcademicYears(statuses ...YearStatus) (years []int) {
	for _, year := range r.Years {
		if slices.Contains(statuses, year.Status) {
			years = append(years, year.AcademicYear)
		}
	}
	return years
}

// MissingYears returns the academic years that have neither a total nor an exemption.
func (r *StageRecord) MissingYears() []int { return r.AcademicYears(YearDeferred, YearMissing) }

// Hide removes the scorecards that a reader may not see. Such a year still says whether it is counted, exempt or missing,
// because the score cannot be understood otherwise.
func (r *StageRecord) Hide(mayRead func(*Scorecard) bool) {
	for i, year := range r.Years {
		if year.Card == nil || mayRead(year.Card) {
			continue
		}
		if year.Status == YearDeferred {
			year.Status = YearMissing
		}
		r.Years[i] = StageYear{AcademicYear: year.AcademicYear, Grade: year.Grade, Status: year.Status, Hidden: true}
	}
}
