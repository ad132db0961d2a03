package rescore_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

// jumpOnly is a standard that has one of the national items, and scores it differently.
const jumpOnly = `
name: jump
version: 1
bands: [{name: far, from: 70, level: pass}, {name: near, from: 0, level: fail}]
items: [{code: standing_long_jump, unit: cm, better: higher, min: 50, max: 400}]
groups: [{sexes: [M], grades: [8], weights: {standing_long_jump: 100}, scores: {standing_long_jump: {100: 250, 70: 220}}}]
`

func loadJumpOnly(t *testing.T, s *apptest.Server) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "jump.yaml")
	require.NoError(t, os.WriteFile(file, []byte(jumpOnly), 0o600))
	require.Equal(t, "jump@1", s.MustRun(t, "standard", "load", file))
}

func TestRescoringUnderAnotherStandardCanBeReversed(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	campaign, rows := s.Campaign(t, "2025-10-15"), apptest.Boys(3)
	id := fmt.Sprint(campaign)
	rows[2].Grade = 9
	card := s.Import(t, campaign, s.School(t, "A", ""), rows...)[0]
	loadJumpOnly(t, s)
	scores := func() (lines []string) {
		stored, err := pb.NewScorecardServiceClient(s.Admin).GetScorecard(t.Context(), &pb.GetScorecardRequest{CampaignId: int32(campaign), StudentId: 1})
		require.NoError(t, err)
		for _, r := range stored.GetResults() {
			lines = append(lines, fmt.Sprint(r.GetItem(), " ", r.GetValue(), r.GetScore()))
		}
		return lines
	}
	before := scores()

	stdout, stderr, exit := s.Command(t, s.Config.AdminToken, "campaign", "rescore", "--campaign", id, "--standard", "jump", "--reason", "new rules")
	require.Zero(t, exit, stderr)
	assert.Equal(t, "3 scorecards are scored under jump@1\n", stdout)
	assert.Contains(t, stderr, "1 scorecards have no scores")
	after := scores()
	assert.Subset(t, after, []string{"standing_long_jump 221 70", "pull_ups 8 0", "total 70 70"})
	assert.NotContains(t, strings.Join(after, " "), "bmi")
	snapshot, err := s.Reports.Refresh(t.Context(), scope.System("test"), campaign)
	require.NoError(t, err)
	assert.Equal(t, []string{"jump@1"}, snapshot.Standards)

	versions, err := pb.NewResultServiceClient(s.Admin).ListResultVersions(t.Context(), &pb.ListResultVersionsRequest{DataId: int64(card.Result(fitness.TotalItem))})
	require.NoError(t, err)
	newest := versions.GetVersions()[0]
	assert.Equal(t, []any{pb.ChangeCause_CHANGE_CAUSE_RESCORE, "new rules", "jump@1"},
		[]any{newest.GetCause(), newest.GetReason(), newest.GetResult().GetSubject().GetStandard()})

	s.MustRun(t, "campaign", "rescore", "--campaign", id, "--standard", "cn-2014")
	assert.Equal(t, before, scores())

	s.MustRun(t, "campaign", "lock", "--campaign", id)
	_, stderr, exit = s.Command(t, s.Config.AdminToken, "campaign", "rescore", "--campaign", id, "--standard", "jump")
	assert.NotZero(t, exit)
	assert.Contains(t, stderr, "locked")
}

func TestRescoringResumesAfterARestart(t *testing.T) {
	t.Parallel()
	const students = 2100 // more than one page of the scan
	cfg := apptest.Config(t, testenv.SQLite)
	// Without a relay the job waits for the views after its first page.
	s := apptest.Start(t, cfg, "relay")
	campaign := s.Campaign(t, "2025-10-15")
	s.Import(t, campaign, s.School(t, "A", ""), apptest.Boys(students)...)
	loadJumpOnly(t, s)
	job, err := pb.NewCampaignServiceClient(s.Admin).RescoreCampaign(t.Context(), &pb.RescoreCampaignRequest{CampaignId: int32(campaign), Standard: "jump"})
	require.NoError(t, err)
	require.Eventually(t, func() bool {
		running, err := s.Jobs.Get(t.Context(), scope.System("test"), job.GetId())
		return err == nil && running.Done > 0
	}, time.Minute, 10*time.Millisecond)
	s.Stop()

	s = apptest.Start(t, cfg)
	s.MustRun(t, "job", "watch", fmt.Sprint(job.GetId()))
	done, err := s.Jobs.Get(t.Context(), scope.System("test"), job.GetId())
	require.NoError(t, err)
	assert.Equal(t, []any{store.JobSucceeded, int64(students)}, []any{done.State, done.Done})
	for page, err := range s.Ledger.Scan(t.Context(), scope.System("test"), campaign, 0) {
		require.NoError(t, err)
		for _, card := range page {
			require.Equal(t, []any{"jump@1", int64(2)}, []any{card.Standard, card.Revision})
		}
	}
}
