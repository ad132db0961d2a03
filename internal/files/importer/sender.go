package importer

import (
	"cmp"
	"context"
	"slices"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/jobs"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// target says whose import an upload becomes.
type target struct {
	// school is zero in an import for several schools. It has only a code if the import will create it.
	school fitness.School
	region string
	limits *jobs.Limits
}

// queueKey makes a school's imports run in order, because a later file corrects an earlier one. An import for several
// schools is ordered with those of its region's schools. Without a region, its key is the parent of every school's.
func (t target) queueKey() string {
	if t.region != "" {
		return "import:region " + t.region // a school's code has no lower case
	}
	return "import:" + t.school.Code
}

func (im *Importer) targetOf(ctx context.Context, caller scope.Scope, opts *pb.ImportOptions) (t target, err error) {
	grants := caller.GrantsWith(scope.WriteRecords)
	if err := caller.Require(scope.WriteRecords); err != nil {
		return t, err
	}
	onlySchool := grants[0].School
	if slices.ContainsFunc(grants, func(g scope.Grant) bool { return g.School != onlySchool }) {
		onlySchool = 0
	}
	switch code := opts.GetSchoolCode(); {
	case opts.GetAllSchools() && code != "":
		return t, apperr.InvalidField("school_code", "cannot be given with all_schools")
	case code == "" && onlySchool != 0:
		t.school, err = im.catalog.School(ctx, onlySchool)
	case !opts.GetAllSchools():
		t.school, err = im.schoolWithCode(ctx, caller, code)
	case caller.CheckAll(scope.WriteRecords) != nil:
		tree, err := im.catalog.RegionTree(ctx)
		return target{region: commonRegion(tree, grants), limits: &jobs.Limits{Grants: grants}}, err
	}
	if err != nil || t.school.ID == 0 {
		return t, err
	}
	reach, err := caller.Reach(scope.WriteRecords, t.school.ID)
	if len(reach.Classes[t.school.ID]) > 0 || opts.GetAllSchools() {
		t.limits = &jobs.Limits{Grants: grants, Parts: reach.Parts()}
	}
	return t, err
}

// schoolWithCode returns a school with id 0 if no school has the code, provided that the caller may have it created.
func (im *Importer) schoolWithCode(ctx context.Context, caller scope.Scope, code string) (fitness.School, error) {
	school, err := im.catalog.SchoolByCode(ctx, code)
	if !apperr.IsKind(err, apperr.NotFound) {
		return school, err
	}
	if school, err = (fitness.School{Code: code}).Normalized(); code == "" {
		return school, err
	}
	return school, apperr.First(caller.CheckAll(scope.WriteRecords), err)
}

// commonRegion returns the smallest region that contains all the grants, or "" if none does.
func commonRegion(tree *fitness.RegionTree, grants []scope.Grant) string {
	regionOf := func(g scope.Grant) string { return cmp.Or(g.Region, tree.RegionOf(g.School)) }
	region := regionOf(grants[0])
	for range fitness.MaxRegionDepth {
		if !slices.ContainsFunc(grants, func(g scope.Grant) bool { return !tree.Contains(region, regionOf(g)) }) {
			return region
		}
		region = tree.Parents[region]
	}
	return ""
}

func (j *importJob) loadSender(ctx context.Context) (err error) {
	if j.limits, err = jobs.LimitsOf(j.run.Job); err == nil {
		j.sender, err = j.run.CreatorScope(ctx)
	}
	return err
}

// saveParts records which of the sender's schools and classes an import for all schools names. The job's lists are then
// closed to anyone who loses one of those.
func (j *importJob) saveParts(ctx context.Context) error {
	if j.limits == nil || len(j.limits.Parts) > 0 {
		return nil
	}
	for _, school := range j.rosterSchools() {
		reach, err := j.sender.Reach(scope.WriteRecords, school)
		if err != nil {
			return err
		}
		j.limits.Parts = append(j.limits.Parts, reach.Parts()...)
	}
	return j.run.Save(ctx, jobs.Update{Limits: j.limits})
}
