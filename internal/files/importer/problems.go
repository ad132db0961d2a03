package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// MaxProblems is how many problems of each severity are listed. All are counted, and the error workbook has every rejected row.
const MaxProblems = 10_000

// recordSheets lists the sheets, and the problems that concern no single row.
func (j *importJob) recordSheets() error {
	for i, sheet := range j.file.Sheets {
		body, err := proto.Marshal(sheetProto(sheet))
		if err != nil {
			return err
		}
		j.entries = append(j.entries, jobs.Entry{Name: SheetList, Number: int64(i), Body: body})
		if sheet.State == intake.SheetRejected {
			j.details.SheetsRejected++
		}
	}
	return j.addProblems(lists.Map(j.file.Problems, problemProto)...)
}

// recordOutcomes counts a batch's rows and lists their problems. outcomes has an entry for each row that was not
// rejected while the file was read.
func (j *importJob) recordOutcomes(rows []*intake.Row, outcomes []RowOutcome) error {
	var refusals []refusal
	for _, row := range rows {
		var outcome RowOutcome
		if !row.Rejected() {
			outcome, outcomes = outcomes[0], outcomes[1:]
		}
		if refused, ok := errors.AsType[*apperr.Error](outcome.Err); ok {
			row.Reject(refused.Reason, refused.Message)
			refusals = append(refusals, refusal{j.checkpoint.Rows, refused.Reason, refused.Message})
		} else if outcome.Err != nil {
			return outcome.Err
		}
		j.countRow(row, outcome.Merge)
		if err := j.addProblems(slices.Concat(lists.Map(row.Problems, problemProto), renameWarning(row, outcome), j.keptNotices(row, outcome.Merge))...); err != nil {
			return err
		}
		j.checkpoint.Rows++
	}
	if refusals == nil {
		return nil
	}
	body, err := json.Marshal(refusals)
	j.entries = append(j.entries, jobs.Entry{Name: refusalList, Number: j.checkpoint.Refusals, Body: body})
	j.checkpoint.Refusals++
	return err
}

func (j *importJob) countRow(row *intake.Row, merge fitness.Merge) {
	details := j.details
	if row.Rejected() {
		details.RowsRejected++
		return
	}
	if details.RowsAccepted++; merge.Enrolled {
		details.StudentsEnrolled++
	}
	details.ResultsCreated += int32(merge.Created)
	details.ResultsChanged += int32(merge.Changed)
	details.ResultsUnchanged += int32(merge.Unchanged)
	details.ResultsKept += int32(len(merge.Kept))
}

func renameWarning(row *intake.Row, outcome RowOutcome) []*pb.ImportProblem {
	if outcome.FormerName == "" {
		return nil
	}
	return []*pb.ImportProblem{problemProto(intake.Problem{
		Code: "STUDENT_RENAMED", Warning: true, Sheet: row.Sheet, Row: row.Line, Params: map[string]string{"name": outcome.FormerName},
		Message: fmt.Sprintf("this number's student was named %q until now; check that the number is not mistyped", outcome.FormerName),
	})}
}

// keptNotices returns a notice for each thing that the row did not change because a person had set it by hand.
func (j *importJob) keptNotices(row *intake.Row, merge fitness.Merge) (notices []*pb.ImportProblem) {
	add := func(code, message string, params map[string]string) {
		notice := problemProto(intake.Problem{Code: code, Message: message, Params: params, Option: "overwrite", Sheet: row.Sheet, Row: row.Line})
		notice.Severity = pb.ProblemSeverity_PROBLEM_SEVERITY_KEPT
		notices = append(notices, notice)
	}
	if merge.KeptRemoval {
		add("KEPT_REMOVAL", "the student was taken off the roster by hand, and stays off", nil)
		return notices
	}
	if merge.KeptPlacement {
		add("KEPT_PLACEMENT", "the grade, class or sex was corrected by hand, and stays as it is", nil)
	}
	for _, id := range merge.Kept {
		if item := j.std.Item(id); item != nil {
			add("KEPT_RESULT", item.Code+" was entered, corrected or deleted by hand, and stays as it is", map[string]string{"item": item.Code})
		}
	}
	return notices
}

// addProblems counts problems by severity, and lists them up to MaxProblems.
func (j *importJob) addProblems(problems ...*pb.ImportProblem) error {
	for _, p := range problems {
		count := &j.details.ErrorCount
		switch p.GetSeverity() {
		case pb.ProblemSeverity_PROBLEM_SEVERITY_WARNING:
			count = &j.details.WarningCount
		case pb.ProblemSeverity_PROBLEM_SEVERITY_KEPT:
			count = &j.details.KeptCount
		default:
		}
		if *count++; *count > MaxProblems {
			continue
		}
		body, err := proto.Marshal(p)
		if err != nil {
			return err
		}
		j.entries = append(j.entries, jobs.Entry{Name: ProblemList, Number: j.checkpoint.Problems, Body: body})
		j.checkpoint.Problems++
	}
	return nil
}

func problemProto(p intake.Problem) *pb.ImportProblem {
	severity := pb.ProblemSeverity_PROBLEM_SEVERITY_ERROR
	if p.Warning {
		severity = pb.ProblemSeverity_PROBLEM_SEVERITY_WARNING
	}
	return &pb.ImportProblem{
		Severity: severity, Code: p.Code, Params: p.Params, Message: p.Message, Option: strings.ReplaceAll(p.Option, "-", "_"),
		Sheet: p.Sheet, Row: int32(p.Row), Column: p.Column, Header: p.Header, Value: p.Value,
	}
}

func sheetProto(s intake.Sheet) *pb.ImportSheet {
	column := func(c intake.Column) *pb.ImportColumn {
		return &pb.ImportColumn{Name: c.Name, Header: c.Header, Field: c.Field, Items: c.Items, Form: c.Form, Ignored: c.Ignored}
	}
	table := func(t intake.Table) *pb.ImportTable {
		return &pb.ImportTable{HeaderRow: int32(t.HeaderRow), RowCount: int32(t.Rows), Columns: lists.Map(t.Columns, column)}
	}
	return &pb.ImportSheet{
		Name: s.Name, State: s.State, RowCount: int32(s.Rows), SkippedRowCount: int32(s.Skipped),
		SkippedRows: lists.Map(s.SkippedRows, func(row int) int32 { return int32(row) }), Tables: lists.Map(s.Tables, table),
	}
}
