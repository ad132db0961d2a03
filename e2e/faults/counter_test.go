//go:build unix

package faults_test

import (
	"context"
	"fmt"
	"math"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

const (
	baseHeight, baseWeight = 100, 30
	// stepMarker is part of every step's reason, so a proxy can recognize a step's transaction.
	stepMarker = "counted-step"
)

// A counter is a scorecard whose values show how many times it was written. Each write is a step. Step n sets height
// and weight to n hundredths above their base values, at version n. A lost, repeated or partial write breaks that
// pattern.
type counter struct {
	campaign, student int32
	// steps is the number of steps that the server has acknowledged.
	steps int64
	// heightID is the data_id of the scorecard's height.
	heightID int64
}

// addCounters creates a campaign, and writes step 1 for each of the students.
func (f *fixture) addCounters(students []int32) []*counter {
	campaign, counters := f.addCampaign(), make([]*counter, len(students))
	for i, student := range students {
		counters[i] = &counter{campaign: campaign, student: student}
		require.NoError(f.t, f.step(f.t.Context(), counters[i]))
	}
	return counters
}

// step sends a counter's next step. If that fails, the next call retries the same step with the same request id.
func (f *fixture) step(ctx context.Context, c *counter) error {
	next := c.steps + 1
	write := func(item string, base float64) *pb.ResultWrite {
		return &pb.ResultWrite{
			StudentId: c.student, Item: item, Version: c.steps, Value: new(base + float64(next)/100),
			Placement: &pb.Placement{Grade: 8, ClassName: "1", Sex: pb.Sex_SEX_MALE},
		}
	}
	response, err := f.results.BatchWriteResults(ctx, &pb.BatchWriteResultsRequest{
		CampaignId: c.campaign, Writes: []*pb.ResultWrite{write("height", baseHeight), write("weight", baseWeight)},
		Reason: fmt.Sprint(stepMarker, next), RequestId: fmt.Sprint(next),
	})
	for _, outcome := range response.GetOutcomes() {
		if err = status.ErrorProto(outcome.GetError()); err != nil {
			break
		}
		assert.Equal(f.t, next, outcome.GetResult().GetVersion())
	}
	if f.checkNoDriverText(err); err == nil {
		c.steps, c.heightID = next, response.GetOutcomes()[0].GetResult().GetDataId()
	}
	return err
}

// check requires that a copy of the scorecard is at the last acknowledged step.
func (c *counter) check(t require.TestingT, card *pb.Scorecard) {
	require.Equal(t, c.steps, card.GetRevision(), "the revision of student %d", c.student)
	for i, base := range []float64{baseHeight, baseWeight} {
		require.Equal(t, c.steps, card.GetResults()[i].GetVersion())
		require.Equal(t, c.steps, stepsFromMean(card.GetResults()[i].GetValue(), base, 1))
	}
}

// stepsFromMean calculates the total number of steps of n counters from their mean height or weight.
func stepsFromMean(mean, base float64, n int) int64 {
	return int64(math.Round((mean - base) * 100 * float64(n)))
}

// checkShard requires that the counter's history has each acknowledged step exactly once.
func (f *fixture) checkShard(c *counter) {
	card, err := f.scorecards.GetScorecard(f.t.Context(), &pb.GetScorecardRequest{CampaignId: c.campaign, StudentId: c.student})
	require.NoError(f.t, err)
	c.check(f.t, card)

	want, request := c.steps, &pb.ListResultVersionsRequest{DataId: c.heightID, PageSize: 1000}
	for more := true; more; more = request.GetPageToken() != "" {
		page, err := f.results.ListResultVersions(f.t.Context(), request)
		require.NoError(f.t, err)
		for _, version := range page.GetVersions() {
			require.Equal(f.t, fmt.Sprint(stepMarker, want), version.GetReason())
			require.Equal(f.t, want, version.GetResult().GetVersion())
			want--
		}
		request.PageToken = page.GetNextPageToken()
	}
	require.Zero(f.t, want, "steps are missing from the history")
}

// checkCampaignView requires that the campaign view is up to date. The counters must be all the counters of one
// campaign.
func (f *fixture) checkCampaignView(t require.TestingT, counters []*counter) {
	page, err := f.scorecards.ListScorecards(f.t.Context(), &pb.ListScorecardsRequest{CampaignId: counters[0].campaign})
	require.NoError(t, err)
	require.Len(t, page.GetScorecards(), len(counters))
	for i, c := range counters {
		c.check(t, page.GetScorecards()[i])
	}
}

func (f *fixture) checkStudentView(t require.TestingT, counters []*counter) {
	for _, c := range counters {
		history, err := f.students.GetStudentHistory(f.t.Context(), &pb.GetStudentHistoryRequest{StudentId: fmt.Sprint(c.student)})
		require.NoError(t, err)
		var card *pb.Scorecard
		for _, entry := range history.GetEntries() {
			if entry.GetScorecard().GetCampaignId() == c.campaign {
				card = entry.GetScorecard()
			}
		}
		c.check(t, card)
	}
}

// checkReport requires that the report is up to date. The counters must be all the counters of one campaign.
func (f *fixture) checkReport(t require.TestingT, counters []*counter) {
	_, figures, err := f.report(f.t.Context(), counters[0].campaign)
	require.NoError(t, err)
	var steps int64
	for _, c := range counters {
		steps += c.steps
	}
	require.EqualValues(t, len(counters), figures["height"].GetCount())
	require.Equal(t, steps, stepsFromMean(figures["height"].GetMean(), baseHeight, len(counters)), "the steps in the report")
}

func (f *fixture) checkCopies(t require.TestingT, counters []*counter) {
	f.checkCampaignView(t, counters)
	f.checkStudentView(t, counters)
	f.checkReport(t, counters)
}

// awaitCopies waits until both views and the report are up to date. It does not ask for a refresh.
func (f *fixture) awaitCopies(counters []*counter) {
	f.t.Helper()
	f.eventually(func(t *assert.CollectT) { f.checkCopies(t, counters) })
}
