package cli

import (
	"context"
	"fmt"

	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/platform/pagetoken"
)

func importSummary(d *pb.ImportDetails) string {
	return fmt.Sprintf("%srows: %d accepted, %d rejected\nstudents: %d new to the campaign\nresults: %d created, %d changed, %d unchanged, %d kept",
		pick(d.GetOptions().GetDryRun(), "dry run, nothing was written\n", ""), d.GetRowsAccepted(), d.GetRowsRejected(), d.GetStudentsEnrolled(),
		d.GetResultsCreated(), d.GetResultsChanged(), d.GetResultsUnchanged(), d.GetResultsKept())
}

func pick(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

// explainImport says how the file was read, and what was wrong with it.
func (in *invocation) explainImport(ctx context.Context, conn *grpc.ClientConn, job *pb.Job) error {
	imports, details := pb.NewImportServiceClient(conn), job.GetImport()
	err := everyPage(func(token string) (string, error) {
		page, err := imports.ListImportSheets(ctx, &pb.ListImportSheetsRequest{JobId: job.GetId(), PageToken: token})
		for _, sheet := range page.GetSheets() {
			in.explainSheet(sheetOf(sheet), details.GetOptions().GetDryRun())
		}
		return page.GetNextPageToken(), err
	})
	if err != nil {
		return err
	}
	unshown := details.GetErrorCount() + details.GetWarningCount() + details.GetKeptCount()
	warnings := map[string]int{}
	err = everyPage(func(token string) (string, error) {
		page, err := imports.ListImportProblems(ctx, &pb.ListImportProblemsRequest{JobId: job.GetId(), PageToken: token, PageSize: pagetoken.MaxSize})
		for _, p := range page.GetProblems() {
			label := ""
			switch p.GetSeverity() {
			case pb.ProblemSeverity_PROBLEM_SEVERITY_WARNING:
				if warnings[p.GetCode()]++; warnings[p.GetCode()] > maxWarningsShown {
					continue
				}
				label = "warning: "
			case pb.ProblemSeverity_PROBLEM_SEVERITY_KEPT:
				label = "kept: "
			default:
			}
			unshown--
			in.say("%s%s", label, intake.Problem{
				Message: p.GetMessage(), Sheet: p.GetSheet(), Row: int(p.GetRow()), Column: p.GetColumn(), Header: p.GetHeader(), Value: p.GetValue(),
			})
		}
		return page.GetNextPageToken(), err
	})
	if err == nil && unshown > 0 {
		in.say("and %d more of these kinds", unshown)
	}
	if details.GetKeptCount() > 0 {
		in.say("--overwrite replaces what was kept")
	}
	return err
}

func sheetOf(wire *pb.ImportSheet) intake.Sheet {
	sheet := intake.Sheet{Name: wire.GetName(), State: wire.GetState(), Rows: int(wire.GetRowCount()), Skipped: int(wire.GetSkippedRowCount())}
	for _, row := range wire.GetSkippedRows() {
		sheet.SkippedRows = append(sheet.SkippedRows, int(row))
	}
	for _, t := range wire.GetTables() {
		table := intake.Table{HeaderRow: int(t.GetHeaderRow()), Rows: int(t.GetRowCount())}
		for _, c := range t.GetColumns() {
			table.Columns = append(table.Columns, intake.Column{
				Name: c.GetName(), Header: c.GetHeader(), Field: c.GetField(), Items: c.GetItems(), Form: c.GetForm(), Ignored: c.GetIgnored(),
			})
		}
		sheet.Tables = append(sheet.Tables, table)
	}
	return sheet
}
