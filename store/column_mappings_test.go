package store

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

func TestColumnMappingsAreBoundedAuditedAndDeletedWithTheSchool(t *testing.T) {
	onEveryCatalog(t, func(t *testing.T, c *Catalog) {
		job := fitness.JobRef{ID: 4, Created: 99}
		ctx := fitness.WithOrigin(t.Context(), fitness.Origin{Actor: "ann", Job: job})
		school, err := c.AddSchool(t.Context(), fitness.School{Code: "A"})
		require.NoError(t, err)
		columns := []fitness.MappedColumn{{Name: "A", Meaning: "name"}, {Name: "F", Header: "分量", Meaning: "weight", Form: "斤"}}
		for i := range fitness.MaxColumnMappings + 1 {
			for range 2 {
				require.NoError(t, c.SaveColumnMapping(ctx, fitness.ColumnMapping{School: school.ID, HeaderKey: fmt.Sprint("k", i), Columns: columns}))
			}
		}
		saved, err := c.ColumnMappings(ctx, school.ID)
		require.NoError(t, err)
		require.Len(t, saved, fitness.MaxColumnMappings)
		assert.Equal(t, fitness.ColumnMapping{School: school.ID, HeaderKey: "k50", Columns: columns, Job: 4, Updated: saved[0].Updated}, saved[0])
		_, err = c.DeleteColumnMapping(ctx, school.ID, "k0")
		assert.Equal(t, "COLUMN_MAPPING_NOT_FOUND", apperr.ReasonOf(err))

		var stored []byte
		_, err = c.read().queryRow(ctx, []any{&stored}, "SELECT mapped_columns FROM column_mappings WHERE header_key = 'k1'")
		require.NoError(t, err)
		const want = `[{"name":"A","meaning":"name"},{"name":"F","header":"分量","meaning":"weight","form":"斤"}]`
		assert.Equal(t, want, string(stored))

		audit, err := c.JobAudit(ctx, job, 0, 1000)
		require.NoError(t, err)
		require.Len(t, audit, fitness.MaxColumnMappings+1)
		assert.Equal(t, []fitness.FieldChange{
			{Field: "column_mapping", After: "k50:A=name,k50:F=weight:斤"}, {Field: "column_mapping", Before: "k0:A=name,k0:F=weight:斤"},
		}, audit[len(audit)-1].Changes)

		require.NoError(t, c.write().run(ctx, "UPDATE schools SET state = ?", fitness.StateHidden))
		require.NoError(t, errorOf(c.DeleteSchool(ctx, school.ID)))
		saved, err = c.ColumnMappings(ctx, school.ID)
		require.NoError(t, err)
		assert.Empty(t, saved)
	})
}
