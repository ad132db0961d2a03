//go:build unix

package year_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

// runFirstYear takes a year without incident from the uploads to the lock.
func (p *province) runFirstYear(t *testing.T) {
	c := &campaign{year: 2024}
	c.id = p.admin.run(t, "campaign", "create", "--name", "Autumn 2024", "--date", "2024-10-15", "--deadline", c.deadline(), "--standard", "cn-2014-vision")
	p.lastYear = c
	p.startStates()
	for _, s := range p.schools() {
		for grade := s.firstGrade; grade <= s.lastGrade; grade++ {
			c.cards = append(c.cards, p.newGrade(s, grade)...)
		}
		number(c.of(s))
	}
	for _, card := range c.cards {
		p.test(card)
	}
	c.class(p.eastHigh, 11, 2)[5].results["sprint_50m"] = result{status: exempt}
	for _, s := range p.schools() {
		s.upload(t, c, p.withItems(rosterColumns...), p.rowsOf(c.of(s)))
		p.submit(t, c, s)
		p.approve(t, c, s)
	}
	p.checkEverything(t, c)
	p.admin.run(t, "campaign", "lock", "--campaign", c.id, "--reason", "the year is over")
}

// promote starts the second year, after one student has changed school and region.
func (p *province) promote(t *testing.T) {
	moved := p.lastYear.class(p.eastMiddle, 7, 2)[6]
	p.admin.run(t, "student", "transfer", "--student", p.admin.idOf(t, moved), "--school", p.westMiddle.code)

	type counts struct{ students, enrolled, leavers, in, out int }
	expected := map[string]counts{}
	count := func(s *school, grade int, change func(*counts)) {
		key := fmt.Sprint(s.code, " ", grade)
		n := expected[key]
		change(&n)
		expected[key] = n
	}
	c := &campaign{year: 2025}
	for _, old := range p.lastYear.cards {
		count(old.school, old.grade, func(n *counts) { n.students++ })
		if old.grade%3 == 0 { // among these schools' grades, 6, 9 and 12 end a stage
			count(old.school, old.grade, func(n *counts) { n.leavers++ })
			continue
		}
		next := *old
		next.grade, next.results = old.grade+1, results{}
		if old == moved {
			next.school, p.earlyMover = p.westMiddle, &next
			count(old.school, old.grade, func(n *counts) { n.out++ })
			count(next.school, old.grade, func(n *counts) { n.in++ })
		}
		count(next.school, old.grade, func(n *counts) { n.enrolled++ })
		c.cards = append(c.cards, &next)
	}

	create := []string{"campaign", "create", "--name", "Autumn 2025", "--date", "2025-10-15", "--deadline", c.deadline(), "--promote-from", p.lastYear.id}
	preview := map[string]counts{}
	for _, r := range p.admin.table(t, append(create, "--dry-run")...) {
		n := func(column string) int { return int(r.number(t, column)) }
		preview[r.join("SCHOOL", "GRADE")] = counts{n("STUDENTS"), n("ENROLLED"), n("LEAVERS"), n("TRANSFERS IN"), n("TRANSFERS OUT")}
	}
	assert.Equal(t, expected, preview)

	c.id = p.admin.run(t, create...)
	p.thisYear = c
	p.startStates()
	p.checkBoards(t, c)

	// Nobody has uploaded yet, so these classes are the promotion's.
	var classes, promoted []string
	for _, card := range c.of(p.eastMiddle) {
		classes = append(classes, card.nationalNo+" "+card.className())
	}
	for _, r := range p.rosterOf(t, p.eastMiddle.admin, c, p.eastMiddle) {
		promoted = append(promoted, r.join(nationalNoColumn, classColumn))
	}
	assert.ElementsMatch(t, classes, promoted)
}

// uploadRosters has each school add its first-year students and give out its numbers anew. Two students leave, and one
// repeats a year.
func (p *province) uploadRosters(t *testing.T) {
	c := p.thisYear
	markedLeaver, unlistedLeaver := c.class(p.eastMiddle, 8, 1)[4], c.class(p.westMiddle, 9, 2)[4]
	c.remove(markedLeaver)
	c.remove(unlistedLeaver)
	repeater := c.class(p.westMiddle, 9, 1)[1]
	repeater.grade--

	for _, s := range p.schools() {
		if s != p.westMiddle {
			c.cards = append(c.cards, p.newGrade(s, s.firstGrade)...)
		}
	}
	for _, graduate := range filter(p.lastYear.of(p.westPrimary), func(old *card) bool { return old.grade == 6 }) {
		next := *graduate
		next.school, next.grade, next.results = p.westMiddle, 7, results{}
		c.cards = append(c.cards, &next)
	}

	for _, s := range p.schools() {
		cards := c.of(s)
		number(cards)
		rows := p.rowsOf(cards)
		for i, card := range cards {
			if card == repeater {
				rows[i][statusColumn] = "留级"
			}
			if s == p.eastMiddle && card.grade > s.firstGrade { // this school knows its students by name and class
				delete(rows[i], nationalNoColumn)
			}
		}
		if s == markedLeaver.school {
			rows = append(rows, row{nationalNoColumn: markedLeaver.nationalNo, nameColumn: markedLeaver.name, statusColumn: "转出"})
		}
		s.upload(t, c, slices.Concat(rosterColumns, []string{statusColumn}), rows, "--whole-roster", "--renumber")
	}

	for _, leaver := range []*card{markedLeaver, unlistedLeaver} {
		listed := leaver.school.admin.table(t, "scorecard", "leavers", "--campaign", c.id)
		if assert.Len(t, listed, 1) {
			assert.Equal(t, leaver.name, listed[0]["NAME"])
		}
	}
	assert.Len(t, p.admin.table(t, "student", "list"), p.students, "no child became a second student")
	p.checkBoards(t, c)
}
