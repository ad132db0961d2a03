package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestWhichStudentARowNames(t *testing.T) {
	t.Parallel()
	w := newWorld(t, testenv.SQLite, 0)
	other := w.School(t, "B", "")
	for _, step := range []struct {
		why                   string
		school                fitness.School
		national, local, name string
		student               fitness.StudentID
		refusal               string
	}{
		{"a new student", w.school, "", "007", "张三", 1, ""},
		{"spaces in a name do not matter", w.school, "", "007", "张　三", 1, ""},
		{"leading zeros do", w.school, "", "7", "张三", 2, ""},
		{"a school's own number means nothing elsewhere", other, "", "007", "张三", 3, ""},
		{"the same number in another class", w.school, "", "007", "李四", 0, ledger.ReasonNumberTaken},
		{"a national number is learned", w.school, "g1", "007", "张三", 1, ""},
		{"and then is enough, and corrects the name", w.school, "G1", "", "张叁", 1, ""},
		{"it outranks a school's number", w.school, "G2", "007", "李四", 4, ""},
		{"a mistyped one is not a transfer", other, "G1", "", "王五", 0, ledger.ReasonNumberTaken},
		{"another school holds this campaign's scorecard", other, "G1", "", "", 0, fitness.ReasonOtherSchool},
	} {
		row := apptest.Boy(0)
		row.Identity = fitness.Identity{NationalNo: step.national, LocalNo: step.local, Name: step.name}
		outcomes, err := w.Ledger.Import(t.Context(), ledger.Import{Campaign: w.campaign, School: step.school, Rows: []fitness.Enrolment{row}})
		require.NoError(t, err)
		assert.Equal(t, step.refusal, apperr.ReasonOf(outcomes[0].Err), step.why)
		assert.Equal(t, step.student, outcomes[0].Student, step.why)
		assert.Equal(t, step.name == "张叁", outcomes[0].FormerName == "张三", step.why)
	}
	nameless := apptest.Boy(0)
	nameless.Identity = fitness.Identity{NationalNo: "G1"}
	card := w.Import(t, w.Campaign(t, "2026-10-15"), other, nameless)[0]
	assert.Empty(t, must[fitness.Scorecard](t)(w.Ledger.Scorecard(t.Context(), ledger.Caller{}, card)).Name, "a number alone reveals no name, and moves nobody")

	student := must[fitness.Student](t)(w.Catalog.Student(t.Context(), 1))
	assert.Equal(t, fitness.Identity{NationalNo: "G1", LocalNo: "007", Name: "张叁"}, student.Identity)
	assert.Equal(t, w.school.ID, student.School)
}

func TestABatchSentAgainReturnsItsFirstOutcome(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		w := newWorld(t, engine, 0)
		batch := ledger.Import{Campaign: w.campaign, School: w.school, RequestID: "job/1", Rows: apptest.Boys(200)}
		var workers errgroup.Group
		outcomes := make([][]ledger.RowOutcome, 3)
		for i := range outcomes {
			workers.Go(func() (err error) {
				outcomes[i], err = w.Ledger.Import(t.Context(), batch)
				return err
			})
		}
		require.NoError(t, workers.Wait())
		assert.Equal(t, ledger.RowOutcome{Merge: fitness.Merge{Enrolled: true, Created: 8}, Student: 200}, outcomes[0][199])
		assert.Equal(t, outcomes[0], outcomes[1])
		assert.Equal(t, outcomes[0], outcomes[2])

		batch.First, batch.Rows = 200, batch.Rows[:1]
		later := must[[]ledger.RowOutcome](t)(w.Ledger.Import(t.Context(), batch))
		assert.Equal(t, ledger.ReasonListedTwice, apperr.ReasonOf(later[0].Err))
	})
}

func TestABatchIsOnlyNewIfItsCommitChangesNoStudent(t *testing.T) {
	t.Parallel()
	w := newWorld(t, testenv.SQLite, 0)
	for _, step := range []struct {
		why  string
		rows []fitness.Identity
		want bool
	}{
		{"all are new", []fitness.Identity{{NationalNo: "G1", LocalNo: "1"}, {LocalNo: "2", Name: "张三"}}, true},
		{"one is known", []fitness.Identity{{NationalNo: "G3"}, {NationalNo: "G1", LocalNo: "1"}}, false},
		{"one wants a number that is taken", []fitness.Identity{{NationalNo: "G4", LocalNo: "1"}}, false},
		{"there are none", nil, false},
	} {
		batch := ledger.Import{Campaign: w.campaign, School: w.school, Rows: apptest.Boys(len(step.rows))}
		for i, identity := range step.rows {
			batch.Rows[i].Identity = identity
		}
		assert.Equal(t, step.want, must[*ledger.PreparedImport](t)(w.Ledger.PrepareImport(t.Context(), batch)).OnlyNew(), step.why)
	}
}
