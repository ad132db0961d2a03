package ledger_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

// sighting is what the views and the report show of one student's jump, and of their total.
type sighting struct {
	campaignView, studentView string
	report                    string
}

func (w *world) sighting(card fitness.CardID) sighting {
	t, ctx := w.t, w.t.Context()
	reports := pb.NewReportServiceClient(w.Admin)
	require.NoError(t, w.Ledger.AwaitDelivery(ctx, w.campaign, store.CampaignView, store.StudentView))
	_, err := reports.RefreshReport(ctx, &pb.RefreshReportRequest{CampaignId: int32(w.campaign)})
	require.NoError(t, err)

	describe := func(c *pb.Scorecard) string {
		return fmt.Sprintf("v%d %v, total %v", resultOf(c, jump).GetVersion(), resultOf(c, jump).GetValue(), resultOf(c, "total").GetValue())
	}
	page := must[*pb.ListScorecardsResponse](t)(w.ListScorecards(ctx, &pb.ListScorecardsRequest{CampaignId: int32(w.campaign)}))
	history := must[*pb.StudentHistory](t)(w.GetStudentHistory(ctx, &pb.GetStudentHistoryRequest{StudentId: fmt.Sprint(card.Student())}))
	s := sighting{campaignView: describe(page.GetScorecards()[0]), studentView: describe(history.GetEntries()[0].GetScorecard())}
	for _, item := range []string{jump, "total"} {
		figures := must[*pb.Report](t)(reports.GetReport(ctx, &pb.GetReportRequest{CampaignId: int32(w.campaign), Item: item})).GetRows()[0].GetFigures()
		s.report += fmt.Sprintf("[%d × %.2f]", figures.GetCount(), figures.GetMean())
	}
	return s
}

func TestACorrectionAndADeletionReachEveryCopyOnce(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		w := newWorld(t, engine, 0)
		w.StopMerges(t)
		ctx, card := t.Context(), w.Import(t, w.campaign, w.school, apptest.Boys(2)...)[0]
		first := must[map[fitness.CardID]fitness.Scorecard](t)(w.Ledger.Cards(ctx, scope.System("test"), []fitness.CardID{card}))[card]
		replayFirst := func() {
			for _, sink := range w.Relay.Sinks {
				require.NoError(t, sink.Deliver(ctx, []fitness.Scorecard{first}))
			}
		}
		assert.Equal(t, sighting{"v1 221, total 80.7", "v1 221, total 80.7", "[2 × 221.00][2 × 80.70]"}, w.sighting(card))

		must[*pb.Result](t)(w.correct(card, 1, 231))
		onShard := must[*pb.Result](t)(w.GetResult(ctx, &pb.GetResultRequest{DataId: jumpOf(card)}))
		assert.Equal(t, []any{int64(2), 231.0, "cn-2014@1"}, []any{onShard.GetVersion(), onShard.GetValue(), onShard.GetSubject().GetStandard()})
		corrected := sighting{"v2 231, total 81.2", "v2 231, total 81.2", "[2 × 226.00][2 × 80.95]"}
		assert.Equal(t, corrected, w.sighting(card))
		replayFirst()
		assert.Equal(t, corrected, w.sighting(card))

		tombstone := must[*pb.Result](t)(w.DeleteResult(ctx, &pb.DeleteResultRequest{DataId: jumpOf(card), Version: 2}))
		assert.EqualValues(t, 3, tombstone.GetVersion())
		assert.Nil(t, tombstone.Value)
		deleted := sighting{"v0 0, total 0", "v0 0, total 0", "[1 × 221.00][1 × 80.70]"}
		assert.Equal(t, deleted, w.sighting(card))
		replayFirst()
		assert.Equal(t, deleted, w.sighting(card))
		_, err := w.GetResult(ctx, &pb.GetResultRequest{DataId: jumpOf(card)})
		assertRefused(t, err, codes.NotFound, "RESULT_NOT_FOUND")

		var versions []string
		for req := (&pb.ListResultVersionsRequest{DataId: jumpOf(card), PageSize: 2}); ; {
			page := must[*pb.ListResultVersionsResponse](t)(w.ListResultVersions(ctx, req))
			for _, v := range page.GetVersions() {
				versions = append(versions, fmt.Sprint(v.GetResult().GetVersion(), v.GetResult().GetValue(), v.GetCause(), " ", v.GetActor(), " ", v.GetReason()))
			}
			if req.PageToken = page.GetNextPageToken(); req.GetPageToken() == "" {
				break
			}
		}
		assert.Equal(t, []string{"3 0 CHANGE_CAUSE_HAND admin ", "2 231 CHANGE_CAUSE_HAND admin retake", "1 221 CHANGE_CAUSE_IMPORT test "}, versions)
	})
}

func TestOfConcurrentCorrectionsExactlyOneWins(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		w := newWorld(t, engine, 1)
		cfg := w.Config
		servers := []*world{w}
		if engine.Name != testenv.SQLite.Name {
			cfg.Data = t.TempDir()
			servers = append(servers, join(t, apptest.Start(t, cfg)))
		}
		const rivals = 6
		for version := int64(1); version <= 5; version++ {
			answers := make(chan codes.Code)
			for i := range rivals {
				go func() {
					_, err := servers[i%len(servers)].correct(w.cards[0], version, float64(100+10*int(version)+i))
					answers <- status.Code(err)
				}()
			}
			tally := map[codes.Code]int{}
			for range rivals {
				tally[<-answers]++
			}
			require.Equal(t, map[codes.Code]int{codes.OK: 1, codes.Aborted: rivals - 1}, tally)
		}
	})
}

func TestPagingWhileOthersWriteNeitherRepeatsNorSkips(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		w := newWorld(t, engine, 0)
		ctx := t.Context()
		// Every other student stays untouched. The rest come and go, behind the page and ahead of it.
		all := w.Import(t, w.campaign, w.school, apptest.Boys(24)...)
		var stayers []int64
		for i := 0; i < len(all); i += 2 {
			card := must[*pb.Scorecard](t)(w.GetScorecard(ctx, &pb.GetScorecardRequest{CampaignId: int32(w.campaign), StudentId: int32(all[i].Student())}))
			for _, r := range card.GetResults() {
				stayers = append(stayers, r.GetDataId())
			}
		}
		revisions := map[fitness.CardID]int64{}
		toggle := func(card fitness.CardID) string {
			revisions[card]++
			if revisions[card]%2 == 1 {
				req := &pb.DeleteScorecardRequest{CampaignId: int32(w.campaign), StudentId: int32(card.Student()), Revision: revisions[card]}
				return must[*pb.Scorecard](t)(w.DeleteScorecard(ctx, req)).GetConsistencyToken()
			}
			return must[*pb.Result](t)(w.CreateResult(ctx, &pb.CreateResultRequest{
				CampaignId: int32(w.campaign), StudentId: int32(card.Student()), Item: jump, Value: new(200.0),
				Placement: &pb.Placement{Grade: 8, Sex: pb.Sex_SEX_MALE},
			})).GetConsistencyToken()
		}

		var seen []int64
		req := &pb.ListResultsRequest{CampaignId: int32(w.campaign), PageSize: 7}
		for turn := 0; turn == 0 || req.GetPageToken() != ""; turn++ {
			page := must[*pb.ListResultsResponse](t)(w.ListResults(ctx, req))
			for _, r := range page.GetResults() {
				seen = append(seen, r.GetDataId())
			}
			req.PageToken, req.ConsistencyToken = page.GetNextPageToken(), toggle(all[(turn*10+1)%len(all)])
		}
		assert.IsIncreasing(t, seen)
		assert.Subset(t, seen, stayers)
	})
}
