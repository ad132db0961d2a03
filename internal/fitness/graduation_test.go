package fitness

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func testedOn(date Date, grade Grade, total Hundredths) Scorecard {
	return Scorecard{Date: date, Placement: Placement{Grade: grade}, Results: []Result{{Item: TotalItem, Status: Measured, Value: total}}}
}

func withoutTotal(date Date, grade Grade, completion Completion) Scorecard {
	return Scorecard{Date: date, Placement: Placement{Grade: grade}, Completion: completion}
}

func describeStage(r *StageRecord) string {
	if r == nil {
		return "none"
	}
	parts := []string{r.Status().String()}
	if g := r.Graduation; g != nil {
		parts = append(parts, fmt.Sprint(g.Score, " ", g.Band.Name, " final=", g.Final))
	}
	for _, year := range r.Years {
		parts = append(parts, fmt.Sprintf("%d/%d%s", year.AcademicYear, year.Grade, nameOf(year.Status, "", "", " exempt", " deferred", " missing")))
	}
	return strings.Join(parts, ", ")
}

func TestLatestStage(t *testing.T) {
	for name, c := range map[string]struct {
		oldestFirst []Scorecard
		want        string
	}{
		"each year's latest total counts, and no other stage": {
			[]Scorecard{
				testedOn(20221015, 6, 20_00), testedOn(20231015, 7, 75_00), testedOn(20241015, 8, 10_00), testedOn(20250415, 8, 70_00),
				testedOn(20251015, 9, 90_00), withoutTotal(20260501, 9, Exempted), withoutTotal(20261015, 10, Incomplete),
			},
			"final, 81.25 good final=true, 2023/7, 2024/8, 2025/9",
		},
		"the stage is not over": {[]Scorecard{testedOn(20231015, 7, 75_00)}, "provisional, 75 pass final=false, 2023/7"},
		"no total yet":          {[]Scorecard{withoutTotal(20231015, 7, Incomplete)}, "none"},
		"only the last grade": {
			[]Scorecard{testedOn(20251015, 9, 98_75)},
			"final_years_missing, 98.75 excellent final=true, 2023/7 missing, 2024/8 missing, 2025/9",
		},
		"a year in between is missing": {
			[]Scorecard{testedOn(20231015, 7, 60_01), testedOn(20251015, 9, 70_00)},
			"final_years_missing, 65.01 pass final=true, 2023/7, 2024/8 missing, 2025/9",
		},
		"a skipped grade is not missing": {
			[]Scorecard{testedOn(20231015, 7, 60_00), testedOn(20241015, 9, 70_00)}, "final, 65 pass final=true, 2023/7, 2024/9",
		},
		"a year off school is not missing": {
			[]Scorecard{testedOn(20221015, 7, 60_00), testedOn(20241015, 8, 70_00)}, "provisional, 65 pass final=false, 2022/7, 2024/8",
		},
		"a repeated grade counts twice": {
			[]Scorecard{testedOn(20221015, 7, 60_00), testedOn(20231015, 8, 50_00), testedOn(20241015, 9, 40_00), testedOn(20251015, 9, 80_00)},
			"final, 65 pass final=true, 2022/7, 2023/8, 2024/9, 2025/9",
		},
		"an exempt year is neither counted nor missing": {
			[]Scorecard{testedOn(20231015, 7, 60_00), withoutTotal(20241015, 8, Exempted), testedOn(20251015, 9, 70_00)},
			"final, 65 pass final=true, 2023/7, 2024/8 exempt, 2025/9",
		},
		"the last grade is deferred": {
			[]Scorecard{testedOn(20231015, 7, 60_00), testedOn(20241015, 8, 70_00), withoutTotal(20251015, 9, Postponed)},
			"provisional, 65 pass final=false, 2023/7, 2024/8, 2025/9 deferred",
		},
		"exempt throughout a new stage": {
			[]Scorecard{testedOn(20221015, 6, 60_00), withoutTotal(20231015, 7, Exempted), withoutTotal(20241015, 9, Exempted)},
			"exempt, 2023/7 exempt, 2024/9 exempt",
		},
	} {
		slices.Reverse(c.oldestFirst)
		assert.Equal(t, c.want, describeStage(DefaultStandard().LatestStage(c.oldestFirst)), name)
	}
}

func TestOnlyAFinalScoreFromHighSchoolUpWithholdsTheDiploma(t *testing.T) {
	marks := func(history ...Scorecard) [2]bool {
		record := DefaultStandard().LatestStage(history)
		return [2]bool{record.BelowMinimum(), record.WithholdsDiploma()}
	}
	assert.Equal(t, [2]bool{true, true}, marks(testedOn(20251015, 12, 49_99)))
	assert.Equal(t, [2]bool{true, true}, marks(testedOn(20251015, 16, 0)))
	assert.Equal(t, [2]bool{false, false}, marks(testedOn(20251015, 12, 50_00)))
	assert.Equal(t, [2]bool{true, false}, marks(testedOn(20251015, 11, 49_99)))
	assert.Equal(t, [2]bool{true, false}, marks(testedOn(20251015, 9, 49_99)))
	assert.Equal(t, [2]bool{true, false}, marks(withoutTotal(20261015, 12, Exempted), testedOn(20251015, 12, 49_99)))
}

func TestAHiddenYearKeepsOnlyWhatItGivesTheScore(t *testing.T) {
	record := DefaultStandard().LatestStage([]Scorecard{
		testedOn(20251015, 16, 90_00), withoutTotal(20241015, 15, Postponed), withoutTotal(20231015, 14, Exempted), testedOn(20221015, 13, 30_00),
	})
	record.Hide(func(card *Scorecard) bool { return card.Grade == 16 })
	require.Equal(t, []StageYear{
		{AcademicYear: 2022, Grade: 13, Status: YearCounted, Hidden: true},
		{AcademicYear: 2023, Grade: 14, Status: YearExempt, Hidden: true},
		{AcademicYear: 2024, Grade: 15, Status: YearMissing, Hidden: true},
	}, record.Years[:3])
	assert.Equal(t, []Hundredths{90_00, 60_00}, []Hundredths{record.Years[3].Total(), record.Graduation.Score})
}
