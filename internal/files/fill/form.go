package fill

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/students"
)

// maxListed is how many problems of each kind are listed.
const maxListed = 2000

// form is the state of one fill.
type form struct {
	sheets []sheet.Info
	editor *sheet.Editor
	std    *fitness.Standard

	roster *roster
	// hasRow has the students whose number is in a row, and isFilled those whose row was filled.
	hasRow, isFilled map[*student]bool

	outcome  *pb.FilledTemplate
	problems map[pb.FillProblemKind]*pb.FillProblemGroup
}

func newForm(book *sheet.Book, editor *sheet.Editor, std *fitness.Standard, roster *roster) *form {
	return &form{
		sheets: book.Sheets(), editor: editor, std: std, roster: roster, hasRow: map[*student]bool{}, isFilled: map[*student]bool{},
		outcome: &pb.FilledTemplate{}, problems: map[pb.FillProblemKind]*pb.FillProblemGroup{},
	}
}

// fillRow matches a row to a student by national number, and fills it unless the match is in doubt.
func (f *form) fillRow(row *intake.TemplateRow) error {
	if f.outcome.RowCount++; f.outcome.GetRowCount() > maxRows {
		return apperr.Errorf(apperr.Invalid, "TOO_MANY_ROWS", "the template has more than the limit of %d students: fill one grade at a time", maxRows)
	}
	if row.NationalNo == "" {
		f.report(pb.FillProblemKind_FILL_PROBLEM_KIND_UNREADABLE_NUMBER, row, nil).TemplateValue = row.NumberText
		return nil
	}
	match := f.roster.byNumber[row.NationalNo]
	if match == nil {
		f.report(pb.FillProblemKind_FILL_PROBLEM_KIND_ONLY_IN_TEMPLATE, row, nil)
		return nil
	}
	card, err := match.scorecard()
	if err != nil {
		return err
	}
	differs := func(kind pb.FillProblemKind, inTemplate, inCampaign string) {
		p := f.report(kind, row, card)
		p.TemplateValue, p.CampaignValue = inTemplate, inCampaign
	}
	switch f.hasRow[match] = true; {
	case !students.SameName(row.Name, card.Name):
		differs(pb.FillProblemKind_FILL_PROBLEM_KIND_NAME_DIFFERS, row.Name, card.Name)
		return nil
	case f.isFilled[match]:
		f.report(pb.FillProblemKind_FILL_PROBLEM_KIND_REPEATED_ROW, row, card)
		return nil
	}
	if row.Sex != 0 && row.Sex != card.Sex {
		differs(pb.FillProblemKind_FILL_PROBLEM_KIND_SEX_DIFFERS, row.Sex.String(), card.Sex.String())
	}
	if row.Grade != 0 && row.Grade != card.Grade {
		differs(pb.FillProblemKind_FILL_PROBLEM_KIND_GRADE_DIFFERS, strconv.Itoa(int(row.Grade)), strconv.Itoa(int(card.Grade)))
	}
	f.isFilled[match] = true
	f.outcome.MatchedCount++
	return f.fillResults(row, card)
}

var kindOfStatus = map[fitness.Status]pb.FillProblemKind{
	fitness.Absent:   pb.FillProblemKind_FILL_PROBLEM_KIND_ABSENT,
	fitness.Exempt:   pb.FillProblemKind_FILL_PROBLEM_KIND_EXEMPT,
	fitness.Deferred: pb.FillProblemKind_FILL_PROBLEM_KIND_DEFERRED,
}

func (f *form) fillResults(row *intake.TemplateRow, card *fitness.Scorecard) error {
	// The kinds in this map get one problem for the student, with all their items.
	itemsByKind := map[pb.FillProblemKind][]string{}
	list := func(kind pb.FillProblemKind, item *fitness.Item) {
		itemsByKind[kind] = append(itemsByKind[kind], item.Code)
	}
	lacking := slices.Concat(f.std.Lacking(card), f.std.LackingExpected(card))
	for i := range f.std.Items {
		item := &f.std.Items[i]
		if item.Derived() {
			continue
		}
		result, cell := card.Result(item.ID), row.ResultCell(item, card.Sex, card.Grade)
		hasText := cell != nil && cell.Text() != ""
		var err error
		switch {
		case !result.Live() && hasText:
			f.reportCell(pb.FillProblemKind_FILL_PROBLEM_KIND_VALUE_KEPT, row, card, item, cell)
		case !result.Live():
			if slices.Contains(lacking, item) {
				list(pb.FillProblemKind_FILL_PROBLEM_KIND_MISSING_VALUES, item)
			}
		case result.Status != fitness.Measured:
			// The platform has no known mark for these, and a 0 would be a false result.
			list(kindOfStatus[result.Status], item)
			if hasText && !cell.Has(result.Status, 0) {
				err = f.write(row, card, item, cell, sheet.Cell{})
			}
		case cell == nil:
			list(pb.FillProblemKind_FILL_PROBLEM_KIND_NO_COLUMN, item)
		case f.std.Check(result.Reading(), card.Sex, card.Grade) != nil: // after a correction of sex, or a rescore
			f.reportCell(pb.FillProblemKind_FILL_PROBLEM_KIND_VALUE_NOT_WRITTEN, row, card, item, cell).CampaignValue = cell.Format(result.Value).Text
		default:
			err = f.write(row, card, item, cell, cell.Format(result.Value))
		}
		if err != nil {
			return err
		}
	}
	for _, item := range row.BlankVisionItems(card.Grade) {
		list(pb.FillProblemKind_FILL_PROBLEM_KIND_MISSING_VALUES, item)
	}
	for kind, items := range itemsByKind {
		f.report(kind, row, card).Items = items
	}
	return nil
}

// write puts the student's result in its cell, and reports any other value that was there.
func (f *form) write(row *intake.TemplateRow, card *fitness.Scorecard, item *fitness.Item, cell *intake.TemplateCell, value sheet.Cell) error {
	result := card.Result(item.ID)
	inCampaign := cmp.Or(value.Text, result.Status.String())
	switch err := f.editor.Set(row.Sheet, row.Number, cell.Column, value); {
	case errors.Is(err, sheet.ErrSharedCell):
		f.reportCell(pb.FillProblemKind_FILL_PROBLEM_KIND_VALUE_NOT_WRITTEN, row, card, item, cell).CampaignValue = inCampaign
		return nil
	case err != nil:
		return err
	}
	if cell.Text() != "" && !cell.Has(result.Status, result.Value) {
		f.reportCell(pb.FillProblemKind_FILL_PROBLEM_KIND_VALUE_REPLACED, row, card, item, cell).CampaignValue = inCampaign
	}
	if value.Kind != sheet.Blank {
		f.outcome.ValueCount++
	}
	return nil
}

// report adds a problem about a row, a student or both, and returns it for the caller to complete.
func (f *form) report(kind pb.FillProblemKind, row *intake.TemplateRow, card *fitness.Scorecard) *pb.FillProblem {
	p := &pb.FillProblem{}
	if row != nil {
		p.Sheet, p.Row, p.StudentNo, p.StudentName = f.sheets[row.Sheet].Name, int32(row.Number), row.NationalNo, row.Name
	}
	if card != nil {
		p.StudentId, p.StudentNo, p.StudentName = int32(card.ID.Student()), card.Number(), card.Name
		p.Grade, p.ClassName = int32(card.Grade), card.Class
	}
	if f.problems[kind] == nil {
		f.problems[kind] = &pb.FillProblemGroup{Kind: kind}
	}
	group := f.problems[kind]
	if group.Count++; group.GetCount() <= maxListed {
		group.Problems = append(group.Problems, p)
	}
	return p
}

func (f *form) reportCell(kind pb.FillProblemKind, row *intake.TemplateRow, card *fitness.Scorecard, item *fitness.Item, cell *intake.TemplateCell) *pb.FillProblem {
	p := f.report(kind, row, card)
	p.Column, p.Items, p.TemplateValue = sheet.ColumnName(cell.Column), []string{item.Code}, cell.Text()
	return p
}

// finish reports the students who have no row, and returns the outcome.
func (f *form) finish() (_ *pb.FilledTemplate, err error) {
	if f.outcome.GetRowCount() == 0 {
		return nil, apperr.Errorf(apperr.Invalid, "NOT_A_TEMPLATE",
			"the file lists no students below a header with 学籍号: download the template with your school's roster from the national platform")
	}
	unlisted := slices.DeleteFunc(slices.Clone(f.roster.students), func(s *student) bool { return f.hasRow[s] })
	slices.SortStableFunc(unlisted, func(a, b *student) int { return cmp.Or(cmp.Compare(a.grade, b.grade), cmp.Compare(a.class, b.class)) })
	for _, s := range unlisted {
		switch card, err := s.scorecard(); {
		case err != nil:
			return nil, err
		case card.NationalNo == "":
			f.report(pb.FillProblemKind_FILL_PROBLEM_KIND_NO_NATIONAL_NUMBER, nil, card)
		default:
			f.report(pb.FillProblemKind_FILL_PROBLEM_KIND_ONLY_IN_CAMPAIGN, nil, card)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(f.problems)) {
		f.outcome.ProblemGroups = append(f.outcome.ProblemGroups, f.problems[kind])
	}
	f.outcome.File, err = f.editor.Bytes()
	return f.outcome, err
}
