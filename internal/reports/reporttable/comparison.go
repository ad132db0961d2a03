package reporttable

import (
	"cmp"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

// Comparison returns the table of a spot check's comparison.
func Comparison(report *pb.ComparisonReport) Table {
	return buildTable(report.GetRows(), func(b *rowBuilder, row *pb.ComparisonReportRow) {
		row = cmp.Or(row, &pb.ComparisonReportRow{})
		b.group(report.GetGroupBy(), row.GetGroup())
		b.text("item", row.GetItem())
		b.blankIf(row.GetWithheld(), func() {
			b.count("count", row.GetCount())
			b.mean("mean_difference", row.MeanDifference)
			b.rate("agreement_rate", row.AgreementRate)
			b.mean("mean_absolute_difference", row.MeanAbsoluteDifference)
			b.count("overstated_count", row.GetOverstatedCount())
			b.count("unreported_count", row.GetUnreportedCount())
		})
		b.value("tolerance", new(row.GetTolerance()))
		b.flag("withheld", row.GetWithheld())
	})
}
