//go:build unix

package year_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

var graduationColumns = []string{"school", "class", "score", "band", "final", "status", "under_50", "withholds_diploma", "years_used", "years_missing", "years_exempt"}

// checkGraduation compares the graduation list for the province, and for a school that has students from another.
func (p *province) checkGraduation(t *testing.T) {
	for who, cards := range map[*person][]*card{p.admin: p.thisYear.cards, p.westMiddle.admin: p.thisYear.of(p.westMiddle)} {
		expected, listed := map[string]string{}, map[string]string{}
		for _, c := range cards {
			expected[c.nationalNo] = p.graduationOf(c).join(graduationColumns...)
		}
		for _, line := range who.csv(t, "export", "--campaign", p.thisYear.id, "--graduation") {
			listed[line["student_no"]] = line.join(graduationColumns...)
		}
		assertSameEntries(t, expected, listed)
	}

	for _, mover := range []*card{p.earlyMover, p.lateMover} {
		assert.Equal(t, "2024-2025 2025-2026", p.graduationOf(mover)["years_used"], "the scenario needs a year at another school")
	}
	withheld := filter(p.thisYear.cards, func(c *card) bool { return p.graduationOf(c)["withholds_diploma"] == "true" })
	assert.NotEmpty(t, withheld, "the scenario needs a final score under 50")
}

// graduationOf returns the line of the graduation list for a card of this year.
func (p *province) graduationOf(c *card) row {
	firstGrade, lastGrade := c.school.firstGrade, c.school.lastGrade
	if lastGrade == 6 {
		firstGrade = 1
	}
	cards := map[int]*card{p.thisYear.year: c}
	firstYear := p.thisYear.year - (c.grade - firstGrade)
	if earlier := p.lastYear.cardOf(c.student); earlier != nil && earlier.grade >= firstGrade {
		cards[p.lastYear.year], firstYear = earlier, p.lastYear.year-(earlier.grade-firstGrade)
	}

	years := map[string][]string{}
	var totals []hundredths
	for year := firstYear; year <= p.thisYear.year; year++ {
		column := "years_missing"
		if card := cards[year]; card != nil {
			if total, ok := p.total(card); ok {
				column, totals = "years_used", append(totals, total)
			} else if p.completion(card) == "exempt_count" {
				column = "years_exempt"
			}
		}
		years[column] = append(years[column], fmt.Sprintf("%d-%d", year, year+1))
	}

	_, hasTotal := p.total(c)
	final := hasTotal && c.grade == lastGrade
	line := row{"school": c.school.code, "class": c.className(), "final": strconv.FormatBool(final), "under_50": "false", "withholds_diploma": "false"}
	for column, list := range years {
		line[column] = strings.Join(list, " ")
	}
	if len(totals) > 0 {
		score := divideHalfUp(totals[0]+totals[len(totals)-1], 2) // there are two years at most
		line["score"], line["band"] = score.String(), bandOf(score)
		line["under_50"], line["withholds_diploma"] = strconv.FormatBool(score < 50_00), strconv.FormatBool(score < 50_00 && final && lastGrade >= 12)
	}
	switch {
	case c.grade == lastGrade && p.completion(c) == "exempt_count":
		line["status"] = "exempt"
	case len(totals) == 0:
		line["status"] = "no_score"
	case !final:
		line["status"] = "provisional"
	case len(years["years_missing"]) > 0:
		line["status"] = "final_years_missing"
	default:
		line["status"] = "final"
	}
	return line
}
