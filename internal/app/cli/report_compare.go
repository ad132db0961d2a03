package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/reports/reporttable"
)

func (r *runner) reportCompare() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare --campaign SPOT_CHECK_ID",
		Short: "Set a spot check's values against those that the schools reported",
		Long: `Set a spot check's values against those that the schools reported.

A difference is the school's value less the check's. The agreement rate is the share of students
whose two values differ by no more than the item's tolerance.`,
	}
	req := &pb.GetComparisonReportRequest{}
	campaignFlag(cmd, &req.CampaignId)
	by := cmd.Flags().StringSlice("by", []string{"school"}, "group by any of "+dimensionNames+"; item or none gives one row for each item")
	cmd.Flags().StringVar(&req.Item, "item", "", "compare this item only")
	return r.reportingCommand(cmd, func(filter *pb.ReportFilter) (_ reportCall, err error) {
		req.Filter = filter
		req.GroupBy, err = parseDimensions(slices.DeleteFunc(*by, func(name string) bool { return name == "none" }))
		return reportCall{
			campaigns: []int32{req.GetCampaignId()},
			export:    &pb.ExportReportRequest{Kind: &pb.ExportReportRequest_Comparison{Comparison: req}},
			get: func(ctx context.Context, client pb.ReportServiceClient, allRows bool) (fetchedReport, error) {
				report, err := fetchReport(allRows, func(size int32, token string) (*pb.ComparisonReport, error) {
					req.PageSize, req.PageToken = size, token
					return client.GetComparisonReport(ctx, req)
				}, func(all, page *pb.ComparisonReport) {
					all.Rows, all.NextPageToken = append(all.Rows, page.GetRows()...), page.GetNextPageToken()
				})
				return fetchedReport{message: report, table: reporttable.Comparison(report)}, err
			},
		}, err
	})
}
