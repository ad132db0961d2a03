package export_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestResultsThatNoLongerApplyAreFlaggedAndBothExportsLoad(t *testing.T) {
	s := apptest.New(t)
	campaign, school := s.Campaign(t, "2024-10-15"), s.School(t, "S1", "North")
	cards := s.Import(t, campaign, school, apptest.Boys(3)...)
	client := pb.NewScorecardServiceClient(s.Admin)
	for i, correction := range []*pb.CorrectScorecardRequest{{Sex: new(pb.Sex_SEX_FEMALE)}, {Grade: new(int32(2))}} {
		correction.CampaignId, correction.StudentId, correction.Revision = int32(campaign), int32(cards[i].Student()), 1
		_, err := client.CorrectScorecard(t.Context(), correction)
		require.NoError(t, err)
	}
	// results returns each student's values, and the items that are flagged.
	results := func(in fitness.CampaignID) (values []map[string]float64, flagged [][]string) {
		for _, id := range cards {
			card, err := client.GetScorecard(t.Context(), &pb.GetScorecardRequest{CampaignId: int32(in), StudentId: int32(id.Student())})
			require.NoError(t, err)
			byItem, items := map[string]float64{}, []string{}
			for _, r := range card.GetResults() {
				if byItem[r.GetItem()] = r.GetValue(); r.GetNotApplicable() {
					items = append(items, r.GetItem())
				}
			}
			values, flagged = append(values, byItem), append(flagged, items)
		}
		return values, flagged
	}
	values, flagged := results(campaign)
	require.Equal(t, [][]string{{"pull_ups", "run_1000m"}, {"standing_long_jump", "pull_ups", "run_1000m"}, {}}, flagged)

	csv, workbook := filepath.Join(t.TempDir(), "results.csv"), filepath.Join(t.TempDir(), "results.xlsx")
	s.MustRun(t, "export", "--campaign", fmt.Sprint(campaign), "-o", csv)
	s.MustRun(t, "export", "--campaign", fmt.Sprint(campaign), "-o", workbook)

	t.Run("CSV", func(t *testing.T) {
		text, err := os.ReadFile(csv)
		require.NoError(t, err)
		assert.Contains(t, string(text), "G000001,pull_ups,8,,,not_applicable,measured,")
		target := s.Campaign(t, "2024-10-16")
		s.MustRun(t, "backfill", csv, "--campaign", fmt.Sprint(target))
		loaded, loadedFlags := results(target)
		assert.Equal(t, values, loaded)
		assert.Equal(t, flagged, loadedFlags)

		unmarked := filepath.Join(t.TempDir(), "unmarked.csv")
		require.NoError(t, os.WriteFile(unmarked, []byte(strings.ReplaceAll(string(text), "not_applicable", "")), 0o600))
		stdout, stderr, exit := s.Command(t, s.Config.AdminToken, "backfill", unmarked, "--campaign", fmt.Sprint(s.Campaign(t, "2024-10-17")))
		assert.NotZero(t, exit)
		assert.Contains(t, stdout+stderr, "other sex")
	})

	t.Run("workbook", func(t *testing.T) {
		book, err := excelize.OpenFile(workbook)
		require.NoError(t, err)
		defer book.Close()
		rows, err := book.GetRows("成绩")
		require.NoError(t, err)
		assert.Contains(t, rows[1], "不适用（8）")

		s.MustRun(t, "import", workbook, "--campaign", fmt.Sprint(campaign), "--school", "S1", "--overwrite")
		unchanged, _ := results(campaign)
		assert.Equal(t, values, unchanged)

		target := s.Campaign(t, "2024-10-18")
		s.MustRun(t, "import", workbook, "--campaign", fmt.Sprint(target), "--school", "S1")
		loaded, _ := results(target)
		delete(values[0], "pull_ups")
		delete(values[0], "run_1000m")
		assert.Equal(t, values, loaded)
	})
}
