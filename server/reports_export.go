package server

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"
	_ "time/tzdata" // a server may have no zone files

	"google.golang.org/genproto/googleapis/api/httpbody"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/files/titleblock"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/reports/reporttable"
)

// reportFile is a report that is ready to be written in either format.
type reportFile struct {
	name          string
	csv, workbook func(io.Writer) error
}

func (s *reportService) ExportReport(req *pb.ExportReportRequest, stream grpc.ServerStreamingServer[httpbody.HttpBody]) error {
	if req.GetKind() == nil {
		return apperr.InvalidField("report", "one of report, completion, ranking, trend and summary is required")
	}
	forPeople, err := isForPeople(req.GetAudience())
	if err != nil {
		return err
	}
	// The export is admitted as a whole, so that it cannot be refused between two pages.
	ctx, done, err := s.reports.Admit(stream.Context(), callerOf(stream.Context()))
	if err != nil {
		return err
	}
	defer done()
	open := s.fileForPrograms
	if forPeople {
		open = s.fileForPeople
	}
	file, err := open(ctx, req)
	if err != nil {
		return err
	}
	switch req.GetFormat() {
	case pb.ReportFormat_REPORT_FORMAT_UNSPECIFIED, pb.ReportFormat_REPORT_FORMAT_CSV:
		return sendDownload(stream, file.name+".csv", csvContentType, file.csv)
	case pb.ReportFormat_REPORT_FORMAT_XLSX:
		return sendDownload(stream, file.name+".xlsx", xlsxContentType, file.workbook)
	}
	return apperr.InvalidField("format", "%d is not a format", req.GetFormat())
}

func (s *reportService) fileForPrograms(ctx context.Context, req *pb.ExportReportRequest) (reportFile, error) {
	var name string
	var pages reporttable.Pages
	switch kind := req.GetKind().(type) {
	case *pb.ExportReportRequest_Summary:
		return s.summaryForPrograms(ctx, req)
	case *pb.ExportReportRequest_Report:
		name, pages = fmt.Sprint("report-", kind.Report.GetCampaignId()), reporttable.PagesOf(sourceOf(ctx, kind.Report, s.report),
			func(report *pb.Report) reporttable.Table {
				return reporttable.Report(report, kind.Report.GetIncludeDistribution())
			})
	case *pb.ExportReportRequest_Completion:
		name, pages = fmt.Sprint("completion-", kind.Completion.GetCampaignId()), reporttable.PagesOf(sourceOf(ctx, kind.Completion, s.completion), reporttable.Completion)
	case *pb.ExportReportRequest_Ranking:
		name, pages = fmt.Sprint("ranking-", kind.Ranking.GetCampaignId()), reporttable.PagesOf(sourceOf(ctx, kind.Ranking, s.ranking), reporttable.Ranking)
	case *pb.ExportReportRequest_Comparison:
		name, pages = fmt.Sprint("comparison-", kind.Comparison.GetCampaignId()), reporttable.PagesOf(sourceOf(ctx, kind.Comparison, s.compare), reporttable.Comparison)
	case *pb.ExportReportRequest_Trend:
		name, pages = "trend", func(string, int) (reporttable.Table, string, error) {
			trend, err := s.GetTrendReport(ctx, kind.Trend)
			return reporttable.Trend(trend), "", err
		}
	}
	return reportFile{
		name:     name,
		csv:      func(w io.Writer) error { return reporttable.WriteCSV(w, pages) },
		workbook: func(w io.Writer) error { return reporttable.WriteWorkbook(w, name, pages) },
	}, nil
}

func (s *reportService) fileForPeople(ctx context.Context, req *pb.ExportReportRequest) (reportFile, error) {
	words, wordsErr := reportWordsOf(ctx, req)
	zone, zoneErr := timeZoneOf(req.GetTimeZone())
	filter, err := reportFilterOf(exportedFilter(req))
	if err := apperr.First(wordsErr, zoneErr, err); err != nil {
		return reportFile{}, err
	}
	coverage, err := titleblock.Cover(ctx, s.catalog, callerOf(ctx), scope.ReadReports, filter)
	if err != nil {
		return reportFile{}, err
	}
	document, err := s.compose(ctx, req, reporttable.Composer{Catalog: s.catalog, Words: words, Zone: zone, Coverage: coverage})
	return reportFile{document.Title, document.WriteCSV, document.WriteWorkbook}, err
}

func (s *reportService) compose(ctx context.Context, req *pb.ExportReportRequest, composer reporttable.Composer) (reporttable.Document, error) {
	switch kind := req.GetKind().(type) {
	case *pb.ExportReportRequest_Report:
		return composer.Report(ctx, kind.Report, sourceOf(ctx, kind.Report, s.report))
	case *pb.ExportReportRequest_Completion:
		return composer.Completion(ctx, sourceOf(ctx, kind.Completion, s.completion))
	case *pb.ExportReportRequest_Ranking:
		return composer.Ranking(ctx, sourceOf(ctx, kind.Ranking, s.ranking))
	case *pb.ExportReportRequest_Comparison:
		return composer.Comparison(ctx, kind.Comparison, sourceOf(ctx, kind.Comparison, s.compare))
	case *pb.ExportReportRequest_Trend:
		trend, err := s.GetTrendReport(ctx, kind.Trend)
		if err != nil {
			return reporttable.Document{}, err
		}
		return composer.Trend(ctx, trend)
	}
	summary, err := s.GetSummaryReport(ctx, req.GetSummary())
	return composer.Summary(summary), err
}

// exportedFilter returns the filter of whichever report is asked for.
func exportedFilter(req *pb.ExportReportRequest) *pb.ReportFilter {
	return cmp.Or(req.GetReport().GetFilter(), req.GetCompletion().GetFilter(), req.GetRanking().GetFilter(),
		req.GetComparison().GetFilter(), req.GetTrend().GetFilter(), req.GetSummary().GetFilter())
}

func sourceOf[Request, Page any](ctx context.Context, req Request, read func(context.Context, Request, reportPage) (Page, error)) reporttable.Source[Page] {
	return func(token string, size int) (Page, error) {
		return read(ctx, req, reportPage{token: token, size: size})
	}
}

func reportWordsOf(ctx context.Context, req *pb.ExportReportRequest) (titleblock.Words, error) {
	chosen, err := intake.ChooseLanguage(req.GetLanguage(), acceptedLanguages(ctx))
	return titleblock.Words{Chinese: chosen != intake.English}, err
}

// timeZoneOf returns UTC for an empty name. It refuses Local, which would be the server's zone.
func timeZoneOf(name string) (*time.Location, error) {
	const maxLength = 64
	if len(name) <= maxLength && name != "Local" {
		if zone, err := time.LoadLocation(name); err == nil {
			return zone, nil
		}
	}
	return nil, apperr.InvalidField("time_zone", "must be the name of a time zone, such as Asia/Shanghai")
}
