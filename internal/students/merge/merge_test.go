package merge_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/students/merge"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const target, source fitness.StudentID = 1, 2

var system = scope.System("test")

// fixture has two records of one child. In campaign 1 only the source has a scorecard, in campaign 2 both have one, and
// in campaign 3 neither has.
type fixture struct {
	*apptest.Server
	school  fitness.School
	teacher string
}

func row(identity fitness.Identity, values map[string]int) fitness.Enrolment {
	row := fitness.Enrolment{Identity: identity, Placement: apptest.Boy(1).Placement}
	for item, value := range values {
		row.Readings = append(row.Readings, fitness.Reading{Item: apptest.Item(item), Status: fitness.Measured, Value: fitness.Hundredths(value * 100)})
	}
	return row
}

func newFixture(t *testing.T, engine testenv.Engine, disabledWorkers ...string) *fixture {
	t.Helper()
	f := &fixture{Server: apptest.Start(t, apptest.Config(t, engine), disabledWorkers...)}
	f.school = f.School(t, "S1", "East")
	for _, date := range []string{"2024-10-15", "2025-10-15", "2026-10-15"} {
		f.Campaign(t, date)
	}
	f.Import(t, 2, f.school, row(fitness.Identity{LocalNo: "7", Name: "李明"}, map[string]int{"height": 165, "pull_ups": 5, "standing_long_jump": 200}))
	duplicate := fitness.Identity{NationalNo: "G1", Name: "李名"}
	f.Import(t, 1, f.school, row(duplicate, map[string]int{"height": 160}))
	f.Import(t, 2, f.school, row(duplicate, map[string]int{"height": 165, "weight": 52, "pull_ups": 9, "standing_long_jump": 210}))
	f.teacher = f.Token(t, auth.TokenSpec{Role: scope.Teacher, School: f.school.ID})
	return f
}

func (f *fixture) card(t *testing.T, campaign fitness.CampaignID, student fitness.StudentID) *fitness.Scorecard {
	t.Helper()
	id := fitness.NewCardID(campaign, student)
	cards, err := f.Ledger.Cards(t.Context(), system, []fitness.CardID{id})
	require.NoError(t, err)
	return new(cards[id])
}

// values returns a scorecard's live results in whole units.
func (f *fixture) values(t *testing.T, campaign fitness.CampaignID, student fitness.StudentID) map[string]int {
	t.Helper()
	values := map[string]int{}
	for _, result := range f.card(t, campaign, student).Results {
		if result.Live() {
			values[fitness.DefaultStandard().Item(result.Item).Code] = int(result.Value / 100)
		}
	}
	return values
}

// merge runs `student merge` for the two records, and returns all its output and whether it succeeded.
func (f *fixture) merge(t *testing.T, token string, flags ...string) (string, bool) {
	t.Helper()
	stdout, stderr, exit := f.Command(t, token, append([]string{"student", "merge", "--student", "2", "--into", "1"}, flags...)...)
	return stdout + stderr, exit == 0
}

func (f *fixture) get(t *testing.T, token, path string) string {
	t.Helper()
	status, body := f.REST(t, token, "GET", path, "")
	require.Equal(t, http.StatusOK, status, body)
	return body
}

// record writes one result directly, like a call that looked its student up before the merge began.
func (f *fixture) record(ctx context.Context, campaign fitness.CampaignID, student fitness.StudentID, item string, value int) error {
	outcomes, err := f.Ledger.Commit(ctx, &ledger.Write{
		Scope: system, Campaign: campaign, Cause: fitness.ByImport,
		Edits: []ledger.Edit{{Student: student, Apply: func(card *fitness.Scorecard, std *fitness.Standard) ([]byte, error) {
			enrolment := row(fitness.Identity{}, map[string]int{item: value})
			enrolment.School = f.school.ID
			_, err := card.Merge(enrolment, std, true)
			return nil, err
		}}},
	})
	return apperr.First(err, outcomes[0].Err)
}

func TestAMergeJoinsEveryCampaignAndKeepsEveryValue(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine)
		oldToken := f.Token(t, auth.TokenSpec{Role: scope.Student, Student: source})

		output, ok := f.merge(t, f.teacher, "--dry-run")
		require.True(t, ok, output)
		for _, want := range []string{`merged +1 +1 +G1 +7 +李明`, `1 +height +160 +- +moves`, `2 +pull_ups +9 +5 +conflict`} {
			assert.Regexp(t, want, output)
		}
		output, ok = f.merge(t, f.teacher, "--choose", "2:pull_ups=student")
		require.False(t, ok)
		assert.Regexp(t, `2:standing_long_jump +210 +200`, output)
		require.True(t, f.card(t, 1, source).Live())

		output, ok = f.merge(t, f.teacher, "--choose", "2:pull_ups=student", "--keep", "into")
		require.True(t, ok, output)
		assert.Contains(t, output, "2 scorecards, 3 results taken, 2 conflicts")
		assert.Equal(t, map[string]int{"height": 160}, f.values(t, 1, target))
		assert.Equal(t, map[string]int{"height": 165, "weight": 52, "bmi": 19, "pull_ups": 9, "standing_long_jump": 200}, f.values(t, 2, target))
		for campaign := range fitness.CampaignID(2) {
			assert.Equal(t, fitness.Withdrawn, f.card(t, campaign+1, source).Presence)
			assert.Equal(t, fitness.Identity{NationalNo: "G1", LocalNo: "7", Name: "李明"}, f.card(t, campaign+1, target).Identity)
		}
		for id, value := range map[fitness.DataID]string{
			fitness.NewCardID(2, target).Result(apptest.Item("pull_ups")):           "5",
			fitness.NewCardID(2, source).Result(apptest.Item("standing_long_jump")): "210",
		} {
			assert.Contains(t, output, fmt.Sprint(id))
			assert.Regexp(t, `"value": ?`+value+`\b`, f.get(t, f.teacher, fmt.Sprintf("/v1/results/%d/versions", id)))
		}

		assert.JSONEq(t, f.get(t, f.teacher, "/v1/students/1"), f.get(t, f.teacher, "/v1/students/2"))
		history := f.get(t, f.teacher, "/v1/students/1/history")
		assert.JSONEq(t, history, f.get(t, f.teacher, "/v1/students/2/history"))
		assert.JSONEq(t, history, f.get(t, oldToken, "/v1/students/me/history"))
		assert.NotContains(t, f.MustRun(t, "student", "list")+f.MustRun(t, "export", "--campaign", "2"), "李名")
		for campaign := range fitness.CampaignID(3) {
			assert.Equal(t, "STUDENT_MERGED", apperr.ReasonOf(f.record(t.Context(), campaign+1, source, "height", 170)))
		}

		output, ok = f.merge(t, f.teacher)
		require.True(t, ok, output)
		assert.Contains(t, output, "0 scorecards")
		f.MustRun(t, "reconcile", "--all")
	})
}

func TestTheFileThatMadeADuplicateDoesNotRenameTheMergedStudent(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	output, ok := f.merge(t, f.teacher, "--keep", "into")
	require.True(t, ok, output)

	file := filepath.Join(t.TempDir(), "again.csv")
	require.NoError(t, os.WriteFile(file, []byte("national_no,name,sex,grade,height\nG1,李名,M,8,171\n"), 0o600))
	f.MustRun(t, "import", file, "--campaign", "3", "--school", "S1")
	assert.Equal(t, map[string]int{"height": 171}, f.values(t, 3, target))
	assert.Equal(t, "李明", f.card(t, 3, target).Name)
	assert.Contains(t, f.get(t, f.teacher, "/v1/students/1"), "李明")
}

func TestLockedCampaignsAndOtherSchoolsNeedAnAdmin(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	refused := func(token, want string, flags ...string) {
		t.Helper()
		output, ok := f.merge(t, token, append(flags, "--keep", "into")...)
		require.False(t, ok)
		assert.Contains(t, output, want)
	}
	f.MustRun(t, "campaign", "lock", "--campaign", "1")
	refused(f.Config.AdminToken, "campaign 1, which is locked")
	refused(f.teacher, "may not make this call", "--include-locked")
	_, err := f.Ledger.Enrol(t.Context(), ledger.Request{Scope: system, Campaign: 3}, source,
		fitness.Placement{School: f.School(t, "S2", "East").ID, Grade: 9, Sex: fitness.Male})
	require.NoError(t, err)
	refused(f.teacher, "scorecard at another school", "--dry-run")

	output, ok := f.merge(t, f.Config.AdminToken, "--keep", "into", "--include-locked")
	require.True(t, ok, output)
	assert.Equal(t, map[string]int{"height": 160}, f.values(t, 1, target))
	assert.EqualValues(t, 2, f.card(t, 3, target).School)
}

func TestHiddenAndDeletedCampaignsDoNotStopAMerge(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	f.MustRun(t, "campaign", "delete", "--campaign", "1", "--yes")
	f.MustRun(t, "campaign", "delete", "--campaign", "3", "--yes")
	output, ok := f.merge(t, f.teacher, "--keep", "into")
	require.True(t, ok, output)
	f.MustRun(t, "campaign", "restore", "--campaign", "1")
	assert.Equal(t, map[string]int{"height": 160}, f.values(t, 1, target))
	assert.False(t, f.card(t, 1, source).Live())
}

func TestErasureReachesEveryRecordOfTheChild(t *testing.T) {
	t.Parallel()
	for _, erased := range []string{"2", "3"} {
		t.Run("student "+erased, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, testenv.SQLite)
			f.Import(t, 3, f.school, apptest.Boy(3))
			f.MustRun(t, "student", "merge", "--student", "2", "--into", "1", "--keep", "into")
			f.MustRun(t, "student", "merge", "--student", "1", "--into", "3")
			require.Contains(t, f.get(t, f.teacher, "/v1/students/2"), "Student 3")

			f.MustRun(t, "student", "erase", "--student", erased, "--yes")
			for id := range fitness.StudentID(3) {
				student, err := f.Catalog.Student(t.Context(), id+1)
				require.NoError(t, err)
				assert.True(t, student.Erased)
				assert.Zero(t, student.Identity)
				assert.Equal(t, fitness.Erased, f.card(t, 2, id+1).Presence)
			}
			f.MustRun(t, "reconcile", "--all")
		})
	}
}

func TestTheNumbersOfAMergedRecordCanBeTakenOrFreed(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite)
	f.MustRun(t, "student", "update", "--student", "1", "--national-no", "G2")
	f.MustRun(t, "student", "update", "--student", "2", "--local-no", "8")
	f.MustRun(t, "student", "merge", "--student", "2", "--into", "1", "--keep", "into")
	uploaded := f.Import(t, 3, f.school, row(fitness.Identity{NationalNo: "G1", Name: "李名"}, map[string]int{"height": 170}))
	assert.Equal(t, []fitness.CardID{fitness.NewCardID(3, target)}, uploaded)
	assert.Equal(t, fitness.Identity{NationalNo: "G2", LocalNo: "7", Name: "李明"}, f.card(t, 3, target).Identity)
	assert.Contains(t, f.MustRun(t, "student", "update", "--student", "1", "--national-no", "G1"), "G1")

	status, body := f.REST(t, f.teacher, "POST", "/v1/students", `{"local_no": "8"}`)
	require.Equal(t, http.StatusConflict, status)
	assert.Contains(t, body, "李明")
	_, body = f.REST(t, f.teacher, "PATCH", "/v1/students/2", `{"name": "Other"}`)
	assert.Contains(t, body, "STUDENT_MERGED")
	f.MustRun(t, "student", "update", "--student", "2", "--local-no", "")
	status, body = f.REST(t, f.teacher, "POST", "/v1/students", `{"local_no": "8"}`)
	assert.Equal(t, http.StatusOK, status, body)
}

// hookedCatalog is the real catalog, with a hook that runs after a merge or its job has changed it. A job saves its
// progress between its writes to the shards, so an error from the hook stops a merge between any two steps.
type hookedCatalog struct {
	*store.Catalog
	beforeSave func() error
	afterJoin  func() error
}

func (c hookedCatalog) ChangeJob(ctx context.Context, id int64, change func(*store.Job) error, pieces ...store.JobPiece) (store.Job, error) {
	return c.Catalog.ChangeJob(ctx, id, func(job *store.Job) error {
		before := string(job.Checkpoint)
		if err := change(job); err != nil || string(job.Checkpoint) == before {
			return err
		}
		return c.beforeSave()
	}, pieces...)
}

func (c hookedCatalog) ChangeStudentPair(
	ctx context.Context, giver, taker fitness.StudentID, change func(giver, taker *fitness.Student) error,
) (fitness.Student, error) {
	student, err := c.Catalog.ChangeStudentPair(ctx, giver, taker, change)
	if err != nil {
		return student, err
	}
	return student, c.afterJoin()
}

func TestAnInterruptedMergeLosesNoResultAndNoRacingWrite(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite, "jobs")
	ctx, stop := context.WithCancel(t.Context())
	interrupted, saves := jobs.RetryLater("interrupted"), 0
	catalog := hookedCatalog{
		Catalog: f.Catalog,
		afterJoin: func() error {
			// These writes were on their way when the catalog changed: a new conflict, and a new scorecard.
			assert.NoError(t, f.record(ctx, 2, source, "height", 170))
			assert.NoError(t, f.record(ctx, 3, source, "height", 175))
			return interrupted
		},
		beforeSave: func() error {
			if saves++; saves != 2 {
				return nil
			}
			// Campaign 2 has been copied, but the job will copy it again. That must not undo this correction.
			assert.NoError(t, f.record(ctx, 2, target, "pull_ups", 12))
			assert.Equal(t, "STUDENT_MERGED", apperr.ReasonOf(f.record(ctx, 2, source, "weight", 60)))
			return interrupted
		},
	}
	queue := jobs.New(catalog, jobs.Options{LeaseHolder: "test"})
	merger := merge.New(catalog, f.Ledger, f.Students, queue)
	stopped := make(chan struct{})
	go func() { queue.Run(ctx); close(stopped) }()
	defer func() { stop(); <-stopped }()

	job, err := merger.Submit(ctx, system, &pb.MergeDetails{StudentId: 2, IntoStudentId: 1, Choices: []*pb.MergeChoice{
		{CampaignId: 2, Item: "pull_ups", Keep: pb.MergeSide_MERGE_SIDE_STUDENT},
		{CampaignId: 2, Item: "standing_long_jump", Keep: pb.MergeSide_MERGE_SIDE_STUDENT},
	}})
	require.NoError(t, err)
	require.NoError(t, queue.Watch(ctx, system, job.ID, func(latest jobs.Job) error { job = latest; return nil }))
	require.Equal(t, store.JobSucceeded, job.State, jobs.Failure(job))

	assert.Equal(t, map[string]int{"height": 160}, f.values(t, 1, target))
	assert.Equal(t, map[string]int{"height": 165, "weight": 52, "bmi": 19, "pull_ups": 12, "standing_long_jump": 210}, f.values(t, 2, target))
	assert.Equal(t, map[string]int{"height": 175}, f.values(t, 3, target))
	var details pb.MergeDetails
	require.NoError(t, proto.Unmarshal(job.Details, &details))
	assert.EqualValues(t, 3, details.GetScorecards())
	require.Len(t, details.GetConflicts(), 3)
	late := details.GetConflicts()[0]
	assert.True(t, late.GetItem() == "height" && late.GetUnforeseen(), late)
	assert.Regexp(t, `"value": ?170\b`, f.get(t, f.teacher, fmt.Sprintf("/v1/results/%d/versions", late.GetOtherDataId())))
}
