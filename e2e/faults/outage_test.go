//go:build unix

package faults_test

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/app/config"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/testing/proctest"
	"github.com/fitledger/fitledger/internal/testing/testenv"
)

var outages = []struct {
	name  string
	begin func(*proctest.Proxy)
}{{"refusing", (*proctest.Proxy).Refuse}, {"frozen", (*proctest.Proxy).Freeze}}

// failFast requires that every call is UNAVAILABLE. The first time, that must come before the deadline of a statement
// would end it. After that it must come before even the deadline of a new connection.
func (s *site) failFast(outage string, calls ...func(context.Context) error) {
	for _, limit := range []time.Duration{12 * time.Second, 2500 * time.Millisecond} {
		ctx, cancel := context.WithTimeout(s.t.Context(), limit)
		var calling sync.WaitGroup
		for _, call := range calls {
			calling.Go(func() {
				err := call(ctx)
				s.checkAnswer(err)
				assert.Equal(s.t, codes.Unavailable, status.Code(err), "%s, within %s: %v", outage, limit, err)
			})
		}
		calling.Wait()
		cancel()
	}
}

// The shard's database also holds one of the two view shards.
func TestShardThatIsDownStopsOnlyWhatItHolds(t *testing.T) {
	t.Parallel()
	for _, engine := range testenv.Engines(t)[1:] {
		t.Run(engine.Name, func(t *testing.T) {
			t.Parallel()
			healthy, sick := engine.NewDatabase(t), proctest.StartProxy(t, engine.NewDatabase(t))
			cfg := proctest.Config()
			cfg.Catalog, cfg.ClickHouse.DSN, cfg.Log.Level = engine.NewDatabase(t), testenv.ClickHouse(t), slog.LevelDebug
			cfg.Shards = []config.Database{{Name: "healthy", DSN: healthy}, {Name: "sick", DSN: sick.DSN}}
			s := startSite(t, cfg)
			students := s.addStudents(8)
			campaigns := [][]*counter{s.addCounters(students), s.addCounters(students), s.addCounters(students)}
			for _, counters := range campaigns {
				s.awaitCopies(counters)
			}
			holds := holdings(t, healthy)

			for _, outage := range outages {
				require.NoError(t, sick.Restore())
				outage.begin(sick)
				s.checkPartialService(outage.name, campaigns, holds)
			}
			sick.Refuse()
			s.restart()
			s.checkPartialService("down since the start", campaigns, holds)

			require.NoError(t, sick.Restore())
			for _, counters := range campaigns {
				for _, c := range counters {
					s.eventually(func(t *assert.CollectT) { require.NoError(t, s.step(s.t.Context(), c)) })
					s.checkShard(c)
				}
				s.awaitCopies(counters)
			}
		})
	}
}

// holdings returns a function that tells whether a table of the database has a counter's row.
func holdings(t *testing.T, dsn string) func(table string, c *counter) bool {
	t.Helper()
	db, err := testenv.Open(dsn)
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return func(table string, c *counter) bool {
		var rows int
		query := fmt.Sprintf("SELECT COUNT(*) FROM %s WHERE id = %d", table, fitness.DataID(c.heightID).Card())
		require.NoError(t, db.QueryRowContext(t.Context(), query).Scan(&rows))
		return rows == 1
	}
}

func (s *site) checkPartialService(outage string, campaigns [][]*counter, holds func(string, *counter) bool) {
	var refused []func(context.Context) error
	var served []func(require.TestingT)
	kinds := map[string]bool{}
	// expect files a call under what must become of it.
	expect := func(kind string, healthy bool, check func(require.TestingT), call func(context.Context) error) {
		if kinds[fmt.Sprint(kind, healthy)] = true; healthy {
			served = append(served, check)
		} else {
			refused = append(refused, call)
		}
	}
	for _, c := range slices.Concat(campaigns...) {
		healthy := holds("scorecards", c)
		if healthy {
			require.NoError(s.t, s.step(s.t.Context(), c), outage)
		}
		expect("write", healthy, func(require.TestingT) {}, func(ctx context.Context) error { return s.step(ctx, c) })
		expect("history", holds("student_view", c), func(t require.TestingT) { s.checkStudentView(t, []*counter{c}) }, func(ctx context.Context) error {
			_, err := s.students.GetStudentHistory(ctx, &pb.GetStudentHistoryRequest{StudentId: fmt.Sprint(c.student)})
			return err
		})
	}
	for _, counters := range campaigns {
		expect("page", holds("campaign_view", counters[0]), func(t require.TestingT) { s.checkCampaignView(t, counters) }, func(ctx context.Context) error {
			_, err := s.scorecards.ListScorecards(ctx, &pb.ListScorecardsRequest{CampaignId: counters[0].campaign})
			return err
		})
		served = append(served, func(t require.TestingT) { s.checkReport(t, counters) })
	}
	require.Len(s.t, kinds, 6, "each kind of call must fall on both databases")

	s.failFast(outage, refused...)
	for _, check := range served {
		s.eventually(func(t *assert.CollectT) { check(t) })
	}
	assert.True(s.t, s.Ready(s.t.Context()))
}

func TestClickHouseThatIsDownStopsOnlyReports(t *testing.T) {
	t.Parallel()
	warehouse := proctest.StartProxy(t, testenv.ClickHouse(t))
	cfg := proctest.Config()
	cfg.ClickHouse.DSN, cfg.Log.Level = warehouse.DSN, slog.LevelDebug
	s := startSite(t, cfg)
	counters, uploads := s.addCounters(s.addStudents(2)), s.addCampaign()
	s.awaitCopies(counters)

	for i, outage := range outages {
		outage.begin(warehouse)
		require.NoError(t, s.step(t.Context(), counters[0]), outage.name)
		s.awaitImport(s.mustUpload(sheet{uploads, fmt.Sprint("S", i), 10, sheetJump}))
		s.eventually(func(t *assert.CollectT) {
			s.checkCampaignView(t, counters)
			s.checkStudentView(t, counters)
		})
		assert.True(t, s.Ready(t.Context()))
		s.failFast(outage.name, func(ctx context.Context) error {
			_, _, err := s.report(ctx, counters[0].campaign)
			return err
		}, func(ctx context.Context) error {
			_, err := s.reports.RefreshReport(ctx, &pb.RefreshReportRequest{CampaignId: counters[0].campaign})
			return err
		})

		require.NoError(t, warehouse.Restore())
		s.awaitCopies(counters)
	}

	warehouse.Refuse()
	s.restart()
	require.NoError(t, s.step(t.Context(), counters[0]), "down since the start")
	require.NoError(t, warehouse.Restore())
	s.awaitCopies(counters)
	s.reconcile(counters[0].campaign, uploads)
}
