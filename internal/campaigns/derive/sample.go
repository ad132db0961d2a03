package derive

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

const (
	defaultSampleSize = 30
	maxSampleSize     = 10_000
	maxSampleSchools  = 1000
)

// normalizeSample checks a requested sample, which may be nil, and returns it in its stored form.
func (s *Service) normalizeSample(ctx context.Context, requested *pb.Sample) (*pb.Sample, error) {
	requested = cmp.Or(requested, &pb.Sample{})
	if err := checkSample(requested); err != nil {
		return nil, err
	}
	sample := &pb.Sample{
		Size: requested.GetSize(), Percent: requested.GetPercent(), Seed: requested.Seed,
		SchoolIds: slices.Compact(slices.Sorted(slices.Values(requested.GetSchoolIds()))),
	}
	if sample.GetPercent() == 0 {
		sample.Size = cmp.Or(sample.GetSize(), defaultSampleSize)
	}
	for _, id := range sample.GetSchoolIds() {
		if _, err := s.catalog.School(ctx, fitness.SchoolID(id)); err != nil {
			return nil, err
		}
	}
	var err error
	if sample.Region, err = s.catalog.RegionSpelling(ctx, requested.GetRegion()); err != nil || sample.GetRegion() == "" {
		return sample, err
	}
	exists, err := s.catalog.RegionExists(ctx, sample.GetRegion())
	if err == nil && !exists {
		err = apperr.Errorf(apperr.NotFound, "REGION_NOT_FOUND", "there is no region %q", sample.GetRegion())
	}
	return sample, err
}

func checkSample(sample *pb.Sample) error {
	switch {
	case sample.GetSize() < 0 || sample.GetSize() > maxSampleSize:
		return apperr.InvalidField("sample.size", "must be from 1 to %d", maxSampleSize)
	case sample.GetPercent() < 0 || sample.GetPercent() > 100:
		return apperr.InvalidField("sample.percent", "must be from 1 to %d", 100)
	case sample.GetSize() != 0 && sample.GetPercent() != 0:
		return apperr.InvalidField("sample.percent", "cannot be given with a size")
	case len(sample.GetSchoolIds()) > maxSampleSchools:
		return apperr.InvalidField("sample.school_ids", "may name at most %d schools", maxSampleSchools)
	case len(sample.GetSchoolIds()) > 0 && sample.GetRegion() != "":
		return apperr.InvalidField("sample.school_ids", "cannot be given with a region")
	}
	return nil
}

// seedOf returns the sample's seed, or a random one if it has none.
func seedOf(sample *pb.Sample) uint32 {
	if sample != nil && sample.Seed != nil {
		return sample.GetSeed()
	}
	return rand.Uint32()
}

// sampleSize returns how many of a school's students to draw.
func sampleSize(sample *pb.Sample, students int) int {
	if sample.GetPercent() != 0 {
		return (students*int(sample.GetPercent()) + 99) / 100
	}
	return min(int(sample.GetSize()), students)
}

// lotOf returns a student's lot. The students with the lowest lots are drawn. A lot depends on no other student, so a
// sample does not depend on the order of reading, and a larger sample contains a smaller one. The formula is documented,
// so that anyone can repeat a draw, and must not change.
func lotOf(seed uint32, student fitness.StudentID) uint64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d:%d", seed, student))
	return binary.BigEndian.Uint64(sum[:])
}
