package cli_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
)

// newProvince returns a server whose province has a city and a district within that. Each has a school of 2 boys, as has
// another province. A fifth school, in the district, has sent nothing.
func newProvince(t *testing.T) (s *apptest.Server, campaign string, schools []fitness.School) {
	t.Helper()
	s = apptest.New(t)
	id, boys := s.Campaign(t, "2025-10-10"), apptest.Boys(8)
	boys[5].Readings = []fitness.Reading{{Item: apptest.Item("run_1000m"), Status: fitness.Deferred}}
	s.MustRun(t, "region", "create", "省")
	s.MustRun(t, "region", "create", "市", "--parent", "省")
	s.MustRun(t, "region", "create", "=区", "--parent", "市")
	for i, region := range []string{"省", "市", "=区", "other"} {
		schools = append(schools, s.School(t, fmt.Sprint("S", i+1), region))
		s.Import(t, id, schools[i], boys[2*i:][:2]...)
	}
	s.School(t, "S5", "=区")
	return s, fmt.Sprint(id), schools
}

func TestReportSummary(t *testing.T) {
	s, campaign, _ := newProvince(t)
	summary := func(args string) string {
		return s.MustRun(t, strings.Fields("report summary --refresh --campaign "+campaign+" "+args)...)
	}

	text, hasMark := strings.CutPrefix(summary("--region 市 --language zh-CN --format csv"), "\uFEFF")
	require.True(t, hasMark)
	require.Equal(t, []string{"'=区 2 1 50.00% 80.70 完成率偏低", "市直属 2 0 100.00% 80.70 ", "合计 4 1 75.00% 80.70 完成率偏低"},
		reportColumns(t, text, "区域", "在籍人数", "缓测人数", "完成率", "平均分", "备注")[:3])
	for _, line := range []string{"统计范围：市,", "评分标准：cn-2014@1,", "低于 90% 为偏低"} {
		require.Contains(t, text, line)
	}
	require.NotContains(t, text, "%!")

	text = strings.TrimPrefix(summary("--region 省 --by school --language en --format csv"), "\uFEFF")
	require.Equal(t, []string{"S1 2 100.00% ", "S2 2 100.00% ", "S3 2 100.00% Low completion", "S5 0  No students", "Total 6 100.00% Low completion"},
		reportColumns(t, text, "School", "Enrolled", "Good %", "Remark")[:5])
	require.NotContains(t, text, "%!")

	table := summary("--school S1 --by class --sex M --language en")
	require.Contains(t, table, "Covers: S1 (S1), boys\n")
	require.Regexp(t, `\nGrade 8 · 1 +2 +2 +0 +0 +0 +0 +100.00% .*\nTotal +2 `, table)

	path := filepath.Join(t.TempDir(), "summary.xlsx")
	summary("--school S3 --language zh -o " + path)
	book, err := excelize.OpenFile(path)
	require.NoError(t, err)
	rows, err := book.GetRows("学生体质健康测试汇总表")
	require.NoError(t, errors.Join(err, book.Close()))
	header := slices.IndexFunc(rows, func(row []string) bool { return len(row) > 1 })
	require.Equal(t, []string{"初二", "2", "1", "0", "1", "0", "0", "50.00%"}, rows[header+1][:8])

	for args, problem := range map[string]string{
		"--language fr":   `--language: "fr" is not one of`,
		"--by class":      "needs a single school",
		"--by sex":        "must be subregions, schools, grades or classes",
		"--region nobody": `there is no region "nobody"`,
	} {
		stdout, stderr, exit := s.Command(t, s.Config.AdminToken, strings.Fields("report summary --campaign "+campaign+" "+args)...)
		require.Equal(t, []any{"", 1}, []any{stdout, exit}, args)
		require.Contains(t, stderr, problem)
	}
}

func TestExportOfARegion(t *testing.T) {
	s, campaign, schools := newProvince(t)
	admin := s.Config.AdminToken
	officer := s.Token(t, auth.TokenSpec{Role: scope.Officer, Region: "市", Name: "officer"})
	teacher := s.Token(t, auth.TokenSpec{Role: scope.Teacher, School: schools[2].ID})
	export := func(token, args string) (stdout, stderr string, exit int) {
		return s.Command(t, token, strings.Fields("export --campaign "+campaign+" "+args)...)
	}

	for _, test := range []struct {
		token, args string
		want        []string
	}{
		{admin, "--region 市", []string{"S2", "S3"}},
		{officer, "--region 省", []string{"S2", "S3"}},
		{officer, "--region =区", []string{"S3"}},
		{officer, "--region 市 --school S2", []string{"S2"}},
		{teacher, "--region 省", []string{"S3"}},
	} {
		stdout, stderr, exit := export(test.token, test.args)
		require.Zero(t, exit, stderr)
		require.Equal(t, test.want, slices.Compact(reportColumns(t, stdout, "school")), test.args)
	}
	for _, test := range [][3]string{
		{admin, "--region nowhere", `there is no region "nowhere"`},
		{admin, "--region 市 --school S1", `is not in the region "市"`},
		{officer, "--region other", "outside your scope"},
		{teacher, "--region other", "outside your scope"},
	} {
		stdout, stderr, exit := export(test[0], test[1])
		require.Equal(t, []any{"", 1}, []any{stdout, exit}, test[1])
		require.Contains(t, stderr, test[2])
	}

	// Each school's audit has the exports that included it, and no others.
	for school, want := range map[string]int{"S1": 0, "S2": 3, "S3": 4, "S4": 0} {
		require.Equal(t, want, strings.Count(s.MustRun(t, "audit", "--kind", "reads", "--school", school), " export "), school)
	}
}
