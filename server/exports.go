package server

import (
	"context"
	"fmt"
	"io"

	"google.golang.org/genproto/googleapis/api/httpbody"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/export"
	"github.com/fitledger/fitledger/internal/ledger"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

type exportService struct {
	pb.UnimplementedExportServiceServer
	catalog export.Catalog
	ledger  *ledger.Ledger
}

func (s *exportService) selection(ctx context.Context, req rosterRequest) (*export.Selection, error) {
	filter, err := campaignFilterOf(req)
	if err != nil {
		return nil, err
	}
	return export.Select(ctx, s.catalog, s.ledger, callerOf(ctx), filter)
}

func (s *exportService) ExportResults(req *pb.ExportResultsRequest, stream grpc.ServerStreamingServer[httpbody.HttpBody]) error {
	ctx := stream.Context()
	format, extension, contentType := export.NewResults, "csv", csvContentType
	switch req.GetFormat() {
	case pb.ExportFormat_EXPORT_FORMAT_UNSPECIFIED, pb.ExportFormat_EXPORT_FORMAT_CSV:
	case pb.ExportFormat_EXPORT_FORMAT_XLSX:
		format, extension, contentType = export.NewWorkbook, "xlsx", xlsxContentType
	default:
		return apperr.InvalidField("format", "%d is not a format", req.GetFormat())
	}
	selected, err := s.selection(ctx, req)
	if err != nil {
		return err
	}
	return sendDownload(stream, fmt.Sprintf("%s results.%s", selected.Campaign.Name, extension), contentType,
		func(w io.Writer) error { return selected.WriteResults(ctx, w, format) })
}

func (s *exportService) ExportTemplate(req *pb.ExportTemplateRequest, stream grpc.ServerStreamingServer[httpbody.HttpBody]) error {
	ctx := stream.Context()
	selected, err := s.selection(ctx, req)
	if err != nil {
		return err
	}
	return sendDownload(stream, selected.Campaign.Name+" template.xlsx", xlsxContentType,
		func(w io.Writer) error { return selected.WriteTemplate(ctx, w) })
}
