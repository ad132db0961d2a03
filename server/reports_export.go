package server

import (
	"context"
	"fmt"
	"io"

	"google.golang.org/genproto/googleapis/api/httpbody"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/reports/reporttable"
)

func (s *reportService) ExportReport(req *pb.ExportReportRequest, stream grpc.ServerStreamingServer[httpbody.HttpBody]) error {
	if req.GetSummary() != nil {
		return s.exportSummary(req, stream)
	}
	name, pages := s.pagesOf(stream.Context(), req)
	if pages == nil {
		return apperr.InvalidField("report", "one of report, completion, ranking, trend and summary is required")
	}
	switch req.GetFormat() {
	case pb.ReportFormat_REPORT_FORMAT_UNSPECIFIED, pb.ReportFormat_REPORT_FORMAT_CSV:
		return sendDownload(stream, name+".csv", csvContentType, func(w io.Writer) error { return reporttable.WriteCSV(w, pages) })
	case pb.ReportFormat_REPORT_FORMAT_XLSX:
		return sendDownload(stream, name+".xlsx", xlsxContentType, func(w io.Writer) error { return reporttable.WriteWorkbook(w, name, pages) })
	}
	return apperr.InvalidField("format", "%d is not a format", req.GetFormat())
}

// pagesOf returns the file name and the pages of the requested report. The pages are nil if the request names no
// report.
func (s *reportService) pagesOf(ctx context.Context, req *pb.ExportReportRequest) (string, reporttable.Pages) {
	switch kind := req.GetKind().(type) {
	case *pb.ExportReportRequest_Report:
		return fmt.Sprint("report-", kind.Report.GetCampaignId()), s.reportPages(ctx, kind.Report)
	case *pb.ExportReportRequest_Completion:
		return fmt.Sprint("completion-", kind.Completion.GetCampaignId()), s.completionPages(ctx, kind.Completion)
	case *pb.ExportReportRequest_Ranking:
		return fmt.Sprint("ranking-", kind.Ranking.GetCampaignId()), s.rankingPages(ctx, kind.Ranking)
	case *pb.ExportReportRequest_Comparison:
		return fmt.Sprint("comparison-", kind.Comparison.GetCampaignId()), s.comparisonPages(ctx, kind.Comparison)
	case *pb.ExportReportRequest_Trend:
		return "trend", func(string, int) (reporttable.Table, string, error) {
			trend, err := s.GetTrendReport(ctx, kind.Trend)
			return reporttable.Trend(trend), "", err
		}
	}
	return "", nil
}

func (s *reportService) reportPages(ctx context.Context, req *pb.GetReportRequest) reporttable.Pages {
	return func(token string, size int) (reporttable.Table, string, error) {
		args, err := reportArgsOf(ctx, req, reportPage{token: token, size: size})
		if err != nil {
			return reporttable.Table{}, "", err
		}
		page, err := s.reports.Report(ctx, callerOf(ctx), args.request, args.grouping)
		if err != nil {
			return reporttable.Table{}, "", err
		}
		report := reportProto(args, page)
		return reporttable.Report(report, req.GetIncludeDistribution()), report.GetNextPageToken(), nil
	}
}

func (s *reportService) completionPages(ctx context.Context, req *pb.GetCompletionReportRequest) reporttable.Pages {
	return func(token string, size int) (reporttable.Table, string, error) {
		args, err := completionArgsOf(ctx, req, reportPage{token: token, size: size})
		if err != nil {
			return reporttable.Table{}, "", err
		}
		page, err := s.reports.Completion(ctx, callerOf(ctx), args.request, args.grouping)
		if err != nil {
			return reporttable.Table{}, "", err
		}
		report := completionProto(args, page)
		return reporttable.Completion(report), report.GetNextPageToken(), nil
	}
}

func (s *reportService) rankingPages(ctx context.Context, req *pb.GetRankingReportRequest) reporttable.Pages {
	return func(token string, size int) (reporttable.Table, string, error) {
		args, err := rankingArgsOf(ctx, req, reportPage{token: token, size: size})
		if err != nil {
			return reporttable.Table{}, "", err
		}
		page, err := s.reports.Ranking(ctx, callerOf(ctx), args.request, args.item, rankingMetrics[args.metric])
		if err != nil {
			return reporttable.Table{}, "", err
		}
		report := rankingProto(args, page)
		return reporttable.Ranking(report), report.GetNextPageToken(), nil
	}
}
