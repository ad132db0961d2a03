package cli_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/fitledger/fitledger/internal/app/cli"
	"github.com/fitledger/fitledger/internal/testing/apptest"
)

func TestWorkbooksComeInTheCallersLanguageAndTakeGradesAsTyped(t *testing.T) {
	s := apptest.New(t)
	campaign, school, boys := s.Campaign(t, "2025-10-20"), s.School(t, "N", ""), apptest.Boys(5)
	for i := range 4 {
		boys[i].Grade = 7
	}
	s.Import(t, campaign, school, boys...)
	firstColumn := func(book *excelize.File, err error) []string {
		t.Helper()
		require.NoError(t, err)
		columns, err := book.GetCols(book.GetSheetName(0))
		require.NoError(t, err)
		return columns[0]
	}
	download := func(path, accept string) []string {
		t.Helper()
		req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, fmt.Sprintf("http://%s/v1/campaigns/%d/%s&school_id=%d", s.Server.HTTPAddr(), campaign, path, school.ID), nil)
		require.NoError(t, err)
		req.Header.Set("Authorization", "Bearer "+s.Config.AdminToken)
		req.Header.Set("Accept-Language", accept)
		req.Close = true
		response, err := http.DefaultClient.Do(req)
		require.NoError(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		require.Equal(t, http.StatusOK, response.StatusCode, string(body))
		return firstColumn(excelize.OpenReader(bytes.NewReader(body)))
	}
	for _, grade := range []string{"8", "初二", "八年级", "Grade 8"} {
		assert.Equal(t, []string{"年级编号", "22"}, download("template?grade="+url.QueryEscape(grade), ""), grade)
	}
	for accept, want := range map[string][]string{
		"zh-CN,zh;q=0.9,en;q=0.8": {"年级", "初二"}, "fr, zh;q=0.5, en-GB;q=0.8": {"grade", "8"}, "fr": {"年级编号", "22"}, "*": {"年级编号", "22"}, "é": {"年级编号", "22"},
	} {
		assert.Equal(t, want, download("template?grade=8", accept), accept)
	}
	assert.Equal(t, []string{"grade", "8"}, download("template?grade=8&language=en", "zh"))
	assert.Equal(t, []string{"grade", "8"}, download("export?grade=8&format=EXPORT_FORMAT_XLSX", "en"))
	for _, query := range []string{"language=fr", "grade=soon", "grade=8&grade_name=8"} {
		code, _ := s.REST(t, s.Config.AdminToken, http.MethodGet, fmt.Sprintf("/v1/campaigns/%d/template?%s", campaign, query), "")
		assert.Equal(t, http.StatusBadRequest, code, query)
	}

	path := filepath.Join(t.TempDir(), "blank.xlsx")
	template := func(locale string, args ...string) string {
		t.Helper()
		variables := map[string]string{"FITLEDGER_SERVER": s.Server.GRPCAddr(), "FITLEDGER_TOKEN": s.Config.AdminToken, "LANG": locale}
		args = append([]string{"template", "--campaign", fmt.Sprint(campaign), "--school", "N", "--grade", "Grade 7", "-o", path}, args...)
		require.Zero(t, cli.Run(t.Context(), args, cli.Environment{Stdout: io.Discard, Stderr: t.Output(), Getenv: func(name string) string { return variables[name] }}))
		return firstColumn(excelize.OpenFile(path))[0]
	}
	assert.Equal(t, "年级编号", template("C.UTF-8"))
	assert.Equal(t, "grade", template("zh_CN.UTF-8", "--language", "en"))
	for locale, header := range map[string]string{"en_US.UTF-8": "grade", "zh_CN.UTF-8": "年级"} {
		assert.Equal(t, header, template(locale))
		book, err := excelize.OpenFile(path)
		require.NoError(t, err)
		lists, err := book.GetDataValidations(book.GetSheetName(0))
		require.NoError(t, err)
		require.Len(t, lists, 1)
		assert.False(t, lists[0].ShowErrorMessage, "a grade that is not in the list can be typed")
		require.NoError(t, book.SetSheetCol(book.GetSheetName(0), "A2", &[]any{"初一", "七年级", 7, "Grade 7"}))
		require.NoError(t, book.Save())
		summary := s.MustRun(t, "import", path, "--campaign", fmt.Sprint(campaign), "--school", "N", "--dry-run")
		assert.Contains(t, summary, "4 accepted, 0 rejected")
		assert.NotContains(t, summary, "another grade")
	}
}
