package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/platform/pagetoken"
)

var auditKinds = map[string]pb.AuditKind{
	"changes": pb.AuditKind_AUDIT_KIND_CHANGES, "reads": pb.AuditKind_AUDIT_KIND_READS, "all": pb.AuditKind_AUDIT_KIND_ALL,
}

func (r *runner) auditCommand() *cobra.Command {
	var req pb.ListAuditEntriesRequest
	cmd := &cobra.Command{Use: "audit", Short: "Show who changed, read or exported what, newest first"}
	cmd.Flags().Int32Var(&req.StudentId, "student", 0, "only entries about the student with this id")
	cmd.Flags().Int32Var(&req.CampaignId, "campaign", 0, "only entries of the campaign with this id")
	cmd.Flags().Int64Var(&req.JobId, "job", 0, "only changes that the job with this id made")
	school := cmd.Flags().String("school", "", "only entries of the school with this code")
	limit := cmd.Flags().Int("limit", 200, "the maximum number of entries to show; a change has a line for each field")
	kind := cmd.Flags().String("kind", "", "changes, reads (with exports) or all; the default is all with --student, and changes otherwise")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) (err error) {
		if *limit < 1 {
			return errors.New("--limit must be at least 1")
		}
		if *kind == "" && req.GetStudentId() != 0 {
			*kind = "all"
		}
		if req.Kind = auditKinds[cmp.Or(*kind, "changes")]; req.GetKind() == 0 {
			return errors.New("--kind must be changes, reads or all")
		}
		if req.SchoolId, err = schoolID(ctx, conn, *school); err != nil {
			return err
		}
		table := r.table("TIME", "WHO", "ACTION", "WHAT", "SCHOOL", "CAMPAIGN", "FIELD", "BEFORE", "AFTER", "JOB", "REASON")
		remaining, more := *limit, false
		err = table.flush(forEachPage(func(token string) (string, error) {
			req.PageToken, req.PageSize = token, int32(min(remaining, pagetoken.MaxSize))
			page, err := pb.NewAuditServiceClient(conn).ListAuditEntries(ctx, &req)
			for _, entry := range page.GetEntries() {
				addAuditRows(table, entry)
			}
			if remaining -= len(page.GetEntries()); remaining == 0 {
				more = page.GetNextPageToken() != ""
				return "", err
			}
			return page.GetNextPageToken(), err
		}))
		if more {
			r.printNotice("these are the newest %d entries; raise --limit to see older ones", *limit)
		}
		return err
	})
}

// addAuditRows adds a row for each field that changed. Every row is complete, so that the output can be searched.
func addAuditRows(table *textTable, entry *pb.AuditEntry) {
	changes := entry.GetChanges()
	if len(changes) == 0 {
		changes = []*pb.AuditChange{nil}
	}
	job := ""
	if entry.GetJobId() != 0 {
		job = strings.TrimSpace(fmt.Sprintf("%s job %d %s", entry.GetJobKind(), entry.GetJobId(), entry.GetJobTitle()))
	}
	for _, change := range changes {
		table.row(
			entry.GetChangeTime().AsTime().Format(time.RFC3339), entry.GetActor(), entry.GetAction(), auditSubject(entry),
			orDash(entry.GetSchoolCode()), orDash(entry.GetCampaignId()),
			orDash(changedField(change)), orDash(change.GetBefore()), orDash(change.GetAfter()), orDash(job), entry.GetReason(),
		)
	}
}

// changedField returns a field's name, an item's code, or both for a detail of a result.
func changedField(change *pb.AuditChange) string {
	if change.GetField() == "result" {
		return change.GetItem()
	}
	return strings.TrimSpace(change.GetItem() + " " + change.GetField())
}

// auditSubject says what an entry is about, such as "scorecard of student 17 Li Lei".
func auditSubject(entry *pb.AuditEntry) string {
	subject := entry.GetSubject()
	student := strings.TrimSpace(fmt.Sprintf("student %d %s", entry.GetStudentId(), entry.GetStudentName()))
	if entry.GetSubjectId() != 0 {
		subject += fmt.Sprint(" ", entry.GetSubjectId())
	}
	if entry.GetGrade() != 0 {
		subject += fmt.Sprint(", grade ", entry.GetGrade())
	}
	if entry.GetClassName() != "" {
		subject += ", class " + entry.GetClassName()
	}
	switch {
	case entry.GetCount() > 1:
		return fmt.Sprintf("%d %ss", entry.GetCount(), entry.GetSubject())
	case entry.GetSubject() == "student":
		return student
	case entry.GetStudentId() != 0:
		return subject + " of " + student
	}
	return subject
}

// orDash returns a table's cell, with a dash for a zero value.
func orDash[T comparable](value T) any {
	if value == *new(T) {
		return "-"
	}
	return value
}
