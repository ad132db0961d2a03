package students_test

import (
	"archive/zip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/auth"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

// identityFixture has students 1 and 2 of one school, in campaigns 1 and 2. Nothing runs the second pass of identity
// updates, unless the test does.
type identityFixture struct {
	*apptest.Server
	school  fitness.School
	teacher string
}

func newIdentityFixture(t *testing.T, engine testenv.Engine) *identityFixture {
	t.Helper()
	f := &identityFixture{Server: apptest.Start(t, apptest.Config(t, engine), "identities", "old numbers")}
	f.school = f.School(t, "S1", "East")
	for _, date := range []string{"2024-10-15", "2025-10-15"} {
		f.Import(t, f.Campaign(t, date), f.school, apptest.Boys(2)...)
	}
	f.teacher = f.Token(t, auth.TokenSpec{Role: scope.Teacher, School: f.school.ID})
	return f
}

// call makes a REST call as the teacher, requires a status, and returns the body.
func (f *identityFixture) call(t *testing.T, status int, method, path, body string) string {
	t.Helper()
	got, response := f.REST(t, f.teacher, method, path, body)
	require.Equal(t, status, got, response)
	return response
}

func (f *identityFixture) card(t *testing.T, campaign fitness.CampaignID, student fitness.StudentID) fitness.Scorecard {
	t.Helper()
	id := fitness.NewCardID(campaign, student)
	cards, err := f.Ledger.Cards(t.Context(), scope.System("test"), []fitness.CardID{id})
	require.NoError(t, err)
	return cards[id]
}

func (f *identityFixture) student(t *testing.T, id fitness.StudentID) fitness.Student {
	t.Helper()
	student, err := f.Catalog.Student(t.Context(), id)
	require.NoError(t, err)
	return student
}

// renameInCatalog commits a rename and runs no pass, as if the server had been killed right after the commit.
func (f *identityFixture) renameInCatalog(t *testing.T, id fitness.StudentID, name string) {
	t.Helper()
	_, err := f.Catalog.ChangeStudents(t.Context(), []fitness.StudentID{id}, func(s *fitness.Student) error { s.Name = name; return nil })
	require.NoError(t, err)
}

// renameOnScorecard changes the name on one scorecard alone, as format 1 did.
func (f *identityFixture) renameOnScorecard(t *testing.T, campaign fitness.CampaignID, student fitness.StudentID, name string, cause fitness.Cause) {
	t.Helper()
	_, err := f.Ledger.Commit(t.Context(), &ledger.Write{
		Scope: scope.System("test"), Campaign: campaign, Cause: cause,
		Edits: []ledger.Edit{{Student: student, Apply: func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
			card.Name = name
			return nil, nil
		}}},
	})
	require.NoError(t, err)
}

// requireEverywhere requires that the student, their report card, and each campaign's grid, export and template show
// want and not gone.
func (f *identityFixture) requireEverywhere(t *testing.T, student fitness.StudentID, want, gone string) {
	t.Helper()
	require.NoError(t, f.Ledger.AwaitDelivery(t.Context(), 0, store.CampaignView, store.StudentView))
	places := map[string]string{
		"student":     f.call(t, http.StatusOK, "GET", fmt.Sprint("/v1/students/", student), ""),
		"report card": f.call(t, http.StatusOK, "GET", fmt.Sprintf("/v1/students/%d/history", student), ""),
	}
	for _, campaign := range []string{"1", "2"} {
		places["grid "+campaign] = f.call(t, http.StatusOK, "GET", "/v1/campaigns/"+campaign+"/scorecards", "")
		places["export "+campaign] = f.MustRun(t, "export", "--campaign", campaign)
		template := t.TempDir() + "/template.xlsx"
		f.MustRun(t, "template", "--campaign", campaign, "--school", "S1", "-o", template)
		places["template "+campaign] = workbookText(t, template)
	}
	for place, text := range places {
		require.Contains(t, text, want, place)
		require.NotContains(t, text, gone, place)
	}
}

// workbookText returns the XML of all a workbook's parts.
func workbookText(t *testing.T, path string) string {
	t.Helper()
	book, err := zip.OpenReader(path)
	require.NoError(t, err)
	defer book.Close()
	var text strings.Builder
	for _, part := range book.File {
		reader, err := part.Open()
		require.NoError(t, err)
		content, err := io.ReadAll(reader)
		require.NoError(t, err)
		text.Write(content)
	}
	return text.String()
}
