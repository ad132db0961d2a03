package audit_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/app/demo"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// list reads every page, and returns each entry as a line of text.
func list(t *testing.T, conn *grpc.ClientConn, req *pb.ListAuditEntriesRequest) (lines []string) {
	t.Helper()
	for {
		page, err := pb.NewAuditServiceClient(conn).ListAuditEntries(t.Context(), req)
		require.NoError(t, err)
		for _, e := range page.GetEntries() {
			words := []string{e.GetAction(), e.GetSubject(), e.GetStudentName(), e.GetSchoolCode(), e.GetJobTitle(), e.GetReason()}
			for _, c := range e.GetChanges() {
				words = append(words, fmt.Sprintf("%s%s:%s>%s", c.GetItem(), strings.TrimPrefix(c.GetField(), "result"), c.GetBefore(), c.GetAfter()))
			}
			lines = append(lines, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
		}
		if req.PageToken = page.GetNextPageToken(); req.GetPageToken() == "" {
			return lines
		}
	}
}

func importFile(t *testing.T, s *apptest.Server, name, rows string, args ...string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(file, []byte("grade,student_no,name,sex,height,weight\n"+rows), 0o600))
	s.Command(t, s.Config.AdminToken, append([]string{"import", file, "--campaign", "1", "--school", "A"}, args...)...)
}

func TestAuditShowsWhoChangedWhatFromWhichValue(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		s, ctx := apptest.Start(t, apptest.Config(t, engine)), t.Context()
		card := fitness.NewCardID(s.Campaign(t, "2025-10-15"), 1)
		importFile(t, s, "first.csv", "8,G1,Ann,F,160,50\n8,G2,Bo,M,170,60\n")
		importFile(t, s, "second.csv", "8,G1,Ann,F,161,50\n")
		_, err := pb.NewStudentServiceClient(s.Admin).UpdateStudent(ctx, &pb.UpdateStudentRequest{StudentId: 1, Name: new("Anna")})
		require.NoError(t, err)
		// The weight before is two revisions back.
		_, err = pb.NewResultServiceClient(s.Admin).DeleteResult(ctx,
			&pb.DeleteResultRequest{DataId: int64(card.Result(apptest.Item("weight"))), Version: 1, Reason: "wrong child"})
		require.NoError(t, err)
		s.MustRun(t, "campaign", "lock", "--campaign", "1", "--reason", "done")

		ofStudent := []string{
			"update scorecard Anna A wrong child weight:50>",
			"update student Anna A name:Ann>Anna",
			"update scorecard Ann A second.csv height:160>161",
			"create scorecard Ann A first.csv grade:>8 sex:>female height:>160 weight:>50",
			"create student Anna A first.csv",
		}
		assert.Equal(t, ofStudent, list(t, s.Admin, &pb.ListAuditEntriesRequest{StudentId: 1}))
		assert.Equal(t, ofStudent[2:3], list(t, s.Admin, &pb.ListAuditEntriesRequest{JobId: 2}))
		ofCampaign := list(t, s.Admin, &pb.ListAuditEntriesRequest{CampaignId: 1})
		require.Len(t, ofCampaign, 6)
		assert.Equal(t, "update campaign done locked:>true", ofCampaign[0])
		assert.Equal(t, "create campaign name:>Test of 2025-10-15 date:>2025-10-15 standard:>cn-2014@1", ofCampaign[5])
		all := list(t, s.Admin, &pb.ListAuditEntriesRequest{})
		assert.Len(t, all, 9)
		assert.Contains(t, all, "create school A first.csv code:>A name:>A")
		for size := range int32(3) {
			assert.Equal(t, all, list(t, s.Admin, &pb.ListAuditEntriesRequest{PageSize: size + 1}))
		}
		assert.Regexp(t, `admin +update +scorecard of student 1 Ann +A +1 +height +160 +161 +import job 2 second.csv`, s.MustRun(t, "audit", "--school", "A"))
	})
}

func TestTeachersSeeOnlyTheirOwnSchoolsSide(t *testing.T) {
	t.Parallel()
	s, ctx := apptest.New(t), t.Context()
	last, this := s.Campaign(t, "2024-10-15"), s.Campaign(t, "2025-10-15")
	a, b := s.School(t, "A", ""), s.School(t, "B", "")
	row := apptest.Boy(1)
	row.LocalNo, row.Readings = "A17", []fitness.Reading{{Item: apptest.Item("height"), Status: fitness.Measured, Value: 150_00}}
	s.Import(t, last, a, row)
	for _, change := range []*pb.UpdateStudentRequest{{StudentId: 1, SchoolId: new(int32(b.ID))}, {StudentId: 1, Name: new("New Name")}} {
		_, err := pb.NewStudentServiceClient(s.Admin).UpdateStudent(ctx, change)
		require.NoError(t, err)
	}
	row.Name, row.LocalNo, row.Readings[0].Value = "New Name", "", 160_00
	s.Import(t, this, b, row)
	teacherOfA := s.Conn(t, s.Token(t, auth.TokenSpec{Role: scope.Teacher, School: a.ID}))
	teacherOfB := s.Conn(t, s.Token(t, auth.TokenSpec{Role: scope.Teacher, School: b.ID}))

	for _, student := range []int32{0, 1} {
		seenByA := strings.Join(list(t, teacherOfA, &pb.ListAuditEntriesRequest{StudentId: student}), "\n")
		assert.Contains(t, seenByA, "transfer_out student A local_no:A17> school:A>")
		assert.Contains(t, seenByA, "height:>150")
		assert.NotRegexp(t, `New Name|160|\bB\b|token`, seenByA)
		seenByB := strings.Join(list(t, teacherOfB, &pb.ListAuditEntriesRequest{StudentId: student}), "\n")
		assert.Contains(t, seenByB, "transfer_in student New Name B school:>B")
		assert.Contains(t, seenByB, "height:>160")
		assert.NotRegexp(t, `A17|150|\bA\b|token`, seenByB)
	}
	assert.Contains(t, list(t, s.Admin, &pb.ListAuditEntriesRequest{SchoolId: int32(a.ID)})[0], "create token A")
	_, err := pb.NewAuditServiceClient(teacherOfA).ListAuditEntries(ctx, &pb.ListAuditEntriesRequest{SchoolId: int32(b.ID)})
	assert.Equal(t, codes.PermissionDenied, status.Code(err))
}

func TestPagesAreCompleteWhileScorecardsMove(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	campaign := s.Campaign(t, "2025-10-15")
	s.Import(t, campaign, s.School(t, "A", ""), apptest.Boys(250)...)
	read := func() []string {
		return list(t, s.Admin, &pb.ListAuditEntriesRequest{CampaignId: int32(campaign), PageSize: 60})
	}
	want := read()
	require.Len(t, slices.Compact(slices.Sorted(slices.Values(want))), 251)

	shards := pb.NewShardServiceClient(s.Admin)
	_, err := shards.AddShard(t.Context(), &pb.AddShardRequest{Name: "second", Dsn: testenv.SQLite.NewDatabase(t)})
	require.NoError(t, err)
	started, err := shards.RebalanceShards(t.Context(), &pb.RebalanceShardsRequest{})
	require.NoError(t, err)
	job := started.GetJob()
	for job.GetState() < pb.JobState_JOB_STATE_SUCCEEDED {
		job, err = pb.NewJobServiceClient(s.Admin).GetJob(t.Context(), &pb.GetJobRequest{JobId: job.GetId()})
		require.NoError(t, err)
		require.Equal(t, want, read())
	}
	assert.Equal(t, pb.JobState_JOB_STATE_SUCCEEDED, job.GetState())
}

func TestTheDemoIsRecordedAsTheDemo(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	sample, err := demo.Load(t.Context(), s.App)
	require.NoError(t, err)
	page, err := pb.NewAuditServiceClient(s.Admin).ListAuditEntries(t.Context(), &pb.ListAuditEntriesRequest{StudentId: int32(sample.Student)})
	require.NoError(t, err)
	actors := map[string]string{}
	for _, entry := range page.GetEntries() {
		actors[entry.GetSubject()] = entry.GetActor()
	}
	assert.Equal(t, map[string]string{"student": "demo", "scorecard": "demo"}, actors)
}

func TestJobListTellsADryRunFromAnImport(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	s.Campaign(t, "2025-10-15")
	importFile(t, s, "trial.csv", "8,G1,Ann,F,160,50\n8,G2,Bo,M,tall,60\n", "--dry-run")
	importFile(t, s, "real.csv", "8,G1,Ann,F,160,50\n")
	jobs := s.MustRun(t, "job", "list")
	assert.Regexp(t, `(?m)^1 +import \(dry run\) +succeeded .* A +admin +1 +trial.csv$`, jobs)
	assert.Regexp(t, `(?m)^2 +import +succeeded .* A +admin +0 +real.csv$`, jobs)
}
