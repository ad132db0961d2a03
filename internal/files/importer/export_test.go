package importer

import "context"

// MatchesOnlyNewStudents matches a batch without committing it.
func (im *Importer) MatchesOnlyNewStudents(ctx context.Context, batch Batch) (bool, error) {
	matched, err := im.matchBatch(ctx, batch)
	return err == nil && matched.onlyNewStudents(), err
}
