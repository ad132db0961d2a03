package intake

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
)

func allSchools() Options {
	opts := Options{AllSchools: true, Grade: 8, Sex: fitness.Male}
	for i, s := range [][2]string{{"001", "第一中学(东校区)"}, {"S2", "North High"}, {"S3", "实验中学"}, {"S4", "实验中学"}, {"S5", "S5"}, {"S6", "Far High"}} {
		opts.Schools = append(opts.Schools, School{School: fitness.School{ID: fitness.SchoolID(i + 1), Code: s[0], Name: s[1]}, OutOfScope: s[0] == "S6"})
	}
	return opts
}

// schoolLines returns each row's line and school, or its line and problems if it is rejected.
func (parsed parsedFile) schoolLines() (lines []string) {
	for _, row := range parsed.rows {
		outcome := fmt.Sprint("school ", row.School)
		if row.Rejected() {
			outcome = strings.Join(problemCodes(row.Problems), " ")
		}
		lines = append(lines, fmt.Sprintf("%d: %s", row.Line, outcome))
	}
	return lines
}

func TestARowsSchoolIsNeverGuessed(t *testing.T) {
	for cells, want := range map[string]string{
		"001|": "school 1", "|第一中学 （东校区）": "school 1", " ｓ2 |north  high": "school 2", "S4|实验中学": "school 4", "S5|第五中学": "school 5",
		"|": "!MISSING_SCHOOL", "1|": "!UNKNOWN_SCHOOL", "|第一中学": "!UNKNOWN_SCHOOL", "|实验中学": "!AMBIGUOUS_SCHOOL",
		"S2|实验中学": "!SCHOOLS_DISAGREE", "S9|North High": "!SCHOOLS_DISAGREE", "S2|South High": "!SCHOOLS_DISAGREE", "S5|North High": "!SCHOOLS_DISAGREE",
		"S6|": "!UNKNOWN_SCHOOL", "S6|Far High": "!UNKNOWN_SCHOOL", "S6|Near High": "!UNKNOWN_SCHOOL",
	} {
		text, opts := "学籍号|学校代码|学校名称|身高\nG1|"+cells+"|165", allSchools()
		parsed := readText(t, text, opts)
		assert.Equal(t, []string{"2: " + want}, parsed.schoolLines(), cells)
		opts.Schools = parsed.NamedSchools()
		assert.Equal(t, parsed.schoolLines(), readText(t, text, opts).schoolLines(), "%s, with only the named schools", cells)
	}
}

func TestRowsComeSchoolBySchool(t *testing.T) {
	parsed := readText(t, `school|student_no|local_no|height
		S2||1|160
		001||1|161
		S9||1|162
		S2|G7|2|163
		001||1|164
		S3|G7|2|165
		001||2|166`, allSchools())
	assert.Empty(t, parsed.Problems)
	assert.Equal(t, []string{
		"4: !UNKNOWN_SCHOOL", "3: school 1", "6: !DUPLICATE_STUDENT", "8: school 1", "2: school 2", "5: school 2", "7: !DUPLICATE_STUDENT",
	}, parsed.schoolLines())
}

func TestAllSchoolsNeedsASchoolColumn(t *testing.T) {
	for _, text := range []string{"学籍号|身高\nG1|165", "学籍号|来源学校|身高\nG1|S2|165"} {
		assert.Equal(t, []string{"!NO_SCHOOL_COLUMN"}, readText(t, text, allSchools()).summaryLines(), text)
	}
}

func TestTheErrorWorkbookKeepsTheSchoolColumns(t *testing.T) {
	book := workbookOf(t,
		testSheet{name: "one", text: "学校代码|学校名称|学籍号|身高\nS3|实验中学|G1|x\n||G2|x\nS9||G3|165\n001||G4|x", merges: []string{"A2:A3"}},
		testSheet{name: "two", text: "school|student_no|height\nNorth High|G5|x\n001|G6|x"})
	parsed := readBytes(t, book, fitness.DefaultStandard(), allSchools())
	var saved bytes.Buffer
	workbook := parsed.NewErrorWorkbook(&saved)
	for _, row := range parsed.rows {
		require.NoError(t, workbook.Add(row))
	}
	require.NoError(t, workbook.Close())

	again := readBytes(t, saved.Bytes(), fitness.DefaultStandard(), allSchools())
	assert.Len(t, again.Sheets, 1)
	schools := map[string]fitness.SchoolID{}
	for _, row := range again.rows {
		schools[row.NationalNo] = row.School
	}
	assert.Equal(t, map[string]fitness.SchoolID{"G1": 3, "G2": 3, "G3": 0, "G4": 1, "G5": 2, "G6": 1}, schools)
}

func FuzzAllSchools(f *testing.F) {
	f.Add([]byte("school,local_no,height\nS2,1,160\n001,1,161\nS9,1,162\nS2,1,163\n"))
	f.Add([]byte("学校代码,学校名称,学籍号,身高\nS3,实验中学,G1,160\n,实验中学,G2,160\n学籍号,学校,体重\nG3,S6,50\nG4,S5,50\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var previous fitness.SchoolID // allSchools gives out ids in order of code
		for _, row := range readBytes(t, data, fitness.DefaultStandard(), allSchools()).rows {
			require.True(t, row.School != 0 || row.Rejected(), "row %d has no school", row.Line)
			require.GreaterOrEqual(t, row.School, previous, "row %d is out of order", row.Line)
			require.NotEqualValues(t, 6, row.School, "row %d is out of scope", row.Line)
			previous = row.School
		}
	})
}
