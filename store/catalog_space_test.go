package store

import (
	"context"
	"database/sql"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/disk"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

func addUpload(t *testing.T, c *Catalog, pieces int) int64 {
	t.Helper()
	input := make([]JobPiece, pieces)
	for i := range input {
		input[i] = JobPiece{Name: JobInput, Number: int64(i), Body: make([]byte, 256<<10)}
	}
	job, err := c.EnqueueJob(t.Context(), Job{Kind: "import", CreatorID: "a"}, func(JobsAhead) error { return nil }, input...)
	require.NoError(t, err)
	return job.ID
}

func TestStoredBytesFollowEveryChangeOfAJobsPieces(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		ctx, c := t.Context(), closeAtEnd[*Catalog](t)(OpenCatalog(t.Context(), engine.NewDatabase(t)))
		id := addUpload(t, c, 9)
		check := func(err error, pieces int) {
			t.Helper()
			require.NoError(t, err)
			var count int
			var size int64
			_, err = c.read().queryRow(ctx, []any{&count, &size}, "SELECT COUNT(*), COALESCE(SUM("+pieceSize+"), 0) FROM job_pieces")
			require.NoError(t, err)
			sums, err := c.StoredBytesByUploader(ctx)
			require.NoError(t, err)
			require.Equal(t, []any{pieces, size}, []any{count, sums[Uploader{CreatorID: "a"}]})
		}
		change := func(change func(*Job), pieces ...JobPiece) error {
			return errorOf(c.ChangeJob(ctx, id, func(job *Job) error { change(job); return nil }, pieces...))
		}
		entry := func(number int64, body string) JobPiece {
			return JobPiece{Name: "lines", Number: number, Body: []byte(body), Mentions: []byte("\n")}
		}
		check(nil, 9)
		check(change(func(*Job) {}, entry(0, "张三"), entry(1, "b")), 11)
		check(change(func(*Job) {}, entry(1, "replaced"), entry(2, "c")), 12)
		check(c.EditJobPieces(ctx, id, "lines", func(p *JobPiece) bool { return string(p.Body) != "c" }), 11)

		// The migration counts the pieces of an earlier version alike.
		removeIndex(t, c.database, "jobs", "jobs_by_stored_bytes")
		require.NoError(t, c.write().run(ctx, "ALTER TABLE jobs DROP COLUMN stored_bytes"))
		check(c.transact(ctx, func(ctx context.Context, tx session) error {
			return c.runScript(ctx, tx.runner.(*sql.Tx), "migrations/catalog/026_job_stored_bytes.sql")
		}), 11)

		check(change(func(job *Job) { job.State, job.Ended = JobSucceeded, time.Now() }), 11) // the input is too large to go at once
		check(c.DeleteJobLeftovers(ctx), 2)
		check(change(func(*Job) {}, JobPiece{Name: "workbook", Body: make([]byte, 2*MaxDeletedBytes)}), 3)
		check(change(func(job *Job) { job.FilesRemoved = true }), 3)
		check(c.DeleteJobLeftovers(ctx), 0)
	})
}

func TestSQLiteCatalogGivesSpaceBack(t *testing.T) {
	t.Parallel()
	for name, olderFile := range map[string]bool{"new file": false, "file of the first release": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, dsn := t.Context(), testenv.SQLite.NewDatabase(t)
			if olderFile {
				older, err := openDatabase("the catalog", catalogRole, dsn, func(context.Context, session) error { return nil })
				require.NoError(t, err)
				require.NoError(t, older.Prepare(ctx))
				require.NoError(t, older.Close())
			}
			c := closeAtEnd[*Catalog](t)(OpenCatalog(ctx, dsn))
			use, err := c.readPageUse(ctx)
			require.NoError(t, err)
			require.Equal(t, !olderFile, use.shrinkable)
			size := func() int64 {
				info, err := os.Stat(c.filePath())
				require.NoError(t, err)
				return info.Size()
			}
			for range 2 {
				dropped, kept := addUpload(t, c, 48), addUpload(t, c, 1)
				require.NoError(t, c.DropUpload(ctx, dropped))
				require.Greater(t, size(), int64(12<<20))
				require.NoError(t, c.Shrink(ctx))
				require.Less(t, size(), int64(7<<20))
				pieces, err := c.JobPieces(ctx, kept, JobInput, 0, 10)
				require.NoError(t, err)
				require.Len(t, pieces, 1)
			}
		})
	}
}

func TestWriteToAFullCatalogSaysSoAndWorksOnceThereIsRoom(t *testing.T) {
	t.Parallel()
	ctx, c := t.Context(), closeAtEnd[*Catalog](t)(OpenCatalog(t.Context(), testenv.SQLite.NewDatabase(t)))
	first, second := addUpload(t, c, 8), addUpload(t, c, 0)
	require.NoError(t, c.write().run(ctx, "PRAGMA max_page_count = 1")) // SQLite raises it to the present size
	write := func() error {
		return errorOf(c.ChangeJob(ctx, second, func(*Job) error { return nil }, JobPiece{Name: JobInput, Body: make([]byte, 1<<20)}))
	}
	err := write()
	require.True(t, apperr.IsKind(err, apperr.Unavailable), err)
	require.Equal(t, disk.ReasonFull, apperr.ReasonOf(err))

	c.HoldReserve()
	require.FileExists(t, c.reserveFile())
	require.Equal(t, disk.ReasonFull, apperr.ReasonOf(c.freeing(ctx, write)))
	require.NoFileExists(t, c.reserveFile(), "cleaning up gives up the reserve")

	require.NoError(t, c.DropUpload(ctx, first))
	require.NoError(t, write())
}
