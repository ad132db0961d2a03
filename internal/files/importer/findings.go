package importer

import (
	"context"

	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/campaigns/quality"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
)

// Only a dry run checks the quality of results. The checks read the whole school and its last year, which would slow every
// import, and after an import the school's own findings say the same.

const (
	// FindingList is the stored name of a dry run's list of Finding.
	FindingList = "findings"
	// MaxFindings is how many findings are listed. All are counted.
	MaxFindings = 10_000

	findingsPerRead = 100
)

// recordFindings lists the findings of the current school's rows. Call it once, after the last of them. The next save must
// be the one that ends the school, or a resumed dry run would list them again.
func (j *importJob) recordFindings(ctx context.Context) error {
	listed := min(int(j.details.GetFindingCount()), MaxFindings)
	findings, count, err := j.quality.DraftFindings(ctx, j.sender, j.run.Job.Campaign, j.school, &j.upload.draft, MaxFindings-listed)
	if err != nil {
		return err
	}
	j.details.FindingCount += int32(count)
	for i, finding := range findings {
		entry := jobs.Entry{Name: FindingList, Number: int64(listed + i), Mentions: jobs.NoStudent()}
		for _, s := range finding.GetStudents() {
			row := fitness.Identity{NationalNo: s.GetNationalNo(), LocalNo: s.GetLocalNo(), Name: s.GetName()}
			entry.Mentions = append(entry.Mentions, rowMentions(j.school.ID, fitness.StudentID(s.GetStudentId()), row)...)
		}
		if entry.Body, err = proto.Marshal(finding); err != nil {
			return err
		}
		j.entries = append(j.entries, entry)
	}
	return nil
}

// Findings returns up to limit of a dry run's findings, starting at number from, and reports whether more follow.
func (im *Importer) Findings(ctx context.Context, caller scope.Scope, id, from int64, limit int) (_ []*pb.Finding, more bool, _ error) {
	job, err := im.getImport(ctx, caller, id)
	if err != nil {
		return nil, false, err
	}
	limit = min(limit, findingsPerRead)
	findings, err := jobs.Messages[pb.Finding](ctx, im.queue, job, FindingList, from, limit+1)
	size := 0
	for i, finding := range findings {
		if i == limit || size >= quality.MaxPageBytes {
			return findings[:i], true, nil
		}
		size += proto.Size(finding)
	}
	return findings, false, err
}
