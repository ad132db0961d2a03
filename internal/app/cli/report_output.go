package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/reports/reporttable"
)

// reportCall is one report that the flags ask for.
type reportCall struct {
	// campaigns are those that were named.
	campaigns []int32
	export    *pb.ExportReportRequest
	// get fetches the report or, unless whole is set, just enough to tell which snapshots it rests on.
	get func(ctx context.Context, client pb.ReportServiceClient, whole bool) (reportAnswer, error)
}

type reportAnswer struct {
	message   proto.Message
	table     reporttable.Table
	snapshots []*pb.ReportSnapshot
}

var reportFileFormats = map[string]pb.ReportFormat{"csv": pb.ReportFormat_REPORT_FORMAT_CSV, "xlsx": pb.ReportFormat_REPORT_FORMAT_XLSX}

// reporting gives cmd the flags that every report has, and makes it print the report that prepare describes.
func (in *invocation) reporting(cmd *cobra.Command, prepare func(*pb.ReportFilter) (reportCall, error)) *cobra.Command {
	readFilter := reportFilterFlags(cmd)
	formatFlag := cmd.Flags().String("format", "", "table, csv, xlsx or json (default: the output file's extension, or table)")
	path := cmd.Flags().StringP("output", "o", "", "write to this file")
	refresh := cmd.Flags().Bool("refresh", false, "first wait for a snapshot that holds every write so far (admins only)")
	return in.remote(cmd, func(ctx context.Context, conn *grpc.ClientConn, _ []string) error {
		format, err := reportFormat(*formatFlag, *path)
		if err != nil {
			return err
		}
		filter, err := readFilter(ctx, conn)
		if err != nil {
			return err
		}
		call, err := prepare(filter)
		if err != nil {
			return err
		}
		client := pb.NewReportServiceClient(conn)
		if *refresh {
			if err := refreshReports(ctx, client, call.campaigns); err != nil {
				return err
			}
		}
		return in.printReport(ctx, client, call, format, *path)
	})
}

func reportFormat(format, path string) (string, error) {
	formats := []string{"table", "csv", "xlsx", "json"}
	if extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")); format == "" && slices.Contains(formats, extension) {
		format = extension
	}
	switch format = strings.ToLower(format); {
	case format == "":
		format = "table"
	case !slices.Contains(formats, format):
		return "", fmt.Errorf("--format: %q is not one of %s", format, strings.Join(formats, ", "))
	}
	return format, checkFileName(path, format == "xlsx")
}

func refreshReports(ctx context.Context, client pb.ReportServiceClient, campaigns []int32) error {
	if len(campaigns) == 0 {
		return errors.New("--refresh needs --campaign")
	}
	for _, campaign := range campaigns {
		if _, err := client.RefreshReport(ctx, &pb.RefreshReportRequest{CampaignId: campaign}); err != nil {
			return err
		}
	}
	return nil
}

func (in *invocation) printReport(ctx context.Context, client pb.ReportServiceClient, call reportCall, format, path string) error {
	fileFormat, isFile := reportFileFormats[format]
	answer, err := call.get(ctx, client, !isFile)
	if err != nil {
		return err
	}
	err = in.output(path, func(w io.Writer) error {
		switch {
		case isFile:
			call.export.Format = fileFormat
			stream, err := client.ExportReport(ctx, call.export)
			if err != nil {
				return err
			}
			return receiveFile(stream, w)
		case format == "json":
			encoded, err := protojson.MarshalOptions{UseProtoNames: true, EmitDefaultValues: true, Indent: "  "}.Marshal(answer.message)
			if err == nil {
				_, err = fmt.Fprintf(w, "%s\n", encoded)
			}
			return err
		}
		return writeReportTable(w, answer.table)
	})
	if err == nil {
		in.describeReport(answer, format == "table")
	}
	return err
}

// describeReport says what a reader must know before trusting the figures. Only a table does not name its snapshots itself.
func (in *invocation) describeReport(answer reportAnswer, nameSnapshots bool) {
	ready := true
	for _, s := range answer.snapshots {
		campaign := s.GetCampaignId()
		if !s.GetReady() {
			ready = false
			in.say("Campaign %d has no snapshot yet, so its report is empty.", campaign)
		} else if nameSnapshots {
			cutoff := "its cutoff is unknown, since a shard is down"
			if s.GetCutoffTime() != nil {
				cutoff = "it holds every write before " + s.GetCutoffTime().AsTime().Format(time.RFC3339)
			}
			in.say("Campaign %d %v was refreshed at %s; %s.", campaign, s.GetStandards(), s.GetRefreshTime().AsTime().Format(time.RFC3339), cutoff)
		}
		if s.GetRefreshDue() {
			in.say("Campaign %d has changed, and a refresh is due.", campaign)
		}
		if s.GetParkedEvents() > 0 {
			in.say("Campaign %d has parked events (%d), whose changes the figures may lack; see `fitledger status`.", campaign, s.GetParkedEvents())
		}
	}
	if ready && len(answer.table.Rows) == 0 {
		in.say("Nothing matches, so the report is empty.")
	}
}

// onlyInFiles matches the columns that would make a table too wide for a terminal.
var onlyInFiles = regexp.MustCompile(`^(min|max|(scored|excellent|good|pass|fail)_count|(region|campaign)_(good|excellent)_rate|` +
	`academic_year|campaign_id|standards|refresh_time|cutoff_time|refresh_due|parked_events)$`)

// writeReportTable leaves out, too, the columns that say nothing in any row.
func writeReportTable(w io.Writer, report reporttable.Table) error {
	if len(report.Rows) == 0 {
		return nil
	}
	var shown []int
	for i, column := range report.Columns {
		says := func(row []sheet.Cell) bool { return !slices.Contains([]string{"", "0", "false"}, row[i].Text) }
		if column == "count" || !onlyInFiles.MatchString(column) && slices.ContainsFunc(report.Rows, says) {
			shown = append(shown, i)
		}
	}
	cells := make([]any, len(shown))
	for at, i := range shown {
		cells[at] = strings.ToUpper(strings.TrimSuffix(report.Columns[i], "_count"))
		if strings.HasSuffix(report.Columns[i], "school_count") {
			cells[at] = "OF"
		}
	}
	table := newTextTable(w, cells...)
	for _, row := range report.Rows {
		for at, i := range shown {
			cells[at] = reportCellText(report.Columns[i], row[i])
		}
		table.row(cells...)
	}
	return table.end(nil)
}

func reportCellText(column string, cell sheet.Cell) string {
	number, _ := strconv.ParseFloat(cell.Text, 64)
	switch {
	case cell.Text == "":
		return "-"
	case cell.Kind != sheet.Number || !strings.Contains(cell.Text, "."):
		return cell.Text
	case strings.HasSuffix(column, "_rate"):
		return fmt.Sprintf("%.2f%%", 100*number)
	}
	return fmt.Sprintf("%.2f", number)
}
