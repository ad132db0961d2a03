package upgrade_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

// assertRevertOfOldImports reverts the scenario's two imports for HILL in campaign 3. The first enrolled G07 with a
// plank of 110, and the second changed that to 175. scorecardsOnly is set for a release that did not record an import's changes
// to the catalog.
func assertRevertOfOldImports(t *testing.T, d *deployment, scorecardsOnly bool) {
	t.Helper()
	imports := d.admin("GET /v1/jobs?kind=import&campaign_id=3&school_id=2", "").list("jobs")
	require.Len(t, imports, 2)
	revert := func(imported object, want string) {
		job := d.awaitJob(d.admin("POST /v1/jobs/"+imported.text("id")+":revert", "{}"))
		want = fmt.Sprintf(`{"state": "JOB_STATE_SUCCEEDED", "revert": {"scorecards_only": %t, %s}}`, scorecardsOnly, want)
		assertResponse(t, parse(t, want), job, 0, "reverting an old import")
	}
	revert(imports[0], `"results_restored": 1, "kept_count": 0`)
	plank := d.admin("GET /v1/campaigns/3/scorecards/7", "").list("results")[0]
	assertResponse(t, parse(t, `{"item": "plank", "value": 110, "source": "RESULT_SOURCE_IMPORT"}`), plank, 0, "the restored result")

	// The third student of the file has been erased.
	revert(imports[1], `"scorecards_withdrawn": 2, "students_withdrawn": 0`)
	require.Empty(t, d.admin("GET /v1/campaigns/3/scorecards?school_id=2", "").list("scorecards"))
}
