//go:build unix

package year_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

// submit has a school submit, and checks the counts that it is shown. It returns the command's warnings.
func (p *province) submit(t *testing.T, c *campaign, s *school) string {
	t.Helper()
	output := s.admin.succeed(t, "submission", "submit", "--campaign", c.id)
	s.state = "submitted"
	s.submissions++
	var count int
	for _, card := range c.of(s) {
		count += len(card.results)
	}
	assert.Contains(t, output.Stdout, fmt.Sprintf("enrolled: %d, finished: %d, results: %d\n", len(c.of(s)), p.countFinished(c.of(s)), count))
	return output.Stderr
}

func (p *province) approve(t *testing.T, c *campaign, s *school) {
	t.Helper()
	p.officerOf(s).run(t, "submission", "approve", "--campaign", c.id, "--school", s.code)
	s.state = "approved"
}

// submitAndReturn has three schools submit. One finds that it can no longer write, and is returned.
func (p *province) submitAndReturn(t *testing.T) {
	c, s := p.thisYear, p.westMiddle
	assert.Equal(t, "warning: findings of the data-quality checks: 1\n", p.submit(t, c, p.eastMiddle))
	assert.Contains(t, p.submit(t, c, p.eastHigh), "warning: students with a deferred item: 1\n")
	assert.Equal(t, "warning: findings of the data-quality checks: 3\n", p.submit(t, c, s))

	const closed = "has submitted"
	card := c.of(s)[0]
	late := writeWorkbook(t, []string{nationalNoColumn, p.headers["weight"]}, []row{{nationalNoColumn: card.nationalNo, p.headers["weight"]: "44.4"}})
	s.admin.isRefused(t, closed, "import", late, "--campaign", c.id)
	p.admin.isRefused(t, closed, "result", "correct", "--campaign", c.id, "--student", s.admin.idOf(t, card), "--item", "weight", "--value", "44.4")
	for _, outsider := range []*person{s.admin, p.east.officer} {
		assert.NotZero(t, outsider.try(t, "submission", "approve", "--campaign", c.id, "--school", s.code).Exit)
	}

	p.approve(t, c, p.eastMiddle)
	const reason = "class 701 has one vital capacity"
	p.west.officer.run(t, "submission", "return", "--campaign", c.id, "--school", s.code, "--reason", reason)
	s.state = "returned"
	assert.Equal(t, reason, s.admin.table(t, "submission", "list", "--campaign", c.id)[0]["NOTE"])
	p.checkEverything(t, c) // the schools are now in all five states
}

// correctAndApprove has the returned school correct its results, and the officers approve every school that has students.
func (p *province) correctAndApprove(t *testing.T) {
	c, s := p.thisYear, p.westMiddle
	s.upload(t, c, p.withItems(rosterColumns...), p.rowsOf(p.mendFaults(s)))
	p.checkPlantedFaults(t)
	assert.Empty(t, p.submit(t, c, s))
	p.west.officer.isRefused(t, "is number 2, not 1", "submission", "approve", "--campaign", c.id, "--school", s.code, "--number", "1")

	assert.Equal(t, "warning: students with a missing item: 1\n", p.submit(t, c, p.westPrimary))
	for _, s := range []*school{p.eastHigh, p.westMiddle, p.westPrimary} {
		p.approve(t, c, s)
	}
}

// closeYear checks the final figures, and that nothing of the second year has changed the first.
func (p *province) closeYear(t *testing.T) {
	p.admin.run(t, "campaign", "lock", "--campaign", p.thisYear.id, "--reason", "the year is over")
	p.checkEverything(t, p.thisYear)
	p.checkSummaries(t, p.lastYear)
	p.checkResults(t, p.lastYear)
}
