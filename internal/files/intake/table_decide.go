package intake

import (
	"cmp"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

// decide chooses how to read each column, after the first pass has seen all its cells. Any returned problem that is not
// a warning rejects the table.
func (t *table) decide(opts Options) []*Problem {
	t.decideLines()
	t.decideAttemptColumn()
	t.ignorePlainRemarks()
	problems := append(t.decideStruckColumns(), t.ignoreScoreBlock()...)
	t.pairColumns()
	t.ignoreScoreSheet()
	t.keepMappedColumns()
	problems = append(problems, t.decideHiddenColumns()...)
	problems = append(problems, t.warnOfHiddenZeros()...)
	problems = append(problems, t.chooseGradeColumns(opts)...)
	if opts.AllSchools && t.schoolColumns() == nil {
		problems = append(problems, newProblem("NO_SCHOOL_COLUMN"))
	}
	for _, c := range t.columns {
		if p := t.decideColumn(c, opts); p != nil {
			problems = append(problems, p)
		}
	}
	problems = append(problems, t.decideResultLines(opts)...)
	t.decideRemarkItems()
	t.usesRoster = opts.Roster != nil && t.hasGaps(opts)
	switch {
	case t.gradeColumn() != nil || opts.Grade != 0 || t.gradesInClass > 0:
	case t.caption.grade != 0:
		problems = append(problems, newWarning("TAKEN_FROM_TITLE", "field", gradeField, "used", t.caption.grade))
	case !t.mayUseRoster(opts):
		problems = append(problems, newProblem("NO_GRADE"))
	}
	switch {
	case t.column(sexField) != nil || opts.Sex != 0:
	case t.caption.sex != 0:
		problems = append(problems, newWarning("TAKEN_FROM_TITLE", "field", sexField, "used", t.caption.sex))
	case !t.mayUseRoster(opts):
		problems = append(problems, newProblem("NO_SEX"))
	}
	return problems
}

// pairColumns handles items that have two columns. It ignores a column of scores, and links a column of minutes to the
// column of seconds after it.
func (t *table) pairColumns() {
	for i, c := range t.keptColumns {
		if !c.isResultColumn() {
			continue
		}
		allScores := c.stats.values > 0 && c.stats.scoreLike == c.stats.values
		onlyMinutes := c.isRunColumn() && c.headerSaysOnlyMinutes()
		hasSameItems := func(other *column) bool {
			return other != c && other.isResultColumn() && slices.Equal(other.items, c.items)
		}
		switch {
		case allScores && onlyMinutes && slices.Contains(c.units, "分"),
			allScores && c.saysResult && slices.ContainsFunc(t.keptColumns, func(other *column) bool { return hasSameItems(other) && !other.saysResult }):
			c.ignoreReason = ignoredScore
		case onlyMinutes && i+1 < len(t.keptColumns):
			if next := t.keptColumns[i+1]; hasSameItems(next) && next.headerSaysSeconds() && !next.headerSaysMinutes() {
				next.minutesColumn = c
			}
		}
	}
}

// ignoreScoreSheet ignores the result columns if the sheet's name says "scores" and all values of its scored items look
// like scores. Such a sheet has the same headers as a sheet of results, and a score of 80 is also a valid long jump.
func (t *table) ignoreScoreSheet() {
	var values, scoreLike, passing int
	for _, c := range t.keptColumns {
		if c.isResultColumn() && c.items[0].Better != "" {
			values, scoreLike, passing = values+c.stats.values, scoreLike+c.stats.scoreLike, passing+c.stats.passing
		}
	}
	if scoreLike == values && passing*2 > values && aliases.Scores.occursIn(t.sheet) && !t.isErrorWorkbook() {
		for _, c := range t.keptColumns {
			if c.isResultColumn() {
				c.ignoreReason = ignoredScore
			}
		}
	}
}

// decideColumn chooses how to read one column, and returns the column's problem if it has one.
func (t *table) decideColumn(c *column, opts Options) *Problem {
	switch {
	case c.stats.filled == 0:
	case c.givesEnrolment():
	case c.ignoreReason == ignoredUnknown && c.isMapped():
		return c.locate(c.unusedMeaning(), "")
	case c.ignoreReason == ignoredUnknown:
		return c.locate(newWarning("UNKNOWN_COLUMN"), "")
	case c.ignoreReason == ignoredUntitled:
		return c.locate(newWarning("UNTITLED_COLUMN"), "")
	case c.ignoreReason == ignoredScore && c.items != nil && !slices.ContainsFunc(c.items, t.hasResultColumn):
		return c.locate(newWarning("ONLY_SCORES", "item", c.items[0].Code), "")
	case c.isField(schoolField) && t.severalSchools && (c.weak || opts.School == nil):
		return c.locate(newWarning("SEVERAL_SCHOOLS"), "")
	case c.isField(localNoField):
		c.hasSeatNumbers = c.weak && c.stats.maxLength <= 2
		if c.hasSeatNumbers && c.stats.shortNumbers == c.stats.filled && t.column(nationalNoField) == nil {
			return c.locate(newWarning("SEAT_NUMBERS"), "")
		}
	case c.isField(gradeNumberField) && c.isMapped():
	case c.isField(gradeField, gradeNumberField) && c.stats.gradeCodes > 0 && c.stats.gradeNumbers == 0:
		// The column has grade codes. Read it all as codes only if at least a fifth of its cells must be codes, so that
		// one typing error does not turn grades 11 and 12 into grades 1 and 2.
		if c.field == gradeField || c.stats.gradeCodes == c.stats.filled {
			c.field = gradeField
		}
		if c.stats.gradeCodes*5 >= c.stats.filled {
			c.field = gradeCodeField
		}
	case c.isField(gradeField) && c.stats.gradeCodes == 0 && c.stats.gradeNumbers*5 >= c.stats.filled:
		c.field = gradeNumberField
	case c.isResultColumn() && c.scale.step != 0:
		return t.decideScale(c, opts)
	case c.isResultColumn() && c.lacksDistance && c.stats.slow*2 > c.stats.numbers:
		c.ignoreReason = ignoredUnknown
		return c.locate(newWarning("SPRINT_DISTANCE_UNCLEAR"), "")
	case c.isRunColumn():
		return t.decideRun(c, cmp.Or(c.mappedTimeFormat, opts.RaceTimeFormat))
	case c.isResultColumn() && c.items[0].Unit == "cm" && c.headerUnitSize(c.items[0]) == 0 &&
		c.stats.nearZero >= 5 && c.stats.nearZero*10 >= c.stats.numbers*8:
		// Most values are below 0.5, so the column may be in metres, although they are also valid as centimetres.
		return c.locate(newProblem("UNIT_UNCLEAR"), "")
	}
	return nil
}

func (t *table) hasResultColumn(item *fitness.Item) bool {
	return item.Derived() || slices.ContainsFunc(t.keptColumns, func(c *column) bool { return c.isResultColumn() && slices.Contains(c.items, item) })
}

// decideRun chooses whether the plain numbers in a run column are seconds or mmss. About 40% of values in seconds end
// in 60 to 99, and no mmss value does. The column is therefore in seconds if it has more such values than typing errors
// could explain.
func (t *table) decideRun(c *column, option RaceTimeFormat) *Problem {
	stats := c.stats
	var dotted *Problem
	if c.minutesColumn == nil && !t.isErrorWorkbook() {
		if dotted = c.decideDotted(option); dotted != nil && isRejection(dotted) {
			return dotted
		}
	}
	plainTimes := stats.secondsOnly + stats.mmssOnly + stats.secondsOrMMSS
	secondsInTable := 0
	for _, other := range t.keptColumns {
		secondsInTable += other.stats.secondsOnly
	}
	mostlySeconds := stats.secondsOnly*7 >= plainTimes && stats.secondsOnly > stats.mmssOnly*10
	switch {
	case option != "":
		c.raceTimeFormat = option
	case c.headerSaysSeconds() && !c.headerSaysMinutes():
		c.raceTimeFormat = Seconds
	case c.headerSaysSeconds() && (!mostlySeconds || t.isErrorWorkbook()):
		c.raceTimeFormat = MMSS
	case plainTimes*2 <= stats.values: // Most times are not plain numbers, so each ambiguous number rejects only its own row.
	case mostlySeconds && (secondsInTable >= 2 || stats.secondsOrMMSS == 0):
		c.raceTimeFormat = Seconds
	case stats.secondsOrMMSS == 0 && stats.secondsOnly == 0:
		c.raceTimeFormat = MMSS
	case stats.secondsOrMMSS > 0:
		p := c.locate(ambiguousRunProblem(stats.firstAmbiguous.value), stats.firstAmbiguous.String())
		p.Row = stats.firstAmbiguous.row
		return p
	}
	return dotted
}
