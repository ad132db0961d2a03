package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/platform/upload"
)

// fillFlags make export fill the national platform's template.
type fillFlags struct{ template, encoding string }

func addFillFlags(cmd *cobra.Command) *fillFlags {
	f := &fillFlags{}
	cmd.Flags().StringVar(&f.template, "fill", "", "fill in this template from the national platform with one school's results; needs -o FILE.xlsx")
	cmd.Flags().StringVar(&f.encoding, "encoding", "", "with --fill: the encoding of a CSV template (default UTF-8, or else gb18030)")
	return f
}

// fillTemplate writes the filled template, and lists on standard error what to check.
func (r *runner) fillTemplate(ctx context.Context, conn *grpc.ClientConn, flags *exportFlags, fill *fillFlags) (err error) {
	if flags.path == "" {
		return errors.New("--fill writes a workbook: name it with -o FILE.xlsx")
	}
	if err := checkFileName(flags.path, true); err != nil {
		return err
	}
	options := &pb.FillTemplateOptions{CampaignId: flags.campaign, ClassName: flags.class, Encoding: fill.encoding}
	if options.SchoolId, options.Grade, err = flags.filter(ctx, conn); err != nil {
		return err
	}
	filled, err := sendTemplate(ctx, conn, options, fill.template)
	if err != nil {
		return err
	}
	if err := r.writeOutput(flags.path, func(w io.Writer) error { _, err := w.Write(filled.GetFile()); return err }); err != nil {
		return err
	}
	for _, group := range filled.GetProblemGroups() {
		r.printNotice("%s: %d", fillHeadings[group.GetKind()], group.GetCount())
		for _, problem := range group.GetProblems() {
			r.printNotice("  %s", describeFillProblem(problem))
		}
		if more := int(group.GetCount()) - len(group.GetProblems()); more > 0 {
			r.printNotice("  and %d more", more)
		}
	}
	r.printNotice("filled %d of %d rows, with %d values", filled.GetMatchedCount(), filled.GetRowCount(), filled.GetValueCount())
	return nil
}

func sendTemplate(ctx context.Context, conn *grpc.ClientConn, options *pb.FillTemplateOptions, path string) (*pb.FilledTemplate, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	ctx, cancel := context.WithCancel(ctx) // cancelling makes the server discard a partial file
	defer cancel()
	stream, err := pb.NewExportServiceClient(conn).FillTemplate(ctx)
	if err != nil {
		return nil, err
	}
	return upload.Send(stream, &pb.FillTemplateRequest{Part: &pb.FillTemplateRequest_Options{Options: options}}, file,
		func(chunk []byte) *pb.FillTemplateRequest {
			return &pb.FillTemplateRequest{Part: &pb.FillTemplateRequest_Chunk{Chunk: chunk}}
		})
}

var fillHeadings = map[pb.FillProblemKind]string{
	pb.FillProblemKind_FILL_PROBLEM_KIND_ONLY_IN_TEMPLATE:   "only in the template, not filled",
	pb.FillProblemKind_FILL_PROBLEM_KIND_ONLY_IN_CAMPAIGN:   "only in the campaign, with no row in the template",
	pb.FillProblemKind_FILL_PROBLEM_KIND_NO_NATIONAL_NUMBER: "students without a national number, who cannot be matched",
	pb.FillProblemKind_FILL_PROBLEM_KIND_UNREADABLE_NUMBER:  "rows whose number is blank or damaged, not filled",
	pb.FillProblemKind_FILL_PROBLEM_KIND_NAME_DIFFERS:       "rows with another name, not filled",
	pb.FillProblemKind_FILL_PROBLEM_KIND_REPEATED_ROW:       "rows that repeat a student, not filled",
	pb.FillProblemKind_FILL_PROBLEM_KIND_SEX_DIFFERS:        "rows with another sex, filled",
	pb.FillProblemKind_FILL_PROBLEM_KIND_GRADE_DIFFERS:      "rows with another grade, filled",
	pb.FillProblemKind_FILL_PROBLEM_KIND_NO_COLUMN:          "students with results that have no column",
	pb.FillProblemKind_FILL_PROBLEM_KIND_MISSING_VALUES:     "students with required values missing",
	pb.FillProblemKind_FILL_PROBLEM_KIND_ABSENT:             "absent, left blank",
	pb.FillProblemKind_FILL_PROBLEM_KIND_EXEMPT:             "exempt, left blank",
	pb.FillProblemKind_FILL_PROBLEM_KIND_DEFERRED:           "deferred, left blank",
	pb.FillProblemKind_FILL_PROBLEM_KIND_VALUE_REPLACED:     "cells whose value was replaced",
	pb.FillProblemKind_FILL_PROBLEM_KIND_VALUE_KEPT:         "cells whose value was kept, as the campaign has none",
	pb.FillProblemKind_FILL_PROBLEM_KIND_VALUE_NOT_WRITTEN:  "values not written, as the cell is merged, other cells share its formula, or the standard does not allow them",
}

func describeFillProblem(p *pb.FillProblem) string {
	var parts []string
	add := func(present bool, format string, value any) {
		if present {
			parts = append(parts, fmt.Sprintf(format, value))
		}
	}
	add(p.GetSheet() != "", "sheet %q", p.GetSheet())
	add(p.GetRow() != 0, "row %d", p.GetRow())
	add(p.GetColumn() != "", "column %s", p.GetColumn())
	add(true, "%s", strings.TrimSpace(p.GetStudentNo()+" "+p.GetStudentName()))
	add(p.GetRow() == 0, "grade %d", p.GetGrade())
	add(p.GetRow() == 0 && p.GetClassName() != "", "class %s", p.GetClassName())
	add(true, "%s", strings.Join(p.GetItems(), " "))
	add(p.GetTemplateValue() != "", "template %q", p.GetTemplateValue())
	add(p.GetCampaignValue() != "", "campaign %q", p.GetCampaignValue())
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}
