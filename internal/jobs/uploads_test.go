package jobs

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

// stalledUpload has sent some whole pieces, and sends no more until it is resumed.
type stalledUpload struct {
	id     int64
	sender *io.PipeWriter
	ended  chan error
}

func (s *server) stall(spec Spec, start []byte) *stalledUpload {
	s.t.Helper()
	input, sender := io.Pipe()
	upload := &stalledUpload{sender: sender, ended: make(chan error, 1)}
	spec.Kind, spec.Input = "upload", input
	go func() {
		_, err := s.Submit(s.t.Context(), spec)
		input.CloseWithError(err)
		upload.ended <- err
		close(upload.ended)
	}()
	s.t.Cleanup(func() { sender.CloseWithError(io.ErrUnexpectedEOF); <-upload.ended })
	_, err := sender.Write(append(start, 0)) // the last byte is read once the pieces before it are stored
	require.NoError(s.t, err)
	newest, err := s.List(s.t.Context(), scope.System("test"), Job{State: store.JobQueued}, 0, 1)
	require.NoError(s.t, err)
	require.Equal(s.t, []any{StageReceiving, int64(len(start))}, []any{newest[0].Stage, newest[0].Done})
	upload.id = newest[0].ID
	return upload
}

func (u *stalledUpload) resume() error {
	u.sender.Close()
	return <-u.ended
}

// refusalOf uploads size bytes, and returns the reason of the error.
func (s *server) refusalOf(creator string, size int) string { return s.refusalFor(0, creator, size) }

func (s *server) refusalFor(school fitness.SchoolID, creator string, size int) string {
	_, err := s.Submit(s.t.Context(), Spec{Kind: "upload", CreatorID: creator, School: school, Input: bytes.NewReader(make([]byte, size))})
	if err != nil {
		require.True(s.t, apperr.IsKind(err, apperr.Exhausted), err)
	}
	return apperr.ReasonOf(err)
}

func (s *server) awaitNothingStored() {
	s.t.Helper()
	require.Eventually(s.t, func() bool {
		sums, err := s.catalog.StoredBytesByUploader(s.t.Context())
		uploads, uploadsErr := s.catalog.Uploads(s.t.Context())
		return err == nil && uploadsErr == nil && len(sums)+len(uploads) == 0
	}, time.Minute, 5*time.Millisecond)
}

func withQuotas(change func(*Quotas)) Options {
	quotas := DefaultQuotas()
	change(&quotas)
	return Options{Quotas: quotas}
}

func TestStalledUploadsAreBoundedAndLeaveTheirSchoolsQueueToOthers(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		opts := withQuotas(func(q *Quotas) { q.FilesPerCaller, q.Files = 2, 3 })
		opts.MaxPerKey, opts.MaxQueued = 2, 2
		s := newServer(t, openCatalog(t, engine), opts)
		s.run()
		spec := Spec{CreatorID: "a", QueueKey: "school"}
		first, large := s.stall(spec, make([]byte, pieceBytes)), s.stall(spec, make([]byte, 6*pieceBytes))
		require.Equal(t, reasonTooManyUploads, s.refusalOf("a", pieceBytes))
		other := s.stall(Spec{CreatorID: "b", QueueKey: "school"}, make([]byte, pieceBytes))
		require.Equal(t, reasonTooManyUploads, s.refusalOf("c", pieceBytes))
		s.awaitStart(s.submit(Spec{Kind: "upload", CreatorID: "c", QueueKey: "school", Input: strings.NewReader("small")})).finish(nil)
		require.NoError(t, other.resume())
		s.awaitStart(other.id).finish(nil)

		for _, upload := range []*stalledUpload{first, large} {
			job, err := s.Cancel(t.Context(), scope.System("test"), upload.id)
			require.NoError(t, err)
			require.Equal(t, store.JobCancelled, job.State)
		}
		s.awaitNothingStored()
		require.Equal(t, errUploadCancelled, large.resume())
		s.awaitEnd(large.id, store.JobCancelled)
	})
}

func TestBrokenUploadIsDeleted(t *testing.T) {
	t.Parallel()
	s := newServer(t, openCatalog(t, testenv.SQLite), Options{})
	broken := io.MultiReader(bytes.NewReader(randomBytes(6*pieceBytes+1)), iotest.ErrReader(io.ErrUnexpectedEOF))
	_, err := s.Submit(t.Context(), Spec{Kind: "upload", Input: broken})
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
	s.awaitNothingStored()
	require.Equal(t, errFilesRemoved, s.CopyFile(t.Context(), io.Discard, 1, store.JobInput))
}

func TestUploadOfADeadServerIsDeleted(t *testing.T) {
	t.Parallel()
	for name, survivor := range map[string]Options{
		"when it restarts":  {LeaseHolder: "dead"},
		"by another server": {LeaseHolder: "other", Lease: 10 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			catalog := openCatalog(t, testenv.SQLite)
			upload := newServer(t, catalog, Options{LeaseHolder: "dead"}).stall(Spec{}, make([]byte, pieceBytes))
			s := newServer(t, catalog, survivor)
			s.run()
			s.awaitNothingStored()
			require.Equal(t, errUploadLost, upload.resume())
		})
	}
}

func TestUploadSurvivesAClockThatJumpsForward(t *testing.T) {
	t.Parallel()
	s := newServer(t, openCatalog(t, testenv.SQLite), Options{LeaseHolder: "a"})
	upload := s.stall(Spec{}, make([]byte, pieceBytes))
	s.shiftTimes(upload.id, -24*time.Hour)
	seen, err := s.dropAbandoned(t.Context(), nil)
	require.NoError(t, err)
	_, err = s.dropAbandoned(t.Context(), seen)
	require.NoError(t, err)
	require.NoError(t, upload.resume())
}

func TestErasureStopsTheUploadsThatMayContainTheStudent(t *testing.T) {
	t.Parallel()
	s := newServer(t, openCatalog(t, testenv.SQLite), Options{})
	s.run()
	padded := func(text string, pieces int) []byte {
		return append([]byte(text), make([]byte, pieces*pieceBytes-len(text))...)
	}
	own := s.stall(Spec{School: ownSchool, Title: "张三.csv"}, padded("G00008,", 6))
	transferring := s.stall(Spec{School: otherSchool}, padded("G00007,", 1))
	unrelated := s.stall(Spec{School: otherSchool}, padded("G00009,", 1))

	erasure := s.awaitStart(s.submit(Spec{Kind: "maintenance"}))
	require.NoError(t, erasure.Purge(t.Context(), erasedID, erasedAliases, keepDetails))
	require.NoError(t, erasure.PurgeLateMentions(t.Context(), erasedID))
	for _, upload := range []*stalledUpload{own, transferring} {
		require.Equal(t, errFilesRemoved, s.CopyFile(t.Context(), io.Discard, upload.id, store.JobInput))
		job := s.awaitEnd(upload.id, store.JobFailed)
		require.Equal(t, []any{"", int64(0)}, []any{job.Title, job.StoredBytes})
		require.Equal(t, errUploadErased, upload.resume())
	}
	require.NoError(t, unrelated.resume())
}
