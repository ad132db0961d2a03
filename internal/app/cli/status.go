package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
)

func (r *runner) statusCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "status", Short: "Show pending work, and problems that need an operator"}
	asJSON := cmd.Flags().Bool("json", false, "print the status as JSON")
	check := cmd.Flags().Bool("check", false, "exit with an error if any problem needs an operator")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		status, err := pb.NewOperationsServiceClient(conn).GetStatus(ctx, &pb.GetStatusRequest{})
		if err != nil {
			return err
		}
		if *asJSON {
			err = r.printResult(protojson.MarshalOptions{Multiline: true, UseProtoNames: true, EmitDefaultValues: true}.Format(status))
		} else {
			err = r.printStatus(status)
		}
		if problems := len(operatorProblems(status)); err == nil && *check && problems > 0 {
			return fmt.Errorf("problems that need an operator: %d", problems)
		}
		return err
	})
}

func (r *runner) printStatus(status *pb.Status) error {
	age := func(since *timestamppb.Timestamp) string { return formatAge(status, since) }
	var tables []*textTable
	section := func(headings ...any) *textTable {
		tables = append(tables, r.table(headings...))
		return tables[len(tables)-1]
	}

	table := section("ROLE", "DATABASE", "STATE")
	for _, db := range status.GetDatabases() {
		table.row(db.GetRole(), db.GetName(), databaseState(db))
	}
	table = section("DIRECTORY", "FREE_MIB")
	for _, disk := range status.GetDisks() {
		table.row(disk.GetDirectory(), disk.GetFreeBytes()>>20)
	}
	table = section("SHARD", "DESTINATION", "PENDING_EVENTS", "SCORECARDS", "OLDEST")
	for _, b := range status.GetBacklogs() {
		table.row(b.GetShard(), destinationName(b.GetDestination()), b.GetEvents(), b.GetScorecards(), age(b.GetOldestTime()))
	}
	table = section("JOBS", "QUEUED", "RUNNING", "OLDEST", "RECEIVING")
	for _, queue := range status.GetJobQueues() {
		table.row(queue.GetKind(), queue.GetQueued(), queue.GetRunning(), age(queue.GetOldestTime()), queue.GetReceiving())
	}
	if due := status.GetDueReports(); len(due) > 0 {
		table = section("CAMPAIGN", "REPORT_DUE_FOR")
		for _, report := range due {
			table.row(report.GetCampaignId(), age(report.GetDueTime()))
		}
	}
	for _, table := range tables {
		if err := errors.Join(table.flush(nil), r.printResult("")); err != nil {
			return err
		}
	}
	lines := operatorProblems(status)
	if len(lines) == 0 {
		lines = []string{"No event is parked, and no reconciliation has left a difference."}
	}
	for _, report := range status.GetDueReports() {
		if report.GetAwaitsRebuild() && isRebuilding(status) {
			lines = append(lines, fmt.Sprintf("The report of campaign %d is withheld until the rebuild has refilled it.", report.GetCampaignId()))
		}
	}
	return r.printResult(strings.Join(lines, "\n"))
}

func isRebuilding(status *pb.Status) bool {
	return slices.ContainsFunc(status.GetJobQueues(), func(queue *pb.JobQueue) bool { return queue.GetKind() == "rebuild" })
}

func databaseState(db *pb.DatabaseStatus) string {
	switch {
	case db.GetUp():
		return "up"
	case db.GetReadable():
		return "no writes"
	}
	return "down"
}

func formatAge(status *pb.Status, since *timestamppb.Timestamp) string {
	if since == nil {
		return "-"
	}
	return max(status.GetReadTime().AsTime().Sub(since.AsTime()), 0).Round(100 * time.Millisecond).String()
}

// operatorProblems describes each problem that needs an operator, and what to do about it.
func operatorProblems(status *pb.Status) (problems []string) {
	add := func(format string, args ...any) { problems = append(problems, fmt.Sprintf(format, args...)) }
	for _, db := range status.GetDatabases() {
		if !db.GetUp() {
			add("Down: %s %s (%s).", db.GetRole(), db.GetName(), db.GetProblem())
		}
	}
	for _, disk := range status.GetDisks() {
		if disk.GetLow() {
			add("Low on space: %s has %d MiB free, and needs %d MiB. Free some space, or enlarge the disk.",
				disk.GetDirectory(), disk.GetFreeBytes()>>20, disk.GetMinFreeBytes()>>20)
		}
	}
	for _, b := range status.GetBacklogs() {
		if b.GetLate() {
			add("Late: shard %s is %s behind in delivering to %s. If its events do not fall, search the log for `cannot deliver events`.",
				b.GetShard(), formatAge(status, b.GetOldestTime()), destinationName(b.GetDestination()))
		}
	}
	for _, parked := range status.GetParked() {
		add("Parked events of campaign %d on shard %s: %d. See `fitledger parked list`.", parked.GetCampaignId(), parked.GetShard(), parked.GetEvents())
	}
	for _, report := range status.GetDueReports() {
		if report.GetAwaitsRebuild() && !isRebuilding(status) {
			add("The report of campaign %d is withheld. The server refills ClickHouse itself; if this lasts, see `fitledger job list --kind rebuild`.",
				report.GetCampaignId())
		}
		if report.GetLate() {
			add("Late: the report of campaign %d has been due for %s. Search the log for `cannot refresh reports`.",
				report.GetCampaignId(), formatAge(status, report.GetDueTime()))
		}
	}
	for _, run := range status.GetReconciliations() {
		if run.GetLeft() > 0 {
			add("Differences in campaign %d: %d (job %d). Run `fitledger reconcile --campaign %[1]d --repair`.", run.GetCampaignId(), run.GetLeft(), run.GetJobId())
		}
	}
	return problems
}
