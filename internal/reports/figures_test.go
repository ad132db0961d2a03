package reports_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/students"
)

func TestEveryFigureEqualsAnIndependentCalculation(t *testing.T) {
	d := newDeployment(t)
	national, club := fitness.DefaultStandard(), d.clubStandard()
	// The campaigns are created out of date order. autumn and clubSpring are in the same academic year.
	clubSpring, autumn, earlier := d.addCampaign(20260831, club), d.addCampaign(20250901, national), d.addCampaign(20250831, national)
	d.changeSomeScorecards(clubSpring, club)
	d.changeSomeScorecards(autumn, national)
	cards := map[int32][]*pb.Scorecard{clubSpring: d.listScorecards(clubSpring), autumn: d.listScorecards(autumn), earlier: d.listScorecards(earlier)}

	// A later change to a school or a student must not change the reports.
	_, err := d.Catalog.ChangeSchool(t.Context(), d.schools[0].ID, func(s *fitness.School) { s.Region = "north" })
	require.NoError(t, err)
	transfer := students.StudentChange{School: ledger.Optional[fitness.SchoolID]{Value: d.schools[4].ID, Set: true}, LocalNo: ledger.Optional[string]{Value: "new", Set: true}}
	_, err = d.Students.ChangeStudent(t.Context(), scope.System("test"), fitness.StudentID(cards[autumn][0].GetStudentId()), transfer)
	require.NoError(t, err)
	require.Equal(t, []string{national.Ref}, d.refresh(autumn).GetStandards())

	for campaign, item := range map[int32]string{autumn: "bmi", clubSpring: "balance"} {
		t.Run(item, func(t *testing.T) {
			checkReports(t, d, campaign, item, cards[campaign])
			checkCompletion(t, d, campaign, cards[campaign])
			checkRanking(t, d, campaign, cards[campaign])
			checkSummary(t, d, campaign, cards[campaign])
			all := summaryOf(cards[campaign])
			require.NotEqual(t, all.GetPassRate(), all.GetPassRateBeforeRetakes(), "the data has retakes that matter")
		})
	}

	filter := &pb.ReportFilter{Region: "east", Sex: pb.Sex_SEX_FEMALE}
	for period, points := range map[pb.TrendPeriod][][]int32{
		pb.TrendPeriod_TREND_PERIOD_CAMPAIGN:      {{earlier}, {autumn}, {clubSpring}},
		pb.TrendPeriod_TREND_PERIOD_ACADEMIC_YEAR: {{earlier}, {autumn, clubSpring}},
	} {
		trend, err := d.reports.GetTrendReport(t.Context(), &pb.GetTrendReportRequest{Period: period, Filter: filter})
		require.NoError(t, err)
		require.True(t, trend.GetCrossesStandards())
		require.Len(t, trend.GetPoints(), len(points))
		for i, point := range trend.GetPoints() {
			var pooled []*pb.Scorecard
			var campaignIDs []int32
			for _, snapshot := range point.GetSnapshots() {
				pooled, campaignIDs = append(pooled, cards[snapshot.GetCampaignId()]...), append(campaignIDs, snapshot.GetCampaignId())
			}
			require.Equal(t, points[i], campaignIDs)
			require.Equal(t, slices.Contains(campaignIDs, clubSpring), point.GetStandardChanged())
			requireFigures(t, figuresOf(groupResults(pooled, &pb.GetReportRequest{Filter: filter})[group{item: "total"}], false), point.GetFigures(), period, i)
		}
	}
	trend, err := d.reports.GetTrendReport(t.Context(), &pb.GetTrendReportRequest{Item: "bmi", CampaignIds: []int32{autumn, clubSpring, earlier, autumn}})
	require.NoError(t, err)
	require.Len(t, trend.GetPoints(), 2, "the club has no BMI")
	require.False(t, trend.GetCrossesStandards())
}

func checkReports(t *testing.T, d *deployment, campaign int32, item string, cards []*pb.Scorecard) {
	t.Helper()
	var requests []*pb.GetReportRequest
	for dimensionBits := range 1 << byItem {
		req := &pb.GetReportRequest{IncludeDistribution: true}
		for dimension := byRegion; dimension <= byItem; dimension++ {
			if dimensionBits>>(dimension-1)&1 == 1 {
				req.GroupBy = append(req.GroupBy, dimension)
			}
		}
		if !slices.Contains(req.GetGroupBy(), byClass) || dimensionBits>>1&3 == 0 { // a class implies school and grade
			requests = append(requests, req)
		}
	}
	for _, filter := range []*pb.ReportFilter{{Region: "西区"}, {SchoolId: 2, Grade: 8}, {ClassName: "2班", Sex: pb.Sex_SEX_MALE}} {
		requests = append(requests,
			&pb.GetReportRequest{Filter: filter, GroupBy: []pb.ReportDimension{byItem}},
			&pb.GetReportRequest{Filter: filter, GroupBy: []pb.ReportDimension{bySex}, Item: item, IncludeDistribution: true})
	}
	for _, req := range requests {
		req.CampaignId, req.PageSize = campaign, 199
		want, rows := groupResults(cards, req), allRows(t, d.reports, req)
		require.NotEmpty(t, rows)
		for _, row := range rows {
			g := groupOfRow(row.GetGroup(), row.GetItem())
			requireFigures(t, figuresOf(want[g], req.GetIncludeDistribution()), row.GetFigures(), req, g)
			delete(want, g)
		}
		require.Empty(t, want, "groups that the report lacks")
	}
}

func checkCompletion(t *testing.T, d *deployment, campaign int32, cards []*pb.Scorecard) {
	t.Helper()
	for _, by := range [][]pb.ReportDimension{nil, {bySchool}, {byClass}} {
		want := map[group][6]int32{} // index 0 is the total, and the other indexes are pb.Completion values
		for _, card := range cards {
			g := groupOfCard(card.GetPlacement(), by)
			counts := want[g]
			counts[0]++
			counts[card.GetCompletion()]++
			want[g] = counts
		}
		if by == nil {
			require.NotContains(t, want[group{}], int32(0), "the data has every kind of completion")
		}
		report, err := d.reports.GetCompletionReport(t.Context(), &pb.GetCompletionReportRequest{CampaignId: campaign, GroupBy: by})
		require.NoError(t, err)
		got := map[group][6]int32{}
		for _, r := range report.GetRows() {
			got[groupOfRow(r.GetGroup(), "")] = [6]int32{r.GetEnrolledCount(), r.GetCompleteCount(), r.GetIncompleteCount(), r.GetAbsentCount(), r.GetExemptCount(), r.GetDeferredCount()}
			require.InDelta(t, 1-float64(r.GetIncompleteCount()+r.GetDeferredCount())/float64(r.GetEnrolledCount()), r.GetCompletionRate(), 1e-12)
			require.Equal(t, r.GetCompletionRate() < report.GetLowCompletionThreshold(), r.GetLowCompletion())
		}
		require.Equal(t, want, got)
	}
}

func checkRanking(t *testing.T, d *deployment, campaign int32, cards []*pb.Scorecard) {
	t.Helper()
	filter := &pb.ReportFilter{Sex: pb.Sex_SEX_MALE}
	by := func(dimensions ...pb.ReportDimension) map[group][]*pb.Result {
		return groupResults(cards, &pb.GetReportRequest{Filter: filter, GroupBy: dimensions})
	}
	schools, regions, all := by(byRegion, bySchool), by(byRegion), by()
	for metric, metricOf := range map[pb.RankingMetric]func(*pb.ReportFigures) float64{
		pb.RankingMetric_RANKING_METRIC_UNSPECIFIED:    (*pb.ReportFigures).GetMeanScore,
		pb.RankingMetric_RANKING_METRIC_PASS_RATE:      (*pb.ReportFigures).GetPassRate,
		pb.RankingMetric_RANKING_METRIC_GOOD_RATE:      (*pb.ReportFigures).GetGoodRate,
		pb.RankingMetric_RANKING_METRIC_EXCELLENT_RATE: (*pb.ReportFigures).GetExcellentRate,
	} {
		ranking, err := d.reports.GetRankingReport(t.Context(), &pb.GetRankingReportRequest{CampaignId: campaign, Filter: filter, Metric: metric})
		require.NoError(t, err)
		require.Len(t, ranking.GetRows(), len(schools))
		require.EqualValues(t, len(schools), ranking.GetSchoolCount())
		requireFigures(t, figuresOf(all[group{item: "total"}], false), ranking.GetCampaignFigures(), metric)
		previous := math.Inf(1)
		for _, row := range ranking.GetRows() {
			g := groupOfRow(row.GetGroup(), "total")
			requireFigures(t, figuresOf(schools[g], false), row.GetFigures(), metric, g)
			requireFigures(t, figuresOf(regions[group{region: g.region, item: "total"}], false), row.GetRegionFigures(), metric, g)
			completion := summaryOf(slices.DeleteFunc(slices.Clone(cards), func(card *pb.Scorecard) bool {
				return !matches(card.GetPlacement(), &pb.ReportFilter{Region: g.region, SchoolId: g.school, Sex: filter.GetSex()})
			}))
			require.Equal(t, []any{completion.GetEnrolledCount(), completion.GetCompletionRate(), completion.GetLowCompletion()},
				[]any{row.GetEnrolledCount(), row.GetCompletionRate(), row.GetLowCompletion()})
			var rank, regionRank, inRegion int32 = 1, 1, 0
			for other, results := range schools {
				better := metricOf(figuresOf(results, false)) > metricOf(row.GetFigures())+1e-9
				if better {
					rank++
				}
				if other.region == g.region {
					if inRegion++; better {
						regionRank++
					}
				}
			}
			require.Equal(t, []int32{rank, regionRank, inRegion}, []int32{row.GetRank(), row.GetRegionRank(), row.GetRegionSchoolCount()}, metric)
			require.LessOrEqual(t, metricOf(row.GetFigures()), previous)
			previous = metricOf(row.GetFigures())
		}
	}
}
