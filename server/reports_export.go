package server

import (
	"context"
	"errors"
	"fmt"
	"io"

	"google.golang.org/genproto/googleapis/api/httpbody"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/reports/reporttable"
)

// reportExportPage bounds an export's memory, and spares ClickHouse from waiting on a slow download.
const reportExportPage = 10_000

// reportPages returns the page of a report that a token names, and the next page's token.
type reportPages func(token string) (reporttable.Table, string, error)

func (s *reportService) ExportReport(req *pb.ExportReportRequest, stream grpc.ServerStreamingServer[httpbody.HttpBody]) error {
	name, pages := s.pagesOf(stream.Context(), req)
	if pages == nil {
		return apperr.InvalidField("report", "one of report, completion, ranking and trend is required")
	}
	switch req.GetFormat() {
	case pb.ReportFormat_REPORT_FORMAT_UNSPECIFIED, pb.ReportFormat_REPORT_FORMAT_CSV:
		return sendDownload(stream, name+".csv", csvContentType, func(w io.Writer) error {
			return writeReport(pages, func(reporttable.Table) (sheet.Writer, error) { return sheet.NewCSVWriter(w), nil })
		})
	case pb.ReportFormat_REPORT_FORMAT_XLSX:
		return sendDownload(stream, name+".xlsx", xlsxContentType, func(w io.Writer) error {
			return writeReport(pages, func(first reporttable.Table) (sheet.Writer, error) {
				book := sheet.NewXLSXWriter(w)
				return book, book.AddSheet(name, first.Fitted()...)
			})
		})
	}
	return apperr.InvalidField("format", "%d is not a format", req.GetFormat())
}

// pagesOf returns the name of the file that a request asks for, and its pages.
func (s *reportService) pagesOf(ctx context.Context, req *pb.ExportReportRequest) (string, reportPages) {
	switch kind := req.GetKind().(type) {
	case *pb.ExportReportRequest_Report:
		return fmt.Sprint("report-", kind.Report.GetCampaignId()), func(token string) (reporttable.Table, string, error) {
			kind.Report.PageSize, kind.Report.PageToken = 0, token
			page, err := s.report(ctx, kind.Report, reportExportPage)
			return reporttable.Report(page, kind.Report.GetIncludeDistribution()), page.GetNextPageToken(), err
		}
	case *pb.ExportReportRequest_Completion:
		return fmt.Sprint("completion-", kind.Completion.GetCampaignId()), func(token string) (reporttable.Table, string, error) {
			kind.Completion.PageSize, kind.Completion.PageToken = 0, token
			page, err := s.completion(ctx, kind.Completion, reportExportPage)
			return reporttable.Completion(page), page.GetNextPageToken(), err
		}
	case *pb.ExportReportRequest_Ranking:
		return fmt.Sprint("ranking-", kind.Ranking.GetCampaignId()), func(token string) (reporttable.Table, string, error) {
			kind.Ranking.PageSize, kind.Ranking.PageToken = 0, token
			page, err := s.ranking(ctx, kind.Ranking, reportExportPage)
			return reporttable.Ranking(page), page.GetNextPageToken(), err
		}
	case *pb.ExportReportRequest_Trend:
		return "trend", func(string) (reporttable.Table, string, error) {
			trend, err := s.GetTrendReport(ctx, kind.Trend)
			return reporttable.Trend(trend), "", err
		}
	}
	return "", nil
}

// writeReport writes every page to the file that open begins, given the first.
func writeReport(pages reportPages, open func(first reporttable.Table) (sheet.Writer, error)) error {
	table, next, err := pages("")
	if err != nil {
		return err
	}
	w, err := open(table)
	if err == nil {
		err = w.WriteHeader(table.Columns...)
	}
	for err == nil {
		for i := 0; i < len(table.Rows) && err == nil; i++ {
			err = w.WriteRow(table.Rows[i]...)
		}
		switch {
		case errors.Is(err, sheet.ErrSheetFull):
			return apperr.Errorf(apperr.Exhausted, apperr.ReasonLimit, "%v; filter the report, or export it as CSV", err)
		case err == nil && next == "":
			return w.Close()
		case err == nil:
			table, next, err = pages(next)
		}
	}
	return err
}
