package upgrade_test

import (
	"strings"

	"github.com/stretchr/testify/require"
)

// tablesLeftEmpty are the tables that the scenario does not fill. cluster_log has a separate fixture. view_changes has
// rows only during a move between view shards. A deployment runs one move at a time, and the scenario's move is between
// authoritative shards.
var tablesLeftEmpty = []string{"cluster_log", "view_changes"}

func (r *recorder) restartPaused() {
	r.server.Kill()
	r.pauseWork()
	r.start()
}

// awaitProgress waits until a job's field has the given value, and saves the job's id under purpose.
func (r *recorder) awaitProgress(purpose string, job object, field, value string) {
	r.t.Helper()
	r.jobs[purpose] = job.text("id")
	r.await(purpose, func() bool {
		job = r.admin("GET /v1/jobs/"+job.text("id"), "")
		require.Empty(r.t, job.text("end_time"), job)
		return job.text(field) == value
	})
}

// leaveErasureHalfway stops an erasure after its tombstones, and before it has purged ClickHouse.
func (r *recorder) leaveErasureHalfway() {
	r.restartPaused()
	r.awaitProgress("pending erasure", r.admin("POST /v1/students/9:erase", "{}"), "progress.stage", "erasing")
	r.restartPaused()
	r.resumeLeases()
}

// leaveWorkPending kills the server while it has undelivered events, and unfinished jobs of many kinds.
func (r *recorder) leaveWorkPending() {
	r.awaitDelivery()
	r.leaveDrainHalfway()
	r.consistencyToken = r.admin("POST /v1/campaigns/3/results:batchWrite", `{"writes": [
		{"student_id": 1, "item": "plank", "version": 2, "value": 33}, {"student_id": 4, "item": "slalom", "version": 2, "value": 16}
	]}`).text("consistency_token")

	killed := make(chan struct{})
	r.leaveRebuildHalfway(killed)
	r.jobs["queued reconciliation"] = r.admin("POST /v1/campaigns/1:reconcile", `{"repair": true}`).text("id")
	// These two jobs have written all their rows, and are waiting for the views.
	r.awaitProgress("pending rescore", r.admin("POST /v1/campaigns/4:rescore", `{"standard": "club@2"}`), "progress.done", "6")
	r.awaitProgress("written import", r.importFile("admin", 5, "SOUTH", southFile), "progress.stage", "publishing")
	r.leaveYearPending()

	// While the second shard is locked, a job can commit only on the first shard.
	unlock := r.lockShard("second")
	r.leaveUploadsHalfway()
	r.server.Kill()
	close(killed)
	unlock()
	r.pauseWork()
}

// leaveYearPending renames a student, whose second pass then waits for a lease. It also starts jobs that write all their rows,
// and then wait for the views. No promotion is among them, because the erasure's tombstones would depend on which job ends first.
func (r *recorder) leaveYearPending() {
	r.admin("PATCH /v1/students/32", `{"name": "Fern Renamed"}`)
	r.awaitProgress("pending revert", r.admin("POST /v1/jobs/"+r.jobs["spot check's import"]+":revert", "{}"), "progress.stage", "publishing")
	r.awaitProgress("pending merge", r.admin("POST /v1/students/31:merge", `{"into_student_id": 30}`), "progress.done", "11")
	r.awaitProgress("pending date correction", r.correctDate(10, "2025-10-12"), "progress.done", "10")
}

// lockShard blocks writes and moves on a shard until unlock is called.
func (r *recorder) lockShard(database string) (unlock func()) {
	r.t.Helper()
	tx, err := r.databases[database].pool.BeginTx(r.t.Context(), nil)
	require.NoError(r.t, err)
	for _, statement := range []string{"UPDATE shard_state SET shard_id = shard_id", "UPDATE shard_fence SET epoch = epoch"} {
		_, err = tx.ExecContext(r.t.Context(), statement)
		require.NoError(r.t, err)
	}
	return func() { require.NoError(r.t, tx.Rollback()) }
}

// leaveDrainHalfway stops a drain after both shards have recorded its first move, and before the move copies any rows.
func (r *recorder) leaveDrainHalfway() {
	before := r.databases["catalog"].lastColumn("SELECT map_version FROM deployment")[0]
	awaitMove := func(database string) {
		r.await("a shard to learn of the move", func() bool {
			return len(r.databases[database].lastColumn("SELECT 1 FROM shard_state WHERE map_version > %s", before)) > 0
		})
	}
	// A move updates the target shard, then the source shard, and then copies rows.
	unlockSource := r.lockShard("second")
	r.jobs["pending drain"] = r.admin("POST /v1/shards/second:drain", `{"tier": "SHARD_TIER_SHARDS"}`).text("job.id")
	awaitMove("shard")
	unlockTarget := r.lockShard("shard")
	unlockSource()
	awaitMove("second")
	r.server.Kill()
	unlockTarget()
	r.restartPaused()

	// The move takes buckets 0 to 15. This scorecard is in bucket 14, so the source records it in shard_changes.
	r.admin("POST /v1/campaigns/7/results", `{"student_id": 14, "item": "plank", "value": 50, "placement": `+placement+`}`)
}

// leaveRebuildHalfway lets a rebuild copy one campaign into ClickHouse, and blocks its next insert until killed is
// closed.
func (r *recorder) leaveRebuildHalfway(killed <-chan struct{}) {
	const insert = "INSERT INTO scorecards"
	blocked := make(chan struct{})
	r.clickHouse.Before(insert, func() {
		r.clickHouse.Before(insert, func() {
			close(blocked)
			select {
			case <-killed:
			case <-r.t.Context().Done():
			}
		})
	})
	job := r.admin("POST /v1/destinations:rebuild", `{"destinations": ["DESTINATION_ANALYTICS"]}`)
	r.jobs["pending rebuild"] = job.text("id")
	r.await("the rebuild's second insert", func() bool {
		select {
		case <-blocked:
			return true
		default:
			return false
		}
	})
}

func (r *recorder) leaveUploadsHalfway() {
	awaitFirstShard := func(purpose string, job object) {
		r.jobs[purpose] = job.text("id")
		r.await(purpose, func() bool {
			return len(r.databases["shard"].lastColumn("SELECT 1 FROM requests WHERE request_id LIKE '%s:%s:%%'", job.text("kind"), job.text("id"))) > 0
		})
	}
	northWithoutErased, _, _ := strings.Cut(northFile, "G06")
	awaitFirstShard("half-written import", r.importFile("teacher", 5, "NORTH", northWithoutErased+rowsToReject))
	awaitFirstShard("half-written backfill", r.upload(r.tokens["admin"], "POST /v1/campaigns/6/backfills?school_code=NORTH", []byte(backfillHeader+`G01,5,F,plank,101,4,
G02,5,M,plank,102,1,
G03,5,F,plank,103,1,
G04,5,M,plank,104,1,
G05,6,F,plank,105,1,
G01,5,F,plank,100,3,
`)))
	// A school's imports run one at a time, so these two stay queued.
	r.jobs["queued import"] = r.importFile("teacher", 5, "NORTH", fileHeader+"G02,Li Wei,M,5,A,111,17.25\nG18,New Pupil,F,5,B,66,18\n").text("id")
	r.jobs["cancelled import"] = r.importFile("teacher", 5, "NORTH", northFile).text("id")
	r.admin("POST /v1/jobs/"+r.jobs["cancelled import"]+":cancel", "{}")
}
