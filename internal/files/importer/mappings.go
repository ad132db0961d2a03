package importer

import (
	"context"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

// mappingCatalog keeps the schools' saved column mappings.
type mappingCatalog interface {
	ColumnMappings(ctx context.Context, school fitness.SchoolID) ([]fitness.ColumnMapping, error)
	SaveColumnMapping(ctx context.Context, mapping fitness.ColumnMapping) error
	DeleteColumnMapping(ctx context.Context, school fitness.SchoolID, headerKey string) (fitness.ColumnMapping, error)
}

// Meanings lists the meanings that the columns of an import's file can be given.
func (im *Importer) Meanings(ctx context.Context, caller scope.Scope, id int64) ([]intake.Meaning, error) {
	job, err := im.getImport(ctx, caller, id)
	if err != nil {
		return nil, err
	}
	_, std, err := im.ledger.Campaign(ctx, job.Campaign)
	if apperr.IsKind(err, apperr.NotFound) || apperr.IsKind(err, apperr.Precondition) {
		return nil, nil // The sheets can be listed after the campaign is deleted, but nothing can be imported into it.
	} else if err != nil {
		return nil, err
	}
	return intake.Meanings(std), nil
}

// Mappings returns a school's saved mappings.
func (im *Importer) Mappings(ctx context.Context, caller scope.Scope, school fitness.SchoolID) ([]fitness.ColumnMapping, error) {
	// They apply to the uploads of a teacher who has only some classes too.
	if _, err := caller.Reach(scope.ListRecords, school); err != nil {
		return nil, err
	}
	if _, err := im.catalog.School(ctx, school); err != nil {
		return nil, err
	}
	return im.catalog.ColumnMappings(ctx, school)
}

// ForgetMapping deletes one of a school's saved mappings, and returns it.
func (im *Importer) ForgetMapping(ctx context.Context, caller scope.Scope, school fitness.SchoolID, headerKey string) (fitness.ColumnMapping, error) {
	err := apperr.First(im.checkWholeSchool(ctx, caller, school), fitness.RequireText("header_key", headerKey, fitness.MaxCodeLength))
	if err != nil {
		return fitness.ColumnMapping{}, err
	}
	return im.catalog.DeleteColumnMapping(ctx, school, headerKey)
}

func (im *Importer) checkWholeSchool(ctx context.Context, caller scope.Scope, school fitness.SchoolID) error {
	if err := caller.Check(scope.WriteRecords, scope.Owner{School: school}); err != nil {
		return err
	}
	_, err := im.catalog.School(ctx, school)
	return err
}

// checkMapping validates an upload's mapping against its campaign's standard.
func (im *Importer) checkMapping(ctx context.Context, campaign fitness.CampaignID, entries []string) error {
	if len(entries) == 0 {
		return nil
	}
	_, std, err := im.ledger.Campaign(ctx, campaign)
	if err != nil {
		return err
	}
	return intake.CheckMapping(std, entries)
}

// savedMapping returns the entries of the school's saved mappings that the file may be read with. A resumed import gets
// the entries that its first run applied, because the school's mappings may have changed since.
func (j *importJob) savedMapping(ctx context.Context) (entries []string, _ error) {
	if j.checkpoint.SheetsSaved {
		return j.details.GetSavedMapping(), nil
	}
	if j.school.ID == 0 || j.opts.GetAllSchools() || j.opts.GetIgnoreSavedMappings() {
		return nil, nil
	}
	mappings, err := j.catalog.ColumnMappings(ctx, j.school.ID)
	for _, m := range mappings {
		entries = append(entries, m.Entries()...)
	}
	return entries, err
}

// saveMappings saves the upload's mapping for the school. A mapping under which no row went in is probably wrong, and
// is not saved. Nor is that of a sender who has only some classes. Saving it again changes nothing.
func (j *importJob) saveMappings(ctx context.Context) error {
	if j.opts.GetDryRun() || j.opts.GetAllSchools() || len(j.ownClasses) > 0 || j.details.GetRowsAccepted() == 0 {
		return nil
	}
	mappings := j.file.NewMappings[:min(len(j.file.NewMappings), fitness.MaxColumnMappings)]
	for _, m := range mappings {
		m.School = j.school.ID
		if err := j.catalog.SaveColumnMapping(ctx, m); err != nil {
			return err
		}
	}
	j.details.MappingsSaved = int32(len(mappings))
	return nil
}
