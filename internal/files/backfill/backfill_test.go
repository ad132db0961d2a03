package backfill_test

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/backfill"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/sampletest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

// fixture is a server with a campaign and a school whose code is N.
type fixture struct {
	*apptest.Server
	t        *testing.T
	campaign fitness.CampaignID
	school   fitness.School
}

func newFixture(t *testing.T, s *apptest.Server) *fixture {
	t.Helper()
	return &fixture{s, t, s.Campaign(t, "2020-10-20"), s.School(t, "N", "north")}
}

// backfill runs the command, and returns its counts or failure, and each problem as "line code".
func (f *fixture) backfill(csv string) (counts string, problems []string) {
	f.t.Helper()
	path := filepath.Join(f.t.TempDir(), "history.csv")
	require.NoError(f.t, os.WriteFile(path, []byte(strings.ReplaceAll(strings.TrimSpace(csv), "\t", "")), 0o600))
	stdout, stderr, exit := f.Command(f.t, f.Config.AdminToken, "backfill", path, "--campaign", fmt.Sprint(f.campaign), "--school", "n")
	if stdout == "" {
		require.Equal(f.t, 1, exit)
		return stderr, nil
	}
	found, err := pb.NewJobServiceClient(f.Admin).ListJobs(f.t.Context(), &pb.ListJobsRequest{Kind: backfill.Kind})
	require.NoError(f.t, err)
	page, err := pb.NewBackfillServiceClient(f.Admin).ListBackfillProblems(f.t.Context(), &pb.ListBackfillProblemsRequest{JobId: found.GetJobs()[0].GetId()})
	require.NoError(f.t, err)
	for _, p := range page.GetProblems() {
		problems = append(problems, fmt.Sprint(p.GetLine(), " ", p.GetCode()))
		require.Contains(f.t, stderr, fmt.Sprintf("line %d: ", p.GetLine()))
	}
	require.Equal(f.t, problems == nil, exit == 0, stderr)
	return strings.TrimSpace(stdout), problems
}

// results returns some columns of each exported line, sorted.
func (f *fixture) results(columns ...string) []string {
	f.t.Helper()
	var lines []string
	for _, line := range sampletest.Lines(f.t, []byte(f.MustRun(f.t, "export", "--campaign", fmt.Sprint(f.campaign)))) {
		var cells []string
		for _, column := range columns {
			cells = append(cells, line[column])
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	slices.Sort(lines)
	return lines
}

func (f *fixture) editByHand(method, path, body string) {
	f.t.Helper()
	code, response := f.REST(f.t, f.Config.AdminToken, method, path, body)
	require.Equal(f.t, http.StatusOK, code, response)
}

func TestOnlyHigherVersionsOfItsOwnResultsAreApplied(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, apptest.Start(t, apptest.Config(t, engine)))
		const history = `
			student_no,grade,sex,item,value,version,deleted
			G1,8,M,standing_long_jump,221,1,
			G1,,,standing_long_jump,231,1700000000000000,
			G1,8,M,pull_ups,5,3,true
			G1,8,M,run_1000m,255,,
			G1,8,M,height,170,7,
			G1,8,M,total,50,1,`
		counts, problems := f.backfill(history)
		assert.Equal(t, "5 lines applied, 0 unchanged, 1 derived and skipped, 0 in conflict, 0 rejected", counts)
		assert.Empty(t, problems)
		assert.Equal(t, []string{"height 170 7 ", "run_1000m 255 1 80", "standing_long_jump 231 1700000000000000 90"}, f.results("item", "value", "version", "score"))

		height := f.results("item", "data_id")[0][len("height "):]
		f.editByHand(http.MethodPatch, "/v1/results/"+height, `{"value": 171, "version": "7"}`)
		counts, problems = f.backfill(`
			student_no,item,value,version,status
			G1,height,180,99,
			G1,pull_ups,5,2,
			G1,run_1000m,250,1,
			G1,run_1000m,255,1,
			G1,run_1000m,,2,absent
			G1,standing_long_jump,,1700000000000001,deleted`)
		assert.Equal(t, "2 lines applied, 1 unchanged, 0 derived and skipped, 3 in conflict, 0 rejected", counts)
		assert.Equal(t, []string{"2 NOT_FROM_BACKFILL", "3 VERSION_NOT_HIGHER", "4 VERSION_NOT_HIGHER"}, problems)
		want := []string{"height 171 8 measured", "run_1000m  2 absent"}
		assert.Equal(t, want, f.results("item", "value", "version", "status"))

		f.backfill(history)
		assert.Equal(t, want, f.results("item", "value", "version", "status"), "a late run changes nothing")
		listed, err := pb.NewResultServiceClient(f.Admin).ListResults(t.Context(), &pb.ListResultsRequest{CampaignId: int32(f.campaign)})
		require.NoError(t, err)
		assert.Len(t, listed.GetResults(), len(want), "the view has caught up")
	})
}

func TestLinesThatAreNotApplied(t *testing.T) {
	f := newFixture(t, apptest.New(t))
	cards := f.Import(t, f.campaign, f.school, apptest.Boys(2)...)
	f.Import(t, f.campaign, f.School(t, "S", ""), apptest.Boy(3))
	f.editByHand(http.MethodDelete, fmt.Sprintf("/v1/campaigns/%d/scorecards/%d?revision=1", f.campaign, cards[1].Student()), "")
	before := f.results("data_id", "version")
	counts, problems := f.backfill(`
		student_no,school,grade,sex,item,value,version,status
		G000001,,8,M,height,170,5,
		G000002,,8,M,rope_skipping,100,5,
		G000003,,8,M,rope_skipping,100,5,
		G000001,,9,M,rope_skipping,100,5,
		G000001,,,,run_800m,200,5,
		G9,,,,height,170,,
		G9,X,8,M,height,170,,
		G9,,8,M,width,170,,
		G9,,8,M,height,17,,
		G9,,8,M,height,,,
		G9,,8,M,height,170,0,
		G9,,8,M,height,170,,absent
		G9,,22,M,height,170,,
		G9,,8,F,pull_ups,3,,
		1.1E+17,,8,M,height,170,,
		G9,,8,M,weight,50,5,1,measured
		G9,,8,M,weight,50,5,,`)
	assert.Equal(t, "0 lines applied, 0 unchanged, 0 derived and skipped, 4 in conflict, 13 rejected", counts)
	assert.Equal(t, []string{
		"2 NOT_FROM_BACKFILL", "3 REMOVED_FROM_ROSTER", "4 HELD_BY_OTHER_SCHOOL", "5 PLACEMENT_DIFFERS", "6 ITEM_OF_OTHER_SEX", "7 NOT_ON_ROSTER",
		"8 UNKNOWN_SCHOOL", "9 UNKNOWN_ITEM", "10 VALUE_OUT_OF_RANGE", "11 MISSING_VALUE", "12 BAD_VERSION", "13 BAD_STATUS", "14 BAD_GRADE",
		"15 ITEM_OF_OTHER_SEX", "16 ROUNDED_NUMBER", "17 BAD_LINE", "18 BAD_LINE",
	}, problems)

	for csv, want := range map[string]string{
		"student_no,item,value,is_deleted\nG000001,rope_skipping,100,1":             "column D of the header",
		"student_no,item\nG000001,height":                                           "needs the columns",
		"student_no,item,value":                                                     "no lines",
		"student_no,item,value\nG000001,rope_skipping,100\nG000001,\"rope_skipping": "quotation mark",
	} {
		failure, _ := f.backfill(csv)
		assert.Contains(t, failure, want)
	}
	assert.Equal(t, before, f.results("data_id", "version"))
	added, err := f.Catalog.StudentsByNumber(t.Context(), f.school.ID, []string{"G9"}, nil)
	require.NoError(t, err)
	assert.Empty(t, added, "a rejected line adds no student")
}

func TestAnExportIsBackfilledWithItsVersions(t *testing.T) {
	f := newFixture(t, apptest.New(t))
	boys := apptest.Boys(3)
	boys[1].Identity = fitness.Identity{LocalNo: "007", Name: "=1+1"}
	boys[2].Readings[0].Status = fitness.Exempt
	cards := f.Import(t, f.campaign, f.school, boys[:2]...)
	f.Import(t, f.campaign, f.School(t, "S", ""), boys[2])
	f.editByHand(http.MethodPatch, fmt.Sprint("/v1/results/", cards[0].Result(apptest.Item("weight"))), `{"value": 52.01, "version": "1"}`)
	columns := []string{"student_no", "item", "value", "score", "status", "school", "grade", "class", "sex", "national_no", "local_no", "name", "version"}
	want, export := f.results(columns...), f.MustRun(t, "export", "--campaign", fmt.Sprint(f.campaign))

	target := newFixture(t, apptest.New(t))
	target.School(t, "S", "")
	_, problems := target.backfill(export)
	assert.Empty(t, problems)
	assert.Equal(t, want, target.results(columns...))
}

func TestABatchThatIsWrittenAgainKeepsItsCounts(t *testing.T) {
	cfg := apptest.Config(t, testenv.SQLite)
	f := newFixture(t, apptest.Start(t, cfg, "jobs"))
	var form bytes.Buffer
	parts := multipart.NewWriter(&form)
	csv, err := parts.CreateFormFile("file", "history.csv")
	require.NoError(t, err)
	_, _ = fmt.Fprintln(csv, "student_no,grade,sex,item,value,version")
	const lines = backfill.BatchLines + 10
	for i := range lines {
		_, _ = fmt.Fprintf(csv, "G%d,8,M,pull_ups,%d,%d\n", i%50, i/50%20, i/50+1)
	}
	require.NoError(t, parts.Close())
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, fmt.Sprintf("http://%s/v1/campaigns/%d/backfills?school_code=N", f.App.Server.HTTPAddr(), f.campaign), &form)
	require.NoError(t, err)
	req.Close, req.Header = true, http.Header{"Authorization": {"Bearer " + cfg.AdminToken}, "Content-Type": {parts.FormDataContentType()}}
	resp, err := http.DefaultClient.Do(req)
	require.NoError(t, err)
	require.NoError(t, resp.Body.Close())
	require.Equal(t, http.StatusOK, resp.StatusCode)
	open, err := f.Catalog.OpenJobs(t.Context())
	require.NoError(t, err)
	queued, err := f.Jobs.Get(t.Context(), scope.System("test"), open[0].ID)
	require.NoError(t, err)
	f.Stop()

	// Without the relay, the job writes every line but cannot finish. The test then resets the job's record, as if no
	// checkpoint had been saved.
	f.Server = apptest.Start(t, cfg, "relay")
	require.Eventually(t, func() bool {
		job, err := f.Jobs.Get(t.Context(), scope.System("test"), queued.ID)
		return err == nil && job.Stage == "publishing"
	}, time.Minute, 10*time.Millisecond)
	f.Stop()
	f.Server = apptest.Start(t, cfg, "jobs")
	_, err = f.Catalog.ChangeJob(t.Context(), queued.ID, func(job *jobs.Job) error {
		job.Details, job.Checkpoint, job.State, job.Due = queued.Details, nil, store.JobQueued, time.Now()
		return nil
	})
	require.NoError(t, err)
	f.Stop()

	f.Server = apptest.Start(t, cfg)
	f.MustRun(t, "job", "watch", fmt.Sprint(queued.ID))
	job, err := pb.NewJobServiceClient(f.Admin).GetJob(t.Context(), &pb.GetJobRequest{JobId: queued.ID})
	require.NoError(t, err)
	assert.EqualValues(t, lines, job.GetBackfill().GetLinesApplied())
	assert.Zero(t, job.GetBackfill().GetLinesInConflict())
	assert.Equal(t, []string{"G0 0 101", "G1 0 101", "G10 19 100"}, f.results("student_no", "value", "version")[:3])
}
