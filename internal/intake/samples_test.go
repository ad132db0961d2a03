package intake_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/export"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/intake"
	"github.com/fitledger/fitledger/internal/sampletest"
)

func score(t *testing.T, path string, opts intake.Options) (results []byte, problems string) {
	t.Helper()
	std := fitness.DefaultStandard()
	file, err := intake.Open(t.Context(), path, std, opts)
	require.NoError(t, err)
	defer file.Close()
	for _, p := range file.Problems {
		problems += p.String() + "\n"
	}
	var out bytes.Buffer
	w, err := export.NewScores(&out, std)
	require.NoError(t, err)
	for row, err := range file.Rows() {
		require.NoError(t, err)
		for _, p := range row.Problems {
			problems += p.String() + "\n"
		}
		if row.Rejected() {
			continue
		}
		var card fitness.Scorecard
		_, err = card.Merge(row.Enrolment, std, false)
		require.NoError(t, err)
		std.Score(&card)
		require.NoError(t, w.Write(&card, ""))
	}
	require.NoError(t, w.Close())
	return out.Bytes(), problems
}

func TestMessyCases(t *testing.T) {
	for _, c := range sampletest.Cases(t) {
		t.Run(c.Name, func(t *testing.T) {
			opts := intake.Options{RunTime: intake.RunTime(c.Options["run-time"]), Columns: strings.FieldsFunc(c.Options["columns"], func(r rune) bool { return r == ',' })}
			opts.Encoding = c.Options["encoding"]
			opts.Grade, _ = intake.ParseGrade(c.Options["grade"])
			results, problems := score(t, c.Path, opts)
			t.Log(problems)
			for _, word := range c.Holds {
				assert.Contains(t, problems, word)
			}
			if c.Outcome == sampletest.Refused {
				assert.Empty(t, sampletest.Lines(t, results))
			} else {
				sampletest.Expected(t).Check(t, results)
			}
			if c.Outcome == sampletest.Same {
				assert.Empty(t, problems)
			}
		})
	}
}

func TestRealSamples(t *testing.T) {
	for _, sample := range sampletest.Real(t) {
		results, problems := score(t, sample.Path, intake.Options{})
		assert.Empty(t, problems)
		sample.Answer.Check(t, results)
	}
}
