package submissions_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/campaigns/submissions"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var system = scope.System("test")

// fixture has a campaign, and two schools. Students 1 to 3 are at A in the North, and student 4 is at B in the South.
type fixture struct {
	*apptest.Server
	t        *testing.T
	campaign fitness.CampaignID
	a, b     fitness.School
}

func newFixture(t *testing.T, engine testenv.Engine, disabledWorkers ...string) *fixture {
	t.Helper()
	s := apptest.Start(t, apptest.Config(t, engine), disabledWorkers...)
	f := &fixture{Server: s, t: t, campaign: s.Campaign(t, "2025-10-15"), a: s.School(t, "A", "North"), b: s.School(t, "B", "South")}
	s.Import(t, f.campaign, f.a, apptest.Boys(3)...)
	s.Import(t, f.campaign, f.b, apptest.Boy(4))
	return f
}

// as runs a command line, whose words have no spaces, with a token. $C stands for the flag that names the campaign.
func (f *fixture) as(token, line string) (stdout, stderr string, exit int) {
	return f.Command(f.t, token, strings.Fields(strings.ReplaceAll(line, "$C", fmt.Sprint("--campaign ", f.campaign)))...)
}

func (f *fixture) run(line string) string {
	f.t.Helper()
	stdout, stderr, exit := f.as(f.Config.AdminToken, line)
	require.Zero(f.t, exit, "%s: %s", line, stderr)
	return strings.TrimSpace(stdout)
}

func (f *fixture) refuses(line, text string) {
	f.t.Helper()
	stdout, stderr, exit := f.as(f.Config.AdminToken, line)
	require.NotZero(f.t, exit, "%s: %s", line, stdout)
	require.Contains(f.t, stderr, text, line)
}

func (f *fixture) file(name, content string) string {
	path := filepath.Join(f.t.TempDir(), name)
	require.NoError(f.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (f *fixture) request(school fitness.School) submissions.Request {
	return submissions.Request{Campaign: f.campaign, School: school.ID}
}

// stored returns a school's live scorecards, from the shards.
func (f *fixture) stored(school fitness.School) (cards []fitness.Scorecard) {
	for page, err := range f.Ledger.ScanSchools(f.t.Context(), system, f.campaign, school.ID) {
		require.NoError(f.t, err)
		for _, card := range page {
			if card.Live() {
				cards = append(cards, card)
			}
		}
	}
	return cards
}

func (f *fixture) state(school fitness.School) fitness.SubmissionState {
	status, err := f.Submissions.Get(f.t.Context(), system, f.campaign, school.ID)
	require.NoError(f.t, err)
	return status.Submission.State
}
