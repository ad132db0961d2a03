package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/platform/lists"
	"github.com/fitledger/fitledger/internal/platform/pagetoken"
)

// maxStudentsNamed is how many of a finding's students a line of text names.
const maxStudentsNamed = 3

var findingWriters = map[string]func(io.Writer, *pb.ListFindingsResponse) error{
	"table": writeFindingsTable, "csv": writeFindingsCSV, "json": writeFindingsJSON,
}

func (r *runner) checkCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "check --campaign ID [--school CODE]", Short: "List results that look wrong or made up"}
	campaign := cmd.Flags().Int32("campaign", 0, "the campaign's id")
	code := cmd.Flags().String("school", "", "the school's code; default all your schools")
	format := cmd.Flags().String("format", "table", "table, csv (a line for each value) or json")
	markRequired(cmd, "campaign")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		write := findingWriters[strings.ToLower(*format)]
		if write == nil {
			return fmt.Errorf("--format: %q is not one of table, csv, json", *format)
		}
		schools, err := schoolsToCheck(ctx, conn, *code)
		if err != nil {
			return err
		}
		all, err := fetchFindings(ctx, conn, *campaign, schools)
		if err != nil {
			return err
		}
		if err := write(r.Stdout, all); err != nil {
			return err
		}
		r.printNotice("students checked: %d; findings: %d", all.GetStudentsChecked(), all.GetFindingCount())
		return nil
	})
}

// schoolsToCheck returns the school with a code or, without one, every school that the caller may list.
func schoolsToCheck(ctx context.Context, conn *grpc.ClientConn, code string) (ids []int32, _ error) {
	if code != "" {
		id, err := schoolID(ctx, conn, code)
		return []int32{id}, err
	}
	err := forEachPage(func(token string) (string, error) {
		page, err := pb.NewSchoolServiceClient(conn).ListSchools(ctx, &pb.ListSchoolsRequest{PageToken: token, PageSize: pagetoken.MaxSize})
		ids = append(ids, lists.Map(page.GetSchools(), (*pb.School).GetId)...)
		return page.GetNextPageToken(), err
	})
	return ids, err
}

// fetchFindings passes over a school that the caller has only as an analyst, unless they have no other.
func fetchFindings(ctx context.Context, conn *grpc.ClientConn, campaign int32, schools []int32) (*pb.ListFindingsResponse, error) {
	all, refused := &pb.ListFindingsResponse{}, 0
	for _, school := range schools {
		err := addFindings(ctx, conn, campaign, school, all)
		if status.Code(err) == codes.PermissionDenied {
			if refused++; refused < len(schools) {
				continue
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// addFindings adds a school's findings and counts to all.
func addFindings(ctx context.Context, conn *grpc.ClientConn, campaign, school int32, all *pb.ListFindingsResponse) error {
	return forEachPage(func(token string) (string, error) {
		page, err := pb.NewFindingServiceClient(conn).ListFindings(ctx,
			&pb.ListFindingsRequest{CampaignId: campaign, SchoolId: school, PageToken: token, PageSize: pagetoken.MaxSize})
		if all.Findings = append(all.Findings, page.GetFindings()...); token == "" {
			all.FindingCount += page.GetFindingCount()
			all.StudentsChecked += page.GetStudentsChecked()
		}
		return page.GetNextPageToken(), err
	})
}

func writeFindingsTable(w io.Writer, all *pb.ListFindingsResponse) error {
	if len(all.GetFindings()) == 0 {
		return nil
	}
	table := newTextTable(w, "SCHOOL", "RULE", "CLASS", "ITEMS", "STUDENTS", "FINDING")
	for _, f := range all.GetFindings() {
		table.row(f.GetSchoolCode(), f.GetRule(), orDash(findingClasses(f)), orDash(strings.Join(f.GetItems(), ",")), orDash(findingStudents(f)), findingText(f))
	}
	return table.flush(nil)
}

func findingClasses(f *pb.Finding) string {
	if classes := f.GetClasses(); len(classes) != 1 {
		return ifElse(len(classes) == 0, "", fmt.Sprintf("%d classes", len(classes)))
	}
	class := f.GetClasses()[0]
	return strings.TrimSpace(fmt.Sprintf("grade %d %s", class.GetGrade(), class.GetClassName()))
}

func findingStudents(f *pb.Finding) string {
	if f.GetStudentCount() > maxStudentsNamed {
		return fmt.Sprintf("%d students", f.GetStudentCount())
	}
	return strings.Join(lists.Map(f.GetStudents(), func(s *pb.FindingStudent) string {
		return strings.TrimSpace(cmp.Or(s.GetNationalNo(), s.GetLocalNo()) + " " + s.GetName())
	}), ", ")
}

// findingText returns a finding's message. For one student it adds the values, unless the message has the only one.
func findingText(f *pb.Finding) string {
	text := cmp.Or(f.GetLocalizedMessage(), f.GetMessage())
	if f.GetStudentCount() != 1 {
		return text
	}
	values := f.GetStudents()[0].GetValues()
	if len(values) == 1 && values[0].LastYearValue == nil {
		return text
	}
	return text + " (" + strings.Join(lists.Map(values, func(v *pb.FindingValue) string {
		if v.LastYearValue != nil && v.GetLastYearValue() != v.GetValue() {
			return fmt.Sprintf("%s %v → %v", v.GetItem(), v.GetLastYearValue(), v.GetValue())
		}
		return fmt.Sprint(v.GetItem(), " ", v.GetValue())
	}), ", ") + ")"
}

func writeFindingsCSV(w io.Writer, all *pb.ListFindingsResponse) error {
	number := func(n float64) sheet.Cell {
		return sheet.Cell{Kind: sheet.Number, Text: strconv.FormatFloat(n, 'f', -1, 64)}
	}
	out := sheet.NewCSVWriter(w)
	err := out.WriteHeader("finding", "school", "rule", "message", "student_count", "grade", "class", "student_no", "name", "item", "value", "last_year_value")
	for i, f := range all.GetFindings() {
		writeLine := func(student ...sheet.Cell) {
			err = cmp.Or(err, out.WriteRow(append([]sheet.Cell{
				number(float64(i + 1)), sheet.TextCell(f.GetSchoolCode()), sheet.TextCell(f.GetRule()),
				sheet.TextCell(cmp.Or(f.GetLocalizedMessage(), f.GetMessage())), number(float64(f.GetStudentCount())),
			}, student...)...))
		}
		if len(f.GetStudents()) == 0 {
			writeLine(make([]sheet.Cell, 7)...)
		}
		for _, s := range f.GetStudents() {
			for _, v := range s.GetValues() {
				var lastYear sheet.Cell
				if v.LastYearValue != nil {
					lastYear = number(v.GetLastYearValue())
				}
				writeLine(number(float64(s.GetGrade())), sheet.TextCell(s.GetClassName()), sheet.TextCell(cmp.Or(s.GetNationalNo(), s.GetLocalNo())),
					sheet.TextCell(s.GetName()), sheet.TextCell(v.GetItem()), number(v.GetValue()), lastYear)
			}
		}
	}
	return cmp.Or(err, out.Close())
}

func writeFindingsJSON(w io.Writer, all *pb.ListFindingsResponse) error {
	encoded, err := protojson.MarshalOptions{UseProtoNames: true, EmitDefaultValues: true, Indent: "  "}.Marshal(all)
	if err == nil {
		_, err = fmt.Fprintf(w, "%s\n", encoded)
	}
	return err
}
