package store

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
)

func TestListsOfSeveralSchoolsReadOnlyTheirRows(t *testing.T) {
	onServerEngines(t, func(t *testing.T, dsn string) {
		ctx := t.Context()
		c := closeAtEnd[*Catalog](t)(OpenCatalog(ctx, dsn))
		var students, transfers, jobs, log [][]any
		var reads []fitness.ReadEntry
		for n := range 6000 {
			id, school, region := 1+n, fitness.SchoolID(1+n%600), fmt.Sprint("region ", n%300)
			identity := fitness.Identity{NationalNo: fmt.Sprint("G", n), LocalNo: fmt.Sprint(n), Name: "Ann"}
			students = append(students, studentRow(&fitness.Student{ID: fitness.StudentID(id), Identity: identity, School: school}))
			transfers = append(transfers, []any{id, "pending", 1, id, "", "", school, school + 1, "", false, false, "", "ann", 1, "", "", 0, ""})
			jobs = append(jobs, jobRow(&Job{ID: int64(id), State: JobSucceeded, School: school, Region: region, CreatorID: SignInOwner(int64(school))}))
			log = append(log, []any{id, id, "ann", "", 0, 0, "student", 1, 1, "update", id, school, school + 1, 0, []byte("null"), region})
			reads = append(reads, fitness.ReadEntry{ID: fitness.ReadID(id), Student: fitness.StudentID(n % 2000), School: school, Campaign: fitness.CampaignID(1 + n%50)})
		}
		require.NoError(t, c.write().insert(ctx, studentsTable, students...))
		require.NoError(t, c.write().insert(ctx, transfersTable, transfers...))
		require.NoError(t, c.write().insert(ctx, jobsTable, jobs...))
		require.NoError(t, c.write().insert(ctx, auditTable, log...))
		require.NoError(t, c.AddReads(ctx, reads))
		analyze(t, c.database, "students, transfers, jobs, audit_log, read_log")

		// The rows of several owners may be sorted, and PostgreSQL may read them through a bitmap.
		assertReadsIndex := func(index string, call func() error) {
			t.Helper()
			plan := explain(t, c.database, call)
			assert.Regexp(t, `(using|Index Scan on) `+index, plan)
			assert.NotRegexp(t, `Seq Scan|Table scan|Index scan on`, plan)
		}
		schools := []fitness.SchoolID{3, 40, 500}
		assertReadsIndex("students_by_(school|local_no)", func() error { return errorOf(c.StudentsOfSchools(ctx, schools, fitness.Student{}, 20)) })
		assertReadsIndex("transfers_by_from_school", func() error { return errorOf(c.TransfersOfSchools(ctx, schools, TransferFilter{}, 0, 20)) })
		for index, owners := range map[string]JobOwners{
			"jobs_by_school": {Schools: schools}, "jobs_by_region": {Regions: []string{"region 1", "region 2"}}, "jobs_by_creator": {CreatorID: "user:3"},
		} {
			assertReadsIndex(index, func() error { return errorOf(c.JobsOf(ctx, owners, Job{}, 5000, 20)) })
		}
		for index, filters := range map[string][]fitness.AuditFilter{
			"audit_log_by_school": {{School: 3}, {School: 40}}, "audit_log_by_region": {{Region: "region 1"}, {Region: "region 2"}},
		} {
			assertReadsIndex(index, func() error { return errorOf(c.AuditPageOfAny(ctx, filters, 5000, 20)) })
		}
		for filter, index := range map[fitness.AuditFilter]string{
			{}: "(PRIMARY|read_log_pkey)", {Student: 9}: "read_log_by_student", {School: 3}: "read_log_by_school", {Campaign: 3}: "read_log_by_campaign",
		} {
			assertReadsIndex(index, func() error { return errorOf(c.ReadPage(ctx, []fitness.AuditFilter{filter}, nil, 5000, 20)) })
		}
	})
}
