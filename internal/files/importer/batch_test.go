package importer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// rowsFixture is a server with one school and one campaign.
type rowsFixture struct {
	*apptest.Server
	school   fitness.School
	campaign fitness.CampaignID
}

func newRowsFixture(t *testing.T, engine testenv.Engine) rowsFixture {
	t.Helper()
	s := apptest.Start(t, configWithoutReports(t, engine))
	return rowsFixture{s, s.School(t, "A", "North"), s.Campaign(t, "2025-10-15")}
}

func TestMatchingARowToAStudent(t *testing.T) {
	t.Parallel()
	f := newRowsFixture(t, testenv.SQLite)
	other := f.School(t, "B", "")
	for _, step := range []struct {
		why                   string
		school                fitness.School
		national, local, name string
		student               fitness.StudentID
		refusal               string
	}{
		{"a new student", f.school, "", "007", "张三", 1, ""},
		{"spaces in a name do not matter", f.school, "", "007", "张　三", 1, ""},
		{"leading zeros in a number matter", f.school, "", "7", "张三", 2, ""},
		{"a school's own number means nothing elsewhere", other, "", "007", "张三", 3, ""},
		{"the same number in another class", f.school, "", "007", "李四", 0, "NUMBER_OF_OTHER_STUDENT"},
		{"a national number is added to the student", f.school, "g1", "007", "张三", 1, ""},
		{"a national number alone matches, and corrects the name", f.school, "G1", "", "张叁", 1, ""},
		{"a national number outranks a school's number", f.school, "G2", "007", "李四", 4, ""},
		{"a mistyped national number is not a transfer", other, "G1", "", "王五", 0, "NUMBER_OF_OTHER_STUDENT"},
		{"another school has this campaign's scorecard", other, "G1", "", "", 0, fitness.ReasonOtherSchool},
	} {
		row := apptest.Boy(0)
		row.Identity = fitness.Identity{NationalNo: step.national, LocalNo: step.local, Name: step.name}
		outcomes, err := f.Importer.WriteBatch(t.Context(), importer.Batch{Scope: scope.System("test"), Campaign: f.campaign, School: step.school, Rows: []fitness.Enrolment{row}})
		require.NoError(t, err)
		assert.Equal(t, step.refusal, apperr.ReasonOf(outcomes[0].Err), step.why)
		assert.Equal(t, step.student, outcomes[0].Student, step.why)
		assert.Equal(t, step.name == "张叁", outcomes[0].FormerName == "张三", step.why)
	}
	nameless := apptest.Boy(0)
	nameless.Identity = fitness.Identity{NationalNo: "G1"}
	card := f.Import(t, f.Campaign(t, "2026-10-15"), other, nameless)[0]
	stored, err := f.Ledger.Scorecard(t.Context(), scope.System("test"), card)
	require.NoError(t, err)
	assert.Empty(t, stored.Name, "a number alone reveals no name, and transfers nobody")

	student, err := f.Catalog.Student(t.Context(), 1)
	require.NoError(t, err)
	assert.Equal(t, fitness.Identity{NationalNo: "G1", LocalNo: "007", Name: "张叁"}, student.Identity)
	assert.Equal(t, f.school.ID, student.School)
}

func TestABatchSentAgainReturnsItsFirstOutcome(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newRowsFixture(t, engine)
		batch := importer.Batch{Scope: scope.System("test"), Campaign: f.campaign, School: f.school, RequestID: "job/1", Rows: apptest.Boys(200)}
		var workers errgroup.Group
		outcomes := make([][]importer.RowOutcome, 3)
		for i := range outcomes {
			workers.Go(func() (err error) {
				outcomes[i], err = f.Importer.WriteBatch(t.Context(), batch)
				return err
			})
		}
		require.NoError(t, workers.Wait())
		assert.Equal(t, importer.RowOutcome{Merge: fitness.Merge{Enrolled: true, Created: 8}, Student: 200}, outcomes[0][199])
		assert.Equal(t, outcomes[0], outcomes[1])
		assert.Equal(t, outcomes[0], outcomes[2])

		batch.FirstRow, batch.Rows = 200, batch.Rows[:1]
		later, err := f.Importer.WriteBatch(t.Context(), batch)
		require.NoError(t, err)
		assert.Equal(t, "STUDENT_LISTED_TWICE", apperr.ReasonOf(later[0].Err))
	})
}

func TestABatchIsOnlyNewIfItsCommitChangesNoStudent(t *testing.T) {
	t.Parallel()
	f := newRowsFixture(t, testenv.SQLite)
	for _, step := range []struct {
		why  string
		rows []fitness.Identity
		want bool
	}{
		{"every student is new", []fitness.Identity{{NationalNo: "G1", LocalNo: "1"}, {LocalNo: "2", Name: "张三"}}, true},
		{"one student is known", []fitness.Identity{{NationalNo: "G3"}, {NationalNo: "G1", LocalNo: "1"}}, false},
		{"a new student has a school number that is taken", []fitness.Identity{{NationalNo: "G4", LocalNo: "1"}}, false},
		{"there are no rows", nil, false},
	} {
		batch := importer.Batch{Scope: scope.System("test"), Campaign: f.campaign, School: f.school, Rows: apptest.Boys(len(step.rows))}
		for i, identity := range step.rows {
			batch.Rows[i].Identity = identity
		}
		onlyNew, err := f.Importer.MatchesOnlyNewStudents(t.Context(), batch)
		require.NoError(t, err)
		assert.Equal(t, step.want, onlyNew, step.why)
	}
}
