package reporttable

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/reports"
)

// rowBuilder collects the cells of one row, with their column names.
type rowBuilder struct {
	columns []string
	cells   []sheet.Cell
}

func (b *rowBuilder) add(column string, cell sheet.Cell) {
	b.columns, b.cells = append(b.columns, column), append(b.cells, cell)
}

func (b *rowBuilder) text(column, text string)     { b.add(column, sheet.TextCell(text)) }
func (b *rowBuilder) flag(column string, set bool) { b.text(column, strconv.FormatBool(set)) }
func (b *rowBuilder) count(column string, n int32) { b.add(column, sheet.NumberCell(float64(n))) }

func (b *rowBuilder) decimal(column string, value *float64, places int) {
	var cell sheet.Cell
	if value != nil {
		cell = sheet.Cell{Kind: sheet.Number, Text: strconv.FormatFloat(*value, 'f', places, 64)}
	}
	b.add(column, cell)
}

func (b *rowBuilder) value(column string, value *float64) { b.decimal(column, value, 2) }
func (b *rowBuilder) mean(column string, value *float64)  { b.decimal(column, value, 4) }
func (b *rowBuilder) rate(column string, value *float64)  { b.decimal(column, value, 6) }

// blankIf calls add. If blank is true, it then empties the cells that add appended.
func (b *rowBuilder) blankIf(blank bool, add func()) {
	from := len(b.cells)
	if add(); blank {
		clear(b.cells[from:])
	}
}

func (b *rowBuilder) group(dimensions []pb.ReportDimension, group *pb.ReportGroup) {
	for _, dimension := range dimensions {
		switch dimension {
		case pb.ReportDimension_REPORT_DIMENSION_REGION, pb.ReportDimension_REPORT_DIMENSION_SUBREGION:
			b.text("region", group.GetRegion())
		case pb.ReportDimension_REPORT_DIMENSION_SCHOOL:
			b.text("school", group.GetSchoolCode())
			b.text("school_name", group.GetSchoolName())
		case pb.ReportDimension_REPORT_DIMENSION_GRADE:
			b.count("grade", group.GetGrade())
		case pb.ReportDimension_REPORT_DIMENSION_CLASS:
			b.text("class", group.GetClassName())
		case pb.ReportDimension_REPORT_DIMENSION_SEX:
			b.text("sex", fitness.Sex(group.GetSex()).String())
		case pb.ReportDimension_REPORT_DIMENSION_ITEM, pb.ReportDimension_REPORT_DIMENSION_UNSPECIFIED:
			// Every row of figures names its item.
		}
	}
}

func (b *rowBuilder) figures(figures *pb.ReportFigures) {
	f := cmp.Or(figures, &pb.ReportFigures{})
	b.blankIf(figures == nil, func() {
		b.count("count", f.GetCount())
		b.mean("mean", f.Mean)
		b.mean("stddev", f.Stddev)
		b.value("min", f.Min)
		b.value("max", f.Max)
		b.count("absent_count", f.GetAbsentCount())
		b.count("exempt_count", f.GetExemptCount())
		b.count("scored_count", f.GetScoredCount())
		b.metrics("", f)
		b.count("excellent_count", f.GetExcellentCount())
		b.count("good_count", f.GetGoodCount())
		b.count("pass_count", f.GetPassCount())
		b.count("fail_count", f.GetFailCount())
	})
}

func (b *rowBuilder) deferralsAndRetakes(figures *pb.ReportFigures) {
	f := cmp.Or(figures, &pb.ReportFigures{})
	b.blankIf(figures == nil, func() {
		b.count("deferred_count", f.GetDeferredCount())
		b.count("retaken_count", f.GetRetakenCount())
		b.rate("pass_rate_before_retakes", f.PassRateBeforeRetakes)
	})
}

func (b *rowBuilder) belowMin(figures *pb.ReportFigures) {
	b.blankIf(figures == nil, func() { b.count("below_min_count", figures.GetBelowMinCount()) })
}

func (b *rowBuilder) metrics(prefix string, figures *pb.ReportFigures) {
	f := cmp.Or(figures, &pb.ReportFigures{})
	b.mean(prefix+"mean_score", f.MeanScore)
	b.rate(prefix+"pass_rate", f.PassRate)
	b.rate(prefix+"good_rate", f.GoodRate)
	b.rate(prefix+"excellent_rate", f.ExcellentRate)
}

func (b *rowBuilder) distribution(bands []string, d *pb.ReportDistribution) {
	b.blankIf(d == nil, func() {
		for _, band := range bands {
			i := slices.IndexFunc(d.GetBands(), func(c *pb.ReportDistribution_BandCount) bool { return c.GetBand() == band })
			b.count("band_"+band, elementOrNil(d.GetBands(), i).GetCount())
		}
		for i := range reports.ScoreBins {
			b.count(fmt.Sprint("score_from_", i*reports.ScoreBinWidth), elementOrNil(d.GetScores(), i).GetCount())
		}
		for i, percent := range reports.ReportedPercentiles {
			b.value(fmt.Sprint("score_p", percent), new(elementOrNil(d.GetPercentiles(), i).GetScore()))
		}
	})
}

func elementOrNil[T any](list []*T, i int) *T {
	if i < 0 || i >= len(list) {
		return nil
	}
	return list[i]
}

// snapshots adds the columns that describe a row's snapshots. Every row has them, so that a row pasted elsewhere still
// shows its source. If a row has several snapshots, each cell lists their values in order.
func (b *rowBuilder) snapshots(snapshots ...*pb.ReportSnapshot) {
	addColumn := func(column string, describe func(*pb.ReportSnapshot) any) {
		parts := make([]string, len(snapshots))
		for i, snapshot := range snapshots {
			parts[i] = fmt.Sprint(describe(snapshot))
		}
		b.text(column, strings.Join(parts, "; "))
	}
	addColumn("campaign_id", func(s *pb.ReportSnapshot) any { return s.GetCampaignId() })
	addColumn("standards", func(s *pb.ReportSnapshot) any { return strings.Join(s.GetStandards(), " ") })
	addColumn("refresh_time", func(s *pb.ReportSnapshot) any { return formatTime(s.GetRefreshTime()) })
	addColumn("cutoff_time", func(s *pb.ReportSnapshot) any { return formatTime(s.GetCutoffTime()) })
	addColumn("refresh_due", func(s *pb.ReportSnapshot) any { return s.GetRefreshDue() })
	addColumn("parked_events", func(s *pb.ReportSnapshot) any { return s.GetParkedEvents() })
}

func formatTime(t *timestamppb.Timestamp) string {
	if t == nil {
		return ""
	}
	return t.AsTime().Format(time.RFC3339Nano)
}
