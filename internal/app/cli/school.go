package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) schoolCommand() *cobra.Command {
	return commandGroup("school", "Add, change, delete and list schools",
		r.schoolCreate(), r.schoolUpdate(), r.schoolDelete(), r.schoolRestore(), r.schoolList())
}

func (r *runner) schoolCreate() *cobra.Command {
	var req pb.CreateSchoolRequest
	cmd := &cobra.Command{Use: "create --code CODE", Short: "Add a school, and print its id"}
	cmd.Flags().StringVar(&req.Code, "code", "", "the code that identifies the school in files and commands")
	cmd.Flags().StringVar(&req.Name, "name", "", "the school's name")
	cmd.Flags().StringVar(&req.Region, "region", "", "the school's region")
	requestIDFlag(cmd, &req.RequestId)
	markRequired(cmd, "code")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		school, err := createWithRetries(ctx, pb.NewSchoolServiceClient(conn).CreateSchool, &req, &req.RequestId)
		if err != nil {
			return err
		}
		return r.printResult(school.GetId())
	})
}

func (r *runner) schoolList() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List schools"}
	region := cmd.Flags().String("region", "", "only the schools within this region")
	showHidden := cmd.Flags().Bool("hidden", false, "list hidden schools too")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		table := r.table(withHiddenColumn(*showHidden, "HIDDEN", "ID", "CODE", "REGION", "NAME")...)
		return table.flush(forEachPage(func(token string) (string, error) {
			page, err := pb.NewSchoolServiceClient(conn).ListSchools(ctx, &pb.ListSchoolsRequest{PageToken: token, Region: *region, ShowHidden: *showHidden})
			for _, s := range page.GetSchools() {
				table.row(withHiddenColumn(*showHidden, s.GetHidden(), s.GetId(), s.GetCode(), s.GetRegion(), s.GetName())...)
			}
			return page.GetNextPageToken(), err
		}))
	})
}

// schoolID returns the id of the school with that code, or 0 if code is empty. For an administrator, it finds hidden
// schools too.
func schoolID(ctx context.Context, conn *grpc.ClientConn, code string) (int32, error) {
	if code == "" {
		return 0, nil
	}
	page, err := pb.NewSchoolServiceClient(conn).ListSchools(ctx, &pb.ListSchoolsRequest{Code: code})
	if err != nil {
		return 0, err
	}
	if len(page.GetSchools()) == 0 {
		// Any other caller is refused, and gets the error below.
		page, _ = pb.NewSchoolServiceClient(conn).ListSchools(ctx, &pb.ListSchoolsRequest{Code: code, ShowHidden: true})
	}
	if len(page.GetSchools()) == 0 {
		return 0, fmt.Errorf("there is no school with the code %q in your scope; see `fitledger school list`", code)
	}
	return page.GetSchools()[0].GetId(), nil
}
