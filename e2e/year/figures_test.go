//go:build unix

package year_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// checkEverything compares what the officers see of the current campaign with the model.
func (p *province) checkEverything(t *testing.T, c *campaign) {
	t.Helper()
	p.checkResults(t, c)
	p.checkBoards(t, c)
	p.checkSummaries(t, c)
}

// checkResults compares each region's export: every student's placement, numbers, values, scores and total.
func (p *province) checkResults(t *testing.T, c *campaign) {
	t.Helper()
	for _, r := range p.regions() {
		expected, exported := map[string]string{}, map[string]string{}
		for _, card := range c.of(r.schools...) {
			expected[card.nationalNo] = fmt.Sprint(card.school.code, " ", card.grade, " ", card.className(), " ", card.name, " ", card.localNo)
			for item, result := range p.scored(card) {
				expected[card.nationalNo+" "+item] = p.describe(card, item, result)
			}
			if len(card.results) == 0 { // an export has a line for each result
				delete(expected, card.nationalNo)
			}
		}
		for _, line := range r.officer.csv(t, "export", "--campaign", c.id, "--region", r.name) {
			exported[line["national_no"]] = line.join("school", "grade", "class", "name", "local_no")
			columns := []string{"status", "value", "score", "bonus"}
			if line["item"] == "total" {
				columns = []string{"value", "band"}
			}
			exported[line.join("national_no", "item")] = line.join(columns...)
		}
		assertSameEntries(t, expected, exported)
	}
}

func (p *province) describe(c *card, item string, r result) string {
	switch tables := p.tablesOf(c); {
	case item == "total":
		return fmt.Sprint(r.value, " ", bandOf(r.value))
	case r.status == absent:
		return "absent  0 0"
	case r.status != measured:
		return r.status + "   "
	case tables.Weights[item] == 0:
		return fmt.Sprint("measured ", r.value, "  ")
	default:
		points, bonus := tables.score(item, r.value)
		return fmt.Sprint("measured ", r.value, " ", points, " ", bonus)
	}
}

// assertSameEntries compares two large maps, and shows only the entries that differ.
func assertSameEntries(t *testing.T, expected, actual map[string]string) {
	t.Helper()
	require.NotEmpty(t, expected)
	for key, value := range expected {
		if other, ok := actual[key]; ok && other == value {
			delete(expected, key)
			delete(actual, key)
		}
	}
	assert.Equal(t, expected, actual)
}

// countFinished counts the students who have a total or are exempt.
func (m *model) countFinished(cards []*card) int {
	return len(filter(cards, func(c *card) bool {
		_, hasTotal := m.total(c)
		return hasTotal || m.completion(c) == "exempt_count"
	}))
}

// checkBoards compares each officer's board, and its completion by item.
func (p *province) checkBoards(t *testing.T, c *campaign) {
	t.Helper()
	for _, r := range p.regions() {
		var expected, shown []string
		for _, s := range r.schools {
			deadline := c.deadline()
			if s.state != "submitted" && s.state != "approved" {
				deadline += " (overdue)"
			}
			expected = append(expected, fmt.Sprintf("%s %s %d %d %d %d %s",
				s.code, s.state, s.submissions, len(c.of(s)), p.countFinished(c.of(s)), len(p.faultsOf(s)), deadline))
		}
		for _, line := range r.officer.table(t, "submission", "list", "--campaign", c.id) {
			shown = append(shown, line.join("SCHOOL", "STATE", "NUMBER", "ENROLLED", "FINISHED", "FINDINGS", "DEADLINE"))
		}
		assert.ElementsMatch(t, expected, shown)

		needed, recorded := map[string]int{}, map[string]int{}
		for _, card := range c.of(r.schools...) {
			for _, item := range slices.Concat(p.required(card), p.vision) {
				key := card.school.code + " " + item
				needed[key]++
				if status := card.results[item].status; status != "" && status != deferred {
					recorded[key]++
				}
			}
		}
		expectedItems, shownItems := map[string]string{}, map[string]string{}
		for key, count := range needed {
			expectedItems[key] = fmt.Sprint(count, " ", recorded[key])
		}
		for _, line := range r.officer.table(t, "submission", "list", "--campaign", c.id, "--items") {
			shownItems[line.join("SCHOOL", "ITEM")] = line.join("EXPECTED", "RECORDED")
		}
		assertSameEntries(t, expectedItems, shownItems)
	}
}

// summarize returns a summary's figures for some cards, by their names in JSON. It leaves out those that are 0.
func (m *model) summarize(cards []*card) map[string]float64 {
	f := map[string]float64{}
	var sum hundredths
	var passedFirst float64
	for _, c := range cards {
		f["enrolled_count"]++
		f[m.completion(c)]++
		total, ok := m.total(c)
		if !ok {
			continue
		}
		sum += total
		f["scored_count"]++
		f[bandOf(total)+"_count"]++
		if len(c.firstTests) > 0 {
			f["retaken_count"]++
		}
		if m.totalBeforeRetakes(c) >= passMark {
			passedFirst++
		}
	}
	if scored := f["scored_count"]; scored > 0 {
		f["completion_rate"] = (f["tested_count"] + f["absent_count"] + f["exempt_count"]) / f["enrolled_count"]
		for _, band := range []string{"excellent", "good", "pass", "fail"} {
			f[band+"_share"] = f[band+"_count"] / scored
		}
		f["pass_rate"], f["pass_rate_before_retakes"], f["mean_score"] = (scored-f["fail_count"])/scored, passedFirst/scored, sum.float()/scored
	}
	maps.DeleteFunc(f, func(_ string, figure float64) bool { return figure == 0 })
	return f
}

// checkSummaries compares the summaries of the province, of each region and of one school.
func (p *province) checkSummaries(t *testing.T, c *campaign) {
	t.Helper()
	byRegion := map[string][]*card{}
	for _, r := range p.regions() {
		byRegion[r.name] = c.of(r.schools...)
	}
	// Only an administrator may refresh, so this summary comes first.
	p.checkSummary(t, p.admin, "region", byRegion, "--campaign", c.id, "--region", provinceName, "--refresh")

	for _, r := range p.regions() {
		bySchool := map[string][]*card{}
		for _, s := range r.schools {
			bySchool[s.code] = c.of(s)
		}
		p.checkSummary(t, r.officer, "school_code", bySchool, "--campaign", c.id, "--region", r.name)
	}

	byGrade := map[string][]*card{}
	for _, card := range c.of(p.westMiddle) {
		byGrade[strconv.Itoa(card.grade)] = append(byGrade[strconv.Itoa(card.grade)], card)
	}
	p.checkSummary(t, p.westMiddle.admin, "grade", byGrade, "--campaign", c.id)
}

// checkSummary compares a summary's rows and totals. parts has each row's cards, by the value of a field of its group.
func (p *province) checkSummary(t *testing.T, who *person, field string, parts map[string][]*card, flags ...string) {
	t.Helper()
	type summaryRow struct {
		Group   map[string]any `json:"group"`
		Figures map[string]any `json:"figures"`
	}
	var summary struct {
		Rows  []summaryRow `json:"rows"`
		Total summaryRow   `json:"total"`
	}
	require.NoError(t, json.Unmarshal([]byte(who.run(t, append([]string{"report", "summary", "--format", "json"}, flags...)...)), &summary))
	check := func(name string, cards []*card, row summaryRow) {
		shown := map[string]float64{}
		for key, value := range row.Figures {
			if figure, _ := value.(float64); figure != 0 {
				shown[key] = figure
			}
		}
		expected := p.summarize(cards)
		assert.InDeltaMapValues(t, expected, shown, 1e-9, "%s: expected %v, but the summary has %v", name, expected, shown)
	}
	var names []string
	var all []*card
	for _, row := range summary.Rows {
		name := fmt.Sprint(row.Group[field])
		check(name, parts[name], row)
		names, all = append(names, name), append(all, parts[name]...)
	}
	assert.ElementsMatch(t, slices.Collect(maps.Keys(parts)), names)
	check("the totals", all, summary.Total)
}

// rosterOf returns the rows of a school's blank template.
func (p *province) rosterOf(t *testing.T, who *person, c *campaign, s *school) []row {
	t.Helper()
	path := filepath.Join(t.TempDir(), "blank.xlsx")
	who.run(t, "template", "--campaign", c.id, "--school", s.code, "--language", "zh", "-o", path)
	return filter(rowsOf(readWorkbook(t, path)), func(r row) bool { return r[nationalNoColumn] != "" })
}
