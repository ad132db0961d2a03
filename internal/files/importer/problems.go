package importer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// MaxProblems is how many problems of each severity are listed. All are counted, and the error workbook has every rejected row.
const MaxProblems = 10_000

// recordSheets lists the sheets, and the problems that concern no single row.
func (j *importJob) recordSheets() error {
	j.details.SavedMapping = j.file.SavedMapping
	for i, sheet := range j.file.Sheets {
		entry := jobs.Entry{Name: SheetList, Number: int64(i)}
		message := sheetProto(sheet)
		if len(j.ownClasses) > 0 { // the first rows may be those of other classes
			for _, table := range message.GetTables() {
				table.FirstRows = nil
			}
		}
		if err := putSheet(&entry, j.school.ID, message); err != nil {
			return err
		}
		j.entries = append(j.entries, entry)
		if sheet.State == intake.SheetRejected {
			j.details.SheetsRejected++
		}
	}
	for _, p := range j.file.Problems {
		if err := j.addProblems(textMentions(j.school.ID, p.Sheet, p.Header, p.Value), problemProto(p)); err != nil {
			return err
		}
	}
	return nil
}

// recordResults counts a batch's rows, and lists their problems and changes. results has an entry for each row that was
// not rejected while the file was read.
func (j *importJob) recordResults(ctx context.Context, rows []*intake.Row, results []rowResult) error {
	var refusals []refusal
	mentions := jobs.NoStudent()
	for _, row := range rows {
		result := &rowResult{}
		if !row.Rejected() {
			result, results = &results[0], results[1:]
		}
		if refused, ok := errors.AsType[*apperr.Error](result.err); ok {
			r := refusal{
				Row: j.checkpoint.Rows, Reason: refused.Reason, Message: refused.Message, Params: refused.Metadata,
				Student: heldStudentOf(row, refused.Reason), Duplicate: result.repeats && row.Disputed(),
			}
			r.reject(row)
			refusals = append(refusals, r)
			mentions = j.withRowMentions(mentions, row)
		} else if result.err != nil {
			return result.err
		}
		if err := j.recordRow(ctx, row, result); err != nil {
			return err
		}
		j.checkpoint.Rows++
	}
	if err := apperr.First(j.flushChanges(), j.flushClasses()); err != nil || refusals == nil {
		return err
	}
	body, err := json.Marshal(refusals)
	j.entries = append(j.entries, jobs.Entry{Name: refusalList, Number: j.checkpoint.Refusals, Body: body, Mentions: mentions})
	j.checkpoint.Refusals++
	return err
}

func (j *importJob) recordRow(ctx context.Context, row *intake.Row, result *rowResult) error {
	if problem, isOtherClass := otherClassProblem(row); isOtherClass {
		j.details.RowsRejected++
		return j.addProblems(textMentions(j.school.ID, row.Sheet), problemProto(problem))
	}
	problems := lists.Map(row.Problems, func(p intake.Problem) *pb.ImportProblem { return rowProblemProto(row, p) })
	if row.Rejected() {
		j.details.RowsRejected++
		return j.addProblems(j.withRowMentions(jobs.NoStudent(), row), problems...)
	}
	notices, err := j.keptNotices(ctx, row, result)
	if err != nil {
		return err
	}
	if problems = slices.Concat(problems, renameWarning(row, result.formerName()), j.retakeWarnings(row, result), notices); len(problems) > 0 {
		err = j.addProblems(rowMentions(j.school.ID, result.row.studentID(), row.Identity), problems...)
	}
	return apperr.First(err, j.recordChanges(ctx, row, result))
}

func renameWarning(row *intake.Row, formerName string) []*pb.ImportProblem {
	if formerName == "" {
		return nil
	}
	return []*pb.ImportProblem{rowProblemProto(row, intake.Problem{
		Code: "STUDENT_RENAMED", Warning: true, Sheet: row.Sheet, Row: row.Line, Params: map[string]string{"name": formerName},
		Message: fmt.Sprintf("this number's student was named %q until now; check that the number is not mistyped", formerName),
	})}
}

// keptNotices returns a notice for each thing that the row did not change because a person had set it by hand.
func (j *importJob) keptNotices(ctx context.Context, row *intake.Row, result *rowResult) (notices []*pb.ImportProblem, _ error) {
	add := func(code, message string, params map[string]string) {
		notice := rowProblemProto(row, intake.Problem{Code: code, Message: message, Params: params, Option: "overwrite", Sheet: row.Sheet, Row: row.Line})
		notice.Severity = pb.ProblemSeverity_PROBLEM_SEVERITY_KEPT
		notices = append(notices, notice)
	}
	student := result.row.student
	switch {
	case result.keptSchool:
		school, err := j.upload.schoolByID(ctx, student.School)
		if err != nil {
			return nil, err
		}
		add("KEPT_TRANSFER", fmt.Sprintf("the student was transferred to %s by hand, and stays there", schoolLabel(school)),
			map[string]string{"school_code": school.Code, "school_name": school.Name})
	case result.keptLeaver:
		notices = append(notices, leaverNotice(row))
	case result.KeptRemoval:
		add("KEPT_REMOVAL", "the student was taken off the roster by hand, and stays off", nil)
	}
	if result.stayedOut() {
		return notices, nil
	}
	if result.keptName {
		add("KEPT_NAME", fmt.Sprintf("the name was corrected by hand, and stays %q", student.Name), map[string]string{"name": student.Name})
	}
	if result.keptNumber {
		number := student.Number()
		if row.NationalNo == "" || row.NationalNo == student.NationalNo {
			number = cmp.Or(student.LocalNo, number)
		}
		add("KEPT_NUMBER", "the number was corrected by hand, and stays "+number, map[string]string{"number": number})
	}
	if result.KeptPlacement {
		add("KEPT_PLACEMENT", "the grade, class or sex was corrected by hand, and stays as it is", nil)
	}
	for _, id := range result.Kept {
		if item := j.std.Item(id); item != nil && result.keptRetake(id) {
			add("KEPT_RETAKE", item.Code+" was retaken, and the retake stays as it is", map[string]string{"item": item.Code})
		} else if item != nil {
			add("KEPT_RESULT", item.Code+" was entered, corrected or deleted by hand, and stays as it is", map[string]string{"item": item.Code})
		}
	}
	return notices, nil
}

// addProblems counts problems by severity, and lists them up to MaxProblems.
func (j *importJob) addProblems(mentions jobs.Mentions, problems ...*pb.ImportProblem) error {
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
		j.entries = append(j.entries, jobs.Entry{Name: ProblemList, Number: j.checkpoint.Problems, Body: body, Mentions: mentions})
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
		return &pb.ImportColumn{Name: c.Name, Header: c.Header, Field: c.Field, Items: c.Items, Form: c.Form, Ignored: c.Ignored, MappedBy: c.MappedBy}
	}
	row := func(r intake.ShownRow) *pb.ImportRow { return &pb.ImportRow{Row: int32(r.Number), Cells: r.Cells} }
	table := func(t intake.Table) *pb.ImportTable {
		return &pb.ImportTable{
			HeaderRow: int32(t.HeaderRow), RowCount: int32(t.Rows), Columns: lists.Map(t.Columns, column),
			HeaderKey: t.HeaderKey, FirstRows: lists.Map(t.FirstRows, row),
		}
	}
	return &pb.ImportSheet{
		Name: s.Name, State: s.State, RowCount: int32(s.Rows), SkippedRowCount: int32(s.Skipped),
		SkippedRows: lists.Map(s.SkippedRows, func(row int) int32 { return int32(row) }), Tables: lists.Map(s.Tables, table),
	}
}
