package jobs

import (
	"bytes"
	"crypto/rand"
	"io"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/store"
)

func randomBytes(n int) []byte {
	b := make([]byte, n)
	_, _ = rand.Read(b)
	return b
}

func TestFilesAreSharedBetweenServersUntilTheyExpire(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		catalog := openCatalog(t, engine)
		receiver, worker := newServer(t, catalog, Options{}), newServer(t, catalog, Options{})
		upload, output := randomBytes(2*pieceBytes), randomBytes(10)
		id := receiver.submit(Spec{Kind: "upload", Input: iotest.HalfReader(bytes.NewReader(upload))})
		worker.run()
		run := worker.awaitStart(id)
		input, err := run.OpenInput(t.Context())
		require.NoError(t, err)
		require.NoError(t, iotest.TestReader(io.NewSectionReader(input, 0, 100), upload[:100]))
		copied, err := io.ReadAll(input)
		require.NoError(t, apperr.First(err, input.Close()))
		require.True(t, bytes.Equal(upload, copied))
		for _, content := range [][]byte{upload, output} {
			require.NoError(t, run.WriteFile(t.Context(), "out", func(w io.Writer) (Mentions, error) { _, err := w.Write(content); return nil, err }))
		}
		run.finish(nil)
		worker.awaitEnd(id, store.JobSucceeded)

		require.Equal(t, errFilesRemoved, receiver.CopyFile(t.Context(), io.Discard, id, store.JobInput))
		require.NoError(t, receiver.cleanUp(t.Context()))
		pieces, err := catalog.JobPieces(t.Context(), id, "out", 0, 10)
		require.NoError(t, err)
		require.Equal(t, [][]byte{output}, pieces)
		receiver.opts.KeepFiles = 0
		require.NoError(t, receiver.cleanUp(t.Context()))
		require.Equal(t, errFilesRemoved, receiver.CopyFile(t.Context(), io.Discard, id, "out"))
	})
}
