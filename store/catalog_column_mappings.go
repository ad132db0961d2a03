package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

var columnMappingsTable = newTable("column_mappings", 2, "school_id, header_key, mapped_columns, job_id, updated_at")

// ColumnMappings returns all of a school's mappings, with the most recently changed first.
func (c *Catalog) ColumnMappings(ctx context.Context, school fitness.SchoolID) ([]fitness.ColumnMapping, error) {
	return columnMappings(ctx, c.read(), school)
}

func columnMappings(ctx context.Context, s session, school fitness.SchoolID) (mappings []fitness.ColumnMapping, _ error) {
	var m fitness.ColumnMapping
	var columns sql.RawBytes
	err := s.eachRow(ctx, []any{&m.School, &m.HeaderKey, &columns, &m.Job, timeScanner{&m.Updated}}, func() error {
		mapping := m
		err := json.Unmarshal(columns, &mapping.Columns)
		mappings = append(mappings, mapping)
		return err
	}, "SELECT "+columnMappingsTable.columnList()+" FROM column_mappings WHERE school_id = ?", school)
	slices.SortFunc(mappings, func(a, b fitness.ColumnMapping) int { return b.Updated.Compare(a.Updated) })
	return mappings, err
}

// SaveColumnMapping replaces the school's mapping for the same headers, under the context's job. A mapping with no
// columns deletes it. If the school then has too many mappings, the least recently changed is deleted.
func (c *Catalog) SaveColumnMapping(ctx context.Context, mapping fitness.ColumnMapping) error {
	_, err := c.replaceColumnMapping(ctx, mapping)
	return err
}

// DeleteColumnMapping deletes a mapping, and returns it.
func (c *Catalog) DeleteColumnMapping(ctx context.Context, school fitness.SchoolID, headerKey string) (fitness.ColumnMapping, error) {
	deleted, err := c.replaceColumnMapping(ctx, fitness.ColumnMapping{School: school, HeaderKey: headerKey})
	if err == nil && deleted.Columns == nil {
		err = apperr.Errorf(apperr.NotFound, "COLUMN_MAPPING_NOT_FOUND", "the school has no saved mapping with the key %q", headerKey)
	}
	return deleted, err
}

func (c *Catalog) replaceColumnMapping(ctx context.Context, after fitness.ColumnMapping) (before fitness.ColumnMapping, _ error) {
	err := c.transact(ctx, func(ctx context.Context, tx session) error {
		// The lock on the school orders changes to its mappings with each other, and with its deletion.
		if _, err := schoolByID(ctx, tx, after.School, tx.forUpdate); err != nil {
			return err
		}
		saved, err := columnMappings(ctx, tx, after.School)
		if err != nil {
			return err
		}
		before = fitness.ColumnMapping{}
		if i := slices.IndexFunc(saved, func(m fitness.ColumnMapping) bool { return m.HeaderKey == after.HeaderKey }); i >= 0 {
			before = saved[i]
		}
		if slices.Equal(before.Columns, after.Columns) {
			return nil
		}
		changes := []fitness.FieldChange{mappingChange(before, after)}
		if before.Columns == nil && len(saved) >= fitness.MaxColumnMappings {
			oldest := saved[len(saved)-1]
			changes = append(changes, mappingChange(oldest, fitness.ColumnMapping{}))
			if err := putColumnMapping(ctx, tx, fitness.ColumnMapping{School: oldest.School, HeaderKey: oldest.HeaderKey}); err != nil {
				return err
			}
		}
		if err := putColumnMapping(ctx, tx, after); err != nil {
			return err
		}
		return recordAudit(ctx, tx, fitness.AuditEntry{
			Subject: fitness.SubjectSchool, SubjectID: int64(after.School), Action: fitness.ActionUpdate, School: after.School, Changes: changes,
		})
	})
	return before, err
}

func putColumnMapping(ctx context.Context, tx session, m fitness.ColumnMapping) error {
	if len(m.Columns) == 0 {
		return tx.run(ctx, "DELETE FROM column_mappings WHERE school_id = ? AND header_key = ?", m.School, m.HeaderKey)
	}
	columns, err := json.Marshal(m.Columns)
	if err != nil {
		return err
	}
	return tx.upsert(ctx, columnMappingsTable, "", []any{m.School, m.HeaderKey, columns, fitness.OriginOf(ctx).Job.ID, toMicros(time.Now())})
}

// mappingChange describes a change for the audit log. It leaves out the headers, which are text from a file.
func mappingChange(before, after fitness.ColumnMapping) fitness.FieldChange {
	return fitness.FieldChange{Field: "column_mapping", Before: strings.Join(before.Entries(), ","), After: strings.Join(after.Entries(), ",")}
}
