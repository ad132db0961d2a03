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
	name, pages := s.pagesOf(stream.Context(), req)
	if pages == nil {
		return apperr.InvalidField("report", "one of report, completion, ranking and trend is required")
	}
	switch req.GetFormat() {
	case pb.ReportFormat_REPORT_FORMAT_UNSPECIFIED, pb.ReportFormat_REPORT_FORMAT_CSV:
		return sendDownload(stream, name+".csv", csvContentType, func(w io.Writer) error { return reporttable.WriteCSV(w, pages) })
	case pb.ReportFormat_REPORT_FORMAT_XLSX:
		return sendDownload(stream, name+".xlsx", xlsxContentType, func(w io.Writer) error { return reporttable.WriteWorkbook(w, name, pages) })
	}
	return apperr.InvalidField("format", "%d is not a format", req.GetFormat())
}

// pagesOf returns the file name and the pages of the report that a request asks for, or nil if it asks for none.
func (s *reportService) pagesOf(ctx context.Context, req *pb.ExportReportRequest) (string, reporttable.Pages) {
	switch kind := req.GetKind().(type) {
	case *pb.ExportReportRequest_Report:
		return fmt.Sprint("report-", kind.Report.GetCampaignId()), func(token string, size int) (reporttable.Table, string, error) {
			page, err := s.report(ctx, kind.Report, reportPage{token: token, size: size})
			return reporttable.Report(page, kind.Report.GetIncludeDistribution()), page.GetNextPageToken(), err
		}
	case *pb.ExportReportRequest_Completion:
		return fmt.Sprint("completion-", kind.Completion.GetCampaignId()), func(token string, size int) (reporttable.Table, string, error) {
			page, err := s.completion(ctx, kind.Completion, reportPage{token: token, size: size})
			return reporttable.Completion(page), page.GetNextPageToken(), err
		}
	case *pb.ExportReportRequest_Ranking:
		return fmt.Sprint("ranking-", kind.Ranking.GetCampaignId()), func(token string, size int) (reporttable.Table, string, error) {
			page, err := s.ranking(ctx, kind.Ranking, reportPage{token: token, size: size})
			return reporttable.Ranking(page), page.GetNextPageToken(), err
		}
	case *pb.ExportReportRequest_Trend:
		return "trend", func(string, int) (reporttable.Table, string, error) {
			trend, err := s.GetTrendReport(ctx, kind.Trend)
			return reporttable.Trend(trend), "", err
		}
	}
	return "", nil
}
