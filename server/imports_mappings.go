package server

import (
	"context"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

func (s *importService) ListColumnMappings(ctx context.Context, req *pb.ListColumnMappingsRequest) (*pb.ListColumnMappingsResponse, error) {
	mappings, err := s.importer.Mappings(ctx, callerOf(ctx), fitness.SchoolID(req.GetSchoolId()))
	return &pb.ListColumnMappingsResponse{Mappings: lists.Map(mappings, columnMappingProto)}, err
}

func (s *importService) DeleteColumnMapping(ctx context.Context, req *pb.DeleteColumnMappingRequest) (*pb.ColumnMapping, error) {
	deleted, err := s.importer.ForgetMapping(ctx, callerOf(ctx), fitness.SchoolID(req.GetSchoolId()), req.GetHeaderKey())
	return columnMappingProto(deleted), err
}

func columnMappingProto(m fitness.ColumnMapping) *pb.ColumnMapping {
	return &pb.ColumnMapping{
		SchoolId: int32(m.School), HeaderKey: m.HeaderKey, JobId: m.Job, UpdateTime: timestamppb.New(m.Updated),
		Columns: lists.Map(m.Columns, func(c fitness.MappedColumn) *pb.MappedColumn {
			return &pb.MappedColumn{Name: c.Name, Header: c.Header, Meaning: c.Meaning, Form: c.Form}
		}),
	}
}

func columnMeaningProto(m intake.Meaning) *pb.ColumnMeaning {
	return &pb.ColumnMeaning{Meaning: m.Name, Field: m.Field, Items: m.Items, Forms: m.Forms}
}
