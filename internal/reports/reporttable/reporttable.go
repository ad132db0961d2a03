// Package reporttable lays the API's reports out as tables, for files and terminals alike.
// Column names are those of the API's fields, and docs/administrators/reports.md defines them.
package reporttable

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rivo/uniseg"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/reports"
)

// Table is one page of a report. Every page of a report has the same columns, even an empty one.
type Table struct {
	Columns []string
	Rows    [][]sheet.Cell
}

// fittedColumns returns columns for a workbook that are wide enough for this page.
func (t Table) fittedColumns() []sheet.Column {
	const margin, widest = 2, 40
	columns := make([]sheet.Column, len(t.Columns))
	for i, name := range t.Columns {
		width := len(name)
		for _, row := range t.Rows {
			width = max(width, uniseg.StringWidth(row[i].Text))
		}
		columns[i].Width = float64(min(width+margin, widest))
	}
	return columns
}

// Report lays out a campaign's figures, with or without the columns of their distributions.
func Report(report *pb.Report, distribution bool) Table {
	return tabulate(report.GetRows(), func(l *line, row *pb.ReportRow) {
		l.group(report.GetGroupBy(), row.GetGroup())
		l.text("item", row.GetItem())
		l.figures(row.GetFigures())
		if distribution {
			l.distribution(report.GetBands(), row.GetFigures().GetDistribution())
		}
		l.flag("withheld", row.GetWithheld())
		l.snapshots(report.GetSnapshot())
	})
}

// Completion lays out a campaign's completion.
func Completion(report *pb.CompletionReport) Table {
	return tabulate(report.GetRows(), func(l *line, row *pb.CompletionReportRow) {
		l.group(report.GetGroupBy(), row.GetGroup())
		l.blankIf(row == nil || row.GetWithheld(), func() {
			l.count("enrolled_count", row.GetEnrolledCount())
			l.count("complete_count", row.GetCompleteCount())
			l.count("incomplete_count", row.GetIncompleteCount())
			l.count("absent_count", row.GetAbsentCount())
			l.count("exempt_count", row.GetExemptCount())
			l.rate("completion_rate", new(row.GetCompletionRate()))
		})
		l.flag("withheld", row.GetWithheld())
		l.snapshots(report.GetSnapshot())
	})
}

// Ranking lays out a ranking, with the figures of the region and the campaign beside each school's.
func Ranking(report *pb.RankingReport) Table {
	return tabulate(report.GetRows(), func(l *line, row *pb.RankingReportRow) {
		l.blankIf(row.GetWithheld(), func() {
			l.count("rank", row.GetRank())
			l.count("school_count", report.GetSchoolCount())
			l.count("region_rank", row.GetRegionRank())
			l.count("region_school_count", row.GetRegionSchoolCount())
		})
		l.group([]pb.ReportDimension{pb.ReportDimension_REPORT_DIMENSION_REGION, pb.ReportDimension_REPORT_DIMENSION_SCHOOL}, row.GetGroup())
		l.text("item", report.GetItem())
		l.figures(row.GetFigures())
		l.metrics("region_", row.GetRegionFigures())
		l.metrics("campaign_", report.GetCampaignFigures())
		l.flag("withheld", row.GetWithheld())
		l.snapshots(report.GetSnapshot())
	})
}

// Trend lays out a trend.
func Trend(report *pb.TrendReport) Table {
	return tabulate(report.GetPoints(), func(l *line, point *pb.TrendReportPoint) {
		l.text("label", point.GetLabel())
		l.text("date", point.GetDate())
		l.count("academic_year", point.GetAcademicYear())
		l.text("item", report.GetItem())
		l.figures(point.GetFigures())
		l.flag("withheld", point.GetWithheld())
		l.flag("standard_changed", point.GetStandardChanged())
		l.snapshots(point.GetSnapshots()...)
	})
}

// tabulate takes the columns from laying out a nil row, so that they cannot disagree with the cells.
func tabulate[Row any](rows []*Row, layOut func(*line, *Row)) Table {
	var l line
	layOut(&l, nil)
	table := Table{Columns: slices.Clone(l.columns)}
	for _, row := range rows {
		l = line{columns: l.columns[:0], cells: make([]sheet.Cell, 0, len(table.Columns))}
		layOut(&l, row)
		table.Rows = append(table.Rows, l.cells)
	}
	return table
}

// line is one row in the making.
type line struct {
	columns []string
	cells   []sheet.Cell
}

func (l *line) add(column string, cell sheet.Cell) {
	l.columns, l.cells = append(l.columns, column), append(l.cells, cell)
}

func (l *line) text(column, text string)     { l.add(column, sheet.TextCell(text)) }
func (l *line) flag(column string, set bool) { l.text(column, strconv.FormatBool(set)) }
func (l *line) count(column string, n int32) { l.add(column, sheet.NumberCell(float64(n))) }

func (l *line) decimal(column string, value *float64, places int) {
	var cell sheet.Cell
	if value != nil {
		cell = sheet.Cell{Kind: sheet.Number, Text: strconv.FormatFloat(*value, 'f', places, 64)}
	}
	l.add(column, cell)
}

func (l *line) value(column string, value *float64) { l.decimal(column, value, 2) }
func (l *line) mean(column string, value *float64)  { l.decimal(column, value, 4) }
func (l *line) rate(column string, value *float64)  { l.decimal(column, value, 6) }

// blankIf keeps the columns that add adds but, if blank is set, not their values.
func (l *line) blankIf(blank bool, add func()) {
	from := len(l.cells)
	if add(); blank {
		clear(l.cells[from:])
	}
}

func (l *line) group(dimensions []pb.ReportDimension, group *pb.ReportGroup) {
	for _, dimension := range dimensions {
		switch dimension {
		case pb.ReportDimension_REPORT_DIMENSION_REGION:
			l.text("region", group.GetRegion())
		case pb.ReportDimension_REPORT_DIMENSION_SCHOOL:
			l.text("school", group.GetSchoolCode())
			l.text("school_name", group.GetSchoolName())
		case pb.ReportDimension_REPORT_DIMENSION_GRADE:
			l.count("grade", group.GetGrade())
		case pb.ReportDimension_REPORT_DIMENSION_CLASS:
			l.text("class", group.GetClassName())
		case pb.ReportDimension_REPORT_DIMENSION_SEX:
			l.text("sex", fitness.Sex(group.GetSex()).String())
		case pb.ReportDimension_REPORT_DIMENSION_ITEM, pb.ReportDimension_REPORT_DIMENSION_UNSPECIFIED:
			// Every row of figures names its item.
		}
	}
}

func (l *line) figures(figures *pb.ReportFigures) {
	f := cmp.Or(figures, &pb.ReportFigures{})
	l.blankIf(figures == nil, func() {
		l.count("count", f.GetCount())
		l.mean("mean", f.Mean)
		l.mean("stddev", f.Stddev)
		l.value("min", f.Min)
		l.value("max", f.Max)
		l.count("absent_count", f.GetAbsentCount())
		l.count("exempt_count", f.GetExemptCount())
		l.count("scored_count", f.GetScoredCount())
		l.metrics("", f)
		l.count("excellent_count", f.GetExcellentCount())
		l.count("good_count", f.GetGoodCount())
		l.count("pass_count", f.GetPassCount())
		l.count("fail_count", f.GetFailCount())
	})
}

func (l *line) metrics(prefix string, figures *pb.ReportFigures) {
	f := cmp.Or(figures, &pb.ReportFigures{})
	l.mean(prefix+"mean_score", f.MeanScore)
	l.rate(prefix+"pass_rate", f.PassRate)
	l.rate(prefix+"good_rate", f.GoodRate)
	l.rate(prefix+"excellent_rate", f.ExcellentRate)
}

func (l *line) distribution(bands []string, d *pb.ReportDistribution) {
	l.blankIf(d == nil, func() {
		for _, band := range bands {
			i := slices.IndexFunc(d.GetBands(), func(b *pb.ReportDistribution_BandCount) bool { return b.GetBand() == band })
			l.count("band_"+band, at(d.GetBands(), i).GetCount())
		}
		for i := range reports.ScoreSteps {
			l.count(fmt.Sprint("score_from_", i*reports.ScoreStep), at(d.GetScores(), i).GetCount())
		}
		for i, percent := range reports.Percents {
			l.value(fmt.Sprint("score_p", percent), new(at(d.GetPercentiles(), i).GetScore()))
		}
	})
}

func at[T any](list []*T, i int) *T {
	if i < 0 || i >= len(list) {
		return nil
	}
	return list[i]
}

// snapshots repeats on every row what it rests on, so that the row says so wherever it is pasted.
// Where there are several, each cell lists theirs in order.
func (l *line) snapshots(snapshots ...*pb.ReportSnapshot) {
	each := func(column string, describe func(*pb.ReportSnapshot) any) {
		parts := make([]string, len(snapshots))
		for i, snapshot := range snapshots {
			parts[i] = fmt.Sprint(describe(snapshot))
		}
		l.text(column, strings.Join(parts, "; "))
	}
	each("campaign_id", func(s *pb.ReportSnapshot) any { return s.GetCampaignId() })
	each("standards", func(s *pb.ReportSnapshot) any { return strings.Join(s.GetStandards(), " ") })
	each("refresh_time", func(s *pb.ReportSnapshot) any { return instant(s.GetRefreshTime()) })
	each("cutoff_time", func(s *pb.ReportSnapshot) any { return instant(s.GetCutoffTime()) })
	each("refresh_due", func(s *pb.ReportSnapshot) any { return s.GetRefreshDue() })
	each("parked_events", func(s *pb.ReportSnapshot) any { return s.GetParkedEvents() })
}

func instant(t *timestamppb.Timestamp) string {
	if t == nil {
		return ""
	}
	return t.AsTime().Format(time.RFC3339Nano)
}
