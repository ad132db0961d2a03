package store

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/testing/testenv"
)

// recreate mends a lost view shard, and requires that its refill has started.
func recreate(t *testing.T, view *View) {
	t.Helper()
	requireFault(t, reasonViewTablesLost, view.Intact(t.Context()))
	require.NoError(t, view.Recreate(t.Context(), &ShardMap{Views: Tier{Members: []Member{{ID: view.ID()}}}}))
	requireFault(t, reasonViewRefilling, view.Intact(t.Context()))
}

func TestEachTableOfAViewIsRecreated(t *testing.T) {
	onEveryView(t, func(t *testing.T, view *View) {
		for _, name := range tablesOf(viewRole) {
			require.NoError(t, view.write().run(t.Context(), "DROP TABLE "+name))
			recreate(t, view)
			assert.False(t, view.lacksTables(t.Context()), name)
		}
	})
}

func TestEachIndexOfAViewIsRecreated(t *testing.T) {
	onEveryView(t, func(t *testing.T, view *View) {
		require.NoError(t, view.Intact(t.Context()))
		for _, index := range []string{"campaign_view_by_school", "campaign_view_by_class", "student_view_by_student"} {
			table, _, _ := strings.Cut(index, "_by_")
			removeIndex(t, view.database, table, index)
			recreate(t, view)
		}
	})
}

func removeIndex(t *testing.T, d *database, table, index string) {
	t.Helper()
	statement := "DROP INDEX " + index
	if d.dialect == mysqlDialect {
		statement += " ON " + table
	}
	require.NoError(t, d.write().run(t.Context(), statement))
}

func TestNoRefillRunsUntilAViewIsRecreated(t *testing.T) {
	onEveryView(t, func(t *testing.T, view *View) {
		require.NoError(t, view.Prepare(t.Context()))
		require.NoError(t, view.markRecreating(t.Context())) // and then the server dies
		_, err := view.PendingRefill(t.Context())
		require.ErrorIs(t, err, ErrViewLost)
		recreate(t, view)
	})
}

func TestARefillSatisfiesAServerThatKnowsANewerWatermark(t *testing.T) {
	t.Parallel()
	view := closeAtEnd[*View](t)(OpenView(testenv.SQLite.NewDatabase(t), ownsEverything()))
	other := closeAtEnd[*View](t)(OpenView(view.dsn, ownsEverything()))
	require.NoError(t, view.Prepare(t.Context()))
	view.expectWatermark(5)
	other.expectWatermark(6)
	recreate(t, view)
	assert.NoError(t, other.Check(t.Context()))
}
