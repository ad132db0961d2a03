package export

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/students/graduation"
)

// registrationCard lays out one student's card (登记卡). After a column of labels, each year has a column of values and
// a column of scores.
type registrationCard struct {
	cardBook
	graduation.Record
	years []fitness.StageYear
}

type cardRow struct {
	// minHeight is in points.
	minHeight float64
	cells     []sheet.FormCell
}

func (c registrationCard) rows() []cardRow {
	localize := c.Localize
	title := c.line(localize("《国家学生体质健康标准》登记卡", "Student physical fitness registration card"), sheet.Title)
	title.minHeight = 32
	rows := []cardRow{
		title,
		c.fact(localize("学校", "School"), c.School.Name),
		c.fact(localize("班级", "Class"), joinParts(c.grade(c.Card.Grade), c.Card.Class)),
		c.fact(localize("学生", "Student"), joinParts(c.Card.Name, c.sex(c.Card.Sex), c.Card.Number())),
		c.byYear(localize("学年", "Academic year"), sheet.BoldBox, yearTitle),
		c.byYear(localize("年级、班级", "Grade and class"), sheet.Box, c.yearClass),
		c.byYear(localize("测试学校", "Tested at"), sheet.Box, c.yearSchool),
		c.byColumn(localize("项目", "Item"), sheet.BoldBox, func(fitness.StageYear) (string, string) {
			return localize("成绩", "Value"), localize("得分", "Score")
		}),
	}
	for _, item := range c.cardItems() {
		rows = append(rows, c.byColumn(c.itemWithUnit(item), sheet.Box, func(year fitness.StageYear) (string, string) {
			result := resultIn(year, item.ID)
			value := c.ResultCell(item, result.Reading()).Text
			if result.Reading().Retaken() {
				value += "*"
			}
			return value, optionalNumber(result.Score, result.Scored()).Text
		}))
	}
	rows = append(rows,
		c.byYear(localize("附加分", "Bonus"), sheet.Box, func(year fitness.StageYear) string {
			total := resultIn(year, fitness.TotalItem)
			return optionalNumber(total.Bonus, total.Scored()).Text
		}),
		c.byYear(localize("学年总分", "Total"), sheet.BoldBox, c.yearTotal),
		c.byYear(localize("等级", "Band"), sheet.Box, func(year fitness.StageYear) string {
			return c.band(c.std.BandName(resultIn(year, fitness.TotalItem).Band))
		}),
		c.graduationRow(),
	)
	for _, note := range c.notes() {
		rows = append(rows, c.line(note, sheet.Note))
	}
	return append(rows, c.signatureRows()...)
}

// line returns a row of one cell.
func (c registrationCard) line(text string, look sheet.Look) cardRow {
	return cardRow{cells: []sheet.FormCell{{Text: text, Look: look, Span: 1 + 2*len(c.years)}}}
}

// fact returns a row of a label and one cell.
func (c registrationCard) fact(label, text string) cardRow {
	return cardRow{cells: []sheet.FormCell{{Text: label, Look: sheet.BoldBox}, {Text: text, Look: sheet.Box, Span: 2 * len(c.years)}}}
}

// byYear returns a row with one cell for each year.
func (c registrationCard) byYear(label string, look sheet.Look, text func(fitness.StageYear) string) cardRow {
	cells := []sheet.FormCell{{Text: label, Look: sheet.BoldBox}}
	for _, year := range c.years {
		cells = append(cells, sheet.FormCell{Text: text(year), Look: look, Span: 2})
	}
	return cardRow{cells: cells}
}

// byColumn returns a row with two cells for each year.
func (c registrationCard) byColumn(label string, look sheet.Look, texts func(fitness.StageYear) (value, score string)) cardRow {
	cells := []sheet.FormCell{{Text: label, Look: look}}
	for _, year := range c.years {
		value, score := texts(year)
		cells = append(cells, sheet.FormCell{Text: value, Look: look}, sheet.FormCell{Text: score, Look: look})
	}
	return cardRow{cells: cells}
}

func yearTitle(year fitness.StageYear) string {
	if year.AcademicYear == 0 {
		return ""
	}
	return academicYearText(year.AcademicYear)
}

func (c registrationCard) yearClass(year fitness.StageYear) string {
	switch {
	case year.Card != nil:
		return joinParts(c.grade(year.Grade), year.Card.Class)
	case year.Grade != 0:
		return c.grade(year.Grade)
	}
	return ""
}

func (c registrationCard) yearSchool(year fitness.StageYear) string {
	if year.Hidden {
		return c.Localize("其他学校或班级", "Another school or class")
	}
	return year.SchoolName
}

func (c registrationCard) yearTotal(year fitness.StageYear) string {
	if total := resultIn(year, fitness.TotalItem); total.Live() {
		return total.Value.String()
	}
	switch year.Status {
	case fitness.YearCounted:
		return c.Localize("已计入", "Counted")
	case fitness.YearExempt:
		return c.exempt()
	case fitness.YearDeferred:
		return c.Localize("缓测", "Deferred")
	case fitness.YearMissing:
		return c.Localize("缺少", "Missing")
	}
	return ""
}

func (c registrationCard) graduationRow() cardRow {
	_, missing, _ := yearLists(c.Stage)
	if missing != "" {
		missing = c.Localize("缺少：", "Missing: ") + missing
	}
	row := c.fact(c.Localize("毕业成绩", "Graduation score"),
		joinParts(scoreText(scoreOf(c.Stage)), c.graduationBand(c.Stage), c.status(c.Stage), missing, c.mark(c.Stage)))
	row.minHeight, row.cells[1].Look = 26, sheet.BoldBox
	return row
}

func (c registrationCard) signatureRows() []cardRow {
	const blank = " ______________      "
	people := c.Localize("体育教师签字", "PE teacher") + blank + c.Localize("班主任签字", "Class teacher") + blank + c.Localize("家长签字", "Guardian") + blank
	school := c.Localize("学校签章", "School seal") + blank + c.Localize("日期", "Date") + blank
	return []cardRow{{36, c.line(people, sheet.Note).cells}, {36, c.line(school, sheet.Note).cells}}
}

// cardItems returns the items that any year needs or has a result for, in order of id, without the total.
func (c registrationCard) cardItems() (items []*fitness.Item) {
	ids := map[fitness.ItemID]bool{}
	for _, item := range c.std.Required(c.Card.Sex, c.Card.Grade) {
		ids[item.ID] = true
	}
	for _, year := range c.years {
		for _, result := range resultsIn(year) {
			ids[result.Item] = true
		}
	}
	for _, id := range slices.Sorted(maps.Keys(ids)) {
		if item := c.item(id); item != nil && id != fitness.TotalItem {
			items = append(items, item)
		}
	}
	return items
}

func (c registrationCard) item(id fitness.ItemID) *fitness.Item {
	return cmp.Or(c.std.Item(id), c.items[id])
}

// notes returns each year's first results and excuses.
func (c registrationCard) notes() (notes []string) {
	for _, year := range c.years {
		for _, note := range append(c.retakeNotes(year), c.excuseNotes(year)...) {
			notes = append(notes, yearTitle(year)+" "+note)
		}
	}
	if slices.ContainsFunc(c.years, func(year fitness.StageYear) bool { return year.Hidden }) {
		notes = append(notes, c.Localize("其他学校或班级的成绩不在此显示；标为“已计入”的学年已算入毕业成绩。",
			"Results from another school or class are not shown. A year marked Counted is part of the graduation score."))
	}
	return notes
}

func (c registrationCard) retakeNotes(year fitness.StageYear) []string {
	var firsts []string
	for _, result := range resultsIn(year) {
		if item, reading := c.item(result.Item), result.Reading(); item != nil && reading.Retaken() {
			firsts = append(firsts, c.itemName(item)+" "+c.ResultCell(item, reading.First()).Text)
		}
	}
	if len(firsts) == 0 {
		return nil
	}
	return []string{c.Localize("* 补测。首次成绩：", "* Retaken. First results: ") + strings.Join(firsts, c.Localize("，", ", "))}
}

// excuseNotes returns one note for all the items that share a status and an excuse.
func (c registrationCard) excuseNotes(year fitness.StageYear) (notes []string) {
	var order []fitness.Reading
	names := map[fitness.Reading][]string{}
	for _, result := range resultsIn(year) {
		if item := c.item(result.Item); item != nil && result.Status.Excused() {
			key := fitness.Reading{Status: result.Status, Excuse: result.Excuse}
			if names[key] == nil {
				order = append(order, key)
			}
			names[key] = append(names[key], c.itemName(item))
		}
	}
	for _, key := range order {
		status, details := c.exempt(), key.Excuse.Details()
		if key.Status == fitness.Deferred {
			status = c.Localize("缓测", "Deferred")
		}
		notes = append(notes, joinParts(
			fmt.Sprintf(c.Localize("%s：%s", "%s: %s"), status, strings.Join(names[key], c.Localize("、", ", "))), details.Reason,
			withLabel(c.Localize("证明 ", "Certificate "), details.Certificate), withLabel(c.Localize("批准人 ", "Approved by "), details.ApprovedBy)))
	}
	return notes
}

// resultsIn returns a year's live results.
func resultsIn(year fitness.StageYear) []fitness.Result {
	if year.Card == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(year.Card.Results), func(r fitness.Result) bool { return !r.Live() })
}

// resultIn returns the zero Result unless the year has a live result for the item.
func resultIn(year fitness.StageYear, item fitness.ItemID) fitness.Result {
	if year.Card == nil || !year.Card.Result(item).Live() {
		return fitness.Result{}
	}
	return year.Card.Result(item)
}

func withLabel(label, text string) string {
	if text == "" {
		return ""
	}
	return label + text
}

func joinParts(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}
