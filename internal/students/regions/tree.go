package regions

import (
	"context"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

// List returns the regions in the caller's scope, in order of name.
func (s *Service) List(ctx context.Context, caller scope.Scope) ([]fitness.Region, error) {
	if err := caller.Require(scope.ReadSchools); err != nil {
		return nil, err
	}
	d, err := s.catalog.RegionDirectory(ctx)
	if err != nil {
		return nil, err
	}
	var visible []fitness.Region
	for _, region := range d.Regions() {
		if caller.Check(scope.ReadSchools, scope.Owner{Region: region.Name}) != nil {
			continue
		}
		if caller.Check(scope.ReadSchools, scope.Owner{Region: region.Parent}) != nil {
			region.Parent = ""
		}
		if caller.Check(scope.ManageSchools, scope.Owner{Region: region.Name}) != nil {
			region.Grants = fitness.RegionGrants{}
		}
		visible = append(visible, region)
	}
	return visible, nil
}

// Create adds a region within parent, or at the top if parent is empty. If the region is already there, it returns it.
func (s *Service) Create(ctx context.Context, caller scope.Scope, name, parent string) (region fitness.Region, err error) {
	if err := apperr.First(caller.Require(scope.ManageSchools), requireName("name", name), checkName("parent", parent)); err != nil {
		return region, err
	}
	err = s.catalog.PlaceRegion(ctx, func(d *fitness.RegionDirectory, open []store.Job) (fitness.Region, error) {
		parent, err := findParent(caller, d, parent)
		if err != nil {
			return region, err
		}
		name, exists := d.Find(name)
		region = d.Region(name)
		switch {
		case exists && region.Parent == parent:
			return region, nil
		case exists:
			return region, regionError(apperr.Exists, "REGION_EXISTS", "there is already a region %q", name)
		}
		region.Parent = parent
		return region, apperr.First(checkNameUnclaimed(caller, region), checkNoRenaming(open))
	})
	return region, err
}

// Move asks to give a region another parent.
type Move struct {
	Region string
	// Parent is empty for the top.
	Parent string
	DryRun bool
	Reason string
}

// MovePlan says what a move changes.
type MovePlan struct {
	// Region has its new parent.
	Region        fitness.Region
	AccessChanges []fitness.AccessChange
}

// Move moves a region, with everything within it.
func (s *Service) Move(ctx context.Context, caller scope.Scope, m Move) (plan MovePlan, err error) {
	err = apperr.First(caller.Require(scope.ManageSchools), requireName("region", m.Region), checkName("parent", m.Parent), checkReason(m.Reason))
	if err != nil {
		return plan, err
	}
	if m.DryRun {
		d, err := s.catalog.RegionDirectory(ctx)
		if err != nil {
			return plan, err
		}
		return planMove(caller, d, m)
	}
	err = s.catalog.PlaceRegion(fitness.WithReason(ctx, m.Reason), func(d *fitness.RegionDirectory, open []store.Job) (_ fitness.Region, err error) {
		plan, err = planMove(caller, d, m)
		return plan.Region, apperr.First(err, checkNoRenaming(open))
	})
	return plan, err
}

func planMove(caller scope.Scope, d *fitness.RegionDirectory, m Move) (MovePlan, error) {
	region, err := findManaged(caller, d, m.Region)
	if err != nil {
		return MovePlan{}, err
	}
	parent, err := findParent(caller, d, m.Parent)
	if err := apperr.First(err, checkManages(caller, d, region.Parent, parent)); err != nil {
		return MovePlan{}, err
	}
	after, err := d.Tree.Moved(region.Name, parent)
	if err != nil {
		return MovePlan{}, err
	}
	region.Parent = parent
	return MovePlan{region, d.AccessChanges(after, region.Name, region.Name)}, nil
}

// Delete deletes a region that nothing refers to, and returns it.
func (s *Service) Delete(ctx context.Context, caller scope.Scope, name, reason string) (region fitness.Region, err error) {
	if err := apperr.First(caller.Require(scope.ManageSchools), requireName("region", name), checkReason(reason)); err != nil {
		return region, err
	}
	err = s.catalog.DeleteRegion(fitness.WithReason(ctx, reason), func(d *fitness.RegionDirectory, open []store.Job) (_ fitness.Region, err error) {
		region, err = findManaged(caller, d, name)
		return region, apperr.First(err, checkNoRenaming(open))
	})
	return region, err
}

// checkManages returns an error unless one grant lets the caller change what is within each of the regions. The empty
// name is the top of the tree. It uses the directory's tree, which may be newer than the caller's.
func checkManages(caller scope.Scope, d *fitness.RegionDirectory, regions ...string) error {
	owners := make([]scope.Owner, len(regions))
	for i, region := range regions {
		owners[i].Region = region
	}
	return caller.WithRegions(d.Tree).CheckTogether(scope.ManageSchools, owners...)
}

// findManaged returns a region that the caller may change, because they manage its parent.
func findManaged(caller scope.Scope, d *fitness.RegionDirectory, name string) (fitness.Region, error) {
	name, exists := d.Find(name)
	err := apperr.First(checkManages(caller, d, name), checkManages(caller, d, d.Tree.Parents[name]))
	if err == nil && !exists {
		err = regionNotFound(name)
	}
	return d.Region(name), err
}

// findParent returns the spelling of a region that the caller may put things in.
func findParent(caller scope.Scope, d *fitness.RegionDirectory, name string) (string, error) {
	name, exists := d.Find(name)
	err := checkManages(caller, d, name)
	if err == nil && !exists && name != "" {
		err = regionNotFound(name)
	}
	return name, err
}

// checkNameUnclaimed refuses a new name that grants already have, because their holders would see the region. An
// administrator may use such a name, and the answer tells them of the grants.
func checkNameUnclaimed(caller scope.Scope, unused fitness.Region) error {
	if unused.Grants.Any() && caller.Require(scope.Administer) != nil {
		return regionError(apperr.Precondition, "REGION_NAME_RESERVED",
			"someone already has access to a region named %q; choose another name, or ask an administrator", unused.Name)
	}
	return nil
}

// checkNoRenaming keeps the tree as it is until a renaming ends. Until then, scorecards still have the old name, and
// whoever took that name would see their figures.
func checkNoRenaming(open []store.Job) error {
	if slices.ContainsFunc(open, func(job store.Job) bool { return job.Kind == renameKind }) {
		return apperr.Errorf(apperr.Precondition, "REGION_RENAME_RUNNING", "a region is being renamed; try again when that has finished")
	}
	return nil
}

func requireName(field, name string) error {
	return fitness.RequireText(field, strings.TrimSpace(name), fitness.MaxNameLength)
}

func checkName(field, name string) error {
	return fitness.CheckText(field, strings.TrimSpace(name), fitness.MaxNameLength)
}

func checkReason(reason string) error {
	return fitness.CheckText("reason", reason, fitness.MaxNoteLength)
}

func regionNotFound(name string) error {
	return regionError(apperr.NotFound, "REGION_NOT_FOUND", "there is no region %q", name)
}
