package importer

import (
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/fitness"
)

// keptRetake reports whether the row left the item alone because its result is a retake.
func (e *rowEffect) keptRetake(item fitness.ItemID) bool {
	return slices.ContainsFunc(e.changes, func(c change) bool { return c.kind == resultKept && c.item == item && c.to == wasRetake })
}

// retakeWarnings points out the row's second retakes, and the retakes that it overwrote.
func (j *importJob) retakeWarnings(row *intake.Row, result *rowResult) (warnings []*pb.ImportProblem) {
	for _, c := range result.changes {
		var code, message string
		switch {
		case c.kind == secondRetake:
			code, message = "SECOND_RETAKE", " was retaken before, and the standard allows one retake a year; to correct that retake instead, use overwrite"
		case c.kind == resultChanged && c.to == wasRetake:
			code, message = "RETAKE_REPLACED", " was retaken, and this value replaces both the retake and the first result"
		default:
			continue
		}
		if item := j.std.Item(c.item); item != nil {
			warnings = append(warnings, rowProblemProto(row, intake.Problem{
				Code: code, Warning: true, Sheet: row.Sheet, Row: row.Line, Message: item.Code + message, Params: map[string]string{"item": item.Code},
			}))
		}
	}
	return warnings
}
