package importer

import (
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
)

// maxSchoolWarnings is how many of all schools' warnings the job's details keep. SchoolList has them all.
const maxSchoolWarnings = 100

// finishSchool lists the counts and warnings of the current school of an import for all schools, if there is one.
func (j *importJob) finishSchool() error {
	if j.checkpoint.School == 0 {
		return nil
	}
	var before pb.ImportDetails
	if err := proto.Unmarshal(j.checkpoint.CountsBefore, &before); err != nil {
		return err
	}
	d := countsSince(&before, j.details)
	warnings := j.countWarnings(d)
	for _, w := range warnings {
		w.SchoolCode, w.Message = j.school.Code, "school "+schoolLabel(j.school)+": "+w.GetMessage()
		if len(j.details.GetFileWarnings()) < maxSchoolWarnings {
			j.details.FileWarnings = append(j.details.FileWarnings, w)
		}
	}
	body, err := proto.Marshal(&pb.ImportSchool{
		SchoolId: int32(j.school.ID), SchoolCode: j.school.Code, SchoolName: j.school.Name, Warnings: warnings,
		RowsAccepted: d.GetRowsAccepted(), RowsRejected: d.GetRowsRejected(), RowsKeptOut: d.GetRowsKeptOut(),
		StudentsEnrolled: d.GetStudentsEnrolled(), StudentsCreated: d.GetStudentsCreated(),
		ResultsCreated: d.GetResultsCreated(), ResultsChanged: d.GetResultsChanged(),
		ResultsUnchanged: d.GetResultsUnchanged(), ResultsKept: d.GetResultsKept(), ResultsBetterKept: d.GetResultsBetterKept(),
		FindingCount:   d.GetFindingCount(),
		ResultsRetaken: d.GetResultsRetaken(),
	})
	j.entries = append(j.entries, jobs.Entry{Name: SchoolList, Number: int64(j.details.GetSchoolCount()), Body: body, Mentions: jobs.NoStudent()})
	j.details.SchoolCount++
	j.school, j.checkpoint.School, j.checkpoint.CountsBefore, j.checkpoint.GradesDropped = fitness.School{}, 0, nil, 0
	j.checkpoint.LeaversWithResults = 0
	return err
}

// encodeCounts returns the details with only their counts.
func encodeCounts(details *pb.ImportDetails) ([]byte, error) {
	return proto.Marshal(countsSince(&pb.ImportDetails{}, details))
}

// countsSince returns how much each count has grown.
func countsSince(before, after *pb.ImportDetails) *pb.ImportDetails {
	growth := &pb.ImportDetails{}
	addCounts(growth, after, 1)
	addCounts(growth, before, -1)
	return growth
}

// AddCounts adds an import's counts to a total.
func AddCounts(total, details *pb.ImportDetails) { addCounts(total, details, 1) }

// addCounts finds the counts by their type, so that a new one is included.
func addCounts(total, details *pb.ImportDetails, sign int64) {
	sum := total.ProtoReflect()
	details.ProtoReflect().Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		if field.Kind() == protoreflect.Int32Kind && !field.IsList() && !strings.HasSuffix(string(field.Name()), "_id") {
			sum.Set(field, protoreflect.ValueOfInt32(int32(sum.Get(field).Int()+sign*value.Int())))
		}
		return true
	})
}
