package jobs

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func TestStoredBytesAreBoundedForEachCallerAndInAll(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		catalog, opts := openCatalog(t, engine), withQuotas(func(q *Quotas) { q.StoredMiBPerCaller, q.StoredMiB = 2, 3 })
		unfinished := newServer(t, catalog, opts).stall(Spec{CreatorID: "a"}, make([]byte, 1<<20))
		s := newServer(t, catalog, opts)
		require.Equal(t, reasonStorageFull, s.refusalOf("a", 1<<20))
		require.Empty(t, s.refusalOf("b", 1<<20))
		require.Equal(t, reasonStorageFull, s.refusalOf("c", 1<<20))
		require.Empty(t, s.refusalOf("c", 100), "the refused uploads have left nothing behind")

		_, err := s.Cancel(t.Context(), scope.System("test"), unfinished.id)
		require.NoError(t, apperr.First(err, s.cleanUp(t.Context())))
		require.Empty(t, s.refusalOf("a", 1<<20))
	})
}

func TestASchoolWithManyTokensLeavesUploadsToOtherSchools(t *testing.T) {
	t.Parallel()
	for reason, limit := range map[string]func(*Quotas){
		reasonTooManyUploads: func(q *Quotas) { q.FilesPerSchool = 3 },
		reasonStorageFull:    func(q *Quotas) { q.StoredMiBPerSchool = 4 },
		reasonDiskNearlyFull: func(q *Quotas) { q.FreeDiskMiB = 95 },
	} {
		catalog := openCatalog(t, testenv.SQLite)
		s := newServer(t, catalog, withQuotas(func(q *Quotas) { q.FreeDiskMiB = 1; limit(q) }))
		s.catalog = &smallDisk{catalog, t, 100<<20 + 512<<10}
		for _, token := range []string{"a", "b", "c"} {
			s.stall(Spec{CreatorID: token, School: ownSchool}, make([]byte, 1<<20))
		}
		require.Equal(t, reason, s.refusalFor(ownSchool, "d", 1<<20))
		require.Empty(t, s.refusalFor(otherSchool, "e", 1<<20), reason)
	}
}

func TestOutputOfAnUploadIsBoundedAndCountsUntilItExpires(t *testing.T) {
	t.Parallel()
	s := newServer(t, openCatalog(t, testenv.SQLite), withQuotas(func(q *Quotas) { q.StoredMiBPerCaller = 1 }))
	s.run()
	run := s.awaitStart(s.submit(Spec{Kind: "upload", CreatorID: "a", Input: strings.NewReader("small")}))
	write := func(size int) error {
		return run.WriteFile(t.Context(), "out", func(w io.Writer) (Mentions, error) { _, err := w.Write(make([]byte, size)); return nil, err })
	}
	require.Equal(t, reasonStorageFull, apperr.ReasonOf(write(3<<20)))
	require.Equal(t, errFilesRemoved, s.CopyFile(t.Context(), io.Discard, run.Job.ID, "out"))
	require.NoError(t, write(3<<19))
	require.Equal(t, reasonStorageFull, apperr.ReasonOf(run.Save(t.Context(), Update{Entries: []Entry{{Name: "lines", Body: make([]byte, 1<<20)}}})))
	run.finish(nil)
	s.awaitEnd(run.Job.ID, store.JobSucceeded)
	require.Equal(t, reasonStorageFull, s.refusalOf("a", 100))

	require.NoError(t, s.removeFiles(t.Context(), run.Job.ID))
	require.Empty(t, s.refusalOf("a", 100))
}

// smallDisk is a real catalog on a disk that holds size bytes of jobs' files.
type smallDisk struct {
	*store.Catalog
	t    *testing.T
	size int64
}

func (d *smallDisk) FreeSpace() (free int64, known bool) {
	sums, err := d.StoredBytesByUploader(d.t.Context())
	free = d.size
	for _, sum := range sums {
		free -= sum
	}
	return free, err == nil
}

func TestUploadsLeaveRoomOnTheDiskForCorrectionsAndForEachOther(t *testing.T) {
	t.Parallel()
	catalog := openCatalog(t, testenv.SQLite)
	s := newServer(t, catalog, withQuotas(func(q *Quotas) { q.FreeDiskMiB = 4 }))
	s.catalog = &smallDisk{catalog, t, 9 << 20}
	s.stall(Spec{CreatorID: "a"}, make([]byte, 2<<20))
	require.Equal(t, reasonDiskNearlyFull, s.refusalOf("a", 2<<20))
	require.Empty(t, s.refusalOf("b", 1<<20))
	require.Equal(t, reasonDiskNearlyFull, s.refusalOf("c", 2<<20))
}

func TestNearlyFullDiskRefusesUploadsAndHoldsThoseThatAreQueued(t *testing.T) {
	t.Parallel()
	catalog := openCatalog(t, testenv.SQLite)
	queued := newServer(t, catalog, Options{}).submit(Spec{Kind: "upload", Input: strings.NewReader(strings.Repeat("x", pieceBytes))})
	s := newServer(t, catalog, withQuotas(func(q *Quotas) { q.FreeDiskMiB = 1 << 40 }))
	_, err := s.Submit(t.Context(), Spec{Kind: "upload", Input: iotest.ErrReader(errors.New("read"))})
	require.Equal(t, errDiskNearlyFull, err)
	_, err = s.claimWithoutRunning(queued).OpenInput(t.Context())
	require.Equal(t, errWaitingForDisk, err)

	maintenance := s.claimWithoutRunning(s.submit(Spec{Kind: "maintenance"}))
	require.NoError(t, maintenance.Save(t.Context(), Update{Entries: []Entry{{Name: "lines", Body: []byte("saved")}}}))
}
