package importer_test

import (
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestKeepBestLeavesBetterResultsInPlace(t *testing.T) {
	t.Parallel()
	const titles = "student_no,sex,grade,height,standing_long_jump,sprint_50m\n"
	f := newMistakeFixture(t, testenv.SQLite)
	f.upload(titles + "G1,M,8,160,200,8.5\nG2,M,8,161,200,8.5\nG3,M,8,162,absent,exempt\n")
	retakes := titles + "G1,M,8,159,190,8.1\nG2,M,8,absent,210,9\nG3,M,8,162,150,absent\n"
	jumps := func() map[string]string { return exportedValues(t, f.Server, f.campaign, "standing_long_jump") }
	before := jumps()

	dry := f.upload(retakes, "--keep-best", "--dry-run")
	stdout, _ := f.output(dry)
	assert.Contains(t, stdout, "results: 0 created, 4 changed, 1 unchanged, 0 kept, 4 better ones kept")
	assert.Contains(t, stdout, "row 2: G1: standing_long_jump stays 200, which is better than 190")

	// The first batch commits and then fails, so its counts must come from the rows' notes.
	var failed atomic.Bool
	f.Importer.UseSmallBatches(2, func(jobs.Job, int) error {
		if failed.CompareAndSwap(false, true) {
			return jobs.RetryLater("interrupted")
		}
		return nil
	})
	done := f.upload(retakes, "--keep-best", "--overwrite")
	require.True(t, failed.Load())
	assert.EqualValues(t, 4, done.GetResultsBetterKept())
	assert.Equal(t, fmt.Sprint(dry.changes), fmt.Sprint(done.changes))
	assert.Empty(t, done.problems)
	assert.Equal(t, map[string]string{"G1": "200", "G2": "210", "G3": "150"}, jumps())
	assert.Equal(t, map[string]string{"G1": "159", "G2": "161", "G3": "162"}, f.heights())

	f.MustRun(t, "job", "revert", fmt.Sprint(done.id))
	assert.Equal(t, before, jumps())
}

func TestRetakesThatImproveMostValuesGetNoWarning(t *testing.T) {
	t.Parallel()
	f := newMistakeFixture(t, testenv.SQLite)
	first, retakes := header, header
	for n := range 12 {
		first += fmt.Sprintf("G%d,Student %d,M,8,,180\n", n, n)
		retakes += fmt.Sprintf("G%d,Student %d,M,8,,190\n", n, n)
	}
	f.upload(first)
	assert.Len(t, f.upload(retakes, "--dry-run").GetFileWarnings(), 1)
	assert.Empty(t, f.upload(retakes, "--keep-best").GetFileWarnings())
}
