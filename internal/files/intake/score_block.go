package intake

import (
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
)

// A score block is a set of columns that repeat the items' headers, and hold the scores of the results beside them.

const (
	// maxScore is the highest score with its bonus.
	maxScore = 120
	// minScoreEvidence is how many of a column's values must be scores of the standard before that counts as evidence.
	minScoreEvidence = 3
)

// scoreEvidence counts the numbers that show whether a column holds scores. Only a column whose item has another column,
// or that is under a merged title of scores, collects it.
type scoreEvidence struct {
	// points has the scores that the standard awards.
	points map[fitness.Hundredths]bool
	// underScoreTitle is set if the group title above the column has a word for "score".
	underScoreTitle bool

	notScore   int // negative, or above maxScore
	notResult  int // could be a score, and is outside the item's range
	awarded    int // one of points
	notAwarded int // at most 100, and not one of points
}

// watchRepeatedItems makes the columns of repeated items collect scoreEvidence. above is the row above the header, or
// an empty row.
func (t *table) watchRepeatedItems(points func() map[fitness.Hundredths]bool, above sheet.Row) {
	for _, c := range t.keptColumns {
		// A merged title says exactly which columns are in its group, so it also covers an item that is given only there.
		merge := above.Cell(c.index).Merge
		inScoreGroup := merge != nil && merge.Column > 0 && isScoreTitle(merge.Value.Text)
		if !c.isResultColumn() || (!inScoreGroup && (c.items[0].Better == "" || !slices.ContainsFunc(t.keptColumns, c.repeatsItem))) {
			continue
		}
		title := above.Cell(c.index).Text
		if title == "" {
			title, _ = spanningHeader(above, c.index)
		}
		c.scoreEvidence = &scoreEvidence{points: points(), underScoreTitle: isScoreTitle(title)}
	}
}

// isScoreTitle reports whether text could be the title of a group of scores. A line of a form, such as "评分人:" (scored
// by), is not. Nor is a sheet's title, such as 得分表 (table of scores).
func isScoreTitle(text string) bool {
	text = normalize(text)
	return len(text) <= maxExcerpt && !strings.ContainsAny(text, ":表") && aliases.Scores.occursIn(text)
}

// dropFalseScoreTitles disregards the group titles if they set no column apart, or stand above numbers that cannot be
// scores.
func (t *table) dropFalseScoreTitles() {
	var evidence []*scoreEvidence
	var setsApart, isContradicted bool
	for _, c := range t.keptColumns {
		if e := c.scoreEvidence; e != nil {
			evidence = append(evidence, e)
			setsApart, isContradicted = setsApart || !e.underScoreTitle, isContradicted || (e.underScoreTitle && e.notScore*2 > c.stats.numbers)
		}
	}
	for _, e := range evidence {
		e.underScoreTitle = e.underScoreTitle && setsApart && !isContradicted
	}
}

// awardedPoints returns every score in the standard's tables.
func awardedPoints(std *fitness.Standard) map[fitness.Hundredths]bool {
	points := map[fitness.Hundredths]bool{0: true}
	for _, grade := range std.Grades() {
		for i := range std.Items {
			for _, step := range slices.Concat(std.Steps(&std.Items[i], fitness.Male, grade), std.Steps(&std.Items[i], fitness.Female, grade)) {
				points[step.Points] = true
			}
		}
	}
	return points
}

// repeatsItem reports whether other is another column that is read as one of c's items.
func (c *column) repeatsItem(other *column) bool {
	return other != c && other.isResultColumn() && overlap(c.items, other.items)
}

func (c *column) observeScoreEvidence(n float64) {
	e := c.scoreEvidence
	if n < 0 || n > maxScore {
		e.notScore++
		return
	}
	// A result may also be in metres, or be a run time such as 3.45.
	couldBeResult := slices.ContainsFunc(c.items, func(item *fitness.Item) bool {
		_, fits := inItemRange(n*c.unitSize(item), item)
		_, fitsAsMetres := inItemRange(n*100, item)
		return fits || (fitsAsMetres && item.Unit == "cm") || (IsRun(item) && n < 10)
	})
	points, _ := fitness.RoundHundredths(n)
	countIf(&e.notResult, !couldBeResult)
	countIf(&e.awarded, e.points[points])
	countIf(&e.notAwarded, !e.points[points] && n <= 100)
}

// couldHoldScores reports whether the column may be in a score block, and all its numbers could be scores.
func (c *column) couldHoldScores() bool {
	return c.isResultColumn() && c.attempt == 0 && c.scoreEvidence != nil && c.scoreEvidence.notScore == 0 && c.stats.numbers*2 >= c.stats.values
}

// holdsScoresOf reports whether the titles or the values show that c has the scores and other has the results. Two
// attempts at an item do not differ in these ways.
func (c *column) holdsScoresOf(other *column) bool {
	own, others := c.scoreEvidence, other.scoreEvidence
	switch {
	case own == nil || others == nil || !c.isResultColumn() || !c.repeatsItem(other):
		return false
	case own.underScoreTitle != others.underScoreTitle:
		return own.underScoreTitle
	case !c.couldHoldScores(), c.isRunColumn() && other.headerSaysOnlyMinutes() && c.headerSaysSeconds():
		return false
	case other.stats.values == 0 || others.notResult*2 > other.stats.values:
		return own.notResult*2 > c.stats.numbers && own.awarded == c.stats.numbers && others.awarded*2 <= other.stats.values
	case own.notResult*2 > c.stats.numbers:
		return true
	}
	return own.awarded >= minScoreEvidence && own.notAwarded == 0 && c.stats.passing*2 > c.stats.numbers &&
		others.awarded*2 <= other.stats.values
}

// ignoreScoreBlock ignores the columns of a score block. It returns a warning if only their values identify them.
func (t *table) ignoreScoreBlock() []*Problem {
	t.dropFalseScoreTitles()
	var block []*column
	var resultsOnLeft, resultsOnRight bool
	for _, c := range t.keptColumns {
		if i := slices.IndexFunc(t.keptColumns, c.holdsScoresOf); i >= 0 {
			block = append(block, c)
			resultsOnLeft, resultsOnRight = resultsOnLeft || i < c.keptIndex, resultsOnRight || i > c.keptIndex
		}
	}
	if resultsOnLeft != resultsOnRight {
		block = t.extendScoreBlock(block, resultsOnLeft)
	}
	var names []string
	for _, c := range t.keptColumns {
		inBlock := slices.Contains(block, c) || (block != nil && c.couldHoldScores() && c.scoreEvidence.underScoreTitle)
		if inBlock && !c.isMapped() {
			c.ignoreReason = ignoredScore
			isLabelled := c.scoreEvidence.underScoreTitle || c.saysResult || slices.Contains(c.units, "分")
			if !isLabelled && c.stats.filled > 0 {
				names = append(names, sheet.ColumnName(c.index))
			}
		}
	}
	if names == nil {
		return nil
	}
	return []*Problem{newWarning("SCORE_BLOCK", "columns", strings.Join(names, ", "))}
}

// extendScoreBlock adds the columns whose own values prove nothing, as 80 is both a score and a number of sit-ups. Such
// a column must have its item's other column on the same side as the block's do. It must also adjoin the block, or have
// only scores that the standard awards.
func (t *table) extendScoreBlock(block []*column, resultsOnLeft bool) []*column {
	for i := 0; i < len(block); i++ {
		for _, c := range t.keptColumns {
			if !c.couldHoldScores() || slices.Contains(block, c) {
				continue
			}
			resultsSide, otherSide := t.keptColumns[:c.keptIndex], t.keptColumns[c.keptIndex+1:]
			if !resultsOnLeft {
				resultsSide, otherSide = otherSide, resultsSide
			}
			// Two columns of one item side by side may be two attempts, whatever is next to them.
			adjoins := areNeighbours(c, block[i]) &&
				!slices.ContainsFunc(resultsSide, func(other *column) bool { return c.repeatsItem(other) && areNeighbours(c, other) })
			onlyAwarded := c.scoreEvidence.notAwarded == 0 && c.stats.passing > 0
			if (adjoins || onlyAwarded) && slices.ContainsFunc(resultsSide, c.repeatsItem) && !slices.ContainsFunc(otherSide, c.repeatsItem) {
				block = append(block, c)
			}
		}
	}
	return block
}

func areNeighbours(a, b *column) bool {
	return a.keptIndex == b.keptIndex-1 || a.keptIndex == b.keptIndex+1
}
