package intake

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fitledger/fitledger/internal/fitness"
)

func TestAShiftedLineIsRejectedOrWarnedAbout(t *testing.T) {
	const (
		header = "学号|体重|坐位体前屈|引体向上\n"
		first  = "A1 8M weight=50 sit_and_reach=8"
		second = "A2 8M weight=51 sit_and_reach=9"
	)
	for name, c := range map[string]struct {
		columns, text string
		want          []string
	}{
		"into a blank last column": {"", header + "A1|50|8|\nA3|55|5|12|", []string{first, "row 3 !LINE_TOO_LONG"}},
		"in most lines":            {"", header + "A1|50|8|\nA3|55|5|12|\nA4|56|5|12|", []string{first, "row 3 !LINE_TOO_LONG", "row 4 !LINE_TOO_LONG"}},
		"in every line":            {"", header + "A3|55|5|12|", []string{"A3 8M weight=55 sit_and_reach=5 pull_ups=12 ~UNEVEN_LINES"}},
		"among trailing commas":    {"", header + "A1|50|8||\nA3|55|5|12||", []string{first + " ~UNEVEN_LINES", "row 3 !LINE_TOO_LONG"}},
		"under a longer header":    {"", "学号|体重|坐位体前屈|引体向上|\nA1|50|8|\nA2|51|9|\nA3|55|5|12|", []string{first, second, "row 4 !LINE_TOO_LONG"}},
		"with no header":           {"学号,体重,坐位体前屈,引体向上", "A1|50|8|\nA3|55|5|12|", []string{first, "row 2 !LINE_TOO_LONG"}},
		"pushing a remark out":     {"", "学号|体重|坐位体前屈|备注\nA1|50|8|\nA3|55|5|12|转入", []string{"~UNTITLED_COLUMN", first, "row 3 !LINE_TOO_LONG"}},
		"saved again by Excel": {"", "学号|体重|坐位体前屈|引体向上|\nA1|50|8||\nA2|51|9||\nA3|55|5|12|免测", []string{
			"~UNTITLED_COLUMN", first, second, "row 4 !LINE_TOO_LONG",
		}},
		"to the left":        {"", header + "A1|50|8|\nA3|55|12", []string{first, "row 3 !LINE_TOO_SHORT"}},
		"blanks left out":    {"", header + "A1|50|8\nA2|51|9\nA3|55|5|12", []string{first + " ~UNEVEN_LINES", second, "A3 8M weight=55 sit_and_reach=5 pull_ups=12"}},
		"a line of a roster": {"", header + "A1|50|8|\nA3", []string{first, "A3 8M"}},
		"padding everywhere": {"", "学号|体重|坐位体前屈||\nA1|50|8||\nA2|51|9||", []string{first, second}},
	} {
		opts := Options{Grade: 8, Sex: fitness.Male}
		if c.columns != "" {
			opts.Columns = strings.Split(c.columns, ",")
		}
		assert.Equal(t, c.want, readText(t, c.text, opts).summaryLines(), name)
	}
}
