package cli

import (
	"cmp"
	"context"
	"fmt"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

// jobKind returns a job's kind, and says so if the job is a dry run or has been reverted.
func jobKind(job *pb.Job) string {
	if hasDryRunSet(job.ProtoReflect()) {
		return job.GetKind() + " (dry run)"
	}
	if id := job.GetImport().GetRevertedByJobId(); id != 0 {
		return fmt.Sprintf("%s (reverted by %d)", job.GetKind(), id)
	}
	return job.GetKind()
}

// hasDryRunSet searches a message at any depth, because each kind of job has the field in its own details or options.
func hasDryRunSet(message protoreflect.Message) (found bool) {
	message.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		inner, isMessage := value.Interface().(protoreflect.Message)
		found = field.Name() == "dry_run" || isMessage && hasDryRunSet(inner)
		return !found
	})
	return found
}

// jobRejectedRows returns a dash for a job that reads no file.
func jobRejectedRows(job *pb.Job) any {
	switch {
	case job.GetImport() != nil:
		return job.GetImport().GetRowsRejected()
	case job.GetBackfill() != nil:
		return job.GetBackfill().GetLinesRejected()
	}
	return "-"
}

// jobSchoolCode returns the code of a job's school, or "". known caches the codes by id.
func jobSchoolCode(ctx context.Context, conn *grpc.ClientConn, job *pb.Job, known map[int32]string) (string, error) {
	// An upload has the code even if its school does not exist yet.
	code := cmp.Or(job.GetImport().GetOptions().GetSchoolCode(), job.GetBackfill().GetOptions().GetSchoolCode(), known[job.GetSchoolId()])
	if code != "" || job.GetSchoolId() == 0 {
		return code, nil
	}
	school, err := pb.NewSchoolServiceClient(conn).GetSchool(ctx, &pb.GetSchoolRequest{SchoolId: job.GetSchoolId()})
	if status.Code(err) == codes.NotFound {
		return "", nil
	}
	known[job.GetSchoolId()] = school.GetCode()
	return school.GetCode(), err
}
