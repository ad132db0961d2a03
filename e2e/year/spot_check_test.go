//go:build unix

package year_test

import (
	"bytes"
	"crypto/sha256"
	"maps"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	sampleSeed = "7"
	sampleSize = 12
)

// tolerances are the manual's, for cn-2014.
var tolerances = map[string]hundredths{
	"height": 2_00, "weight": 2_00, "bmi": 1_00, "vital_capacity": 190_00, "sprint_50m": 36, "sit_and_reach": 2_40, "rope_skipping": 11_00,
	"sit_ups": 4_00, "shuttle_50x8": 6_20, "standing_long_jump": 8_60, "pull_ups": 1_40, "run_800m": 13_00, "run_1000m": 18_00, "total": 5_00,
}

// spotCheck has the officers retest a sample of their schools, and compare it with what the schools reported.
func (p *province) spotCheck(t *testing.T) {
	check := &campaign{id: p.admin.run(t, "campaign", "create", "--name", "Check 2025", "--date", "2025-12-20",
		"--spot-check-of", p.thisYear.id, "--seed", sampleSeed, "--sample-size", strconv.Itoa(sampleSize))}
	ids := map[string]string{}
	for _, r := range p.admin.table(t, "student", "list") {
		ids[r["NATIONAL NO"]] = r["ID"]
	}
	for _, s := range p.schools() {
		var expected, drawn []string
		for _, reported := range drawSample(p.thisYear.of(s), ids) {
			expected, check.cards = append(expected, reported.nationalNo), append(check.cards, p.retest(reported))
		}
		for _, r := range p.rosterOf(t, p.officerOf(s), check, s) {
			drawn = append(drawn, r[nationalNoColumn])
		}
		require.ElementsMatch(t, expected, drawn)

		file := writeWorkbook(t, p.withItems(nationalNoColumn, nameColumn), p.rowsOf(check.of(s)))
		s.admin.isRefused(t, "spot check", "import", file, "--campaign", check.id)
		p.officerOf(s).run(t, "import", file, "--campaign", check.id, "--school", s.code)
	}
	for _, r := range p.regions() {
		p.checkComparison(t, r, check)
	}
}

// drawSample repeats the draw that the manual describes. ids are the students' ids, by national number.
func drawSample(cards []*card, ids map[string]string) []*card {
	hash := func(c *card) []byte {
		sum := sha256.Sum256([]byte(sampleSeed + ":" + ids[c.nationalNo]))
		return sum[:]
	}
	slices.SortFunc(cards, func(a, b *card) int { return bytes.Compare(hash(a), hash(b)) })
	return cards[:sampleSize]
}

// retest returns a student's card in the spot check, which tests no vision.
func (p *province) retest(reported *card) *card {
	c := *reported
	c.results, c.firstTests = results{}, nil
	p.test(&c)
	maps.DeleteFunc(c.results, func(item string, _ result) bool { return slices.Contains(p.vision, item) })
	return &c
}

func (p *province) checkComparison(t *testing.T, r *region, check *campaign) {
	t.Helper()
	type pairs struct {
		count, agreeing, unreported float64
		sum                         hundredths
	}
	expected := map[string]pairs{}
	for _, c := range check.of(r.schools...) {
		reported := p.scored(p.thisYear.cardOf(c.student))
		for item, checked := range p.scored(c) {
			key := c.school.code + " " + item
			sums := expected[key]
			if difference := reported[item].value - checked.value; reported[item].status == measured {
				sums.count++
				sums.sum += difference
				if max(difference, -difference) <= tolerances[item] {
					sums.agreeing++
				}
			} else {
				sums.unreported++
			}
			expected[key] = sums
		}
	}
	lines := r.officer.csv(t, "report", "compare", "--campaign", check.id, "--by", "school", "--format", "csv")
	assert.Len(t, lines, len(expected))
	for _, line := range lines {
		key := line.join("school", "item")
		sums := expected[key]
		assert.Equal(t, sums.count, line.number(t, "count"), key)
		assert.Equal(t, sums.unreported, line.number(t, "unreported_count"), key)
		assert.InDelta(t, sums.sum.float()/sums.count, line.number(t, "mean_difference"), 1e-4, key)
		assert.InDelta(t, sums.agreeing/sums.count, line.number(t, "agreement_rate"), 1e-6, key)
	}
}
