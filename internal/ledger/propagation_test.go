package ledger_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

// copies is what the two views and the report show for one student's jump and total.
type copies struct {
	campaignView, studentView string
	report                    string
}

// readCopies waits for delivery, refreshes the report, and reads every copy of a scorecard.
func (f *fixture) readCopies(card fitness.CardID) copies {
	t, ctx := f.t, f.t.Context()
	reports := pb.NewReportServiceClient(f.Admin)
	require.NoError(t, f.Ledger.AwaitDelivery(ctx, f.campaign, store.CampaignView, store.StudentView))
	_, err := reports.RefreshReport(ctx, &pb.RefreshReportRequest{CampaignId: int32(f.campaign)})
	require.NoError(t, err)

	describe := func(c *pb.Scorecard) string {
		return fmt.Sprintf("v%d %v, total %v", resultOf(c, jump).GetVersion(), resultOf(c, jump).GetValue(), resultOf(c, "total").GetValue())
	}
	page := must[*pb.ListScorecardsResponse](t)(f.ListScorecards(ctx, &pb.ListScorecardsRequest{CampaignId: int32(f.campaign)}))
	history := must[*pb.StudentHistory](t)(f.GetStudentHistory(ctx, &pb.GetStudentHistoryRequest{StudentId: fmt.Sprint(card.Student())}))
	s := copies{campaignView: describe(page.GetScorecards()[0]), studentView: describe(history.GetEntries()[0].GetScorecard())}
	for _, item := range []string{jump, "total"} {
		figures := must[*pb.Report](t)(reports.GetReport(ctx, &pb.GetReportRequest{CampaignId: int32(f.campaign), Item: item})).GetRows()[0].GetFigures()
		s.report += fmt.Sprintf("[%d × %.2f]", figures.GetCount(), figures.GetMean())
	}
	return s
}

func TestACorrectionAndADeletionReachEveryCopyOnce(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine, 0)
		f.StopMerges(t)
		ctx, card := t.Context(), f.Import(t, f.campaign, f.school, apptest.Boys(2)...)[0]
		first := must[map[fitness.CardID]fitness.Scorecard](t)(f.Ledger.Cards(ctx, scope.System("test"), []fitness.CardID{card}))[card]
		redeliverFirstRevision := func() {
			for _, sink := range f.Relay.Sinks {
				require.NoError(t, sink.Deliver(ctx, []fitness.Scorecard{first}))
			}
		}
		assert.Equal(t, copies{"v1 221, total 80.7", "v1 221, total 80.7", "[2 × 221.00][2 × 80.70]"}, f.readCopies(card))

		must[*pb.Result](t)(f.correctJump(card, 1, 231))
		onShard := must[*pb.Result](t)(f.GetResult(ctx, &pb.GetResultRequest{DataId: jumpID(card)}))
		assert.Equal(t, []any{int64(2), 231.0, "cn-2014@1"}, []any{onShard.GetVersion(), onShard.GetValue(), onShard.GetSubject().GetStandard()})
		corrected := copies{"v2 231, total 81.2", "v2 231, total 81.2", "[2 × 226.00][2 × 80.95]"}
		assert.Equal(t, corrected, f.readCopies(card))
		redeliverFirstRevision()
		assert.Equal(t, corrected, f.readCopies(card))

		tombstone := must[*pb.Result](t)(f.DeleteResult(ctx, &pb.DeleteResultRequest{DataId: jumpID(card), Version: 2}))
		assert.EqualValues(t, 3, tombstone.GetVersion())
		assert.Nil(t, tombstone.Value)
		deleted := copies{"v0 0, total 0", "v0 0, total 0", "[1 × 221.00][1 × 80.70]"}
		assert.Equal(t, deleted, f.readCopies(card))
		redeliverFirstRevision()
		assert.Equal(t, deleted, f.readCopies(card))
		_, err := f.GetResult(ctx, &pb.GetResultRequest{DataId: jumpID(card)})
		assertRefused(t, err, codes.NotFound, "RESULT_NOT_FOUND")

		var versions []string
		for req := (&pb.ListResultVersionsRequest{DataId: jumpID(card), PageSize: 2}); ; {
			page := must[*pb.ListResultVersionsResponse](t)(f.ListResultVersions(ctx, req))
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
