package cli

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/lists"
)

// fileImport is one of several files that a command imports.
type fileImport struct {
	path, errorsPath string
	sent             bool
	// job is nil if the upload failed.
	job *pb.Job
	// err is set unless the whole file went in.
	err error
}

// importFiles imports each file as its own job, in order, and prints one summary. It sends a file only once the one
// before has ended, so no number of files fills the server's queue.
func (r *runner) importFiles(ctx context.Context, conn *grpc.ClientConn, opts *pb.ImportOptions, paths []string, errorsPath string, detach bool) error {
	files := planFileImports(paths, errorsPath)
	for _, f := range files {
		fileOpts := proto.CloneOf(opts)
		fileOpts.RequestId = fileRequestID(opts.GetRequestId(), f.path)
		if f.err = r.importFile(ctx, conn, fileOpts, f, detach); f.err != nil {
			r.printNotice("%s: %s", f.path, r.describeError(f.err))
		}
		if ctx.Err() != nil || (f.job == nil && refusesEveryFile(f.err)) {
			break
		}
	}
	if !detach {
		if i := slices.IndexFunc(files, func(f *fileImport) bool { return wroteRows(f.job) }); i >= 0 {
			refreshReport(ctx, conn, opts.GetCampaignId())
			r.mentionFindings(ctx, conn, files[i].job)
		}
		if err := r.printFilesSummary(files, opts.GetDryRun()); err != nil {
			return err
		}
	}
	return filesError(files)
}

// planFileImports drops a repeated path, and gives each file an error workbook that replaces no other file of the
// command. Names that differ only in case count as equal, as they do on some file systems.
func planFileImports(paths []string, errorsPath string) (files []*fileImport) {
	absolute := func(path string) string {
		if abs, err := filepath.Abs(path); err == nil {
			return abs
		}
		return path
	}
	listed, taken := map[string]bool{}, map[string]bool{}
	for _, path := range paths {
		if abs := absolute(path); !listed[abs] {
			listed[abs], taken[strings.ToLower(abs)], files = true, true, append(files, &fileImport{path: path})
		}
	}
	if errorsPath == "" {
		return files
	}
	withoutExtension := func(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }
	for _, f := range files {
		stem := withoutExtension(errorsPath) + "-" + withoutExtension(filepath.Base(f.path))
		f.errorsPath = stem + ".xlsx"
		for n := 2; taken[strings.ToLower(absolute(f.errorsPath))]; n++ {
			f.errorsPath = fmt.Sprintf("%s-%d.xlsx", stem, n)
		}
		taken[strings.ToLower(absolute(f.errorsPath))] = true
	}
	return files
}

// fileRequestID derives a file's request id from the command's. It ignores the file's position, so the command can be
// run again with more files.
func fileRequestID(commandID, path string) string {
	if commandID == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(commandID + "\x00" + filepath.Clean(path)))
	return hex.EncodeToString(sum[:])
}

// refusesEveryFile reports whether an upload's error is about the server, the caller, the school or the campaign.
func refusesEveryFile(err error) bool {
	return slices.Contains([]codes.Code{codes.Unavailable, codes.Unauthenticated, codes.PermissionDenied, codes.NotFound, codes.FailedPrecondition}, status.Code(err))
}

// importFile imports one of several files. Each line that it prints about the file begins with the file's path.
func (r *runner) importFile(ctx context.Context, conn *grpc.ClientConn, opts *pb.ImportOptions, f *fileImport, detach bool) (err error) {
	f.sent = true
	job, err := r.uploadImport(ctx, conn, opts, f.path)
	if err != nil {
		return err
	}
	if f.job = job; detach {
		return r.printResult(job.GetId())
	}
	if f.job, err = r.followJob(ctx, conn, job); !jobEnded(f.job) {
		return err
	}
	labelled := *r
	labelled.Stdout, labelled.Stderr = &linePrefixer{out: r.Stdout, prefix: f.path + ": "}, &linePrefixer{out: r.Stderr, prefix: f.path + ": "}
	if err := apperr.First(labelled.printImport(ctx, conn, f.job, false), err); err != nil {
		return err
	}
	return apperr.First(labelled.offerErrorWorkbook(ctx, conn, f.job, f.errorsPath), rejectionError(f.job.GetImport()))
}

func (f *fileImport) outcome() string {
	switch {
	case !f.sent:
		return "not sent"
	case f.job == nil:
		return "failed"
	case f.job.GetState() != pb.JobState_JOB_STATE_SUCCEEDED:
		return jobState(f.job)
	case rejectionError(f.job.GetImport()) == nil:
		return "complete"
	case f.job.GetImport().GetRowsAccepted() == 0:
		return "rejected"
	}
	return "partial"
}

// printFilesSummary prints a line for each file, the totals, and how to take the files back.
func (r *runner) printFilesSummary(files []*fileImport, dryRun bool) error {
	table := r.table(append([]any{"FILE", "JOB", "OUTCOME"}, countHeadings...)...)
	total := &pb.ImportDetails{Options: &pb.ImportOptions{DryRun: dryRun}}
	var written []int64
	for _, f := range files {
		details := f.job.GetImport()
		table.row(append([]any{f.path, orDash(f.job.GetId()), f.outcome()}, countCells(details)...)...)
		if details != nil {
			importer.AddCounts(total, details)
			total.FileWarnings = append(total.FileWarnings, details.GetFileWarnings()...)
		}
		if wroteRows(f.job) {
			written = append(written, f.job.GetId())
		}
	}
	if err := apperr.First(table.flush(nil), r.printResult(importSummary(total))); err != nil {
		return err
	}
	if dryRun {
		r.printNotice("each file was checked against what is stored, and not against the files before it: " +
			"a student, class or result that is in two files may be counted twice, and a number that two files give to different students is not noticed")
	}
	if written != nil {
		ids := lists.Map(written, func(id int64) string { return strconv.FormatInt(id, 10) })
		r.printNotice("`fitledger job revert %s` takes these files back", strings.Join(ids, " "))
	}
	return nil
}

func filesError(files []*fileImport) error {
	failed, unsent := 0, 0
	for _, f := range files {
		if !f.sent {
			unsent++
		} else if f.err != nil {
			failed++
		}
	}
	switch {
	case unsent > 0:
		return fmt.Errorf("stopped, and did not send the last %d of %d files", unsent, len(files))
	case failed > 0:
		return fmt.Errorf("%d of %d files had errors", failed, len(files))
	}
	return nil
}

// linePrefixer writes a prefix before each line.
type linePrefixer struct {
	out     io.Writer
	prefix  string
	midLine bool
}

func (w *linePrefixer) Write(p []byte) (int, error) {
	var text []byte
	for line := range bytes.Lines(p) {
		if !w.midLine {
			text = append(text, w.prefix...)
		}
		text, w.midLine = append(text, line...), line[len(line)-1] != '\n'
	}
	if _, err := w.out.Write(text); err != nil {
		return 0, err
	}
	return len(p), nil
}
