package cli_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestASchoolManagesItsLinksWithCommands(t *testing.T) {
	t.Parallel()
	cfg := apptest.Config(t, testenv.SQLite)
	cfg.PublicURL = "https://fit.example/"
	s := apptest.Start(t, cfg)
	campaign, rows := s.Campaign(t, "2025-10-15"), apptest.Boys(3)
	rows[2].Class = ""
	s.Import(t, campaign, s.School(t, "NORTH", "East"), rows...)
	link := s.MustRun(t, "token", "create", "--role", "school-admin", "--school", "NORTH", "--link")
	require.Regexp(t, `^https://fit\.example/#token=flt_\w+$`, link)
	run := func(wantExit int, args ...string) string {
		t.Helper()
		stdout, stderr, exit := s.Command(t, "（"+link+"）。", append(append([]string{"token"}, args...), "--campaign", fmt.Sprint(campaign), "--school", "NORTH", "--grade", "8")...)
		require.Equal(t, wantExit, exit, stderr)
		return stdout + stderr
	}
	require.Regexp(t, `^[^\n]*link\r?\n`+rows[2].NationalNo+`[^\n]*https://fit\.example/#token=\w+\r?\n$`, run(0, "create-class", "--class", ""))
	run(0, "create-class", "--class", "1")
	require.Contains(t, run(0, "create-class", "--class", "1", "--revoke-existing"), "revoked 2 earlier links")
	require.Contains(t, run(0, "list", "--class", ""), rows[2].Name)
	require.Contains(t, run(1, "revoke", "--class", "1"), "would revoke 2 links of 2 students")
	require.Contains(t, run(0, "revoke", "--class", "1", "--yes"), "revoked 2 links of 2 students")

	stdout, stderr, exit := s.Command(t, cfg.AdminToken, "token", "create", "--role", "analyst", "--region", "Eats")
	require.Zero(t, exit)
	require.Contains(t, stdout, "flt_")
	require.Contains(t, stderr, `warning: there is no region "Eats"`)
	stdout, stderr, exit = s.Command(t, cfg.AdminToken, "token", "create", "--role", "officer", "--region", "Eats")
	require.NotZero(t, exit)
	require.Empty(t, stdout)
	require.Contains(t, stderr, `there is no region "Eats"`)
}
