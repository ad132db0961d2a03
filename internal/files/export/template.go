package export

import (
	"fmt"
	"io"

	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// NewTemplate returns a Writer of a workbook to fill in, which has each scorecard's student and none of their results.
// It leaves out the items that only other grades take; no grades means all.
func NewTemplate(w io.Writer, std *fitness.Standard, grades []fitness.Grade) (Writer, error) {
	b := &workbook{out: sheet.NewXLSXWriter(w), spelling: intake.NewSpelling(std)}
	pick := b.spelling.Pick
	titles := b.spelling.StudentTitles()
	b.notes = [][]string{
		{titles[0], pick("小学 11-16，初中 21-23，高中 31-33，大学 41-44；也可写“二年级”“初一”“高二”", "The year of schooling, from 1 to 16")},
		{titles[2], pick("学籍号和校内学号至少填一个", "Give the national number, the school's own, or both")},
		{titles[5], pick("男 1，女 2", "M or F")},
		{pick("没有成绩时", "Without a result"), pick("未测留空；也可填“缺考”或“免测”", "Leave it blank, or write absent or exempt")},
	}
	for _, item := range measured(std) {
		if len(grades) > 0 && isScored(std, item, std.Grades()) && !isScored(std, item, grades) {
			continue
		}
		// In a text column, Excel leaves 3:45 and 3.40 as they are typed.
		b.columns = append(b.columns, column{
			title: b.spelling.Name(item), text: intake.IsRun(item),
			cell: func(*fitness.Scorecard, string) sheet.Cell { return sheet.Cell{} },
		})
		note := fmt.Sprintf(pick("%s 至 %s %s", "From %s to %s %s"), item.Min, item.Max, item.Unit)
		if item.Unit == "count" {
			note = fmt.Sprintf(pick("%s 至 %s 的整数", "A whole number from %s to %s"), item.Min, item.Max)
		} else if intake.IsRun(item) {
			note = pick("分和秒，如 3'45", "Minutes and seconds, as in 3'45")
		}
		b.notes = append(b.notes, []string{b.spelling.Name(item), note})
	}
	return b, b.beginSheet()
}

func (b *workbook) writeNotes() error {
	if err := b.out.AddSheet(b.spelling.Pick("填写说明", "Instructions"), sheet.Column{Width: 22}, sheet.Column{Width: 80}); err != nil {
		return err
	}
	for _, note := range b.notes {
		if err := b.out.WriteRow(sheet.TextCell(note[0]), sheet.TextCell(note[1])); err != nil {
			return err
		}
	}
	return nil
}
