package derive_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/testing/apptest"
)

const spotCheckOf = "--spot-check-of"

func studentsOf(t *testing.T, s *apptest.Server, campaign fitness.CampaignID) []fitness.StudentID {
	t.Helper()
	return lists.Map(liveCards(t, s, campaign), func(card fitness.Scorecard) fitness.StudentID { return card.ID.Student() })
}

// drawAsDocumented repeats a draw by the formula in the manual.
func drawAsDocumented(cards []fitness.CardID, seed uint32, size int) []fitness.StudentID {
	students := lists.Map(cards, fitness.CardID.Student)
	hash := func(id fitness.StudentID) []byte { return new(sha256.Sum256(fmt.Appendf(nil, "%d:%d", seed, id)))[:] }
	slices.SortFunc(students, func(a, b fitness.StudentID) int { return bytes.Compare(hash(a), hash(b)) })
	return slices.Sorted(slices.Values(students[:size]))
}

func TestASampleFollowsItsSeed(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	source, boys := s.Campaign(t, "2025-10-15"), apptest.Boys(52)
	a, b := s.Import(t, source, s.School(t, "A", "East"), boys[:41]...), s.Import(t, source, s.School(t, "B", "West"), boys[41:]...)
	s.MustRun(t, "student", "transfer", "--student", fmt.Sprint(a[40].Student()), "--school", "B")
	a = a[:40]
	const date = "2025-12-01"

	assert.Equal(t, []string{"A 8 41 30 1", "B 8 11 11 0"}, tableRows(s.MustRun(t, createArgs(date, spotCheckOf, source, "--dry-run")...)))
	bare := create(t, s, date, spotCheckOf, source, "--request-id", "once")
	assert.Equal(t, bare, create(t, s, date, spotCheckOf, source, "--request-id", "once"))
	stored, err := s.Campaigns.Get(t.Context(), system, bare)
	require.NoError(t, err)
	assert.Equal(t, append(drawAsDocumented(a, stored.SampleSeed, 30), drawAsDocumented(b, 0, 11)...), studentsOf(t, s, bare))
	assert.Contains(t, s.MustRun(t, "campaign", "list"), fmt.Sprintf("spot check of %d, seed %d", source, stored.SampleSeed))

	assert.Equal(t, drawAsDocumented(b, 0, 2), studentsOf(t, s, create(t, s, date, spotCheckOf, source, "--seed", "0", "--sample-percent", "10", "--region", "west")))

	// This job fails in the middle of a school.
	commits := 0
	s.Deriver.UseSmallBatches(2, nothing, func() error {
		if commits++; commits == 2 {
			return jobs.RetryLater("a crash")
		}
		return nil
	})
	resumed := create(t, s, date, spotCheckOf, source, "--seed", "4294967295", "--sample-size", "5", "--school", "A")
	assert.Equal(t, drawAsDocumented(a, 4294967295, 5), studentsOf(t, s, resumed))
	counts := rosterJob(t, s, "spot_check", resumed).GetSpotCheck().GetCounts()
	assert.Equal(t, []int64{41, 5, 0}, []int64{counts.GetSourceCount(), counts.GetEnrolledCount(), counts.GetKeptCount()})

	for message, args := range map[string][]string{
		"from 1 to 100":         createArgs(date, spotCheckOf, source, "--sample-percent", "101"),
		"from 1 to 10000":       createArgs(date, spotCheckOf, source, "--sample-size", "-1"),
		"no region":             createArgs(date, spotCheckOf, source, "--region", "Nowhere"),
		"needs --spot-check-of": createArgs(date, promoteFrom, source, "--seed", "1"),
		"is a spot check; use":  createArgs(date, spotCheckOf, bare),
		"which it checks":       createArgs(date, promoteFrom, bare),
	} {
		assert.Contains(t, refusal(t, s, s.Config.AdminToken, args...), message)
	}
}

func TestAnUploadIntoASpotCheckGivesOnlyResults(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	source, boys := s.Campaign(t, "2025-06-15"), apptest.Boys(5)
	s.Import(t, source, s.School(t, "A", "East"), boys[:4]...)
	s.Import(t, source, s.School(t, "B", "East"), boys[4])
	check := create(t, s, "2025-09-15", spotCheckOf, source, "--school", "B")
	before := s.MustRun(t, "student", "list")

	_, stderr, _ := s.Command(t, s.Config.AdminToken, importArgs(t, check, "A", `student_no,local_no,name,sex,grade,class,standing_long_jump
G000001,77,Student 1,M,9,2,200
G000002,,Someone Else,M,8,1,200
G000005,,Student 5,M,8,1,200
G000099,,Newcomer,M,8,1,200
`)...)
	assert.Equal(t, 2, strings.Count(stderr, "a spot check takes only students"), stderr)
	assert.Contains(t, stderr, "Someone Else")
	s.MustRun(t, importArgs(t, check, "A", "name,standing_long_jump\nStudent 3,190\n")...)
	assert.Equal(t, []string{
		`Student 1: school 1, East, grade 8, class "1", 1 results`,
		`Student 3: school 1, East, grade 8, class "1", 1 results`,
		`Student 5: school 2, East, grade 8, class "1", 0 results`,
	}, rosterOf(t, s, check))
	assert.Equal(t, before, s.MustRun(t, "student", "list"))
	assert.Contains(t, refusal(t, s, s.Config.AdminToken, importArgs(t, check, "TYPO", "name,height\nStudent 3,160\n")...), "no school")
	assert.Contains(t, refusal(t, s, s.Config.AdminToken, append(importArgs(t, check, "A", "name,local_no\nStudent 3,5\n"), "--renumber")...), "is a spot check")

	stranger, err := s.Students.CreateStudent(t.Context(), system, 1, fitness.Identity{LocalNo: "9"})
	require.NoError(t, err)
	request, placement := ledger.Request{Scope: system, Campaign: check}, fitness.Placement{Grade: 9, Sex: fitness.Male}
	_, err = s.Ledger.Enrol(t.Context(), request, stranger.ID, placement)
	require.ErrorIs(t, err, fitness.ErrNotInCheckedCampaign)
	card, err := s.Ledger.Enrol(t.Context(), request, 4, placement)
	require.NoError(t, err)
	assert.EqualValues(t, 8, card.Grade)
}

func TestASchoolCannotChangeItsOwnCheck(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	source, school := s.Campaign(t, "2025-10-15"), s.School(t, "A", "East")
	s.School(t, "B", "West")
	student := s.Import(t, source, school, apptest.Boy(1))[0].Student()
	check := create(t, s, "2025-12-01", spotCheckOf, source)
	upload := importArgs(t, check, "A", "student_no,standing_long_jump\nG000001,200\n")

	_, stderr, exit := s.Command(t, s.Token(t, auth.TokenSpec{Role: scope.Officer, Region: "East"}), upload...)
	require.Zero(t, exit, stderr)
	revert := []string{"job", "revert", fmt.Sprint(rosterJob(t, s, "import", check).GetId())}
	transfer := []string{"student", "transfer", "--student", fmt.Sprint(student), "--school", "B", "--campaign", fmt.Sprint(check)}
	assert.Contains(t, refusal(t, s, s.Config.AdminToken, transfer...), "is a spot check")
	for _, role := range []scope.Role{scope.Teacher, scope.SchoolAdmin} {
		token := s.Token(t, auth.TokenSpec{Role: role, School: school.ID})
		assert.Contains(t, refusal(t, s, token, upload...), "only an officer")
		assert.Contains(t, refusal(t, s, token, revert...), "only an officer")
		assert.Contains(t, refusal(t, s, token, "job", "cancel", revert[2]), "only an officer")
		_, err := pb.NewResultServiceClient(s.Conn(t, token)).CreateResult(t.Context(), &pb.CreateResultRequest{
			CampaignId: int32(check), StudentId: int32(student), Item: "pull_ups", Value: new(20.0),
		})
		require.ErrorContains(t, err, "only an officer")
	}

	// Being another region's officer does not help the school's teacher.
	tree, err := s.Catalog.RegionTree(t.Context())
	require.NoError(t, err)
	both, err := scope.New("both", scope.Grant{Role: scope.Officer, Region: "West"}, scope.Grant{Role: scope.Teacher, School: school.ID})
	require.NoError(t, err)
	_, err = s.Ledger.RemoveScorecard(t.Context(), ledger.Request{Scope: both.WithRegions(tree), Campaign: check}, student, 2)
	assert.Equal(t, apperr.ReasonOutOfScope, apperr.ReasonOf(err))
}

func TestASpotCheckIsNoPartOfTheRecord(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	source, school := s.Campaign(t, "2024-10-15"), s.School(t, "A", "East")
	student := s.Import(t, source, school, apptest.Boy(1))[0].Student()
	spring := s.Campaign(t, "2025-04-15")
	s.Import(t, spring, school, boy(1, 8, "moved"))
	check := create(t, s, "2025-05-01", spotCheckOf, source)
	s.Import(t, check, school, apptest.Boy(1))

	defaultID, err := s.Campaigns.Default(t.Context(), system, fitness.DateOf(time.Now()))
	require.NoError(t, err)
	assert.Equal(t, spring, defaultID)

	history, err := s.Students.History(t.Context(), system, ledger.HistoryQuery{Student: student, Limit: 10})
	require.NoError(t, err)
	require.Len(t, history.Entries, 2)
	assert.Equal(t, spring, history.Entries[0].Card.ID.Campaign())

	both := fmt.Sprintf("%d,%d", source, check)
	assert.Len(t, tableRows(s.MustRun(t, "report", "trend", "--campaign", both, "--refresh")), 1)
	assert.Len(t, tableRows(s.MustRun(t, "report", "trend")), 1)

	teacher, err := scope.New("teacher", scope.Grant{Role: scope.Teacher, School: school.ID, Classes: []scope.Class{{Grade: 8, Name: "moved"}}})
	require.NoError(t, err)
	_, err = s.Students.Student(t.Context(), teacher, student)
	require.NoError(t, err, "the student's class is the spring's")

	autumn := s.Campaign(t, "2025-10-15")
	s.MustRun(t, importArgs(t, autumn, "A", "name,standing_long_jump\nStudent 1,190\n")...)
	assert.Equal(t, []string{`Student 1: school 1, East, grade 9, class "moved", 1 results`}, rosterOf(t, s, autumn))
}
