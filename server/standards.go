package server

import (
	"context"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/campaigns"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

type standardService struct {
	pb.UnimplementedStandardServiceServer
	campaigns *campaigns.Service
}

func (s *standardService) CreateStandard(ctx context.Context, req *pb.CreateStandardRequest) (*pb.Standard, error) {
	std, err := s.campaigns.LoadStandard(ctx, callerOf(ctx), []byte(req.GetDefinition()), req.GetValidateOnly())
	if err != nil {
		return nil, err
	}
	return standardProto(std), nil
}

func (s *standardService) GetStandard(ctx context.Context, req *pb.GetStandardRequest) (*pb.Standard, error) {
	std, err := s.campaigns.Standard(ctx, callerOf(ctx), req.GetStandard())
	if err != nil {
		return nil, err
	}
	message := standardProto(std)
	if req.GetIncludeDefinition() {
		message.Definition = string(std.Definition)
	}
	if req.GetIncludeTables() {
		err = addItemRules(message, std, req)
	}
	return message, err
}

func (s *standardService) ListStandards(ctx context.Context, req *pb.ListStandardsRequest) (*pb.ListStandardsResponse, error) {
	standards, next, err := readPage(req, standardsQuery,
		func(after standardPosition, _ int) ([]*fitness.Standard, error) {
			return s.campaigns.Standards(ctx, callerOf(ctx), after.Name, after.Version)
		},
		func(std **fitness.Standard) standardPosition { return standardPosition{(*std).Name, (*std).Version} })
	return &pb.ListStandardsResponse{Standards: lists.Map(standards, standardProto), NextPageToken: next}, err
}

func (s *standardService) ListItems(ctx context.Context, _ *pb.ListItemsRequest) (*pb.ListItemsResponse, error) {
	items, err := s.campaigns.Items(ctx, callerOf(ctx))
	return &pb.ListItemsResponse{Items: lists.Map(items, func(item *fitness.Item) *pb.Item { return itemProto(*item) })}, err
}

func standardProto(std *fitness.Standard) *pb.Standard {
	message := &pb.Standard{
		Ref: std.Ref, Name: std.Name, Version: int32(std.Version), Title: std.Title, BonusCap: std.BonusCap().Float(), Items: lists.Map(std.Items, itemProto),
		BandNames: lists.Map(std.AllBands(), func(band string) *pb.BandName { return bandNameProto(std, band) }),
		Bands: lists.Map(std.Bands, func(b fitness.Band) *pb.Band {
			return &pb.Band{Name: b.Name, MinScore: b.From.Float(), Level: pb.Level(b.Level)}
		}),
	}
	for _, grade := range std.Grades() {
		for _, sex := range []fitness.Sex{fitness.Male, fitness.Female} {
			if std.Covers(sex, grade) {
				cohort := &pb.Cohort{
					Sex: pb.Sex(sex), Grade: int32(grade), RequiredItems: itemCodes(std.Required(sex, grade)), ExpectedItems: itemCodes(std.Expected(grade)),
				}
				message.Cohorts = append(message.Cohorts, cohort)
			}
		}
	}
	return message
}

func itemProto(item fitness.Item) *pb.Item {
	return &pb.Item{
		Id: int32(item.ID), Code: item.Code, Name: item.Name, NameZh: item.NameZH, Unit: item.Unit, Better: item.Better,
		Min: item.Min.Float(), Max: item.Max.Float(), Derived: item.Derived(), Whole: item.Whole, ZeroBelowMin: item.ZeroBelowMin,
	}
}
