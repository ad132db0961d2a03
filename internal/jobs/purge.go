package jobs

import (
	"bytes"
	"context"
	"math"
	"slices"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/store"
)

const jobsPerPurgePage = 500

// endOfTime is later than the end of every job, however wrong the clock was that recorded it.
var endOfTime = time.UnixMicro(math.MaxInt64)

// Purge removes one student's data from other jobs: the list entries and files that mention the student, and the titles
// and error messages that name them. clearDetails removes the student from a job's details, whose type this package does
// not know, and reports whether it changed them.
//
// It returns a RetryLater error while an unfinished earlier job may contain the student. That job might still write the
// student's data, so erase the student only after Purge succeeds. It does not wait for other schools' jobs, or for uploads.
func (r *Run) Purge(ctx context.Context, student fitness.StudentID, aliases fitness.Aliases, clearDetails func(*Job) bool) error {
	p := purge{Queue: r.queue, aliases: aliases, keys: keysOf(student, aliases)}
	if err := p.stopUploads(ctx, r.Job.ID); err != nil {
		return err
	}
	open, err := p.catalog.JobsWithFiles(ctx, time.Time{})
	if err != nil {
		return err
	}
	if err := p.checkFinished(ctx, slices.DeleteFunc(open, func(id int64) bool { return id >= r.Job.ID })); err != nil {
		return err
	}
	if err := p.purgeEnded(ctx); err != nil {
		return err
	}
	return p.purgeText(ctx, clearDetails)
}

// PurgeLateMentions removes what jobs recorded about a student while the student was being erased. Call it after the
// erasure, when no job can find the student any more. It returns a RetryLater error while such a job is unfinished.
func (r *Run) PurgeLateMentions(ctx context.Context, student fitness.StudentID) error {
	p := purge{Queue: r.queue, keys: keysOf(student, nil)}
	open, err := p.catalog.JobsWithFiles(ctx, time.Time{})
	if err == nil {
		err = p.checkFinished(ctx, open)
	}
	if err != nil {
		return err
	}
	return p.purgeEnded(ctx)
}

// purge is the search for one student. If it has no aliases, it finds only recorded mentions of the student's id.
type purge struct {
	*Queue
	aliases fitness.Aliases
	keys    mentionKeys
}

// isRelated reports whether a job is likely to be about the student, whatever it has recorded.
func (p *purge) isRelated(job Job) bool {
	return len(p.aliases) > 0 && (job.School == 0 || p.aliases.Attended(job.School) || p.aliases.NamedIn(job.Title, job.School))
}

// eachJob calls visit for each of the jobs. It skips an upload that has been dropped.
func (p *purge) eachJob(ctx context.Context, ids []int64, visit func(Job) error) error {
	for _, id := range ids {
		job, err := p.catalog.Job(ctx, id)
		if apperr.IsKind(err, apperr.NotFound) {
			continue
		}
		if err == nil {
			err = visit(job)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkFinished returns a RetryLater error if any of these unfinished jobs may contain the student.
func (p *purge) checkFinished(ctx context.Context, open []int64) error {
	waitFor := func(job Job) error { return RetryLater("waiting for job %d, whose files may hold the student", job.ID) }
	// The cheap test comes first, so that an erasure that must wait anyway does not search files on every retry.
	err := p.eachJob(ctx, open, func(job Job) error {
		if p.isRelated(job) {
			return waitFor(job)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return p.eachJob(ctx, open, func(job Job) error {
		found, err := p.find(ctx, job)
		if err == nil && (found.everything || len(found.names) > 0) {
			return waitFor(job)
		}
		return err
	})
}

// purgeEnded deletes the student from the files and lists of the jobs that have ended.
func (p *purge) purgeEnded(ctx context.Context) error {
	ids, err := p.catalog.JobsWithFiles(ctx, endOfTime)
	// A leftover input would make all of its job's files look as if they may contain the student.
	if err := apperr.First(err, p.catalog.DeleteJobLeftovers(ctx)); err != nil {
		return err
	}
	return p.eachJob(ctx, ids, func(job Job) error {
		found, err := p.find(ctx, job)
		if err != nil {
			return err
		}
		if found.everything {
			return p.removeFiles(ctx, job.ID)
		}
		for name, isFile := range found.names {
			err := p.catalog.EditJobPieces(ctx, job.ID, name, func(piece *store.JobPiece) bool { return !isFile && p.redact(job, piece) })
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// redact removes the student from a list entry, and reports whether the rest of the entry can be kept.
func (p *purge) redact(job Job, entry *Entry) (keep bool) {
	if redact := p.kinds[job.Kind].Redact; p.keys.anyIn(entry.Mentions) && (redact == nil || !redact(job, entry, p.keys.anyIn)) {
		return false
	}
	return !p.keys.anyIn(entry.Mentions)
}

// traces says where a job's data may contain the student.
type traces struct {
	// everything is set if the student may be anywhere in the job's files and lists.
	everything bool
	// names has the lists and files that mention the student. The value is true for a file.
	names map[string]bool
}

func (p *purge) find(ctx context.Context, job Job) (traces, error) {
	// A file that is named after the student is about the student, however its rows spell them.
	found := traces{everything: p.aliases.NamedIn(job.Title, job.School), names: map[string]bool{}}
	files, unrecorded := map[string]bool{}, map[string]bool{}
	err := p.catalog.JobMentions(ctx, job.ID, func(piece store.JobPiece) {
		isFile := bytes.HasPrefix(piece.Mentions, []byte(wholeFile))
		if isFile {
			files[piece.Name] = true
		}
		if len(piece.Mentions) == 0 {
			unrecorded[piece.Name] = true
		} else if p.keys.anyIn(piece.Mentions) {
			found.names[piece.Name] = isFile
		}
	})
	for name := range unrecorded {
		if err != nil || found.everything || files[name] {
			continue
		}
		// An entry without recorded mentions may refer to a student's row only by its number, so such entries cannot be
		// judged one by one.
		if found.everything = p.isRelated(job) || len(found.names) > 0; !found.everything {
			found.everything, err = p.search(ctx, job.ID, name)
		}
	}
	return found, err
}

// purgeText clears the titles, error messages and details that name the student.
func (p *purge) purgeText(ctx context.Context, clearDetails func(*Job) bool) error {
	clearText := func(job *Job) (changed bool) {
		if p.aliases.NamedIn(job.Title, job.School) {
			job.Title, changed = "", true
		}
		if failure := decodeFailure(job.Failure); p.aliases.NamedIn(failure.Message, job.School) {
			job.Failure, changed = encodeFailure(apperr.Errorf(failure.Kind, failure.Reason, "this message named a student who has been erased")), true
		}
		return clearDetails(job) || changed
	}
	for before := int64(0); ; {
		page, err := p.catalog.Jobs(ctx, Job{}, before, jobsPerPurgePage)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, job := range page {
			if before = job.ID; !clearText(&job) {
				continue
			}
			if _, err := p.change(ctx, job.ID, func(job *Job) error { clearText(job); return nil }); err != nil {
				return err
			}
		}
	}
}
