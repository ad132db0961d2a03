package server

import (
	"context"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
)

func bandNameProto(std *fitness.Standard, band string) *pb.BandName {
	name := std.BandName(band)
	return &pb.BandName{Band: band, Name: name.English, NameZh: name.Chinese}
}

// bandNamesAmong names each band by the first of the standards that has it.
func bandNamesAmong(ctx context.Context, source standardSource, refs, bands []string) ([]*pb.BandName, error) {
	if len(bands) == 0 {
		return nil, nil
	}
	names := make([]*pb.BandName, len(bands))
	for i, band := range bands {
		names[i] = bandNameProto(&fitness.Standard{}, band)
	}
	for _, ref := range slices.Backward(refs) {
		std, err := source.Standard(ctx, ref)
		if err != nil {
			return nil, err
		}
		for _, band := range std.AllBands() {
			if i := slices.Index(bands, band); i >= 0 {
				names[i] = bandNameProto(std, band)
			}
		}
	}
	return names, nil
}
