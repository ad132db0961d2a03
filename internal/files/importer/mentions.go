package importer

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
)

// Each entry of an import's lists records whom it mentions, so that an erasure deletes only that student's lines.

// rowMentions returns the mentions of a row. student is 0 if the row has no stored student.
func rowMentions(school fitness.SchoolID, student fitness.StudentID, row fitness.Identity) jobs.Mentions {
	if student != 0 {
		return jobs.NoStudent().Student(student)
	}
	return jobs.NoStudent().Row(school, row)
}

// textMentions is for text such as a header or a sheet's name. In a misread file it may be a student's name or number.
func textMentions(school fitness.SchoolID, texts ...string) jobs.Mentions {
	mentions := jobs.NoStudent()
	for _, text := range texts {
		mentions = mentions.Row(school, fitness.Identity{NationalNo: text, LocalNo: text}).Row(school, fitness.Identity{Name: text})
	}
	return mentions
}

func sheetMentions(school fitness.SchoolID, sheet intake.Sheet) jobs.Mentions {
	texts := []string{sheet.Name}
	for _, table := range sheet.Tables {
		for _, column := range table.Columns {
			texts = append(texts, column.Header)
		}
	}
	return textMentions(school, texts...)
}

func changesMentions(school fitness.SchoolID, lines []*pb.ImportChange) jobs.Mentions {
	mentions := jobs.NoStudent()
	var previous *pb.ImportChange
	for _, line := range lines {
		if line.GetKind() == likelyDuplicate {
			mentions = mentions.Student(fitness.StudentID(number(line.GetParams()["student_id"])))
		}
		if previous != nil && line.GetRow() == previous.GetRow() && line.GetSheet() == previous.GetSheet() {
			continue
		}
		previous = line
		row := fitness.Identity{NationalNo: line.GetNationalNo(), LocalNo: line.GetLocalNo(), Name: line.GetName()}
		mentions = append(mentions, rowMentions(cmp.Or(fitness.SchoolID(line.GetSchoolId()), school), fitness.StudentID(line.GetStudentId()), row)...)
	}
	return mentions
}

// redactChanges removes an erased student's lines from an entry of ChangeList.
func redactChanges(job jobs.Job, entry *jobs.Entry, isErased func(jobs.Mentions) bool) bool {
	var batch pb.ListImportChangesResponse
	if entry.Name != ChangeList || proto.Unmarshal(entry.Body, &batch) != nil {
		return false
	}
	lines := slices.DeleteFunc(batch.GetChanges(), func(line *pb.ImportChange) bool {
		return isErased(changesMentions(job.School, []*pb.ImportChange{line}))
	})
	return putChanges(entry, job.School, lines) == nil
}
