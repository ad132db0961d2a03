package revert_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestARevertUndoesEverythingThatAnImportDid(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine)
		f.uploadTo(f.lastYear, "A", "G1,Ann Lee,M,7,1,160,180\n")
		f.uploadTo(f.lastYear, "B", "G4,Dee,M,7,1,160,180\n")
		f.upload("A", "G1,Ann Lee,M,8,1,165,200\nG2,Bob,M,8,1,,200\nG3,Cy,M,8,1,165,200\n")
		f.setJump("G2", 205)
		f.setClass("G2", "9")
		f.remove("G3")
		before := f.state()

		wrong := f.upload("A", "G1,Ann Li,M,7,1,165,150\nG2,Bob,M,8,2,150,150\nG3,Cy,M,8,1,150,150\nG4,Dee,M,8,1,150,150\nG5,Ed,M,8,1,150,150\n", "--overwrite")
		imported := f.state()
		require.NotEqual(t, before, imported)
		teacher := f.Token(t, auth.TokenSpec{Role: scope.Teacher, School: f.a.ID})
		preview, _, exit := f.Command(t, teacher, "job", "revert", fmt.Sprint(wrong), "--dry-run")
		require.Zero(t, exit)
		require.Contains(t, preview, "restore: G2 Bob (student 3), standing_long_jump: 150 -> 205\n")
		require.Equal(t, imported, f.state())

		job := f.revert(wrong)
		require.Equal(t, before, f.state())
		require.Equal(t, []string{
			"G1 GRADE 8/7/ UNSPECIFIED", "G1 RESULT 200/150/ UNSPECIFIED", "G4 SCORECARD // UNSPECIFIED",
			"G2 CLASS 9/2/ UNSPECIFIED", "G2 RESULT /150/ UNSPECIFIED", "G2 RESULT 205/150/ UNSPECIFIED",
			"G3 SCORECARD // UNSPECIFIED", "G5 SCORECARD // UNSPECIFIED",
			"G5 STUDENT // UNSPECIFIED", "G1 NAME Ann Lee/Ann Li/ UNSPECIFIED", "G4 TRANSFER B/A/ UNSPECIFIED",
		}, f.lines(job, false))
		require.Empty(t, f.lines(job, true))
		require.Equal(t, fitness.Removed, f.card("G3").Presence)
		f.requireCleanReconciliation()

		require.Equal(t, job.GetId(), f.await(wrong).GetImport().GetRevertedByJobId())
		require.Contains(t, f.MustRun(t, "job", "list"), fmt.Sprintf("import (reverted by %d)", job.GetId()))
		again, _, exit := f.Command(t, teacher, "job", "revert", fmt.Sprint(wrong))
		require.Zero(t, exit)
		require.Equal(t, fmt.Sprintf("import %d was already reverted by job %d; nothing changed\n", wrong, job.GetId()), again)

		// The right files go in without --overwrite, and what was entered by hand is protected again.
		f.upload("A", "G1,Ann Lee,M,8,1,165,210\nG2,Bob,M,8,9,170,210\nG5,Eve,M,8,1,165,210\n")
		f.upload("B", "G4,Dee,M,8,1,165,210\n")
		require.Equal(t, []int{210, 205, 210, 210}, []int{f.jumpOf("G1"), f.jumpOf("G2"), f.jumpOf("G4"), f.jumpOf("G5")})
		require.False(t, f.student("G5").Withdrawn)
		require.Equal(t, "Eve", f.card("G5").Name)
	})
}

func TestWhatChangedSinceStaysAndIsListed(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	f.upload("A", "G1,Ann,M,8,1,,200\nG2,Bob,M,8,1,,200\nG3,Cy,M,8,1,,200\nG4,Dee Lee,M,8,1,,200\nG7,Gus,M,8,1,,200\n")
	wrong := f.upload("A", "G1,Ann,M,8,1,,150\nG2,Bob,M,7,2,,150\nG3,Cy,M,8,1,,150\nG4,Dee Li,M,8,1,,200\nG5,Ed,M,8,1,150,150\nG6,Flo,M,8,1,,150\nG7,Gus,M,8,1,,150\n")
	f.setJump("G1", 222)
	f.setClass("G2", "3") // this raises every version of the scorecard
	f.remove("G3")
	f.call("PATCH", fmt.Sprint("/v1/students/", f.student("G4").ID), `{"name": "Dee Lu"}`)
	f.setJump("G5", 223)
	f.uploadTo(f.lastYear, "A", "G6,Flo,M,7,1,,140\n")
	f.remove("G7")
	f.call("POST", f.cardPath(f.card("G7"))+":restore", "{}")

	stdout, stderr, exit := f.Command(t, f.Config.AdminToken, "job", "revert", fmt.Sprint(wrong))
	require.Zero(t, exit, stderr)
	require.Equal(t, "reverted import 2: 2 results restored, 2 deleted; 1 placements restored; 1 students off the roster, 0 withdrawn; "+
		"0 names, 0 numbers and 0 transfers restored; 8 kept\n", stdout)
	require.Contains(t, stderr, "kept: G1 Ann (student 1), standing_long_jump: stays 222 (imported 150, before that 200): changed since the import\n")
	require.Equal(t, []string{
		"G1 RESULT 200/150/222 CHANGED", "G2 CLASS 1/2/3 CHANGED", "G3 SCORECARD // REMOVED", "G5 SCORECARD // IN_USE", "G5 RESULT /150/223 CHANGED",
		"G5 STUDENT // IN_USE", "G6 STUDENT // IN_USE", "G4 NAME Dee Lee/Dee Li/Dee Lu CHANGED",
	}, f.lines(f.await(f.await(wrong).GetImport().GetRevertedByJobId()), true))
	require.Equal(t, []int{222, 200, 223, 200}, []int{f.jumpOf("G1"), f.jumpOf("G2"), f.jumpOf("G5"), f.jumpOf("G7")})
	require.Equal(t, fitness.Placement{School: f.a.ID, Region: "north", Grade: 8, Class: "3", Sex: fitness.Male}, f.card("G2").Placement)
	require.False(t, f.card("G5").Result(apptest.Item("height")).Live())
}

func TestAValueThatALaterImportAlsoGaveStays(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine)
		f.upload("A", "G1,Ann Lee,M,8,1,160,200\n")
		before := f.state()
		first := f.upload("A", "G1,Ann Li,M,8,1,150,210\nG2,Bob,M,8,1,,210\n")
		second := f.upload("A", "G1,Ann Li,M,8,1,,210\nG2,Bob,M,8,1,,210\n")

		require.Equal(t, []string{
			"G1 RESULT 200/210/210 LATER_IMPORT", "G2 SCORECARD // LATER_IMPORT", "G2 RESULT /210/210 LATER_IMPORT",
			"G2 STUDENT // IN_USE", "G1 NAME Ann Lee/Ann Li/Ann Li LATER_IMPORT",
		}, f.lines(f.revert(first), true))
		require.Equal(t, []int{210, 210}, []int{f.jumpOf("G1"), f.jumpOf("G2")})
		require.EqualValues(t, 160_00, f.card("G1").Result(apptest.Item("height")).Value)

		require.Empty(t, f.lines(f.revert(second), true))
		require.Equal(t, before, f.state())
	})
}

func TestARevertLeavesWhatAMergeATransferOrAnErasureHasTaken(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	f.upload("A", "X1,Ann,M,8,1,,200\nX2,Bob,M,8,1,,\nG4,Dee,M,8,1,,200\n")
	wrong := f.upload("A", "G1,Ann,M,8,1,150,200\nG2,Bob,M,8,1,,150\nG3,Cy,M,8,1,,150\nG4,Dee,M,8,1,,150\n")
	id := func(number string) string { return fmt.Sprint(f.student(number).ID) }
	f.MustRun(t, "student", "merge", "--student", id("X1"), "--into", id("G1"))
	f.MustRun(t, "student", "merge", "--student", id("G2"), "--into", id("X2"))
	f.call("PATCH", f.cardPath(f.card("G3")), fmt.Sprintf(`{"revision": 1, "school_id": %d}`, f.b.ID))
	dryRun := f.await(f.startRevert(wrong, true))
	f.MustRun(t, "student", "erase", "--student", id("G4"), "--yes")
	require.Equal(t, []string{"G1 RESULT /150/ UNSPECIFIED"}, f.lines(dryRun, false), "the erased student's line is gone")
	var confirmations int
	require.NoError(t, apptest.Open(t, f.Config.EmbeddedDSN("shard.db")).QueryRowContext(t.Context(),
		"SELECT COUNT(*) FROM confirmations WHERE job_id = ?", wrong).Scan(&confirmations))
	require.Zero(t, confirmations)

	require.Equal(t, []string{
		"G1 SCORECARD // MERGED", "G1 RESULT /200/200 MERGED", "G2 SCORECARD // MERGED", "G3 SCORECARD // OTHER_SCHOOL",
	}, f.lines(f.revert(wrong), true)[:4])
	require.Equal(t, []int{200, 150, 150}, []int{f.jumpOf("G1"), f.jumpOf("X2"), f.jumpOf("G3")})
	f.requireCleanReconciliation()
}

func TestARevertDeletesTheSchoolThatTheImportCreated(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	f.uploadTo(f.lastYear, "A", "G1,Ann,M,7,1,160,200\n")
	before, rows := f.state(), "G1,Ann,M,8,1,165,210\nG2,Bob,M,8,1,165,210\n"
	require.True(t, f.revert(f.upload("TYPO", rows)).GetRevert().GetSchoolDeleted())
	require.Equal(t, before, f.state())
	require.Equal(t, []string{"A", "B"}, f.schoolCodes())

	// The code can be used again. The school then stays for as long as any import needs it.
	first, second := f.upload("TYPO", rows), f.upload("TYPO", "G3,Cy,M,8,1,165,210\n")
	require.Equal(t, []string{" SCHOOL /TYPO/ IN_USE"}, f.lines(f.revert(first), true))
	require.True(t, f.revert(second).GetRevert().GetSchoolDeleted())
	require.Equal(t, []string{"A", "B"}, f.schoolCodes())

	f.upload("A", rows)
	require.Equal(t, []fitness.SchoolID{f.a.ID, f.a.ID}, []fitness.SchoolID{f.student("G2").School, f.card("G2").School})
	f.requireCleanReconciliation()
}

func TestOnlyAnEndedImportOfAnOpenCampaignCanBeReverted(t *testing.T) {
	t.Parallel()
	cfg := apptest.Config(t, testenv.SQLite)
	f := seed(t, apptest.Start(t, cfg))
	imported, locked := f.upload("A", boys(1, 200)), f.uploadTo(f.lastYear, "A", boys(1, 200))
	dryRun, notAnImport := f.upload("A", boys(1, 210), "--dry-run"), f.await(f.startRevert(imported, true)).GetId()
	f.call("POST", fmt.Sprintf("/v1/campaigns/%d:lock", f.lastYear), `{"reason": "reported"}`)
	f.Stop()

	f.Server = apptest.Start(t, cfg, "jobs")
	queued := f.submit(f.thisYear, "B", header+"G2,Bob,M,8,1,165,200\n")
	for id, reason := range map[int64]string{dryRun: "IMPORT_WAS_DRY_RUN", notAnImport: "JOB_NOT_AN_IMPORT", queued: "IMPORT_NOT_ENDED", locked: "CAMPAIGN_LOCKED"} {
		_, response := f.REST(t, cfg.AdminToken, "POST", fmt.Sprintf("/v1/jobs/%d:revert", id), "{}")
		require.Contains(t, response, reason)
	}

	// Both requests are queued before either runs.
	first, second := f.startRevert(imported, false), f.startRevert(imported, false)
	f.Stop()
	f.Server = apptest.Start(t, cfg)
	require.EqualValues(t, 1, f.await(first).GetRevert().GetScorecardsWithdrawn())
	details := f.await(second).GetRevert()
	require.Equal(t, []int64{first, 0}, []int64{details.GetAlreadyRevertedByJobId(), int64(details.GetRestoredCount())})
}

func TestAJobIDThatRecursIsAnotherJob(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	earlier, imported := f.upload("A", "G1,Ann,M,8,1,,200\n"), f.upload("A", "G2,Bob,M,8,1,,200\n")
	// Give the earlier import's history the same id, as format 1 would have stored it before the catalog was restored.
	shard := apptest.Open(t, f.Config.EmbeddedDSN("shard.db"))
	_, err := shard.ExecContext(t.Context(), "UPDATE history SET job_id = 0, job_created_at = 0, school_id = -1, reason = ?, changed_at = changed_at - 3600000000 WHERE job_id = ?",
		fmt.Sprint("import job ", imported), earlier)
	require.NoError(t, err)

	details := f.revert(imported).GetRevert()
	require.False(t, details.GetScorecardsOnly())
	require.Equal(t, []int{200, 0}, []int{f.jumpOf("G1"), f.jumpOf("G2")})
}

func TestAnyVersionOfAResultCanBeRestored(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine)
		f.upload("A", boys(1, 200))
		f.setJump("G1", 210)
		f.setJump("G1", 0)
		result := []string{"--campaign", fmt.Sprint(f.thisYear), "--student", "1", "--item", jump}
		require.Regexp(t, `\n3 +deleted .* hand\n2 +210 .* hand\n1 +200 .* import +import job 1$`, f.MustRun(t, append([]string{"result", "versions"}, result...)...))
		require.Equal(t, jump+": deleted -> 200 (version 4)", f.MustRun(t, append([]string{"result", "restore", "--version", "1"}, result...)...))
		f.upload("A", boys(1, 150))
		require.Equal(t, 200, f.jumpOf("G1"), "a restore is a change by hand")

		path := fmt.Sprintf("/v1/results/%d:restore", f.card("G1").ID.Result(apptest.Item(jump)))
		for _, c := range []struct{ request, want string }{
			{`{"version": 3, "restore_version": 2}`, "STALE_VERSION"},
			{`{"version": 4, "restore_version": 9}`, "VERSION_NOT_FOUND"},
			{`{"version": 4, "restore_version": 2, "request_id": "r"}`, `"value":210`},
			{`{"version": 4, "restore_version": 2, "request_id": "r"}`, `"version":"5"`},
			{`{"version": 5, "restore_version": 1, "request_id": "r"}`, "REQUEST_ID_REUSED"},
			{`{"version": 5, "restore_version": 3}`, "RESULT_STATUS_DELETED"},
		} {
			_, response := f.REST(t, f.Config.AdminToken, "POST", path, c.request)
			require.Contains(t, strings.ReplaceAll(response, " ", ""), c.want)
		}
	})
}

func TestARemovedScorecardIsRestoredWhole(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine)
		f.upload("A", boys(3, 200))
		f.revert(f.upload("A", "G4,Dee,M,8,1,165,200\n"))
		f.setJump("G1", 210)
		f.setClass("G1", "2")
		f.setJump("G2", 0)
		before := f.state()
		f.remove("G1")
		f.remove("G2")
		f.revert(f.upload("A", boys(1, 150), "--overwrite"))

		page, err := pb.NewScorecardServiceClient(f.Admin).ListRemovedScorecards(t.Context(),
			&pb.ListRemovedScorecardsRequest{CampaignId: int32(f.thisYear), SchoolId: int32(f.a.ID), PageSize: 1})
		require.NoError(t, err)
		require.Len(t, page.GetScorecards()[0].GetDeletedResults(), 2)
		require.NotEmpty(t, page.GetNextPageToken())
		campaign := fmt.Sprint("--campaign=", f.thisYear)
		require.Regexp(t, `^STUDENT.*\n1 +G1 +Boy 1 +8 +2\n2 +G2 +Boy 2 +8 +1$`, f.MustRun(t, "scorecard", "removed", campaign, "--school", "A"))
		f.MustRun(t, "scorecard", "restore", campaign, "--student", "1")
		f.MustRun(t, "scorecard", "restore", campaign, "--student", "2")
		require.Equal(t, before, f.state())

		for _, number := range []string{"G1", "G4"} {
			_, response := f.REST(t, f.Config.AdminToken, "POST", f.cardPath(f.card(number))+":restore", "{}")
			require.Contains(t, response, "SCORECARD_NOT_REMOVED")
		}
	})
}
