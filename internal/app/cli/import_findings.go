package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

const (
	// maxFindingsShown is how many findings an import prints.
	maxFindingsShown = 50
	// maxRowsChecked is the largest import after which the command waits for the school's findings.
	maxRowsChecked = 10_000
)

// printDryRunFindings prints the findings that a dry run's students would be part of.
func (r *runner) printDryRunFindings(ctx context.Context, conn *grpc.ClientConn, job *pb.Job) {
	count := int(job.GetImport().GetFindingCount())
	if count == 0 {
		return
	}
	page, err := pb.NewImportServiceClient(conn).ListImportFindings(ctx, &pb.ListImportFindingsRequest{JobId: job.GetId(), PageSize: maxFindingsShown})
	if err != nil {
		r.printNotice("cannot list the findings: %s", r.describeError(err))
		return
	}
	for _, f := range page.GetFindings() {
		about := []string{
			ifElse(job.GetImport().GetOptions().GetAllSchools(), "school "+f.GetSchoolCode(), ""),
			findingClasses(f), findingStudents(f), strings.Join(f.GetItems(), ","),
		}
		about = slices.DeleteFunc(about, func(text string) bool { return text == "" })
		r.printNotice("finding %s: %s", f.GetRule(), strings.Join(append(about, findingText(f)), ": "))
	}
	if more := count - len(page.GetFindings()); more > 0 {
		r.printNotice("and %d more findings; `fitledger check` lists them all after the import", more)
	}
}

// mentionFindings says whether the school has findings after an import. The import is complete whatever happens here, so
// an error only leaves the question open.
func (r *runner) mentionFindings(ctx context.Context, conn *grpc.ClientConn, job *pb.Job) {
	details := job.GetImport()
	command := fmt.Sprintf("fitledger check --campaign %d", job.GetCampaignId())
	if !details.GetOptions().GetAllSchools() {
		command += " --school " + details.GetOptions().GetSchoolCode()
	}
	if !details.GetOptions().GetAllSchools() && details.GetRowsAccepted() <= maxRowsChecked {
		page, err := pb.NewFindingServiceClient(conn).ListFindings(ctx,
			&pb.ListFindingsRequest{CampaignId: job.GetCampaignId(), SchoolId: job.GetSchoolId(), PageSize: 1})
		if page.GetFindingCount() > 0 {
			r.printNotice("findings in the school's results: %d; `%s` lists them", page.GetFindingCount(), command)
		}
		if err == nil {
			return
		}
	}
	r.printNotice("`%s` looks for results that may be wrong", command)
}
