package reports_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

// This file calculates every figure independently, from listed results, as docs/administrators/reports.md defines it.

const (
	byRegion = pb.ReportDimension_REPORT_DIMENSION_REGION
	bySchool = pb.ReportDimension_REPORT_DIMENSION_SCHOOL
	byGrade  = pb.ReportDimension_REPORT_DIMENSION_GRADE
	byClass  = pb.ReportDimension_REPORT_DIMENSION_CLASS
	bySex    = pb.ReportDimension_REPORT_DIMENSION_SEX
	byItem   = pb.ReportDimension_REPORT_DIMENSION_ITEM
)

type group struct {
	region, class, item string
	school, grade       int32
	sex                 pb.Sex
}

func groupOfRow(g *pb.ReportGroup, item string) group {
	return group{g.GetRegion(), g.GetClassName(), item, g.GetSchoolId(), g.GetGrade(), g.GetSex()}
}

func groupOfCard(p *pb.Placement, by []pb.ReportDimension) (g group) {
	for _, dimension := range by {
		switch dimension {
		case byRegion:
			g.region = p.GetRegion()
		case bySchool:
			g.school = p.GetSchoolId()
		case byGrade:
			g.grade = p.GetGrade()
		case byClass:
			g.school, g.grade, g.class = p.GetSchoolId(), p.GetGrade(), p.GetClassName()
		case bySex:
			g.sex = p.GetSex()
		default:
		}
	}
	return g
}

func matches(p *pb.Placement, f *pb.ReportFilter) bool {
	return (f.GetRegion() == "" || f.GetRegion() == p.GetRegion()) && (f.GetSchoolId() == 0 || f.GetSchoolId() == p.GetSchoolId()) &&
		(f.GetGrade() == 0 || f.GetGrade() == p.GetGrade()) && (f.GetClassName() == "" || f.GetClassName() == p.GetClassName()) &&
		(f.GetSex() == 0 || f.GetSex() == p.GetSex())
}

func groupResults(cards []*pb.Scorecard, req *pb.GetReportRequest) map[group][]*pb.Result {
	item := req.GetItem()
	if item == "" && !slices.Contains(req.GetGroupBy(), byItem) {
		item = "total"
	}
	groups := map[group][]*pb.Result{}
	for _, card := range cards {
		for _, result := range card.GetResults() {
			if matches(card.GetPlacement(), req.GetFilter()) && (item == "" || item == result.GetItem()) {
				g := groupOfCard(card.GetPlacement(), req.GetGroupBy())
				g.item = result.GetItem()
				groups[g] = append(groups[g], result)
			}
		}
	}
	return groups
}

func mean(numbers []float64) float64 {
	var sum float64
	for _, n := range numbers {
		sum += n
	}
	return sum / float64(len(numbers))
}

func figuresOf(results []*pb.Result, distribution bool) *pb.ReportFigures {
	var values, scores []float64
	statuses, levels, bands := map[pb.ResultStatus]int32{}, map[pb.Level]int32{}, map[string]int32{}
	var retaken, passedFirst int32
	for _, r := range results {
		statuses[r.GetStatus()]++
		if r.Value != nil {
			values = append(values, r.GetValue())
		}
		if r.Score != nil {
			scores = append(scores, r.GetScore())
			levels[r.GetLevel()]++
			bands[r.GetBand()]++
			first := r.GetLevel()
			if level := r.GetRetake().GetFirstLevel(); level != pb.Level_LEVEL_UNSPECIFIED {
				first, retaken = level, retaken+1
			}
			if first != pb.Level_LEVEL_FAIL {
				passedFirst++
			}
		}
	}
	f := &pb.ReportFigures{
		Count: int32(len(values)), ScoredCount: int32(len(scores)),
		AbsentCount: statuses[pb.ResultStatus_RESULT_STATUS_ABSENT], ExemptCount: statuses[pb.ResultStatus_RESULT_STATUS_EXEMPT],
		ExcellentCount: levels[pb.Level_LEVEL_EXCELLENT], GoodCount: levels[pb.Level_LEVEL_GOOD],
		PassCount: levels[pb.Level_LEVEL_PASS], FailCount: levels[pb.Level_LEVEL_FAIL],
		DeferredCount: statuses[pb.ResultStatus_RESULT_STATUS_DEFERRED], RetakenCount: retaken,
	}
	if len(values) > 0 {
		var deviations []float64
		for _, value := range values {
			deviations = append(deviations, (value-mean(values))*(value-mean(values)))
		}
		f.Mean, f.Stddev, f.Min, f.Max = new(mean(values)), new(math.Sqrt(mean(deviations))), new(slices.Min(values)), new(slices.Max(values))
	}
	if len(scores) > 0 {
		share := func(n int32) *float64 { return new(float64(n) / float64(len(scores))) }
		f.MeanScore, f.ExcellentRate, f.PassRateBeforeRetakes = new(mean(scores)), share(f.GetExcellentCount()), share(passedFirst)
		f.GoodRate, f.PassRate = share(f.GetExcellentCount()+f.GetGoodCount()), share(f.GetExcellentCount()+f.GetGoodCount()+f.GetPassCount())
		if distribution {
			f.Distribution = distributionOf(scores, bands)
		}
	}
	return f
}

func distributionOf(scores []float64, bands map[string]int32) *pb.ReportDistribution {
	d := &pb.ReportDistribution{}
	for _, band := range slices.Sorted(maps.Keys(bands)) {
		d.Bands = append(d.Bands, &pb.ReportDistribution_BandCount{Band: band, Count: bands[band]})
	}
	for from := int32(0); from <= 100; from += 10 {
		step := &pb.ReportDistribution_ScoreCount{From: from}
		for _, score := range scores {
			if score >= float64(from) && (score < float64(from+10) || from == 100) {
				step.Count++
			}
		}
		d.Scores = append(d.Scores, step)
	}
	slices.Sort(scores)
	for _, percent := range []int{10, 25, 50, 75, 90} {
		d.Percentiles = append(d.Percentiles, &pb.ReportDistribution_Percentile{Percent: int32(percent), Score: scores[(percent*len(scores)+99)/100-1]})
	}
	return d
}

// requireFigures requires equal figures. It allows rounding errors only in the three that this file sums as floats.
func requireFigures(t *testing.T, want, got *pb.ReportFigures, what ...any) {
	t.Helper()
	require.NotNil(t, got, fmt.Sprint(what...))
	for _, pair := range [][2]*float64{{want.Mean, got.Mean}, {want.Stddev, got.Stddev}, {want.MeanScore, got.MeanScore}} { //nolint:protogetter // presence matters
		if pair[0] != nil && pair[1] != nil && math.Abs(*pair[0]-*pair[1]) < 1e-9 {
			*pair[0] = *pair[1]
		}
	}
	if !proto.Equal(want, got) {
		t.Fatalf("seed %d, %v:\nwant %v\n got %v", seed, what, want, got)
	}
}
