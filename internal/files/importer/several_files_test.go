package importer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func (f *mistakeFixture) importFiles(args ...string) (stdout, stderr string, exit int) {
	return f.Command(f.t, f.Config.AdminToken, append([]string{"import", "--campaign", fmt.Sprint(f.campaign), "--school", "S06"}, args...)...)
}

func TestSeveralFilesHaveOneSummary(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	dir := t.TempDir()
	// Every file is named class.csv.
	first, unreadable := writeFile(t, header+boyLines(1, 2)+"G8,Ann,F,8,x,\n"), writeFile(t, "nothing here\n")
	second, clean := writeFile(t, header+boyLines(3, 3)+"G9,Bo,M,8,x,\n"), writeFile(t, header+boyLines(4, 4))
	args := []string{first, unreadable, filepath.Join(dir, "missing.csv"), second, clean, first, "--errors", filepath.Join(dir, "rejected.xlsx"), "--request-id", "r1"}

	stdout, stderr, exit := f.importFiles(args...)
	assert.Equal(t, 1, exit)
	assert.Regexp(t, `^FILE .*\n.* 1 +partial +2 +1 .*\n.* 2 +failed .*\n.*missing.csv +- +failed .*\n.* 3 +partial +1 +1 .*\n.* 4 +complete +1 +0 .*\n`+
		`rows: 4 accepted, 2 rejected\nstudents: 4 new to the campaign\nresults: 8 created`, stdout)
	assert.Contains(t, stderr, second+": row 3, column E")
	assert.Contains(t, stderr, "4 of 5 files had errors")
	assert.Contains(t, stderr, "`fitledger job revert 1 3 4`")
	workbooks, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, workbooks, 2)
	assert.Contains(t, fmt.Sprint(readRows(t, filepath.Join(dir, "rejected-class.xlsx"))), "Ann")
	assert.Contains(t, fmt.Sprint(readRows(t, filepath.Join(dir, "rejected-class-3.xlsx"))), "G9")

	repeated, _, _ := f.importFiles(args...)
	assert.Equal(t, stdout, repeated, "the same request id returns the same jobs")

	_, _, exit = f.Command(t, f.Config.AdminToken, "job", "revert", "1", "3", "44")
	assert.Equal(t, 1, exit)
	assert.Len(t, f.heights(), 4, "a mistyped id reverts nothing")
	assert.Regexp(t, `^reverted import 4: .*\nreverted import 3: .*\nreverted import 1: `, f.MustRun(t, "job", "revert", "1", "3", "4"))
	assert.Empty(t, f.heights())
}

func TestSixtyFilesGoInInOrder(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	var paths []string
	for n := range 60 {
		paths = append(paths, writeFile(t, classFile(1, 8, 120+n)))
	}
	stdout, stderr, exit := f.importFiles(paths[0], paths[1], "--dry-run")
	require.Zero(t, exit, stderr)
	assert.Contains(t, stdout, "dry run, nothing was written\nrows: 2 accepted")
	assert.Contains(t, stderr, "not against the files before it")

	stdout, stderr, exit = f.importFiles(paths...)
	require.Zero(t, exit, stderr)
	assert.Equal(t, 60, strings.Count(stdout, " complete "))
	assert.Equal(t, map[string]string{"G1": "179"}, f.heights())

	stdout, _, _ = f.importFiles(paths[0], paths[1], "--detach")
	assert.Equal(t, "63\n64\n", stdout)
}

func TestARefusalOfEveryFileIsReportedOnce(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	f.campaign++
	stdout, stderr, exit := f.importFiles(writeFile(t, header), writeFile(t, header), writeFile(t, header))
	assert.Equal(t, 1, exit)
	assert.Equal(t, 2, strings.Count(stdout, "not sent"))
	assert.Contains(t, stderr, "did not send the last 2 of 3 files")
}
