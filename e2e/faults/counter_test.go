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
	lowestHeight, lowestWeight = 100, 30
	// stepMarker is in the reason of every step, and so on the wire in its transaction.
	stepMarker = "counted-step"
)

// A counter is a scorecard whose history can be read from its state. Step n sets both height and
// weight to n hundredths above their lowest, at version n, so a lost, repeated or torn write shows.
type counter struct {
	campaign, student int32
	// steps is how many the server has acknowledged.
	steps int64
	// heightID is the data_id of its height.
	heightID int64
}

// addCounters puts the students on a new campaign's roster, at step 1.
func (s *site) addCounters(students []int32) []*counter {
	campaign, counters := s.addCampaign(), make([]*counter, len(students))
	for i, student := range students {
		counters[i] = &counter{campaign: campaign, student: student}
		require.NoError(s.t, s.step(s.t.Context(), counters[i]))
	}
	return counters
}

// step sends a counter's next step. After a failure, the next call is its retry.
func (s *site) step(ctx context.Context, c *counter) error {
	next := c.steps + 1
	write := func(item string, lowest float64) *pb.ResultWrite {
		return &pb.ResultWrite{
			StudentId: c.student, Item: item, Version: c.steps, Value: new(lowest + float64(next)/100),
			Placement: &pb.Placement{Grade: 8, ClassName: "1", Sex: pb.Sex_SEX_MALE},
		}
	}
	answer, err := s.results.BatchWriteResults(ctx, &pb.BatchWriteResultsRequest{
		CampaignId: c.campaign, Writes: []*pb.ResultWrite{write("height", lowestHeight), write("weight", lowestWeight)},
		Reason: fmt.Sprint(stepMarker, next), RequestId: fmt.Sprint(next),
	})
	for _, outcome := range answer.GetOutcomes() {
		if err = status.ErrorProto(outcome.GetError()); err != nil {
			break
		}
		assert.Equal(s.t, next, outcome.GetResult().GetVersion())
	}
	if s.checkAnswer(err); err == nil {
		c.steps, c.heightID = next, answer.GetOutcomes()[0].GetResult().GetDataId()
	}
	return err
}

// check requires that a copy of the scorecard is at the last acknowledged step.
func (c *counter) check(t require.TestingT, card *pb.Scorecard) {
	require.Equal(t, c.steps, card.GetRevision(), "the revision of student %d", c.student)
	for i, lowest := range []float64{lowestHeight, lowestWeight} {
		require.Equal(t, c.steps, card.GetResults()[i].GetVersion())
		require.Equal(t, c.steps, stepsIn(card.GetResults()[i].GetValue(), lowest, 1))
	}
}

// stepsIn returns the sum of the steps of n counters from the mean of an item.
func stepsIn(mean, lowest float64, n int) int64 {
	return int64(math.Round((mean - lowest) * 100 * float64(n)))
}

// checkShard requires each acknowledged step in the counter's history, once.
func (s *site) checkShard(c *counter) {
	card, err := s.scorecards.GetScorecard(s.t.Context(), &pb.GetScorecardRequest{CampaignId: c.campaign, StudentId: c.student})
	require.NoError(s.t, err)
	c.check(s.t, card)

	want, request := c.steps, &pb.ListResultVersionsRequest{DataId: c.heightID, PageSize: 1000}
	for more := true; more; more = request.GetPageToken() != "" {
		page, err := s.results.ListResultVersions(s.t.Context(), request)
		require.NoError(s.t, err)
		for _, version := range page.GetVersions() {
			require.Equal(s.t, fmt.Sprint(stepMarker, want), version.GetReason())
			require.Equal(s.t, want, version.GetResult().GetVersion())
			want--
		}
		request.PageToken = page.GetNextPageToken()
	}
	require.Zero(s.t, want, "steps are missing from the history")
}

// checkCampaignView and the checks after it take all the counters of one campaign.
func (s *site) checkCampaignView(t require.TestingT, counters []*counter) {
	page, err := s.scorecards.ListScorecards(s.t.Context(), &pb.ListScorecardsRequest{CampaignId: counters[0].campaign})
	require.NoError(t, err)
	require.Len(t, page.GetScorecards(), len(counters))
	for i, c := range counters {
		c.check(t, page.GetScorecards()[i])
	}
}

func (s *site) checkStudentView(t require.TestingT, counters []*counter) {
	for _, c := range counters {
		history, err := s.students.GetStudentHistory(s.t.Context(), &pb.GetStudentHistoryRequest{StudentId: fmt.Sprint(c.student)})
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

func (s *site) checkReport(t require.TestingT, counters []*counter) {
	_, figures, err := s.report(s.t.Context(), counters[0].campaign)
	require.NoError(t, err)
	var steps int64
	for _, c := range counters {
		steps += c.steps
	}
	require.EqualValues(t, len(counters), figures["height"].GetCount())
	require.Equal(t, steps, stepsIn(figures["height"].GetMean(), lowestHeight, len(counters)), "the steps in the report")
}

func (s *site) checkCopies(t require.TestingT, counters []*counter) {
	s.checkCampaignView(t, counters)
	s.checkStudentView(t, counters)
	s.checkReport(t, counters)
}

// awaitCopies waits until both views and the report have caught up, without being asked to.
func (s *site) awaitCopies(counters []*counter) {
	s.t.Helper()
	s.eventually(func(t *assert.CollectT) { s.checkCopies(t, counters) })
}
