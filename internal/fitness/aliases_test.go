package fitness

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTextNamesAStudentOnlyByAWholeNameOrADistinctiveNumber(t *testing.T) {
	const own, other SchoolID = 1, 2
	for _, c := range []struct {
		student Identity
		text    string
		school  SchoolID
		want    bool
	}{
		{Identity{NationalNo: "D"}, "good.csv", own, false},
		{Identity{NationalNo: "D"}, "class d.csv", own, false},
		{Identity{LocalNo: "2025"}, "autumn 2025.xlsx", own, false},
		{Identity{NationalNo: "G7"}, "g7 retake.csv", own, true},
		{Identity{NationalNo: "G7"}, "g7 retake.csv", other, false},
		{Identity{NationalNo: "G7"}, "g71 retake.csv", own, false},
		{Identity{NationalNo: "G00017"}, "补测ｇ00017.csv", other, true},
		{Identity{LocalNo: "20250117"}, "20250117.csv", own, true},
		{Identity{LocalNo: "20250117"}, "20250117.csv", other, false},
		{Identity{Name: "Li"}, "class list.csv", own, false},
		{Identity{Name: "Ann Lee"}, "ann_lee-retake.csv", other, true},
		{Identity{Name: "Ann Lee"}, "Joann Leeds.csv", own, false},
		{Identity{Name: "张 三"}, "初一张三补测.xlsx", own, true},
		{Identity{Name: "张三"}, "张四.xlsx", own, false},
		{Identity{Name: "--"}, "a--b.csv", own, false},
	} {
		assert.Equal(t, c.want, Aliases{{own, c.student}}.NamedIn(c.text, c.school), "%+v", c)
	}
}
