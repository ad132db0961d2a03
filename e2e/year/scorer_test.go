//go:build unix

package year_test

import (
	"maps"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

// This file scores results from the standard's tables, and shares no code with the server.

// hundredths is an exact value or score.
type hundredths int64

func hundredthsOf(number float64) hundredths { return hundredths(math.Round(number * 100)) }

func (h hundredths) float() float64 { return float64(h) / 100 }

func divideHalfUp(dividend, divisor hundredths) hundredths {
	return (2*dividend + divisor) / (2 * divisor)
}

const passMark hundredths = 60_00

type standard struct {
	BonusCap float64 `yaml:"bonus_cap"`
	Items    []struct {
		Code   string `yaml:"code"`
		NameZH string `yaml:"name_zh"`
	} `yaml:"items"`
	Groups []tables `yaml:"groups"`
}

// tables are the rules for one sex and grade. Scores and Bonuses map whole points to a value.
type tables struct {
	Sexes   []string                   `yaml:"sexes"`
	Grades  []int                      `yaml:"grades"`
	Weights map[string]int             `yaml:"weights"`
	Scores  map[string]map[int]float64 `yaml:"scores"`
	Bonuses map[string]map[int]float64 `yaml:"bonuses"`
	Ranges  map[string][]struct {
		UpTo  float64 `yaml:"up_to"`
		Score float64 `yaml:"score"`
	} `yaml:"ranges"`
}

func readStandard(t *testing.T, name string) *standard {
	t.Helper()
	text, err := os.ReadFile("../../internal/fitness/standards/" + name + ".yaml")
	require.NoError(t, err)
	var s standard
	require.NoError(t, yaml.Unmarshal(text, &s))
	return &s
}

func (s *standard) tablesFor(sex string, grade int) *tables {
	return &s.Groups[slices.IndexFunc(s.Groups, func(g tables) bool { return slices.Contains(g.Sexes, sex) && slices.Contains(g.Grades, grade) })]
}

// lead returns by how much a value is better than another. It is negative if the value is worse.
func (g *tables) lead(event string, value, other hundredths) hundredths {
	if g.Scores[event][100] < g.Scores[event][60] {
		return other - value
	}
	return value - other
}

// score returns the points and the bonus points for a value.
func (g *tables) score(item string, value hundredths) (points, bonus hundredths) {
	for _, r := range g.Ranges[item] {
		if r.UpTo == 0 || value <= hundredthsOf(r.UpTo) {
			return hundredthsOf(r.Score), 0
		}
	}
	for p, threshold := range g.Scores[item] {
		if g.lead(item, value, hundredthsOf(threshold)) >= 0 {
			points = max(points, hundredths(p)*100)
		}
	}
	for p, margin := range g.Bonuses[item] {
		if g.lead(item, value, hundredthsOf(g.Scores[item][100])) >= hundredthsOf(margin) {
			bonus = max(bonus, hundredths(p)*100)
		}
	}
	return points, bonus
}

// withDerived returns the results with the BMI and the total, where they can be calculated.
func (s *standard) withDerived(g *tables, recorded results) results {
	all := maps.Clone(recorded)
	if height, weight := all["height"], all["weight"]; height.status == measured && weight.status == measured {
		all["bmi"] = result{measured, 10 * divideHalfUp(weight.value*10_000_000, height.value*height.value)}
	}
	var weighted, bonuses hundredths
	for item, weight := range g.Weights {
		switch r := all[item]; r.status {
		case measured:
			points, bonus := g.score(item, r.value)
			weighted, bonuses = weighted+hundredths(weight)*points, bonuses+bonus
		case absent: // it scores 0
		default:
			return all
		}
	}
	all["total"] = result{measured, divideHalfUp(weighted, 100) + min(bonuses, hundredthsOf(s.BonusCap))}
	return all
}

func bandOf(score hundredths) string {
	switch {
	case score >= 90_00:
		return "excellent"
	case score >= 80_00:
		return "good"
	case score >= passMark:
		return "pass"
	}
	return "fail"
}
