package cli_test

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/testing/apptest"
)

func TestTeacherTokenWorksUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	s.School(t, "NORTH", "East")
	token := s.MustRun(t, "token", "create", "--role", "teacher", "--school", "north", "--name", "Ms Li")
	status, me := s.REST(t, token, "GET", "/v1/me", "")
	require.Equal(t, http.StatusOK, status)
	for _, want := range []string{`"ROLE_TEACHER"`, `"NORTH"`, `"Ms Li (token 1)"`} {
		require.Contains(t, me, want)
	}

	s.MustRun(t, "token", "create", "--role", "analyst")
	s.MustRun(t, "token", "revoke", "--id", "1")
	_, me = s.REST(t, token, "GET", "/v1/me", "")
	require.Contains(t, me, "TOKEN_REVOKED")
	require.Regexp(t, `^ID .*\n1 +teacher +school 1 +revoked +\S+ +Ms Li$`, s.MustRun(t, "token", "list", "--role", "teacher"))

	for want, args := range map[string][]string{
		"--role must be":          {"--role", "head"},
		"required for a teacher":  {"--role", "teacher"},
		"no school with the code": {"--role", "teacher", "--school", "WEST"},
		"must be positive":        {"--role", "admin", "--days", "0"},
		"at most five years":      {"--role", "admin", "--days", "65535"},
	} {
		stdout, stderr, exit := s.Command(t, s.Config.AdminToken, append([]string{"token", "create"}, args...)...)
		require.NotZero(t, exit)
		require.Empty(t, stdout)
		require.Contains(t, stderr, want)
	}
}

func TestEachStudentOfAClassGetsTheirOwnToken(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	campaign, rows := s.Campaign(t, "2025-10-15"), apptest.Boys(4)
	rows[3].Class = "2"
	s.Import(t, campaign, s.School(t, "NORTH", ""), rows...)
	args := []string{"token", "create-class", "--campaign", fmt.Sprint(campaign), "--school", "NORTH", "--grade", "8", "--class"}

	lines, err := csv.NewReader(strings.NewReader(s.MustRun(t, append(args, "1")...))).ReadAll()
	require.NoError(t, err)
	require.Len(t, lines, 1+3)
	for i, line := range lines[1:] {
		require.Equal(t, []string{rows[i].NationalNo, rows[i].Name}, line[:2])
		_, me := s.REST(t, line[2], "GET", "/v1/students/me", "")
		require.Contains(t, me, rows[i].NationalNo)
	}

	for class, want := range map[string]string{"3": "no such class", "": "no such class"} {
		_, stderr, exit := s.Command(t, s.Config.AdminToken, append(args, class)...)
		require.NotZero(t, exit)
		require.Contains(t, stderr, want)
	}
}
