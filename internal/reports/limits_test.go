package reports

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
)

func TestFloodOfReportsIsRefusedAndDelaysNoOtherCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(Options{Limits: Limits{CallsPerCaller: 12, Calls: 14, QueriesPerCaller: 2, QueriesPerSchool: 2, Queries: 3}})
		started, finish := make(chan string, 150), make(chan struct{})
		report := func(caller string) error {
			ctx, done, err := s.Admit(t.Context(), admin.WithID(caller))
			if err == nil {
				go func() {
					defer done()
					assert.NoError(t, s.InTurn(ctx, func(context.Context) error { started <- caller; <-finish; return nil }))
				}()
			}
			synctest.Wait()
			return err
		}
		for i := range 150 {
			if err := report("flood"); i < 12 {
				require.NoError(t, err)
			} else {
				require.Equal(t, ReasonTooManyReports, apperr.ReasonOf(err))
			}
		}
		require.NoError(t, report("school"))
		require.Equal(t, []string{"flood", "flood", "school"}, []string{<-started, <-started, <-started})

		require.NoError(t, report("another"))
		require.True(t, apperr.IsKind(report("one too many"), apperr.Exhausted))
		require.Empty(t, started)
		finish <- struct{}{}
		require.Equal(t, "another", <-started, "it goes before the flood's ten that have waited longer")

		close(finish)
		synctest.Wait()
		assert.Zero(t, s.limiter.calls.Used())
		assert.Zero(t, s.limiter.callers.Keys())
	})
}

func TestASchoolWithManyTokensDelaysNoOtherSchoolsReport(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(Options{Limits: DefaultLimits()})
		started, finish := make(chan fitness.SchoolID, 51), make(chan struct{})
		report := func(school fitness.SchoolID, token int) {
			teacher, err := scope.New("teacher", scope.Grant{Role: scope.Teacher, School: school})
			require.NoError(t, err)
			ctx, done, err := s.Admit(t.Context(), teacher.WithID(fmt.Sprint("token:", token)))
			require.NoError(t, err)
			go func() {
				defer done()
				assert.NoError(t, s.InTurn(ctx, func(context.Context) error { started <- school; <-finish; return nil }))
			}()
			synctest.Wait()
		}
		defer synctest.Wait()
		defer close(finish)
		for token := range 50 {
			report(1, token)
		}
		require.Len(t, started, DefaultLimits().QueriesPerSchool)
		report(2, 50)
		require.Len(t, started, DefaultLimits().QueriesPerSchool+1)
	})
}

func TestSharedQueryEndsWithItsLastCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimiter(DefaultLimits())
		cache, queries := newQueryCache[int](1, time.Minute, l), make(chan context.Context, 2)
		ask := func() (leave func()) {
			ctx, cancel := context.WithCancel(t.Context())
			go cache.get(ctx, nil, func(ctx context.Context) (int, error) { //nolint:errcheck // each caller gives up
				queries <- ctx
				<-ctx.Done()
				return 0, ctx.Err()
			})
			synctest.Wait()
			return func() { cancel(); synctest.Wait() }
		}
		firstLeaves, secondLeaves := ask(), ask()
		require.Len(t, queries, 1)
		query := <-queries
		firstLeaves()
		require.NoError(t, query.Err())
		secondLeaves()
		require.Error(t, query.Err())
		assert.Zero(t, l.callers.Keys())
	})
}
