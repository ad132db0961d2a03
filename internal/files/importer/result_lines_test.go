package importer_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestADevicesLinesAreMatchedWithTheRoster(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	f.upload("学籍号,姓名,性别,年级编号,班级\nG1,甲,男,22,1班\nG2,乙,女,22,1班\nG3,丙,男,22,1班\nG4,丙,男,22,1班\n")

	byNumber := f.upload("学籍号,项目,成绩\nG1,耐力跑,4'05\nG2,耐力跑,3'58\nG1,耐力跑,4'10\n")
	assert.Empty(t, byNumber.problems)
	assert.EqualValues(t, 2, byNumber.GetRowsAccepted())
	assert.Equal(t, map[string]string{"G1": "245"}, exportedValues(t, f.Server, f.campaign, "run_1000m"))
	assert.Equal(t, map[string]string{"G2": "238"}, exportedValues(t, f.Server, f.campaign, "run_800m"))

	byName := f.upload("姓名,项目,成绩\n甲,立定跳远,犯规\n丙,立定跳远,170\n乙,立定跳远,160\n丙,立定跳远,190\n甲,立定跳远,180\n")
	assert.Equal(t, map[string]string{"G1": "180", "G2": "160"}, exportedValues(t, f.Server, f.campaign, "standing_long_jump"))
	var problems []string
	for _, p := range byName.problems {
		problems = append(problems, fmt.Sprint(p.GetRow(), " ", p.GetCode()))
	}
	assert.Subset(t, problems, []string{"3 NAME_SHARED", "5 NAME_SHARED"})
}
