package cli

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
)

func (r *runner) standardCommand() *cobra.Command {
	return commandGroup("standard", "Load, list and show scoring standards", r.standardLoad(), r.standardList(), r.standardShow())
}

func (r *runner) standardLoad() *cobra.Command {
	cmd := &cobra.Command{Use: "load FILE", Short: "Load a standard, and print its NAME@VERSION", Args: cobra.ExactArgs(1)}
	dryRun := cmd.Flags().Bool("dry-run", false, "check the file, and store nothing")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) error {
		parsed, err := readStandard(args[0])
		if err != nil {
			return err
		}
		std, err := pb.NewStandardServiceClient(conn).CreateStandard(ctx,
			&pb.CreateStandardRequest{Definition: string(parsed.Definition), ValidateOnly: *dryRun})
		if err != nil {
			return err
		}
		return r.printResult(std.GetRef())
	})
}

func readStandard(path string) (*fitness.Standard, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	definition, err := io.ReadAll(io.LimitReader(file, fitness.MaxDefinitionBytes+1))
	if err != nil {
		return nil, err
	}
	return fitness.ParseStandard(definition)
}

func (r *runner) standardList() *cobra.Command {
	return r.withConnection(&cobra.Command{Use: "list", Short: "List standards"}, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		table := r.table("STANDARD", "ITEMS", "TITLE")
		return table.flush(forEachPage(func(token string) (string, error) {
			page, err := pb.NewStandardServiceClient(conn).ListStandards(ctx, &pb.ListStandardsRequest{PageToken: token})
			for _, s := range page.GetStandards() {
				table.row(s.GetRef(), len(s.GetItems()), s.GetTitle())
			}
			return page.GetNextPageToken(), err
		}))
	})
}

func (r *runner) standardShow() *cobra.Command {
	cmd := &cobra.Command{Use: "show NAME[@VERSION]", Short: "Print a standard's file, which you can edit to make a new version", Args: cobra.ExactArgs(1)}
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) error {
		std, err := pb.NewStandardServiceClient(conn).GetStandard(ctx, &pb.GetStandardRequest{Standard: args[0], IncludeDefinition: true})
		if err == nil {
			_, err = io.WriteString(r.Stdout, std.GetDefinition())
		}
		return err
	})
}
