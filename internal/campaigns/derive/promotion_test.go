package derive_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

const promoteFrom = "--promote-from"

func TestPromotionCarriesRostersForward(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	a, b, closed := s.School(t, "A", "East"), s.School(t, "B", "West"), s.School(t, "C", "West")
	autumn, spring := s.Campaign(t, "2024-10-15"), s.Campaign(t, "2025-04-15")
	cards := s.Import(t, autumn, a,
		apptest.Boy(1), boy(2, 7, "初一(1)班"), boy(3, 6, "601"), boy(4, 7, "701"), boy(5, 7, "701"), boy(6, 7, "701"), boy(7, 7, "701"), boy(8, 7, "701"))
	s.Import(t, autumn, closed, boy(9, 7, "1"))
	student := func(n int) string { return fmt.Sprint(cards[n-1].Student()) }
	s.MustRun(t, "student", "update", "--student", student(2), "--name", "Renamed")
	s.MustRun(t, "student", "transfer", "--student", student(4), "--school", "B")
	s.Import(t, spring, b, boy(5, 7, "七(3)班"))
	s.MustRun(t, "student", "erase", "--student", student(6), "--yes")
	s.MustRun(t, "student", "merge", "--student", student(7), "--into", student(4))
	_, err := s.Ledger.RemoveScorecard(t.Context(), ledger.Request{Scope: system, Campaign: autumn}, cards[7].Student(), 1)
	require.NoError(t, err)
	s.MustRun(t, "school", "update", "--school", "A", "--region", "North")
	s.MustRun(t, "school", "delete", "--school", "C", "--yes")
	s.MustRun(t, "campaign", "lock", "--campaign", fmt.Sprint(autumn))

	assert.Equal(t, []string{
		"A 6 1 - 0 1 0 0 0",
		"A 7 3 8 1 0 0 2 0",
		"A 8 1 9 1 0 0 0 0",
		"B 7 0 8 2 0 2 0 0",
		"C 7 1 8 0 0 0 0 1",
	}, tableRows(s.MustRun(t, createArgs("2025-10-15", promoteFrom, autumn, "--dry-run")...)))
	assert.NotContains(t, s.MustRun(t, "campaign", "list"), "New")

	next := create(t, s, "2025-10-15", promoteFrom, autumn)
	assert.Equal(t, []string{
		`Student 1: school 1, North, grade 9, class "1", 0 results`,
		`Renamed: school 1, North, grade 8, class "初二(1)班", 0 results`,
		`Student 4: school 2, West, grade 8, class "", 0 results`,
		`Student 5: school 2, West, grade 8, class "八(3)班", 0 results`,
	}, rosterOf(t, s, next))
	audit := s.MustRun(t, "audit", "--campaign", fmt.Sprint(next))
	assert.Contains(t, audit, "promoted_from")
	assert.Contains(t, audit, "Renamed")

	// The student who finished primary school stays on at the same school.
	assert.Equal(t, cards[2].Student(), s.Import(t, next, a, boy(3, 7, "701"))[0].Student())

	s.MustRun(t, "campaign", "delete", "--campaign", fmt.Sprint(next), "--yes")
	history, err := s.Students.History(t.Context(), system, ledger.HistoryQuery{Student: cards[0].Student(), Limit: 10})
	require.NoError(t, err)
	assert.Len(t, history.Entries, 1, "deleting the campaign takes the promotion back")
}

func TestPromotionFollowsALeaverToTheirNewSchool(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	source := s.Campaign(t, "2024-10-15")
	cards := s.Import(t, source, s.School(t, "A", "East"), apptest.Boys(2)...)
	s.School(t, "B", "West")
	for _, card := range cards {
		s.MustRun(t, "scorecard", "mark-leaver", "--campaign", fmt.Sprint(source), "--student", fmt.Sprint(card.Student()))
	}
	s.MustRun(t, "student", "transfer", "--student", fmt.Sprint(cards[1].Student()), "--school", "B")

	next := create(t, s, "2025-10-15", promoteFrom, source)
	assert.Equal(t, []string{`Student 2: school 2, West, grade 9, class "", 0 results`}, rosterOf(t, s, next))
	assert.EqualValues(t, 1, rosterJob(t, s, "promotion", next).GetPromotion().GetCounts().GetSourceCount())
}

func TestGradesAdvanceByAcademicYears(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	spring := s.Campaign(t, "2025-04-20")
	s.Import(t, spring, s.School(t, "A", "East"), boy(1, 7, "701"))
	for date, want := range map[string]string{"2025-04-20": "701", "2025-08-31": "701", "2025-09-01": "801", "2027-04-20": "901", "2027-09-01": "", "2148-10-01": ""} {
		var class string
		for _, card := range liveCards(t, s, create(t, s, date, promoteFrom, spring)) {
			class = card.Class
			assert.Equal(t, fmt.Sprint(card.Grade, "01"), class, date)
		}
		assert.Equal(t, want, class, date)
	}
	assert.Contains(t, refusal(t, s, s.Config.AdminToken, createArgs("2025-04-19", promoteFrom, spring)...), "cannot be before 2025-04-20")
	assert.Contains(t, refusal(t, s, s.Config.AdminToken, createArgs("2025-10-15", promoteFrom, 99)...), "no campaign 99")
	assert.Contains(t, refusal(t, s, s.Config.AdminToken, createArgs("2025-10-15", promoteFrom, 0)...), "cannot be 0")
}

func TestPromotionTakesTheSourcesStandardAndItsStages(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	s.MustRun(t, "standard", "load", "../../../examples/club-standard.yaml")
	source := s.Campaign(t, "2024-10-15")
	s.Import(t, source, s.School(t, "A", "East"), boy(1, 2, ""), boy(2, 4, ""), boy(3, 6, ""))

	club := create(t, s, "2025-10-15", promoteFrom, source, "--standard", "club")
	counts := rosterJob(t, s, "promotion", club).GetPromotion().GetCounts()
	assert.Equal(t, []int64{1, 1, 1}, []int64{counts.GetSkippedCount(), counts.GetEnrolledCount(), counts.GetLeaverCount()})
	cards := liveCards(t, s, create(t, s, "2026-10-15", promoteFrom, club))
	require.Len(t, cards, 1)
	assert.Equal(t, "club@1", cards[0].Standard)
}

func TestARepeatedRequestPromotesOnce(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	source, other := s.Campaign(t, "2024-10-15"), s.Campaign(t, "2024-11-15")
	s.Import(t, source, s.School(t, "A", "East"), apptest.Boys(2)...)
	first := create(t, s, "2025-10-15", promoteFrom, source, "--request-id", "once")
	assert.Equal(t, first, create(t, s, "2025-10-15", promoteFrom, source, "--request-id", "once"))
	assert.EqualValues(t, 2, rosterJob(t, s, "promotion", first).GetPromotion().GetCounts().GetEnrolledCount())
	assert.Contains(t, refusal(t, s, s.Config.AdminToken, createArgs("2025-10-15", promoteFrom, other, "--request-id", "once")...), "already used")
}

// The first batch has read its students when one is erased and another is uploaded. The job then fails after that batch's
// commit, and resumes without a checkpoint.
func TestPromotionSurvivesRacesAndACrash(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		s := apptest.Start(t, apptest.Config(t, engine))
		school, source := s.School(t, "A", "East"), s.Campaign(t, "2024-10-15")
		cards := s.Import(t, source, school, apptest.Boys(5)...)
		next := source + 1
		planned, raced := make(chan struct{}), make(chan struct{})
		commits := 0
		s.Deriver.UseSmallBatches(3, func() error {
			if commits == 0 {
				close(planned)
				<-raced
			}
			return nil
		}, func() error {
			if commits++; commits == 1 {
				return jobs.RetryLater("a crash")
			}
			return nil
		})
		exit := make(chan int, 1)
		go func() {
			_, _, code := s.Command(t, s.Config.AdminToken, createArgs("2025-10-15", promoteFrom, source)...)
			exit <- code
		}()
		func() {
			defer close(raced)
			<-planned
			s.MustRun(t, "student", "erase", "--student", fmt.Sprint(cards[0].Student()), "--yes")
			s.Import(t, next, school, boy(2, 8, "repeats"))
		}()
		require.Zero(t, <-exit)

		assert.Equal(t, []string{
			`Student 2: school 1, East, grade 8, class "repeats", 0 results`,
			`Student 3: school 1, East, grade 9, class "1", 0 results`,
			`Student 4: school 1, East, grade 9, class "1", 0 results`,
			`Student 5: school 1, East, grade 9, class "1", 0 results`,
		}, rosterOf(t, s, next))
		histories, err := s.Ledger.Histories(t.Context(), system, []fitness.CardID{fitness.NewCardID(next, cards[0].Student())})
		require.NoError(t, err)
		for _, entry := range histories[0].Entries {
			assert.Zero(t, entry.Card.Identity)
		}
		counts := rosterJob(t, s, "promotion", next).GetPromotion().GetCounts()
		assert.Equal(t, []int64{4, 3, 1}, []int64{counts.GetSourceCount(), counts.GetEnrolledCount(), counts.GetKeptCount()})
	})
}
