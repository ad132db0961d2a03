package intake

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fitledger/fitledger/internal/fitness"
)

func readVision(t *testing.T, data []byte) string {
	t.Helper()
	lines := readBytes(t, data, fitness.VisionStandard(), Options{Grade: 8, Sex: fitness.Male}).summaryLines()
	return strings.Replace(strings.Join(lines, " "), "G1 8M", "G1", 1)
}

func TestVisionHeaders(t *testing.T) {
	const row = "\nG1|4.8|-1.25|-0.5|95|4.9|0.75|0|160"
	const want = "G1 acuity_left=4.8 sphere_left=-1.25 cylinder_left=-0.5 axis_left=95 acuity_right=4.9 sphere_right=0.75 cylinder_right=0 axis_right=160"
	for _, header := range []string{
		"学籍号|左眼裸眼视力|左眼屈光球镜S|左眼屈光柱镜C|左屈光轴位A|右眼裸眼视力|右眼屈光球镜S|右眼屈光柱镜C|右屈光轴位A",
		"学籍号|左眼视力|左眼球镜(D)|左眼屈光柱镜ｃ|左眼屈光轴位A|视力（右）|球镜(右眼)|右眼柱鏡|右眼轴向(A)",
		"学籍号|*左眼裸眼视力(3.0-5.3，低于3.0填0)|左眼球镜(近视请填写负数)|左柱镜|左轴位(°)|裸眼视力 右|右S|右C|右A",
		"student_no|acuity_left|Left sphere|CYL L|axis_left|Right eye vision|OD SPH|Right cylinder (D)|Axis (right)",
		"学籍号|左眼||||右眼|||\n|裸眼视力|球镜|柱镜|轴位|裸眼视力|球镜|柱镜|轴位",
		"|左眼||||右眼|||\n学籍号|视力|S|C|A|视力|S|C|A",
		"学籍号|视力|||||||\n|左眼||||右眼|||\n|裸眼|球镜|柱镜|轴位|裸眼|球镜|柱镜|轴位",
	} {
		assert.Equal(t, want, readVision(t, csvOf(t, header+row)), header)
	}
	merged := testSheet{
		name: "1", text: "学籍号|裸眼视力||串镜||屈光不正||球镜|\n|左|右|左|右|左|右|左|右\nG1|4.8|4.9|1|-1|3|3|-1|2",
		merges: []string{"A1:A2", "B1:C1", "D1:E1", "F1:G1", "H1:I1"},
	}
	assert.Equal(t, strings.Repeat("~UNKNOWN_COLUMN ", 4)+"G1 acuity_left=4.8 acuity_right=4.9 sphere_left=-1 sphere_right=2", readVision(t, workbookOf(t, merged)))
}

func TestOtherEyeColumnsAreNotRead(t *testing.T) {
	for _, header := range []string{
		"左眼串镜", "右眼屈光不正", "左眼屈光", "左眼戴镜视力", "左眼视力(矫正)", "左眼视力(戴镜或矫正之后)", "左眼近视力", "左眼等效球镜", "左眼轴", "双眼视力", "左右眼视力", "视力",
		"左眼视力(去年)", "左眼", "串镜\n||左眼", "矫正\n||左眼视力", "戴镜视力\n||左", "左眼\n||屈光不正", "左眼\n||串镜", "屈光不正\n||左眼",
	} {
		assert.Equal(t, "~UNKNOWN_COLUMN G1 height=160", readVision(t, csvOf(t, "学籍号|身高|"+header+"\nG1|160|3")), header)
	}
}

func TestVisionValues(t *testing.T) {
	for _, c := range [][3]string{
		{"acuity_left", "0", "0"},
		{"acuity_left", "<3.0", "0"},
		{"acuity_left", "＜３", "0"},
		{"acuity_left", "低于3.0", "0"},
		{"acuity_left", "3.0以下", "0"},
		{"acuity_left", "5.0", "5"},
		{"acuity_left", "1.0", "!NOT_FIVE_POINT_ACUITY"},
		{"acuity_left", "0.8", "!NOT_FIVE_POINT_ACUITY"},
		{"acuity_left", "48", "!NOT_FIVE_POINT_ACUITY"},
		{"acuity_left", "<4.0", "!NOT_A_NUMBER"},
		{"acuity_left", "4.8/5.0", "!NOT_A_NUMBER"},
		{"sphere_left", "+1.25", "1.25"},
		{"sphere_left", "-0.50", "-0.5"},
		{"sphere_left", "－０.５０", "-0.5"},
		{"sphere_left", "−2.75", "-2.75"},
		{"sphere_left", "＋1.00D", "1"},
		{"sphere_left", "0.00", "0"},
		{"sphere_left", "-125", "!VALUE_OUT_OF_RANGE"},
		{"sphere_left", "25度", "!NOT_A_NUMBER"},
		{"sphere_left", "<3.0", "!NOT_A_NUMBER"},
		{"sphere_left", "±0.25", "!NOT_A_NUMBER"},
		{"axis_left", "0", "0"},
		{"axis_left", "95°", "95"},
		{"axis_left", "180度", "180"},
		{"axis_left", "90.5", "!NOT_WHOLE"},
		{"axis_left", "181", "!VALUE_OUT_OF_RANGE"},
	} {
		want := "G1 " + c[0] + "=" + c[2]
		if c[2][0] == '!' {
			want = "row 2 " + c[2]
		}
		assert.Equal(t, want, readVision(t, csvOf(t, "学籍号|"+c[0]+"\nG1|"+c[1])), c[1])
	}
}
