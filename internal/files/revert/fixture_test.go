package revert_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/sampletest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const (
	header = "national_no,name,sex,grade,class,height,standing_long_jump\n"
	jump   = "standing_long_jump"
)

// fixture is a server with the schools A and B, and two campaigns.
type fixture struct {
	*apptest.Server
	t                  *testing.T
	lastYear, thisYear fitness.CampaignID
	a, b               fitness.School
}

func newFixture(t *testing.T, engine testenv.Engine) *fixture {
	t.Helper()
	return seed(t, apptest.Start(t, apptest.Config(t, engine)))
}

func seed(t *testing.T, s *apptest.Server) *fixture {
	t.Helper()
	return &fixture{
		Server: s, t: t, lastYear: s.Campaign(t, "2024-10-15"), thisYear: s.Campaign(t, "2025-10-15"),
		a: s.School(t, "A", "north"), b: s.School(t, "B", "north"),
	}
}

// submit uploads a file without waiting for its job.
func (f *fixture) submit(campaign fitness.CampaignID, school, file string, flags ...string) int64 {
	f.t.Helper()
	path := filepath.Join(f.t.TempDir(), "class.csv")
	require.NoError(f.t, os.WriteFile(path, []byte(file), 0o600))
	args := append([]string{"import", path, "--campaign", fmt.Sprint(campaign), "--school", school, "--detach"}, flags...)
	id, err := strconv.ParseInt(f.MustRun(f.t, args...), 10, 64)
	require.NoError(f.t, err)
	return id
}

// upload imports rows into this year's campaign, requires that none is rejected, and returns the job's id.
func (f *fixture) upload(school, rows string, flags ...string) int64 {
	f.t.Helper()
	return f.uploadTo(f.thisYear, school, rows, flags...)
}

func (f *fixture) uploadTo(campaign fitness.CampaignID, school, rows string, flags ...string) int64 {
	f.t.Helper()
	job := f.await(f.submit(campaign, school, header+rows, flags...))
	require.Zero(f.t, job.GetImport().GetRowsRejected())
	return job.GetId()
}

func (f *fixture) watchUntil(id int64, wanted func(*pb.Job) bool) *pb.Job {
	f.t.Helper()
	stream, err := pb.NewJobServiceClient(f.Admin).WatchJob(f.t.Context(), &pb.WatchJobRequest{JobId: id})
	require.NoError(f.t, err)
	for job := new(pb.Job); ; {
		next, err := stream.Recv()
		require.NoError(f.t, err, "the job was last %v", job)
		if job = next; wanted(job) {
			return job
		}
	}
}

func (f *fixture) await(id int64) *pb.Job {
	f.t.Helper()
	return f.watchUntil(id, func(job *pb.Job) bool { return job.GetState() == pb.JobState_JOB_STATE_SUCCEEDED })
}

func (f *fixture) startRevert(importID int64, dryRun bool) int64 {
	f.t.Helper()
	job, err := pb.NewRevertServiceClient(f.Admin).RevertImport(f.t.Context(), &pb.RevertImportRequest{JobId: importID, DryRun: dryRun})
	require.NoError(f.t, err)
	return job.GetId()
}

// revert reverts an import, and requires that a dry run predicted its counts and lines.
func (f *fixture) revert(importID int64) *pb.Job {
	f.t.Helper()
	dryRun := f.await(f.startRevert(importID, true))
	job := f.await(f.startRevert(importID, false))
	dryRun.GetRevert().DryRun = false
	require.Truef(f.t, proto.Equal(dryRun.GetRevert(), job.GetRevert()), "the dry run said %v, and the revert %v", dryRun.GetRevert(), job.GetRevert())
	for _, kept := range []bool{false, true} {
		require.Equal(f.t, f.lines(dryRun, kept), f.lines(job, kept))
	}
	return job
}

// lines returns a revert's lines in the form "number subject before/imported/current reason".
func (f *fixture) lines(job *pb.Job, kept bool) (lines []string) {
	f.t.Helper()
	text := func(v *pb.RevertValue) string {
		if v.GetStatus() == pb.ResultStatus_RESULT_STATUS_MEASURED {
			return fmt.Sprint(v.GetValue())
		}
		return v.GetText()
	}
	for req := (&pb.ListRevertLinesRequest{JobId: job.GetId(), Kept: kept, PageSize: 3}); ; {
		page, err := pb.NewRevertServiceClient(f.Admin).ListRevertLines(f.t.Context(), req)
		require.NoError(f.t, err)
		for _, l := range page.GetLines() {
			lines = append(lines, fmt.Sprintf("%s %s %s/%s/%s %s", l.GetStudentNo(), strings.TrimPrefix(l.GetSubject().String(), "REVERT_SUBJECT_"),
				text(l.GetBefore()), text(l.GetImported()), text(l.GetCurrent()), strings.TrimPrefix(l.GetKeptReason().String(), "KEPT_REASON_")))
		}
		if req.PageToken, req.PageSize = page.GetNextPageToken(), 1000; req.GetPageToken() == "" {
			return lines
		}
	}
}

// state returns both campaigns' exports, apart from versions, and the list of students.
func (f *fixture) state() (lines []string) {
	f.t.Helper()
	require.NoError(f.t, f.Ledger.AwaitDelivery(f.t.Context(), 0, store.CampaignView, store.StudentView))
	for _, campaign := range []fitness.CampaignID{f.lastYear, f.thisYear} {
		for _, line := range sampletest.Lines(f.t, []byte(f.MustRun(f.t, "export", "--campaign", fmt.Sprint(campaign)))) {
			delete(line, "version")
			lines = append(lines, fmt.Sprint(line))
		}
		page, err := pb.NewScorecardServiceClient(f.Admin).ListScorecards(f.t.Context(), &pb.ListScorecardsRequest{CampaignId: int32(campaign), PageSize: 1000})
		require.NoError(f.t, err)
		for _, listed := range page.GetScorecards() {
			card := f.cardIn(campaign, fitness.StudentID(listed.GetStudentId()))
			fields := []any{campaign, listed.GetStudentName(), card.Identity, card.Placement, card.PlacedByHand}
			for _, r := range card.Results {
				if r.Live() || r.Source == fitness.FromHand {
					fields = append(fields, r.Reading(), r.Source)
				}
			}
			lines = append(lines, fmt.Sprint(fields))
		}
	}
	students, err := f.Catalog.Students(f.t.Context(), fitness.Student{}, 0, 100_000)
	require.NoError(f.t, err)
	for _, student := range students {
		student.IdentityVersion = 0
		lines = append(lines, fmt.Sprintf("%+v", student))
	}
	return lines
}

func (f *fixture) student(number string) fitness.Student {
	f.t.Helper()
	students, err := f.Catalog.StudentsByNumber(f.t.Context(), 0, []string{number}, nil)
	require.NoError(f.t, err)
	require.Len(f.t, students, 1)
	return students[0]
}

func (f *fixture) cardIn(campaign fitness.CampaignID, student fitness.StudentID) fitness.Scorecard {
	f.t.Helper()
	id := fitness.NewCardID(campaign, student)
	cards, err := f.Ledger.Cards(f.t.Context(), scope.System("test"), []fitness.CardID{id})
	require.NoError(f.t, err)
	return cards[id]
}

func (f *fixture) card(number string) *fitness.Scorecard {
	f.t.Helper()
	return new(f.cardIn(f.thisYear, f.student(number).ID))
}

// jumpOf returns a student's long jump in cm, or 0 if they have none.
func (f *fixture) jumpOf(number string) int {
	f.t.Helper()
	return int(f.card(number).Result(apptest.Item(jump)).Value / 100)
}

// call makes a REST call as the admin, and requires that it succeeds.
func (f *fixture) call(method, path, body string) {
	f.t.Helper()
	status, response := f.REST(f.t, f.Config.AdminToken, method, path, body)
	require.Equal(f.t, 200, status, response)
}

// setJump enters or corrects a long jump by hand. A value of 0 deletes it.
func (f *fixture) setJump(number string, cm int) {
	f.t.Helper()
	card := f.card(number)
	result := card.Result(apptest.Item(jump))
	path := fmt.Sprint("/v1/results/", card.ID.Result(apptest.Item(jump)))
	switch {
	case cm == 0:
		f.call("DELETE", fmt.Sprint(path, "?version=", result.Version), "")
	case result.Live():
		f.call("PATCH", path, fmt.Sprintf(`{"version": %d, "value": %d}`, result.Version, cm))
	default:
		f.call("POST", fmt.Sprintf("/v1/campaigns/%d/results", f.thisYear), fmt.Sprintf(`{"student_id": %d, "item": %q, "value": %d}`, card.ID.Student(), jump, cm))
	}
}

func (f *fixture) cardPath(card *fitness.Scorecard) string {
	return fmt.Sprintf("/v1/campaigns/%d/scorecards/%d", f.thisYear, card.ID.Student())
}

func (f *fixture) setClass(number, class string) {
	f.t.Helper()
	card := f.card(number)
	f.call("PATCH", f.cardPath(card), fmt.Sprintf(`{"revision": %d, "class_name": %q}`, card.Revision, class))
}

func (f *fixture) remove(number string) {
	f.t.Helper()
	card := f.card(number)
	f.call("DELETE", fmt.Sprint(f.cardPath(card), "?revision=", card.Revision), "")
}

func (f *fixture) requireCleanReconciliation() {
	f.t.Helper()
	for _, campaign := range []fitness.CampaignID{f.lastYear, f.thisYear} {
		job, err := pb.NewOperationsServiceClient(f.Admin).ReconcileCampaign(f.t.Context(), &pb.ReconcileCampaignRequest{CampaignId: int32(campaign)})
		require.NoError(f.t, err)
		require.Zero(f.t, f.await(job.GetId()).GetReconcile().GetFound())
	}
}

func (f *fixture) schoolCodes() (codes []string) {
	f.t.Helper()
	page, err := pb.NewSchoolServiceClient(f.Admin).ListSchools(f.t.Context(), &pb.ListSchoolsRequest{})
	require.NoError(f.t, err)
	for _, school := range page.GetSchools() {
		codes = append(codes, school.GetCode())
	}
	slices.Sort(codes)
	return codes
}

// boys returns rows for the students from G1 to Gn.
func boys(n, jumpCm int) string {
	var rows strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&rows, "G%d,Boy %[1]d,M,8,1,165,%d\n", i, jumpCm)
	}
	return rows.String()
}
