package cli_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/app/cli"
	"github.com/fitledger/fitledger/internal/testing/sampletest"
)

func runScore(t *testing.T, args ...string) (results []byte, problems string, exit int) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	exit = cli.Run(t.Context(), append([]string{"score"}, args...), cli.Environment{Stdout: &stdout, Stderr: &stderr, Getenv: os.Getenv})
	return stdout.Bytes(), stderr.String(), exit
}

func TestScoreMessyCases(t *testing.T) {
	for _, c := range sampletest.Cases(t) {
		t.Run(c.Name, func(t *testing.T) {
			results, problems, exit := runScore(t, append(c.Args, c.Path)...)
			assert.Equal(t, c.Outcome == sampletest.Same, exit == 0, problems)
			// That file has only six run times in a column, too few to rule out decimal minutes, so it gets a warning.
			assert.Equal(t, filepath.Base(c.Path) == "time-dotted.xlsx", strings.Contains(problems, "warning"), problems)
			for _, word := range c.MessageWords {
				assert.Contains(t, problems, word)
			}
			if c.Outcome == sampletest.Refused {
				assert.Empty(t, results)
			} else {
				sampletest.Expected(t).Check(t, results)
			}
		})
	}
}

func TestFieldSamples(t *testing.T) {
	for _, c := range sampletest.FieldCases(t) {
		t.Run(c.File, func(t *testing.T) {
			results, problems, exit := runScore(t, append(c.Args, c.Path(t))...)
			if c.Exit != nil {
				assert.Equal(t, *c.Exit == 0, exit == 0, problems)
			}
			for _, words := range c.MessageHas {
				assert.Contains(t, problems, words)
			}
			for _, words := range c.MessageLacks {
				assert.NotContains(t, problems, words)
			}
			c.Check(t, results)
		})
	}
}

func TestScoreRealSamples(t *testing.T) {
	for _, sample := range sampletest.Real(t) {
		results, problems, exit := runScore(t, sample.Path)
		assert.Empty(t, problems)
		assert.Zero(t, exit)
		sample.Answer.Check(t, results)
	}
}

func TestScoreWritesRejectedRowsThatCanBeScoredAgain(t *testing.T) {
	rejects := filepath.Join(t.TempDir(), "rejects.xlsx")
	_, _, exit := runScore(t, sampletest.Path(t, "clean.csv"), "--errors", rejects)
	require.Zero(t, exit)
	require.NoFileExists(t, rejects)

	_, problems, _ := runScore(t, sampletest.Path(t, "bad-rows.xlsx"), "--errors", rejects)
	assert.Contains(t, problems, "rejected 5 of 17 rows")
	_, problems, _ = runScore(t, rejects)
	assert.Contains(t, problems, "rejected 5 of 5 rows")
	assert.Contains(t, problems, `value "八秒多"`)
}

func TestScoreRefusesBadFlags(t *testing.T) {
	for flag, want := range map[string]string{
		"--grade=17": "from 1 to 16", "--sex=x": "M or F", "--run-time=minutes": "seconds or mmss", "--encoding=morse": "unknown encoding", "--sheet=x": "no sheet named",
	} {
		results, problems, exit := runScore(t, sampletest.Path(t, "clean.xlsx"), flag)
		assert.Empty(t, results)
		assert.Contains(t, problems, want)
		assert.Equal(t, 1, exit)
	}
}
