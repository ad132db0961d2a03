package demo_test

import (
	"context"
	"encoding/csv"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/app/demo"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestTheDemoShowsAWholeYear(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	sample, err := demo.Load(t.Context(), s.App)
	require.NoError(t, err)
	require.EqualValues(t, 4, sample.Campaign)
	checkStates(t, s)

	campaigns := s.MustRun(t, "campaign", "list")
	assert.Contains(t, campaigns, "promoted from 3")
	assert.Contains(t, campaigns, "spot check of 4")

	excuses := s.MustRun(t, "follow-up", "excuses", "--campaign", "4", "--school", "DEMO-1")
	assert.Regexp(t, `exempt .* Heart condition +MC-\S+ +School doctor`, excuses)
	assert.Regexp(t, `exempt .* Asthma +\(missing\)`, excuses)
	assert.Regexp(t, `deferred .* Influenza`, excuses)
	assert.Contains(t, s.MustRun(t, "scorecard", "leavers", "--campaign", "4", "--school", "DEMO-1"), "8B")

	totals := readCSV(t, s, "report", "--campaign", "4", "--item", "total", "--format", "csv")[0]
	assert.Less(t, totals["pass_rate_before_retakes"], totals["pass_rate"])
	assert.Equal(t, "216", readCSV(t, s, "report", "--campaign", "4", "--school", "DEMO-3", "--item", "acuity_left", "--format", "csv")[0]["count"])

	findings := map[string]bool{}
	numbers := map[string]bool{}
	for _, row := range readCSV(t, s, "check", "--campaign", "4", "--format", "csv") {
		findings[strings.Join([]string{row["school"], row["rule"], row["class"], row["item"]}, " ")], numbers[row["finding"]] = true, true
	}
	for _, planted := range []string{
		"DEMO-1 IMPLAUSIBLE_VALUE 7C sprint_50m", "DEMO-1 SHORTER_THAN_LAST_YEAR 8C height",
		"DEMO-4 IDENTICAL_VALUES 7B vital_capacity", "DEMO-4 COPIED_FROM_LAST_YEAR 9C standing_long_jump",
	} {
		assert.Contains(t, findings, planted)
	}
	assert.LessOrEqual(t, len(numbers), 8, "the other students have few findings: %v", findings)

	compared := map[string]string{}
	for _, row := range readCSV(t, s, "report", "compare", "--campaign", "5", "--item", "height", "--format", "csv") {
		compared[row["school"]] = row["count"]
	}
	assert.Equal(t, map[string]string{"DEMO-2": "12", "DEMO-3": "12", "DEMO-4": "12", "DEMO-6": "12"}, compared)

	graduates := map[string]int{}
	for _, row := range readCSV(t, s, "export", "--campaign", "4", "--graduation", "--school", "DEMO-1", "--final-grades") {
		graduates[row["status"]]++
	}
	assert.Greater(t, graduates["final"], 60)
	assert.Positive(t, graduates["exempt"])

	t.Run("a second start keeps what users have changed", func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "heights.csv")
		require.NoError(t, os.WriteFile(file, []byte("national_no,height\nDEMO112001,171.3\n"), 0o600))
		s.MustRun(t, "import", file, "--campaign", "4", "--school", "DEMO-1")
		s.MustRun(t, "submission", "return", "--campaign", "4", "--school", "DEMO-2", "--reason", "look again")
		s.MustRun(t, "campaign", "lock", "--campaign", "2")
		read := func() string {
			return s.MustRun(t, "export", "--campaign", "4") + s.MustRun(t, "campaign", "list") + s.MustRun(t, "job", "list") +
				s.MustRun(t, "submission", "history", "--campaign", "4", "--school", "DEMO-2")
		}
		before := read()
		_, err := demo.Load(t.Context(), s.App)
		require.NoError(t, err)
		assert.Equal(t, before, read())
	})
}

func TestAnInterruptedLoadIsResumed(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	for _, reached := range []func() bool{
		func() bool { _, err := s.Catalog.Campaign(t.Context(), 4); return err == nil },
		func() bool {
			all, _ := s.Catalog.Submissions(t.Context(), 4, 4) // an error counts as not yet
			return all[4].State == fitness.SubmissionReturned
		},
	} {
		ctx, interrupt := context.WithCancel(t.Context())
		ended := make(chan error, 1)
		go func() { _, err := demo.Load(ctx, s.App); ended <- err }()
		assert.Eventually(t, reached, 2*time.Minute, 2*time.Millisecond)
		interrupt()
		t.Log("the load ended with:", <-ended)
	}
	_, err := demo.Load(t.Context(), s.App)
	require.NoError(t, err)
	require.Eventually(t, func() bool { // the last import may have been queued just before the interruption
		return !regexp.MustCompile(`queued|running`).MatchString(s.MustRun(t, "job", "list"))
	}, time.Minute, 20*time.Millisecond)
	checkStates(t, s)
	assert.Len(t, strings.Split(s.MustRun(t, "campaign", "list"), "\n"), 1+5)
	assert.Len(t, strings.Split(s.MustRun(t, "transfer", "list"), "\n"), 1+1)
}

// checkStates checks each school's state, the number of its submission, and how many students it has.
func checkStates(t *testing.T, s *apptest.Server) {
	t.Helper()
	board := regexp.MustCompile(` +`).ReplaceAllString(s.MustRun(t, "submission", "list", "--campaign", "4", "--no-findings"), " ")
	for _, row := range []string{
		"DEMO-1 in progress 0 216", "DEMO-2 approved 1 432", "DEMO-3 submitted 1 216",
		"DEMO-4 returned 1 216", "DEMO-5 not started 0 360", "DEMO-6 approved 1 216",
	} {
		assert.Regexp(t, row+` .*-12-15`, board)
	}
}

// readCSV runs a command, and returns its rows by column name.
func readCSV(t *testing.T, s *apptest.Server, args ...string) (rows []map[string]string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(s.MustRun(t, args...), "\ufeff"))).ReadAll()
	require.NoError(t, err)
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, column := range records[0] {
			row[column] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}
