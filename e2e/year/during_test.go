//go:build unix

package year_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// uploadResults has each school send its tests, in files that know a student only by the school's new number.
func (p *province) uploadResults(t *testing.T) {
	c := p.thisYear
	for _, card := range c.cards {
		p.test(card)
	}
	p.plantFaults()
	injured := c.class(p.eastMiddle, 9, 2)[5]
	injured.results["standing_long_jump"] = result{status: exempt}
	c.class(p.eastHigh, 10, 1)[6].results["sprint_50m"] = result{status: deferred}
	c.class(p.eastHigh, 12, 1)[6].results["sprint_50m"] = result{status: deferred}
	c.class(p.eastMiddle, 7, 2)[8].results["sit_and_reach"] = result{status: absent}
	c.class(p.westPrimary, 5, 2)[7].results["acuity_left"] = result{measured, 0} // below the scale
	delete(c.class(p.westPrimary, 6, 1)[3].results, "rope_skipping")
	clear(c.class(p.eastHigh, 12, 2)[4].results) // followUpExcuses exempts this student

	for _, s := range p.schools() {
		rows := p.rowsOf(c.of(s))
		for i, card := range c.of(s) {
			if card == injured {
				maps.Copy(rows[i], row{p.headers["standing_long_jump"]: "免测(骨折)", "证明编号": "2025-114", "批准人": "林医生"})
			}
		}
		columns := append(p.withItems(localNoColumn), "证明编号", "批准人")
		if s == p.westMiddle {
			preview := s.admin.succeed(t, "import", writeWorkbook(t, columns, rows), "--campaign", c.id, "--dry-run")
			for _, f := range p.faultsOf(s) {
				assert.Contains(t, preview.Stdout+preview.Stderr, f.rule)
			}
		}
		s.upload(t, c, columns, rows)
		s.state = "in progress"
	}
	p.checkEverything(t, c)
}

// followUpExcuses exempts a student by hand, and tests one of the two who were deferred.
func (p *province) followUpExcuses(t *testing.T) {
	c, s := p.thisYear, p.eastHigh
	ill := c.class(s, 12, 2)[4]
	s.admin.run(t, "scorecard", "mark", "--campaign", c.id, "--student", s.admin.idOf(t, ill),
		"--exempt", "--excuse", "asthma", "--certificate", "2025-207", "--approved-by", "Ms Lin")
	for _, item := range p.required(ill) {
		ill.results[item] = result{status: exempt}
	}

	recovered := c.class(s, 10, 1)[6]
	recovered.results["sprint_50m"] = p.perform(recovered, "sprint_50m", 0.7)
	s.upload(t, c, []string{nationalNoColumn, nameColumn, p.headers["sprint_50m"]}, p.rowsOf([]*card{recovered}))

	var listed []string
	for _, r := range listToFile(t, p.east.officer, "follow-up", "excuses", "--campaign", c.id) {
		listed = append(listed, r.join("student_no", "status", "whole_test", "reason", "certificate", "approved_by"))
	}
	assert.ElementsMatch(t, []string{
		c.class(p.eastMiddle, 9, 2)[5].nationalNo + " exempt false 骨折 2025-114 林医生",
		ill.nationalNo + " exempt true asthma 2025-207 Ms Lin",
		c.class(s, 12, 1)[6].nationalNo + " deferred false   ",
	}, listed)
}

// transfer moves a tested student of the last grade to the other region, with their scorecard.
func (p *province) transfer(t *testing.T) {
	c, from, to := p.thisYear, p.eastMiddle, p.westMiddle
	mover := c.class(from, 9, 1)[7]
	mover.school, mover.class, mover.localNo, p.lateMover = to, 2, "", mover
	to.admin.run(t, "transfer", "request", "--campaign", c.id, "--national-no", mover.nationalNo, "--name", mover.name, "--class", mover.className())
	pending := from.admin.table(t, "transfer", "list", "--state", "pending")
	require.Len(t, pending, 1)
	from.admin.run(t, "transfer", "confirm", pending[0]["ID"])
}

// retake has the students who failed retake their failed events, except for the weakest of each class.
func (p *province) retake(t *testing.T) {
	c := p.thisYear
	for _, s := range p.schools() {
		var rows []row
		for _, card := range p.checkFailures(t, s) {
			if card.talent > 0 {
				rows = append(rows, p.retakeFailedEvents(card))
			}
		}
		if len(rows) > 0 {
			s.upload(t, c, p.withItems(nationalNoColumn, nameColumn), rows, "--retake", "--keep-best")
		}
	}

	s := p.eastMiddle
	byHand := c.class(s, 8, 2)[0]
	better := p.perform(byHand, "vital_capacity", 0.6)
	s.admin.run(t, "result", "correct", "--campaign", c.id, "--student", s.admin.idOf(t, byHand), "--item", "vital_capacity", "--value", better.value.String(), "--retake")
	byHand.firstTests = results{"vital_capacity": byHand.results["vital_capacity"]}
	byHand.results["vital_capacity"] = better

	for _, s := range p.schools() {
		p.checkFailures(t, s)
	}
	figures := p.summarize(c.cards)
	require.Less(t, figures["pass_rate_before_retakes"], figures["pass_rate"], "the scenario needs a retake that passes")
	p.checkEverything(t, c)
}

// retakeFailedEvents returns a row of retakes. Some are worse than the first test, and so do not count.
func (p *province) retakeFailedEvents(c *card) row {
	r, tables := row{nationalNoColumn: c.nationalNo, nameColumn: c.name}, p.tablesOf(c)
	c.firstTests = results{}
	for _, event := range p.events(c) {
		first := c.results[event]
		if points, _ := tables.score(event, first.value); first.status != measured || points >= passMark {
			continue
		}
		second := p.perform(c, event, 0.8*p.random.Float64())
		r[p.headers[event]] = cellOf(event, second)
		if tables.lead(event, second.value, first.value) > 0 {
			c.firstTests[event], c.results[event] = first, second
		}
	}
	return r
}

// checkFailures compares a school's list of those whose total fails, or failed before a retake. It returns them.
func (p *province) checkFailures(t *testing.T, s *school) (failed []*card) {
	t.Helper()
	var expected, listed []string
	for _, c := range p.thisYear.of(s) {
		if total, ok := p.total(c); ok && p.totalBeforeRetakes(c) < passMark {
			first := ""
			if len(c.firstTests) > 0 {
				first = p.totalBeforeRetakes(c).String()
			}
			failed, expected = append(failed, c), append(expected, fmt.Sprint(c.nationalNo, " ", total, " ", total >= passMark, " ", first))
		}
	}
	for _, r := range listToFile(t, s.admin, "follow-up", "failures", "--campaign", p.thisYear.id, "--kind", "total") {
		if r["item"] == "total" {
			listed = append(listed, r.join("student_no", "value", "passed", "first_value"))
		}
	}
	assert.ElementsMatch(t, expected, listed, s.code)
	return failed
}

// listToFile runs a command that writes CSV only to a file.
func listToFile(t *testing.T, who *person, args ...string) []row {
	t.Helper()
	path := filepath.Join(t.TempDir(), "list.csv")
	who.run(t, append(args, "-o", path)...)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return parseCSV(t, string(text))
}
