package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

// The server's access table refuses most of these calls first. This test shows that the ledger does not rely on it.
func TestTheLedgerChecksTheScopeOfEveryReadAndWrite(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite, 1)
	ctx, card := t.Context(), f.cards[0]
	otherTeacher, err := scope.New("test", scope.Grant{Role: scope.Teacher, School: f.School(t, "B", "North").ID})
	require.NoError(t, err)
	analyst, err := scope.New("test", scope.Grant{Role: scope.Analyst, Region: "North"})
	require.NoError(t, err)
	roster := ledger.CampaignQuery{CampaignFilter: store.CampaignFilter{Campaign: f.campaign, School: f.school.ID}, Limit: 10}
	// This edit checks nothing itself.
	rename := ledger.Edit{Student: card.Student(), Apply: func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
		card.Name = "renamed"
		return nil, nil
	}}

	for name, caller := range map[string]scope.Scope{"the zero scope": {}, "another school's teacher": otherTeacher, "an analyst": analyst} {
		write := &ledger.Write{Scope: caller, Campaign: f.campaign, Edits: []ledger.Edit{rename}}
		outcomes, _ := f.Ledger.Commit(ctx, write)
		for i, err := range []error{
			outcomes[0].Err,
			errorOf(f.Ledger.Scorecard(ctx, caller, card)),
			errorOf(f.Ledger.Result(ctx, caller, card.Result(fitness.TotalItem))),
			errorOf(f.Ledger.ResultVersions(ctx, caller, card.Result(fitness.TotalItem), 0, 10)),
			errorOf(f.Ledger.Cards(ctx, caller, f.cards)),
			errorOf(f.Ledger.Scorecards(ctx, caller, roster, 0)),
			errorOf(f.Ledger.Classes(ctx, caller, roster, store.Class{})),
			errorOf(f.Ledger.ChangeWriteRules(ctx, caller, f.campaign, "", func(*fitness.Campaign) error { return nil })),
		} {
			assert.True(t, apperr.IsKind(err, apperr.Denied), "%s, call %d: %v", name, i, err)
		}
		history, _ := f.Ledger.History(ctx, caller, ledger.HistoryQuery{Student: card.Student(), Limit: 10})
		assert.Empty(t, history, name)
		for page := range f.Ledger.Scan(ctx, caller, f.campaign, 0) {
			assert.Empty(t, page, name)
		}
	}

	stored, err := f.Ledger.Scorecard(ctx, scope.System("test"), card)
	require.NoError(t, err)
	assert.EqualValues(t, 1, stored.Revision)
}

func TestAnEditCannotMoveAScorecardOutOfItsScope(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite, 1)
	other := f.School(t, "B", "North")
	teacher, err := scope.New("test", scope.Grant{Role: scope.Teacher, School: f.school.ID})
	require.NoError(t, err)

	outcomes, err := f.Ledger.Commit(t.Context(), &ledger.Write{Scope: teacher, Campaign: f.campaign, Edits: []ledger.Edit{{
		Student: f.cards[0].Student(),
		Apply: func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) {
			card.School = other.ID
			return nil, nil
		},
	}}})
	require.NoError(t, err)
	assert.Equal(t, apperr.ReasonOutOfScope, apperr.ReasonOf(outcomes[0].Err))
}

func errorOf[T any](_ T, err error) error { return err }
