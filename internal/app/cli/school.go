package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (in *invocation) schoolCommand() *cobra.Command {
	return group("school", "Add, change and list schools", in.schoolCreate(), in.schoolUpdate(), in.schoolList())
}

func (in *invocation) schoolCreate() *cobra.Command {
	var req pb.CreateSchoolRequest
	cmd := &cobra.Command{Use: "create --code CODE", Short: "Add a school, and print its id"}
	cmd.Flags().StringVar(&req.Code, "code", "", "what files and commands call the school")
	cmd.Flags().StringVar(&req.Name, "name", "", "its name")
	cmd.Flags().StringVar(&req.Region, "region", "", "its region")
	required(cmd, "code")
	return in.remote(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		school, err := pb.NewSchoolServiceClient(conn).CreateSchool(ctx, &req)
		if err != nil {
			return err
		}
		return in.print(school.GetId())
	})
}

func (in *invocation) schoolUpdate() *cobra.Command {
	cmd := &cobra.Command{Use: "update --school CODE", Short: "Change a school's name or region"}
	code := cmd.Flags().String("school", "", "the school's code")
	name := cmd.Flags().String("name", "", "its new name")
	region := cmd.Flags().String("region", "", "its new region, for scorecards made from now on")
	required(cmd, "school")
	cmd.MarkFlagsOneRequired("name", "region")
	return in.remote(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		id, err := schoolID(ctx, conn, *code)
		if err != nil {
			return err
		}
		req := &pb.UpdateSchoolRequest{SchoolId: id}
		if cmd.Flags().Changed("name") {
			req.Name = name
		}
		if cmd.Flags().Changed("region") {
			req.Region = region
		}
		_, err = pb.NewSchoolServiceClient(conn).UpdateSchool(ctx, req)
		return err
	})
}

func (in *invocation) schoolList() *cobra.Command {
	return in.remote(&cobra.Command{Use: "list", Short: "List schools"}, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		table := in.table("ID", "CODE", "REGION", "NAME")
		return table.end(everyPage(func(token string) (string, error) {
			page, err := pb.NewSchoolServiceClient(conn).ListSchools(ctx, &pb.ListSchoolsRequest{PageToken: token})
			for _, s := range page.GetSchools() {
				table.row(s.GetId(), s.GetCode(), s.GetRegion(), s.GetName())
			}
			return page.GetNextPageToken(), err
		}))
	})
}

// schoolID returns the id of the school with a code, or 0 for no code.
func schoolID(ctx context.Context, conn *grpc.ClientConn, code string) (int32, error) {
	if code == "" {
		return 0, nil
	}
	page, err := pb.NewSchoolServiceClient(conn).ListSchools(ctx, &pb.ListSchoolsRequest{Code: code})
	if err != nil {
		return 0, err
	}
	if len(page.GetSchools()) == 0 {
		return 0, fmt.Errorf("there is no school with the code %q in your scope; see `fitledger school list`", code)
	}
	return page.GetSchools()[0].GetId(), nil
}
