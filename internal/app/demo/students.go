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

// roster returns a school's rows for one year. A student keeps their number and their build from year to year.
func roster(school, year int) []fitness.Enrolment {
	site := sites[school]
	var rows []fitness.Enrolment
	for grade := site.first; grade <= site.last; grade++ {
		cohort := int(fitness.MaxGrade) + year - int(grade)
		for seat := range classesPerGrade * classSize {
			number := (school+1)*100_000 + cohort*1000 + seat + 1
			row := fitness.Enrolment{
				Identity:  fitness.Identity{NationalNo: fmt.Sprintf("DEMO%d", number), Name: fmt.Sprintf("Student %d-%02d", cohort, seat+1)},
				Placement: fitness.Placement{Grade: grade, Class: fmt.Sprintf("%d%c", grade, 'A'+seat/classSize), Sex: fitness.Sex(1 + seat%2)},
			}
			// One class is still being tested this year.
			unfinished := year == years-1 && grade == site.first && seat < classSize
			row.Readings = readings(row.Placement, number, year, site.edge, unfinished)
			rows = append(rows, row)
		}
	}
	return rows
}

func readings(p fitness.Placement, number, year int, edge float64, unfinished bool) []fitness.Reading {
	nature := rand.New(rand.NewPCG(uint64(number), 0))
	day := rand.New(rand.NewPCG(uint64(number), uint64(year)+1))
	stature, girth, talent := nature.NormFloat64(), nature.NormFloat64(), nature.NormFloat64()

	age := float64(min(p.Grade, 9))
	height := 116 + 5.6*age + 6*stature
	if p.Sex == fitness.Female && p.Grade > 7 {
		height -= 7
	}
	bmi := (15.6 + 0.55*age) * math.Exp(0.13*girth)

	std := fitness.DefaultStandard()
	var all []fitness.Reading
	for _, item := range std.Required(p.Sex, p.Grade) {
		reading := fitness.Reading{Item: item.ID, Status: fitness.Measured}
		switch luck := day.Float64(); {
		case item.Code == "height":
			reading.Value = fitness.Hundredths(math.Round(height)) * 100
		case item.Code == "weight":
			reading.Value = fitness.Hundredths(math.Round(bmi*height*height/1000)) * 10
		case unfinished && luck < 0.15:
			continue
		case luck > 0.998:
			reading = fitness.Reading{Item: item.ID, Status: fitness.Exempt}
		case luck > 0.994:
			reading = fitness.Reading{Item: item.ID, Status: fitness.Absent}
		default:
			form := 0.75*talent - 0.2*girth + 0.6*day.NormFloat64() + edge + 0.1*float64(year)
			reading.Value = performance(std.Steps(item, p.Sex, p.Grade), item, form)
		}
		all = append(all, reading)
	}
	return all
}

// performance returns a value that is form standard deviations from an ordinary one, judged by the standard's table.
func performance(steps []fitness.Step, item *fitness.Item, form float64) fitness.Hundredths {
	threshold := func(points fitness.Hundredths) float64 {
		return float64(steps[slices.IndexFunc(steps, func(s fitness.Step) bool { return s.Points <= points*100 })].Threshold)
	}
	pass, good := threshold(60), threshold(80)
	value := pass + (good-pass)*(0.75+0.55*form)
	precision := 100.0
	if math.Abs(good) < 30_00 && item.Unit != "count" {
		precision = 10
	}
	return min(max(fitness.Hundredths(math.Round(value/precision)*precision), item.Min), item.Max)
}
