package graduation_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func TestALeaverKeepsTheYearsInWhichTheyWereTested(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newTransferFixture(t, apptest.Start(t, apptest.Config(t, engine)))
		admin := f.Config.AdminToken
		before := list(t, f.Server, f.newTeacher, "3")
		for _, campaign := range []fitness.CampaignID{1, 2} {
			for _, student := range []string{"1", "2"} {
				f.MustRun(t, "scorecard", "mark-leaver", "--campaign", fmt.Sprint(campaign), "--student", student)
			}
			require.NoError(t, f.Ledger.AwaitDelivery(t.Context(), campaign, store.StudentView))
		}

		assert.Empty(t, list(t, f.Server, admin, "1"), "leavers are in no list of the campaign")
		assert.Equal(t, before, list(t, f.Server, f.newTeacher, "3"))
		history := f.history(t, f.newTeacher, "2")
		assert.InDelta(t, 81.4, history.GetGraduation().GetScore(), 0)
		assert.NotRegexp(t, oldSchoolDetails, protojson.Format(history))

		entries := f.history(t, f.oldTeacher, "2").GetEntries()
		require.Len(t, entries, 2)
		assert.True(t, entries[1].GetScorecard().GetLeft())
		assert.Contains(t, protojson.Format(entries[1]), "85.7")
		code, body := f.REST(t, f.oldTeacher, http.MethodGet, "/v1/campaigns/1/graduationRecords/2", "")
		require.Equal(t, http.StatusOK, code, body)
		assert.Contains(t, body, "85.7", "the old school can print the registration card")

		f.MustRun(t, "student", "erase", "--student", "2", "--yes")
		_, body = f.REST(t, admin, http.MethodGet, "/v1/campaigns/1/graduationRecords/2", "")
		assert.NotContains(t, body, "85.7")
	})
}
