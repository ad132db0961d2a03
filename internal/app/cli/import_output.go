package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/pagetoken"
)

func importSummary(d *pb.ImportDetails) string {
	keptOut := ifElse(d.GetRowsKeptOut() > 0, fmt.Sprintf(", %d stayed out", d.GetRowsKeptOut()), "")
	betterKept := ifElse(d.GetOptions().GetKeepBest() || d.GetResultsBetterKept() > 0, fmt.Sprintf(", %d better ones kept", d.GetResultsBetterKept()), "")
	retaken := ifElse(d.GetOptions().GetRetake() || d.GetResultsRetaken() > 0, fmt.Sprintf(", %d retaken", d.GetResultsRetaken()), "")
	return fmt.Sprintf("%srows: %d accepted, %d rejected%s\nstudents: %d new to the campaign\nresults: %d created, %d changed, %d unchanged, %d kept%s%s",
		ifElse(d.GetOptions().GetDryRun(), "dry run, nothing was written\n", ""), d.GetRowsAccepted(), d.GetRowsRejected(), keptOut, d.GetStudentsEnrolled(),
		d.GetResultsCreated(), d.GetResultsChanged(), d.GetResultsUnchanged(), d.GetResultsKept(), retaken+betterKept, matchesSummary(d)+changesSummary(d))
}

func ifElse(condition bool, ifTrue, ifFalse string) string {
	if condition {
		return ifTrue
	}
	return ifFalse
}

// explainImport prints how the file was read, and the problems that were found in it.
func (r *runner) explainImport(ctx context.Context, conn *grpc.ClientConn, job *pb.Job) error {
	imports, details := pb.NewImportServiceClient(conn), job.GetImport()
	err := forEachPage(func(token string) (string, error) {
		page, err := imports.ListImportSheets(ctx, &pb.ListImportSheetsRequest{JobId: job.GetId(), PageToken: token})
		for _, sheet := range page.GetSheets() {
			r.explainSheet(sheetFromProto(sheet), details.GetOptions().GetDryRun())
		}
		return page.GetNextPageToken(), err
	})
	if err != nil {
		return err
	}
	r.explainMapping(details)
	notShown := details.GetErrorCount() + details.GetWarningCount() + details.GetKeptCount()
	warnings := map[string]int{}
	err = forEachPage(func(token string) (string, error) {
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
			notShown--
			r.printNotice("%s%s", label, intake.Problem{
				Message: p.GetMessage(), Sheet: p.GetSheet(), Row: int(p.GetRow()), Column: p.GetColumn(), Header: p.GetHeader(), Value: p.GetValue(),
				Student: fitness.Identity{NationalNo: p.GetStudentNumber(), Name: p.GetStudentName()},
			})
			for _, c := range p.GetCandidates() {
				r.printNotice("  --pick %s chooses %s", c.GetPick(), cmp.Or(c.GetNationalNo(), c.GetLocalNo()))
			}
		}
		return page.GetNextPageToken(), err
	})
	if err == nil && notShown > 0 {
		r.printNotice("and %d more of these kinds", notShown)
	}
	if details.GetKeptCount() > 0 {
		r.printNotice("--overwrite replaces what was kept")
	}
	return err
}

func sheetFromProto(message *pb.ImportSheet) intake.Sheet {
	sheet := intake.Sheet{Name: message.GetName(), State: message.GetState(), Rows: int(message.GetRowCount()), Skipped: int(message.GetSkippedRowCount())}
	for _, row := range message.GetSkippedRows() {
		sheet.SkippedRows = append(sheet.SkippedRows, int(row))
	}
	for _, t := range message.GetTables() {
		table := intake.Table{HeaderRow: int(t.GetHeaderRow()), Rows: int(t.GetRowCount()), HeaderKey: t.GetHeaderKey()}
		for _, c := range t.GetColumns() {
			table.Columns = append(table.Columns, intake.Column{
				Name: c.GetName(), Header: c.GetHeader(), Field: c.GetField(), Items: c.GetItems(), Form: c.GetForm(), Ignored: c.GetIgnored(),
			})
		}
		sheet.Tables = append(sheet.Tables, table)
	}
	return sheet
}

// explainSheet prints which parts of a sheet were ignored. With allColumns it also prints how each column was read.
func (r *runner) explainSheet(sheet intake.Sheet, allColumns bool) {
	prefix := ""
	if sheet.Name != "" {
		prefix = fmt.Sprintf("sheet %q: ", sheet.Name)
	}
	if sheet.State == intake.SheetNoStudents && prefix != "" {
		r.printNotice("%signored, as it lists no students", prefix)
	}
	if sheet.State == intake.SheetRoster {
		r.printNotice("%sa roster of %d students, without results", prefix, sheet.Rows)
	}
	if sheet.Rows > 0 && sheet.Skipped > 0 {
		r.printNotice("%signored %d titles, notes or summary rows: %v", prefix, sheet.Skipped, sheet.SkippedRows)
	}
	for _, table := range sheet.Tables {
		if allColumns && (len(sheet.Tables) > 1 || sheet.Name != "") {
			r.printNotice("%sthe table at row %d has the header key %s", prefix, max(table.HeaderRow, 1), table.HeaderKey)
		}
		var ignored []string
		for _, c := range table.Columns {
			name := strings.TrimSuffix(fmt.Sprintf("%s (%s)", c.Name, c.Header), " ()")
			if c.Ignored != "" {
				ignored = append(ignored, name)
			} else if allColumns {
				r.printNotice("%scolumn %s is %s", prefix, name, strings.TrimSuffix(fmt.Sprintf("%s (%s)", cmp.Or(c.Field, strings.Join(c.Items, " or ")), c.Form), " ()"))
			}
		}
		if ignored != nil {
			r.printNotice("%signored columns %s", prefix, strings.Join(ignored, ", "))
		}
	}
}
