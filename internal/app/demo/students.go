package demo

import (
	"fmt"
	"math/rand/v2"

	"github.com/fitledger/fitledger/internal/fitness"
)

const (
	classesPerGrade = 3
	classSize       = 24
)

// student is a made-up student in one year. Their number and traits stay the same from year to year.
type student struct {
	fitness.Identity
	fitness.Placement
	school, year, number int
	// seat is the student's place in their class, from 0.
	seat int
}

// roster returns a school's students in one year.
func roster(school, year int) []student {
	profile := schoolProfiles[school]
	var students []student
	for grade := profile.firstGrade; grade <= profile.lastGrade; grade++ {
		cohort := int(fitness.MaxGrade) + year - int(grade)
		for index := range classesPerGrade * classSize {
			number := (school+1)*100_000 + cohort*1000 + index + 1
			students = append(students, student{
				Identity:  fitness.Identity{NationalNo: fmt.Sprintf("DEMO%d", number), Name: fmt.Sprintf("Student %d-%02d", cohort, index+1)},
				Placement: fitness.Placement{Grade: grade, Class: fmt.Sprintf("%d%c", grade, 'A'+index/classSize), Sex: fitness.Sex(1 + index%2)},
				school:    school, year: year, number: number, seat: index % classSize,
			})
		}
	}
	return students
}

// lastYear returns the student a year ago, apart from their class.
func (s student) lastYear() student {
	s.year--
	s.Grade--
	return s
}

// topic names one of a student's independent sequences of random numbers.
type topic uint64

const (
	physique topic = iota
	eyesight
	testDay
	attendance
	retestDay
)

// trait returns random numbers that are the same every year.
func (s student) trait(t topic) *rand.Rand { return rand.New(rand.NewPCG(uint64(s.number), uint64(t))) }

// chance returns random numbers that are new every year.
func (s student) chance(t topic) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(s.number), uint64(s.year+1)<<8|uint64(t)))
}
