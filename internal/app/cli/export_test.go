package cli_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/sampletest"
)

// exportColumns returns the named columns of each line of a result CSV, joined by spaces.
func exportColumns(t *testing.T, csv string, columns ...string) []string {
	t.Helper()
	var lines []string
	for _, line := range sampletest.Lines(t, []byte(csv)) {
		var cells []string
		for _, column := range columns {
			cells = append(cells, line[column])
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	return lines
}

func TestImportingAnExportedWorkbookGivesTheSameResults(t *testing.T) {
	s := apptest.New(t)
	first, second := s.Campaign(t, "2024-10-20"), fmt.Sprint(s.Campaign(t, "2025-10-20"))
	s.MustRun(t, "import", sampletest.Path(t, "title-rows.xlsx"), "--campaign", fmt.Sprint(first), "--school", "N")
	school, err := s.Catalog.SchoolByCode(t.Context(), "N")
	require.NoError(t, err)
	edgeCase := apptest.Boy(1)
	edgeCase.Identity, edgeCase.Class = fitness.Identity{LocalNo: "007", Name: "=1+1"}, "8-1"
	edgeCase.Readings = []fitness.Reading{
		{Item: apptest.Item("run_1000m"), Status: fitness.Measured, Value: 243_05},
		{Item: apptest.Item("pull_ups"), Status: fitness.Measured},
		{Item: apptest.Item("sprint_50m"), Status: fitness.Absent},
		{Item: apptest.Item("vital_capacity"), Status: fitness.Exempt},
	}
	s.Import(t, first, school, edgeCase)

	path := filepath.Join(t.TempDir(), "scores.xlsx")
	s.MustRun(t, "export", "--campaign", fmt.Sprint(first), "-o", path)
	s.MustRun(t, "import", path, "--campaign", second, "--school", "N")
	columns := strings.Fields("student_no item value score bonus band status school grade class sex national_no local_no name")
	want := exportColumns(t, s.MustRun(t, "export", "--campaign", fmt.Sprint(first)), columns...)
	require.Len(t, want, 12*10+len(edgeCase.Readings))
	assert.Equal(t, want, exportColumns(t, s.MustRun(t, "export", "--campaign", second), columns...))
}

func TestExportAndTemplateApplyFiltersAndScope(t *testing.T) {
	s := apptest.New(t)
	campaign, north, south := s.Campaign(t, "2025-10-20"), s.School(t, "N", ""), s.School(t, "S", "")
	id, boys := fmt.Sprint(campaign), apptest.Boys(5)
	boys[1].Class, boys[2].Grade = "2", 9
	cards := s.Import(t, campaign, north, boys[:4]...)
	s.Import(t, campaign, south, boys[4])
	code, body := s.REST(t, s.Config.AdminToken, http.MethodDelete, fmt.Sprintf("/v1/campaigns/%s/scorecards/%d?revision=1", id, cards[3].Student()), "")
	require.Equal(t, http.StatusOK, code, body)
	admin, teacher := s.Config.AdminToken, s.Token(t, auth.TokenSpec{Role: scope.Teacher, School: south.ID})

	students := func(token string, args ...string) (found []string) {
		stdout, stderr, exit := s.Command(t, token, append([]string{"export", "--campaign", id}, args...)...)
		require.Zero(t, exit, stderr)
		for _, line := range exportColumns(t, stdout, "item", "student_no", "school") {
			if student, ok := strings.CutPrefix(line, "total "); ok {
				found = append(found, student)
			}
		}
		return found
	}
	assert.Equal(t, []string{"G000001 N", "G000002 N", "G000003 N", "G000005 S"}, students(admin))
	assert.Equal(t, []string{"G000003 N"}, students(admin, "--grade", "初三"))
	assert.Equal(t, []string{"G000001 N", "G000003 N"}, students(admin, "--school", "n", "--class", "1"))
	assert.Equal(t, []string{"G000005 S"}, students(teacher))
	for _, route := range []string{"export", "template"} {
		code, _ := s.REST(t, teacher, http.MethodGet, fmt.Sprintf("/v1/campaigns/%s/%s?school_id=%d", id, route, north.ID), "")
		assert.Equal(t, http.StatusForbidden, code, route)
		code, _ = s.REST(t, admin, http.MethodGet, "/v1/campaigns/99/"+route, "")
		assert.Equal(t, http.StatusNotFound, code, route)
	}

	path := filepath.Join(t.TempDir(), "blank.xlsx")
	_, stderr, exit := s.Command(t, teacher, "template", "--campaign", id, "-o", path)
	require.Zero(t, exit, stderr)
	book, err := excelize.OpenFile(path)
	require.NoError(t, err)
	defer book.Close()
	rows, err := book.GetRows("成绩")
	require.NoError(t, err)
	assert.Equal(t, [][]string{{"22", "1", "G000005", "", "Student 5", "1"}}, rows[1:])
}
