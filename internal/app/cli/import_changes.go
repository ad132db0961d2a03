package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/platform/pagetoken"
)

// maxChangesSampled is how many lines a dry run prints of each kind that it does not print in full.
const maxChangesSampled = 20

// changeKinds are the kinds of change in an import's summary. If alwaysPrinted is set, every import prints all the lines of
// that kind. A dry run also prints the first lines of the other kinds.
var changeKinds = []struct {
	kind          pb.ImportChangeKind
	label         string
	alwaysPrinted bool
}{
	{pb.ImportChangeKind_IMPORT_CHANGE_KIND_TRANSFER, "transferred from other schools", true},
	{pb.ImportChangeKind_IMPORT_CHANGE_KIND_OTHER_SCHOOL, "enrolled from other schools", true},
	{pb.ImportChangeKind_IMPORT_CHANGE_KIND_RENAME, "renamed", true},
	{pb.ImportChangeKind_IMPORT_CHANGE_KIND_LIKELY_DUPLICATE, "likely duplicates", true},
	{pb.ImportChangeKind_IMPORT_CHANGE_KIND_NEW_CLASS, "new classes", true},
	{pb.ImportChangeKind_IMPORT_CHANGE_KIND_LEFT, "left", true},
	{pb.ImportChangeKind_IMPORT_CHANGE_KIND_RETURNED, "came back", true},
	{pb.ImportChangeKind_IMPORT_CHANGE_KIND_REPEATS, "repeat a year", true},
	{pb.ImportChangeKind_IMPORT_CHANGE_KIND_NUMBER_RELEASED, "numbers of former students reused", false},
	{pb.ImportChangeKind_IMPORT_CHANGE_KIND_NUMBER, "new numbers", false},
	{pb.ImportChangeKind_IMPORT_CHANGE_KIND_GRADE, "moved to another grade", false},
	{pb.ImportChangeKind_IMPORT_CHANGE_KIND_CLASS, "moved to another class", false},
	{pb.ImportChangeKind_IMPORT_CHANGE_KIND_SEX, "changed sex", false},
	{pb.ImportChangeKind_IMPORT_CHANGE_KIND_SECOND_RETAKE, "second retakes", false},
	// Other lines of the summary count these.
	{pb.ImportChangeKind_IMPORT_CHANGE_KIND_MATCHED_BY_PICK, "", false},
	{pb.ImportChangeKind_IMPORT_CHANGE_KIND_MATCHED_BY_NAME, "", false},
	{pb.ImportChangeKind_IMPORT_CHANGE_KIND_MATCHED_BY_NUMBER, "", false},
	{pb.ImportChangeKind_IMPORT_CHANGE_KIND_KEPT_OUT, "", false},
	{pb.ImportChangeKind_IMPORT_CHANGE_KIND_RESULT_CHANGED, "", false},
	{pb.ImportChangeKind_IMPORT_CHANGE_KIND_RESULT_RETAKEN, "", false},
	{pb.ImportChangeKind_IMPORT_CHANGE_KIND_RESULT_BETTER_KEPT, "", false},
}

// notableCount returns a kind's count. The classes of a school's first file are all new, so they count as 0.
func notableCount(d *pb.ImportDetails, kind pb.ImportChangeKind) int32 {
	if kind == pb.ImportChangeKind_IMPORT_CHANGE_KIND_NEW_CLASS &&
		!slices.ContainsFunc(d.GetFileWarnings(), func(w *pb.ImportWarning) bool { return w.GetCode() == "NEW_CLASSES" }) {
		return 0
	}
	return *importer.CountOf(d, kind)
}

// changesSummary returns the summary's last line, with the newline before it. It is empty if there is nothing to say.
func changesSummary(d *pb.ImportDetails) string {
	var counts []string
	for _, k := range changeKinds {
		if count := notableCount(d, k.kind); count > 0 && k.label != "" {
			counts = append(counts, fmt.Sprintf("%d %s", count, k.label))
		}
	}
	if counts == nil {
		return ""
	}
	return "\nchanges: " + strings.Join(counts, ", ")
}

func (r *runner) printNotableChanges(ctx context.Context, conn *grpc.ClientConn, job *pb.Job) error {
	details := job.GetImport()
	notShown := 0
	for _, k := range changeKinds {
		count := int(notableCount(details, k.kind))
		if count == 0 || (!k.alwaysPrinted && !details.GetOptions().GetDryRun()) {
			continue
		}
		limit := importer.MaxChanges
		if !k.alwaysPrinted {
			limit = maxChangesSampled
		}
		printed, err := r.printChanges(ctx, conn, job.GetId(), k.kind, limit)
		if err != nil {
			return err
		}
		notShown += count - printed
	}
	if notShown > 0 {
		r.printNotice("and %d more changes; `fitledger job changes %d` prints up to %d of each kind", notShown, job.GetId(), importer.MaxChanges)
	}
	return nil
}

// printChanges prints a job's changes of one kind, or of every kind if kind is 0. A limit of 0 means no limit.
func (r *runner) printChanges(ctx context.Context, conn *grpc.ClientConn, job int64, kind pb.ImportChangeKind, limit int) (printed int, err error) {
	err = forEachPage(func(token string) (string, error) {
		page, err := pb.NewImportServiceClient(conn).ListImportChanges(ctx,
			&pb.ListImportChangesRequest{JobId: job, Kind: kind, PageToken: token, PageSize: pagetoken.MaxSize})
		for _, c := range page.GetChanges() {
			if err := r.printResult(changeLine(c)); err != nil {
				return "", err
			}
			if printed++; printed == limit {
				return "", nil
			}
		}
		return page.GetNextPageToken(), err
	})
	return printed, err
}

func changeLine(c *pb.ImportChange) string {
	student := strings.TrimSpace(cmp.Or(c.GetNationalNo(), c.GetLocalNo()) + " " + c.GetName())
	if code := c.GetSchoolCode(); code != "" {
		student += " of " + code
	}
	return intake.Problem{Sheet: c.GetSheet(), Row: int(c.GetRow()), Message: student + ": " + describeChange(c)}.String()
}

func describeChange(c *pb.ImportChange) string {
	const none = "(none)"
	before, after, params := cmp.Or(c.GetOldValue(), none), c.GetNewValue(), c.GetParams()
	fromTo := before + " -> " + after
	switch c.GetKind() {
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_RESULT_CREATED, pb.ImportChangeKind_IMPORT_CHANGE_KIND_RESULT_CHANGED:
		return c.GetItem() + " " + ifElse(before == after, after+", with new details", fromTo)
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_RESULT_RETAKEN:
		return c.GetItem() + " retaken, " + fromTo
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_SECOND_RETAKE:
		return c.GetItem() + " retaken again, " + fromTo
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_RESULT_KEPT:
		return fmt.Sprintf("%s stays %s, not %s", c.GetItem(), before, after)
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_RESULT_BETTER_KEPT:
		return fmt.Sprintf("%s stays %s, which is better than %s", c.GetItem(), before, after)
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_ENROLLED:
		return "new to the campaign"
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_NEW_STUDENT:
		return "new student"
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_TRANSFER:
		return "transfer from school " + before + " to " + after
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_OTHER_SCHOOL:
		return "a student of school " + before + ", enrolled without a transfer"
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_RENAME:
		return "rename " + fromTo
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_NUMBER:
		return params["field"] + " " + fromTo
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_LIKELY_DUPLICATE:
		return fmt.Sprintf("likely duplicate of %s %s (student %s)", before, params["name"], params["student_id"])
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_NEW_CLASS:
		return fmt.Sprintf("new class %s in grade %s%s", after, params["grade"], ifElse(before == none, "", "; did you mean "+before+"?"))
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_MATCHED_BY_NUMBER:
		return describeMatch("number", params)
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_MATCHED_BY_NAME:
		return describeMatch(strings.ReplaceAll(params["by"], "_", " "), params)
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_MATCHED_BY_PICK:
		return describeMatch("pick", params)
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_KEPT_OUT:
		return "stays out, as the student " + ifElse(params["reason"] == "left", "has left", "was "+params["reason"]+" by hand")
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_LEFT:
		return ifElse(c.GetRow() == 0, "is not in the file, so has left", "has left") + withResults(params)
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_RETURNED:
		return "is back on the roster" + withResults(params)
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_REPEATS:
		return "repeats grade " + after
	case pb.ImportChangeKind_IMPORT_CHANGE_KIND_NUMBER_RELEASED:
		return "a former student, whose number " + before + " goes to this row's student"
	default:
		return strings.ToLower(strings.TrimPrefix(c.GetKind().String(), changeKindPrefix)) + " " + fromTo
	}
}

func withResults(params map[string]string) string {
	return ifElse(params["results"] == "0", "", ", with "+params["results"]+" results")
}

const changeKindPrefix = "IMPORT_CHANGE_KIND_"

func (r *runner) jobChanges() *cobra.Command {
	var name string
	cmd := r.jobAction("changes", "Print what an import changed, or what a dry run would change",
		func(ctx context.Context, conn *grpc.ClientConn, job *pb.Job) error {
			kind := pb.ImportChangeKind_value[changeKindPrefix+strings.ToUpper(strings.ReplaceAll(name, "-", "_"))]
			if name != "" && kind == 0 {
				return fmt.Errorf("--kind must be one of %s", changeKindNames())
			}
			_, err := r.printChanges(ctx, conn, job.GetId(), pb.ImportChangeKind(kind), 0)
			return err
		})
	cmd.Flags().StringVar(&name, "kind", "", "only changes of this kind: "+changeKindNames())
	return cmd
}

func changeKindNames() string {
	var names []string
	for _, kind := range slices.Sorted(maps.Keys(pb.ImportChangeKind_name))[1:] {
		name := strings.TrimPrefix(pb.ImportChangeKind_name[kind], changeKindPrefix)
		names = append(names, strings.ToLower(strings.ReplaceAll(name, "_", "-")))
	}
	return strings.Join(names, ", ")
}
