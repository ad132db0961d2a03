package store

import (
	"context"
	"errors"
	"math"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	fp "github.com/fitledger/fitledger/internal/platform/fingerprint"
)

var (
	schoolsTable  = newTable("schools", 1, "id, code, name, region, state")
	selectSchools = "SELECT " + schoolsTable.columnList() + " FROM schools"
)

func schoolFields(s *fitness.School) []any {
	return []any{&s.ID, &s.Code, &s.Name, &s.Region, &s.State}
}

func auditedSchoolFields(s *fitness.School) []auditedField {
	return []auditedField{{"code", s.Code}, {"name", s.Name}, {"region", s.Region}, {"state", s.State.String()}}
}

// recordSchoolChange audits a change to a school, if there is one, and makes servers load the region tree again.
func recordSchoolChange(ctx context.Context, tx session, action fitness.Action, before, after *fitness.School) error {
	changes := changedFields(auditedSchoolFields, before, after)
	if len(changes) == 0 {
		return nil
	}
	if err := advanceRegionTree(ctx, tx); err != nil {
		return err
	}
	return recordAudit(ctx, tx, fitness.AuditEntry{
		Subject: fitness.SubjectSchool, SubjectID: int64(after.ID), Action: action, School: after.ID, Changes: changes,
	})
}

// AddSchool stores a school under a new id.
func (c *Catalog) AddSchool(ctx context.Context, school fitness.School) (fitness.School, error) {
	return c.AddSchoolOnce(ctx, "", school)
}

// AddSchoolOnce is AddSchool for a request that may be repeated. If requestID has already created a school, it returns
// that school.
func (c *Catalog) AddSchoolOnce(ctx context.Context, requestID string, school fitness.School) (added fitness.School, err error) {
	if school, err = school.Normalized(); err != nil {
		return school, err
	}
	sum := fp.Of("CreateSchool", fp.Text("code", school.Code), fp.Text("name", school.Name), fp.Text("region", school.Region))
	err = c.transact(ctx, func(ctx context.Context, tx session) error {
		id, isNew, err := createOnce(ctx, tx, fitness.SubjectSchool, requestID, sum, func() (fitness.SchoolID, error) {
			return nextIDs[fitness.SchoolID](ctx, tx, "schools", 1, math.MaxInt32)
		})
		if err != nil {
			return err
		}
		if !isNew {
			added, err = schoolByID(ctx, tx, id, "")
			return err
		}
		added = fitness.School{ID: id, Code: school.Code, Name: school.Name, Region: school.Region}
		if err := tx.insert(ctx, schoolsTable, []any{id, added.Code, added.Name, added.Region, added.State}); err != nil {
			return err
		}
		return recordSchoolChange(ctx, tx, fitness.ActionCreate, &fitness.School{}, &added)
	})
	if !errors.Is(err, errDuplicate) {
		return added, err
	}
	if _, err := c.SchoolByCode(ctx, school.Code); apperr.ReasonOf(err) == fitness.ReasonSchoolHidden {
		return school, err
	}
	return school, apperr.Errorf(apperr.Exists, "SCHOOL_EXISTS", "there is already a school with the code %q", school.Code)
}

// School returns the school with that id. It refuses a hidden school, so that nothing new is attached to one.
func (c *Catalog) School(ctx context.Context, id fitness.SchoolID) (fitness.School, error) {
	school, err := c.SchoolWithHidden(ctx, id)
	return school, apperr.First(err, school.CheckActive())
}

// SchoolWithHidden returns the school with that id, even if it is hidden.
func (c *Catalog) SchoolWithHidden(ctx context.Context, id fitness.SchoolID) (fitness.School, error) {
	return schoolByID(ctx, c.read(), id, "")
}

func schoolByID(ctx context.Context, s session, id fitness.SchoolID, locking string) (fitness.School, error) {
	return queryOne(ctx, s, schoolFields, notFound("SCHOOL_NOT_FOUND", "there is no school %d", id),
		selectSchools+" WHERE id = ? AND state <> ?"+locking, id, fitness.StateDeleted)
}

// SchoolByCode returns the school with that code, ignoring case. Like School, it refuses a hidden school.
func (c *Catalog) SchoolByCode(ctx context.Context, code string) (fitness.School, error) {
	if err := fitness.RequireText("school_code", code, fitness.MaxCodeLength); err != nil {
		return fitness.School{}, err
	}
	school, err := queryOne(ctx, c.read(), schoolFields, notFound("SCHOOL_NOT_FOUND", "there is no school with the code %q", code),
		selectSchools+" WHERE code = ?", fitness.NormalizeCode(code))
	return school, apperr.First(err, school.CheckActive())
}

// SchoolsByID returns the schools with these ids, even if they are hidden or deleted. It skips unknown ids.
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
// region of filter. It includes hidden schools if the filter's state is hidden.
func (c *Catalog) Schools(ctx context.Context, filter fitness.School, after fitness.SchoolID, limit int) ([]fitness.School, error) {
	page := where("id > ? AND state <= ?", after, filter.State).
		andIf(filter.ID != 0, "id = ?", filter.ID).
		andIf(filter.Code != "", "code = ?", fitness.NormalizeCode(filter.Code)).
		andIf(filter.Region != "", "region = ?", filter.Region)
	return queryAll(ctx, c.read(), schoolFields, selectSchools+page.String()+" ORDER BY id LIMIT ?", page.argsWith(limit)...)
}

// ActiveSchools returns the ids of the schools that are in use, in order.
func (c *Catalog) ActiveSchools(ctx context.Context) ([]fitness.SchoolID, error) {
	return queryAll(ctx, c.read(), singleColumn[fitness.SchoolID], "SELECT id FROM schools WHERE state = ? ORDER BY id", fitness.StateActive)
}

// ChangeSchool changes a school's name or region, or hides or restores it.
func (c *Catalog) ChangeSchool(ctx context.Context, id fitness.SchoolID, change func(*fitness.School)) (school fitness.School, err error) {
	err = c.transact(ctx, func(ctx context.Context, tx session) (err error) {
		school, err = changeSchool(ctx, tx, id, change)
		return err
	})
	return school, err
}

func changeSchool(ctx context.Context, tx session, id fitness.SchoolID, change func(*fitness.School)) (fitness.School, error) {
	before, err := schoolByID(ctx, tx, id, tx.forUpdate)
	if err != nil {
		return before, err
	}
	school := before
	change(&school)
	if school, err = school.Normalized(); err != nil {
		return school, err
	}
	if school.State > before.State {
		if err := checkClosedNowhere(ctx, tx, id); err != nil {
			return school, err
		}
	}
	if err := tx.run(ctx, "UPDATE schools SET name = ?, region = ?, state = ? WHERE id = ?", school.Name, school.Region, school.State, id); err != nil {
		return school, err
	}
	return school, recordSchoolChange(ctx, tx, fitness.ActionUpdate, &before, &school)
}
