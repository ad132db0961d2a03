package ledger_test

import (
	"fmt"
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/campaigns"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func TestARetryReturnsTheFirstOutcome(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite, 1)
	req := &pb.CorrectResultRequest{DataId: jumpID(f.cards[0]), Version: 1, Value: new(231.0), RequestId: "r1"}
	first := must[*pb.Result](t)(f.CorrectResult(t.Context(), req))
	must[*pb.Result](t)(f.correctJump(f.cards[0], 2, 240))
	f.MustRun(t, "campaign", "lock", "--campaign", fmt.Sprint(f.campaign))

	assert.True(t, proto.Equal(first, must[*pb.Result](t)(f.CorrectResult(t.Context(), req))))
	req.Value = new(232.0)
	_, err := f.CorrectResult(t.Context(), req)
	assertRefused(t, err, codes.InvalidArgument, "REQUEST_ID_REUSED")
}

func TestAReusedRequestIDAbortsItsBatch(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite, 2)
	must[*pb.Result](t)(f.CorrectResult(t.Context(), &pb.CorrectResultRequest{DataId: jumpID(f.cards[0]), Version: 1, Value: new(231.0), RequestId: "r1"}))
	outcomes := must[*pb.BatchWriteResultsResponse](t)(f.BatchWriteResults(t.Context(), &pb.BatchWriteResultsRequest{
		CampaignId: int32(f.campaign), RequestId: "r1", Writes: []*pb.ResultWrite{
			{StudentId: 1, Item: jump, Version: 2, Value: new(240.0)},
			{StudentId: 2, Item: jump, Version: 1, Value: new(240.0)},
		},
	})).GetOutcomes()
	assertRefused(t, status.ErrorProto(outcomes[0].GetError()), codes.InvalidArgument, "REQUEST_ID_REUSED")
	assertRefused(t, status.ErrorProto(outcomes[1].GetError()), codes.Aborted, "BATCH_ABORTED")
}

func TestBadWritesAreRefusedAndChangeNothing(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite, 1)
	card := f.cards[0]
	path := func(item string) string { return fmt.Sprint("/v1/results/", card.Result(apptest.Item(item))) }
	create := fmt.Sprintf("/v1/campaigns/%d/results", f.campaign)
	for _, c := range []struct {
		method, path, body string
		status             int
		wantInBody         string
	}{
		{"PATCH", path(jump), `{"value": 231, "version": "7"}`, http.StatusConflict, `"current_version":"1"`},
		{"PATCH", path(jump), `{"value": 231}`, http.StatusBadRequest, `"field":"version"`},
		{"PATCH", path(jump), `{"value": null, "version": "1"}`, http.StatusBadRequest, `"field":"value"`},
		{"PATCH", path(jump), `{"value": 2.31, "version": "1"}`, http.StatusBadRequest, "from 50 to 400 cm"},
		{"PATCH", path(jump), `{"value": "NaN", "version": "1"}`, http.StatusBadRequest, `"field":"value"`},
		{"PATCH", path(jump), `{"value": 231, "status": "RESULT_STATUS_ABSENT", "version": "1"}`, http.StatusBadRequest, `"field":"value"`},
		{"PATCH", path(jump), `{"value": 231, "version": "1", "reason": "a\u0000b"}`, http.StatusBadRequest, `"field":"reason"`},
		{"PATCH", path("total"), `{"value": 99, "version": "1"}`, http.StatusBadRequest, "cannot be written"},
		{"PATCH", path("rope_skipping"), `{"value": 99, "version": "1"}`, http.StatusNotFound, "RESULT_NOT_FOUND"},
		{"PATCH", fmt.Sprint("/v1/results/", int64(math.MaxInt64)), `{"value": 99, "version": "1"}`, http.StatusNotFound, "NOT_FOUND"},
		{"DELETE", path("bmi") + "?version=1", "", http.StatusBadRequest, "cannot be written"},
		{"DELETE", path(jump), "", http.StatusBadRequest, `"field":"version"`},
		{"POST", create, `{"student_id": 1, "item": "standing_long_jump", "value": 200}`, http.StatusConflict, "RESULT_EXISTS"},
		{"POST", create, `{"student_id": 1, "item": "sit_ups", "value": 20}`, http.StatusBadRequest, fitness.ReasonWrongSex},
		{"POST", create, `{"student_id": 1, "item": "javelin", "value": 20}`, http.StatusBadRequest, `"field":"item"`},
		{"POST", create, `{"student_id": 2, "item": "height", "value": 150}`, http.StatusBadRequest, "NOT_ENROLLED"},
		{"POST", create, `{"student_id": 2, "item": "height", "value": 150, "placement": {"grade": 8}}`, http.StatusNotFound, "STUDENT_NOT_FOUND"},
		{"PATCH", fmt.Sprintf("/v1/campaigns/%d/scorecards/1", f.campaign), `{"revision": "1", "grade": 264}`, http.StatusBadRequest, `"field":"grade"`},
	} {
		code, body := f.REST(t, f.Config.AdminToken, c.method, c.path, c.body)
		assert.Equal(t, c.status, code, "%v: %s", c, body)
		assert.Contains(t, strings.ReplaceAll(body, `": "`, `":"`), c.wantInBody, c)
	}
	same := must[*pb.Result](t)(f.correctJump(card, 1, 221))
	assert.EqualValues(t, 1, same.GetVersion(), "a write that changes nothing advances nothing")
	stored := must[*pb.Scorecard](t)(f.GetScorecard(t.Context(), &pb.GetScorecardRequest{CampaignId: int32(f.campaign), StudentId: 1}))
	assert.EqualValues(t, 1, stored.GetRevision())
}

func TestABatchIsAtomicOnEachShard(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine, 8)
		req := &pb.BatchWriteResultsRequest{CampaignId: int32(f.campaign)}
		for _, card := range f.cards {
			req.Writes = append(req.Writes, &pb.ResultWrite{StudentId: int32(card.Student()), Item: "pull_ups", Version: 1, Value: new(0.0)})
		}
		req.Writes = append(req.Writes, &pb.ResultWrite{StudentId: 1, Item: jump, Version: 9, Status: pb.ResultStatus_RESULT_STATUS_ABSENT})
		outcomes := must[*pb.BatchWriteResultsResponse](t)(f.BatchWriteResults(t.Context(), req)).GetOutcomes()

		assertRefused(t, status.ErrorProto(outcomes[8].GetError()), codes.Aborted, fitness.ReasonStaleVersion)
		for i, card := range f.cards {
			stored := must[*pb.Result](t)(f.GetResult(t.Context(), &pb.GetResultRequest{DataId: int64(card.Result(apptest.Item("pull_ups")))}))
			if m := f.Router.Map(); m.Shard(card) == m.Shard(f.cards[0]) {
				assertRefused(t, status.ErrorProto(outcomes[i].GetError()), codes.Aborted, "BATCH_ABORTED")
				assert.Equal(t, 8.0, stored.GetValue())
			} else {
				assert.True(t, proto.Equal(stored, outcomes[i].GetResult()))
				assert.Equal(t, new(0.0), stored.Value, "zero is a value")
			}
		}
	})
}

func TestALockStopsWritesOnAServerWithAStaleCache(t *testing.T) {
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		f := newFixture(t, engine, 4)
		// A second ledger has its own cache of campaigns, as another server would.
		other := ledger.New(f.Catalog, f.Router)
		setLocked := func(locked bool) {
			must[fitness.Campaign](t)(campaigns.New(f.Catalog, other).SetLocked(t.Context(), scope.System("head"), f.campaign, locked, "term"))
		}
		setLocked(true)
		for _, card := range f.cards {
			_, err := f.correctJump(card, 1, 231)
			assertRefused(t, err, codes.FailedPrecondition, fitness.ReasonCampaignLocked)
		}
		setLocked(false)
		must[*pb.Result](t)(f.correctJump(f.cards[0], 1, 231))

		page, err := pb.NewCampaignServiceClient(f.Admin).ListCampaignChanges(t.Context(), &pb.ListCampaignChangesRequest{CampaignId: int32(f.campaign)})
		require.NoError(t, err)
		require.Len(t, page.GetChanges(), 3)
		lock := page.GetChanges()[1]
		assert.Equal(t, []any{true, "head", "term"}, []any{lock.GetLocked(), lock.GetActor(), lock.GetReason()})
	})
}

func TestCorrectingAPlacementScoresTheScorecardAgain(t *testing.T) {
	t.Parallel()
	f := newFixture(t, testenv.SQLite, 1)
	south := f.School(t, "B", "South")
	req := &pb.CorrectScorecardRequest{
		CampaignId: int32(f.campaign), StudentId: 1, Revision: 1, SchoolId: new(int32(south.ID)), Sex: pb.Sex_SEX_FEMALE.Enum(),
	}
	card := must[*pb.Scorecard](t)(f.CorrectScorecard(t.Context(), req))
	assert.True(t, proto.Equal(&pb.Placement{SchoolId: int32(south.ID), Region: "South", Grade: 8, ClassName: "1", Sex: pb.Sex_SEX_FEMALE}, card.GetPlacement()))
	assert.Equal(t, 100.0, resultOf(card, jump).GetScore())
	assert.EqualValues(t, 2, resultOf(card, "height").GetVersion())
	assert.Equal(t, []string{"sit_ups", "run_800m"}, card.GetLackingItems())
	assert.Nil(t, resultOf(card, "total"))

	_, err := f.CorrectScorecard(t.Context(), req)
	assertRefused(t, err, codes.Aborted, fitness.ReasonStaleVersion)
}
