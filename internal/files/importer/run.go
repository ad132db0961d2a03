package importer

import (
	"context"
	"io"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// checkpoint says where an import resumes. It is a stored format. The counts so far are in the job's details, which are
// saved with it.
type checkpoint struct {
	// SheetsSaved is set once the list of sheets and the problems that concern no single row are saved. No row is
	// written before that.
	SheetsSaved bool `json:"described"`
	// Rows counts the rows whose outcome is saved.
	Rows int `json:"rows"`
	// Problems and Refusals are the lengths of the job's ProblemList and refusalList.
	Problems int64 `json:"problems"`
	Refusals int64 `json:"refusals"`
	// Written is set once every row is written, and the import only has to wait for the views.
	Written bool `json:"written"`
	// Changes and Classes are the lengths of the job's ChangeList and classList.
	Changes int64 `json:"changes,omitempty"`
	Classes int64 `json:"classes,omitempty"`
	// HasRoster is set if the file is read with the roster's help. Rosters is the length of the job's rosterList.
	HasRoster bool  `json:"has_roster,omitempty"`
	Rosters   int64 `json:"rosters,omitempty"`
	// GradesDropped counts the students who moved to a lower grade.
	GradesDropped int32 `json:"grades_dropped,omitempty"`
	// Plans is the length of the job's planList, and PlanApplied is the last school whose plan was applied.
	Plans       int64            `json:"plans,omitempty"`
	PlanApplied fitness.SchoolID `json:"plan_applied,omitempty"`
	// LeaversWithResults counts the students whose results left the campaign with them.
	LeaversWithResults int `json:"leavers_with_results,omitempty"`
	// In an import for all schools, School is the school whose rows are being written, and CountsBefore is an
	// ImportDetails with the counts before its first row. Classes, GradesDropped and LeaversWithResults are
	// then that school's.
	School       fitness.SchoolID `json:"school,omitempty"`
	CountsBefore []byte           `json:"counts_before,omitempty"`
}

// importJob is one run of an import.
type importJob struct {
	*Importer
	run        *jobs.Run
	details    *pb.ImportDetails
	opts       *pb.ImportOptions
	checkpoint checkpoint
	// isResumed is set if an earlier run may have written rows. A job that was claimed before may have only waited for a worker.
	isResumed bool

	// sender is the scope that limits give. ownClasses has an entry for each school where that is only some classes.
	limits     *jobs.Limits
	sender     scope.Scope
	ownClasses map[fitness.SchoolID]*ownClasses

	school  fitness.School
	std     *fitness.Standard
	file    *intake.File
	upload  *schoolUpload
	classes knownClasses
	rosters *schoolRosters
	// plans has the schools that need one. plannedRows has their decisions, by the row's position in the file.
	plans       map[fitness.SchoolID]*schoolPlan
	plannedRows map[int]plannedRow
	// isSpotCheck is set if the campaign is one.
	isSpotCheck bool
	// lacksRoster is set once the rosters have proved to place nobody.
	lacksRoster bool
	// namedSchools are the schools that the file of an import for all schools names.
	namedSchools []intake.School
	// changes are the current batch's lines for ChangeList.
	changes changeEncoder
	// entries are saved with the next checkpoint.
	entries []jobs.Entry
}

func (im *Importer) run(ctx context.Context, run *jobs.Run) error {
	j := &importJob{Importer: im, run: run, details: &pb.ImportDetails{}}
	if err := run.Load(j.details, &j.checkpoint); err != nil {
		return err
	}
	j.opts, j.isResumed = j.details.GetOptions(), j.checkpoint.SheetsSaved
	if !j.checkpoint.Written {
		if err := j.importFile(ctx); err != nil {
			return err
		}
	}
	if j.opts.GetDryRun() {
		return nil
	}
	run.ReleaseWorker()
	return jobs.AwaitViews(ctx, im.ledger, run.Job.Campaign)
}

func (j *importJob) importFile(ctx context.Context) error {
	if err := j.loadSender(ctx); err != nil {
		return err
	}
	// If the school submits after the writing has begun, the remaining rows are rejected, so that the job says which went in.
	if !j.isResumed {
		if err := j.ledger.CheckSchoolsOpen(ctx, j.run.Job.Campaign, j.run.Job.School); err != nil {
			return err
		}
	}
	if err := j.openFile(ctx); err != nil {
		return err
	}
	defer func() {
		if j.file != nil {
			j.file.Close()
		}
	}()
	if j.opts.GetAllSchools() {
		j.namedSchools = j.file.NamedSchools()
		j.school = j.namedSchool(j.checkpoint.School)
	}
	if err := j.saveParts(ctx); err != nil {
		return err
	}
	if err := j.loadOwnClasses(ctx); err != nil {
		return err
	}
	if err := j.loadRosters(ctx); err != nil {
		return err
	}
	if err := j.loadPlans(ctx); err != nil {
		return err
	}
	if !j.checkpoint.SheetsSaved {
		if err := apperr.First(j.recordSheets(), j.recordNamedSchools()); err != nil {
			return err
		}
		j.checkpoint.SheetsSaved = true
	}
	if j.file.Refused() {
		cause := j.file.Problems[slices.IndexFunc(j.file.Problems, func(p intake.Problem) bool { return !p.Warning })]
		return apperr.First(j.save(ctx, jobs.Update{}), apperr.Errorf(apperr.Invalid, cause.Code, "%s", cause.Message))
	}
	if err := j.ensureSchool(ctx); err != nil {
		return err
	}
	if err := j.loadClasses(ctx); err != nil {
		return err
	}
	if err := j.releaseWorkerIfSmall(ctx); err != nil {
		return err
	}
	stage := "writing"
	if j.opts.GetDryRun() {
		stage = "checking"
	}
	if err := j.save(ctx, jobs.Update{Stage: stage, Total: int64(j.file.Total), School: j.onlySchool()}); err != nil {
		return err
	}
	if err := j.startUpload(ctx); err != nil {
		return err
	}
	if err := j.writeRows(ctx); err != nil {
		return err
	}
	if err := j.recordFindings(ctx); err != nil {
		return err
	}
	if err := j.finishSchool(); err != nil {
		return err
	}
	if err := j.writeErrorWorkbook(ctx); err != nil {
		return err
	}
	if err := j.addFileWarnings(ctx); err != nil {
		return err
	}
	if err := j.saveMappings(ctx); err != nil {
		return err
	}
	j.checkpoint.Written = true
	return j.run.SaveSoon(ctx, j.withProgress(jobs.Update{Stage: "publishing", Total: int64(j.checkpoint.Rows)}))
}

// onlySchool returns the school that the whole job is for, whose teachers may see it, or 0.
func (j *importJob) onlySchool() fitness.SchoolID {
	if j.opts.GetAllSchools() {
		return j.run.Job.School
	}
	return j.school.ID
}

// save stores an update together with the job's progress.
func (j *importJob) save(ctx context.Context, u jobs.Update) error {
	return j.run.Save(ctx, j.withProgress(u))
}

// withProgress adds the checkpoint, the counts and the new list entries to an update, which the caller must save.
func (j *importJob) withProgress(u jobs.Update) jobs.Update {
	u.Done, u.Details, u.Checkpoint, u.Entries = int64(j.checkpoint.Rows), j.details, j.checkpoint, j.entries
	j.entries = nil
	return u
}

// An import within these limits needs little memory. The size of the school counts because matching may read its students.
const (
	smallFileRows       = 250
	smallFileBytes      = 1 << 20
	smallSchoolStudents = 3000
)

// releaseWorkerIfSmall lets the next file be read while a small one is written. Writing a small file is mostly waiting for
// commits, and the files that wait together share them.
func (j *importJob) releaseWorkerIfSmall(ctx context.Context) error {
	if j.file.Total+len(j.file.Problems) > smallFileRows || j.file.MemoryBytes() > smallFileBytes || j.opts.GetAllSchools() || j.opts.GetDryRun() {
		return nil
	}
	students, err := j.catalog.CountStudentsUpTo(ctx, j.school.ID, smallSchoolStudents+1)
	if err == nil && students <= smallSchoolStudents {
		j.run.ReleaseWorker()
	}
	return err
}

// openFile loads the standard and the school, and makes the first pass over the file.
func (j *importJob) openFile(ctx context.Context) (err error) {
	campaign, std, err := j.ledger.Campaign(ctx, j.run.Job.Campaign)
	if err != nil {
		return err
	}
	j.std, j.isSpotCheck = std, campaign.IsSpotCheck()
	opts := intakeOptions(j.opts)
	opts.CheckDisk = j.run.CheckDisk
	if opts.AllSchools = j.opts.GetAllSchools(); opts.AllSchools {
		opts.Schools, err = j.loadSchools(ctx)
	} else if id := j.run.Job.School; id != 0 { // the code may have passed to another school since the sender's scope was checked
		j.school, err = j.catalog.School(ctx, id)
	} else if j.school, err = j.catalog.SchoolByCode(ctx, j.opts.GetSchoolCode()); apperr.IsKind(err, apperr.NotFound) {
		j.school, err = fitness.School{Code: j.opts.GetSchoolCode()}.Normalized()
	}
	if err != nil {
		return err
	}
	if err := j.run.SaveSoon(ctx, jobs.Update{Stage: "reading", School: j.school.ID}); err != nil {
		return err
	}
	if err := j.offerRosters(ctx, &opts); err != nil {
		return err
	}
	if opts.SavedMapping, err = j.savedMapping(ctx); err != nil {
		return err
	}
	input, err := j.run.OpenInput(ctx)
	if err != nil {
		return err
	}
	defer input.Close()
	opts.School, opts.KeepDisputed = []string{j.school.Code, j.school.Name}, true
	j.file, err = intake.Read(ctx, cancellableReader{ctx, input}, input.Size(), j.std, opts)
	return err
}

// cancellableReader lets a job be stopped while it reads a part of the file that yields no rows.
type cancellableReader struct {
	ctx  context.Context //nolint:containedctx // io.ReaderAt takes none.
	file io.ReaderAt
}

func (r cancellableReader) ReadAt(p []byte, offset int64) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.file.ReadAt(p, offset)
}

// ensureSchool creates the school if it does not exist. It runs after the file is accepted, so a refused file creates
// no school.
func (j *importJob) ensureSchool(ctx context.Context) (err error) {
	if j.school.ID != 0 || j.opts.GetAllSchools() {
		return nil
	}
	warning, err := j.newSchoolWarning(ctx)
	if err != nil {
		return err
	}
	j.details.SchoolCreated, j.details.FileWarnings = true, []*pb.ImportWarning{warning}
	if j.opts.GetDryRun() {
		return nil
	}
	// The details are saved first, because a resumed job finds the school and cannot tell that it created it.
	if err := j.save(ctx, jobs.Update{}); err != nil {
		return err
	}
	if j.school, err = j.catalog.AddSchool(ctx, j.school); apperr.IsKind(err, apperr.Exists) {
		j.details.SchoolCreated, j.details.FileWarnings = false, nil
		j.school, err = j.catalog.SchoolByCode(ctx, j.opts.GetSchoolCode())
	}
	return err
}
