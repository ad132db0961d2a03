package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/sheet"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// reportRefreshTimeout limits how long the command waits for the report after an import.
const reportRefreshTimeout = 30 * time.Second

func (r *runner) importCommand() *cobra.Command {
	opts := &pb.ImportOptions{}
	cmd := &cobra.Command{
		Use: "import FILE... --campaign ID (--school CODE | --all-schools)", Short: "Import files, and wait until their results are visible", Args: cobra.MinimumNArgs(1),
	}
	flags, fileFlags := cmd.Flags(), addReadFlags(cmd)
	flags.Int32Var(&opts.CampaignId, "campaign", 0, "the campaign's id")
	flags.StringVar(&opts.SchoolCode, "school", "", "the school's code; optional for a teacher; for an admin, an unknown code creates the school")
	flags.BoolVar(&opts.AllSchools, "all-schools", false, "send each row to the school that its school column names, by code or by name")
	flags.BoolVar(&opts.DryRun, "dry-run", false, "show what would change and how each column is read, without importing anything")
	flags.BoolVar(&opts.Overwrite, "overwrite", false, "also replace the results, placements, names, numbers and transfers that were set by hand, and retakes")
	flags.BoolVar(&opts.Retake, "retake", false, "mark each new value as a retake, which keeps the first result and which later uploads leave alone")
	flags.BoolVar(&opts.KeepBest, "keep-best", false, "a worse value or an absence leaves the better stored result in place")
	flags.BoolVar(&opts.WholeRoster, "whole-roster", false, "the file is the whole roster of its classes: mark the students who are not in it as having left")
	flags.BoolVar(&opts.Renumber, "renumber", false, "the school has given out its own numbers anew: match students by national number, class and name")
	flags.StringSliceVar(&opts.Picks, "pick", nil, "give a row with a shared name to one of its candidates, as SHEET:ROW:STUDENT_ID; may be repeated")
	flags.BoolVar(&opts.IgnoreSavedMappings, "ignore-saved-mappings", false, "do not use what earlier imports with --map saved for the school")
	uploadIDFlag(cmd, &opts.RequestId)
	errorsPath := flags.String("errors", "", "write rejected rows, with their reasons, to this .xlsx file; with several files, each file's name is added to it")
	detach := flags.Bool("detach", false, "print the job's id once the file is uploaded, and do not wait")
	markRequired(cmd, "campaign")
	cmd.MarkFlagsMutuallyExclusive("detach", "errors")
	cmd.MarkFlagsMutuallyExclusive("school", "all-schools")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) error {
		readOptions, err := fileFlags.options()
		if err := apperr.First(err, checkFileName(*errorsPath, true)); err != nil {
			return err
		}
		opts.Encoding, opts.Columns, opts.Sheet = readOptions.Encoding, readOptions.Columns, readOptions.Sheet
		opts.Mapping = readOptions.Mapping
		opts.Grade, opts.Sex = int32(readOptions.Grade), pb.Sex(readOptions.Sex)
		opts.RunTime = pb.RunTimeForm(pb.RunTimeForm_value["RUN_TIME_FORM_"+strings.ToUpper(string(readOptions.RaceTimeFormat))])
		if len(args) > 1 {
			return r.importFiles(ctx, conn, opts, args, *errorsPath, *detach)
		}
		job, err := r.uploadImport(ctx, conn, opts, args[0])
		switch {
		case err != nil:
			return err
		case *detach:
			return r.printResult(job.GetId())
		}
		return r.followImport(ctx, conn, job, *errorsPath)
	})
}

func (r *runner) uploadImport(ctx context.Context, conn *grpc.ClientConn, opts *pb.ImportOptions, path string) (*pb.Job, error) {
	opts.FileName = strings.ToValidUTF8(filepath.Base(path), "?")
	return fileUpload[pb.CreateImportRequest]{
		maxBytes: sheet.DefaultLimits.FileBytes,
		open:     pb.NewImportServiceClient(conn).CreateImport,
		first:    &pb.CreateImportRequest{Part: &pb.CreateImportRequest_Options{Options: opts}},
		chunk: func(chunk []byte) *pb.CreateImportRequest {
			return &pb.CreateImportRequest{Part: &pb.CreateImportRequest_Chunk{Chunk: chunk}}
		},
	}.send(ctx, r, path)
}

// followImport waits for an import job to end, and prints its outcome.
func (r *runner) followImport(ctx context.Context, conn *grpc.ClientConn, job *pb.Job, errorsPath string) error {
	job, jobErr := r.followJob(ctx, conn, job)
	if !jobEnded(job) {
		return jobErr
	}
	if err := apperr.First(r.printImport(ctx, conn, job, true), jobErr); err != nil {
		return err
	}
	if wroteRows(job) {
		refreshReport(ctx, conn, job.GetCampaignId())
		r.mentionFindings(ctx, conn, job)
	}
	return apperr.First(r.offerErrorWorkbook(ctx, conn, job, errorsPath), rejectionError(job.GetImport()))
}

// printImport prints the problems, changes and warnings of an import that has ended. withCounts adds its summary.
func (r *runner) printImport(ctx context.Context, conn *grpc.ClientConn, job *pb.Job, withCounts bool) error {
	details := job.GetImport()
	if details.GetSchoolCreated() {
		r.printNotice("%s school %s, which was unknown", ifElse(details.GetOptions().GetDryRun(), "would create", "created"), details.GetOptions().GetSchoolCode())
	}
	if err := r.explainImport(ctx, conn, job); err != nil {
		r.printNotice("cannot list the problems: %s", r.describeError(err))
	}
	if job.GetState() == pb.JobState_JOB_STATE_SUCCEEDED || details.GetRowsAccepted() > 0 {
		if withCounts {
			if err := r.printResult(importSummary(details)); err != nil {
				return err
			}
		}
		if err := r.printImportSchools(ctx, conn, job); err != nil {
			r.printNotice("cannot list the schools: %s", r.describeError(err))
		}
		if err := r.printNotableChanges(ctx, conn, job); err != nil {
			r.printNotice("cannot list the changes: %s", r.describeError(err))
		}
		r.printDryRunFindings(ctx, conn, job)
	}
	for _, warning := range details.GetFileWarnings() {
		if warning.GetSchoolCode() == "" { // printImportSchools has printed the others
			r.printNotice("warning: %s", warning.GetMessage())
		}
	}
	return nil
}

func wroteRows(job *pb.Job) bool {
	return !job.GetImport().GetOptions().GetDryRun() && job.GetImport().GetRowsAccepted() > 0
}

// refreshReport waits for a campaign's report to show a job's writes. The refresh fails for a teacher, who may not ask
// for one, and while ClickHouse is down. The job is complete in both cases and the report catches up later, so the error
// is ignored.
func refreshReport(ctx context.Context, conn *grpc.ClientConn, campaign int32) {
	ctx, cancel := context.WithTimeout(ctx, reportRefreshTimeout)
	defer cancel()
	_, _ = pb.NewReportServiceClient(conn).RefreshReport(ctx, &pb.RefreshReportRequest{CampaignId: campaign})
}

// offerErrorWorkbook saves an import's rejected rows, if it has any. Without a path, it says how to get them.
func (r *runner) offerErrorWorkbook(ctx context.Context, conn *grpc.ClientConn, job *pb.Job, path string) error {
	switch {
	case !job.GetImport().GetHasErrorWorkbook():
	case path == "":
		r.printNotice("`fitledger job errors %d -o errors.xlsx` saves the rejected rows, to fix and import again", job.GetId())
	default:
		if err := r.saveErrorWorkbook(ctx, conn, job, path); err != nil {
			return err
		}
		r.printNotice("the rejected rows are in %s, to fix and import again", path)
	}
	return nil
}

// rejectionError returns an error if an import rejected any part of its file.
func rejectionError(d *pb.ImportDetails) error {
	switch rejected := d.GetRowsRejected(); {
	case rejected > 0:
		return fmt.Errorf("%s %d of %d rows", ifElse(d.GetOptions().GetDryRun(), "would reject", "rejected"), rejected, rejected+d.GetRowsAccepted()+d.GetRowsKeptOut())
	case d.GetErrorCount() > 0:
		return errors.New("part of the file could not be read")
	}
	return nil
}

func (r *runner) jobErrors() *cobra.Command {
	var path string
	cmd := r.jobAction("errors", "Save an import's rejected rows, with their reasons, as a workbook",
		func(ctx context.Context, conn *grpc.ClientConn, job *pb.Job) error {
			if err := checkFileName(path, true); err != nil {
				return err
			}
			return r.saveErrorWorkbook(ctx, conn, job, path)
		})
	cmd.Flags().StringVarP(&path, "output", "o", "", "the .xlsx file to write")
	markRequired(cmd, "output")
	return cmd
}

func (r *runner) saveErrorWorkbook(ctx context.Context, conn *grpc.ClientConn, job *pb.Job, path string) error {
	stream, err := pb.NewImportServiceClient(conn).DownloadErrorWorkbook(ctx, &pb.DownloadErrorWorkbookRequest{JobId: job.GetId()})
	if err != nil {
		return err
	}
	return r.writeOutput(path, func(w io.Writer) error { return receiveFile(stream, w) })
}
