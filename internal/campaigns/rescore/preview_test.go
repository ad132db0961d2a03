package rescore_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestAStandardThatCoversNobodyIsAnnouncedBeforeAndAfter(t *testing.T) {
	t.Parallel()
	s := apptest.New(t)
	campaign, rows := s.Campaign(t, "2025-10-15"), apptest.Boys(2)
	rows[0].Grade, rows[1].Grade = 9, 9
	id := s.Import(t, campaign, s.School(t, "A", ""), rows...)[0]
	loadJumpOnly(t, s)
	hasTotal := func() bool {
		card, err := s.Ledger.Scorecard(t.Context(), scope.System("test"), id)
		require.NoError(t, err)
		return card.Result(fitness.TotalItem).Live()
	}
	rescore := []string{"campaign", "rescore", "--campaign", "1", "--standard", "jump"}
	// Each boy has scores for six events, his BMI and his total.
	const preview = "jump@1 does not cover 2 of 2 students; it changes 0 scores and removes 16, and 2 students lose their total"

	assert.Equal(t, preview, s.MustRun(t, append(rescore, "--dry-run")...))
	assert.True(t, hasTotal())
	assert.Contains(t, s.MustRun(t, "campaign", "list"), "cn-2014@1")

	_, stderr, exit := s.Command(t, s.Config.AdminToken, rescore...)
	assert.Zero(t, exit, stderr)
	assert.Contains(t, stderr, preview)
	assert.Contains(t, stderr, "2 scorecards have no scores")
	assert.Contains(t, stderr, "to go back, run `fitledger campaign rescore --campaign 1 --standard cn-2014@1`")
	assert.False(t, hasTotal())

	s.MustRun(t, "campaign", "rescore", "--campaign", "1", "--standard", "cn-2014@1")
	assert.True(t, hasTotal())
}

func TestAStoppedRescoringSaysHowFarItGot(t *testing.T) {
	t.Parallel()
	// The relay is disabled, so the job stalls after its first page of 2,001 scorecards, waiting for the views.
	s := apptest.Start(t, apptest.Config(t, testenv.SQLite), "relay")
	s.Import(t, s.Campaign(t, "2025-10-15"), s.School(t, "A", ""), apptest.Boys(2100)...)
	loadJumpOnly(t, s)
	job, err := pb.NewCampaignServiceClient(s.Admin).RescoreCampaign(t.Context(), &pb.RescoreCampaignRequest{CampaignId: 1, Standard: "jump"})
	require.NoError(t, err)
	require.Eventually(t, func() bool {
		running, err := s.Jobs.Get(t.Context(), scope.System("test"), job.GetId())
		return err == nil && running.Done == 2001
	}, time.Minute, 10*time.Millisecond)

	for _, command := range []string{"cancel", "watch"} {
		_, stderr, _ := s.Command(t, s.Config.AdminToken, "job", command, fmt.Sprint(job.GetId()))
		assert.Contains(t, stderr, "stopped after 2001 of 2100 scorecards")
		assert.Contains(t, stderr, "to finish, run `fitledger campaign rescore --campaign 1 --standard jump@1`")
		assert.Contains(t, stderr, "to go back, run `fitledger campaign rescore --campaign 1 --standard cn-2014@1`")
	}
}
