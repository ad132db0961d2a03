package store

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

func openShardFile(t *testing.T, path string) *Shard {
	t.Helper()
	return closeAtEnd[*Shard](t)(OpenShard("sqlite:"+path, ownsEverything()))
}

func tryWrite(t *testing.T, shard *Shard, card *fitness.Scorecard) error {
	t.Helper()
	return shard.Write(t.Context(), []WriteKey{{Card: card.ID}}, func(*Locked) Changes { return changesOf(card) })
}

func requireFault(t *testing.T, reason string, err error) {
	t.Helper()
	require.Equal(t, reason, apperr.ReasonOf(err), "%v", err)
	require.True(t, apperr.IsKind(err, apperr.Unavailable))
}

// zeroRootPage overwrites the first page of a table or an index, and closes the database.
func zeroRootPage(t *testing.T, d *database, name string) {
	t.Helper()
	const pageSize = 8192
	var page int64
	_, err := d.read().queryRow(t.Context(), []any{&page}, "SELECT rootpage FROM sqlite_schema WHERE name = ?", name)
	require.NoError(t, err)
	require.NoError(t, d.Close())
	file, err := os.OpenFile(d.file.path, os.O_WRONLY, 0)
	require.NoError(t, err)
	_, err = file.WriteAt(make([]byte, pageSize), (page-1)*pageSize)
	require.NoError(t, err)
	require.NoError(t, file.Close())
}

func TestAWriteToALostFileIsNotAcknowledged(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(path string) error{
		"file deleted": os.Remove,
		"log deleted":  func(path string) error { return os.Remove(path + "-wal") },
		"file replaced": func(path string) error {
			return apperr.First(os.Rename(path, path+".old"), os.WriteFile(path, nil, 0o600))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "shard.db")
			shard, card := openShardFile(t, path), sampleCard(1, 1, 1)
			requireFault(t, reasonMissing, shard.Write(t.Context(), []WriteKey{{Card: card.ID}}, func(*Locked) Changes {
				assert.NoError(t, lose(path))
				return changesOf(card)
			}))
			requireFault(t, reasonMissing, shard.write().run(t.Context(), "DELETE FROM requests"))
			requireFault(t, reasonMissing, shard.Ping(t.Context()))
		})
	}
}

func TestTheWritesInADeletedLogAreSaved(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "shard.db")
	shard, card := openShardFile(t, path), sampleCard(1, 1, 1)
	writeCards(t, shard, card)
	require.NoError(t, os.Remove(path+"-wal"))
	requireFault(t, reasonMissing, shard.Ping(t.Context()))
	requireSurvivesKill(t, path, card.ID)
}

// requireSurvivesKill requires that the shard's file has the scorecard without its write-ahead log.
func requireSurvivesKill(t *testing.T, path string, id fitness.CardID) {
	t.Helper()
	afterKill, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path+".copy", afterKill, 0o600))
	cards, err := openShardFile(t, path+".copy").Cards(t.Context(), id)
	require.NoError(t, err)
	assert.Len(t, cards, 1)
}

func TestClosingIdleConnectionsIsNoFault(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "real.db"), nil, 0o600))
	require.NoError(t, os.Symlink("real.db", filepath.Join(dir, "shard.db")))
	shard := openShardFile(t, filepath.Join(dir, "shard.db"))
	shard.reader.SetMaxIdleConns(0)
	shard.writer.SetMaxIdleConns(0)
	writeCards(t, shard, sampleCard(1, 1, 1))
	writeCards(t, shard, sampleCard(1, 2, 1))
	require.NoError(t, shard.Ping(t.Context()))
}

func TestDamageIsRemembered(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "shard.db")
	shard := openShardFile(t, path)
	writeCards(t, shard, sampleCard(1, 1, 1))
	zeroRootPage(t, shard.database, "scorecards")

	shard = openShardFile(t, path)
	_, err := shard.Scan(t.Context(), 1, 0, 10)
	requireFault(t, reasonDamaged, err)
	requireFault(t, reasonDamaged, shard.Ping(t.Context()))
	requireFault(t, reasonDamaged, shard.PutGate(t.Context(), 1, fitness.WriteRules{}))
	requireFault(t, reasonDamaged, tryWrite(t, shard, sampleCard(1, 2, 1)))
}

func TestAFileThatIsNoDatabaseIsDamaged(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "shard.db")
	require.NoError(t, os.WriteFile(path, make([]byte, 8192), 0o600))
	requireFault(t, reasonDamaged, openShardFile(t, path).Ping(t.Context()))
}
