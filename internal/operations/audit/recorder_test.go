package audit

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func TestRecorderCoalescesRetriesAndExpires(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	catalog, err := store.OpenCatalog(ctx, testenv.SQLite.NewDatabase(t))
	require.NoError(t, err)
	defer catalog.Close()
	r, now := NewRecorder(catalog), time.UnixMicro(1_700_000_000_000_000)
	r.now = func() time.Time { return now }
	stored := func() []fitness.ReadEntry {
		require.NoError(t, r.Flush(ctx))
		entries, err := catalog.ReadPage(ctx, []fitness.AuditFilter{{}}, nil, 0, 10)
		require.NoError(t, err)
		return entries
	}
	for range 3 {
		require.NoError(t, r.RecordRead(ctx, scope.System("Ms Li"), Read{Subject: fitness.SubjectHistory, Student: 1}))
		now = now.Add(repeatWindow / 2)
	}
	ended, cancel := context.WithCancel(ctx)
	cancel()
	require.Error(t, r.Flush(ended))
	entries := stored()
	require.Len(t, entries, 2, "a repeat counts again once the window has passed, and a failed flush loses nothing")
	assert.EqualValues(t, 1_700_000_000_000_000, entries[1].ID>>10)

	now = entries[1].ID.Time().Add(readRetention + time.Second)
	require.NoError(t, r.deleteExpired(ctx, now))
	assert.Equal(t, entries[:1], stored())

	teacher, err := scope.New("Mr Wu", scope.Grant{Role: scope.Teacher, School: 3, Classes: []scope.Class{{Grade: 8, Name: "1"}}})
	require.NoError(t, err)
	require.NoError(t, r.RecordExport(ctx, teacher, fitness.ReadEntry{Subject: fitness.SubjectResults}))
	assert.Equal(t, `[{"school":3,"classes":[{"grade":8,"name":"1"}]}]`, string(stored()[0].Parts))

	r.pending = make([]fitness.ReadEntry, maxPendingReads)
	require.Error(t, r.RecordRead(ended, teacher, Read{Student: 2}), "a read that cannot be recorded is refused")
	assert.Len(t, r.pending, maxPendingReads)
}
