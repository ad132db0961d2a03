package revert

import (
	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
)

// These are the stored names of a revert's lists, which contain RevertLine messages.
const (
	RestoredList = "restored"
	KeptList     = "kept"
)

// The lists keep only their first lines. The counts in the job's details are always complete.
const (
	maxRestoredLines = 10_000
	maxKeptLines     = 100_000
)

// notKept is the KeptReason of a change that the revert undoes.
const notKept = pb.KeptReason_KEPT_REASON_UNSPECIFIED

func newLine(subject pb.RevertSubject, student fitness.StudentID, identity fitness.Identity, reason pb.KeptReason) *pb.RevertLine {
	return &pb.RevertLine{Subject: subject, StudentId: int32(student), StudentNo: identity.Number(), StudentName: identity.Name, KeptReason: reason}
}

func textValue(text string) *pb.RevertValue {
	if text == "" {
		return nil
	}
	return &pb.RevertValue{Text: text}
}

// takeLines counts the unsaved lines, and returns them as entries of the job's lists.
func (j *revertJob) takeLines() (entries []jobs.Entry, _ error) {
	for _, line := range j.lines {
		list, count, limit := RestoredList, &j.details.RestoredCount, int32(maxRestoredLines)
		if line.GetKeptReason() != notKept {
			list, count, limit = KeptList, &j.details.KeptCount, maxKeptLines
		}
		if *count++; *count > limit {
			continue
		}
		body, err := proto.Marshal(line)
		if err != nil {
			return nil, err
		}
		mentions := jobs.NoStudent().Student(fitness.StudentID(line.GetStudentId()))
		entries = append(entries, jobs.Entry{Name: list, Number: int64(*count - 1), Body: body, Mentions: mentions})
	}
	j.lines = nil
	return entries, nil
}
