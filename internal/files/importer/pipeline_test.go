package importer_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/files/importer"
	"github.com/fitledger/fitledger/internal/testing/apptest"
)

func TestBatchesOfNewStudentsMixWithOthers(t *testing.T) {
	t.Parallel()
	s := startWithoutReports(t)
	const rows, known = 3*importer.BatchRows + 10, importer.BatchRows + 5
	s.Import(t, s.Campaign(t, "2025-10-01"), s.School(t, "S1", "north"), apptest.Boy(known))

	// The second batch has a known student, so it is matched early and then again before its commit. The third is
	// matched only before its commit, and the fourth only early.
	campaign := s.Campaign(t, "2026-10-01")
	requireCounts(t, watchUntil(t, s, submit(t, s, campaign, "S1", header+boyLines(1, rows)), succeeded), rows, 0)
	require.Len(t, exportedValues(t, s, campaign, "height"), rows)
	_, err := s.Catalog.Student(t.Context(), rows+1)
	require.Error(t, err, "no student is added twice")
}
