package comparison

import (
	"bytes"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
)

func TestTheManualListsTheDefaultStandardsTolerances(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/administrators/spot-checks.md")
	require.NoError(t, err)
	std := fitness.DefaultStandard()
	for i := range std.Items {
		row := "| `" + std.Items[i].Code + "` | " + toleranceOf(std, &std.Items[i]).String() + " "
		assert.True(t, bytes.Contains(manual, []byte(row)), "the manual lacks %s%s", row, std.Items[i].Unit)
	}
}

func TestACustomStandardHasTolerances(t *testing.T) {
	std, err := fitness.ParseStandard([]byte(`
name: custom
version: 1
bands: [{name: any, from: 0, level: pass}]
items:
  - {code: slalom, name: Slalom, unit: s, better: lower, min: 5, max: 60}
  - {code: span, name: Arm span, unit: cm, min: 80, max: 250}
  - {code: pulse, name: Pulse, unit: count, min: 30, max: 200}
groups:
  - {sexes: [M], grades: [5], weights: {slalom: 100}, scores: {slalom: {100: 10, 60: 20, 10: 30}}}
  - {sexes: [F], grades: [5], weights: {slalom: 100}, scores: {slalom: {100: 12, 10: 37.4}}}
`))
	require.NoError(t, err)
	for code, want := range map[string]fitness.Hundredths{"slalom": 2_30, "span": 2_00, "pulse": 3_40, "total": 5_00} {
		assert.Equal(t, want, toleranceOf(std, std.ItemByCode(code)), code)
	}
}
