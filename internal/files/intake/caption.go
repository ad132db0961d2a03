package intake

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// caption is what a sheet's name or a title says of the students under it. It counts only where there is no such column.
type caption struct {
	grade fitness.Grade
	sex   fitness.Sex
	class string
	// stage is that of the school or section that the caption names.
	stage stage
}

var (
	remarkRow     = regexp.MustCompile(`(?i)^(\(?\d{1,2}[.、)]\D|注|说明|备注|填表说明|填写说明|notes?\b)`)
	labelledClass = regexp.MustCompile(`(?i)(?:班级名称|班级|班别|class)\s*:\s*([^\s:]{1,30})(?:\s|$)`)
	namedClass    = regexp.MustCompile(`(?i)(?:[小初高大][一二三四五六](?:年级)?|(?:[一二三四五六七八九]|\b\d{1,2})年级?|[一二三四五六七八九])?\s*\(?(?:\d{1,4}|[一二三四五六七八九十]{1,3})\)?\s*班|\bclass\s*\d\w{0,3}\b`)
	classSheet    = regexp.MustCompile(`(?i)班$|^class\b|^\d{1,2}([-.]?\d{1,2}|[a-z])$|^([初高大]?[一二三四五六七八九](年级)?)\s*[(.-]?\d{1,2}\)?$`)
)

func readCaption(text string) caption {
	c := caption{grade: gradeInName(text), stage: stageInName(text)}
	if m := labelledClass.FindStringSubmatch(text); m != nil {
		c.class = m[1]
	} else if all := namedClass.FindAllString(text, 2); len(all) == 1 {
		c.class = strings.TrimSpace(all[0])
	}
	// A single letter or a word within an event's name says nothing of who is listed.
	words := strings.Join(longWords(text), " ")
	switch male, female := aliases.Male.within(words), aliases.Female.within(words); {
	case male && !female:
		c.sex = fitness.Male
	case female && !male:
		c.sex = fitness.Female
	}
	return c
}

func longWords(text string) []string {
	var words []string
	for _, atom := range atoms(text) {
		if len(atom) > 1 {
			words = append(words, atom)
		}
	}
	return words
}

func sheetCaption(name string) caption {
	c := readCaption(fold(name))
	if classSheet.MatchString(fold(name)) && fitness.CheckText("", name, fitness.MaxNameLength) == nil {
		c.class = oneLine(name)
	}
	return c
}

func rowCaption(row sheet.Row) caption {
	var texts []string
	for _, cell := range row.Cells {
		if text := oneLine(fold(cell.Text)); text != "" {
			texts = append(texts, text)
		}
	}
	text := strings.Join(texts, " ")
	if len(text) > maxHeader || remarkRow.MatchString(text) {
		return caption{}
	}
	return readCaption(text)
}

// over returns the caption with whatever it leaves unsaid taken from an earlier one.
func (c caption) over(earlier caption) caption {
	if c.stage.years != 0 && earlier.stage.years != 0 && c.stage != earlier.stage {
		c.stage = stages[0]
	}
	return caption{cmp.Or(c.grade, earlier.grade), cmp.Or(c.sex, earlier.sex), cmp.Or(c.class, earlier.class), cmp.Or(c.stage, earlier.stage)}
}

// besideSheet combines the first title with the sheet's name. Sheets are copied with their titles,
// so where the two disagree on what decides a score, neither counts.
func (c caption) besideSheet(name caption) caption {
	both := name.over(c)
	if c.grade != 0 && c.grade != both.grade {
		both.grade = 0
	}
	if c.sex != 0 && c.sex != both.sex {
		both.sex = 0
	}
	return both
}
