// Package classname compares the ways in which people write a class's name, and moves a name up with its grade.
package classname

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
)

// Name is a class's name, taken apart so that 1班, 七(1)班, 初一1班, 7-1 and 701 can be compared.
type Name struct {
	// Text is the whole name in lower case, without spaces.
	Text string
	// label tells the class from the others of its grade. It is a number such as 1, or else the rest of the name.
	label string
	// stage is 小, 初, 高 or 大, if the name has one. year is the grade or the year within a stage, or 0.
	stage string
	year  int
	// cohort is the year of entry or graduation within its century, as in 2023级, or 0.
	cohort int
	// hundreds is the 7 of 701 or the 23 of 2301, which may be a grade, a year or a cohort.
	hundreds int
}

// stage is a stage of schooling, by the character that class names use for it.
type stage struct {
	name        string
	first, last fitness.Grade
}

var stages = []stage{{"小", 1, 6}, {"初", 7, 9}, {"高", 10, 12}, {"大", 13, 16}}

func stageOf(grade fitness.Grade) stage {
	return stages[max(0, slices.IndexFunc(stages, func(s stage) bool { return grade <= s.last }))]
}

func yearInStage(grade fitness.Grade) int { return int(grade-stageOf(grade).first) + 1 }

const numeral = `\d{1,2}|[一二三四五六七八九十]{1,2}`

var (
	// yearPatterns find the grade at the start of a name. Each captures a stage, which may be empty, the year, and the rest.
	yearPatterns = []*regexp.Regexp{
		regexp.MustCompile(`^(?:([小初高大])[学中]?部?\s*)?(` + numeral + `)\s*年[级級]?(.*)$`),
		regexp.MustCompile(`^([小初高大])([一二三四五六])(.*)$`),
		regexp.MustCompile(`(?i)^()(?:grade|year|g|y)\s*(\d{1,2})(\D.*)$`),
		regexp.MustCompile(`^([小初高大]?)(` + numeral + `)(\s*[-._/(（\s]\s*(?:` + numeral + `)[\s)）]*班?)$`),
		regexp.MustCompile(`^()([一二三四五六七八九])(\d{1,2}\s*班?|[一二三四五六七八九]班)$`),
		regexp.MustCompile(`(?i)^()(?:class\s*)?(\d{1,2})(\s*[a-z]班?)$`),
	}
	cohortPattern   = regexp.MustCompile(`^(?:[小初高大][学中]?)?(?:20)?(\d\d)\s*[级級届](.*)$`)
	labelPattern    = regexp.MustCompile(`^[-._/,\s]*(?:第|class)?[\s(\[【]*(.*?)[\s)\]】]*班?[\s)]*$`)
	hundredsPattern = regexp.MustCompile(`^(\d{1,2})([0-2]\d)(\s*班?)$`)
)

// Parse takes a class's name apart.
func Parse(name string) Name {
	rest := strings.ToLower(fitness.FoldToASCII(name))
	c := Name{Text: strings.Join(strings.Fields(rest), "")}
	if c.Text == "" {
		return c
	}
	if m := cohortPattern.FindStringSubmatch(rest); m != nil {
		c.cohort, rest = parseNumeral(m[1]), m[2]
	}
	if m := splitYear(rest); m != nil {
		c.stage, c.year, rest = m[1], parseNumeral(m[2]), m[3]
	}
	if m := labelPattern.FindStringSubmatch(rest); m != nil {
		rest = m[1]
	}
	c.label = strings.Join(strings.Fields(rest), "")
	if n := parseNumeral(c.label); n > 0 {
		c.hundreds, c.label = n/100, strconv.Itoa(n%100)
	}
	return c
}

func splitYear(name string) []string {
	for _, pattern := range yearPatterns {
		if m := pattern.FindStringSubmatch(name); m != nil && parseNumeral(m[2]) > 0 {
			return m
		}
	}
	return nil
}

var chineseNumerals = func() []string {
	units := []string{"", "一", "二", "三", "四", "五", "六", "七", "八", "九"}
	var all []string
	for _, tens := range []string{"", "十", "二十", "三十", "四十"} {
		for _, unit := range units {
			all = append(all, tens+unit)
		}
	}
	return all
}()

// parseNumeral returns 0 for text that is not a number.
func parseNumeral(text string) int {
	if n, err := strconv.ParseUint(text, 10, 31); err == nil {
		return int(n)
	}
	return max(0, slices.Index(chineseNumerals, text))
}

// Means reports whether a class as someone wrote it can be the class with that grade and name: 1 and 八(1)班 can
// both be 1班 of grade 8.
func Means(written string, grade fitness.Grade, name string, academicYear int) bool {
	return written != "" && name != "" && Parse(written).Means(grade, Parse(name), academicYear)
}

// Means reports whether this name can mean the class with that grade and name.
func (n Name) Means(grade fitness.Grade, class Name, academicYear int) bool {
	if n.Text == class.Text {
		return true
	}
	if n.label != class.label {
		return false
	}
	// A cohort or a leading number that both names have needs no further check. Two different ones are different classes.
	if n.cohort != 0 && class.cohort != 0 {
		if n.cohort != class.cohort {
			return false
		}
		n.cohort = 0
	}
	if n.hundreds != 0 && class.hundreds != 0 {
		if n.hundreds != class.hundreds {
			return false
		}
		n.hundreds = 0
	} else if !(Name{hundreds: class.hundreds}).FitsGrade(grade, academicYear) {
		return false // Some schools number their classes serially, and 185班 is not 85班.
	}
	return n.FitsGrade(grade, academicYear)
}

// FitsGrade reports whether all that the name says about the grade is true of this grade.
func (n Name) FitsGrade(grade fitness.Grade, academicYear int) bool {
	stage := stageOf(grade)
	isYear := func(year int) bool { return year == int(grade) || year == yearInStage(grade) }
	isCohort := func(year int) bool {
		entry, graduation := academicYear-yearInStage(grade)+1, academicYear+int(stage.last-grade)+1
		return year%100 == entry%100 || year%100 == graduation%100
	}
	return cmp.Or(n.stage, stage.name) == stage.name && (n.year == 0 || isYear(n.year)) &&
		(n.cohort == 0 || isCohort(n.cohort)) && (n.hundreds == 0 || isYear(n.hundreds) || isCohort(n.hundreds))
}

// Promote returns the name that a class has once it has moved up from one grade to another of the same stage. A name
// that does not contain the old grade stays as it is.
func Promote(name string, from, to fitness.Grade) string {
	var year string
	if m := splitYear(name); m != nil {
		year = m[2]
	} else if m := hundredsPattern.FindStringSubmatch(name); m != nil {
		year = m[1]
	}
	n := parseNumeral(year)
	if n != int(from) && n != yearInStage(from) {
		return name
	}
	n += int(to - from)
	if year[0] > '9' {
		return strings.Replace(name, year, chineseNumerals[n], 1)
	}
	return strings.Replace(name, year, fmt.Sprintf("%0*d", len(year), n), 1)
}
