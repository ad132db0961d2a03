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
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

const seed = 20251010

// deployment is a running server with five schools in two regions. Its ClickHouse has merges stopped.
type deployment struct {
	*apptest.Server
	t       *testing.T
	random  *rand.Rand
	reports pb.ReportServiceClient
	schools []fitness.School
}

func newDeployment(t *testing.T) *deployment {
	t.Helper()
	d := &deployment{Server: apptest.New(t), t: t, random: rand.New(rand.NewPCG(seed, 0))}
	d.reports = pb.NewReportServiceClient(d.Admin)
	clickHouse, err := testenv.Open(d.Config.ClickHouse.DSN)
	require.NoError(t, err)
	defer clickHouse.Close()
	require.NoError(t, d.Analytics.Ping(t.Context()))
	_, err = clickHouse.ExecContext(t.Context(), "SYSTEM STOP MERGES scorecards")
	require.NoError(t, err)
	for i, region := range []string{"east", "east", "east", "西区", "西区"} {
		d.schools = append(d.schools, d.School(t, fmt.Sprint("S", i+1), region))
	}
	return d
}

func (d *deployment) clubStandard() *fitness.Standard {
	definition, err := os.ReadFile("testdata/club.yaml")
	require.NoError(d.t, err)
	std, err := fitness.ParseStandard(definition)
	require.NoError(d.t, err)
	std, err = d.Catalog.AddStandard(d.t.Context(), std)
	require.NoError(d.t, err)
	return std
}

func (d *deployment) randomValue(item *fitness.Item) fitness.Hundredths {
	value := item.Min + fitness.Hundredths(d.random.IntN(int(item.Max-item.Min)))
	if item.Unit == "count" {
		value -= value % 100
	}
	return value
}

// addCampaign creates a campaign with 40 students in each school. Some results are missing, absent or exempt.
func (d *deployment) addCampaign(date fitness.Date, std *fitness.Standard) int32 {
	campaign, err := d.Campaigns.Create(d.t.Context(), scope.System("test"), "Test of "+date.String(), date, std.Ref)
	require.NoError(d.t, err)
	for _, school := range d.schools {
		rows := make([]fitness.Enrolment, 40)
		for i := range rows {
			row := &rows[i]
			row.LocalNo = fmt.Sprint(i)
			row.Placement = fitness.Placement{Grade: []fitness.Grade{5, 8, 13}[i%3], Class: []string{"1", "2班"}[i/20], Sex: fitness.Sex(1 + d.random.IntN(2))}
			for _, item := range std.Required(row.Sex, row.Grade) {
				reading := fitness.Reading{Item: item.ID, Status: fitness.Measured, Value: d.randomValue(item)}
				switch d.random.IntN(50) {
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
		d.Import(d.t, campaign.ID, school, rows...)
	}
	d.refresh(int32(campaign.ID))
	return int32(campaign.ID)
}

// changeSomeScorecards corrects, deletes, exempts, moves, defers and retakes, so that ClickHouse has several versions
// of some scorecards.
func (d *deployment) changeSomeScorecards(campaign int32, std *fitness.Standard) {
	ctx, results, scorecards := d.t.Context(), pb.NewResultServiceClient(d.Admin), pb.NewScorecardServiceClient(d.Admin)
	for i, card := range d.listScorecards(campaign) {
		if len(card.GetResults()) == 0 {
			continue
		}
		result, otherSchool := card.GetResults()[0], int32(d.schools[d.random.IntN(len(d.schools))].ID)
		move := &pb.CorrectScorecardRequest{CampaignId: campaign, StudentId: card.GetStudentId(), Revision: card.GetRevision()}
		var err error
		switch i % 19 {
		case 0:
			value := d.randomValue(std.ItemByCode(result.GetItem())).Float()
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
		case 6:
			d.edit(card, func(c *fitness.Scorecard) {
				required := std.Required(c.Sex, c.Grade)
				c.Record(fitness.Reading{Item: required[len(required)-1].ID, Status: fitness.Deferred}, fitness.FromHand)
			})
		case 7, 8, 9, 10:
			d.edit(card, func(c *fitness.Scorecard) { d.retakeSomeItems(c, std) })
		}
		require.NoError(d.t, err)
	}
	d.refresh(campaign)
}

// retakeSomeItems records retakes, which may be better or worse than the first test, or have no score.
func (d *deployment) retakeSomeItems(card *fitness.Scorecard, std *fitness.Standard) {
	for _, item := range std.Required(card.Sex, card.Grade) {
		retake := fitness.Reading{Item: item.ID, Status: fitness.Measured, Value: d.randomValue(item)}
		if d.random.IntN(20) == 0 {
			retake.Status = fitness.Exempt
		}
		if first := card.Result(item.ID); first.Live() && d.random.IntN(2) == 0 {
			card.Record(retake.AsRetakeOf(first.Reading()), fitness.FromHand)
		}
	}
}

func (d *deployment) edit(card *pb.Scorecard, change func(*fitness.Scorecard)) {
	outcomes, err := d.Ledger.Commit(d.t.Context(), &ledger.Write{
		Scope: scope.System("test"), Campaign: fitness.CampaignID(card.GetCampaignId()),
		Edits: []ledger.Edit{{
			Student: fitness.StudentID(card.GetStudentId()),
			Apply:   func(card *fitness.Scorecard, _ *fitness.Standard) ([]byte, error) { change(card); return nil, nil },
		}},
	})
	require.NoError(d.t, err)
	require.NoError(d.t, outcomes[0].Err)
}

func (d *deployment) refresh(campaign int32) *pb.ReportSnapshot {
	snapshot, err := d.reports.RefreshReport(d.t.Context(), &pb.RefreshReportRequest{CampaignId: campaign})
	require.NoError(d.t, err)
	return snapshot
}

// listScorecards reads a campaign's scorecards from the campaign view, which is independent of ClickHouse.
func (d *deployment) listScorecards(campaign int32) []*pb.Scorecard {
	require.NoError(d.t, d.Ledger.AwaitDelivery(d.t.Context(), fitness.CampaignID(campaign), store.CampaignView))
	page, err := pb.NewScorecardServiceClient(d.Admin).ListScorecards(d.t.Context(), &pb.ListScorecardsRequest{CampaignId: campaign, PageSize: 1000})
	require.NoError(d.t, err)
	require.Empty(d.t, page.GetNextPageToken())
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
