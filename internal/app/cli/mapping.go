package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) mappingCommand() *cobra.Command {
	return commandGroup("mapping", "List and forget the column mappings that a school's imports have saved", r.mappingList(), r.mappingForget())
}

// mappingAction returns a subcommand that acts on one school's mappings.
func (r *runner) mappingAction(cmd *cobra.Command, run func(ctx context.Context, imports pb.ImportServiceClient, school int32, args []string) error) *cobra.Command {
	code := cmd.Flags().String("school", "", "the school's code; optional for a teacher")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) error {
		school, err := schoolID(ctx, conn, *code)
		if err == nil && school == 0 {
			school, err = onlySchool(ctx, conn)
		}
		if err != nil {
			return err
		}
		return run(ctx, pb.NewImportServiceClient(conn), school, args)
	})
}

// onlySchool returns the id of the one school in the caller's scope.
func onlySchool(ctx context.Context, conn *grpc.ClientConn) (int32, error) {
	page, err := pb.NewSchoolServiceClient(conn).ListSchools(ctx, &pb.ListSchoolsRequest{PageSize: 2})
	if err != nil {
		return 0, err
	}
	if len(page.GetSchools()) != 1 {
		return 0, errors.New("give the school's code with --school")
	}
	return page.GetSchools()[0].GetId(), nil
}

func (r *runner) mappingList() *cobra.Command {
	cmd := &cobra.Command{Use: "list --school CODE", Short: "List a school's saved mappings, with a line for each mapped column"}
	return r.mappingAction(cmd, func(ctx context.Context, imports pb.ImportServiceClient, school int32, _ []string) error {
		list, err := imports.ListColumnMappings(ctx, &pb.ListColumnMappingsRequest{SchoolId: school})
		table := r.table("KEY", "JOB", "COLUMN", "MEANING", "HEADER")
		for _, m := range list.GetMappings() {
			for _, c := range m.GetColumns() {
				table.row(m.GetHeaderKey(), m.GetJobId(), c.GetName(), strings.TrimSuffix(c.GetMeaning()+":"+c.GetForm(), ":"), c.GetHeader())
			}
		}
		return table.flush(err)
	})
}

func (r *runner) mappingForget() *cobra.Command {
	cmd := &cobra.Command{Use: "forget KEY --school CODE", Short: "Forget a saved mapping, so that such files are read by their headers again", Args: cobra.ExactArgs(1)}
	return r.mappingAction(cmd, func(ctx context.Context, imports pb.ImportServiceClient, school int32, args []string) error {
		_, err := imports.DeleteColumnMapping(ctx, &pb.DeleteColumnMappingRequest{SchoolId: school, HeaderKey: args[0]})
		return err
	})
}

// explainMapping says whether an import used the school's saved mappings, and whether it saved its own.
func (r *runner) explainMapping(details *pb.ImportDetails) {
	if used := details.GetSavedMapping(); len(used) > 0 {
		r.printNotice("used the school's saved mapping %s; --ignore-saved-mappings reads the file without it", strings.Join(used, ","))
	}
	if details.GetMappingsSaved() > 0 {
		r.printNotice("saved the mapping for the school's later files with these headers; see `fitledger mapping list`")
	}
}
