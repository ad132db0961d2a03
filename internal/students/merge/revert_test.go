package merge_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestRevertingTheTargetsImportKeepsTheValueThatWasChosen(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	file := filepath.Join(t.TempDir(), "duplicate.csv")
	require.NoError(t, os.WriteFile(file, []byte("national_no,name,sex,grade,height,weight\nG1X,李名,M,8,161,50\n"), 0o600))
	f.MustRun(t, "import", file, "--campaign", "1", "--school", "S1")
	const duplicate fitness.StudentID = 3

	// The merge changes nothing on the duplicate's scorecard, because its height is the one that is kept.
	f.MustRun(t, "student", "merge", "--student", "2", "--into", "3", "--keep", "into")
	f.MustRun(t, "job", "revert", "1")
	assert.Equal(t, map[string]int{"height": 161}, f.values(t, 1, duplicate))
}
