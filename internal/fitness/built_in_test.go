package fitness

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestVisionNeverAffectsTotalsOrCompletion(t *testing.T) {
	base, vision := DefaultStandard(), VisionStandard()
	require.Len(t, vision.Items, len(base.Items)+8)
	for c := range base.groups {
		results := values{}
		for _, item := range base.Required(c.sex, c.grade) {
			results[item.Code] = (item.Min + item.Max).Float() / 2
		}
		want := scoredCard(base, c.sex, c.grade, results)
		without := scoredCard(vision, c.sex, c.grade, results)
		results["acuity_left"], results["sphere_right"] = 0, -1.25
		with := scoredCard(vision, c.sex, c.grade, results)
		for _, card := range []*Scorecard{without, with} {
			assert.Equal(t, Complete, card.Completion)
			assert.Equal(t, want.Result(TotalItem).Rating, card.Result(TotalItem).Rating)
		}
		if c.grade <= 12 {
			assert.Len(t, vision.LackingExpected(without), 8)
			assert.Len(t, vision.LackingExpected(with), 6)
		} else {
			assert.Empty(t, vision.Expected(c.grade))
		}
		assert.Empty(t, base.Expected(c.grade))
	}
}

func TestVisionRanges(t *testing.T) {
	std := VisionStandard()
	for _, c := range []struct {
		item      string
		value     Hundredths
		wantError string
	}{
		{"acuity_left", 0, ""},
		{"acuity_left", 3_00, ""},
		{"acuity_right", 5_30, ""},
		{"acuity_left", 1_00, "decimal acuity"},
		{"acuity_left", 2_90, "or 0 for anything lower"},
		{"acuity_left", 5_40, "from 3 to 5.3"},
		{"sphere_left", -12_25, ""},
		{"cylinder_right", 75, ""},
		{"sphere_left", -125_00, "from -30 to 30"},
		{"axis_left", 0, ""},
		{"axis_left", 180_00, ""},
		{"axis_left", 181_00, "from 0 to 180"},
		{"axis_right", 90_50, "whole number"},
	} {
		err := std.Check(Reading{Item: std.ItemByCode(c.item).ID, Status: Measured, Value: c.value}, Male, 8)
		if c.wantError == "" {
			assert.NoError(t, err, c)
		} else {
			assert.ErrorContains(t, err, c.wantError)
		}
	}
}

func TestExtends(t *testing.T) {
	parse := func(rest string) (*Standard, error) { return ParseStandard([]byte("name: mine\nversion: 1\n" + rest)) }
	std, err := parse("extends: cn-2014-vision@1\nitems: [{code: waist, unit: cm, min: 30, max: 200}]")
	require.NoError(t, err)
	assert.Equal(t, "mine@1", std.Ref)
	assert.Len(t, std.Expected(7), 8)
	assert.NotNil(t, std.ItemByCode("waist"))
	assert.Nil(t, VisionStandard().ItemByCode("waist"))

	const base = "extends: cn-2014@1\n"
	for rest, wantError := range map[string]string{
		"extends: cn-2014":    "with its version",
		"extends: club@1":     "built-in",
		base + "bonus_cap: 0": "allows only",
		base + "items: [{code: height, unit: cm, max: 1}]":                               "used twice",
		base + "items: [{code: x, unit: cm, max: 1, zero_below_min: true}]":              "min above 0",
		base + "items: [{code: x, unit: cm, max: 1, expected_grades: {from: 3, to: 2}}]": "run of grades",
	} {
		_, err := parse(rest)
		assert.ErrorContains(t, err, wantError, rest)
	}
}
