package server

import (
	"cmp"
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/pagetoken"
	"github.com/fitledger/fitledger/internal/reports"
)

type reportService struct {
	pb.UnimplementedReportServiceServer
	reports *reports.Service
}

func (s *reportService) GetReport(ctx context.Context, req *pb.GetReportRequest) (*pb.Report, error) {
	return s.report(ctx, req, reportPageOf(req))
}

func (s *reportService) report(ctx context.Context, req *pb.GetReportRequest, wanted reportPage) (*pb.Report, error) {
	grouping, err := groupingOf(req.GetGroupBy())
	if err != nil {
		return nil, err
	}
	grouping.Item, grouping.Distribution = req.GetItem(), req.GetIncludeDistribution()
	request, query, err := wanted.request(req, func(r reports.Request) pagetoken.Query { return reportQuery(callerOf(ctx), r, grouping) })
	if err != nil {
		return nil, err
	}
	page, err := s.reports.Report(ctx, callerOf(ctx), request, grouping)
	if err != nil {
		return nil, err
	}
	report := &pb.Report{
		Snapshot: snapshotProto(&page.Snapshot), GroupBy: dimensionProtos(grouping),
		NextPageToken: nextReportToken(query, page.Next), MinGroupSize: int32(page.MinGroupSize),
	}
	if grouping.Distribution {
		report.Bands = page.Snapshot.Bands
	}
	for _, row := range page.Rows {
		figures := figuresProto(row.Figures)
		if row.Distribution != nil {
			figures.Distribution = distributionProto(row.Distribution, page.Snapshot.Bands)
		}
		report.Rows = append(report.Rows, &pb.ReportRow{Group: groupProto(row.Placement, page.Schools), Item: row.Item, Withheld: figures == nil, Figures: figures})
	}
	return report, nil
}

func (s *reportService) GetCompletionReport(ctx context.Context, req *pb.GetCompletionReportRequest) (*pb.CompletionReport, error) {
	return s.completion(ctx, req, reportPageOf(req))
}

func (s *reportService) completion(ctx context.Context, req *pb.GetCompletionReportRequest, wanted reportPage) (*pb.CompletionReport, error) {
	grouping, err := groupingOf(req.GetGroupBy())
	if err != nil {
		return nil, err
	}
	request, query, err := wanted.request(req, func(r reports.Request) pagetoken.Query { return completionQuery(callerOf(ctx), r, grouping) })
	if err != nil {
		return nil, err
	}
	page, err := s.reports.Completion(ctx, callerOf(ctx), request, grouping)
	if err != nil {
		return nil, err
	}
	report := &pb.CompletionReport{
		Snapshot: snapshotProto(&page.Snapshot), GroupBy: dimensionProtos(grouping),
		NextPageToken: nextReportToken(query, page.Next), MinGroupSize: int32(page.MinGroupSize),
	}
	for _, row := range page.Rows {
		report.Rows = append(report.Rows, &pb.CompletionReportRow{
			Group: groupProto(row.Placement, page.Schools), Withheld: row.Withheld, EnrolledCount: int32(row.Enrolled()), CompletionRate: row.Rate(),
			CompleteCount: int32(row.Complete), IncompleteCount: int32(row.Incomplete), AbsentCount: int32(row.Absent), ExemptCount: int32(row.Exempt),
		})
	}
	return report, nil
}

var rankingMetrics = map[pb.RankingMetric]reports.Metric{
	pb.RankingMetric_RANKING_METRIC_MEAN_SCORE:     (*reports.Figures).MeanScore,
	pb.RankingMetric_RANKING_METRIC_PASS_RATE:      (*reports.Figures).PassRate,
	pb.RankingMetric_RANKING_METRIC_GOOD_RATE:      (*reports.Figures).GoodRate,
	pb.RankingMetric_RANKING_METRIC_EXCELLENT_RATE: (*reports.Figures).ExcellentRate,
}

func (s *reportService) GetRankingReport(ctx context.Context, req *pb.GetRankingReportRequest) (*pb.RankingReport, error) {
	return s.ranking(ctx, req, reportPageOf(req))
}

func (s *reportService) ranking(ctx context.Context, req *pb.GetRankingReportRequest, wanted reportPage) (*pb.RankingReport, error) {
	item, metric := cmp.Or(req.GetItem(), fitness.TotalCode), cmp.Or(req.GetMetric(), pb.RankingMetric_RANKING_METRIC_MEAN_SCORE)
	if rankingMetrics[metric] == nil {
		return nil, apperr.InvalidField("metric", "%d is not a metric", metric)
	}
	request, query, err := wanted.request(req, func(r reports.Request) pagetoken.Query { return rankingQuery(callerOf(ctx), r, item, metric) })
	if err != nil {
		return nil, err
	}
	ranking, err := s.reports.Ranking(ctx, callerOf(ctx), request, item, rankingMetrics[metric])
	if err != nil {
		return nil, err
	}
	report := &pb.RankingReport{
		Snapshot: snapshotProto(&ranking.Snapshot), Item: item, Metric: metric,
		SchoolCount: int32(ranking.RankedSchools), CampaignFigures: figuresProto(ranking.Campaign),
		NextPageToken: nextReportToken(query, ranking.Next), MinGroupSize: int32(ranking.MinGroupSize),
	}
	for _, row := range ranking.Rows {
		report.Rows = append(report.Rows, &pb.RankingReportRow{
			Group: groupProto(row.Placement, ranking.Schools), Withheld: row.Figures == nil, Figures: figuresProto(row.Figures), Rank: int32(row.Rank),
			RegionRank: int32(row.RegionRank), RegionSchoolCount: int32(row.RegionSchools), RegionFigures: figuresProto(row.RegionFigures),
		})
	}
	return report, nil
}

func (s *reportService) GetTrendReport(ctx context.Context, req *pb.GetTrendReportRequest) (*pb.TrendReport, error) {
	period := cmp.Or(req.GetPeriod(), pb.TrendPeriod_TREND_PERIOD_CAMPAIGN)
	if pb.TrendPeriod_name[int32(period)] == "" {
		return nil, apperr.InvalidField("period", "%d is not a period", period)
	}
	filter, err := reportFilterOf(req.GetFilter())
	if err != nil {
		return nil, err
	}
	request := reports.TrendRequest{Filter: filter, Item: cmp.Or(req.GetItem(), fitness.TotalCode), ByYear: period == pb.TrendPeriod_TREND_PERIOD_ACADEMIC_YEAR}
	for _, id := range req.GetCampaignIds() {
		request.Campaigns = append(request.Campaigns, fitness.CampaignID(id))
	}
	trend, err := s.reports.Trend(ctx, callerOf(ctx), request)
	if err != nil {
		return nil, err
	}
	report := &pb.TrendReport{Item: request.Item, Period: period, CrossesStandards: trend.CrossesStandards, MinGroupSize: int32(trend.MinGroupSize)}
	for _, point := range trend.Points {
		snapshots := make([]*pb.ReportSnapshot, len(point.Snapshots))
		for i := range point.Snapshots {
			snapshots[i] = snapshotProto(&point.Snapshots[i])
		}
		report.Points = append(report.Points, &pb.TrendReportPoint{
			Label: point.Label, Date: point.Date.String(), AcademicYear: int32(point.Date.AcademicYear()), Snapshots: snapshots,
			Withheld: point.Figures == nil, Figures: figuresProto(point.Figures), StandardChanged: point.StandardChanged,
		})
	}
	return report, nil
}

func (s *reportService) RefreshReport(ctx context.Context, req *pb.RefreshReportRequest) (*pb.ReportSnapshot, error) {
	snapshot, err := s.reports.Refresh(ctx, callerOf(ctx), fitness.CampaignID(req.GetCampaignId()))
	if err != nil {
		return nil, err
	}
	return snapshotProto(&snapshot), nil
}
