package intake

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// stage is a stage of schooling: primary, junior secondary, senior secondary or university. The national template
// numbers the years of each stage from 1.
type stage struct {
	prefix       string // the character that starts a grade's Chinese name, as 初 does in 初二
	gradesBefore int    // the total years of all earlier stages
	years        int
}

// stages lists the stages in order. A grade code has two digits: the stage's position from 1, then the year within it.
var stages = []stage{{"小", 0, 6}, {"初", 6, 3}, {"高", 9, 3}, {"大", 12, 4}}

// grade converts a year within the stage to a grade. It returns 0 if the stage has no such year.
func (s stage) grade(year int) fitness.Grade {
	if year < 1 || year > s.years {
		return 0
	}
	return fitness.Grade(s.gradesBefore + year)
}

func gradeOfCode(code int) fitness.Grade {
	if code < 10 || code/10 > len(stages) {
		return 0
	}
	return stages[code/10-1].grade(code % 10)
}

func gradeOfNumber(n int) fitness.Grade { return stage{years: int(fitness.MaxGrade)}.grade(n) }

// codeOfGrade returns the national template's code for a grade, such as 22 for grade 8.
func codeOfGrade(grade fitness.Grade) int {
	for i, s := range slices.Backward(stages) {
		if int(grade) > s.gradesBefore {
			return (i+1)*10 + int(grade) - s.gradesBefore
		}
	}
	return 0
}

// gradeLabel returns a grade in words, so that it is unambiguous under any header.
func gradeLabel(grade fitness.Grade, chinese bool) string {
	if chinese {
		return grade.ChineseName()
	}
	return fmt.Sprintf("grade %d", grade)
}

// ParseGrade parses the grade option: a number from 1 to 16, a grade code above 16, or words such as 初二.
func ParseGrade(text string) (fitness.Grade, error) {
	n, _ := strconv.Atoi(normalize(text))
	for _, grade := range []fitness.Grade{gradeOfNumber(n), gradeOfCode(n), gradeInCell(normalize(text))} {
		if grade != 0 {
			return grade, nil
		}
	}
	return 0, apperr.InvalidField("grade", "must be from 1 to 16, or words such as 二年级, 初一 or 高二")
}

var numerals = []string{"", "一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二", "十三", "十四", "十五", "十六"}

const numeral = `([一二三四五六七八九十]+|\d+)`

var (
	// Each pattern captures a stage, which may be empty, and a year.
	gradePatterns = []*regexp.Regexp{
		regexp.MustCompile(`(?:([小初高大])[学中]?部?\s*)?` + numeral + `\s*年(?:[级級]|\s*\(?[\d一二三四五六七八九十]+\)?\s*班)`),
		regexp.MustCompile(`(?:^|\P{Han}|[学校中部期度年季届级])([小初高大])([一二三四五六])`),
		regexp.MustCompile(`^([初高大])([1-4])(?:$|[\s(-])`),
		regexp.MustCompile(`(?:^|\P{Han})()([一二三四五六七八九])\s*(?:\([\d一二三四五六七八九十]+\)|[.-]?\d{1,2}(?:班|$))`),
		regexp.MustCompile(`(?i)()\b(?:grade|year)\s*(\d{1,2})(?:\D|$)`),
		regexp.MustCompile(`(?i)()\b(\d{1,2})(?:st|nd|rd|th)\s+grade`),
	}
	severalGrades = regexp.MustCompile(`(?i)(?:^|\D)(?:[一二三四五六七八九]|\d{1,2})\s*[-~、,/至到和]\s*` + numeral + `\s*年级|[初高大][一二三]\s*[-~、,/至到和]?\s*[初高大][一二三四]|(grade|year)s\b`)
	shortGrade    = regexp.MustCompile(`(?i)^(?:g(\d{1,2})|(\d{1,2})(?:st|nd|rd|th))$`)
	entryYear     = regexp.MustCompile(`^\p{Han}{0,2}(19|20)\d\d\s*[级届]?$|^\d\d级$`)
)

func parseYear(text string) int {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return slices.Index(numerals, text)
}

// gradeInName returns the grade in a class name, sheet name or title. It returns 0 if the text has no grade or several.
// A year of entry, such as 2019级, is not a grade.
func gradeInName(text string) fitness.Grade {
	if severalGrades.MatchString(text) {
		return 0
	}
	for _, pattern := range gradePatterns {
		var found fitness.Grade
		for _, m := range pattern.FindAllStringSubmatch(text, -1) {
			year := parseYear(m[2])
			grade := gradeOfNumber(year)
			if i := slices.IndexFunc(stages, func(s stage) bool { return s.prefix == m[1] }); i >= 0 && (year <= stages[i].gradesBefore || i == 0) {
				grade = stages[i].grade(year)
			}
			if found != 0 && grade != found {
				return 0
			}
			found = grade
		}
		if found != 0 {
			return found
		}
	}
	return 0
}

// stageNames has one pattern for each entry of stages. The first also matches schools that may be of any stage, such as
// a school attached to a university.
var stageNames = []*regexp.Regexp{
	regexp.MustCompile(`小[学一二三四五六]|[附完中]小|附属|附中|子弟|学校|一贯`), regexp.MustCompile(`初中|初级中学`),
	regexp.MustCompile(`高中|高级中学`), regexp.MustCompile(`大学|学院`),
}

// stageInName returns the stage that a title names, or the zero stage if it names none. If several stages match, it
// returns the first stage, which leaves years unchanged.
func stageInName(text string) stage {
	var found []int
	for i, name := range stageNames {
		if name.MatchString(text) {
			found = append(found, i)
		}
	}
	// In 实验学校初中部, the section (初中部, junior secondary) is more specific than the school's name.
	if len(found) == 2 && found[0] == 0 && strings.Contains(text, "中部") && !strings.Contains(text, "小") {
		found = found[1:]
	}
	switch len(found) {
	case 0:
		return stage{}
	case 1:
		return stages[found[0]]
	}
	return stages[0]
}

// gradeInCell parses the words in a grade column. Unlike gradeInName, it accepts short forms such as 八 or G8.
func gradeInCell(text string) fitness.Grade {
	if m := shortGrade.FindStringSubmatch(text); m != nil {
		return gradeOfNumber(parseYear(m[1] + m[2]))
	}
	if year := slices.Index(numerals, strings.TrimSuffix(text, "年")); year > 0 {
		return gradeOfNumber(year)
	}
	return gradeInName(text)
}

// parseGrade parses a cell of a grade column. A number such as 12 can be a grade or a grade code. hint resolves that:
// it is the grade from the options or the class name, or 0. parseGrade returns 0 and no problem if the cell is blank or
// is a year of entry.
func (c *column) parseGrade(text string, hint fitness.Grade) (fitness.Grade, *Problem) {
	n, isNumber := parseWholeNumber(text)
	asCode, asNumber := gradeOfCode(n), gradeOfNumber(n)
	var grade fitness.Grade
	switch {
	case text == "" || (len(text) > 3 && entryYear.MatchString(text)):
		return 0, nil
	case !isNumber:
		grade = gradeInCell(text)
	case c.field == gradeCodeField:
		grade = asCode
	case c.field == gradeNumberField || asCode == 0:
		grade = asNumber
	case asNumber == 0 || hint == asCode:
		grade = asCode
	case hint == asNumber:
		grade = asNumber
	default:
		return 0, newProblem("AMBIGUOUS_GRADE", "as_code", asCode, "as_number", asNumber)
	}
	switch {
	case grade != 0:
		return grade, nil
	case c.field == gradeCodeField:
		return 0, newProblem("BAD_GRADE_CODE")
	}
	return 0, newProblem("BAD_GRADE")
}

// parseWholeNumber parses a whole number written as 8, 8.0 or 8.00E+00.
func parseWholeNumber(text string) (int, bool) {
	if strings.ContainsAny(text, "eE") {
		if found := parseNumbers(text); found != nil {
			text = strconv.FormatFloat(found[0], 'f', -1, 64)
		}
	}
	whole, fraction, _ := strings.Cut(strings.Replace(text, ",", ".", 1), ".")
	if !allDigits(whole) || strings.Trim(fraction, "0") != "" {
		return 0, false
	}
	n, err := strconv.Atoi(whole)
	return n, err == nil
}
