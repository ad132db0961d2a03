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

// reportPatience bounds the wait for the report after an import.
const reportPatience = 30 * time.Second

func (in *invocation) importCommand() *cobra.Command {
	opts := &pb.ImportOptions{}
	cmd := &cobra.Command{Use: "import FILE --campaign ID --school CODE", Short: "Import a school's file, and wait until its results are visible", Args: cobra.ExactArgs(1)}
	flags, reading := cmd.Flags(), addReadFlags(cmd)
	flags.Int32Var(&opts.CampaignId, "campaign", 0, "the campaign's id")
	flags.StringVar(&opts.SchoolCode, "school", "", "the school's code; a teacher may leave it out, and an admin's import creates an unknown school")
	flags.BoolVar(&opts.DryRun, "dry-run", false, "say what would happen and how each column is read, and write nothing")
	flags.BoolVar(&opts.Overwrite, "overwrite", false, "replace what was corrected or deleted by hand")
	errorsPath := flags.String("errors", "", "write rejected rows, with their reasons, to this .xlsx file")
	detach := flags.Bool("detach", false, "print the job's id once the file is uploaded, and do not wait")
	required(cmd, "campaign")
	cmd.MarkFlagsMutuallyExclusive("detach", "errors")
	return in.remote(cmd, func(ctx context.Context, conn *grpc.ClientConn, args []string) error {
		read, err := reading.options()
		if err := apperr.First(err, checkFileName(*errorsPath, true)); err != nil {
			return err
		}
		opts.FileName = strings.ToValidUTF8(filepath.Base(args[0]), "?")
		opts.Encoding, opts.Columns, opts.Sheet = read.Encoding, read.Columns, read.Sheet
		opts.Grade, opts.Sex = int32(read.Grade), pb.Sex(read.Sex)
		opts.RunTime = pb.RunTimeForm(pb.RunTimeForm_value["RUN_TIME_FORM_"+strings.ToUpper(string(read.RunTime))])
		job, err := in.uploadImport(ctx, conn, opts, args[0])
		switch {
		case err != nil:
			return err
		case *detach:
			return in.print(job.GetId())
		}
		return in.followImport(ctx, conn, job, *errorsPath)
	})
}

func (in *invocation) uploadImport(ctx context.Context, conn *grpc.ClientConn, opts *pb.ImportOptions, path string) (*pb.Job, error) {
	return fileUpload[pb.CreateImportRequest]{
		maxBytes: sheet.DefaultLimits.FileBytes,
		open:     pb.NewImportServiceClient(conn).CreateImport,
		first:    &pb.CreateImportRequest{Part: &pb.CreateImportRequest_Options{Options: opts}},
		chunk: func(chunk []byte) *pb.CreateImportRequest {
			return &pb.CreateImportRequest{Part: &pb.CreateImportRequest_Chunk{Chunk: chunk}}
		},
	}.send(ctx, in, path)
}

// followImport waits for an import and says what came of it.
func (in *invocation) followImport(ctx context.Context, conn *grpc.ClientConn, job *pb.Job, errorsPath string) error {
	job, failure := in.followJob(ctx, conn, job)
	if !jobEnded(job) {
		return failure
	}
	details := job.GetImport()
	dryRun := details.GetOptions().GetDryRun()
	if details.GetSchoolCreated() {
		in.say("%s school %s, which was unknown", pick(dryRun, "would create", "created"), details.GetOptions().GetSchoolCode())
	}
	if err := in.explainImport(ctx, conn, job); err != nil {
		in.say("cannot list the problems: %s", in.describe(err))
	}
	if failure == nil || details.GetRowsAccepted() > 0 {
		if err := in.print(importSummary(details)); err != nil {
			return err
		}
	}
	if failure != nil {
		return failure
	}
	if !dryRun && details.GetRowsAccepted() > 0 {
		// Teachers may not ask for this and ClickHouse may be down. Either way the import is whole, and the report follows.
		ctx, cancel := context.WithTimeout(ctx, reportPatience)
		defer cancel()
		_, _ = pb.NewReportServiceClient(conn).RefreshReport(ctx, &pb.RefreshReportRequest{CampaignId: job.GetCampaignId()})
	}
	if details.GetHasErrorWorkbook() && errorsPath != "" {
		if err := in.saveErrorWorkbook(ctx, conn, job, errorsPath); err != nil {
			return err
		}
		in.say("the rejected rows are in %s, to fix and import again", errorsPath)
	} else if details.GetHasErrorWorkbook() {
		in.say("`fitledger job errors %d -o errors.xlsx` saves the rejected rows, to fix and import again", job.GetId())
	}
	switch rejected := details.GetRowsRejected(); {
	case rejected > 0:
		return fmt.Errorf("%s %d of %d rows", pick(dryRun, "would reject", "rejected"), rejected, rejected+details.GetRowsAccepted())
	case details.GetErrorCount() > 0:
		return errors.New("part of the file could not be read")
	}
	return nil
}

func (in *invocation) jobErrors() *cobra.Command {
	var path string
	cmd := in.jobAction("errors", "Save an import's rejected rows, with their reasons, as a workbook",
		func(ctx context.Context, conn *grpc.ClientConn, job *pb.Job) error {
			if err := checkFileName(path, true); err != nil {
				return err
			}
			return in.saveErrorWorkbook(ctx, conn, job, path)
		})
	cmd.Flags().StringVarP(&path, "output", "o", "", "the .xlsx file to write")
	required(cmd, "output")
	return cmd
}

func (in *invocation) saveErrorWorkbook(ctx context.Context, conn *grpc.ClientConn, job *pb.Job, path string) error {
	stream, err := pb.NewImportServiceClient(conn).DownloadErrorWorkbook(ctx, &pb.DownloadErrorWorkbookRequest{JobId: job.GetId()})
	if err != nil {
		return err
	}
	return in.output(path, func(w io.Writer) error { return receiveFile(stream, w) })
}
