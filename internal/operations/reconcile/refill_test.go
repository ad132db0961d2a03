package reconcile_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/datadir"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
	"github.com/fitledger/fitledger/shardrouter"
	"github.com/fitledger/fitledger/store"
)

const viewPageSize = 8192

func (f *fixture) viewsPath() string { return filepath.Join(f.cfg.Data, datadir.ViewsFile) }

func (f *fixture) view() *store.View { return f.Router.Map().View(store.CampaignView, f.ids[0]) }

func (f *fixture) viewDSN() string { return f.dsn(f.view().Name(), datadir.ViewsFile) }

func (f *fixture) page(t *testing.T) ([]fitness.Scorecard, error) {
	return f.Router.CampaignPage(t.Context(), store.CampaignFilter{Campaign: f.campaign, School: f.school.ID}, 0, 1000)
}

// correct changes a scorecard, and waits until the views have it and the catalog has their watermark.
func (f *fixture) correct(t *testing.T, cm int) {
	t.Helper()
	require.NoError(t, f.setJump(t, f.ids[0], cm))
	f.awaitDelivery(t)
	require.NoError(t, f.view().AdvanceWatermark(t.Context(), f.Catalog))
}

// awaitRefusal waits until the view shard is known to be lost. Until then, only reads reveal some kinds of damage.
func (f *fixture) awaitRefusal(t *testing.T) {
	t.Helper()
	require.Eventually(t, func() bool {
		_, _ = f.page(t)
		refill, _ := f.view().PendingRefill(t.Context())
		return refill.ID != 0
	}, waitTimeout, pollInterval)
	f.requireRefusal(t)
}

func (f *fixture) requireRefusal(t *testing.T) {
	t.Helper()
	code, body := f.REST(t, f.cfg.AdminToken, "GET", fmt.Sprintf("/v1/campaigns/%d/classes?school_id=%d", f.campaign, f.school.ID), "")
	require.Equal(t, http.StatusServiceUnavailable, code, body)
	require.Contains(t, body, "VIEW_REFILLING")
}

// awaitRefill waits until the views answer. Each answer on the way must be complete, or a refusal.
func (f *fixture) awaitRefill(t *testing.T) {
	t.Helper()
	require.Eventually(t, func() bool {
		cards, err := f.page(t)
		if err != nil {
			assert.True(t, apperr.IsKind(err, apperr.Unavailable), "%v", err)
			return false
		}
		assert.Len(t, cards, len(f.ids))
		return true
	}, waitTimeout, pollInterval)
	f.awaitDelivery(t)
	cards, err := f.page(t)
	require.NoError(t, err)
	assert.Equal(t, f.card(t, f.ids[0]), cards[0])
	_, found := f.reconcile(t, false)
	assert.Empty(t, found)
}

func zeroPagesAfterTheFirst(path string, _ []byte) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	return apperr.First(os.Truncate(path, viewPageSize), os.Truncate(path, info.Size()))
}

// Each fault gets the file's path and an older copy of it.
var fileFaults = map[string]func(path string, older []byte) error{
	"deleted":       func(path string, _ []byte) error { return os.Remove(path) },
	"emptied":       func(path string, _ []byte) error { return os.Truncate(path, 0) },
	"truncated":     func(path string, older []byte) error { return os.Truncate(path, int64(len(older)/2)) },
	"zeroed":        zeroPagesAfterTheFirst,
	"no database":   func(path string, older []byte) error { return os.WriteFile(path, make([]byte, len(older)), 0o600) },
	"an older copy": func(path string, older []byte) error { return os.WriteFile(path, older, 0o600) },
}

// olderCopy returns the file as it is now, and then makes it out of date.
func (f *fixture) olderCopy(t *testing.T, without ...string) []byte {
	t.Helper()
	f.Stop()
	older, err := os.ReadFile(f.viewsPath())
	require.NoError(t, err)
	f.Server = apptest.Start(t, f.cfg, without...)
	require.NoError(t, f.setJump(t, f.ids[0], 201))
	f.awaitDelivery(t)
	return older
}

func TestAServerStartsWithALostViewFileAndRefillsIt(t *testing.T) {
	t.Parallel()
	for name, fault := range fileFaults {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, apptest.Config(t, testenv.SQLite), 30)
			older := f.olderCopy(t)
			f.Stop()
			require.NoError(t, fault(f.viewsPath(), older))

			f.restart(t, "refills", "view checks")
			f.requireRefusal(t)
			assert.Contains(t, f.MustRun(t, "status"), "is refilling")
			f.restart(t)
			f.awaitRefill(t)
		})
	}
}

func TestAViewFileThatIsLostWhileServingIsRefilled(t *testing.T) {
	t.Parallel()
	faults := map[string]func(path string, older []byte) error{
		"log deleted": func(path string, _ []byte) error { return os.Remove(path + "-wal") },
		"renamed over": func(path string, older []byte) error {
			return apperr.First(os.WriteFile(path+".old", older, 0o600), os.Rename(path+".old", path))
		},
	}
	for _, name := range []string{"deleted", "emptied", "zeroed", "an older copy"} {
		faults[name] = fileFaults[name]
	}
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, apptest.Config(t, testenv.SQLite), 30)
			older := f.olderCopy(t, "refills", "view checks")
			f.restart(t, "refills")
			f.correct(t, 202)
			require.NoError(t, fault(f.viewsPath(), older))
			require.NoError(t, f.setJump(t, f.ids[1], 203))

			f.awaitRefusal(t)
			f.MustRun(t, "rebuild", "--destination", "student_view")
			f.awaitRefill(t)
			files, err := filepath.Glob(f.viewsPath() + "*")
			require.NoError(t, err)
			assert.Len(t, files, 3, "only the new database, its log and the log's index")
		})
	}
}

func TestAViewWithADamagedPageIsRefilledWhenAReadFindsIt(t *testing.T) {
	t.Parallel()
	f := newFixture(t, apptest.Config(t, testenv.SQLite), 30)
	f.Stop()
	db := apptest.Open(t, f.viewDSN())
	var page int64
	require.NoError(t, db.QueryRow("SELECT rootpage FROM sqlite_schema WHERE name = 'campaign_view'").Scan(&page))
	require.NoError(t, db.Close())
	contents, err := os.ReadFile(f.viewsPath())
	require.NoError(t, err)
	clear(contents[(page-1)*viewPageSize:][:viewPageSize])
	require.NoError(t, os.WriteFile(f.viewsPath(), contents, 0o600))

	f.restart(t)
	f.requireRefusal(t)
	f.awaitRefill(t)
}

func TestARefillResumesAndMissesNoWrite(t *testing.T) {
	t.Parallel()
	f := newFixture(t, apptest.Config(t, testenv.SQLite), 30)
	last := f.Import(t, f.Campaign(t, "2026-10-15"), f.school, apptest.Boy(0))[0]
	intact := f.card(t, last)
	f.awaitDelivery(t)
	f.Stop()
	// An unreadable scorecard holds the refill up after the first campaign.
	shard := f.cfg.EmbeddedDSN(datadir.ShardFile)
	execute(t, shard, "UPDATE scorecards SET body = 'junk' WHERE id = %d", last)
	require.NoError(t, os.Remove(f.viewsPath()))
	f.restart(t)
	var halfway store.Refill
	require.Eventually(t, func() bool {
		halfway, _ = f.view().PendingRefill(t.Context())
		return halfway.Through != 0
	}, waitTimeout, pollInterval)

	f.restart(t)
	resumed, err := f.view().PendingRefill(t.Context())
	require.NoError(t, err)
	assert.Equal(t, halfway, resumed)
	f.correct(t, 222)
	f.requireRefusal(t)
	_, err = f.Router.StudentPage(t.Context(), last.Student(), 0, store.HistoryPosition{}, 10)
	assert.Equal(t, "VIEW_REFILLING", apperr.ReasonOf(err))

	execute(t, shard, "UPDATE scorecards SET body = x'%x' WHERE id = %d", fitness.AppendCard(nil, &intact), last)
	f.awaitRefill(t)
	f.MustRun(t, "reconcile", "--all")
}

// The view shard shares its database with a shard, which must come to no harm.
func TestEveryServerSeesThatAViewsTablesWereDroppedOrRestored(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		cfg := apptest.Config(t, engine)
		cfg.Catalog, cfg.Shards = engine.NewDatabase(t), []config.Database{{Name: "one", DSN: engine.NewDatabase(t)}}
		f := newFixture(t, cfg, 30)
		f.restart(t, "refills")
		other := *f
		other.cfg.Data = t.TempDir()
		other.Server = apptest.Start(t, other.cfg, "refills")

		for _, statements := range [][]string{
			{"DROP TABLE campaign_view"},
			{"DROP TABLE student_view", "DROP TABLE view_progress", "DROP TABLE view_state"},
			{"DELETE FROM campaign_view", "UPDATE view_progress SET watermark = 0, file_watermark = 0"}, // as an older copy has them
		} {
			f.correct(t, 200+len(statements))
			for _, statement := range statements {
				execute(t, f.viewDSN(), "%s", statement)
			}
			f.requireRefusal(t)
			other.awaitRefusal(t)
			require.Eventually(t, func() bool {
				_, _, exit := f.Command(t, cfg.AdminToken, "rebuild", "--destination", "student_view")
				return exit == 0 && f.view().Intact(t.Context()) == nil
			}, waitTimeout, pollInterval)
			other.awaitRefill(t)
		}
	})
}

func TestServersThatSeeOneLossStartOneRefill(t *testing.T) {
	t.Parallel()
	testenv.ForEachEngine(t, func(t *testing.T, engine testenv.Engine) {
		ctx, catalogDSN := t.Context(), engine.NewDatabase(t)
		shared := []shardrouter.Database{{Name: "one", DSN: engine.NewDatabase(t)}}
		routers := make([]*shardrouter.Router, 3)
		for i := range routers {
			catalog, err := store.OpenCatalog(ctx, catalogDSN)
			require.NoError(t, err)
			defer catalog.Close()
			routers[i], err = shardrouter.Open(ctx, catalog, shared, shared)
			require.NoError(t, err)
			defer routers[i].Close()
		}
		execute(t, shared[0].DSN, "DROP TABLE campaign_view")

		refills := make([]store.Refill, len(routers))
		var mending sync.WaitGroup
		for i, router := range routers {
			mending.Go(func() {
				assert.Eventually(t, func() bool {
					view, err := router.MendView(ctx, router.Map().AllViews()[0])
					if err == nil {
						refills[i], err = view.PendingRefill(ctx)
					}
					return err == nil
				}, waitTimeout, pollInterval)
			})
		}
		mending.Wait()
		assert.NotZero(t, refills[0])
		assert.Equal(t, slices.Repeat(refills[:1], len(routers)), refills)
	})
}

func TestAViewsDatabaseThatWasDroppedIsRefilledOnceItExists(t *testing.T) {
	t.Parallel()
	for _, engine := range testenv.Engines(t)[1:] { // SQLite has files instead
		t.Run(engine.Name, func(t *testing.T) {
			t.Parallel()
			cfg := apptest.Config(t, testenv.SQLite)
			cfg.Views = []config.Database{{Name: "own", DSN: engine.NewDatabase(t)}}
			f := newFixture(t, cfg, 30)
			address, err := url.Parse(cfg.Views[0].DSN)
			require.NoError(t, err)
			name, neighbour := address.Path[1:], engine.NewDatabase(t)
			if address.Scheme == "mysql" {
				execute(t, neighbour, "DROP DATABASE %s", name)
			} else {
				execute(t, neighbour, "DROP DATABASE %s WITH (FORCE)", name)
			}
			_, err = f.page(t)
			assert.True(t, apperr.IsKind(err, apperr.Unavailable), "%v", err)

			f.restart(t)
			assert.Contains(t, f.MustRun(t, "status"), "create an empty one")
			require.NoError(t, f.setJump(t, f.ids[0], 222))
			execute(t, neighbour, "CREATE DATABASE %s", name)
			f.awaitRefill(t)
		})
	}
}

func TestAnOlderCopyLosesTheRowsThatHaveMovedAway(t *testing.T) {
	t.Parallel()
	cfg := apptest.Config(t, testenv.SQLite)
	cfg.Shards = []config.Database{{Name: "a", DSN: testenv.SQLite.NewDatabase(t)}, {Name: "b", DSN: testenv.SQLite.NewDatabase(t)}}
	f := newFixture(t, cfg, 30)
	f.correct(t, 201)
	var stray fitness.CardID
	for _, id := range f.ids {
		if f.Router.Map().View(store.StudentView, id) != f.view() {
			stray = id
		}
	}
	require.NotZero(t, stray)
	f.Stop()
	execute(t, f.viewDSN(), "INSERT INTO student_view VALUES (%d, 1, 'old', 1, 1, %d, 20251015)", stray, stray.Student())
	execute(t, f.viewDSN(), "UPDATE view_progress SET watermark = 0")

	f.restart(t)
	f.awaitRefill(t)
	var rows int
	require.NoError(t, apptest.Open(t, f.viewDSN()).QueryRow("SELECT COUNT(*) FROM student_view WHERE id = ?", stray).Scan(&rows))
	assert.Zero(t, rows)
}

func TestANewViewShardNeedsNoRefill(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, apptest.Config(t, testenv.SQLite), "refills")
	s.MustRun(t, "shard", "add", "added", "--dsn", testenv.SQLite.NewDatabase(t))
	require.Len(t, s.Router.Map().AllViews(), 2)
	for _, view := range s.Router.Map().AllViews() {
		assert.NoError(t, view.Intact(t.Context()))
	}
}

func TestDeliveryResumesWhenAViewsWriteLockIsReleased(t *testing.T) {
	t.Parallel()
	f := newFixture(t, apptest.Config(t, testenv.SQLite), 3)
	before := f.card(t, f.ids[0])
	lock, err := apptest.Open(t, f.viewDSN()).Conn(t.Context())
	require.NoError(t, err)
	defer lock.Close()
	_, err = lock.ExecContext(t.Context(), "BEGIN IMMEDIATE")
	require.NoError(t, err)

	require.NoError(t, f.setJump(t, f.ids[0], 222))
	blocked := f.Router.PutInView(t.Context(), store.CampaignView, []fitness.Scorecard{before})
	assert.True(t, apperr.IsKind(blocked, apperr.Unavailable), "%v", blocked)
	cards, err := f.page(t)
	require.NoError(t, err)
	assert.Equal(t, before, cards[0], "readers get the last state that was delivered")
	assert.NoError(t, f.view().Intact(t.Context()), "a lock is no reason for a refill")

	_, err = lock.ExecContext(t.Context(), "ROLLBACK")
	require.NoError(t, err)
	f.awaitRefill(t)
}
