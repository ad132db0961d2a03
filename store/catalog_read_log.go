package store

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/fitledger/fitledger/internal/fitness"
)

var readLogTable = newTable("read_log", 1,
	"id, actor, by_guardian, subject, student_id, school_id, campaign_id, grade, class_name, job_id, job_created_at, parts")

func readFields(e *fitness.ReadEntry) []any {
	return []any{&e.ID, &e.Actor, &e.ByGuardian, &e.Subject, &e.Student, &e.School, &e.Campaign, &e.Grade, &e.Class, &e.Job.ID, &e.Job.Created, &e.Parts}
}

// AddReads adds entries to the read log. Adding them again changes nothing.
func (c *Catalog) AddReads(ctx context.Context, entries []fitness.ReadEntry) error {
	rows := make([][]any, len(entries))
	for i, e := range entries {
		rows[i] = []any{
			int64(e.ID), e.Actor, e.ByGuardian, string(e.Subject), e.Student, e.School, e.Campaign, e.Grade, e.Class, e.Job.ID, e.Job.Created, emptyIfNil(e.Parts),
		}
	}
	return c.transact(ctx, func(ctx context.Context, tx session) error { return tx.upsert(ctx, readLogTable, "", rows...) })
}

// ReadPage returns up to limit entries of the read log that match any of the filters, newest first. If before is not
// zero, it returns only lower ids. It also returns the exports from several schools, and those from exportSchools.
// The filters must differ only in their school.
func (c *Catalog) ReadPage(
	ctx context.Context, filters []fitness.AuditFilter, exportSchools []fitness.SchoolID, before fitness.ReadID, limit int,
) (entries []fitness.ReadEntry, _ error) {
	if len(filters) == 0 {
		return nil, nil
	}
	var searches []auditSearch
	for _, filter := range filters {
		switch {
		case filter.Student != 0:
			searches = append(searches, auditSearch{"read_log_by_student", where("student_id = ?", filter.Student), "id + 0 DESC"})
		case filter.School != 0:
			searches = append(searches, searchBy("read_log_by_school", "school_id", filter.School))
		case filter.Campaign != 0:
			searches = append(searches, searchBy("read_log_by_campaign", "campaign_id", filter.Campaign))
		default:
			searches = append(searches, auditSearch{"PRIMARY", new(conditions), "id DESC"})
		}
	}
	for _, school := range append(slices.Clip(exportSchools), 0) {
		exports := searchBy("read_log_by_student", "school_id", school)
		exports.match.and("student_id = 0")
		searches = append(searches, exports)
	}
	filter, oldest := filters[0], fitness.ReadID(0)
	for _, search := range searches {
		match := search.match.and("id < ? AND id > ?", int64(cmp.Or(before, math.MaxInt64)), int64(oldest)).
			andIf(filter.Campaign != 0, "campaign_id + 0 = ?", filter.Campaign).
			andIf(filter.Job.ID != 0, "job_id = ? AND job_created_at = ?", filter.Job.ID, filter.Job.Created)
		found, err := queryAll(ctx, c.read(), readFields,
			"SELECT "+readLogTable.columnList()+" FROM "+c.withIndex("read_log", search.index)+match.String()+" ORDER BY "+search.order+" LIMIT ?", match.argsWith(limit)...)
		if err != nil {
			return nil, err
		}
		if entries = newestByID(append(entries, found...), func(e fitness.ReadEntry) int64 { return int64(e.ID) }, limit); len(entries) == limit {
			oldest = entries[limit-1].ID
		}
	}
	return entries, nil
}

// DeleteReadsBefore deletes the entries below an id, in small steps.
func (c *Catalog) DeleteReadsBefore(ctx context.Context, end fitness.ReadID) error {
	const step = 5000
	for {
		ids, err := queryAll(ctx, c.read(), singleColumn[int64], "SELECT id FROM read_log WHERE id < ? ORDER BY id LIMIT ?", int64(end), step)
		if err != nil || len(ids) == 0 {
			return err
		}
		if err := c.write().run(ctx, "DELETE FROM read_log WHERE id <= ?", ids[len(ids)-1]); err != nil {
			return err
		}
	}
}

// ClearGuardianNames replaces each guardian's name in the read log for which namesStudent is true.
func (c *Catalog) ClearGuardianNames(ctx context.Context, namesStudent func(text string, school fitness.SchoolID) bool) error {
	uses, err := queryAll(ctx, c.read(), func(e *fitness.ReadEntry) []any { return []any{&e.Actor, &e.School} },
		"SELECT DISTINCT actor, school_id FROM read_log WHERE by_guardian")
	for i := 0; i < len(uses) && err == nil; i++ {
		if u := uses[i]; namesStudent(u.Actor, u.School) {
			err = c.write().run(ctx, "UPDATE read_log SET actor = 'guardian' WHERE school_id = ? AND by_guardian AND actor = ?", u.School, u.Actor)
		}
	}
	return err
}
