package demo

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

const (
	classesPerGrade = 3
	classSize       = 24
)

// roster returns a school's rows for one year. A student's number and physique stay the same from year to year.
func roster(school, year int) []fitness.Enrolment {
	profile := schoolProfiles[school]
	var rows []fitness.Enrolment
	for grade := profile.firstGrade; grade <= profile.lastGrade; grade++ {
		cohort := int(fitness.MaxGrade) + year - int(grade)
		for index := range classesPerGrade * classSize {
			number := (school+1)*100_000 + cohort*1000 + index + 1
			row := fitness.Enrolment{
				Identity:  fitness.Identity{NationalNo: fmt.Sprintf("DEMO%d", number), Name: fmt.Sprintf("Student %d-%02d", cohort, index+1)},
				Placement: fitness.Placement{Grade: grade, Class: fmt.Sprintf("%d%c", grade, 'A'+index/classSize), Sex: fitness.Sex(1 + index%2)},
			}
			// One class is still being tested this year.
			unfinished := year == years-1 && grade == profile.firstGrade && index < classSize
			row.Readings = readings(row.Placement, number, year, profile.advantage, unfinished)
			rows = append(rows, row)
		}
	}
	return rows
}

// readings generates a student's results. The student's traits are seeded by their number, and the variation on the
// test day by their number and the year.
func readings(p fitness.Placement, number, year int, advantage float64, unfinished bool) []fitness.Reading {
	traitRandom := rand.New(rand.NewPCG(uint64(number), 0))
	dayRandom := rand.New(rand.NewPCG(uint64(number), uint64(year)+1))
	heightDeviation, bmiDeviation, talent := traitRandom.NormFloat64(), traitRandom.NormFloat64(), traitRandom.NormFloat64()

	age := float64(min(p.Grade, 9))
	height := 116 + 5.6*age + 6*heightDeviation
	if p.Sex == fitness.Female && p.Grade > 7 {
		height -= 7
	}
	bmi := (15.6 + 0.55*age) * math.Exp(0.13*bmiDeviation)

	std := fitness.DefaultStandard()
	var all []fitness.Reading
	for _, item := range std.Required(p.Sex, p.Grade) {
		reading := fitness.Reading{Item: item.ID, Status: fitness.Measured}
		switch roll := dayRandom.Float64(); {
		case item.Code == "height":
			reading.Value = fitness.Hundredths(math.Round(height)) * 100
		case item.Code == "weight":
			reading.Value = fitness.Hundredths(math.Round(bmi*height*height/1000)) * 10
		case unfinished && roll < 0.15:
			continue
		case roll > 0.998:
			reading = fitness.Reading{Item: item.ID, Status: fitness.Exempt}
		case roll > 0.994:
			reading = fitness.Reading{Item: item.ID, Status: fitness.Absent}
		default:
			ability := 0.75*talent - 0.2*bmiDeviation + 0.6*dayRandom.NormFloat64() + advantage + 0.1*float64(year)
			reading.Value = valueForAbility(std.Steps(item, p.Sex, p.Grade), item, ability)
		}
		all = append(all, reading)
	}
	return all
}

// valueForAbility returns a result that is ability standard deviations better than a typical result. The standard's
// thresholds for 60 and 80 points set the scale.
func valueForAbility(steps []fitness.Step, item *fitness.Item, ability float64) fitness.Hundredths {
	threshold := func(points fitness.Hundredths) float64 {
		return float64(steps[slices.IndexFunc(steps, func(s fitness.Step) bool { return s.Points <= points*100 })].Threshold)
	}
	pass, good := threshold(60), threshold(80)
	value := pass + (good-pass)*(0.75+0.55*ability)
	precision := 100.0
	if math.Abs(good) < 30_00 && item.Unit != "count" {
		precision = 10
	}
	return min(max(fitness.Hundredths(math.Round(value/precision)*precision), item.Min), item.Max)
}
