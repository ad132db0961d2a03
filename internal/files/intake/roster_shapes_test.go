package intake

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fitledger/fitledger/internal/files/roster"
	"github.com/fitledger/fitledger/internal/fitness"
)

type oneRoster struct{ *roster.Roster }

func (r oneRoster) Match(_ *Row, q roster.Query) roster.Result { return r.Roster.Match(q) }

func TestShapesWithARoster(t *testing.T) {
	school := oneRoster{roster.New(0, []roster.Student{
		{ID: 1, NationalNo: "G1", Name: "王", Grade: 7, Class: "1班", Sex: fitness.Male},
		{ID: 2, NationalNo: "G2", Name: "王", Grade: 8, Class: "1班", Sex: fitness.Male},
		{ID: 3, NationalNo: "G3", Name: "王", Grade: 8, Class: "1班", Sex: fitness.Female},
		{ID: 4, NationalNo: "G4", Name: "李", Grade: 8, Class: "1班", Sex: fitness.Male},
	})}
	const header = "年级|班级|姓名|性别|身高\n"
	for name, c := range map[string]struct{ sheets, want []string }{
		"a filter hides a namesake in another grade": {
			[]string{header + "初一|1班|王|男|150|hide\n初二|1班|王|男|160"},
			[]string{"~HIDDEN_ROWS", "G1 7M 1班 height=150", "G2 8M 1班 height=160"},
		},
		"a filter hides a namesake of the other sex": {
			[]string{header + "初二|1班|王|女|150|hide\n初二|1班|王|男|160"},
			[]string{"~HIDDEN_ROWS", "G3 8F 1班 height=150", "G2 8M 1班 height=160"},
		},
		"a filter hides a namesake with the same seat number": {
			[]string{"学号|" + header + "1|初一|1班|王|男|150|hide\n1|初二|1班|王|男|160"},
			[]string{"~SEAT_NUMBERS", "~HIDDEN_ROWS", "G1 7M 1班 height=150", "G2 8M 1班 height=160"},
		},
		"a hidden row of the same student": {
			[]string{header + "初二|1班|王|男|150|hide\n初二|1班|王|男|160"},
			[]string{"~HIDDEN_ROWS_REPLACED", "G2 8M 1班 height=160"},
		},
		"a side roster beside results by name": {
			[]string{"姓名|身高\n李|160", "学籍号|姓名\nG4|李"},
			[]string{"G4 8M 1班 height=160"},
		},
		"a student who is only on the side roster": {
			[]string{"姓名|身高\n李|160", "学籍号|姓名\nG4|李\nG1|王"},
			[]string{"~ONLY_ON_SIDE_ROSTER", "G4 8M 1班 height=160"},
		},
	} {
		parsed := readBytes(t, markedWorkbook(t, c.sheets...), fitness.DefaultStandard(), Options{Roster: school})
		assert.Equal(t, c.want, parsed.summaryLines(), name)
	}
}
