package store

import (
	"context"
	"slices"
)

const (
	// pieceOverhead is what a piece's row counts for in Job.StoredBytes, besides its contents.
	pieceOverhead = 64
	pieceSize     = "LENGTH(body) + LENGTH(mentions) + 64"

	// MaxDeletedBytes is about the most that one transaction deletes of a job's files. SQLite overwrites what it deletes, so it
	// needs as much room for its log, and other writes wait meanwhile.
	MaxDeletedBytes = 1 << 20
	// maxDeletedPieces limits a step of DeleteJobPieces in a list of short entries.
	maxDeletedPieces = 2000
)

// JobPiece is a chunk of one of a job's files, or an entry in one of its lists.
type JobPiece struct {
	Name   string
	Number int64
	Body   []byte
	// Mentions says which students the piece is about. Package jobs defines its format.
	Mentions []byte
}

// StoredSize returns what pieces add to Job.StoredBytes.
func StoredSize(pieces ...JobPiece) (size int64) {
	for _, piece := range pieces {
		size += int64(len(piece.Body) + len(piece.Mentions) + pieceOverhead)
	}
	return size
}

var piecesTable = newTable("job_pieces", 3, "job_id, name, piece, body, mentions")

// piecesOf selects the pieces of one of a job's files or lists, or all its pieces if name is empty.
func piecesOf(job *Job, name string) *conditions {
	return where("job_id = ?", job.ID).andIf(name != "", "name = ?", name)
}

func measurePieces(ctx context.Context, tx session, job *Job, pieces *conditions) (size int64, err error) {
	if job.StoredBytes > 0 {
		_, err = tx.queryRow(ctx, []any{&size}, "SELECT COALESCE(SUM("+pieceSize+"), 0) FROM job_pieces"+pieces.String(), pieces.args...)
	}
	return min(size, job.StoredBytes), err
}

// putPieces stores pieces of a locked job. Like dropPieces, it updates job.StoredBytes, which the caller must store.
func putPieces(ctx context.Context, tx session, job *Job, pieces []JobPiece) error {
	if len(pieces) == 0 {
		return nil
	}
	numbers := map[string][]int64{}
	for _, piece := range pieces {
		numbers[piece.Name] = append(numbers[piece.Name], piece.Number)
	}
	for name, numbers := range numbers {
		if slices.Contains(numbers, 0) {
			if err := dropPieces(ctx, tx, job, piecesOf(job, name)); err != nil {
				return err
			}
			continue
		}
		replaced, err := measurePieces(ctx, tx, job, whereIn(tx, "piece", numbers).and("job_id = ? AND name = ?", job.ID, name))
		if err != nil {
			return err
		}
		job.StoredBytes -= replaced
	}
	job.StoredBytes += StoredSize(pieces...)
	return tx.upsert(ctx, piecesTable, "", pieceRows(job.ID, pieces)...)
}

func pieceRows(job int64, pieces []JobPiece) [][]any {
	rows := make([][]any, len(pieces))
	for i, piece := range pieces {
		rows[i] = []any{job, piece.Name, piece.Number, emptyIfNil(piece.Body), emptyIfNil(piece.Mentions)}
	}
	return rows
}

func dropPieces(ctx context.Context, tx session, job *Job, pieces *conditions) error {
	size, err := measurePieces(ctx, tx, job, pieces)
	if err != nil {
		return err
	}
	job.StoredBytes -= size
	return tx.run(ctx, "DELETE FROM job_pieces"+pieces.String(), pieces.args...)
}

// dropIfSmall is dropPieces, but leaves pieces that are too large for one transaction to DeleteJobLeftovers.
func dropIfSmall(ctx context.Context, tx session, job *Job, pieces *conditions) error {
	size, err := measurePieces(ctx, tx, job, pieces)
	if err != nil || size > MaxDeletedBytes {
		return err
	}
	job.StoredBytes -= size
	return tx.run(ctx, "DELETE FROM job_pieces"+pieces.String(), pieces.args...)
}

// changePieces locks a job, lets change work on its pieces, and stores their new size.
func (c *Catalog) changePieces(ctx context.Context, id int64, change func(context.Context, session, *Job) error) error {
	return c.transact(ctx, func(ctx context.Context, tx session) error {
		job := Job{ID: id}
		found, err := tx.queryRow(ctx, []any{&job.StoredBytes}, "SELECT stored_bytes FROM jobs WHERE id = ?"+tx.forUpdate, id)
		if err != nil || !found {
			return err
		}
		if err := change(ctx, tx, &job); err != nil {
			return err
		}
		return tx.run(ctx, "UPDATE jobs SET stored_bytes = ? WHERE id = ?", job.StoredBytes, id)
	})
}

// JobPieces returns the bodies of up to limit pieces of a file or list, starting at piece number from.
func (c *Catalog) JobPieces(ctx context.Context, job int64, name string, from int64, limit int) ([][]byte, error) {
	return queryAll(ctx, c.read(), singleColumn[[]byte],
		"SELECT body FROM job_pieces WHERE job_id = ? AND name = ? AND piece >= ? ORDER BY piece LIMIT ?", job, name, from, limit)
}

// DeleteJobPieces deletes one of a job's files or lists, or all of them if name is empty. It takes small steps, so it works on a
// full disk. It starts at a file's end, so that a reader finds no gap and cannot take the rest for the whole.
func (c *Catalog) DeleteJobPieces(ctx context.Context, id int64, name string) (err error) {
	for more := true; more && err == nil; {
		err = c.freeing(ctx, func() error {
			return c.changePieces(ctx, id, func(ctx context.Context, tx session, job *Job) (err error) {
				more, err = dropLastPieces(ctx, tx, job, name)
				return err
			})
		})
	}
	return err
}

// dropLastPieces is one step of DeleteJobPieces. It reports false if there was nothing to delete.
func dropLastPieces(ctx context.Context, tx session, job *Job, name string) (dropped bool, _ error) {
	type sizedPiece struct {
		name         string
		number, size int64
	}
	all := piecesOf(job, name)
	last, err := queryAll(ctx, tx, func(p *sizedPiece) []any { return []any{&p.name, &p.number, &p.size} },
		"SELECT name, piece, "+pieceSize+" FROM job_pieces"+all.String()+" ORDER BY name DESC, piece DESC LIMIT ?", all.argsWith(maxDeletedPieces)...)
	if err != nil {
		return false, err
	}
	if len(last) == 0 {
		if name == "" {
			job.StoredBytes = 0
		}
		return false, nil
	}
	var from, size int64
	for _, piece := range last {
		if piece.name != last[0].name || size >= MaxDeletedBytes {
			break
		}
		from, size = piece.number, size+piece.size
	}
	return true, dropPieces(ctx, tx, job, piecesOf(job, last[0].name).and("piece >= ?", from))
}

// DeleteJobLeftovers deletes the pieces that were too large to go with the change that ended their use: the input of a job that
// has ended, and everything of a job whose files are removed.
func (c *Catalog) DeleteJobLeftovers(ctx context.Context) error {
	jobs, err := queryAll(ctx, c.read(), func(j *Job) []any { return []any{&j.ID, &j.FilesRemoved} },
		"SELECT id, files_removed FROM "+c.withIndex("jobs", "jobs_by_stored_bytes")+" WHERE stored_bytes > 0 AND state >= ?"+
			" AND (files_removed OR EXISTS (SELECT 1 FROM job_pieces WHERE job_id = jobs.id AND name = ?))", JobSucceeded, JobInput)
	for i := 0; i < len(jobs) && err == nil; i++ {
		name := JobInput
		if jobs[i].FilesRemoved {
			name = ""
		}
		err = c.DeleteJobPieces(ctx, jobs[i].ID, name)
	}
	return err
}

// ChangeJobUsingReserve is ChangeJob for a change that frees space, such as ending the job. It works on a full disk.
func (c *Catalog) ChangeJobUsingReserve(ctx context.Context, id int64, change func(*Job) error) (job Job, err error) {
	err = c.freeing(ctx, func() (err error) {
		job, err = c.ChangeJob(ctx, id, change)
		return err
	})
	return job, err
}

// StoredBytesByUploader adds up Job.StoredBytes. It reads an index entry for each job that has pieces.
func (c *Catalog) StoredBytesByUploader(ctx context.Context) (map[Uploader]int64, error) {
	sums := map[Uploader]int64{}
	var uploader Uploader
	var sum int64
	return sums, c.read().eachRow(ctx, append(uploader.fields(), &sum), func() error { sums[uploader] = sum; return nil },
		"SELECT creator_id, school_id, SUM(stored_bytes) FROM "+c.withIndex("jobs", "jobs_by_stored_bytes")+
			" WHERE stored_bytes > 0 GROUP BY creator_id, school_id")
}
