package derive_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var system = scope.System("test")

func nothing() error { return nil }

// boy returns apptest.Boy(n) in a grade and class.
func boy(n int, grade fitness.Grade, class string) fitness.Enrolment {
	row := apptest.Boy(n)
	row.Grade, row.Class, row.Readings = grade, class, row.Readings[:0]
	return row
}

func createArgs(date, flag string, source fitness.CampaignID, more ...string) []string {
	return append([]string{"campaign", "create", "--name", "New", "--date", date, flag, fmt.Sprint(source)}, more...)
}

// create runs campaign create, which must print the id alone.
func create(t *testing.T, s *apptest.Server, date, flag string, source fitness.CampaignID, more ...string) fitness.CampaignID {
	t.Helper()
	id, err := strconv.Atoi(s.MustRun(t, createArgs(date, flag, source, more...)...))
	require.NoError(t, err)
	return fitness.CampaignID(id)
}

// refusal runs a command that must fail, and returns its message.
func refusal(t *testing.T, s *apptest.Server, token string, args ...string) string {
	t.Helper()
	_, stderr, exit := s.Command(t, token, args...)
	require.NotZero(t, exit, args)
	return stderr
}

func liveCards(t *testing.T, s *apptest.Server, campaign fitness.CampaignID) (cards []fitness.Scorecard) {
	t.Helper()
	for page, err := range s.Ledger.Scan(t.Context(), system, campaign, 0) {
		require.NoError(t, err)
		for _, card := range page {
			if card.Live() {
				cards = append(cards, card)
			}
		}
	}
	return cards
}

// rosterOf describes each live scorecard, in order of student.
func rosterOf(t *testing.T, s *apptest.Server, campaign fitness.CampaignID) (lines []string) {
	t.Helper()
	for _, c := range liveCards(t, s, campaign) {
		lines = append(lines, fmt.Sprintf("%s: school %d, %s, grade %d, class %q, %d results", c.Name, c.School, c.Region, c.Grade, c.Class, len(c.Results)))
	}
	return lines
}

func rosterJob(t *testing.T, s *apptest.Server, kind string, campaign fitness.CampaignID) *pb.Job {
	t.Helper()
	page, err := pb.NewJobServiceClient(s.Admin).ListJobs(t.Context(), &pb.ListJobsRequest{Kind: kind, CampaignId: int32(campaign)})
	require.NoError(t, err)
	require.Len(t, page.GetJobs(), 1)
	return page.GetJobs()[0]
}

func importArgs(t *testing.T, campaign fitness.CampaignID, school, content string) []string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rows.csv")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return []string{"import", path, "--campaign", fmt.Sprint(campaign), "--school", school}
}

// tableRows returns a table's rows without its header, with one space between cells.
func tableRows(table string) (rows []string) {
	for _, line := range strings.Split(table, "\n")[1:] {
		rows = append(rows, strings.Join(strings.Fields(line), " "))
	}
	return rows
}
