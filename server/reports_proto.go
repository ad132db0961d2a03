package server

import (
	"strings"

	"github.com/fitledger/fitledger/analytics"
	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/reports"
)

// reportDimensions is indexed by the API's numbers. Item is no part of a placement, and has none.
var reportDimensions = [...]analytics.Dimensions{
	pb.ReportDimension_REPORT_DIMENSION_REGION: analytics.ByRegion,
	pb.ReportDimension_REPORT_DIMENSION_SCHOOL: analytics.BySchool,
	pb.ReportDimension_REPORT_DIMENSION_GRADE:  analytics.ByGrade,
	pb.ReportDimension_REPORT_DIMENSION_CLASS:  analytics.ByClass,
	pb.ReportDimension_REPORT_DIMENSION_SEX:    analytics.BySex,
}

func groupingOf(dimensions []pb.ReportDimension) (g reports.Grouping, err error) {
	for _, dimension := range dimensions {
		switch {
		case dimension == pb.ReportDimension_REPORT_DIMENSION_ITEM:
			g.ByItem = true
		case dimension > 0 && int(dimension) < len(reportDimensions):
			g.By |= reportDimensions[dimension]
		default:
			return g, apperr.InvalidField("group_by", "%s is not a dimension", dimension)
		}
	}
	g.By = reports.WithImplied(g.By)
	return g, nil
}

func dimensionProtos(g reports.Grouping) (dimensions []pb.ReportDimension) {
	for number, dimension := range reportDimensions {
		if g.By&dimension != 0 {
			dimensions = append(dimensions, pb.ReportDimension(number))
		}
	}
	if g.ByItem {
		dimensions = append(dimensions, pb.ReportDimension_REPORT_DIMENSION_ITEM)
	}
	return dimensions
}

func reportFilterOf(f *pb.ReportFilter) (fitness.Placement, error) {
	switch {
	case f.GetSchoolId() < 0:
		return fitness.Placement{}, apperr.InvalidField("filter.school_id", "cannot be negative")
	case f.GetGrade() < 0 || f.GetGrade() > int32(fitness.MaxGrade):
		return fitness.Placement{}, apperr.InvalidField("filter.grade", "must be from 1 to %d", fitness.MaxGrade)
	case pb.Sex_name[int32(f.GetSex())] == "":
		return fitness.Placement{}, apperr.InvalidField("filter.sex", "must be male or female")
	}
	filter := fitness.Placement{
		Region: strings.TrimSpace(f.GetRegion()), School: fitness.SchoolID(f.GetSchoolId()), Grade: fitness.Grade(f.GetGrade()),
		Class: strings.TrimSpace(f.GetClassName()), Sex: fitness.Sex(f.GetSex()),
	}
	return filter, apperr.First(
		fitness.CheckText("filter.region", filter.Region, fitness.MaxNameLength),
		fitness.CheckText("filter.class_name", filter.Class, fitness.MaxNameLength),
	)
}

func groupProto(p fitness.Placement, schools map[fitness.SchoolID]fitness.School) *pb.ReportGroup {
	return &pb.ReportGroup{
		Region: p.Region, SchoolId: int32(p.School), SchoolCode: schools[p.School].Code, SchoolName: schools[p.School].Name,
		Grade: int32(p.Grade), ClassName: p.Class, Sex: pb.Sex(p.Sex),
	}
}

func snapshotProto(s *reports.Snapshot) *pb.ReportSnapshot {
	return &pb.ReportSnapshot{
		CampaignId: int32(s.Campaign), Ready: s.Ready(), SnapshotId: s.Serial,
		RefreshTime: timestampIfSet(s.Refreshed), CutoffTime: timestampIfSet(s.Cutoff),
		Standards: s.Standards, RefreshDue: s.Due(), ParkedEvents: int32(s.Parked),
	}
}

func figuresProto(f *reports.Figures) *pb.ReportFigures {
	if f == nil {
		return nil
	}
	low, high := f.Range()
	return &pb.ReportFigures{
		Count: int32(f.Measured), AbsentCount: int32(f.Absent), ExemptCount: int32(f.Exempt),
		Mean: f.Mean(), Stddev: f.Stddev(), Min: low, Max: high,
		ScoredCount: int32(f.Scored()), MeanScore: f.MeanScore(),
		ExcellentCount: int32(f.Excellent), GoodCount: int32(f.Good), PassCount: int32(f.Pass), FailCount: int32(f.Fail),
		PassRate: f.PassRate(), GoodRate: f.GoodRate(), ExcellentRate: f.ExcellentRate(),
	}
}

func distributionProto(d *reports.Distribution, bands []string) *pb.ReportDistribution {
	out := &pb.ReportDistribution{}
	for i, count := range d.Bands {
		if count > 0 {
			out.Bands = append(out.Bands, &pb.ReportDistribution_BandCount{Band: bands[i], Count: int32(count)})
		}
	}
	for i, count := range d.Steps {
		out.Scores = append(out.Scores, &pb.ReportDistribution_ScoreCount{From: int32(i * reports.ScoreStep), Count: int32(count)})
	}
	for i, score := range d.Percentiles {
		out.Percentiles = append(out.Percentiles, &pb.ReportDistribution_Percentile{Percent: int32(reports.Percents[i]), Score: score.Float()})
	}
	return out
}
