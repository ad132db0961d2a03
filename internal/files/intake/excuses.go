package intake

import (
	"slices"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// The fields that say why a row has no values.
const (
	// remarkField can mark the whole row as absent, deferred or exempt.
	remarkField      field = "remark"
	reasonField      field = "excuse_reason"
	certificateField field = "excuse_certificate"
	approverField    field = "excuse_approved_by"
)

// excuseWords are the headers of those fields, and the words that keep a remark from marking a row.
type excuseWords struct {
	Marks, Items, Reason, Certificate wordSet
	Limits, Vague                     wordSet
	ApprovedBy                        wordSet `yaml:"approved_by"`
	IsExempt                          wordSet `yaml:"is_exempt"`
	IsDeferred                        wordSet `yaml:"is_deferred"`
}

// ExcuseTitles returns the headers of the columns for an excuse's reason, certificate and approver.
func (f Formatter) ExcuseTitles() []string {
	return []string{f.fieldTitle(reasonField), f.fieldTitle(certificateField), f.fieldTitle(approverField)}
}

// findExcuseColumns gives those fields to columns that have no other meaning.
func (t *table) findExcuseColumns() {
	words := &aliases.Excuses
	for _, c := range t.columns {
		var f field
		switch title := headerKey(c.plainTitle()); {
		case !c.isUnread():
			continue
		case words.Reason[title]:
			f = reasonField
		case words.Certificate[title]:
			f = certificateField
		case words.ApprovedBy[title]:
			f = approverField
		case t.linesAreAttempts: // findStatusColumns has found the marks
			continue
		case words.IsExempt[title]:
			f, c.markIfYes = remarkField, "免测"
		case words.IsDeferred[title]:
			f, c.markIfYes = remarkField, "缓测"
		case aliases.Devices.Status[title]:
			f, c.isUnknownIfPlain = remarkField, true
		case c.isRemarks || words.Marks[title]:
			f = remarkField
		default:
			continue
		}
		t.readAs(f, c)
	}
	t.hasExcuseColumns = t.column(excuseFields...) != nil
}

// remarkToKeep returns the cell to keep of a remark column. Free text that mentions no status is dropped.
func (c *column) remarkToKeep(cell sheet.Cell) sheet.Cell {
	key := lookupKey(cell.Text)
	switch {
	case key == "" && !isTick(cell.Text), aliases.Devices.No[key], aliases.NotTested[key]:
		return sheet.Cell{}
	case c.markIfYes != "" && (aliases.Devices.Yes[key] || isTick(cell.Text)):
		cell = sheet.TextCell(c.markIfYes)
	case c.isUnknownIfPlain && isFoul(cell): // It is not read, but the row's values must not count in silence.
	case c.markIfYes == "" && statusOfWord(key) == 0 && statusesIn(cell.Text) == nil:
		return sheet.Cell{}
	}
	c.stats.statusMarks++
	return cell
}

func isTick(text string) bool {
	return slices.Contains([]string{"√", "✓", "✔", "☑"}, oneLine(text))
}

// ignorePlainRemarks ignores each remark column that mentions no status.
func (t *table) ignorePlainRemarks() {
	for _, c := range t.keptColumns {
		switch {
		case !c.isField(remarkField) || c.stats.statusMarks > 0:
		case c.isUnknownIfPlain:
			c.field, c.ignoreReason = "", ignoredUnknown
		default:
			c.field, c.ignoreReason = "", ignoredUnneeded
		}
	}
}

// readExcuses applies the row's remark to its blank items, and gives its exemptions and deferrals their details.
func (r *rowReader) readExcuses() {
	row := r.row
	if !r.file.std.Covers(row.Sex, row.Grade) {
		return
	}
	var details fitness.ExcuseDetails
	details.Reason, _ = readField(r, parseDetail, reasonField)
	details.Certificate, _ = readField(r, parseDetail, certificateField)
	details.ApprovedBy, _ = readField(r, parseDetail, approverField)
	excuse := fitness.NewExcuse(details)
	for _, c := range r.table.keptColumns {
		if c.isField(remarkField) && row.cells[c.keptIndex].Kind != sheet.Blank {
			excuse = excuse.Or(r.applyRemark(c))
		}
	}
	used := false
	for i := range row.Readings {
		if reading := &row.Readings[i]; reading.Status.Excused() {
			reading.Excuse, used = reading.Excuse.Or(excuse), true
			if row.sources != nil {
				row.sources[i].Reading = *reading
			}
		}
	}
	// The reason for an absence is not stored.
	isAbsent := slices.ContainsFunc(row.Readings, func(reading fitness.Reading) bool { return reading.Status == fitness.Absent })
	if details != (fitness.ExcuseDetails{}) && !used && !isAbsent && !row.Rejected() {
		r.addProblem(nil, newWarning("DETAILS_WITHOUT_MARK"))
	}
}

// parseDetail parses a reason, a certificate or an approver. A mark for "none" is a blank.
func parseDetail(_ *column, cell sheet.Cell) (string, *Problem) {
	if !isFilled(cell) || isEmptyLink(cell) {
		return "", nil
	}
	if cell.Kind == sheet.Time {
		return shownText(cell), nil
	}
	return parseName(cell)
}

// applyRemark marks the items that the row leaves blank. It returns the remark's cause as an excuse, which also suits
// the row's own marks.
func (r *rowReader) applyRemark(c *column) fitness.Excuse {
	row := r.row
	cell := row.cells[c.keptIndex]
	status, cause, _ := parseMarkWithCause(cell)
	marked := slices.ContainsFunc(row.Readings, func(reading fitness.Reading) bool { return reading.Status != fitness.Measured })
	if status == 0 {
		if !marked {
			r.addProblem(c, newWarning("MARK_IN_REMARKS"))
		}
		return fitness.Excuse{}
	}
	mark, p := markReading(status, cause)
	r.addProblem(c, p)
	items := r.itemsOfRemark(c, cell.Text, cause)
	for _, item := range items {
		if slices.ContainsFunc(row.Readings, func(reading fitness.Reading) bool { return reading.Item == item.ID }) {
			continue
		}
		reading := fitness.Reading{Item: item.ID, Status: status}
		row.Readings, row.Implied, marked = append(row.Readings, reading), append(row.Implied, item.ID), true
		if r.table.hasAttempts {
			row.sources = append(row.sources, sourcedReading{Reading: reading, line: row, column: c})
		}
	}
	switch {
	case marked:
	case len(items) == 0:
		r.addProblem(c, newWarning("MARK_ITEMS_UNCLEAR"))
	default:
		r.addProblem(c, newWarning("MARK_WITH_VALUES"))
	}
	return mark.Excuse
}
