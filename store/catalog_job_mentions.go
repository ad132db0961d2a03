package store

import (
	"context"
)

// JobMentions calls visit for each piece of a job's files and lists. The piece has no body, and visit must not use the
// catalog.
func (c *Catalog) JobMentions(ctx context.Context, job int64, visit func(JobPiece)) error {
	var piece JobPiece
	return c.read().eachRow(ctx, []any{&piece.Name, &piece.Number, &piece.Mentions}, func() error { visit(piece); return nil },
		"SELECT name, piece, mentions FROM job_pieces WHERE job_id = ?", job)
}

// EditJobPieces passes each piece of a job's file or list to edit, which may change it. It deletes the pieces that edit
// does not keep, and renumbers the rest, so that a list has no gaps.
func (c *Catalog) EditJobPieces(ctx context.Context, job int64, name string, edit func(*JobPiece) (keep bool)) error {
	// Locking the job keeps two erasures from renumbering one list at once.
	return c.changePieces(ctx, job, func(ctx context.Context, tx session, locked *Job) error {
		var kept []JobPiece
		piece := JobPiece{Name: name}
		err := tx.eachRow(ctx, []any{&piece.Body, &piece.Mentions}, func() error {
			if piece.Number = int64(len(kept)); edit(&piece) {
				kept = append(kept, piece)
			}
			return nil
		}, "SELECT body, mentions FROM job_pieces WHERE job_id = ? AND name = ? ORDER BY piece", job, name)
		if err != nil {
			return err
		}
		if len(kept) == 0 {
			return dropPieces(ctx, tx, locked, piecesOf(locked, name))
		}
		return putPieces(ctx, tx, locked, kept)
	})
}
