package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) schoolCommand() *cobra.Command {
	return commandGroup("school", "Add, change and list schools", r.schoolCreate(), r.schoolUpdate(), r.schoolList())
}

func (r *runner) schoolCreate() *cobra.Command {
	var req pb.CreateSchoolRequest
	cmd := &cobra.Command{Use: "create --code CODE", Short: "Add a school, and print its id"}
	cmd.Flags().StringVar(&req.Code, "code", "", "the code that identifies the school in files and commands")
	cmd.Flags().StringVar(&req.Name, "name", "", "the school's name")
	cmd.Flags().StringVar(&req.Region, "region", "", "the school's region")
	markRequired(cmd, "code")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		school, err := pb.NewSchoolServiceClient(conn).CreateSchool(ctx, &req)
		if err != nil {
			return err
		}
		return r.printResult(school.GetId())
	})
}

func (r *runner) schoolUpdate() *cobra.Command {
	cmd := &cobra.Command{Use: "update --school CODE", Short: "Change a school's name or region"}
	code := cmd.Flags().String("school", "", "the school's code")
	name := cmd.Flags().String("name", "", "the school's new name")
	region := cmd.Flags().String("region", "", "the school's new region; existing scorecards keep the old one")
	markRequired(cmd, "school")
	cmd.MarkFlagsOneRequired("name", "region")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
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

func (r *runner) schoolList() *cobra.Command {
	return r.withConnection(&cobra.Command{Use: "list", Short: "List schools"}, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		table := r.table("ID", "CODE", "REGION", "NAME")
		return table.flush(forEachPage(func(token string) (string, error) {
			page, err := pb.NewSchoolServiceClient(conn).ListSchools(ctx, &pb.ListSchoolsRequest{PageToken: token})
			for _, s := range page.GetSchools() {
				table.row(s.GetId(), s.GetCode(), s.GetRegion(), s.GetName())
			}
			return page.GetNextPageToken(), err
		}))
	})
}

// schoolID returns the id of the school with that code, or 0 if code is empty.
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
