package fitness

// EnrolmentStatus is what a roster's row says about its student's place in the school. It is zero if the row says nothing.
type EnrolmentStatus uint8

// The values of EnrolmentStatus.
const (
	Attends EnrolmentStatus = iota + 1
	Repeats
	HasLeft
)

// Restorable reports whether the student is off the roster in a way that Return can undo.
func (p Presence) Restorable() bool { return p == Removed || p == Left }

// OnRecord reports whether the scorecard is part of its student's history and graduation score. A leaver's is, once the
// ledger has given it the results that it had.
func (c *Scorecard) OnRecord() bool { return c.Live() || (c.Presence == Left && c.CountResults() > 0) }

// CountResults returns the number of live results, without those that are derived from others.
func (c *Scorecard) CountResults() (count int) {
	for _, r := range c.Results {
		if r.Live() && r.Source != FromScoring {
			count++
		}
	}
	return count
}

// Return puts a student back on the roster, with the results of an earlier state of the scorecard. Each result gets its
// earlier source too, so a later upload treats it as it would have before.
func (c *Scorecard) Return(earlier *Scorecard, student *Student) {
	c.Presence = Enrolled
	for _, r := range earlier.Results {
		if r.Live() && r.Source != FromScoring {
			c.Restore(r)
		}
	}
	if student.releasedLocalNo() && student.School == c.School {
		c.LocalNo = ""
	}
	c.Identify(student)
}

// releasedLocalNo reports whether the student's local number has gone to another student.
func (s *Student) releasedLocalNo() bool { return s.LocalNo == "" && s.LocalNoSince != 0 }

// RenumberedAfter reports whether the student's local number was given anew in a later academic year than a date's.
func (s *Student) RenumberedAfter(date Date) bool {
	return s.LocalNoSince != 0 && s.LocalNoSince.AcademicYear() > date.AcademicYear()
}

// localNoOn returns the local number that belongs on one of the student's scorecards at their present school. A number
// that was given anew does not replace the number of an earlier year, which may be another student's by now.
func (s *Student) localNoOn(card *Scorecard) string {
	if card.LocalNo != "" && (s.releasedLocalNo() || s.RenumberedAfter(card.Date)) {
		return card.LocalNo
	}
	return s.LocalNo
}
