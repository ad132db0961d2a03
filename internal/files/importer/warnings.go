package importer

import (
	"context"
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/students"
)

// A file needs at least this many changes to get a warning. Fewer are an ordinary correction, whatever share of the
// file they are.
const (
	minValuesReplaced = 10
	minStudentsMoved  = 3
)

// newWarning returns a warning whose message is template, with each {name} replaced. params alternates names and values.
func newWarning(code, template string, params ...any) *pb.ImportWarning {
	w := &pb.ImportWarning{Code: code, Params: map[string]string{}}
	var replacements []string
	for i := 0; i+1 < len(params); i += 2 {
		name, value := fmt.Sprint(params[i]), fmt.Sprint(params[i+1])
		w.Params[name], replacements = value, append(replacements, "{"+name+"}", value)
	}
	w.Message = strings.NewReplacer(replacements...).Replace(template)
	return w
}

// addFileWarnings looks at the final counts for signs of a wrong file. The details are kept for ever, so a warning must
// not name a student.
func (j *importJob) addFileWarnings(ctx context.Context) error {
	d := j.details
	changed, others := d.GetResultsChanged()+d.GetResultsRetaken(), d.GetGradesChanged()+d.GetClassesChanged()+d.GetSexesChanged()+d.GetStudentsRenamed()+d.GetNumbersChanged()
	if changed+others > 0 {
		earlier, found, err := j.earlierImport(ctx)
		if err != nil {
			return err
		}
		if found {
			d.FileWarnings = append(d.FileWarnings, newWarning("FILE_IMPORTED_BEFORE",
				"this file went in before, as job {job_id} at {time}; importing it again undoes later changes to {results} results, and to {others} placements, names or numbers",
				"job_id", earlier.ID, "time", earlier.Created.UTC().Format(time.RFC3339), "results", changed, "others", others))
		}
	}
	if !j.opts.GetAllSchools() {
		d.FileWarnings = append(d.FileWarnings, j.countWarnings(d)...)
	}
	return nil
}

// countWarnings returns the warnings that follow from the counts of the current school's rows.
func (j *importJob) countWarnings(d *pb.ImportDetails) (warnings []*pb.ImportWarning) {
	warn := func(code, template string, params ...any) {
		warnings = append(warnings, newWarning(code, template, params...))
	}
	changed := d.GetResultsChanged()
	// A file of retakes is meant to replace most of its values.
	if stored := changed + d.GetResultsUnchanged(); !j.opts.GetKeepBest() && !j.opts.GetRetake() && changed >= minValuesReplaced && 2*changed > stored {
		warn("MOST_VALUES_REPLACED", "the file replaces {changed} of {stored} stored values; check that it is the right file, and the right campaign",
			"changed", changed, "stored", stored)
	}
	if j.opts.GetRetake() && d.GetResultsCreated() > 0 {
		warn("RETAKES_WITHOUT_FIRST", "results that go in as first tests, because no earlier result is stored: {count}", "count", d.GetResultsCreated())
	}
	if dropped, known := j.checkpoint.GradesDropped, d.GetRowsAccepted()-d.GetStudentsEnrolled(); dropped >= minStudentsMoved && 2*dropped > known {
		warn("GRADES_DROPPED", "{dropped} of {students} students move to a lower grade; check that this is not an earlier year's file",
			"dropped", dropped, "students", known)
	}
	if count := d.GetStudentsTransferred() + d.GetStudentsOfOtherSchools(); count >= minStudentsMoved && 2*count > d.GetRowsAccepted() {
		warn("MOSTLY_OTHER_SCHOOLS", "{count} of {rows} rows are other schools' students; check that this is this school's file",
			"count", count, "rows", d.GetRowsAccepted())
	}
	if d.GetClassesCreated() > 0 && len(j.classes.namesBefore) > 0 {
		warn("NEW_CLASSES", "classes that the school does not have in this campaign yet: {count}", "count", d.GetClassesCreated())
	}
	if d.GetLikelyDuplicates() > 0 {
		warn("LIKELY_DUPLICATES", "new students who are likely duplicates of students that the school already has: {count}", "count", d.GetLikelyDuplicates())
	}
	return append(warnings, j.planWarnings()...)
}

// earlierImport returns the latest job that wrote rows of the same file for this school and campaign, and was not
// reverted.
func (j *importJob) earlierImport(ctx context.Context) (_ jobs.Job, found bool, _ error) {
	const pageSize = 20
	for before := j.run.Job; ; {
		page, err := j.catalog.EarlierJobsWithInput(ctx, before, pageSize)
		for _, before = range page {
			var d pb.ImportDetails
			if err := proto.Unmarshal(before.Details, &d); err != nil {
				return jobs.Job{}, false, err
			}
			if !d.GetOptions().GetDryRun() && d.GetRowsAccepted() > 0 && d.GetRevertedByJobId() == 0 && d.GetOptions().GetSheet() == j.opts.GetSheet() {
				return before, true, nil
			}
		}
		if err != nil || len(page) < pageSize {
			return jobs.Job{}, false, err
		}
	}
}

// newSchoolWarning announces the job's unknown school, with the known school that its code most likely means. Only an
// administrator can name an unknown school, so the warning may name any school.
func (j *importJob) newSchoolWarning(ctx context.Context) (*pb.ImportWarning, error) {
	const pageSize = 2000
	code := j.school.Code
	var similar fitness.School
	var isSure bool
	for after := fitness.SchoolID(0); !isSure; {
		page, err := j.catalog.Schools(ctx, fitness.School{}, after, pageSize)
		if err != nil {
			return nil, err
		}
		for _, school := range page {
			after = school.ID
			isSure = students.LookAlike(code, school.Code) || code == fitness.NormalizeCode(school.Name)
			if isSure || (similar.ID == 0 && students.SimilarCode(code, school.Code)) {
				similar = school
			}
			if isSure {
				break
			}
		}
		if len(page) < pageSize {
			break
		}
	}
	if similar.ID == 0 {
		return newWarning("NEW_SCHOOL", "{code} is a new school", "code", code), nil
	}
	return newWarning("NEW_SCHOOL", "{code} is a new school; did you mean "+schoolLabel(similar)+"?",
		"code", code, "similar_code", similar.Code, "similar_name", similar.Name), nil
}
