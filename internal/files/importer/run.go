package importer

import (
	"context"
	"io"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

var views = []store.Destination{store.CampaignView, store.StudentView}

// checkpoint is where an import resumes. The counts so far are in its details, which are saved with it.
type checkpoint struct {
	// Described is set once the sheets and the problems of the whole file are saved.
	Described bool `json:"described"`
	// Rows counts the rows whose outcome is saved.
	Rows int `json:"rows"`
	// Problems and Refusals are the lengths of those lists.
	Problems int64 `json:"problems"`
	Refusals int64 `json:"refusals"`
	// Written is set once nothing is left but to wait for the views.
	Written bool `json:"written"`
}

// importJob is one run of an import.
type importJob struct {
	*Importer
	run     *jobs.Run
	details *pb.ImportDetails
	opts    *pb.ImportOptions
	at      checkpoint

	school fitness.School
	std    *fitness.Standard
	file   *intake.File
	// entries are saved with the next checkpoint.
	entries []jobs.Entry
}

func (im *Importer) run(ctx context.Context, run *jobs.Run) error {
	j := &importJob{Importer: im, run: run, details: &pb.ImportDetails{}}
	if err := run.Load(j.details, &j.at); err != nil {
		return err
	}
	j.opts = j.details.GetOptions()
	if !j.at.Written {
		if err := j.importFile(ctx); err != nil {
			return err
		}
	}
	if j.opts.GetDryRun() {
		return nil
	}
	return jobs.Await(ctx, "the views", func(ctx context.Context) error { return im.ledger.AwaitDelivery(ctx, run.Job.Campaign, views...) })
}

func (j *importJob) importFile(ctx context.Context) error {
	if err := j.open(ctx); err != nil {
		return err
	}
	defer j.file.Close()
	if !j.at.Described {
		if err := j.describeFile(); err != nil {
			return err
		}
		j.at.Described = true
	}
	if j.file.Refused() {
		cause := j.file.Problems[slices.IndexFunc(j.file.Problems, func(p intake.Problem) bool { return !p.Warning })]
		return apperr.First(j.save(ctx, jobs.Update{}), apperr.Errorf(apperr.Invalid, cause.Code, "%s", cause.Message))
	}
	if err := j.ensureSchool(ctx); err != nil {
		return err
	}
	stage := "writing"
	if j.opts.GetDryRun() {
		stage = "checking"
	}
	if err := j.save(ctx, jobs.Update{Stage: stage, Total: int64(j.file.Total), School: j.school.ID}); err != nil {
		return err
	}
	if err := j.writeRows(ctx); err != nil {
		return err
	}
	if err := j.writeErrorWorkbook(ctx); err != nil {
		return err
	}
	j.at.Written = true
	return j.save(ctx, jobs.Update{Stage: "publishing", Total: int64(j.at.Rows)})
}

func (j *importJob) save(ctx context.Context, u jobs.Update) error {
	u.Done, u.Details, u.Checkpoint, u.Entries = int64(j.at.Rows), j.details, j.at, j.entries
	j.entries = nil
	return j.run.Save(ctx, u)
}

// open makes the first pass over the file.
func (j *importJob) open(ctx context.Context) (err error) {
	if _, j.std, err = j.ledger.Campaign(ctx, j.run.Job.Campaign); err != nil {
		return err
	}
	if j.school, err = j.catalog.SchoolByCode(ctx, j.opts.GetSchoolCode()); apperr.IsKind(err, apperr.NotFound) {
		j.school, err = fitness.School{Code: j.opts.GetSchoolCode()}.Normalized()
	}
	if err != nil {
		return err
	}
	if err := j.run.Save(ctx, jobs.Update{Stage: "reading", School: j.school.ID}); err != nil {
		return err
	}
	input, err := j.run.OpenInput(ctx)
	if err != nil {
		return err
	}
	defer input.Close()
	opts := readingOptions(j.opts)
	opts.School = []string{j.school.Code, j.school.Name}
	j.file, err = intake.Read(ctx, interruptible{ctx, input}, input.Size(), j.std, opts)
	return err
}

// interruptible lets a job be stopped in a part of a file that yields no rows.
type interruptible struct {
	ctx  context.Context //nolint:containedctx // io.ReaderAt takes none.
	file io.ReaderAt
}

func (r interruptible) ReadAt(p []byte, offset int64) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.file.ReadAt(p, offset)
}

// ensureSchool creates an unknown school, now that the file is known to have rows for it.
func (j *importJob) ensureSchool(ctx context.Context) (err error) {
	if j.school.ID != 0 {
		return nil
	}
	if !j.opts.GetDryRun() {
		if j.school, err = j.catalog.AddSchool(ctx, j.school); apperr.IsKind(err, apperr.Exists) {
			j.school, err = j.catalog.SchoolByCode(ctx, j.opts.GetSchoolCode())
			return err
		}
	}
	j.details.SchoolCreated = err == nil
	return err
}
