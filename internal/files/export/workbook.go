package export

import (
	"errors"
	"io"
	"slices"

	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// workbook has a row for each student, in the national layout.
type workbook struct {
	out      *sheet.XLSXWriter
	spelling intake.Spelling
	columns  []column
	// notes are the lines of a last sheet that explains the first.
	notes [][]string
}

// column is one of those that follow a student's own.
type column struct {
	title string
	text  bool
	cell  func(card *fitness.Scorecard, school string) sheet.Cell
}

// NewWorkbook returns a Writer of a scored workbook. Importing it gives the same results again.
func NewWorkbook(w io.Writer, std *fitness.Standard) (Writer, error) {
	b := &workbook{out: sheet.NewXLSXWriter(w), spelling: intake.NewSpelling(std)}
	for _, item := range measured(std) {
		b.add(b.spelling.Name(item), item, func(r fitness.Result) sheet.Cell { return b.spelling.Reading(item, r.Reading()) })
		b.columns[len(b.columns)-1].text = intake.IsRun(item)
	}
	for i := range std.Items {
		b.addScores(std, &std.Items[i])
	}
	b.columns = append(b.columns, column{
		title: b.spelling.Pick("来源学校", "source school"), text: true,
		cell: func(_ *fitness.Scorecard, school string) sheet.Cell { return sheet.TextCell(school) },
	})
	return b, b.beginSheet()
}

func (b *workbook) add(title string, item *fitness.Item, cell func(fitness.Result) sheet.Cell) {
	b.columns = append(b.columns, column{title: title, cell: func(card *fitness.Scorecard, _ string) sheet.Cell { return cell(card.Result(item.ID)) }})
}

var chineseBands = map[string]string{
	"excellent": "优秀", "good": "良好", "pass": "及格", "fail": "不及格", "low": "低体重", "normal": "正常", "overweight": "超重", "obese": "肥胖",
}

func (b *workbook) addScores(std *fitness.Standard, item *fitness.Item) {
	name, pick := b.spelling.Name(item), b.spelling.Pick
	if item.Derived() {
		b.add(name, item, func(r fitness.Result) sheet.Cell { return number(r.Value, r.Status == fitness.Measured) })
	}
	switch {
	case item.ID == fitness.TotalItem:
		b.add(pick("附加分", "Bonus"), item, func(r fitness.Result) sheet.Cell { return number(r.Bonus, r.Scored()) })
	case isScored(std, item, std.Grades()):
		b.add(name+pick("评分", " score"), item, func(r fitness.Result) sheet.Cell { return number(r.Score, r.Scored()) })
	default:
		return
	}
	b.add(name+pick("等级", " band"), item, func(r fitness.Result) sheet.Cell {
		if chinese := chineseBands[r.Band]; chinese != "" {
			return sheet.TextCell(pick(chinese, r.Band))
		}
		return sheet.TextCell(r.Band)
	})
}

func measured(std *fitness.Standard) []*fitness.Item {
	var items []*fitness.Item
	for i := range std.Items {
		if !std.Items[i].Derived() {
			items = append(items, &std.Items[i])
		}
	}
	return items
}

func isScored(std *fitness.Standard, item *fitness.Item, grades []fitness.Grade) bool {
	return slices.ContainsFunc(grades, func(grade fitness.Grade) bool {
		return std.Scores(item, fitness.Male, grade) || std.Scores(item, fitness.Female, grade)
	})
}

func (b *workbook) beginSheet() error {
	titles := b.spelling.StudentTitles()
	// Excel would turn the class 8-1 into a date, and round or shorten student numbers.
	looks := []sheet.Column{{}, {Width: 16, Text: true}, {Width: 22, Text: true}, {Width: 14, Text: true}, {Width: 12, Text: true}, {Width: 6}}
	for _, c := range b.columns {
		titles, looks = append(titles, c.title), append(looks, sheet.Column{Width: min(28, max(10, float64(len(c.title))*0.7+3)), Text: c.text})
	}
	if err := b.out.AddSheet(b.spelling.Pick("成绩", "Results"), looks...); err != nil {
		return err
	}
	return b.out.WriteHeader(titles...)
}

func (b *workbook) Write(card *fitness.Scorecard, school string) error {
	cells := slices.Grow(b.spelling.Student(card.Identity, card.Placement), len(b.columns))
	for _, c := range b.columns {
		cells = append(cells, c.cell(card, school))
	}
	err := b.out.WriteRow(cells...)
	if errors.Is(err, sheet.ErrSheetFull) {
		if err = b.beginSheet(); err == nil {
			err = b.out.WriteRow(cells...)
		}
	}
	return err
}

func (b *workbook) Close() error {
	if b.notes != nil {
		if err := b.writeNotes(); err != nil {
			return err
		}
	}
	return b.out.Close()
}
