package cli_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/sampletest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func writeTempFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestScoreByABuiltInName(t *testing.T) {
	path := writeTempFile(t, "eyes.csv", "学籍号,年级,性别,左眼裸眼视力,左眼屈光球镜S\nG1,8,男,<3.0,+1.25\nG2,8,男,0.8,\n")
	results, problems, exit := runScore(t, path, "--standard", "cn-2014-vision")
	assert.Equal(t, []string{"G1 acuity_left 0", "G1 sphere_left 1.25"}, exportColumns(t, string(results), "student_no", "item", "value"))
	assert.Contains(t, problems, "decimal acuity")
	assert.Equal(t, 1, exit)

	_, problems, _ = runScore(t, path, "--standard", "cn-2014-vison")
	assert.Contains(t, problems, "neither a file nor a built-in standard")
}

func TestVisionCampaignFillsTheNationalTemplate(t *testing.T) {
	const birthDate, address, ethnicity = "2011-02-17", "Plum Blossom Lane 88", "ETHNIC-56"
	cfg := apptest.Config(t, testenv.SQLite)
	s := apptest.Start(t, cfg)
	school, campaignID := s.School(t, "N", "North"), s.Campaign(t, "2025-10-20")
	campaign := fmt.Sprint(campaignID)
	s.Import(t, campaignID, school, apptest.Boys(3)...)
	exported := func(columns ...string) []string {
		return exportColumns(t, s.MustRun(t, "export", "--campaign", campaign), columns...)
	}

	before := exported("student_no", "item", "value", "score")
	s.MustRun(t, "campaign", "rescore", "--campaign", campaign, "--standard", "cn-2014-vision")
	assert.Equal(t, before, exported("student_no", "item", "value", "score"))
	eyes := writeTempFile(t, "eyes.csv", "学籍号,左眼裸眼视力,左眼屈光球镜S\nG000001,4.8,+0.25\nG000002,0,+0.5\nG000003,5.0,0\n")
	s.MustRun(t, "import", eyes, "--campaign", campaign, "--school", "N")

	reported := func(item string, columns ...string) []string {
		return exportColumns(t, s.MustRun(t, "report", "--campaign", campaign, "--item", item, "--refresh", "--format", "csv"), columns...)
	}
	assert.Equal(t, []string{"2 1 4.9000 0.1000 0.00 5.00"}, reported("acuity_left", "count", "below_min_count", "mean", "stddev", "min", "max"))
	assert.Equal(t, []string{"3 0 0.2500"}, reported("sphere_left", "count", "below_min_count", "mean"), "a sphere of 0 is a value")

	assert.Contains(t, s.MustRun(t, "submission", "submit", "--campaign", campaign, "--school", "N", "--dry-run"), "acuity_right")

	header := "年级编号,班级编号,班级名称,学籍号,民族代码,姓名,性别,出生日期,家庭住址,身高,体重,肺活量,50米跑,坐位体前屈,立定跳远,引体向上,800米跑,1000米跑,左眼裸眼视力,左眼屈光球镜S\n"
	row := func(n int) string {
		return fmt.Sprintf("22,01,1,G%06d,%s,Student %d,1,%s,%s\n", n, ethnicity, n, birthDate, address)
	}
	encoded, err := simplifiedchinese.GB18030.NewEncoder().String(header + row(2) + row(1))
	require.NoError(t, err)
	teacher := s.Token(t, auth.TokenSpec{Role: scope.Teacher, School: school.ID})
	filled := filepath.Join(t.TempDir(), "filled.xlsx")
	stdout, stderr, exit := s.Command(t, teacher, "export", "--campaign", campaign, "--fill", writeTempFile(t, "template.csv", encoded), "-o", filled)
	require.Zero(t, exit, stderr)
	assert.Empty(t, stdout)
	assert.Contains(t, stderr, "no row in the template: 1\n  G000003 Student 3, grade 8, class 1\n")
	assert.Contains(t, stderr, "filled 2 of 2 rows, with 20 values")

	book, err := excelize.OpenFile(filled)
	require.NoError(t, err)
	defer book.Close()
	rows, err := book.GetRows(book.GetSheetName(0))
	require.NoError(t, err)
	assert.Equal(t, strings.TrimSpace(row(2))+",165,52,3000,8.2,8,221,8,,4'15,0,0.5", strings.Join(rows[1], ","))
	assert.Contains(t, s.MustRun(t, "audit", "--school", "N", "--kind", "reads"), "filled_template")

	require.NoError(t, filepath.WalkDir(cfg.Data, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		assert.False(t, bytes.HasPrefix(content, []byte("PK")), "%s may be a copy of the workbook", path)
		for _, private := range []string{birthDate, address, ethnicity} {
			assert.False(t, bytes.Contains(content, []byte(private)), "%s has %s", path, private)
		}
		return err
	}))

	before = exported("data_id", "value", "version", "class", "name")
	s.MustRun(t, "import", filled, "--campaign", campaign, "--school", "N")
	assert.Equal(t, before, exported("data_id", "value", "version", "class", "name"))

	_, stderr, exit = s.Command(t, teacher, "export", "--campaign", campaign, "--fill", sampletest.Path(t, "legacy.xls"), "-o", filled)
	assert.Zero(t, exit)
	assert.Contains(t, stderr, "only in the template, not filled: 9")
	_, stderr, exit = s.Command(t, cfg.AdminToken, "export", "--campaign", campaign, "--fill", filled, "-o", filled)
	assert.Equal(t, 1, exit)
	assert.Contains(t, stderr, "one school's")
}
