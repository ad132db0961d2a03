// Student is an example gRPC client for a student's app. It prints who the student is, their past results, and the
// results that would earn more points.
//
//	FITLEDGER_TOKEN=$(fitledger token create --role student --student 1) go run ./examples/student
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func main() {
	useTLS := flag.Bool("tls", false, "connect with TLS")
	flag.Parse()
	transport := insecure.NewCredentials()
	if *useTLS {
		transport = credentials.NewTLS(nil)
	}
	server := cmp.Or(os.Getenv("FITLEDGER_SERVER"), "127.0.0.1:50051")
	if err := run(context.Background(), os.Stdout, server, os.Getenv("FITLEDGER_TOKEN"), transport); err != nil {
		fmt.Fprintln(os.Stderr, explain(err))
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, server, token string, transport credentials.TransportCredentials) error {
	conn, err := grpc.NewClient(server, grpc.WithTransportCredentials(transport))
	if err != nil {
		return err
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token)
	students := pb.NewStudentServiceClient(conn)

	me, err := students.GetStudent(ctx, &pb.GetStudentRequest{StudentId: "me"})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s (%s)\n", me.GetName(), cmp.Or(me.GetNationalNo(), me.GetLocalNo()))

	for request := (&pb.GetStudentHistoryRequest{StudentId: "me"}); ; {
		page, err := students.GetStudentHistory(ctx, request)
		if err != nil {
			return err
		}
		printSummary(out, page)
		for _, entry := range page.GetEntries() {
			printEntry(out, entry)
		}
		if request.PageToken = page.GetNextPageToken(); request.GetPageToken() == "" {
			return nil
		}
	}
}

// printSummary prints the graduation score and the next steps, which only the first page includes.
func printSummary(out io.Writer, page *pb.StudentHistory) {
	if graduation := page.GetGraduation(); graduation != nil {
		fmt.Fprintf(out, "Graduation score so far: %g (%s)\n", graduation.GetScore(), graduation.GetBand())
		if missing := graduation.GetMissingYears(); len(missing) > 0 {
			fmt.Fprintf(out, "It lacks the academic years that began in %v\n", missing)
		}
	}
	for _, step := range page.GetNextSteps() {
		fmt.Fprintf(out, "Next: %s of %g earns %g\n", step.GetItem(), step.GetTargetValue(), step.GetScore()+step.GetBonus())
	}
}

func printEntry(out io.Writer, entry *pb.StudentHistoryEntry) {
	fmt.Fprintf(out, "\n%s, %s\n", entry.GetCampaignName(), entry.GetScorecard().GetCampaignDate())
	changes := map[string]string{}
	for _, change := range entry.GetChanges() {
		changes[change.GetItem()] = fmt.Sprintf("%+g since last time", change.GetValueChange())
	}
	for _, result := range entry.GetScorecard().GetResults() {
		// Check the status to see whether there is a measurement. The value cannot tell, because zero pull-ups is a
		// valid result.
		if result.GetStatus() != pb.ResultStatus_RESULT_STATUS_MEASURED {
			fmt.Fprintf(out, "  %-16s %s\n", result.GetItem(), result.GetStatus())
			continue
		}
		fmt.Fprintf(out, "  %-16s %8g  %-12s %s\n", result.GetItem(), result.GetValue(), result.GetBand(), changes[result.GetItem()])
	}
}

// explain turns an error into a message for the student. An app should check an error's reason, which is stable, and
// not its text.
func explain(err error) string {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			switch info.GetReason() {
			case "TOKEN_EXPIRED", "TOKEN_REVOKED":
				return "Your sign-in has ended. Ask your school for a new one."
			case "TOKEN_MISSING", "TOKEN_INVALID":
				return "Set FITLEDGER_TOKEN to a student's token."
			}
		}
	}
	return err.Error()
}
