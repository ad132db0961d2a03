package cli

import (
	"context"

	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/platform/pagetoken"
)

// importCounts are the counts of a whole import, or of one of its schools.
type importCounts interface {
	GetRowsAccepted() int32
	GetRowsRejected() int32
	GetRowsKeptOut() int32
	GetStudentsEnrolled() int32
	GetResultsCreated() int32
	GetResultsChanged() int32
	GetResultsUnchanged() int32
	GetResultsKept() int32
}

var countHeadings = []any{"ACCEPTED", "REJECTED", "STAYED OUT", "ENROLLED", "CREATED", "CHANGED", "UNCHANGED", "KEPT"}

func countCells(c importCounts) []any {
	return []any{
		c.GetRowsAccepted(), c.GetRowsRejected(), c.GetRowsKeptOut(), c.GetStudentsEnrolled(),
		c.GetResultsCreated(), c.GetResultsChanged(), c.GetResultsUnchanged(), c.GetResultsKept(),
	}
}

// printImportSchools prints each school's counts and warnings, for an import with --all-schools.
func (r *runner) printImportSchools(ctx context.Context, conn *grpc.ClientConn, job *pb.Job) error {
	if job.GetImport().GetSchoolCount() == 0 {
		return nil
	}
	table := r.table(append([]any{"SCHOOL", "NAME"}, countHeadings...)...)
	return table.flush(forEachPage(func(token string) (string, error) {
		page, err := pb.NewImportServiceClient(conn).ListImportSchools(ctx, &pb.ListImportSchoolsRequest{JobId: job.GetId(), PageToken: token, PageSize: pagetoken.MaxSize})
		for _, school := range page.GetSchools() {
			table.row(append([]any{school.GetSchoolCode(), school.GetSchoolName()}, countCells(school)...)...)
			for _, warning := range school.GetWarnings() {
				r.printNotice("warning: %s", warning.GetMessage())
			}
		}
		return page.GetNextPageToken(), err
	}))
}
