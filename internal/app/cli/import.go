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
	cmd := &cobra.Command{Use: "import FILE --campaign ID --school CODE", Short: "Import a school's file, and wait until its results are visible", Args: cobra.ExactArgs(1)}
	flags, fileFlags := cmd.Flags(), addReadFlags(cmd)
	flags.Int32Var(&opts.CampaignId, "campaign", 0, "the campaign's id")
	flags.StringVar(&opts.SchoolCode, "school", "", "the school's code; optional for a teacher; for an admin, an unknown code creates the school")
	flags.BoolVar(&opts.DryRun, "dry-run", false, "show what would change and how each column is read, without importing anything")
	flags.BoolVar(&opts.Overwrite, "overwrite", false, "also replace the results, placements, names, numbers and transfers that were set by hand")
	flags.BoolVar(&opts.KeepBest, "keep-best", false, "for retakes: a worse value or an absence leaves the better stored result in place")
	flags.StringSliceVar(&opts.Picks, "pick", nil, "give a row with a shared name to one of its candidates, as SHEET:ROW:STUDENT_ID; may be repeated")
	flags.BoolVar(&opts.IgnoreSavedMappings, "ignore-saved-mappings", false, "do not use what earlier imports with --map saved for the school")
	uploadIDFlag(cmd, &opts.RequestId)
	errorsPath := flags.String("errors", "", "write rejected rows, with their reasons, to this .xlsx file")
	detach := flags.Bool("detach", false, "print the job's id once the file is uploaded, and do not wait")
	markRequired(cmd, "campaign")
	cmd.MarkFlagsMutuallyExclusive("detach", "errors")
	return r.withConnection(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) error {
		readOptions, err := fileFlags.options()
		if err := apperr.First(err, checkFileName(*errorsPath, true)); err != nil {
			return err
		}
		opts.FileName = strings.ToValidUTF8(filepath.Base(args[0]), "?")
		opts.Encoding, opts.Columns, opts.Sheet = readOptions.Encoding, readOptions.Columns, readOptions.Sheet
		opts.Mapping = readOptions.Mapping
		opts.Grade, opts.Sex = int32(readOptions.Grade), pb.Sex(readOptions.Sex)
		opts.RunTime = pb.RunTimeForm(pb.RunTimeForm_value["RUN_TIME_FORM_"+strings.ToUpper(string(readOptions.RaceTimeFormat))])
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
	details := job.GetImport()
	dryRun := details.GetOptions().GetDryRun()
	if details.GetSchoolCreated() {
		r.printNotice("%s school %s, which was unknown", ifElse(dryRun, "would create", "created"), details.GetOptions().GetSchoolCode())
	}
	if err := r.explainImport(ctx, conn, job); err != nil {
		r.printNotice("cannot list the problems: %s", r.describeError(err))
	}
	if jobErr == nil || details.GetRowsAccepted() > 0 {
		if err := r.printResult(importSummary(details)); err != nil {
			return err
		}
		if err := r.printNotableChanges(ctx, conn, job); err != nil {
			r.printNotice("cannot list the changes: %s", r.describeError(err))
		}
	}
	for _, warning := range details.GetFileWarnings() {
		r.printNotice("warning: %s", warning.GetMessage())
	}
	if jobErr != nil {
		return jobErr
	}
	if !dryRun && details.GetRowsAccepted() > 0 {
		// The refresh fails for a teacher, who may not ask for one, and while ClickHouse is down. The import is
		// complete in both cases and the report catches up later, so the error is ignored.
		ctx, cancel := context.WithTimeout(ctx, reportRefreshTimeout)
		defer cancel()
		_, _ = pb.NewReportServiceClient(conn).RefreshReport(ctx, &pb.RefreshReportRequest{CampaignId: job.GetCampaignId()})
	}
	if details.GetHasErrorWorkbook() && errorsPath != "" {
		if err := r.saveErrorWorkbook(ctx, conn, job, errorsPath); err != nil {
			return err
		}
		r.printNotice("the rejected rows are in %s, to fix and import again", errorsPath)
	} else if details.GetHasErrorWorkbook() {
		r.printNotice("`fitledger job errors %d -o errors.xlsx` saves the rejected rows, to fix and import again", job.GetId())
	}
	switch rejected := details.GetRowsRejected(); {
	case rejected > 0:
		return fmt.Errorf("%s %d of %d rows", ifElse(dryRun, "would reject", "rejected"), rejected, rejected+details.GetRowsAccepted()+details.GetRowsKeptOut())
	case details.GetErrorCount() > 0:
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
