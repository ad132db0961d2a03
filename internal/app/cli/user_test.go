package cli_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/fitledger/fitledger/internal/app/demo"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

const userPassword = "a long walk by the river"

func acceptLink(t *testing.T, s *apptest.Server, link, password string) (int, string) {
	t.Helper()
	_, code, _ := strings.Cut(strings.TrimSpace(link), "#invite=")
	return s.REST(t, "", "POST", "/v1/invitations:accept", fmt.Sprintf(`{"code": %q, "password": %q}`, code, password))
}

// sessionOf signs in, and returns the session's token.
func sessionOf(t *testing.T, s *apptest.Server, login, password string) string {
	t.Helper()
	status, body := s.REST(t, "", "POST", "/v1/sessions", fmt.Sprintf(`{"login": %q, "password": %q}`, login, password))
	require.Equal(t, http.StatusOK, status, body)
	var session struct {
		Token string `json:"token"`
	}
	require.NoError(t, json.Unmarshal([]byte(body), &session))
	return session.Token
}

func joinByLink(t *testing.T, s *apptest.Server, link, login, password string) string {
	t.Helper()
	status, body := acceptLink(t, s, link, password)
	require.Equal(t, http.StatusOK, status, body)
	return sessionOf(t, s, login, password)
}

func runAsUser(t *testing.T, s *apptest.Server, token string, args ...string) string {
	t.Helper()
	stdout, stderr, exit := s.Command(t, token, args...)
	require.Zero(t, exit, stderr)
	return stdout
}

func TestEachLevelManagesTheOneBelow(t *testing.T) {
	t.Parallel()
	cfg := apptest.Config(t, testenv.SQLite)
	cfg.PublicURL = "https://fitness.example.org"
	s := apptest.Start(t, cfg)
	s.School(t, "S1", "North")
	link := s.MustRun(t, "user", "invite", "--login", "Zhao", "--role", "officer", "--region", "north")
	require.Regexp(t, `^https://fitness\.example\.org/#invite=\w+$`, link)
	officer := joinByLink(t, s, link, "ZHAO", userPassword)
	head := joinByLink(t, s, runAsUser(t, s, officer, "user", "invite", "--login", "head", "--role", "school-admin", "--school", "S1"), "head", userPassword)
	teacher := joinByLink(t, s, runAsUser(t, s, head, "user", "invite", "--login", "li", "--role", "teacher", "--class", "7:1班"), "li", userPassword)
	runAsUser(t, s, teacher, "user", "rename", "--name", "Ms Li")
	assert.Regexp(t, `li +Ms Li +active +3 +teacher +school S1, classes 7:1班`, runAsUser(t, s, head, "user", "list", "--search", "ms"))
	assert.Regexp(t, `li \(li\) +update +user 3 .* Ms Li`, s.MustRun(t, "audit"))

	signedIn := func(token string) bool {
		status, _ := s.REST(t, token, "GET", "/v1/me", "")
		return status == http.StatusOK
	}
	reset := runAsUser(t, s, head, "user", "reset-password", "--login", "li")
	require.True(t, signedIn(teacher))
	again := joinByLink(t, s, reset, "li", "seven kites over the hill")
	assert.False(t, signedIn(teacher))
	runAsUser(t, s, head, "user", "disable", "--login", "li")
	assert.False(t, signedIn(again))
	runAsUser(t, s, head, "user", "enable", "--login", "li")
	assert.False(t, signedIn(again))
	runAsUser(t, s, head, "user", "delete", "--login", "li", "--yes")
	assert.NotContains(t, s.MustRun(t, "user", "list")+s.MustRun(t, "audit"), "Ms Li")

	// An inviter cannot use a code to guess at the password of someone above.
	link = runAsUser(t, s, head, "user", "invite", "--login", "zhao", "--role", "teacher")
	var body string
	for i := 0; i < 20 && !strings.Contains(body, "SIGN_IN_THROTTLED"); i++ {
		_, body = acceptLink(t, s, link, "not the officer's password")
	}
	assert.Contains(t, body, "SIGN_IN_THROTTLED")
}

func TestALinkLeadsToTheWebAppWithoutAPublicAddress(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	assert.Contains(t, s.MustRun(t, "user", "invite", "--login", "li", "--role", "admin"), "http://"+s.Server.HTTPAddr()+"/#invite=")
	_, stderr, _ := s.Command(t, "", "user", "invite", "--login", "li", "--role", "admin", "--url", "example.org")
	assert.Contains(t, stderr, "--url must start with")
}

func TestPeopleAreInvitedFromASpreadsheet(t *testing.T) {
	t.Parallel()
	s, dir := apptest.New(t), t.TempDir()
	campaign := s.Campaign(t, "2025-10-15")
	s.Import(t, campaign, s.School(t, "S1", "North"), apptest.Boy(1), apptest.Boy(2))
	s.Import(t, campaign, s.School(t, "S2", "North"), apptest.Boy(3))
	head := joinByLink(t, s, s.MustRun(t, "user", "invite", "--login", "head", "--role", "school-admin", "--school", "S1"), "head", userPassword)
	write := func(name, content string) string {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
		return filepath.Join(dir, name)
	}

	staff, err := simplifiedchinese.GBK.NewEncoder().String(`教师名单
序号,姓名,手机号（必填）,角色,学校,年级,任教班级
1,李娜,138 0013 8000,体育老师,,初一,1班、2班
2,=王芳,wang@example.org,School Admin,s1,,
3,李娜,13800138000,教师,,,7:2班;7:1班
4,甲,1.38001E+10,教师,,,
5,乙,b,教师,S2,,
6,丙,c,校长,,,
7,丁,d,教师,,初一,
8,戊,e,系统管理员,,,
9,,,教师,,,
`)
	require.NoError(t, err)
	path := write("staff.csv", staff)
	stdout, stderr, exit := s.Command(t, head, "user", "import", path, "--dry-run")
	assert.NotZero(t, exit)
	assert.Regexp(t, `row 3 +13800138000 +李娜 +teacher +school S1, classes 7:1班.7:2班`, stdout)
	assert.Regexp(t, `(?s)row 5 .*earlier row.*row 6 .*row 7 .*no school.*row 8 .*role.*row 9 .*classes.*row 10 .*more than you hold.*Would invite 2, skipped 1.*problem: 5`, stderr)
	assert.NotContains(t, runAsUser(t, s, head, "user", "invitations"), "李娜")

	stdout, _, _ = s.Command(t, head, "user", "import", path, "--url", "https://example.org")
	rows, err := csv.NewReader(strings.NewReader(stdout)).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 3)
	assert.Equal(t, "'=王芳", rows[2][0])
	_, stderr, _ = s.Command(t, head, "user", "import", path)
	assert.Contains(t, stderr, "Invited 0, skipped 3")
	joinByLink(t, s, rows[1][8], "13800138000", userPassword)

	var book bytes.Buffer
	out := sheet.NewXLSXWriter(&book)
	require.NoError(t, out.WriteHeader("姓名", "学籍号", "家长姓名", "家长手机号"))
	for _, row := range [][]string{{"Student 1", "g000001", "张三"}, {"Student 1", "G000002", "李四"}, {"Student 3", "G000003", "王五"}} {
		require.NoError(t, out.WriteRow(append(lists.Map(row, sheet.TextCell), sheet.NumberCell(13900139000))...))
	}
	require.NoError(t, out.Close())
	links := filepath.Join(dir, "links.xlsx")
	_, stderr, _ = s.Command(t, head, "user", "import", write("guardians.xlsx", book.String()), "-o", links, "--language", "zh")
	assert.Regexp(t, `(?s)row 3 .*another name.*row 4 .*no student.*Invited 1,`, stderr)
	assert.Regexp(t, `13900139000 +张三 +guardian +student 1 Student 1, school S1`, runAsUser(t, s, head, "user", "import", links, "--reissue", "--dry-run"))

	for content, want := range map[string]string{
		"name\nLi\n": "column of logins", "login\n" + strings.Repeat("a\n", 2001): "at most 2000", strings.Repeat("a", 600<<10): "512 KiB",
	} {
		_, stderr, _ = s.Command(t, head, "user", "import", write("bad.csv", content), "--role", "teacher")
		assert.Contains(t, stderr, want)
	}
}

func TestDemoAccountsWorkAfterEachStart(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	school := s.School(t, "S1", "North")
	sample := demo.Sample{School: school, Student: s.Import(t, s.Campaign(t, "2025-10-15"), school, apptest.Boy(1))[0].Student()}
	for range 2 {
		people, err := demo.LoadAccounts(t.Context(), s.Accounts, sample)
		require.NoError(t, err)
		require.Len(t, people, 7)
		for _, person := range people {
			require.NoError(t, person.Err)
			_, me := s.REST(t, sessionOf(t, s, person.Login, person.Password), "GET", "/v1/me", "")
			assert.Contains(t, me, "ROLE_"+strings.ToUpper(strings.ReplaceAll(string(person.Role), "-", "_")))
		}
	}
}
