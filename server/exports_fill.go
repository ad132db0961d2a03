package server

import (
	"context"
	"net/http"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/export"
	"github.com/fitledger/fitledger/internal/files/fill"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/upload"
)

func (s *exportService) FillTemplate(stream grpc.ClientStreamingServer[pb.FillTemplateRequest, pb.FilledTemplate]) error {
	ctx := stream.Context()
	options, file, err := upload.Receive(stream.Recv)
	if err != nil {
		return err
	}
	filter, err := campaignFilterOf(options)
	if err != nil {
		return err
	}
	selected, err := export.Select(ctx, s.catalog, s.ledger, callerOf(ctx), filter)
	if err != nil {
		return err
	}
	filled, err := s.filler.Fill(ctx, callerOf(ctx), selected, file, options.GetEncoding())
	if err != nil {
		return err
	}
	if err := recordExport(ctx, s.recorder, fitness.SubjectFilledTemplate, options, filter.Grade); err != nil {
		return err
	}
	return stream.SendAndClose(filled)
}

var fillRoute = uploadRoute{
	pattern: "POST /v1/campaigns/{campaign_id}/template:fill", maxBytes: fill.MaxFileBytes + multipartOverhead,
	forward: func(ctx context.Context, conn *grpc.ClientConn, r *http.Request) (proto.Message, error) {
		options := &pb.FillTemplateOptions{}
		if err := readParameters(r, options, "campaign_id"); err != nil {
			return nil, err
		}
		file, err := openFormFile(r)
		if err != nil {
			return nil, err
		}
		stream, err := pb.NewExportServiceClient(conn).FillTemplate(ctx)
		if err != nil {
			return nil, err
		}
		return upload.Send(stream, &pb.FillTemplateRequest{Part: &pb.FillTemplateRequest_Options{Options: options}}, requestBody{file},
			func(chunk []byte) *pb.FillTemplateRequest {
				return &pb.FillTemplateRequest{Part: &pb.FillTemplateRequest_Chunk{Chunk: chunk}}
			})
	},
}
