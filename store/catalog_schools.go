package store

import (
	"context"
	"errors"
	"math"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

var (
	schoolsTable  = newTable("schools", 1, "id, code, name, region")
	selectSchools = "SELECT " + schoolsTable.columnList() + " FROM schools"
)

func schoolFields(s *fitness.School) []any { return []any{&s.ID, &s.Code, &s.Name, &s.Region} }

func auditedSchoolFields(s *fitness.School) []auditedField {
	return []auditedField{{"code", s.Code}, {"name", s.Name}, {"region", s.Region}}
}

// auditSchool records a change to a school, if there is one.
func auditSchool(ctx context.Context, tx session, action fitness.Action, before, after *fitness.School) error {
	changes := changedFields(auditedSchoolFields, before, after)
	if len(changes) == 0 {
		return nil
	}
	return recordAudit(ctx, tx, fitness.AuditEntry{
		Subject: fitness.SubjectSchool, SubjectID: int64(after.ID), Action: action, School: after.ID, Changes: changes,
	})
}

// AddSchool stores a school under a new id.
func (c *Catalog) AddSchool(ctx context.Context, school fitness.School) (fitness.School, error) {
	school, err := school.Normalized()
	if err != nil {
		return school, err
	}
	err = c.transact(ctx, func(ctx context.Context, tx session) (err error) {
		if school.ID, err = nextIDs[fitness.SchoolID](ctx, tx, "schools", 1, math.MaxInt32); err != nil {
			return err
		}
		if err := tx.insert(ctx, schoolsTable, []any{school.ID, school.Code, school.Name, school.Region}); err != nil {
			return err
		}
		return auditSchool(ctx, tx, fitness.ActionCreate, &fitness.School{}, &school)
	})
	if errors.Is(err, errDuplicate) {
		err = apperr.Errorf(apperr.Exists, "SCHOOL_EXISTS", "there is already a school with the code %q", school.Code)
	}
	return school, err
}

// School returns the school with that id.
func (c *Catalog) School(ctx context.Context, id fitness.SchoolID) (fitness.School, error) {
	return schoolByID(ctx, c.read(), id, "")
}

func schoolByID(ctx context.Context, s session, id fitness.SchoolID, locking string) (fitness.School, error) {
	return queryOne(ctx, s, schoolFields, notFound("SCHOOL_NOT_FOUND", "there is no school %d", id), selectSchools+" WHERE id = ?"+locking, id)
}

// SchoolByCode returns the school with that code, ignoring case.
func (c *Catalog) SchoolByCode(ctx context.Context, code string) (fitness.School, error) {
	if err := fitness.RequireText("school_code", code, fitness.MaxCodeLength); err != nil {
		return fitness.School{}, err
	}
	return queryOne(ctx, c.read(), schoolFields, notFound("SCHOOL_NOT_FOUND", "there is no school with the code %q", code),
		selectSchools+" WHERE code = ?", fitness.NormalizeCode(code))
}

// SchoolsByID returns the schools with these ids. It skips unknown ids.
func (c *Catalog) SchoolsByID(ctx context.Context, ids []fitness.SchoolID) (map[fitness.SchoolID]fitness.School, error) {
	schools := make(map[fitness.SchoolID]fitness.School, len(ids))
	if len(ids) == 0 {
		return schools, nil
	}
	var school fitness.School
	keys := whereIn(c.read(), "id", ids)
	return schools, c.read().eachRow(ctx, schoolFields(&school), func() error { schools[school.ID] = school; return nil },
		selectSchools+keys.String(), keys.args...)
}

// Schools returns up to limit schools, in order of id and starting past after, that match the non-zero id, code and
// region of filter.
func (c *Catalog) Schools(ctx context.Context, filter fitness.School, after fitness.SchoolID, limit int) ([]fitness.School, error) {
	page := where("id > ?", after).
		andIf(filter.ID != 0, "id = ?", filter.ID).
		andIf(filter.Code != "", "code = ?", fitness.NormalizeCode(filter.Code)).
		andIf(filter.Region != "", "region = ?", filter.Region)
	return queryAll(ctx, c.read(), schoolFields, selectSchools+page.String()+" ORDER BY id LIMIT ?", page.argsWith(limit)...)
}

// ChangeSchool changes a school's name or region.
func (c *Catalog) ChangeSchool(ctx context.Context, id fitness.SchoolID, change func(*fitness.School)) (school fitness.School, err error) {
	err = c.transact(ctx, func(ctx context.Context, tx session) (err error) {
		if school, err = schoolByID(ctx, tx, id, c.forUpdate); err != nil {
			return err
		}
		before := school
		change(&school)
		if school, err = school.Normalized(); err != nil {
			return err
		}
		if err := tx.run(ctx, "UPDATE schools SET name = ?, region = ? WHERE id = ?", school.Name, school.Region, id); err != nil {
			return err
		}
		return auditSchool(ctx, tx, fitness.ActionUpdate, &before, &school)
	})
	return school, err
}
