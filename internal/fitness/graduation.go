package fitness

// The national standard marks a graduation score under 50, and from high school up withholds the diploma.
const (
	minimumGraduationScore Hundredths = 50_00
	firstHighSchoolGrade   Grade      = 10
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

// GraduationStatus says how far a graduation score can be relied on. Its numbers match the API's.
type GraduationStatus uint8

// The values of GraduationStatus.
const (
	NoScore           GraduationStatus = iota + 1 // no year has a total
	Provisional                                   // the last grade has no total yet
	Final                                         // the last grade has a total, and no year is missing
	FinalYearsMissing                             // the last grade has a total, but some year is missing
	ExemptAtEnd                                   // the student is exempt in the last grade, so their record says 免测
)

// String returns the status as CSV files spell it.
func (s GraduationStatus) String() string {
	return nameOf(s, "", "no_score", "provisional", "final", "final_years_missing", "exempt")
}

// graduation computes half of the last counted year's total, plus half of the mean total of the earlier ones. It returns
// nil if no year counts.
func (s *Standard) graduation(years []StageYear, lastGrade Grade) *Graduation {
	var last StageYear
	var sum, count int64
	for _, year := range years {
		if year.Status == YearCounted {
			last, sum, count = year, sum+int64(year.Total()), count+1
		}
	}
	if count == 0 {
		return nil
	}
	score := last.Total()
	if earlier := count - 1; earlier > 0 {
		earlierSum := sum - int64(score)
		score = Hundredths(divideHalfUp(int64(score)*earlier+earlierSum, 2*earlier))
	}
	band := s.band(roundToDecimals(score, s.bandDecimals))
	return &Graduation{Score: score, Band: band, BandName: s.BandName(band.Name), Years: int(count), Final: last.Grade == lastGrade}
}

// Status says how far the record's score can be relied on.
func (r *StageRecord) Status() GraduationStatus {
	switch latest := r.Years[len(r.Years)-1]; {
	case latest.Grade == r.LastGrade && latest.Status == YearExempt:
		return ExemptAtEnd
	case r.Graduation == nil:
		return NoScore
	case !r.Graduation.Final:
		return Provisional
	case len(r.MissingYears()) > 0:
		return FinalYearsMissing
	}
	return Final
}

// BelowMinimum reports whether there is a score, and it is under 50. r may be nil.
func (r *StageRecord) BelowMinimum() bool {
	return r != nil && r.Graduation != nil && r.Graduation.Score < minimumGraduationScore
}

// WithholdsDiploma reports whether the score is under 50 and final, in high school or university. r may be nil.
func (r *StageRecord) WithholdsDiploma() bool {
	return r.BelowMinimum() && r.LastGrade >= firstHighSchoolGrade && r.Graduation.Final && r.Status() != ExemptAtEnd
}
