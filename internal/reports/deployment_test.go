package reports_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

const seed = 20251010

// world is a running server whose ClickHouse merges nothing, with five schools in two regions.
type world struct {
	*apptest.Server
	t       *testing.T
	random  *rand.Rand
	reports pb.ReportServiceClient
	schools []fitness.School
}

func newWorld(t *testing.T) *world {
	t.Helper()
	w := &world{Server: apptest.New(t), t: t, random: rand.New(rand.NewPCG(seed, 0))}
	w.reports = pb.NewReportServiceClient(w.Admin)
	clickHouse, err := testenv.Open(w.Config.ClickHouse.DSN)
	require.NoError(t, err)
	defer clickHouse.Close()
	require.NoError(t, w.Analytics.Ping(t.Context()))
	_, err = clickHouse.ExecContext(t.Context(), "SYSTEM STOP MERGES scorecards")
	require.NoError(t, err)
	for i, region := range []string{"east", "east", "east", "西区", "西区"} {
		w.schools = append(w.schools, w.School(t, fmt.Sprint("S", i+1), region))
	}
	return w
}

func (w *world) clubStandard() *fitness.Standard {
	definition, err := os.ReadFile("testdata/club.yaml")
	require.NoError(w.t, err)
	std, err := fitness.ParseStandard(definition)
	require.NoError(w.t, err)
	std, err = w.Catalog.AddStandard(w.t.Context(), std)
	require.NoError(w.t, err)
	return std
}

func (w *world) value(item *fitness.Item) fitness.Hundredths {
	value := item.Min + fitness.Hundredths(w.random.IntN(int(item.Max-item.Min)))
	if item.Unit == "count" {
		value -= value % 100
	}
	return value
}

// campaign returns a new campaign in which 40 students of each school were tested, with some gaps.
func (w *world) campaign(date fitness.Date, std *fitness.Standard) int32 {
	campaign, err := w.Campaigns.Create(w.t.Context(), scope.System("test"), "Test of "+date.String(), date, std.Ref)
	require.NoError(w.t, err)
	for _, school := range w.schools {
		rows := make([]fitness.Enrolment, 40)
		for i := range rows {
			row := &rows[i]
			row.LocalNo = fmt.Sprint(i)
			row.Placement = fitness.Placement{Grade: []fitness.Grade{5, 8, 13}[i%3], Class: []string{"1", "2班"}[i/20], Sex: fitness.Sex(1 + w.random.IntN(2))}
			for _, item := range std.Required(row.Sex, row.Grade) {
				reading := fitness.Reading{Item: item.ID, Status: fitness.Measured, Value: w.value(item)}
				switch w.random.IntN(50) {
				case 0:
					continue
				case 1:
					reading = fitness.Reading{Item: item.ID, Status: fitness.Absent}
				case 2:
					reading = fitness.Reading{Item: item.ID, Status: fitness.Exempt}
				}
				row.Readings = append(row.Readings, reading)
			}
		}
		w.Import(w.t, campaign.ID, school, rows...)
	}
	w.refresh(int32(campaign.ID))
	return int32(campaign.ID)
}

// amend corrects, deletes, exempts and moves through the API, so that ClickHouse holds several versions.
func (w *world) amend(campaign int32, std *fitness.Standard) {
	ctx, results, scorecards := w.t.Context(), pb.NewResultServiceClient(w.Admin), pb.NewScorecardServiceClient(w.Admin)
	for i, card := range w.listed(campaign) {
		if len(card.GetResults()) == 0 {
			continue
		}
		result, otherSchool := card.GetResults()[0], int32(w.schools[w.random.IntN(len(w.schools))].ID)
		move := &pb.CorrectScorecardRequest{CampaignId: campaign, StudentId: card.GetStudentId(), Revision: card.GetRevision()}
		var err error
		switch i % 19 {
		case 0:
			value := w.value(std.ItemByCode(result.GetItem())).Float()
			_, err = results.CorrectResult(ctx, &pb.CorrectResultRequest{DataId: result.GetDataId(), Version: result.GetVersion(), Value: &value})
		case 1:
			_, err = results.CorrectResult(ctx, &pb.CorrectResultRequest{DataId: result.GetDataId(), Version: result.GetVersion(), Status: pb.ResultStatus_RESULT_STATUS_EXEMPT})
		case 2:
			_, err = results.DeleteResult(ctx, &pb.DeleteResultRequest{DataId: result.GetDataId(), Version: result.GetVersion()})
		case 3:
			_, err = scorecards.DeleteScorecard(ctx, &pb.DeleteScorecardRequest{CampaignId: campaign, StudentId: card.GetStudentId(), Revision: card.GetRevision()})
		case 4:
			move.SchoolId, move.ClassName = &otherSchool, new("moved")
			_, err = scorecards.CorrectScorecard(ctx, move)
		case 5:
			move.Grade = new(int32(8))
			_, err = scorecards.CorrectScorecard(ctx, move)
		}
		require.NoError(w.t, err)
	}
	w.refresh(campaign)
}

func (w *world) refresh(campaign int32) *pb.ReportSnapshot {
	snapshot, err := w.reports.RefreshReport(w.t.Context(), &pb.RefreshReportRequest{CampaignId: campaign})
	require.NoError(w.t, err)
	return snapshot
}

// listed returns a campaign's scorecards as a teacher's pages show them. They never pass through ClickHouse.
func (w *world) listed(campaign int32) []*pb.Scorecard {
	require.NoError(w.t, w.Ledger.AwaitDelivery(w.t.Context(), fitness.CampaignID(campaign), store.CampaignView))
	page, err := pb.NewScorecardServiceClient(w.Admin).ListScorecards(w.t.Context(), &pb.ListScorecardsRequest{CampaignId: campaign, PageSize: 1000})
	require.NoError(w.t, err)
	require.Empty(w.t, page.GetNextPageToken())
	return page.GetScorecards()
}

// allRows returns the rows of every page of a report.
func allRows(t *testing.T, client pb.ReportServiceClient, req *pb.GetReportRequest) (rows []*pb.ReportRow) {
	t.Helper()
	for {
		page, err := client.GetReport(t.Context(), req)
		require.NoError(t, err)
		rows = append(rows, page.GetRows()...)
		if req.PageToken = page.GetNextPageToken(); req.GetPageToken() == "" {
			return rows
		}
	}
}
