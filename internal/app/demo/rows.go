package demo

import (
	"fmt"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

// reported returns the row that the student's school sends.
func (s student) reported(std *fitness.Standard) fitness.Enrolment {
	row := fitness.Enrolment{Identity: s.Identity, Placement: s.Placement}
	if s.hasLeft() {
		return row
	}
	row.Readings = s.attend(std)
	if s.year == thisYear {
		s.plantFaults(std, row.Readings)
		row.Readings = append(row.Readings, s.measureVision(std)...)
	}
	return row
}

// retested returns the row of a spot check, which differs a little from the student's true results.
func (s student) retested(std *fitness.Standard) fitness.Enrolment {
	day := s.chance(retestDay)
	return fitness.Enrolment{Identity: s.Identity, Placement: s.Placement, Readings: s.measure(std, func() float64 { return 0.2 * day.NormFloat64() })}
}

// isIn reports whether the student is in a school's class this year.
func (s student) isIn(school int, class string) bool {
	return s.year == thisYear && s.school == school && s.Class == class
}

func (s student) hasLeft() bool { return s.isIn(teachersSchool, "8B") && s.seat == 6 }

// attend returns the student's results, with some absences, excuses, retakes and blanks.
func (s student) attend(std *fitness.Standard) (readings []fitness.Reading) {
	luck := s.chance(attendance)
	secondTry := s.measure(std, func() float64 { return 0.9 })
	stillTesting := s.isIn(teachersSchool, "7A")
	for i, reading := range s.measure(std, noShift) {
		item := std.Item(reading.Item)
		if item.Better == "" { // height and weight are always measured
			readings = append(readings, reading)
			continue
		}
		passMark := fitness.Reading{Item: item.ID, Status: fitness.Measured, Value: s.threshold(std, item, 60)}
		switch roll := luck.Float64(); {
		case s.isIn(teachersSchool, "9B") && s.seat == 2:
			reading = s.excused(item, fitness.Exempt, "Heart condition")
		case s.isIn(teachersSchool, "7B") && s.seat == 4: // the school has yet to get the certificate
			reading = fitness.Reading{Item: item.ID, Status: fitness.Exempt, Excuse: fitness.NewExcuse(fitness.ExcuseDetails{Reason: "Asthma"})}
		case stillTesting && s.seat%12 == 9:
			reading = s.excused(item, fitness.Deferred, "Influenza")
		case stillTesting && roll < 0.15:
			continue
		case roll > 0.998:
			reading = s.excused(item, fitness.Exempt, "Recovering from an operation")
		case roll > 0.994:
			reading = fitness.Reading{Item: item.ID, Status: fitness.Absent}
		case s.year == thisYear && !stillTesting && roll < 0.5 && item.Beats(passMark, reading):
			reading = secondTry[i].AsRetakeOf(reading)
		}
		readings = append(readings, reading)
	}
	return readings
}

func (s student) excused(item *fitness.Item, status fitness.Status, reason string) fitness.Reading {
	details := fitness.ExcuseDetails{Reason: reason, Certificate: fmt.Sprintf("MC-%d-%d", s.year+1, s.number), ApprovedBy: "School doctor"}
	return fitness.Reading{Item: item.ID, Status: status, Excuse: fitness.NewExcuse(details)}
}

// plantFaults gives the checks of data quality something to find: two slips in the teacher's school, and two made-up
// columns in the school that is returned.
func (s student) plantFaults(std *fitness.Standard, readings []fitness.Reading) {
	indexOf := func(readings []fitness.Reading, code string) int {
		return slices.IndexFunc(readings, func(r fitness.Reading) bool { return r.Item == std.ItemByCode(code).ID })
	}
	set := func(code string, value fitness.Hundredths) {
		readings[indexOf(readings, code)] = fitness.Reading{Item: std.ItemByCode(code).ID, Status: fitness.Measured, Value: value}
	}
	lastYears := func(code string) fitness.Hundredths {
		earlier := s.lastYear().measure(std, noShift)
		return earlier[indexOf(earlier, code)].Value
	}
	switch {
	case s.isIn(teachersSchool, "7C") && s.seat == 0:
		set("sprint_50m", 5_60)
	case s.isIn(teachersSchool, "8C") && s.seat == 3:
		set("height", lastYears("height")-9_00)
	case s.isIn(returnedSchool, "7B"):
		set("vital_capacity", 3000_00)
	case s.isIn(returnedSchool, "9C"):
		set("standing_long_jump", lastYears("standing_long_jump"))
	}
}
