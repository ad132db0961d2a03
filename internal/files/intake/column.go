package intake

import (
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// column is one column of a table. It has the parsed header, statistics about the cells, and the decisions that are
// made from both.
type column struct {
	parsedHeader
	index int
	title string
	stats columnStats
	// ignoreReason is empty if the column is read. See Column.Ignored for the values.
	ignoreReason string
	// keptIndex is the column's index in table.keptColumns, and in the cells of a spooled record.
	keptIndex int
	// mapped is the entry of the mapping that applies to the column, or nil.
	mapped *mappingEntry
	// mappedTimeFormat is set if the mapping gives a run its form.
	mappedTimeFormat RaceTimeFormat

	raceTimeFormat RaceTimeFormat
	scale          scale
	sexCodes       map[int]fitness.Sex
	// minutesColumn is set if a run time is split over two columns. This column then has the seconds.
	minutesColumn *column
	attemptRole   attemptRole
	// splitName is set on both columns of a name in two parts.
	splitName *splitName
	// scoreEvidence is set if the column may be in a score block.
	scoreEvidence *scoreEvidence
	// hasStruckTitle is set if the column's own header cell is struck through.
	hasStruckTitle bool
	struckCells    rowList
	// hasSeatNumbers is set if the student numbers are too short to be unique in a school.
	hasSeatNumbers bool
	// isRemarks is set for a column of free-text notes, which are never shown.
	isRemarks bool
	// markIfYes is the status mark that "yes" stands for, under a header such as 是否免测 (exempt?).
	markIfYes string
	// hasUnclearItems is set for a column of remarks if the table does not show which items they are about.
	hasUnclearItems bool
	// isUnknownIfPlain is set for a status column, which deserves a warning if it has no status mark.
	isUnknownIfPlain bool
	// enrolment is set for a column that may say who has left or repeats a year.
	enrolment *enrolmentColumn
	// isEntryYear is set for a column of years of entry, which is ignored. entryYears caches the year in each cell.
	isEntryYear bool
	entryYears  map[string]uint16
	// lacksDistance is set if the header says only "sprint".
	lacksDistance bool
}

// The reasons to ignore a column. These strings are stored with import jobs and returned to clients.
const (
	ignoredScore    = "score"
	ignoredUnneeded = "not_needed"
	ignoredUnknown  = "unknown"
	ignoredUntitled = "untitled"
)

// classify decides whether the column is ignored, using only the header.
func (c *column) classify() {
	// The unit 分 means minutes for a run, and points for any other item.
	inPoints := slices.Contains(c.units, "分") && c.items != nil && !isTimed(c.items[0]) && c.headerUnitSize(c.items[0]) == 0
	inPoints = inPoints || (slices.Equal(c.units, []string{"分"}) && c.items != nil && isTimed(c.items[0]) && !IsRun(c.items[0]))
	name := headerKey(bracketed.ReplaceAllString(normalize(c.title), ""))
	switch {
	case c.isMapped() || c.ignoreReason != "": // The mapping has decided.
	case c.title == "":
		c.ignoreReason = ignoredUntitled
	case c.known && (c.saysScore || inPoints):
		c.ignoreReason = ignoredScore
	case c.identifiesColumn():
		if c.field == sexField {
			c.sexCodes = parseSexCodes(c.title)
		}
		if c.items != nil {
			c.readScale()
			c.lacksDistance = c.items[0].Code == "sprint_50m" && aliases.Sprints.occursIn(c.title) && !strings.Contains(headerKey(c.title), "50")
		}
	case c.isVision || aliases.EntryYears[name]:
		c.ignoreReason, c.isEntryYear = ignoredUnneeded, !c.isVision
	case lookupKey(c.title) == "" || isReasonTitle(c.title) || aliases.Ignored[name] || aliases.Remarks[name]:
		c.ignoreReason, c.isRemarks = ignoredUnneeded, aliases.Remarks[name]
	default:
		c.ignoreReason = ignoredUnknown
	}
}

// isField reports whether the column is read as one of the given fields.
func (c *column) isField(fields ...field) bool {
	return c.ignoreReason == "" && slices.Contains(fields, c.field)
}

func (c *column) isResultColumn() bool { return c.ignoreReason == "" && c.items != nil }

func (c *column) isRunColumn() bool { return c.isResultColumn() && IsRun(c.items[0]) }

// headerUnitSize returns the factor that converts the header's unit to the item's unit. It returns 0 if the header has
// no suitable unit.
func (c *column) headerUnitSize(item *fitness.Item) float64 {
	for _, unit := range c.units {
		if size := unitSize(unit, item.Unit); size != 0 {
			return size
		}
	}
	return 0
}

func (c *column) unitSize(item *fitness.Item) float64 {
	if size := c.headerUnitSize(item); size != 0 {
		return size
	}
	return 1
}

func (c *column) headerSaysMinutes() bool {
	return slices.ContainsFunc(c.units, func(unit string) bool { return aliases.Clock[unit] || unitSize(unit, "s") == 60 })
}

func (c *column) headerSaysSeconds() bool {
	return slices.ContainsFunc(c.units, func(unit string) bool { return aliases.Clock[unit] || unitSize(unit, "s") == 1 })
}

func (c *column) headerSaysOnlyMinutes() bool { return c.headerSaysMinutes() && !c.headerSaysSeconds() }

// locate sets a problem's column, header and value, and returns the problem.
func (c *column) locate(p *Problem, value string) *Problem {
	p.Column, p.Header, p.Value = sheet.ColumnName(c.index), c.title, excerpt(value)
	return p
}
