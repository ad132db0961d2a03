//go:build unix

package year_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

// fault is a planted mistake, which should raise exactly one finding.
type fault struct {
	rule  string
	cards []*card
	// truth has each card's results without the mistake.
	truth []results
}

// plantFaults spoils some of this year's results. No student will retake a spoiled result, because each passes.
func (p *province) plantFaults() {
	c := p.thisYear
	plant := func(rule string, spoil func(*card), cards ...*card) {
		f := fault{rule: rule, cards: cards}
		for _, card := range cards {
			f.truth = append(f.truth, maps.Clone(card.results))
			spoil(card)
		}
		p.faults = append(p.faults, f)
	}
	lastYears := func(c *card) results { return p.lastYear.cardOf(c.student).results }

	plant("IDENTICAL_VALUES", func(c *card) { c.results["vital_capacity"] = result{measured, 3000_00} }, c.class(p.westMiddle, 7, 1)...)
	plant("IMPLAUSIBLE_VALUE", func(c *card) { c.results["sprint_50m"] = result{measured, 5_60} }, c.class(p.westMiddle, 7, 2)[8])
	plant("COPIED_FROM_LAST_YEAR", func(c *card) {
		for _, event := range p.events(c) {
			c.results[event] = lastYears(c)[event]
		}
	}, c.class(p.westMiddle, 8, 1)[8])
	// Nobody corrects this one, because a finding blocks nothing.
	plant("SHORTER_THAN_LAST_YEAR", func(c *card) {
		c.results["height"] = result{measured, lastYears(c)["height"].value - 6_00}
	}, c.class(p.eastMiddle, 8, 2)[8])
}

func (p *province) faultsOf(s *school) []fault {
	return filter(p.faults, func(f fault) bool { return f.cards[0].school == s })
}

// checkPlantedFaults checks that each officer finds their region's faults, with the right students, and nothing else.
func (p *province) checkPlantedFaults(t *testing.T) {
	for _, r := range p.regions() {
		expected, found := map[string]bool{}, map[string]bool{}
		for _, s := range r.schools {
			for _, f := range p.faultsOf(s) {
				for _, c := range f.cards {
					expected[s.code+" "+f.rule+" "+c.nationalNo] = true
				}
			}
		}
		for _, line := range r.officer.csv(t, "check", "--campaign", p.thisYear.id, "--format", "csv") {
			found[line.join("school", "rule", "student_no")] = true
		}
		assert.Equal(t, expected, found)
	}
}

// mendFaults puts the true results back in a school's cards, and returns those cards.
func (p *province) mendFaults(s *school) (mended []*card) {
	for _, f := range p.faultsOf(s) {
		for i, c := range f.cards {
			for item, truth := range f.truth[i] {
				if _, retaken := c.firstTests[item]; !retaken {
					c.results[item] = truth
				}
			}
		}
		mended = append(mended, f.cards...)
	}
	p.faults = slices.DeleteFunc(p.faults, func(f fault) bool { return f.cards[0].school == s })
	return mended
}
