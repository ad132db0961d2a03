package intake

import (
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// table is the students under one header, and under repeats of it.
type table struct {
	sheet     string
	headerRow int
	columns   []*column
	// kept are the columns whose cells are spooled. No other cell outlives the first pass.
	kept []*column
	// start and end bound the table's records in the spool.
	start, end int64
	rows       int
	// width counts the header's columns.
	width int
	lines lineShapes

	// What captions and class names say, for want of a column.
	caption      caption
	gradeInClass bool
	// beyondStage is set by a grade that cannot be a year of the stage that the caption names.
	beyondStage bool
	// severalSchools is set when the file, up to this table's sheet, names more than one.
	severalSchools bool
}

func newTable(sheetName string, headerRow int, columns []*column) *table {
	t := &table{sheet: sheetName, headerRow: headerRow, columns: columns, width: len(columns)}
	for _, c := range columns {
		c.classify()
	}
	for _, c := range columns {
		outranked := c.weak && slices.ContainsFunc(columns, func(other *column) bool { return other.holds(c.field) && !other.weak })
		if c.ignored == "" && (outranked || (c.holds(gradeField, gradeNumber) && t.column(gradeCode) != nil)) {
			c.ignored = ignoredUnneeded
		}
		if c.ignored == "" && c.field != schoolField {
			c.slot = len(t.kept)
			t.kept = append(t.kept, c)
		}
	}
	return t
}

// column returns the first column that holds one of the fields, or nil.
func (t *table) column(fields ...field) *column {
	for _, c := range t.columns {
		if c.holds(fields...) {
			return c
		}
	}
	return nil
}

func (t *table) gradeColumn() *column { return t.column(gradeCode, gradeNumber, gradeField) }

// isErrorWorkbook reports whether the table holds rows that were rejected before, and so is no fair sample of its columns.
func (t *table) isErrorWorkbook() bool { return isReasonTitle(t.columns[0].title) }

func (t *table) hasHeader(columns []*column) bool {
	return len(columns) <= len(t.columns) &&
		slices.EqualFunc(t.columns[:len(columns)], columns, func(a, b *column) bool { return a.title == b.title }) &&
		!slices.ContainsFunc(t.columns[len(columns):], func(c *column) bool { return c.title != "" })
}

func (t *table) hasResults() bool {
	return slices.ContainsFunc(t.columns, func(c *column) bool { return c.holdsResults() && c.seen.filled > 0 })
}

// isStudent tells a student's row, however faulty, from a title, a footer, a summary or an unused line of a form.
func (t *table) isStudent(row sheet.Row) bool {
	if aliases.Examples[key(row.Cell(0).Text)] && !t.columns[0].holds(studentName, classField) {
		return false
	}
	var hasNumber, hasName, hasSex, hasGrade bool
	var filled, values int
	for _, c := range t.kept {
		cell := row.Cell(c.index)
		text := fold(cell.Text)
		switch {
		case text == "":
		case c.holds(nationalNo, localNo):
			if isCode(text) && cell.Kind != sheet.Time && (len(text) > 10 || !dateText.MatchString(text)) {
				if !allDigits(text) || len(text) > 4 {
					return true
				}
				hasNumber = true
			}
			hasName = true
		case c.holds(studentName):
			hasName = true
		case c.holds(sexField):
			_, hasSex = sexWord(text)
		case c.holds(gradeCode, gradeNumber, gradeField):
			grade, _ := c.grade(text, 0)
			hasGrade = grade != 0
		case c.holdsResults():
			if status, isMark := mark(cell); !isMark || status != 0 {
				filled++
				count(&values, isMark || (cell.Format != sheet.Date && !dateText.MatchString(text) && (isNumeric(cell) || isDigit(rune(text[0])))))
			}
		}
	}
	switch {
	case hasSex && hasNumber:
		return true
	case t.isSummary(row, hasSex):
		return false
	}
	return hasNumber || (hasName && (hasSex || hasGrade)) || (values > 0 && (hasSex || values*2 > filled))
}

// isSummary looks for a word such as 平均, or a label such as "制表人:", before the row's first result.
func (t *table) isSummary(row sheet.Row, hasSex bool) bool {
	for i, cell := range row.Cells {
		if i < len(t.columns) && t.columns[i].holdsResults() && isNumeric(cell) {
			break
		}
		text := fold(cell.Text)
		if aliases.Summaries[key(text)] || (!hasSex && (strings.HasSuffix(text, ":") || aliases.Summaries.within(text))) {
			return true
		}
	}
	return false
}

// decide settles how each column is read, now that all of it has been seen. Any problem but a warning rejects the table.
func (t *table) decide(opts Options) []*Problem {
	t.decideLines()
	t.pairColumns()
	t.ignoreScoreSheet()
	var problems []*Problem
	for _, c := range t.columns {
		if p := t.decideColumn(c, opts); p != nil {
			problems = append(problems, p)
		}
	}
	switch {
	case t.gradeColumn() != nil || opts.Grade != 0 || t.gradeInClass:
	case t.caption.grade != 0:
		problems = append(problems, warning("TAKEN_FROM_TITLE", "field", gradeField, "used", t.caption.grade))
	default:
		problems = append(problems, problem("NO_GRADE"))
	}
	switch {
	case t.column(sexField) != nil || opts.Sex != 0:
	case t.caption.sex != 0:
		problems = append(problems, warning("TAKEN_FROM_TITLE", "field", sexField, "used", t.caption.sex))
	default:
		problems = append(problems, problem("NO_SEX"))
	}
	return problems
}

// pairColumns tells apart the columns of one item: a result and its score, or minutes and seconds.
func (t *table) pairColumns() {
	for i, c := range t.kept {
		if !c.holdsResults() {
			continue
		}
		allScores := c.seen.values > 0 && c.seen.scoreLike == c.seen.values
		onlyMinutes := c.holdsRuns() && c.saysOnlyMinutes()
		twin := func(other *column) bool {
			return other != c && other.holdsResults() && slices.Equal(other.items, c.items)
		}
		switch {
		case allScores && onlyMinutes && slices.Contains(c.units, "分"),
			allScores && c.result && slices.ContainsFunc(t.kept, func(other *column) bool { return twin(other) && !other.result }):
			c.ignored = ignoredScore
		case onlyMinutes && i+1 < len(t.kept):
			if next := t.kept[i+1]; twin(next) && next.saysSeconds() && !next.saysMinutes() {
				next.minutes = c
			}
		}
	}
}

// ignoreScoreSheet leaves out the items of a sheet that is named for scores, and holds nothing else under those that are scored.
// Such a sheet repeats the headers of the results, and 80 is a plausible jump.
func (t *table) ignoreScoreSheet() {
	var values, scoreLike, passing int
	for _, c := range t.kept {
		if c.holdsResults() && c.items[0].Better != "" {
			values, scoreLike, passing = values+c.seen.values, scoreLike+c.seen.scoreLike, passing+c.seen.passing
		}
	}
	if scoreLike == values && passing*2 > values && aliases.Scores.within(t.sheet) && !t.isErrorWorkbook() {
		for _, c := range t.kept {
			if c.holdsResults() {
				c.ignored = ignoredScore
			}
		}
	}
}

func (t *table) decideColumn(c *column, opts Options) *Problem {
	switch {
	case c.seen.filled == 0:
	case c.seen.marks > 0:
		return c.at(warning("MARK_IN_REMARKS", "count", c.seen.marks), "")
	case c.ignored == ignoredUnknown:
		return c.at(warning("UNKNOWN_COLUMN"), "")
	case c.ignored == ignoredUntitled:
		return c.at(warning("UNTITLED_COLUMN"), "")
	case c.ignored == ignoredScore && c.items != nil && !slices.ContainsFunc(c.items, t.measures):
		return c.at(warning("ONLY_SCORES", "item", c.items[0].Code), "")
	case c.holds(schoolField) && t.severalSchools && (c.weak || opts.School == nil):
		return c.at(warning("SEVERAL_SCHOOLS"), "")
	case c.holds(localNo):
		c.seatNumbers = c.weak && c.seen.longest <= 2
		if c.seatNumbers && c.seen.twoDigits == c.seen.filled && t.column(nationalNo) == nil {
			return c.at(warning("SEAT_NUMBERS"), "")
		}
	case c.holds(gradeField, gradeNumber) && c.seen.gradeCodes > 0 && c.seen.gradeNumbers == 0:
		// One slip must not turn the 11 and 12 under "grade" into primary grades.
		if c.field == gradeField || c.seen.gradeCodes == c.seen.filled {
			c.field = gradeField
		}
		if c.seen.gradeCodes*5 >= c.seen.filled {
			c.field = gradeCode
		}
	case c.holds(gradeField) && c.seen.gradeCodes == 0 && c.seen.gradeNumbers*5 >= c.seen.filled:
		c.field = gradeNumber
	case c.holdsRuns():
		return t.decideRun(c, opts.RunTime)
	case c.holdsResults() && c.items[0].Unit == "cm" && c.statedSize(c.items[0]) == 0 && c.seen.tiny >= 5 && c.seen.tiny*10 >= c.seen.numbers*8:
		return c.at(problem("UNIT_UNCLEAR"), "")
	}
	return nil
}

func (t *table) measures(item *fitness.Item) bool {
	return item.Derived() || slices.ContainsFunc(t.kept, func(c *column) bool { return c.holdsResults() && slices.Contains(c.items, item) })
}

// decideRun settles what a column's bare numbers mean. Values that can only be seconds decide it when they
// are too many to be slips: two in five true seconds end in 60 to 99, and no mmss does.
func (t *table) decideRun(c *column, option RunTime) *Problem {
	seen := c.seen
	var dotted *Problem
	if c.minutes == nil && !t.isErrorWorkbook() {
		if dotted = c.decideDotted(option); dotted != nil && rejects(dotted) {
			return dotted
		}
	}
	whole := seen.secondsOnly + seen.mmssOnly + seen.either
	secondsInTable := 0
	for _, other := range t.kept {
		secondsInTable += other.seen.secondsOnly
	}
	mostlySeconds := seen.secondsOnly*7 >= whole && seen.secondsOnly > seen.mmssOnly*10
	switch {
	case option != "":
		c.runTime = option
	case c.saysSeconds() && !c.saysMinutes():
		c.runTime = Seconds
	case c.saysSeconds() && (!mostlySeconds || t.isErrorWorkbook()):
		c.runTime = MMSS
	case whole*2 <= seen.values: // A few among spelled times reject only their own rows.
	case mostlySeconds && (secondsInTable >= 2 || seen.either == 0):
		c.runTime = Seconds
	case seen.either == 0 && seen.secondsOnly == 0:
		c.runTime = MMSS
	case seen.either > 0:
		p := c.at(ambiguousRun(seen.firstEither.value), seen.firstEither.String())
		p.Row = seen.firstEither.row
		return p
	}
	return dotted
}
