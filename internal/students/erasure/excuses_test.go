package erasure_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/testing/apptest"
)

// The student's name and number are not among personalData, so only the excuses can be found.
func TestExcusesStayOutOfClickHouseAndAreErased(t *testing.T) {
	s := apptest.New(t)
	campaign, file := fmt.Sprint(s.Campaign(t, "2025-10-15")), filepath.Join(t.TempDir(), "results.csv")
	content := "grade,student_no,name,sex,vital_capacity,pull_ups,certificate\n8,G1,Li Lei,M,3000,exempt (asthma),asthma clinic\n"
	require.NoError(t, os.WriteFile(file, []byte(content), 0o600))
	s.MustRun(t, "import", file, "--campaign", campaign, "--school", "A")
	s.MustRun(t, "scorecard", "mark", "--campaign", campaign, "--student", "1", "--deferred", "--item", "run_1000m", "--excuse", "asthma")
	s.MustRun(t, "report", "--campaign", campaign, "--by", "item", "--refresh")

	before := strings.Join(findPersonalData(t, s.Config), " ")
	for _, place := range []string{":scorecards", ":history", ":requests", ":campaign_view", ":student_view"} {
		require.Contains(t, before, place, "the search must find what is there")
	}
	assert.NotRegexp(t, `clickhouse:|:jobs\b|:audit_log`, before)

	s.MustRun(t, "student", "erase", "--student", "1", "--yes")
	assert.Empty(t, findPersonalData(t, s.Config))
}
